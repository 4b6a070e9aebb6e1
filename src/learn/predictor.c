/* Each task's graph and networks. Weights files depend on these layouts: a change to one needs a
 * new version of that format. */
#include "learn/predictor.h"

#include <stdlib.h>

const char *const lpmap_kind_names[] = {"unary", "deepstruct", "lineartop",
                                        "nltop", "oracle",     NULL};

static void make_graph(lpmap_predictor *predictor) {
    const lpmap_data_shape *shape = &predictor->shape;
    blueprint *plan = &predictor->plan;
    slot_graph *graph = &predictor->graph;
    const bool has_edges = plan->kind != LPMAP_KIND_UNARY;
    if (shape->task == LPMAP_TASK_WORDS) {
        *graph =
            (slot_graph){.nodes = plan->length ? plan->length : LPMAP_MAX_WORD, .labels = ALPHABET};
        if (has_edges)
            graph_join_chain(graph, plan->second_order, &predictor->memory);
    } else if (shape->task == LPMAP_TASK_SEGMENTATION) {
        *graph = (slot_graph){.nodes = shape->rows * shape->columns, .labels = 2};
        if (has_edges)
            graph_join_grid(graph, shape->columns, &predictor->memory);
    } else {
        *graph = (slot_graph){.nodes = shape->tags.count, .labels = 2, .by_agreement = true};
        if (!POOL_ARRAY(&predictor->memory, graph->edges, plan->pair_count))
            return;
        graph->edge_count = graph->table_count = plan->pair_count;
        for (size_t k = 0; k < plan->pair_count; k++)
            graph->edges[k] = (tied_edge){plan->pairs[k].from, plan->pairs[k].to, k};
    }
    plan->pairs = graph->edges;
}

static void add_linear(neural_net *net, size_t outputs) {
    net_add(net, (layer){LAYER_LINEAR, .channels = outputs});
}

static void add_convolution(neural_net *net, size_t side, size_t stride, size_t dilation,
                            size_t channels) {
    net_add(net, (layer){LAYER_CONVOLUTION, channels, .side = side, .stride = stride,
                         .dilation = dilation});
}

static neural_net perceptron(size_t inputs, size_t hidden, size_t outputs) {
    neural_net net = net_begin(vector_extent(inputs));
    net_add(&net, (layer){LAYER_DROPOUT, .dropout = 0.2});
    add_linear(&net, hidden);
    net_add(&net, (layer){.type = LAYER_RELU});
    net_add(&net, (layer){LAYER_DROPOUT, .dropout = 0.3});
    add_linear(&net, outputs);
    return net;
}

/* Two strides make the rest cheap, and the dilations let each cell see 63 pixels across. */
static neural_net image_net(const lpmap_data_shape *shape, size_t channels) {
    static const size_t strides[] = {2, 2, 1, 1, 1}, dilations[] = {1, 1, 1, 2, 4};
    neural_net net = net_begin((extent){shape->rows, shape->columns, COLOURS});
    for (size_t k = 0; k < sizeof strides / sizeof *strides; k++) {
        add_convolution(&net, 3, strides[k], dilations[k], k ? channels : (channels + 1) / 2);
        net_add(&net, (layer){.type = LAYER_RELU});
    }
    net_add(&net, (layer){LAYER_DROPOUT, .dropout = 0.2});
    add_convolution(&net, 3, 1, 1, (size_t)2 * CELL * CELL);
    return net;
}

static neural_net unary_net(const lpmap_data_shape *shape, size_t hidden) {
    if (shape->task == LPMAP_TASK_SEGMENTATION)
        return image_net(shape, hidden);
    return perceptron(shape->features, hidden,
                      shape->task == LPMAP_TASK_WORDS ? ALPHABET : 2 * shape->tags.count);
}

/* The shortcut lets it start as the identity. */
static neural_net transform_net(size_t slots) {
    neural_net net = net_begin(vector_extent(slots));
    if (slots == 0)
        return net;
    add_linear(&net, slots);
    net_add(&net, (layer){.type = LAYER_RELU});
    add_linear(&net, slots);
    net_add(&net, (layer){LAYER_SHORTCUT, .source = 0});
    return net;
}

static neural_net image_top(const lpmap_data_shape *shape, bool sees_truth) {
    enum { INNER_PLANES = 8 };
    const size_t planes = TOP_PLANES + (sees_truth ? SLOT_PLANES : 0);
    neural_net net = net_begin((extent){shape->rows, shape->columns, planes});
    add_convolution(&net, 3, 1, 1, INNER_PLANES);
    net_add(&net, (layer){.type = LAYER_RELU});
    add_convolution(&net, 3, 1, 1, planes);
    net_add(&net, (layer){LAYER_SHORTCUT, .source = 0});
    net_add(&net, (layer){.type = LAYER_SIGMOID});
    add_convolution(&net, 1, 1, 1, 1);
    return net;
}

