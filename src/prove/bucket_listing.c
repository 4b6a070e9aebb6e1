/* For the K best, every labeling under the goal must be met, so groups and their bounds are no
 * help. */
#include "prove/buckets.h"
#include "prove/moves.h"
#include "prove/recovery.h"

#include <math.h>
#include <string.h>

enum { WORK_PER_NODE = 64, WORK_PER_TABLE = 16 };

/* One variable of the search, at the node on the present path where it gets its label. */
typedef struct level {
    size_t variable;
    table *const *tables;
    size_t table_count;
    limb *bounds; /* by label: with that label added to the path */
    bool *tried;
    size_t untried;
} level;

typedef struct bucket_search {
    const problem *state;
    script proof;
    level *levels;
    size_t *labels;
    size_t work_limit;
    double open_bound;
} bucket_search;

static const limb *bound_above(const bucket_search *self, size_t depth) {
    if (depth == 0)
        return self->state->bound.limbs;
    const level *parent = &self->levels[depth - 1];
    return parent->bounds + self->labels[parent->variable] * problem_width(self->state);
}

static void enter(bucket_search *self, size_t depth) {
    const problem *state = self->state;
    level *here = &self->levels[depth];
    const size_t width = problem_width(state);
    here->untried = state->variables[here->variable].count;
    for (size_t a = 0; a < here->untried; a++) {
        limb *bound = here->bounds + a * width;
        fixed_copy(width, bound, bound_above(self, depth));
        self->labels[here->variable] = a;
        for (size_t t = 0; t < here->table_count; t++) {
            const table *term = here->tables[t];
            fixed_add(width, bound,
                      term->costs + scope_entry(state, term->over, self->labels) * width);
        }
        here->tried[a] = false;
    }
    state->owner->work += WORK_PER_NODE + here->untried * here->table_count * WORK_PER_TABLE;
}

/* Gives the variable its cheapest untried label, and starts that label's node in the proof. */
static void take_label(bucket_search *self, level *here) {
    const size_t width = problem_width(self->state);
    const unknown *variable = &self->state->variables[here->variable];
    size_t best = LPMAP_NONE;
    for (size_t a = 0; a < variable->count; a++)
        if (!here->tried[a] && (best == LPMAP_NONE || fixed_less(width, here->bounds + a * width,
                                                                 here->bounds + best * width)))
            best = a;
    here->tried[best] = true;
    self->labels[here->variable] = best;
    self->state->owner->work += variable->count;
    if (--here->untried > 0)
        script_add_branch(&self->proof, variable->name, &variable->labels[best], 1);
}

static bool meets_goal(const bucket_search *self, const limb *bound) {
    return !fixed_less(problem_width(self->state), bound, self->state->owner->goal.limbs);
}

/* Returns whether the node at this depth, whose bound is known, has to be entered. */
static bool needs_branch(bucket_search *self, size_t depth) {
    const problem *state = self->state;
    const limb *bound = bound_above(self, depth);
    if (!meets_goal(self, bound) && depth == state->variable_count)
        trail_offer(state, self->labels);
    if (meets_goal(self, bound) || depth == state->variable_count)
        return false;
    if (state->owner->work < self->work_limit && prover_has_room_for(state->owner, &self->proof) &&
        prover_continues(state->owner))
        return true;
    self->open_bound = fmin(self->open_bound, fixed_to_double(&state->owner->scale, bound));
    return false;
}

static void search(bucket_search *self) {
    enter(self, 0);
    for (size_t depth = 1; depth > 0;) {
        level *here = &self->levels[depth - 1];
        if (here->untried == 0) {
            depth--;
            continue;
        }
        take_label(self, here);
        if (needs_branch(self, depth))
            enter(self, depth++);
        else
            script_add(&self->proof, RECORD_LEAF);
    }
}

void list_by_buckets(const buckets *tables, size_t work_limit) {
    const problem *state = tables->state;
    const size_t count = state->variable_count;
    bucket_search self = {.state = state, .work_limit = work_limit, .open_bound = INFINITY};
    pool memory = {0};
    POOL_ARRAY(&memory, self.levels, count);
    POOL_ARRAY(&memory, self.labels, count);
    for (size_t step = 0; step < count && !memory.failed; step++) {
        const size_t variable = tables->order[step].variable, first = tables->first_table[step];
        level *here = &self.levels[count - 1 - step];
        *here = (level){variable, tables->tables + first,
                        .table_count = tables->first_table[step + 1] - first};
        POOL_ARRAY(&memory, here->bounds, state->variables[variable].count * problem_width(state));
        POOL_ARRAY(&memory, here->tried, state->variables[variable].count);
    }
    if (prover_needs(state->owner, !memory.failed)) {
        script_append(&self.proof, state->proof, 0, state->proof->size);
        search(&self);
        prover_offer_proof(state->owner, &self.proof, self.open_bound, self.open_bound == INFINITY);
    }
    pool_free(&memory);
}
