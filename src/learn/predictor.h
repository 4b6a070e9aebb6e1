/* A predictor: its graph, its networks, and all their numbers. */
#ifndef LEARN_PREDICTOR_H
#define LEARN_PREDICTOR_H

#include "learn/data.h"
#include "learn/graph.h"
#include "learn/network.h"

/* The unary network of an image gives the potentials of a CELL x CELL square as one pixel. */
enum { CELL = 4 };

/* The planes of a segmentation's top: 2 for the node, 4 for each of its edges to the right and
 * down, the colours, and for an oracle 10 more for the true labeling's marks. */
enum { SLOT_PLANES = 10, TOP_PLANES = SLOT_PLANES + COLOURS };

/* How an oracle's top sees a slot of the true labeling: large, so that it learns from it soon. */
#define TRUE_MARK 10.0

/* With the data's shape and the pairs of tags, this fixes every layer and edge. */
typedef struct blueprint {
    lpmap_predictor_kind kind;
    size_t hidden;
    size_t length; /* of every word, under a top that is more than a sum; else 0 */
    size_t top_hidden;
    bool second_order, sigmoid_top, transform;
    size_t pair_count;
    const tied_edge *pairs; /* of tags */
} blueprint;

/* The weights are these parts, one after another. A part that a kind lacks is empty. */
typedef enum weight_part {
    PART_UNARY,
    PART_EDGES,
    PART_NODE_TRANSFORM,
    PART_EDGE_TRANSFORM,
    PART_TOP,
    PART_COUNT
} weight_part;

struct lpmap_predictor {
    lpmap_data_shape shape;
    blueprint plan;
    lpmap_inference_method inference;
    slot_graph graph; /* for words of any length, that of the longest */
    neural_net unary, node_transform, edge_transform, top;
    size_t first_weight[PART_COUNT + 1];

    double *weights;
    double *shift, *stretch;    /* an ARFF feature enters as (feature - shift) * stretch */
    double *start;              /* the saddle-point loop's first y, under a nonlinear top */
    double lean;                /* outside training, added to every tag's potential for label 1 */
    double top_scale, top_gain; /* T(y) = gain * the sum of the top's outputs on y / scale */
    pool memory;
};

static inline bool kind_has_top(lpmap_predictor_kind kind) {
    return kind >= LPMAP_KIND_LINEARTOP;
}

static inline bool kind_is_nonlinear(lpmap_predictor_kind kind) {
    return kind >= LPMAP_KIND_NLTOP;
}

/* Whether a large constant has been added to all potentials; see dense_top.c. */
static inline bool is_lifted(const lpmap_predictor *predictor) {
    return predictor->top_scale > predictor->top_gain;
}

static inline double *part_weights(const lpmap_predictor *predictor, weight_part part) {
    return predictor->weights + predictor->first_weight[part];
}

static inline size_t part_size(const lpmap_predictor *predictor, weight_part part) {
    return predictor->first_weight[part + 1] - predictor->first_weight[part];
}

static inline size_t scaled_features(const lpmap_predictor *predictor) {
    return task_has_tags(predictor->shape.task) ? predictor->shape.features : 0;
}

static inline size_t start_size(const lpmap_predictor *predictor) {
    return kind_is_nonlinear(predictor->plan.kind) ? slot_count(&predictor->graph) : 0;
}

/* With all weights 0. The blueprint's sizes must be within their limits. */
lpmap_status predictor_new(const lpmap_data_shape *shape, const blueprint *plan, size_t max_weights,
                           lpmap_predictor **predictor, lpmap_error *error);

/* Refuses data of another shape, and words of a length that the top does not take. */
lpmap_status predictor_check_data(const lpmap_predictor *predictor, const lpmap_dataset *data,
                                  lpmap_error *error);

#endif
