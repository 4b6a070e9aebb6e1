#include "prove/deepening.h"

#include "prove/and_or.h"
#include "prove/root.h"

#include <math.h>

enum { FIRST_ALLOWANCE = 1 << 13, GROWTH = 4, LEAST_ALLOWED = 1 << 24 };

void deepening_free(deepening *self) {
    pool_free(&self->shape.memory);
    buckets_free(&self->tables);
}

/* The checker holds the tables too, and smaller copies of them along a path. */
static size_t largest_allowance(const problem *root) {
    return root->owner->memory / 4 / (problem_width(root) * sizeof(limb));
}

static bool rebuild(deepening *self, const problem *root) {
    prover *owner = root->owner;
    const size_t start = owner->work;
    const double reached = self->allowance ? self->bound : -INFINITY;
    deepening_free(self);
    self->root_bound = problem_bound(root);
    self->allowance =
        min_size(max_size(GROWTH * self->allowance, FIRST_ALLOWANCE + 2 * root->entries),
                 largest_allowance(root));
    if (root->variables_left > MAX_ORDERED_VARIABLES ||
        !buckets_build(&self->tables, root, self->allowance))
        return false;
    const problem *state = self->tables.state;
    offer_as_leaf(state);
    self->bound = fmax(reached, problem_bound(state));
    self->building_work = owner->work - start;
    self->pace = ladder_begin(state, reached);
    return problem_is_closed(state) || owner->wanted ||
           pseudo_tree_build(&self->shape, &self->tables);
}

static bool search_once(deepening *self) {
    const problem *state = self->tables.state;
    prover *owner = state->owner;
    ladder *pace = &self->pace;
    const size_t start = owner->work + owner->check_work;
    /* These proofs are far dearer to check than to find, and another method may yet do better. */
    const size_t most = LEAST_ALLOWED + 2 * (owner->work + owner->resumed.work);
    const size_t allowed = prover_affords(
        owner, min_size(most, max_size(ladder_work_allowed(pace), self->building_work)));
    const bool has_reached =
        !owner->wanted &&
        search_and_or(&self->tables, &self->shape, pace->rise + pace->step, owner->work + allowed);
    if (owner->wanted)
        list_by_buckets(&self->tables, owner->work + allowed);
    const size_t work = owner->work + owner->check_work - start;
    ladder_climb(pace, has_reached, work, problem_gap(state));
    self->bound = fmax(self->bound, problem_bound(state) + pace->rise);
    return has_reached || work >= allowed; /* or else it met the limit on a proof's size */
}

bool deepen(deepening *self, const problem *root) {
    const bool may_grow = self->allowance < largest_allowance(root);
    const bool is_overtaken =
        problem_bound(root) > self->root_bound && problem_bound(root) > self->bound;
    if (!self->allowance || is_overtaken ||
        (may_grow && 2 * self->pace.last_work >= self->building_work))
        return rebuild(self, root);
    offer_as_leaf(self->tables.state);
    return problem_is_closed(self->tables.state) || search_once(self);
}
