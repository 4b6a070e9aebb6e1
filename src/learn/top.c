/* T is the sum of a network's outputs. For the kinds that only sum, that network has no layer. */
#include "learn/batch.h"

#include <string.h>

void top_pass_init(top_pass *top, const example_batch *batch, size_t rows, pool *memory) {
    const neural_net sum = net_begin(vector_extent(batch->width));
    const lpmap_predictor *predictor = batch->predictor;
    net_pass_init(&top->net, kind_has_top(predictor->plan.kind) ? &predictor->top : &sum, rows,
                  memory);
    POOL_ARRAY(memory, top->values, rows);
}

static bool has_planes(const lpmap_predictor *predictor) {
    return predictor->shape.task == LPMAP_TASK_SEGMENTATION &&
           kind_is_nonlinear(predictor->plan.kind);
}

/* Where a slot lies among the top's inputs. In an image, an edge belongs to its first pixel. */
static size_t slot_input(const lpmap_predictor *predictor, bool in_planes, size_t slot) {
    if (!in_planes)
        return slot;
    const slot_graph *graph = &predictor->graph;
    const size_t planes = predictor->top.input.channels;
    if (slot < node_slots(graph))
        return slot / 2 * planes + slot % 2;
    const size_t among_edges = slot - node_slots(graph);
    const tied_edge *edge = &graph->edges[among_edges / 4];
    return edge->from * planes + 2 + 4 * edge->table + among_edges % 4;
}

static void load_colours(const example_batch *batch, size_t member, double *inputs) {
    const data_example *example = &batch->data->examples[batch->indices[member]];
    const float *colours = batch->data->features + example->first_feature;
    const size_t planes = batch->predictor->top.input.channels;
    for (size_t i = 0; i < example->nodes; i++)
        for (size_t c = 0; c < COLOURS; c++)
            inputs[i * planes + SLOT_PLANES + c] = colour_input(*colours++);
}

static void load_true_marks(const example_batch *batch, size_t member, double *inputs) {
    const lpmap_predictor *predictor = batch->predictor;
    const slot_graph *graph = &predictor->graph;
    const bool in_planes = has_planes(predictor);
    inputs += in_planes ? TOP_PLANES : batch->width;
    for (size_t mark = 0; mark < mark_count(graph); mark++) {
        const size_t slot = marked_slot(graph, truth_of(batch, member), mark);
        inputs[slot_input(predictor, in_planes, slot)] = TRUE_MARK;
    }
}

void top_load(top_pass *top, size_t row, const example_batch *batch, size_t member,
              const double *y) {
    const lpmap_predictor *predictor = batch->predictor;
    const size_t size = extent_size(top->net.net.input);
    const bool in_planes = has_planes(predictor);
    const double shrink = 1 / predictor->top_scale;
    double *inputs = top->net.values[0] + row * size;
    if (size != batch->width)
        memset(inputs, 0, size * sizeof *inputs);
    for (size_t slot = 0; slot < batch->width; slot++)
        inputs[slot_input(predictor, in_planes, slot)] = shrink * y[slot];
    if (in_planes)
        load_colours(batch, member, inputs);
    if (predictor->plan.kind == LPMAP_KIND_ORACLE)
        load_true_marks(batch, member, inputs);
}

void top_load_labeling(top_pass *top, size_t row, const example_batch *batch, size_t member,
                       const size_t *labeling) {
    select_potentials(batch, member, labeling, batch->scratch);
    top_load(top, row, batch, member, batch->scratch);
}

void top_forward(top_pass *top, const lpmap_predictor *predictor, size_t rows) {
    net_forward(&top->net, part_weights(predictor, PART_TOP), rows, NULL);
    const size_t size = extent_size(top->net.net.output);
    const double *outputs = net_outputs(&top->net);
    for (size_t row = 0; row < rows; row++) {
        double sum = 0;
        for (size_t k = 0; k < size; k++)
            sum += *outputs++;
        top->values[row] = predictor->top_gain * sum;
    }
}

void top_backward(top_pass *top, const lpmap_predictor *predictor, const double *shares,
                  double *gradient, bool by_y) {
    const size_t size = extent_size(top->net.net.output);
    double *slopes = net_output_slopes(&top->net);
    for (size_t row = 0; row < top->net.samples; row++) {
        const double slope = predictor->top_gain * (shares ? shares[row] : 1);
        for (size_t k = 0; k < size; k++)
            *slopes++ = slope;
    }
    net_backward(&top->net, part_weights(predictor, PART_TOP),
                 gradient ? gradient + predictor->first_weight[PART_TOP] : NULL, by_y);
}

void top_slopes(const top_pass *top, size_t row, const example_batch *batch, double *g) {
    const lpmap_predictor *predictor = batch->predictor;
    const double *slopes = top->net.slopes[0] + row * extent_size(top->net.net.input);
    const bool in_planes = has_planes(predictor);
    const double shrink = 1 / predictor->top_scale;
    for (size_t slot = 0; slot < batch->width; slot++)
        g[slot] = shrink * slopes[slot_input(predictor, in_planes, slot)];
}
