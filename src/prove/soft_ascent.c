#include "kernels/soft.h"
#include "prove/ascent.h"

#include <float.h>
#include <string.h>

typedef struct softening {
    soft_kernel *kernel;
    double temperature;
    soft_matrix *matrices;
    double *gathered, *zeros, *minima, *soft_minima;
    double *previous;     /* all values, after the sweep before the last */
    double *extrapolated; /* the messages, before the last sweep */
} softening;

/* Lays each whole out as the matrix that its view describes. */
static void gather(const region *part, const softening *room) {
    double *next = room->gathered;
    for (size_t k = 0; k < part->channel_count; k++) {
        const channel *link = &part->channels[k];
        const projection view = link->view;
        room->matrices[k] = (soft_matrix){next, (ptrdiff_t)view.columns, view.rows, room->zeros};
        for (size_t r = 0; r < view.rows; r++)
            for (size_t c = 0; c < view.columns; c++)
                *next++ = link->whole_costs[view.row_offsets[r] + view.column_offsets[c]];
    }
}

/* Gives the part and all its wholes the same soft min-marginal. */
static void equalize(const region *part, const softening *room) {
    const size_t size = part->term->size, count = part->channel_count;
    gather(part, room);
    room->kernel(room->matrices, count, size, room->temperature, room->minima, room->soft_minima);
    for (size_t c = 0; c < size; c++) {
        double sum = part->costs[c];
        for (size_t k = 0; k < count; k++)
            sum += room->soft_minima[k * size + c];
        part->costs[c] = sum / (double)(count + 1);
        for (size_t k = 0; k < count; k++)
            room->soft_minima[k * size + c] -= part->costs[c];
    }
    for (size_t k = 0; k < count; k++)
        add_to_columns(&part->channels[k], room->soft_minima + k * size, -1);
}

/* Costs are linear in the messages, so both are extrapolated alike. */
static void extrapolate(relaxation *self, const softening *room, double momentum) {
    for (size_t k = 0; k < self->cost_count + self->message_count; k++) {
        const double value = self->values[k];
        self->values[k] += momentum * (value - room->previous[k]);
        room->previous[k] = value;
    }
    memcpy(room->extrapolated, self->values + self->cost_count,
           self->message_count * sizeof(double));
}

/* Whether the last sweep pulled against the direction in which the messages are travelling. */
static bool has_overshot(const relaxation *self, const softening *room) {
    const double *messages = self->values + self->cost_count;
    const double *previous = room->previous + self->cost_count;
    double agreement = 0;
    for (size_t k = 0; k < self->message_count; k++)
        agreement +=
            (messages[k] - room->extrapolated[k]) / room->temperature * (messages[k] - previous[k]);
    return agreement < 0;
}

static void climb(relaxation *self, const softening *room, size_t sweeps) {
    prover *owner = self->exact->owner;
    double streak = 0;
    for (size_t sweep = 0; sweep < sweeps && prover_continues(owner); sweep++) {
        extrapolate(self, room, streak / (streak + 3));
        for (size_t k = 0; k < self->region_count; k++)
            if (self->regions[k].channel_count > 0)
                equalize(&self->regions[k], room);
        streak = has_overshot(self, room) ? 0 : streak + 1;
        owner->work += 3 * self->sweep_work;
    }
}

void ascend_softly(relaxation *self, size_t sweeps, double temperature) {
    pool memory = {0};
    softening room = {.kernel = soft_kernel_of(kernels_at(0)), .temperature = temperature};
    POOL_ARRAY(&memory, room.matrices, self->most_channels);
    POOL_ARRAY(&memory, room.gathered, self->most_gathered);
    POOL_ARRAY(&memory, room.zeros, self->largest_region);
    POOL_ARRAY(&memory, room.minima, self->most_received);
    POOL_ARRAY(&memory, room.soft_minima, self->most_received);
    POOL_ARRAY(&memory, room.previous, self->cost_count + self->message_count);
    POOL_ARRAY(&memory, room.extrapolated, self->message_count);
    if (prover_needs(self->exact->owner, !memory.failed) && temperature >= DBL_MIN)
        climb(self, &room, sweeps);
    pool_free(&memory);
}
