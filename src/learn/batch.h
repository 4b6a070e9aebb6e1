/* A few examples on their way through a predictor. With f the potentials and m(x) the slots that a
 * labeling marks, the score is T(f * m(x)). */
#ifndef LEARN_BATCH_H
#define LEARN_BATCH_H

#include "learn/predictor.h"

/* The top T on several rows, each of which belongs to some member of the batch. */
typedef struct top_pass {
    net_pass net;
    double *values; /* T, by row */
} top_pass;

/* What happens to the nodes' potentials in training. */
typedef struct handicap {
    double fading; /* the share that each loses of its distance from its node's mean */
    double noise;  /* the standard deviation of what is then added */
} handicap;

typedef struct example_batch {
    const lpmap_predictor *predictor;
    size_t capacity;
    size_t max_nodes, width; /* the nodes and the slots that a member has room for */

    const lpmap_dataset *data;
    const size_t *indices;
    size_t count;
    bool training;     /* then every wrong node slot gains a loss of 1, and the lean is left out */
    handicap handicap; /* only for unaries that do not move */
    bool holds_potentials; /* then only the top gets a gradient */
    slot_graph *graphs;

    double *f;
    size_t *labelings;  /* the answers of inference */
    double *y, *lambda; /* the means of the saddle-point loop */
    double *slopes;     /* of the objective, by f */

    net_pass unary, node_transform, edge_transform;
    top_pass top, top_at_truth;
    double *scratch;   /* one member's slots */
    size_t *candidate; /* one labeling */
    pool memory;
} example_batch;

/* To be freed also after a failure. */
lpmap_status batch_init(example_batch *batch, const lpmap_predictor *predictor, size_t capacity,
                        size_t max_nodes, lpmap_error *error);
void batch_free(example_batch *batch);

/* Takes the examples, and computes f. `dropout` is NULL unless this is training. */
void batch_load(example_batch *batch, const lpmap_dataset *data, const size_t *indices,
                size_t count, rng *dropout);

/* Carries `slopes` back to the weights below the top, and adds to the gradient of all weights. */
void batch_backward(example_batch *batch, double *gradient);

static inline double *slots_of(const example_batch *batch, double *array, size_t member) {
    return array + member * batch->width;
}

static inline size_t *labeling_of(const example_batch *batch, size_t member) {
    return batch->labelings + member * batch->max_nodes;
}

static inline const size_t *truth_of(const example_batch *batch, size_t member) {
    return true_labels(batch->data, batch->indices[member]);
}

/* y = f * m(labeling). */
void select_potentials(const example_batch *batch, size_t member, const size_t *labeling,
                       double *y);

/* l . m(labeling): the wrong nodes in training, and otherwise 0. */
double labeling_loss(const example_batch *batch, size_t member, const size_t *labeling);

/* A pixel's colours as the networks see them. */
static inline double colour_input(float colour) {
    return (colour - 128.0) / 64;
}

/* ---- The top ---- */

void top_pass_init(top_pass *top, const example_batch *batch, size_t rows, pool *memory);
void top_load(top_pass *top, size_t row, const example_batch *batch, size_t member,
              const double *y);

/* Loads f * m(labeling). It overwrites the batch's scratch. */
void top_load_labeling(top_pass *top, size_t row, const example_batch *batch, size_t member,
                       const size_t *labeling);
void top_forward(top_pass *top, const lpmap_predictor *predictor, size_t rows);

/* Differentiates the sum over rows of shares[row] * T; NULL shares are 1. Adds to the gradient of
 * all weights unless it is NULL, and readies top_slopes if `by_y`. */
void top_backward(top_pass *top, const lpmap_predictor *predictor, const double *shares,
                  double *gradient, bool by_y);
void top_slopes(const top_pass *top, size_t row, const example_batch *batch, double *g);

#endif
