/* From features to potentials, and back. */
#include "learn/batch.h"

#include <math.h>
#include <string.h>

lpmap_status batch_init(example_batch *batch, const lpmap_predictor *predictor, size_t capacity,
                        size_t max_nodes, lpmap_error *error) {
    const slot_graph largest = graph_prefix(&predictor->graph, max_nodes);
    const bool by_letter = predictor->shape.task == LPMAP_TASK_WORDS;
    *batch = (example_batch){.predictor = predictor,
                             .capacity = capacity,
                             .max_nodes = max_nodes,
                             .width = slot_count(&largest)};
    pool *memory = &batch->memory;
    POOL_ARRAY(memory, batch->graphs, capacity);
    POOL_ARRAY(memory, batch->f, capacity * batch->width);
    POOL_ARRAY(memory, batch->y, capacity * batch->width);
    POOL_ARRAY(memory, batch->lambda, capacity * batch->width);
    POOL_ARRAY(memory, batch->slopes, capacity * batch->width);
    POOL_ARRAY(memory, batch->labelings, capacity * max_nodes);
    POOL_ARRAY(memory, batch->scratch, batch->width);
    POOL_ARRAY(memory, batch->candidate, max_nodes);
    net_pass_init(&batch->unary, &predictor->unary, capacity * (by_letter ? max_nodes : 1), memory);
    net_pass_init(&batch->node_transform, &predictor->node_transform, capacity, memory);
    net_pass_init(&batch->edge_transform, &predictor->edge_transform, capacity, memory);
    top_pass_init(&batch->top, batch, capacity, memory);
    top_pass_init(&batch->top_at_truth, batch, capacity, memory);
    return memory->failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

void batch_free(example_batch *batch) {
    pool_free(&batch->memory);
}

/* To mean 0 and variance 1, so that neither the range of the pixels nor the lighting matters. */
static void standardize_letter(const float *pixels, size_t count, double *inputs) {
    double sum = 0, squares = 0;
    for (size_t k = 0; k < count; k++)
        sum += pixels[k];
    const double mean = sum / (double)count;
    for (size_t k = 0; k < count; k++)
        squares += (pixels[k] - mean) * (pixels[k] - mean);
    const double stretch = squares > 0 ? sqrt((double)count / squares) : 0;
    for (size_t k = 0; k < count; k++)
        inputs[k] = (pixels[k] - mean) * stretch;
}

/* Returns the number of samples that the example is for the unary network. */
static size_t load_inputs(const example_batch *batch, size_t member, double *inputs) {
    const lpmap_predictor *predictor = batch->predictor;
    const data_example *example = &batch->data->examples[batch->indices[member]];
    const float *features = batch->data->features + example->first_feature;
    const size_t size = extent_size(predictor->unary.input);
    if (predictor->shape.task == LPMAP_TASK_WORDS) {
        for (size_t i = 0; i < example->nodes; i++)
            standardize_letter(features + i * size, size, inputs + i * size);
        return example->nodes;
    }
    if (predictor->shape.task == LPMAP_TASK_SEGMENTATION)
        for (size_t k = 0; k < size; k++)
            inputs[k] = colour_input(features[k]);
    else
        for (size_t k = 0; k < size; k++)
            inputs[k] = isnan(features[k])
                            ? 0
                            : (features[k] - predictor->shift[k]) * predictor->stretch[k];
    return 1;
}

/* Where a node's potentials start among one example's outputs of the unary network. */
static size_t node_output(const lpmap_predictor *predictor, size_t node) {
    if (predictor->shape.task != LPMAP_TASK_SEGMENTATION)
        return node * predictor->graph.labels;
    const size_t row = node / predictor->shape.columns, column = node % predictor->shape.columns;
    const size_t cell = row / CELL * predictor->unary.output.columns + column / CELL;
    return 2 * ((cell * CELL + row % CELL) * CELL + column % CELL);
}

static size_t example_outputs(const lpmap_predictor *predictor, const slot_graph *graph) {
    return predictor->shape.task == LPMAP_TASK_WORDS ? node_slots(graph)
                                                     : extent_size(predictor->unary.output);
}

static void gather_potentials(example_batch *batch) {
    const lpmap_predictor *predictor = batch->predictor;
    const double *outputs = net_outputs(&batch->unary);
    const double *tables = part_weights(predictor, PART_EDGES);
    for (size_t member = 0; member < batch->count; member++) {
        const slot_graph *graph = &batch->graphs[member];
        double *f = slots_of(batch, batch->f, member);
        for (size_t i = 0; i < graph->nodes; i++) {
            const double *potentials = outputs + node_output(predictor, i);
            for (size_t a = 0; a < graph->labels; a++)
                *f++ = potentials[a] + (a == 1 && !batch->training ? predictor->lean : 0);
        }
        for (size_t edge = 0; edge < graph->edge_count; edge++)
            for (size_t pair = 0; pair < graph->labels * graph->labels; pair++)
                *f++ = tables[edge_parameter(graph, edge, pair)];
        outputs += example_outputs(predictor, graph);
    }
}

static void apply_handicap(example_batch *batch, rng *random) {
    const size_t labels = batch->predictor->graph.labels;
    for (size_t member = 0; member < batch->count; member++)
        for (size_t i = 0; i < batch->graphs[member].nodes; i++) {
            double *f = slots_of(batch, batch->f, member) + i * labels, mean = 0;
            for (size_t a = 0; a < labels; a++)
                mean += f[a] / (double)labels;
            for (size_t a = 0; a < labels; a++)
                f[a] += batch->handicap.fading * (mean - f[a]) +
                        batch->handicap.noise * random_noise(random);
        }
}

static void scatter_slopes(example_batch *batch, double *table_gradient) {
    const lpmap_predictor *predictor = batch->predictor;
    double *outputs = net_output_slopes(&batch->unary);
    for (size_t member = 0; member < batch->count; member++) {
        const slot_graph *graph = &batch->graphs[member];
        const double *slopes = slots_of(batch, batch->slopes, member);
        for (size_t i = 0; i < graph->nodes; i++) {
            double *potentials = outputs + node_output(predictor, i);
            for (size_t a = 0; a < graph->labels; a++)
                potentials[a] = *slopes++;
        }
        for (size_t edge = 0; edge < graph->edge_count; edge++)
            for (size_t pair = 0; pair < graph->labels * graph->labels; pair++)
                table_gradient[edge_parameter(graph, edge, pair)] += *slopes++;
        outputs += example_outputs(predictor, graph);
    }
}

static void copy_rows(const double *from, size_t from_step, double *to, size_t to_step, size_t rows,
                      size_t size) {
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * to_step, from + row * from_step, size * sizeof *to);
}

