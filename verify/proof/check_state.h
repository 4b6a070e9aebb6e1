/* What a checker keeps, and the rules that change it. Each rule preserves this: for every labeling
 * made of labels left, the sum of the terms is at most its energy. */
#ifndef PROOF_CHECK_STATE_H
#define PROOF_CHECK_STATE_H

#include <lpmap/proof.h>

#include "base/hash_index.h"
#include "model/model.h"
#include "verify/proof/exact.h"

/* Variables of the model, strictly ascending. */
typedef struct check_scope {
    size_t arity;
    size_t variables[LPMAP_PROOF_MAX_ARITY];
} check_scope;

/* One number for each combination of the labels left, the last variable running fastest. */
typedef struct check_table {
    word *entries; /* NULL for a term that is all zero */
    size_t size;
} check_table;

typedef struct check_state {
    const lpmap_model *model;
    lpmap_error *error;
    exact_format format;
    uint64_t table_bytes;
    pool memory;

    bool *is_gone;      /* by label */
    size_t *left_count; /* by variable */
    struct gone_label *gone;
    size_t gone_count;

    /* The model's terms under their own numbers, then the constant, then the new ones. */
    struct check_term *terms;
    size_t term_count, term_capacity;
    hash_index terms_by_scope;
    size_t *scopes;                 /* end to end */
    struct check_mention *mentions; /* beside `scopes`: a list for each variable */
    size_t scopes_size, scopes_capacity, mention_capacity;
    size_t *last_mention; /* by variable */

    /* The bound, as of the last leaf, and the terms that have changed since. */
    word *least; /* by term */
    size_t least_capacity;
    word finite_sum[EXACT_MAX_WIDTH];
    size_t infinite_count;
    size_t last_changed;

    /* The branches whose first node is open, and the tables to put back on leaving them. */
    struct open_branch *branches;
    size_t depth, branch_capacity;
    struct saved_table *saved;
    size_t saved_count, saved_capacity;

    check_table function; /* of the current move */
    uint32_t *places;     /* scratch: for each entry of a table, its place in a smaller one */
    size_t place_capacity;
    size_t *labels; /* scratch: of one variable */
    bool *keeps;    /* likewise */
} check_state;

/* Starts from the model's terms. `unit` is NULL for a proof without numbers. The state must be
 * freed after a failure too, and one that is zeroed may be. */
lpmap_status state_init(check_state *state, const lpmap_model *model, const int *unit,
                        lpmap_error *error);
void state_free(check_state *state);

/* The number of the term with this scope, or LPMAP_NONE if it has never been named. */
size_t state_find_term(const check_state *state, const check_scope *scope);

/* Makes room in `function` for a function of `set`. */
lpmap_status state_new_function(check_state *state, const check_scope *set);

/* Moves `function`, or with `use_min` the source's min-marginal. `set` must be in both scopes. */
lpmap_status state_move(check_state *state, const check_scope *source, const check_scope *target,
                        const check_scope *set, bool use_min);
lpmap_status state_drop(check_state *state, const check_scope *scope);

/* Enters the first node. The labels must be ascending, and some but not all of those left. */
lpmap_status state_branch(check_state *state, size_t variable, const size_t *labels, size_t count);

/* Leaves the innermost open first node for the second one. The depth must not be 0. */
lpmap_status state_next_node(check_state *state);

/* The sum of the terms' least entries. */
lpmap_status state_bound(check_state *state, word *bound);

#endif
