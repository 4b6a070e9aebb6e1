#include "prove/ascent.h"

#include <math.h>

static void receive(const region *part, const channel *link, double *minima) {
    const projection view = link->view;
    for (size_t c = 0; c < view.columns; c++) {
        const double *column = link->whole_costs + view.column_offsets[c];
        double even = column[0], odd = column[view.row_offsets[view.rows - 1]];
        for (size_t r = 1; r + 1 < view.rows; r += 2) { /* two chains run side by side */
            odd = lesser(column[view.row_offsets[r]], odd);
            even = lesser(column[view.row_offsets[r + 1]], even);
        }
        minima[c] = lesser(even, odd);
        part->costs[c] += minima[c];
    }
    add_to_columns(link, minima, -1);
}

static void visit(const region *part, bool forward, double *numbers) {
    size_t receivers = 0;
    const channel *const end = part->channels + part->channel_count;
    for (const channel *link = part->channels; link < end; link++) {
        const bool leads_on = forward ? link->has_later : link->has_earlier;
        if (!leads_on || (forward ? link->has_earlier : link->has_later))
            receive(part, link, numbers);
        receivers += leads_on;
    }
    if (receivers == 0)
        return;
    /* A pair term keeps a share for its own variables. */
    const size_t shares =
        max_size(receivers, part->channel_count - receivers) + (part->term->over.arity > 1);
    for (size_t c = 0; c < part->term->size; c++) {
        numbers[c] = part->costs[c] / (double)shares;
        part->costs[c] -= (double)receivers * numbers[c];
    }
    for (const channel *link = part->channels; link < end; link++)
        if (forward ? link->has_later : link->has_earlier)
            add_to_columns(link, numbers, 1);
}

void ascend(relaxation *self, size_t sweeps, double least_share) {
    prover *owner = self->exact->owner;
    const double gap = problem_gap(self->exact);
    double *numbers = prover_scratch(owner, self->most_received * sizeof *numbers);
    double gain = relaxation_gain(self);
    for (size_t sweep = 0; numbers && sweep < sweeps && prover_continues(owner); sweep++) {
        for (size_t k = 0; k < self->region_count; k++)
            visit(&self->regions[k], true, numbers);
        for (size_t k = self->region_count; k-- > 0;)
            visit(&self->regions[k], false, numbers);
        owner->work += 3 * self->sweep_work;
        const double before = gain;
        gain = relaxation_gain(self);
        if (gain > gap || gain - before <= least_share * (isfinite(gap) ? gap - gain : gain))
            return;
    }
}
