/* The rules that change what a checker keeps. No rule raises the least sum of the terms over the
 * labels left, so that stays at most the least energy in the node. */
#ifndef LPMAP_VERIFY_PROOF_CHECK_STATE_H
#define LPMAP_VERIFY_PROOF_CHECK_STATE_H

#include "verify/proof/check_data.h"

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

/* Likewise, but once a term is found to be infinite the others may wait. */
lpmap_status state_update_total(check_state *state);

/* Counts memory against the checker's limit. */
lpmap_status state_claim_bytes(check_state *state, uint64_t bytes);
lpmap_status state_overflow(const check_state *state);

bit_range bits_of_costs(const lpmap_model *model);

#endif
