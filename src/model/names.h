/* Optional names, of variables or of labels. A model without any pays nothing. */
#ifndef MODEL_NAMES_H
#define MODEL_NAMES_H

#include <lpmap/base.h>

/* A zeroed list is empty. */
typedef struct name_list {
    char **names; /* NULL where there is none */
    size_t count, capacity;
} name_list;

lpmap_status check_name(const char *name, lpmap_error *error);
lpmap_status name_list_set(name_list *list, size_t index, const char *name, lpmap_error *error);
void name_list_free(name_list *list);

static inline const char *name_at(const name_list *list, size_t index) {
    return index < list->count ? list->names[index] : NULL;
}

#endif