/* Replaces the slots from `first` on by the network's outputs for them. */
static void transform(example_batch *batch, net_pass *pass, weight_part part, size_t first) {
    const size_t size = extent_size(pass->net.input);
    copy_rows(batch->f + first, batch->width, pass->values[0], size, batch->count, size);
    net_forward(pass, part_weights(batch->predictor, part), batch->count, NULL);
    copy_rows(net_outputs(pass), size, batch->f + first, batch->width, batch->count, size);
}

static void transform_backward(example_batch *batch, net_pass *pass, weight_part part, size_t first,
                               double *gradient) {
    const size_t size = extent_size(pass->net.input);
    double *slopes = batch->slopes + first;
    copy_rows(slopes, batch->width, net_output_slopes(pass), size, batch->count, size);
    net_backward(pass, part_weights(batch->predictor, part),
                 gradient + batch->predictor->first_weight[part], true);
    copy_rows(pass->slopes[0], size, slopes, batch->width, batch->count, size);
}

void batch_load(example_batch *batch, const lpmap_dataset *data, const size_t *indices,
                size_t count, rng *dropout) {
    const lpmap_predictor *predictor = batch->predictor;
    batch->data = data;
    batch->indices = indices;
    batch->count = count;
    batch->training = dropout != NULL;
    size_t samples = 0;
    for (size_t member = 0; member < count; member++) {
        batch->graphs[member] =
            graph_prefix(&predictor->graph, data->examples[indices[member]].nodes);
        samples += load_inputs(
            batch, member, batch->unary.values[0] + samples * extent_size(predictor->unary.input));
    }
    net_forward(&batch->unary, part_weights(predictor, PART_UNARY), samples, dropout);
    gather_potentials(batch);
    if (dropout && batch->handicap.noise > 0)
        apply_handicap(batch, dropout);
    if (predictor->plan.transform) {
        transform(batch, &batch->node_transform, PART_NODE_TRANSFORM, 0);
        transform(batch, &batch->edge_transform, PART_EDGE_TRANSFORM,
                  node_slots(&predictor->graph));
    }
}

void batch_backward(example_batch *batch, double *gradient) {
    const lpmap_predictor *predictor = batch->predictor;
    if (predictor->plan.transform) {
        transform_backward(batch, &batch->node_transform, PART_NODE_TRANSFORM, 0, gradient);
        transform_backward(batch, &batch->edge_transform, PART_EDGE_TRANSFORM,
                           node_slots(&predictor->graph), gradient);
    }
    scatter_slopes(batch, gradient + predictor->first_weight[PART_EDGES]);
    net_backward(&batch->unary, part_weights(predictor, PART_UNARY), gradient, false);
}

void select_potentials(const example_batch *batch, size_t member, const size_t *labeling,
                       double *y) {
    const slot_graph *graph = &batch->graphs[member];
    const double *f = slots_of(batch, batch->f, member);
    memset(y, 0, batch->width * sizeof *y);
    for (size_t mark = 0; mark < mark_count(graph); mark++) {
        const size_t slot = marked_slot(graph, labeling, mark);
        y[slot] = f[slot];
    }
}

double labeling_loss(const example_batch *batch, size_t member, const size_t *labeling) {
    const size_t *truth = truth_of(batch, member);
    size_t wrong = 0;
    for (size_t i = 0; batch->training && i < batch->graphs[member].nodes; i++)
        wrong += labeling[i] != truth[i];
    return (double)wrong;
}
