/* What a checker keeps, and the rules that change it. No rule raises the least sum of the terms
 * over the labels left, so that stays at most the least energy in the node. */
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
void state_next_node(check_state *state);

/* Opens a node that is the same as the present one, and goes back to how things were. */
lpmap_status state_enter(check_state *state);
void state_leave(check_state *state);

/* Once the proof is over, brings `open_leaves_missed` up to date. */
void state_count_missed_leaves(check_state *state);

/* For a label that is left, and not the only one. */
void state_remove_label(check_state *state, size_t variable, size_t label);

/* Gives the term a table of the labels left alone. */
lpmap_status state_refresh_term(check_state *state, size_t term);

/* Makes a term all zero, whatever it held. */
lpmap_status state_clear_term(check_state *state, size_t term);
lpmap_status state_add_constant(check_state *state, const word *number);

/* Brings `bound` up to date. */
lpmap_status state_update_bound(check_state *state);

/* Counts memory against the checker's limit. */
lpmap_status state_claim_bytes(check_state *state, uint64_t bytes);
lpmap_status state_overflow(const check_state *state);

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
