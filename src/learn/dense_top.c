/* A top sees f * m(x), in which a slot whose potential is near 0 looks unmarked, and a negative one
 * turns a reward into a penalty. So every potential is lifted by one large constant. That changes
 * no comparison of sums, since each labeling has as many marks, and the top's inputs become the
 * marks themselves with the potentials in their low digits.
 *
 * The first unit, the carrier, magnifies those digits back into the sum. The others are silent at
 * first. An oracle has a gate for each node slot, which only that slot's true mark opens. The rest
 * are detectors, each of the labelings near one that is common in training. */
#include "learn/dense_top.h"

#include "base/error.h"
#include "base/hash_index.h"

#include <math.h>
#include <stdlib.h>

#define LIFT 4.0      /* of the most that all nodes' potentials can add up to */
#define GATE_SHUT 5.0 /* how far a missing true mark pushes a gate out of its range */

/* In scores, for a rate of 1. A gate cannot be too strong, and that of a rare label gets few steps.
 */
#define CARRIER_PACE 3.0
#define DETECTOR_PACE 30.0
#define GATE_PACE 100.0
#define SHAPE_PACE 3.0 /* of the input of a gate or a detector, over all of its marks */

/* The hidden layer's matrix has a row for each input, and then the biases. */
typedef struct dense_layout {
    size_t units, inputs, gates;
    size_t first_output; /* the weights of the units' outputs */
    double middle;       /* of the range in which a unit is linear, or nearly */
    double slope;        /* there */
} dense_layout;

static dense_layout layout_of(const lpmap_predictor *predictor) {
    const layer *layers = predictor->top.layers;
    const size_t units = layers[0].channels;
    const size_t gates =
        predictor->plan.kind == LPMAP_KIND_ORACLE ? node_slots(&predictor->graph) : 0;
    return (dense_layout){units,
                          layer_fan_in(&layers[0]),
                          min_size(gates, units - 1),
                          layers[2].first_weight,
                          layers[1].type == LAYER_LEAKY_RELU ? 1 : 0,
                          layers[1].type == LAYER_SIGMOID ? 0.25 : 1};
}

static void lift_potentials(lpmap_predictor *predictor) {
    const size_t biases = extent_size(predictor->unary.output);
    for (size_t k = predictor->first_weight[PART_EDGES] - biases;
         k < predictor->first_weight[PART_EDGES + 1]; k++)
        predictor->weights[k] += predictor->top_scale;
}

/* Its input is the mean of the marked slots, which stays very near 1. */
static void start_carrier(lpmap_predictor *predictor, const dense_layout *top) {
    double *weights = part_weights(predictor, PART_TOP);
    const double marks = (double)mark_count(&predictor->graph);
    for (size_t slot = 0; slot < slot_count(&predictor->graph); slot++)
        weights[slot * top->units] = 1 / marks;
    weights[top->inputs * top->units] = top->middle - 1;
    weights[top->first_output] = marks * predictor->top_scale / (top->slope * predictor->top_gain);
}

static void start_gate(lpmap_predictor *predictor, const dense_layout *top, size_t slot) {
    double *column = part_weights(predictor, PART_TOP) + 1 + slot;
    column[slot * top->units] = 1;
    column[(slot_count(&predictor->graph) + slot) * top->units] = GATE_SHUT / TRUE_MARK;
    column[top->inputs * top->units] = top->middle - 0.5 - GATE_SHUT;
}

/* It is still in its range one label away, so that its tangent there points to the labeling. */
static void start_detector(lpmap_predictor *predictor, const dense_layout *top, size_t unit,
                           const size_t *labeling) {
    const slot_graph *graph = &predictor->graph;
    double *column = part_weights(predictor, PART_TOP) + unit;
    const double steepness = 1 / sqrt(top->slope);
    for (size_t i = 0; i < graph->nodes; i++)
        column[marked_slot(graph, labeling, i) * top->units] = steepness;
    column[top->inputs * top->units] = top->middle + steepness * (0.5 - (double)graph->nodes);
}

typedef struct seen_labeling {
    uint64_t hash;
    size_t example, count;
} seen_labeling;

static int by_hash(const void *first, const void *second) {
    const seen_labeling *a = first, *b = second;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static int commonest_first(const void *first, const void *second) {
    const seen_labeling *a = first, *b = second;
    return a->count != b->count ? compare_sizes(&b->count, &a->count) : by_hash(a, b);
}

/* Returns how many different ones there are. */
static size_t rank_labelings(const example_set *examples, size_t nodes, seen_labeling *seen) {
    for (size_t k = 0; k < examples->count; k++) {
        const size_t *labeling = true_labels(examples->data, examples->indices[k]);
        seen[k] = (seen_labeling){hash_bytes(0, labeling, nodes * sizeof *labeling),
                                  examples->indices[k], 1};
    }
    qsort(seen, examples->count, sizeof *seen, by_hash);
    size_t count = 0;
    for (size_t k = 0; k < examples->count; k++)
        if (count > 0 && seen[count - 1].hash == seen[k].hash)
            seen[count - 1].count++;
        else
            seen[count++] = seen[k];
    qsort(seen, count, sizeof *seen, commonest_first);
    return count;
}

/* For a unit that no labeling is left for. */
static void start_randomly(lpmap_predictor *predictor, const dense_layout *top, size_t unit,
                           rng *random) {
    const slot_graph *graph = &predictor->graph;
    double *column = part_weights(predictor, PART_TOP) + unit;
    const double spread = sqrt(6 / (double)graph->nodes);
    for (size_t slot = 0; slot < node_slots(graph); slot++)
        column[slot * top->units] = spread * (2 * random_unit(random) - 1);
}

lpmap_status start_dense_top(lpmap_predictor *predictor, const example_set *examples,
                             double largest, rng *random, lpmap_error *error) {
    const dense_layout top = layout_of(predictor);
    const size_t nodes = predictor->graph.nodes;
    seen_labeling *seen = allocate(examples->count, sizeof *seen);
    if (!seen)
        return FAIL_MEMORY(error);
    predictor->top_gain = fmax(largest, 1);
    predictor->top_scale = LIFT * (double)nodes * predictor->top_gain;
    lift_potentials(predictor);
    start_carrier(predictor, &top);
    for (size_t slot = 0; slot < top.gates; slot++)
        start_gate(predictor, &top, slot);
    const size_t labelings = rank_labelings(examples, nodes, seen);
    for (size_t unit = 1 + top.gates, k = 0; unit < top.units; unit++, k++)
        if (k < labelings)
            start_detector(predictor, &top, unit, true_labels(examples->data, seen[k].example));
        else
            start_randomly(predictor, &top, unit, random);
    free(seen);
    return LPMAP_OK;
}

void find_dense_paces(const lpmap_predictor *predictor, float *paces) {
    const dense_layout top = layout_of(predictor);
    const double marks = (double)mark_count(&predictor->graph);
    for (size_t input = 0; input <= top.inputs; input++) {
        const bool is_true_mark = input >= slot_count(&predictor->graph) && input < top.inputs;
        float *row = paces + input * top.units;
        row[0] = (float)(CARRIER_PACE / (marks * predictor->top_scale));
        for (size_t unit = 1; unit < top.units; unit++)
            row[unit] = (float)(SHAPE_PACE / marks / (is_true_mark ? TRUE_MARK : 1));
    }
    for (size_t unit = 1; unit < top.units; unit++)
        paces[top.first_output + unit] = (float)((unit <= top.gates ? GATE_PACE : DETECTOR_PACE) /
                                                 (sqrt(top.slope) * predictor->top_gain));
}
