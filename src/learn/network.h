/* A short stack of layers, forward and backward. The weights belong to the caller. */
#ifndef LEARN_NETWORK_H
#define LEARN_NETWORK_H

#include "base/random.h"
#include "learn/layer.h"

#ifdef _OPENMP
#define IN_VECTORS _Pragma("omp simd")
#else
#define IN_VECTORS
#endif

#define LEAKY_SLOPE 0.25

enum { MAX_LAYERS = 16 };

typedef struct neural_net {
    extent input, output;
    size_t layer_count, weight_count;
    layer layers[MAX_LAYERS];
} neural_net;

/* Without a layer, its output is its input. */
static inline neural_net net_begin(extent input) {
    return (neural_net){.input = input, .output = input};
}

void net_add(neural_net *net, layer added);

/* Draws a layer's matrix so that a ReLU after it keeps the size of the signal. */
void layer_randomize(const layer *of, double *weights, rng *random);

/* Room to run a net on several samples. Layer k reads values[k] and writes values[k + 1]; slopes[k]
 * is an objective's derivative by values[k]. */
typedef struct net_pass {
    neural_net net;
    size_t samples;
    double *values[MAX_LAYERS + 1], *slopes[MAX_LAYERS + 1];
} net_pass;

void net_pass_init(net_pass *pass, const neural_net *net, size_t capacity, pool *memory);

/* From values[0]. Dropout needs `random`, and does nothing if that is NULL. */
void net_forward(net_pass *pass, const double *weights, size_t samples, rng *random);

/* From the output's slopes. Adds to `gradient` unless it is NULL, and sets slopes[0] if asked. */
void net_backward(net_pass *pass, const double *weights, double *gradient, bool to_input);

static inline double *net_outputs(const net_pass *pass) {
    return pass->values[pass->net.layer_count];
}

static inline double *net_output_slopes(const net_pass *pass) {
    return pass->slopes[pass->net.layer_count];
}

#endif
