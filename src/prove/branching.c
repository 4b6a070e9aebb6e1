#include "prove/branching.h"

#include "prove/settle.h"

#include <stdlib.h>

enum { FEWEST_LABELS_TO_HALVE = 8 };
#define FAILURE_WEIGHT 0.1

/* The mean of the term's entries, each counted as the gap at most. While the gap is infinite, the
 * share of them that is forbidden. */
static double term_weight(const problem *self, const table *term, double gap) {
    const fixed_scale *scale = &self->owner->scale;
    double sum = 0;
    for (size_t k = 0; k < term->size; k++) {
        const double cost = fixed_to_double(scale, term->costs + k * scale->width);
        sum += cost >= gap ? 1 : cost / gap;
    }
    self->owner->work += 2 * term->size;
    return sum / (double)term->size;
}

static size_t choose_variable(const problem *self, const experience *past,
                              double *weighted_degrees) {
    const double gap = problem_gap(self);
    FOR_EACH_TERM (item, self) {
        const scope over = item->term->over;
        const double share = over.arity > 1 ? term_weight(self, item->term, gap) : 0;
        for (size_t k = 0; k < over.arity; k++)
            weighted_degrees[over.variables[k]] += share;
    }
    size_t best = LPMAP_NONE;
    double best_score = -1;
    for (size_t i = 0; i < self->variable_count; i++) {
        const unknown *variable = &self->variables[i];
        if (variable->count < 2)
            continue;
        if (variable->name == past->last_failure)
            return i;
        const double score = weighted_degrees[i] *
                             (1 + FAILURE_WEIGHT * past->failures[variable->name]) /
                             (double)variable->count;
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

static size_t cheapest_label(const problem *self, size_t variable, limb *slacks) {
    const size_t width = problem_width(self);
    size_t best = 0;
    label_slacks(self, variable, slacks);
    for (size_t a = 1; a < self->variables[variable].count; a++)
        best = fixed_less(width, slacks + a * width, slacks + best * width) ? a : best;
    return best;
}

size_t choose_branch(const problem *self, const experience *past, bool *promising) {
    prover *owner = self->owner;
    double *weighted_degrees =
        prover_allocate(owner, self->variable_count, sizeof *weighted_degrees);
    limb *slacks =
        prover_allocate(owner, owner->model->max_labels * problem_width(self), sizeof *slacks);
    size_t variable = LPMAP_NONE;
    if (weighted_degrees && slacks) {
        variable = choose_variable(self, past, weighted_degrees);
        const size_t labels = self->variables[variable].count;
        const size_t best = cheapest_label(self, variable, slacks);
        /* Neighbouring labels tend to be alike, so many are split into a lower and an upper half.
         */
        for (size_t a = 0; a < labels; a++)
            promising[a] = labels < FEWEST_LABELS_TO_HALVE
                               ? a == best
                               : (a < labels / 2) == (best < labels / 2);
    }
    free(weighted_degrees);
    free(slacks);
    return variable;
}
