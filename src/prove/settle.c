#include "prove/settle.h"

#include "prove/dominance.h"
#include "prove/eliminate.h"
#include "prove/moves.h"
#include "prove/recovery.h"

#include <stdlib.h>
#include <string.h>

#define GAP_WORTH_ANOTHER_PASS 0.8 /* as a share of the gap at the last pass */

void label_slacks(const problem *self, size_t variable, limb *slacks) {
    const size_t width = problem_width(self);
    const table *unary = self->variables[variable].unary;
    memcpy(slacks, unary->costs, unary->size * width * sizeof *slacks);
    FOR_EACH_TERM_OF (item, self, variable) {
        const limb *minima =
            item->term == unary ? NULL : min_marginal(self, item->term, unary->over);
        for (size_t a = 0; minima && a < unary->size; a++)
            fixed_add(width, slacks + a * width, minima + a * width);
    }
}

/* Room for one variable's labels. */
typedef struct pruning {
    limb *slacks;
    bool *hopeless;
    bool spares_finite; /* a label goes only if it is forbidden */
} pruning;

/* The last label stays even if it is hopeless: fixing the variable then closes the problem. */
static void prune(problem *self, size_t variable, const pruning *room) {
    const size_t width = problem_width(self);
    const table *unary = self->variables[variable].unary;
    fixed gap = problem_exact_gap(self);
    if (room->spares_finite)
        fixed_set_infinite(width, gap.limbs);
    label_slacks(self, variable, room->slacks);
    size_t count = 0;
    bool unary_suffices = true;
    for (size_t a = 0; a < unary->size; a++) {
        room->hopeless[a] =
            count + 1 < unary->size && !fixed_less(width, room->slacks + a * width, gap.limbs);
        count += room->hopeless[a];
        if (room->hopeless[a] && fixed_less(width, unary->costs + a * width, gap.limbs))
            unary_suffices = false;
    }
    if (count == 0 && !room->spares_finite)
        remove_dominated(self, variable, room->slacks, room->hopeless);
    if (count == 0)
        return;
    record_branch(self, variable, room->hopeless, true);
    if (count > 1 && !unary_suffices)
        FOR_EACH_TERM_OF (item, self, variable)
            if (item->term != unary)
                record_min_move(self, item->term->over, unary->over);
    script_add(self->proof, RECORD_LEAF);
    keep_labels(self, variable, room->hopeless, false);
}

static bool is_open(const problem *self) {
    return !problem_is_closed(self) && prover_continues(self->owner);
}

static void prune_all(problem *self, const pruning *room) {
    problem_enqueue_all(self);
    for (size_t i; is_open(self) && (i = problem_dequeue(self)) != LPMAP_NONE;) {
        if (self->variables[i].count > 1)
            prune(self, i, room);
        if (self->variables[i].count == 1 && !problem_is_closed(self))
            fix_variable(self, i);
    }
}

static bool eliminate_all(problem *self) {
    bool any = false;
    if (self->is_whole || self->owner->wanted)
        return false;
    problem_enqueue_all(self);
    for (size_t i; is_open(self) && (i = problem_dequeue(self)) != LPMAP_NONE;)
        any |= eliminate_if_cheap(self, i);
    return any;
}

static bool reduce(problem *self, bool spares_finite) {
    prover *owner = self->owner;
    const size_t labels = owner->model->max_labels;
    const pruning room = {prover_allocate(owner, labels * problem_width(self), sizeof(limb)),
                          prover_allocate(owner, labels, sizeof(bool)), spares_finite};
    for (bool again = room.slacks && room.hopeless; again && is_open(self);) {
        const double gap = problem_gap(self);
        prune_all(self, &room);
        again = problem_gap(self) < GAP_WORTH_ANOTHER_PASS * gap || eliminate_all(self);
    }
    free(room.slacks);
    free(room.hopeless);
    if (self->variables_left == 0 && !problem_is_closed(self)) {
        trail_offer(self, NULL);
        if (owner->wanted) /* its one labeling is now listed, or is no better than those that are */
            fixed_set_infinite(problem_width(self), self->bound.limbs);
    }
    prover_needs(owner, !self->proof->failed);
    return is_open(self);
}

bool settle(problem *self) {
    return reduce(self, false);
}

bool simplify(problem *self) {
    return reduce(self, true);
}
