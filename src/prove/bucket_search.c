#include "prove/buckets.h"
#include "prove/moves.h"
#include "prove/recovery.h"

#include <math.h>
#include <string.h>

/* A node is far cheaper to find than to write and check, and is charged for those. */
enum { WORK_PER_NODE = 256, WORK_PER_CHECKED_TABLE = 64, WORK_PER_CHECKED_ENTRY = 2 };

/* One variable of the search, at the node on the present path where it gets its label. */
typedef struct level {
    size_t variable;
    table *const *tables;
    size_t table_count;
    size_t work;  /* for each label */
    limb *bounds; /* by label: with that label added to the path */
    bool *tried;
    size_t untried;
    size_t first_record;
} level;

typedef struct bucket_search {
    const problem *state;
    level *levels;
    size_t *labels;
    size_t work_limit;
    double open_bound;
} bucket_search;

/* A variable matters to the bound if it was split, or is in a table of one that matters. The others
 * go last, where the first labels tried cost nothing and end the branch. */
static void arrange_levels(const buckets *tables, level *levels, bool *matters) {
    const size_t count = tables->state->variable_count;
    for (size_t step = 0; step < count; step++) {
        const size_t first = tables->first_table[step], end = tables->first_table[step + 1];
        if (end - first == 1 && !matters[tables->order[step].variable])
            continue;
        for (size_t t = first; t < end; t++)
            for (size_t k = 0; k < tables->tables[t]->over.arity; k++)
                matters[tables->tables[t]->over.variables[k]] = true;
    }
    for (int turn = 1; turn >= 0; turn--)
        for (size_t step = count; step-- > 0;) {
            const size_t first = tables->first_table[step];
            if (matters[tables->order[step].variable] == (turn == 1))
                *levels++ = (level){.variable = tables->order[step].variable,
                                    .tables = tables->tables + first,
                                    .table_count = tables->first_table[step + 1] - first};
        }
}

/* At a branch the checker goes through what is left of every table that has the variable. */
static void price_levels(const buckets *tables, level *levels, const bool *matters,
                         size_t *depths) {
    const problem *state = tables->state;
    for (size_t depth = 0; depth < state->variable_count; depth++)
        depths[levels[depth].variable] = depth;
    for (const level *here = levels; here < levels + state->variable_count; here++)
        for (size_t t = 0; t < here->table_count; t++) {
            const scope over = here->tables[t]->over;
            if (!matters[here->variable]) {
                record_drop(state, over);
                continue;
            }
            for (size_t k = 0; k < over.arity; k++) {
                size_t left = 1;
                for (size_t j = 0; j < over.arity; j++)
                    if (depths[over.variables[j]] >= depths[over.variables[k]])
                        left *= state->variables[over.variables[j]].count;
                levels[depths[over.variables[k]]].work +=
                    WORK_PER_CHECKED_TABLE + WORK_PER_CHECKED_ENTRY * left;
            }
        }
}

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
    here->first_record = state->proof->size;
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
    state->owner->work += WORK_PER_NODE + here->untried * here->work;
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
        script_add_branch(self->state->proof, variable->name, &variable->labels[best], 1);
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
    if (meets_goal(self, bound))
        return false;
    if (state->owner->work < self->work_limit && prover_has_room_for(state->owner, state->proof) &&
        prover_continues(state->owner))
        return true;
    self->open_bound = fmin(self->open_bound, fixed_to_double(&state->owner->scale, bound));
    return false;
}

static void search(bucket_search *self) {
    script *proof = self->state->proof;
    enter(self, 0);
    for (size_t depth = 1; depth > 0;) {
        level *here = &self->levels[depth - 1];
        if (meets_goal(self, bound_above(self, depth - 1))) {
            /* A labeling found below has closed this node, so its branches are taken back. */
            proof->size = here->first_record;
            script_add(proof, RECORD_LEAF);
            depth--;
        } else if (here->untried == 0) {
            depth--;
        } else {
            take_label(self, here);
            if (needs_branch(self, depth))
                enter(self, depth++);
            else
                script_add(proof, RECORD_LEAF);
        }
    }
}

double search_buckets(const buckets *tables, size_t work_limit) {
    const problem *state = tables->state;
    const size_t count = state->variable_count, width = problem_width(state);
    size_t labels = 0;
    for (size_t i = 0; i < count; i++)
        labels += state->variables[i].count;
    bucket_search self = {.state = state, .work_limit = work_limit, .open_bound = INFINITY};
    pool memory = {0};
    bool *matters = pool_allocate(&memory, count, sizeof *matters);
    bool *tried = pool_allocate(&memory, labels, sizeof *tried);
    limb *bounds = pool_allocate(&memory, labels * width, sizeof *bounds);
    POOL_ARRAY(&memory, self.levels, count);
    POOL_ARRAY(&memory, self.labels, count);
    if (prover_needs(state->owner, !memory.failed)) {
        arrange_levels(tables, self.levels, matters);
        price_levels(tables, self.levels, matters, self.labels);
        for (size_t depth = 0, used = 0; depth < count; depth++) {
            self.levels[depth].bounds = bounds + used * width;
            self.levels[depth].tried = tried + used;
            used += state->variables[self.levels[depth].variable].count;
        }
        search(&self);
    }
    pool_free(&memory);
    return self.open_bound;
}
