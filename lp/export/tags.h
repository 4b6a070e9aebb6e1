/* The names of variables and labels, made safe for every format.
 *
 * A tag is ASCII letters, digits and '_', cut to a length at which a pair's name fits every reader.
 * One that an earlier variable has, or an earlier label of its variable, gets '~' and its number.
 */
#ifndef LP_EXPORT_TAGS_H
#define LP_EXPORT_TAGS_H

#include "model/model.h"

#include <stdio.h>

enum { MAX_TAG = 22 };

typedef struct tag {
    char text[MAX_TAG + 1];
} tag;

typedef struct tag_list {
    const lpmap_model *model;
    tag *variables;
    tag *labels; /* by label */
} tag_list;

/* False if memory ran out. */
bool tags_init(tag_list *tags, const lpmap_model *model, pool *memory);

static inline const char *variable_tag(const tag_list *tags, size_t variable) {
    return tags->variables[variable].text;
}

static inline const char *label_tag(const tag_list *tags, size_t variable, size_t label) {
    return tags->labels[tags->model->first_label[variable] + label].text;
}

/* A comment line for each name that its tag does not spell. A name never holds a line end. */
void write_legend(FILE *file, const char *comment, const tag_list *tags);

#endif
