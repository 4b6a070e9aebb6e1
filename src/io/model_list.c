#include "io/model_list.h"

#include <lpmap/io.h>

#include "base/error.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_model_entry(const struct dirent *entry) {
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR &&
           lpmap_format_of_name(entry->d_name) != LPMAP_FORMAT_AUTO;
}

/* Not alphasort, whose order follows the locale: shards on other machines must agree. */
static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Looks for the path among the first `earlier` ones. False if memory ran out. */
static bool add_path(model_list *list, size_t earlier, const char *folder, const char *name) {
    const bool needs_slash = folder[0] && folder[strlen(folder) - 1] != '/';
    char *path;
    if (!RESERVE(list->paths, list->capacity, list->count + 1) ||
        asprintf(&path, "%s%s%s", folder, needs_slash ? "/" : "", name) < 0)
        return false;
    for (size_t k = 0; k < earlier; k++)
        if (strcmp(list->paths[k], path) == 0) {
            free(path);
            return true;
        }
    list->paths[list->count++] = path;
    return true;
}

lpmap_status model_list_add_folder(model_list *list, const char *folder, lpmap_error *error) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_model_entry, by_name);
    if (count < 0)
        return FAIL_SYSTEM(error, errno, folder, "cannot list");
    const size_t earlier = list->count;
    bool has_all = true;
    for (int k = 0; k < count; k++) {
        has_all = has_all && add_path(list, earlier, folder, entries[k]->d_name);
        free(entries[k]);
    }
    free(entries);
    if (count == 0)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s: the folder has no model file", folder);
    return has_all ? LPMAP_OK : FAIL_MEMORY(error);
}

lpmap_status model_list_add(model_list *list, const char *path, lpmap_error *error) {
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        return FAIL_SYSTEM(error, errno, path, "cannot open");
    if (S_ISDIR(file.st_mode))
        return model_list_add_folder(list, path, error);
    if (!S_ISREG(file.st_mode))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: a pipe or a device can be read only once; "
                    "save the model to a file",
                    path);
    return add_path(list, list->count, "", path) ? LPMAP_OK : FAIL_MEMORY(error);
}

void model_list_free(model_list *list) {
    for (size_t k = 0; k < list->count; k++)
        free(list->paths[k]);
    free(list->paths);
    *list = (model_list){0};
}
