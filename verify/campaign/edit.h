/* The ways in which a model is made smaller or simpler. */
#ifndef VERIFY_CAMPAIGN_EDIT_H
#define VERIFY_CAMPAIGN_EDIT_H

#include <lpmap/model.h>

typedef enum edit_kind {
    EDIT_DROP_CONSTANT,
    EDIT_DROP_VARIABLES, /* with their edges; a larger factor is cut at their first label */
    EDIT_DROP_COLUMN,    /* `first`, of a grid that is `detail` wide */
    EDIT_FIX_VARIABLES,  /* at the label `detail`, or their last, with every factor cut there */
    EDIT_MERGE_VARIABLE, /* `first` takes the label of variable `detail`, which shortens a cycle */
    EDIT_DROP_FACTORS,
    EDIT_DROP_LABELS, /* of variable `detail`, or for LPMAP_NONE of all, which must have them */
    EDIT_ROUND_TERMS, /* to `detail` significant digits; to zero if that is 0 */
    EDIT_ZERO_ENTRIES /* of term `detail` */
} edit_kind;

/* Applies to `count` items from `first`. */
typedef struct model_edit {
    edit_kind kind;
    size_t first, count;
    size_t detail;
} model_edit;

/* `edited` is NULL if the edit would change nothing. */
lpmap_status edit_model(const lpmap_model *model, model_edit edit, lpmap_model **edited,
                        lpmap_error *error);

#endif
