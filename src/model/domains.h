/* Arc consistency: the labels that keep a supporting entry in every factor. With finite entries as
 * supports it finds the dead labels, and with entries of small slack it tests a fixed point. */
#ifndef MODEL_DOMAINS_H
#define MODEL_DOMAINS_H

#include "model/slack.h"

typedef struct removal {
    size_t variable, label;
    size_t term; /* in which the label had no support */
} removal;

typedef struct domains {
    const lpmap_model *model;
    bool *removed;     /* by label */
    size_t *remaining; /* by variable */
    size_t emptied;    /* after a failure, the variable that ran out of labels */
    removal *trail;    /* the removals in order, so that they can be undone */
    size_t trail_size;
    size_t work; /* entries in the factors revised so far */

    const slacks *view;
    double epsilon;
    size_t *queue; /* a ring of factors to revise */
    size_t queue_head, queue_size;
    bool *queued;          /* by factor */
    bool *supported;       /* by label */
    bool *table_is_finite; /* such a table supports every label, unless slack counts */
    pool memory;
} domains;

/* Starts from the live labels. */
lpmap_status domains_init(domains *live, const lpmap_model *model, lpmap_error *error);
void domains_free(domains *live);

/* From now on a support is a finite entry with a slack of at most `epsilon` under `view`; any
 * finite entry if `view` is NULL. Returns false if a variable runs out of labels. */
bool domains_restrict(domains *live, const slacks *view, double epsilon);

/* Each returns false if a variable runs out of labels. */
bool domains_assign(domains *live, size_t variable, size_t label);
bool domains_exclude(domains *live, size_t variable, size_t label);

/* Goes back to an earlier `trail_size`. */
void domains_undo(domains *live, size_t trail_size);

/* Narrows fresh domains to the least epsilon that leaves them non-empty, and returns it. */
double domains_least_epsilon(domains *live, const slacks *view);

void domains_greatest_labels(const domains *live, size_t *labeling);

/* Fills in the model's conflict, after a variable ran out of labels. */
lpmap_status record_conflict(lpmap_model *model, const domains *live, lpmap_error *error);

#endif
