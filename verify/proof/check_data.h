/* What a checker keeps. */
#ifndef LPMAP_VERIFY_PROOF_CHECK_DATA_H
#define LPMAP_VERIFY_PROOF_CHECK_DATA_H

#include <lpmap/proof.h>

#include "base/hash_index.h"
#include "model/model.h"
#include "verify/proof/exact.h"

/* Variables of the model, strictly ascending. */
typedef struct check_scope {
    size_t arity;
    size_t variables[LPMAP_PROOF_MAX_ARITY];
} check_scope;

/* One number for each combination of the labels that were left when it was made, the last variable
 * running fastest. A branch copies no table: entries are skipped until a move needs a new one. */
typedef struct check_table {
    word *entries; /* NULL for a term that is all zero */
    size_t size;
    size_t gone_count; /* by then */
    bool knows_least;  /* of all entries, which then follows the last one */
} check_table;

typedef struct check_term {
    size_t first, arity; /* in `scopes` */
    check_table table;
    size_t depth; /* at which the table was made; a deeper node changes a copy */
    bool changed;
    size_t changed_before; /* the next in the list of changed terms */
} check_term;

typedef struct ranking {
    bool is_known;
    size_t gone_count; /* of the tables that it is for */
    size_t labels;     /* that they have */
} ranking;

typedef struct check_mention {
    size_t term, earlier;
    bool is_listed; /* that of a term which is zero on the whole path may be left out */
} check_mention;

/* What the path to a node has done, besides changing terms and labels. */
typedef struct path_facts {
    size_t first_group, group_end; /* those declared since the last move or drop */
    size_t counted_count;
    bool is_lossy; /* the terms may add up to less than the energy */
} path_facts;

/* A sum of least entries, from which an infinite one can be taken out again. */
typedef struct least_sum {
    word finite[EXACT_MAX_WIDTH];
    size_t infinite_count;
} least_sum;

typedef struct check_state {
    const lpmap_model *model;
    lpmap_error *error;
    exact_format format;
    uint64_t table_bytes;
    pool memory;

    bool *is_gone;      /* by label */
    size_t *left_count; /* by variable */
    struct gone_label *gone;
    size_t *gone_before; /* by label: how many went before it */
    size_t *gone_until;  /* by variable: how many had gone once its last label did */
    size_t gone_count;
    path_facts path;

    /* A label is in no open leaf if it was gone during all of them. */
    size_t open_leaves;
    size_t *open_leaves_missed; /* by label, as of its last return */

    /* The model's terms under their own numbers, then the constant, then the new ones. */
    check_term *terms;
    size_t term_count, term_capacity;
    hash_index terms_by_scope;
    size_t *scopes;          /* end to end */
    check_mention *mentions; /* beside `scopes`: a list for each variable */
    size_t scopes_size, scopes_capacity, mention_capacity;
    size_t *last_mention; /* by variable */

    /* The bound, as of the last leaf, and the terms that have changed since. */
    word *least; /* by term */
    size_t least_capacity;
    least_sum bound;
    size_t last_changed;

    /* The open first nodes and groups, and the tables to put back on leaving them. */
    struct open_branch *branches;
    size_t depth, branch_capacity;
    struct saved_table *saved;
    size_t saved_count, saved_capacity;

    check_table function; /* of the current move */
    uint32_t *places;     /* scratch: for each entry of a table, its place in a smaller one */
    size_t place_capacity;
    size_t *labels; /* scratch: of one variable */

    /* Where each variable's labels left lie in a table, as last worked out. */
    ranking *rankings;
    size_t *ranks; /* by label */

    /* The variables of groups that have been counted. No record may name one again. */
    bool *is_counted;
    size_t *counted;
} check_state;

static inline bool state_has_label(const check_state *state, size_t variable, size_t label) {
    return !state->is_gone[state->model->first_label[variable] + label];
}

/* The least of those left. */
static inline size_t state_first_label(const check_state *state, size_t variable) {
    size_t label = 0;
    while (!state_has_label(state, variable, label))
        label++;
    return label;
}

#define FOR_EACH_MENTION(at, state, variable)                                                      \
    for (size_t at = (state)->last_mention[variable]; at != LPMAP_NONE;                            \
         at = (state)->mentions[at].earlier)

#endif
