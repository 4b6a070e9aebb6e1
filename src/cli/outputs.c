#include "cli/outputs.h"

#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUTS = 8 };

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A terminal and /dev/null take any number of writers, and hold nothing. */
static bool find_file(const char *path, int stream, struct stat *file) {
    return (strcmp(path, "-") == 0 ? fstat(stream, file) : stat(path, file)) == 0 &&
           !S_ISCHR(file->st_mode) && !S_ISSOCK(file->st_mode);
}

bool is_standard_output(const char *path) {
    struct stat file, stream;
    if (!path || strcmp(path, "-") == 0)
        return path;
    return strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/fd/1") == 0 ||
           (find_file(path, STDOUT_FILENO, &file) && fstat(STDOUT_FILENO, &stream) == 0 &&
            is_same_file(&file, &stream));
}

/* ---- Outputs against inputs ---- */

/* A folder is read for its models, or for the pictures in its two subfolders. */
static bool folder_holds(const char *folder, const struct stat *output, bool is_subfolder) {
    DIR *listing = opendir(folder);
    bool holds = false;
    for (const struct dirent *entry; listing && !holds && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        const bool has_pictures =
            !is_subfolder && (strcmp(name, "images") == 0 || strcmp(name, "masks") == 0);
        char path[PATH_MAX];
        struct stat file;
        if (name[0] == '.' || !(is_subfolder || has_pictures || lpmap_format_of_name(name)))
            continue;
        snprintf(path, sizeof path, "%s/%s", folder, name);
        holds = (stat(path, &file) == 0 && is_same_file(&file, output)) ||
                (has_pictures && folder_holds(path, output, true));
    }
    if (listing)
        closedir(listing);
    return holds;
}

static bool spares_input(const option *output, const char *input) {
    struct stat written, read;
    if (!input || !find_file(*output->output, STDOUT_FILENO, &written) ||
        !find_file(input, STDIN_FILENO, &read) ||
        !(is_same_file(&written, &read) ||
          (S_ISDIR(read.st_mode) && folder_holds(input, &written, false))))
        return true;
    complain("--%s %s would overwrite the input %s; write to another path", output->name,
             *output->output, strcmp(input, "-") == 0 ? "on standard input" : input);
    return false;
}

/* A command's words may name its script, or its data. */
static bool spares_words_of(const option *output, const char *command_line) {
    static const char *const breaks = " \t\n'\"`;|&<>()=";
    bool spares = true;
    for (const char *rest = command_line; spares && *(rest += strspn(rest, breaks));) {
        char word[PATH_MAX];
        struct stat file;
        snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, breaks), rest);
        rest += strcspn(rest, breaks);
        if (lstat(word, &file) == 0 && S_ISREG(file.st_mode))
            spares = spares_input(output, word);
    }
    return spares;
}

static bool takes_path(const option *row) {
    static const char *const kinds[] = {"FILE", "DIR", "PATH", "WEIGHTS", "PNG"};
    bool found = false;
    for (size_t k = 0; row->placeholder && k < COUNT_OF(kinds); k++)
        found |= strstr(row->placeholder, kinds[k]) != NULL;
    return found;
}

static bool spares_inputs_of(const option *output, const option *table) {
    bool spares = true;
    for (const option *row = table; spares && (row->name || row->more); row++) {
        if (row->more)
            spares = spares_inputs_of(output, row->more);
        else if (row->text && takes_path(row))
            spares = spares_input(output, *row->text);
        for (size_t k = 0; spares && row->list && k < row->list->count; k++)
            if (takes_path(row))
                spares = spares_input(output, row->list->items[k]);
            else if (strstr(row->placeholder, "COMMAND"))
                spares = spares_words_of(output, row->list->items[k]);
    }
    return spares;
}

/* ---- Outputs against each other ---- */

typedef struct output_list {
    const option *rows[MAX_OUTPUTS];
    size_t count;
    bool prints_json;
} output_list;

static void list_outputs(const option *table, output_list *found) {
    for (const option *row = table; row->name || row->more; row++)
        if (row->more)
            list_outputs(row->more, found);
        else if (row->output && *row->output && found->count < MAX_OUTPUTS)
            found->rows[found->count++] = row;
        else if (row->flag && strcmp(row->name, "json") == 0)
            found->prints_json = *row->flag;
}

/* One spelling for all the names of a file that does not exist yet. */
static lpmap_path future_name(const char *path) {
    char folder[PATH_MAX], name[PATH_MAX], real[PATH_MAX], target[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    snprintf(name, sizeof name, "%s", path);
    const char *parent = realpath(dirname(folder), real) ? real : folder;
    const ssize_t length = readlink(path, target, sizeof target - 1);
    target[length > 0 ? length : 0] = '\0';
    lpmap_path full;
    snprintf(full.text, sizeof full.text, "%.2000s/%.2000s", target[0] == '/' ? "" : parent,
             length > 0 ? target + (target[0] == '/') : basename(name));
    return full;
}

static bool are_apart(const option *first, const option *second) {
    const char *a = *first->output, *b = *second->output;
    struct stat one, other;
    if (is_standard_output(a) && is_standard_output(b))
        complain("--%s and --%s would both write to standard output", first->name, second->name);
    else if (stat(a, &one) == 0 ? find_file(b, STDOUT_FILENO, &other) && is_same_file(&one, &other)
                                : strcmp(future_name(a).text, future_name(b).text) == 0)
        complain("--%s and --%s would both write to %s", first->name, second->name, b);
    else
        return true;
    return false;
}

/* A folder is made with its parents when it is needed. */
static bool can_be_written(const option *row, const output_list *all) {
    const char *path = *row->output;
    bool waits_for_folder = false;
    for (size_t k = 0; k < all->count; k++)
        waits_for_folder |=
            all->rows[k]->may_be_folder &&
            strncmp(path, *all->rows[k]->output, strlen(*all->rows[k]->output)) == 0;
    lpmap_error error;
    if (all->prints_json && is_standard_output(path))
        complain("--json and --%s %s would both write to standard output", row->name, path);
    else if (!waits_for_folder && lpmap_check_output(path, &error) != LPMAP_OK)
        complain_of(&error);
    else
        return true;
    return false;
}

bool check_outputs(const option *table, const char *const *operands, size_t operand_count) {
    output_list all = {0};
    list_outputs(table, &all);
    bool is_safe = true;
    for (size_t k = 0; k < all.count; k++) {
        for (size_t operand = 0; operand < operand_count; operand++)
            is_safe = is_safe && spares_input(all.rows[k], operands[operand]);
        for (size_t earlier = 0; earlier < k; earlier++)
            is_safe = is_safe && are_apart(all.rows[earlier], all.rows[k]);
        is_safe =
            is_safe && spares_inputs_of(all.rows[k], table) && can_be_written(all.rows[k], &all);
    }
    return is_safe;
}

/* ---- Work that was stopped early ---- */

output_place plan_output(const char *path) {
    return (output_place){path, lpmap_path_for_unfinished(path ? path : "-")};
}

const char *settle_output(const output_place *place, bool is_finished) {
    if (is_finished || !place->asked || strcmp(place->asked, place->beside.text) == 0)
        return place->asked;
    complain("the run was stopped early, so %s is kept, and what there is goes to %s", place->asked,
             place->beside.text);
    return place->beside.text;
}
