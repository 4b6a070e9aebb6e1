/* One layer of a network, and the shapes that it takes and gives. */
#ifndef LEARN_LAYER_H
#define LEARN_LAYER_H

#include "base/memory.h"

typedef enum layer_type {
    LAYER_LINEAR,
    LAYER_CONVOLUTION,
    LAYER_RELU,
    LAYER_LEAKY_RELU,
    LAYER_SIGMOID,
    LAYER_HARDTANH,
    LAYER_DROPOUT,
    LAYER_SHORTCUT /* adds the input of an earlier layer */
} layer_type;

/* Of one sample. The channel runs fastest, and a vector is a single pixel. */
typedef struct extent {
    size_t rows, columns, channels;
} extent;

/* The weights are a matrix with a row for each input (in a convolution, for each tap and channel)
 * and a column for each output channel. The biases are one more row. */
typedef struct layer {
    layer_type type;
    size_t channels;               /* that a linear layer or a convolution gives */
    size_t side, stride, dilation; /* of a convolution, which pads with zeros */
    size_t constant_inputs;        /* a linear layer's last inputs, which need no slope */
    size_t source;                 /* of a shortcut: that earlier layer */
    double dropout;                /* the share of inputs that training zeroes */

    extent in, out; /* net_add sets these */
    size_t first_weight;
} layer;

static inline size_t extent_size(extent shape) {
    return shape.rows * shape.columns * shape.channels;
}

static inline extent vector_extent(size_t size) {
    return (extent){1, 1, size};
}

/* The rows of a layer's matrix, the biases aside; 0 if it has no weights. */
static inline size_t layer_fan_in(const layer *of) {
    if (of->type == LAYER_CONVOLUTION)
        return of->side * of->side * of->in.channels;
    return of->type == LAYER_LINEAR ? extent_size(of->in) : 0;
}

#endif
