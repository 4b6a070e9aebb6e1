/* The rule that parts add. A group is some variables, with the terms that have one of them. A
 * bound on the sum of those terms is proved by a tree of its own, and then takes their place.
 * LPMAP_ERROR_INPUT is a rejection. */
#ifndef LPMAP_VERIFY_PROOF_CHECK_GROUPS_H
#define LPMAP_VERIFY_PROOF_CHECK_GROUPS_H

#include "verify/proof/check_state.h"

/* Zeroed, it has no group. */
typedef struct check_groups {
    struct group *declared; /* by number, from the path's first one */
    size_t count, capacity;
    struct open_group *open; /* those whose tree is being read, the innermost last */
    size_t open_count, open_capacity;
    size_t *nesting; /* by variable: how many open groups have it */
    size_t *marks;   /* by variable: the last declaration that has met it */
    size_t declarations;
} check_groups;

/* The variables must ascend. */
lpmap_status groups_declare(check_groups *all, check_state *state, const size_t *variables,
                            size_t count);

/* Begins the group's tree. With `keeps`, its bound may be used again. */
lpmap_status groups_prove(check_groups *all, check_state *state, size_t number, bool keeps);
lpmap_status groups_reuse(check_groups *all, check_state *state, size_t number);

/* Takes a leaf inside a group. If that was the group's last, the node around it goes on. */
lpmap_status groups_take_leaf(check_groups *all, check_state *state);

/* Whether a record may change something of this variable: inside a group, only the group's. */
static inline bool groups_allow(const check_groups *all, size_t variable) {
    return all->open_count == 0 || all->nesting[variable] == all->open_count;
}

void groups_free(check_groups *all);

#endif
