#include "prove/buckets.h"

#include "prove/eliminate.h"
#include "prove/moves.h"
#include "prove/order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ORDERS = 256, ORDERING_WORK_PER_ENTRY = 8 };
#define SPLIT_SIZE 1.5 /* of a split variable's tables, as a multiple of the limit on one */

static bool choose_order(buckets *self, size_t budget) {
    prover *owner = self->state->owner;
    const size_t count = self->state->variable_count, work_limit = owner->work + budget;
    elimination_step *order = prover_allocate(owner, count, sizeof *order);
    double least_entries = INFINITY;
    for (uint64_t seed = 0; order && seed < MOST_ORDERS && owner->work <= work_limit; seed++) {
        const double entries = order_by_fill(self->state, seed, order);
        if (entries < least_entries) {
            least_entries = entries;
            memcpy(self->order, order, count * sizeof *order);
        }
    }
    free(order);
    return isfinite(least_entries);
}

/* A term's mark says whether it has been joined, or has been tried for the present scope. */
enum { UNTRIED, TRIED, JOINED };

static table *largest_untried(const problem *state, size_t variable) {
    table *largest = NULL;
    FOR_EACH_TERM_OF (item, state, variable)
        if (item->term->mark == UNTRIED && (!largest || item->term->size > largest->size))
            largest = item->term;
    state->owner->work += state->variables[variable].degree;
    return largest;
}

/* Joins the largest term that is not yet joined with all that fit. False if there is none. */
static bool join_next(problem *state, size_t variable, size_t size_limit) {
    FOR_EACH_TERM_OF (item, state, variable)
        item->term->mark = item->term->mark == JOINED ? JOINED : UNTRIED;
    scope over = EMPTY_SCOPE;
    for (table *term; (term = largest_untried(state, variable)); term->mark = TRIED) {
        size_limit = max_size(size_limit, term->size);
        scope_extend(state, &over, term->over, size_limit);
    }
    table *sum = over.arity > 0 ? join_terms(state, variable, over) : NULL;
    if (sum)
        sum->mark = JOINED;
    return sum != NULL;
}

static scope shared_variables(const problem *state, size_t variable, scope shared) {
    scope_extend(state, &shared, state->variables[variable].terms->term->over, LPMAP_MAX_TABLE);
    FOR_EACH_TERM_OF (item, state, variable)
        for (size_t k = shared.arity; k-- > 0;)
            if (!scope_contains(item->term->over, (scope){1, &shared.variables[k]}))
                scope_remove(&shared, shared.variables[k]);
    return shared;
}

/* Gives the variable's tables equal min-marginals on the variables that they all have, so that
 * they tend to agree on its label. */
static void match_marginals(problem *state, size_t variable) {
    prover *owner = state->owner;
    const size_t count = state->variables[variable].degree;
    const scope shared = shared_variables(state, variable, EMPTY_SCOPE);
    table *pot = problem_term(state, shared);
    double *share = pot ? prover_allocate(owner, pot->size, sizeof *share) : NULL;
    if (!share)
        return;
    FOR_EACH_TERM_OF (item, state, variable)
        if (item->term != pot)
            move_min(state, item->term, pot);
    const double ceiling = fmin(problem_gap(state), 1024 * owner->model->largest_cost);
    for (size_t k = 0; k < pot->size; k++) {
        const double cost = fixed_to_double(&owner->scale, pot->costs + k * problem_width(state));
        share[k] = -fmin(cost / (double)count, ceiling);
    }
    round_numbers(state, share, pot->size, ceiling / (double)state->variable_count / 64);
    table *last = NULL;
    FOR_EACH_TERM_OF (item, state, variable) {
        if (item->term == pot)
            continue;
        if (last) {
            move_numbers(state, last, pot, share);
            problem_normalize(state, last);
        }
        last = item->term;
    }
    free(share);
    if (last)
        join_terms(state, variable, last->over);
}

static void eliminate_in_parts(buckets *self, size_t variable, size_t size_limit) {
    problem *state = self->state;
    const unknown *next = &state->variables[variable];
    FOR_EACH_TERM_OF (item, state, variable)
        item->term->mark = UNTRIED;
    while (join_next(state, variable, size_limit))
        continue;
    if (next->degree > 1 && !state->owner->out_of_memory)
        match_marginals(state, variable);
    if (!prover_needs(state->owner, reserve(&self->tables, &self->table_capacity,
                                            self->table_count + next->degree, sizeof(table *))))
        return;
    while (next->terms)
        self->tables[self->table_count++] = minimize_out(state, next->terms->term, variable);
}

/* The largest power of two at which tables can be cut off to fit the allowance. */
static double fitting_size(const buckets *self, size_t allowance) {
    for (double limit = exp2(floor(log2((double)allowance)));; limit /= 2) {
        double entries = 0;
        for (size_t step = 0; step < self->state->variable_count; step++)
            entries += self->order[step].size > limit ? SPLIT_SIZE * limit : self->order[step].size;
        if (entries <= (double)allowance || limit <= 1)
            return limit;
    }
}

/* Returns false if it was stopped. */
static bool eliminate_in_order(buckets *self, size_t allowance) {
    problem *state = self->state;
    const size_t size_limit = (size_t)fitting_size(self, allowance);
    size_t used = 0;
    for (size_t step = 0; step < state->variable_count && !problem_is_closed(state); step++) {
        if (!prover_continues(state->owner))
            return false;
        eliminate_in_parts(self, self->order[step].variable, used < 2 * allowance ? size_limit : 1);
        self->first_table[step + 1] = self->table_count;
        for (size_t k = self->first_table[step]; k < self->table_count; k++)
            used += self->tables[k]->size;
    }
    return !state->owner->out_of_memory;
}

bool buckets_build(buckets *self, const problem *root, size_t allowance) {
    prover *owner = root->owner;
    const size_t count = root->variables_left;
    self->state = problem_fork(root, owner, &self->proof);
    self->order = prover_allocate(owner, count, sizeof *self->order);
    self->first_table = prover_allocate(owner, count + 1, sizeof *self->first_table);
    return self->state && self->order && self->first_table &&
           choose_order(self, ORDERING_WORK_PER_ENTRY * allowance) &&
           eliminate_in_order(self, allowance);
}

void buckets_free(buckets *self) {
    for (size_t k = 0; k < self->table_count; k++)
        free(self->tables[k]);
    free(self->tables);
    free(self->order);
    free(self->first_table);
    problem_free(self->state);
    script_free(&self->proof);
    *self = (buckets){0};
}
