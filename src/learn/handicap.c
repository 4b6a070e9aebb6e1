#include "learn/handicap.h"

#include <math.h>

enum { MOST_SURVEYED = 512, BISECTIONS = 8 };

typedef struct unary_record {
    double lead;  /* of the true label's potential over the mean of its node's */
    double wrong; /* the share of nodes at which another label has more */
} unary_record;

static void add_node(unary_record *sum, const double *f, size_t labels, size_t truth) {
    bool is_wrong = false;
    for (size_t a = 0; a < labels; a++) {
        sum->lead += (f[truth] - f[a]) / (double)labels;
        is_wrong |= f[a] > f[truth];
    }
    sum->wrong += is_wrong;
}

/* `random` is as for batch_load. */
static unary_record survey(example_batch *batch, const example_set *set, rng *random) {
    const size_t count = min_size(set->count, MOST_SURVEYED);
    const slot_graph *graph = &batch->predictor->graph;
    unary_record sum = {0};
    for (size_t first = 0; first < count; first += batch->count) {
        batch_load(batch, set->data, set->indices + first, min_size(batch->capacity, count - first),
                   random);
        for (size_t member = 0; member < batch->count; member++)
            for (size_t i = 0; i < graph->nodes; i++) {
                double *f = slots_of(batch, batch->f, member) + i * graph->labels;
                f[1] -= random ? 0 : batch->predictor->lean;
                add_node(&sum, f, graph->labels, truth_of(batch, member)[i]);
            }
    }
    const double nodes = (double)(count * graph->nodes);
    return (unary_record){sum.lead / nodes, sum.wrong / nodes};
}

void calibrate_handicap(example_batch *batch, const example_set *examples,
                        const example_set *validation, uint64_t seed) {
    batch->handicap = (handicap){0};
    const unary_record unseen = survey(batch, validation, NULL);
    const unary_record fitted = survey(batch, examples, &(rng){seed});
    if (!(unseen.lead > 0) || fitted.wrong >= unseen.wrong)
        return;
    batch->handicap.fading = fmax(0, 1 - unseen.lead / fitted.lead);
    double too_little = 0, enough = 2 * unseen.lead;
    for (int k = 0; k < BISECTIONS; k++) {
        batch->handicap.noise = (too_little + enough) / 2;
        const bool is_enough = survey(batch, examples, &(rng){seed}).wrong >= unseen.wrong;
        *(is_enough ? &enough : &too_little) = batch->handicap.noise;
    }
}