static layer_type top_activation(const lpmap_predictor *predictor) {
    if (predictor->shape.task == LPMAP_TASK_TAGGING)
        return LAYER_HARDTANH;
    return predictor->shape.task == LPMAP_TASK_WORDS || predictor->plan.sigmoid_top
               ? LAYER_SIGMOID
               : LAYER_LEAKY_RELU;
}

static neural_net top_net(const lpmap_predictor *predictor) {
    const blueprint *plan = &predictor->plan;
    const size_t slots = slot_count(&predictor->graph);
    const size_t marks = plan->kind == LPMAP_KIND_ORACLE ? slots : 0;
    if (kind_is_nonlinear(plan->kind) && predictor->shape.task == LPMAP_TASK_SEGMENTATION)
        return image_top(&predictor->shape, marks > 0);
    neural_net net = net_begin(vector_extent(slots + marks));
    if (kind_is_nonlinear(plan->kind)) {
        net_add(&net, (layer){LAYER_LINEAR, plan->top_hidden ? plan->top_hidden : slots,
                              .constant_inputs = marks});
        net_add(&net, (layer){.type = top_activation(predictor)});
    }
    if (kind_has_top(plan->kind))
        add_linear(&net, 1);
    return net;
}

static void make_nets(lpmap_predictor *predictor) {
    const slot_graph *graph = &predictor->graph;
    predictor->unary = unary_net(&predictor->shape, predictor->plan.hidden);
    if (predictor->plan.transform) {
        predictor->node_transform = transform_net(node_slots(graph));
        predictor->edge_transform = transform_net(slot_count(graph) - node_slots(graph));
    }
    predictor->top = top_net(predictor);
    const size_t sizes[PART_COUNT] = {
        predictor->unary.weight_count, graph->table_count * table_parameters(graph),
        predictor->node_transform.weight_count, predictor->edge_transform.weight_count,
        predictor->top.weight_count};
    for (size_t part = 0; part < PART_COUNT; part++)
        predictor->first_weight[part + 1] = predictor->first_weight[part] + sizes[part];
}

static lpmap_status lay_out(lpmap_predictor *predictor, size_t max_weights, lpmap_error *error) {
    pool *memory = &predictor->memory;
    make_graph(predictor);
    if (memory->failed)
        return FAIL_MEMORY(error);
    make_nets(predictor);
    if (lpmap_weight_count(predictor) > max_weights)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "%s needs %zu weights for %zu slots, past the limit of %zu",
                    lpmap_kind_names[predictor->plan.kind], lpmap_weight_count(predictor),
                    slot_count(&predictor->graph), max_weights);
    POOL_ARRAY(memory, predictor->weights, lpmap_weight_count(predictor));
    POOL_ARRAY(memory, predictor->shift, scaled_features(predictor));
    POOL_ARRAY(memory, predictor->stretch, scaled_features(predictor));
    POOL_ARRAY(memory, predictor->start, start_size(predictor));
    return memory->failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

lpmap_status predictor_new(const lpmap_data_shape *shape, const blueprint *plan, size_t max_weights,
                           lpmap_predictor **predictor, lpmap_error *error) {
    lpmap_predictor *made = allocate(1, sizeof *made);
    *predictor = NULL;
    if (!made)
        return FAIL_MEMORY(error);
    made->plan = *plan;
    made->inference = LPMAP_INFERENCE_RELINEARISE;
    made->top_scale = made->top_gain = 1;
    lpmap_status status = shape_copy(shape, &made->shape, error);
    if (status == LPMAP_OK)
        status = lay_out(made, max_weights, error);
    if (status == LPMAP_OK)
        *predictor = made;
    else
        lpmap_predictor_free(made);
    return status;
}

lpmap_status predictor_check_data(const lpmap_predictor *predictor, const lpmap_dataset *data,
                                  lpmap_error *error) {
    const size_t length = predictor->plan.length;
    TRY(shape_check_fit(&data->shape, &predictor->shape, error));
    for (size_t k = 0; length && k < data->count; k++)
        if (data->examples[k].nodes != length)
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "the top of %s takes words of one length, here %zu, but word %zu has %zu "
                        "letters: select one length (`length`), or use deepstruct",
                        lpmap_kind_names[predictor->plan.kind], length, data->examples[k].place,
                        data->examples[k].nodes);
    return LPMAP_OK;
}

void lpmap_predictor_free(lpmap_predictor *predictor) {
    if (!predictor)
        return;
    dictionary_free(&predictor->shape.tags);
    pool_free(&predictor->memory);
    free(predictor);
}

const lpmap_data_shape *lpmap_predictor_shape(const lpmap_predictor *predictor) {
    return &predictor->shape;
}

lpmap_predictor_kind lpmap_kind_of(const lpmap_predictor *predictor) {
    return predictor->plan.kind;
}

size_t lpmap_weight_count(const lpmap_predictor *predictor) {
    return predictor->first_weight[PART_COUNT];
}
