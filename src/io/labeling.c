/* Labelings: a UAI result (.MPE), or the labels alone (.sol). The content tells them apart. */
#include <lpmap/io.h>

#include "io/assignments.h"
#include "io/compression.h"
#include "io/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct labeling_file {
    const lpmap_model *model;
    size_t *labels;
    size_t solutions; /* each overwrites the one before */
} labeling_file;

static bool at_solution_end(const scanner *text) {
    return !text->token[0] || token_is(text, "-begin-");
}

/* `found` stays LPMAP_NONE if no label has the name that the token is. */
static lpmap_status find_named_label(scanner *text, const lpmap_model *model, size_t variable,
                                     size_t *found) {
    *found = LPMAP_NONE;
    for (size_t a = 0; a < label_count(model, variable); a++) {
        const char *name = lpmap_label_name(model, variable, a);
        if (!name || strcmp(name, text->token) != 0)
            continue;
        if (*found != LPMAP_NONE)
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "labels %zu and %zu of variable %zu are both named '%s'", *found, a,
                             variable, token_shown(text).text);
        *found = a;
    }
    return LPMAP_OK;
}

/* NumPy saves 2 as 2.0e+00. */
static lpmap_status token_index(scanner *text, size_t variable, size_t count, size_t *label) {
    double number;
    if (token_number(text, "a label", &number) != LPMAP_OK || number != floor(number))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "'%s' is neither the number nor the name of a label of variable %zu",
                         token_shown(text).text, variable);
    if (number < 0 || number >= (double)count)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "variable %zu has the labels 0 to %zu, not '%s'",
                         variable, count - 1, token_shown(text).text);
    *label = (size_t)number;
    return LPMAP_OK;
}

/* toulbar2 calls a variable without a name "x7". One that has such a name, as from the ids of a .fg
 * file, goes by that number and not by its position. */
static bool names_variable(const lpmap_model *model, size_t variable, const char *word) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "x%zu", variable);
    const char *name = lpmap_variable_name(model, variable);
    name = name ? name : numbered;
    const bool has_id = name[0] == 'x' && name[1] && !name[1 + strspn(name + 1, "0123456789")];
    return strcmp(word, name) == 0 || strcmp(word, (has_id ? name : numbered) + 1) == 0;
}

/* Leaves the label of a token "variable=label". */
static lpmap_status drop_variable(scanner *text, const lpmap_model *model, size_t variable,
                                  char *equals) {
    *equals = '\0';
    if (!names_variable(model, variable, text->token))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "'%s' is not variable %zu; name every variable, or keep the model's order",
                         token_shown(text).text, variable);
    memmove(text->token, equals + 1, strlen(equals + 1) + 1);
    return LPMAP_OK;
}

static bool goes_on_with(const char *name, const char *start, int next) {
    const size_t length = strlen(start);
    return name && strncmp(name, start, length) == 0 && (unsigned char)name[length] == next;
}

static bool is_inside_name(const lpmap_model *model, size_t variable, const char *token, int next) {
    const char *equals = strchr(token, '=');
    bool inside = goes_on_with(lpmap_variable_name(model, variable), token, next);
    for (size_t a = 0; a < label_count(model, variable) && !inside; a++) {
        const char *name = lpmap_label_name(model, variable, a);
        inside =
            goes_on_with(name, token, next) || (equals && goes_on_with(name, equals + 1, next));
    }
    return inside;
}

/* In a name, a '#' starts no comment, and a comma or a bracket separates nothing. */
static lpmap_status complete_name(scanner *text, const lpmap_model *model, size_t variable) {
    for (int next = scan_byte_after_token(text);
         next > ' ' && is_inside_name(model, variable, text->token, next);
         next = scan_byte_after_token(text))
        TRY(scan_extend_token(text));
    return LPMAP_OK;
}

/* Bare digits are an index even if a label has them as its name, since that is what tools write. */
static lpmap_status token_label(scanner *text, const lpmap_model *model, size_t variable,
                                size_t *label) {
    TRY(complete_name(text, model, variable));
    *label = LPMAP_NONE;
    if (text->token[strspn(text->token, "0123456789")])
        TRY(find_named_label(text, model, variable, label));
    char *equals = strchr(text->token, '=');
    if (equals && *label == LPMAP_NONE) {
        TRY(drop_variable(text, model, variable, equals));
        TRY(find_named_label(text, model, variable, label));
    }
    return *label == LPMAP_NONE ? token_index(text, variable, label_count(model, variable), label)
                                : LPMAP_OK;
}

