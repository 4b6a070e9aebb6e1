#include "prove/dominance.h"

#include "prove/moves.h"

#include <stdlib.h>
#include <string.h>

enum { CREDIT_FOR_A_REMOVAL = 24 };

/* Labels are positions among those left. */
typedef struct proposal {
    size_t variable, worse, better;
    const size_t
        *binary_worse; /* by variable: others that change with it, or LPMAP_NONE; or NULL */
} proposal;

static size_t stride_of(const problem *self, const table *term, size_t variable) {
    size_t stride = 1;
    for (size_t k = term->over.arity - 1; term->over.variables[k] != variable; k--)
        stride *= self->variables[term->over.variables[k]].count;
    return stride;
}

/* The entry after the other variables have changed. `is_shared` says whether the term has any. */
static size_t with_others(const problem *self, const table *term, const proposal *plan,
                          size_t entry, bool *is_shared) {
    for (size_t k = term->over.arity, stride = 1; k-- > 0;) {
        const size_t other = term->over.variables[k], worse = plan->binary_worse[other];
        if (other != plan->variable && worse != LPMAP_NONE) {
            *is_shared = true;
            entry = entry / stride % 2 != worse ? entry : worse ? entry - stride : entry + stride;
        }
        stride *= self->variables[other].count;
    }
    return entry;
}

/* Adds what the change saves in the term at least, as the checker counts. False if it may forbid.
 */
static bool add_saving(const problem *self, const table *term, const proposal *plan, limb *sum) {
    const size_t width = problem_width(self), stride = stride_of(self, term, plan->variable);
    const size_t round = stride * self->variables[plan->variable].count;
    limb least[MAX_LIMBS], saving[MAX_LIMBS];
    bool is_shared = false;
    fixed_set_infinite(width, least);
    self->owner->work += 16 + 4 * term->size / round * stride;
    for (size_t start = 0; start < term->size; start += round)
        for (size_t e = start; e < start + stride; e++) {
            size_t after = e + plan->better * stride;
            if (plan->binary_worse)
                after = with_others(self, term, plan, after, &is_shared);
            fixed_copy(width, saving, term->costs + (e + plan->worse * stride) * width);
            if (fixed_is_infinite(width, term->costs + after * width) &&
                !fixed_is_infinite(width, saving))
                return false;
            fixed_subtract(width, saving, term->costs + after * width);
            if (fixed_less(width, saving, least))
                fixed_copy(width, least, saving);
        }
    if (!is_shared || fixed_is_negative(width, least))
        fixed_add(width, sum, least);
    return true;
}

/* `slack` is the most that the terms can save, or NULL. */
static bool is_safe(const problem *self, const proposal *plan, const limb *slack) {
    const size_t width = problem_width(self);
    limb sum[MAX_LIMBS], hope[MAX_LIMBS];
    memset(sum, 0, width * sizeof *sum);
    FOR_EACH_TERM_OF (item, self, plan->variable) {
        if (!add_saving(self, item->term, plan, sum))
            return false;
        fixed_copy(width, hope, sum);
        if (slack && (fixed_add(width, hope, slack), fixed_is_negative(width, hope)))
            return false;
    }
    return !fixed_is_negative(width, sum);
}

static void record_preference(const problem *self, const proposal *plan) {
    const unknown *variable = &self->variables[plan->variable];
    const size_t items[] = {variable->name, variable->labels[plan->better],
                            variable->labels[plan->worse]};
    for (size_t k = 0; k < 3; k++) {
        script_add(self->proof, items[k]);
        if (self->is_whole)
            script_add(&self->owner->preferences, items[k]);
    }
}

void remove_dominated(problem *self, size_t variable, const limb *slacks, bool *is_worse) {
    prover *owner = self->owner;
    const size_t width = problem_width(self), labels = self->variables[variable].count;
    if (owner->wanted || owner->model_terms_only || ++owner->dominance_credit < 8 * labels)
        return;
    owner->dominance_credit -= min_size(owner->dominance_credit, self->is_whole ? 0 : 8 * labels);
    proposal plan = {.variable = variable};
    for (size_t a = 1; a < labels; a++)
        if (fixed_less(width, slacks + a * width, slacks + plan.better * width))
            plan.better = a;
    bool any = false;
    for (; plan.worse < labels; plan.worse++) {
        is_worse[plan.worse] =
            plan.worse != plan.better && is_safe(self, &plan, slacks + plan.worse * width);
        if (!is_worse[plan.worse])
            continue;
        script_add(self->proof, RECORD_PREFER);
        script_add(self->proof, 3);
        record_preference(self, &plan);
        owner->dominance_credit += (size_t)8 * CREDIT_FOR_A_REMOVAL;
        any = true;
    }
    if (any)
        keep_labels(self, variable, is_worse, false);
}

static proposal proposal_for(size_t variable, const size_t *worse) {
    return (proposal){variable, worse[variable], 1 - worse[variable], worse};
}

/* A variable that drops out may take its neighbours along. Returns how many stay. */
static size_t keep_safe_ones(problem *self, size_t *worse) {
    size_t count = 0;
    problem_enqueue_all(self);
    for (size_t i; (i = problem_dequeue(self)) != LPMAP_NONE;) {
        const proposal plan = proposal_for(i, worse);
        if (worse[i] == LPMAP_NONE || is_safe(self, &plan, NULL))
            continue;
        worse[i] = LPMAP_NONE;
        FOR_EACH_TERM_OF (item, self, i)
            problem_enqueue(self, item->term->over);
    }
    for (size_t i = 0; i < self->variable_count; i++)
        count += worse[i] != LPMAP_NONE;
    return count;
}

void fix_persistent(problem *self) {
    const size_t width = problem_width(self);
    size_t *worse = prover_allocate(self->owner, self->variable_count, sizeof *worse);
    if (!worse)
        return;
    for (size_t i = 0; i < self->variable_count; i++) {
        const unknown *variable = &self->variables[i];
        worse[i] = variable->count != 2
                       ? LPMAP_NONE
                       : fixed_less(width, variable->unary->costs, variable->unary->costs + width);
    }
    const size_t count = keep_safe_ones(self, worse);
    if (count > 0) {
        script_add(self->proof, RECORD_PREFER);
        script_add(self->proof, 3 * count);
    }
    for (size_t i = 0; i < self->variable_count; i++) {
        const proposal plan = proposal_for(i, worse);
        if (worse[i] == LPMAP_NONE)
            continue;
        record_preference(self, &plan);
        keep_labels(self, i, (bool[]){worse[i] == 0, worse[i] == 1}, false);
    }
    free(worse);
}
