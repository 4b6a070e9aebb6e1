#include "prove/ascent.h"
#include "prove/recovery.h"

#include <math.h>

enum { IMPROVING_PASSES = 3 };

typedef struct rounder {
    const relaxation *costs;
    size_t *labels; /* LPMAP_NONE where there is none yet */
    double *scores;
    uint32_t *offsets;
} rounder;

/* Adds to each label's score the term's least entry that agrees with the labels chosen so far. */
static void score_term(const rounder *self, const table *term, size_t variable) {
    const problem *exact = self->costs->exact;
    const double *costs = self->costs->regions[term->mark].costs;
    size_t open_entries = 1, own_stride = 0;
    self->offsets[0] = 0;
    for (size_t k = term->over.arity, stride = 1; k-- > 0;) {
        const size_t i = term->over.variables[k], labels = exact->variables[i].count;
        if (i == variable)
            own_stride = stride;
        else if (self->labels[i] != LPMAP_NONE)
            costs += self->labels[i] * stride;
        else
            open_entries = repeat_offsets(self->offsets, open_entries, labels, stride);
        stride *= labels;
    }
    for (size_t a = 0; a < exact->variables[variable].count; a++) {
        double least = INFINITY;
        for (size_t k = 0; k < open_entries; k++)
            least = lesser(costs[a * own_stride + self->offsets[k]], least);
        self->scores[a] += least;
    }
    exact->owner->work += 16 + open_entries * exact->variables[variable].count;
}

/* Returns whether the label changed. */
static bool choose_label(const rounder *self, size_t variable) {
    const problem *exact = self->costs->exact;
    const size_t labels = exact->variables[variable].count, old = self->labels[variable];
    for (size_t a = 0; a < labels; a++)
        self->scores[a] = 0;
    FOR_EACH_TERM_OF (item, exact, variable)
        score_term(self, item->term, variable);
    size_t best = old == LPMAP_NONE ? 0 : old;
    for (size_t a = 0; a < labels; a++)
        best = self->scores[a] < self->scores[best] ? a : best;
    self->labels[variable] = best;
    return best != old;
}

size_t *round_costs(const relaxation *costs, bool forward, pool *memory) {
    const problem *exact = costs->exact;
    const size_t count = exact->variable_count;
    rounder self = {.costs = costs};
    POOL_ARRAY(memory, self.labels, count);
    POOL_ARRAY(memory, self.scores, exact->owner->model->max_labels);
    POOL_ARRAY(memory, self.offsets, costs->largest_region);
    if (!prover_needs(exact->owner, !memory->failed))
        return NULL;
    for (size_t i = 0; i < count; i++)
        self.labels[i] = LPMAP_NONE;
    bool changed = true;
    for (size_t pass = 0; changed && pass <= IMPROVING_PASSES; pass++) {
        changed = false;
        for (size_t k = 0; k < count; k++)
            changed |= choose_label(&self, forward ? k : count - 1 - k);
    }
    return self.labels;
}

void offer_rounding(const relaxation *costs, bool forward) {
    pool memory = {0};
    const size_t *labels = round_costs(costs, forward, &memory);
    if (labels)
        trail_offer(costs->exact, labels);
    pool_free(&memory);
}
