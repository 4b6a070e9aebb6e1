/* The model files that paths and folders stand for. */
#ifndef LPMAP_IO_MODEL_LIST_H
#define LPMAP_IO_MODEL_LIST_H

#include <lpmap/base.h>

/* A zeroed list is empty. */
typedef struct model_list {
    char **paths;
    size_t count, capacity;
} model_list;

/* Adds the folder's model files in the order of their names. Refuses a folder that has none. */
lpmap_status model_list_add_folder(model_list *list, const char *folder, lpmap_error *error);

/* Adds a folder as above, or any file that can be read. What is there already is not added again.
 */
lpmap_status model_list_add(model_list *list, const char *path, lpmap_error *error);
void model_list_free(model_list *list);

#endif