/* From the current token to the one after the last label. `last_line` gets that label's line. */
static lpmap_status read_labels(scanner *text, labeling_file *file, size_t *last_line) {
    const size_t count = own_variable_count(file->model);
    for (size_t i = 0; i < count; i++) {
        if (at_solution_end(text))
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "the labeling ends after %zu labels, but the model has %zu variables",
                             i, count);
        TRY(token_label(text, file->model, i, &file->labels[i]));
        *last_line = text->line;
        TRY(scan_next(text));
    }
    file->solutions++;
    return LPMAP_OK;
}

static lpmap_status refuse_surplus(scanner *text, const labeling_file *file) {
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                     "there are more labels than the model's %zu variables",
                     own_variable_count(file->model));
}

/* One solution in any layout, or several of one line each. */
static lpmap_status read_sol(scanner *text, labeling_file *file) {
    if (!text->token[0] && own_variable_count(file->model) > 0)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the file is empty");
    do {
        const size_t first_line = text->line;
        size_t last_line = first_line;
        TRY(read_labels(text, file, &last_line));
        const bool goes_on = text->token[0];
        if ((goes_on && text->line == last_line) ||
            ((goes_on || file->solutions > 1) && last_line != first_line))
            return refuse_surplus(text, file);
    } while (text->token[0]);
    return LPMAP_OK;
}

/* The number of variables and their labels, in the older form after a sample count of 1. */
static lpmap_status read_mpe_solution(scanner *text, labeling_file *file) {
    const size_t count = own_variable_count(file->model);
    size_t stated, last_line;
    TRY(scan_size(text, "the number of variables", &stated));
    if (stated == 1 && count != 1)
        TRY(scan_size(text, "the number of variables", &stated));
    if (stated != count)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the labeling has %zu variables, but the model has %zu", stated, count);
    TRY(scan_next(text));
    if (count == 1 && token_is(text, "1") && !scan_at_line_end(text))
        TRY(scan_next(text)); /* the first 1 was a sample count after all */
    TRY(read_labels(text, file, &last_line));
    return at_solution_end(text) ? LPMAP_OK : refuse_surplus(text, file);
}

static lpmap_status parse_labeling(scanner *text, void *context) {
    labeling_file *file = context;
    TRY(scan_next(text));
    const bool has_header = token_is(text, "mpe") || token_is(text, "map");
    size_t named = LPMAP_NONE;
    if (has_header && own_variable_count(file->model) > 0)
        TRY(find_named_label(text, file->model, 0, &named));
    if (!has_header || named != LPMAP_NONE)
        return read_sol(text, file);
    while (text->token[0])
        TRY(read_mpe_solution(text, file));
    return LPMAP_OK;
}

static lpmap_status read_in_any_order(const held_text *text, labeling_file *file,
                                      lpmap_error *error) {
    TRY(read_assignments(text, file->model, file->labels, error));
    for (size_t i = 0; i < own_variable_count(file->model); i++)
        if (file->labels[i] == LPMAP_NONE)
            return FAIL(error, LPMAP_ERROR_INPUT, "%s: %s has no label", text->name,
                        shown_variable(file->model, i).text);
    file->solutions = 1;
    return LPMAP_OK;
}

static lpmap_status read_held(held_text *text, labeling_file *file, lpmap_error *error) {
    const lpmap_status status =
        scan_held(text, (token_syntax){.separators = ",;[]"}, parse_labeling, file, error);
    return status == LPMAP_ERROR_INPUT && starts_with_assignment(text)
               ? read_in_any_order(text, file, error)
               : status;
}

lpmap_status lpmap_read_labeling(const lpmap_model *model, const char *path, size_t *labeling,
                                 size_t *solutions, lpmap_error *error) {
    labeling_file file = {.model = model, .labels = labeling};
    held_text text;
    lpmap_status status = hold_text(path, &text, error);
    if (status == LPMAP_OK)
        status = read_held(&text, &file, error);
    free(text.bytes);
    TRY(status);
    if (solutions)
        *solutions = file.solutions;
    return lpmap_complete_labeling(model, labeling, error);
}

typedef struct labeling_layout {
    const size_t *labels;
    size_t count;
    bool as_mpe;
} labeling_layout;

static lpmap_status write_labels(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    const labeling_layout *layout = context;
    if (layout->as_mpe)
        fprintf(file, "MPE\n%zu", layout->count);
    for (size_t i = 0; i < layout->count; i++)
        fprintf(file, "%s%zu", i > 0 || layout->as_mpe ? " " : "", layout->labels[i]);
    fputc('\n', file);
    return LPMAP_OK;
}

lpmap_status lpmap_write_labeling(const lpmap_model *model, const size_t *labeling,
                                  const char *path, lpmap_error *error) {
    TRY(check_labeling_range(model, labeling, error));
    labeling_layout layout = {labeling, own_variable_count(model),
                              ends_with(path, length_without_compression(path), ".mpe")};
    return write_file(path, write_labels, &layout, error);
}
