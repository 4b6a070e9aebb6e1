#include "learn/network.h"

#include "learn/products.h"

#include <math.h>
#include <string.h>

static bool has_weights(const layer *of) {
    return of->type == LAYER_LINEAR || of->type == LAYER_CONVOLUTION;
}

void net_add(neural_net *net, layer added) {
    added.in = added.out = net->output;
    if (added.type == LAYER_LINEAR)
        added.out = vector_extent(added.channels);
    if (added.type == LAYER_CONVOLUTION)
        added.out = (extent){(added.in.rows + added.stride - 1) / added.stride,
                             (added.in.columns + added.stride - 1) / added.stride, added.channels};
    added.first_weight = net->weight_count;
    if (has_weights(&added))
        net->weight_count += (layer_fan_in(&added) + 1) * added.channels;
    net->output = added.out;
    net->layers[net->layer_count++] = added;
}

void layer_randomize(const layer *of, double *weights, rng *random) {
    const size_t inputs = layer_fan_in(of);
    for (size_t k = 0; k < inputs * of->channels; k++)
        weights[of->first_weight + k] = (2 * random_unit(random) - 1) * sqrt(6 / (double)inputs);
}

void net_pass_init(net_pass *pass, const neural_net *net, size_t capacity, pool *memory) {
    *pass = (net_pass){.net = *net};
    for (size_t k = 0; k <= net->layer_count; k++) {
        const size_t size = capacity * extent_size(k ? net->layers[k - 1].out : net->input);
        POOL_ARRAY(memory, pass->values[k], size);
        POOL_ARRAY(memory, pass->slopes[k], size);
    }
}

#define FOR_EACH_VALUE(k, size)                                                                    \
    IN_VECTORS                                                                                     \
    for (size_t k = 0; k < (size); k++)

static void activate(layer_type type, size_t size, const double *in, double *out) {
    if (type == LAYER_SIGMOID) {
        for (size_t k = 0; k < size; k++)
            out[k] = 1 / (1 + exp(-in[k]));
    } else if (type == LAYER_HARDTANH) {
        FOR_EACH_VALUE (k, size)
            out[k] = in[k] > 1 ? 1 : in[k] < -1 ? -1 : in[k];
    } else {
        const double leak = type == LAYER_LEAKY_RELU ? LEAKY_SLOPE : 0;
        FOR_EACH_VALUE (k, size) {
            const double leaked = leak * in[k];
            out[k] = in[k] > leaked ? in[k] : leaked;
        }
    }
}

/* Multiplies the slopes by the layer's derivative, which its output tells. */
static void pass_slopes(const layer *of, size_t size, const double *in, const double *out,
                        double *slopes) {
    if (of->type == LAYER_SIGMOID) {
        FOR_EACH_VALUE (k, size)
            slopes[k] *= out[k] * (1 - out[k]);
    } else if (of->type == LAYER_HARDTANH) {
        FOR_EACH_VALUE (k, size)
            slopes[k] *= fabs(out[k]) < 1;
    } else if (of->type == LAYER_DROPOUT) {
        for (size_t k = 0; k < size; k++)
            slopes[k] *= in[k] != 0 ? out[k] / in[k] : 1;
    } else if (of->type != LAYER_SHORTCUT) {
        const double factors[] = {of->type == LAYER_LEAKY_RELU ? LEAKY_SLOPE : 0, 1};
        for (size_t k = 0; k < size; k++)
            slopes[k] *= factors[out[k] > 0];
    }
}

/* One draw serves eight values, so the share is rounded to 256ths. */
static void drop_out(double share, size_t size, const double *in, double *out, rng *random) {
    const unsigned dropped = (unsigned)(share * 256);
    const double factors[] = {0, 256.0 / (256 - dropped)};
    uint64_t bits = 0;
    for (size_t k = 0; k < size; k++, bits >>= 8) {
        if (k % 8 == 0)
            bits = random_bits(random);
        out[k] = in[k] * factors[(bits & 255) >= dropped];
    }
}

static void add_values(size_t size, const double *a, const double *b, double *sums) {
    FOR_EACH_VALUE (k, size)
        sums[k] = a[k] + b[k];
}

void net_forward(net_pass *pass, const double *weights, size_t samples, rng *random) {
    pass->samples = samples;
    for (size_t k = 0; k < pass->net.layer_count; k++) {
        const layer *at = &pass->net.layers[k];
        const size_t size = samples * extent_size(at->out);
        const double *in = pass->values[k];
        double *out = pass->values[k + 1];
        if (has_weights(at))
            product_forward(at, weights + at->first_weight, samples, in, out);
        else if (at->type == LAYER_SHORTCUT)
            add_values(size, in, pass->values[at->source], out);
        else if (at->type != LAYER_DROPOUT)
            activate(at->type, size, in, out);
        else if (random)
            drop_out(at->dropout, size, in, out, random);
        else
            memcpy(out, in, size * sizeof *out);
    }
}

static void find_input_slopes(net_pass *pass, const double *weights, size_t k) {
    const layer *layers = pass->net.layers, *at = &layers[k];
    const size_t size = pass->samples * extent_size(at->in);
    double *slopes = pass->slopes[k];
    if (has_weights(at)) {
        product_backward(at, weights + at->first_weight, pass->samples, pass->slopes[k + 1],
                         slopes);
    } else {
        memcpy(slopes, pass->slopes[k + 1], size * sizeof *slopes);
        pass_slopes(at, size, pass->values[k], pass->values[k + 1], slopes);
    }
    for (size_t later = k + 1; later < pass->net.layer_count; later++)
        if (layers[later].type == LAYER_SHORTCUT && layers[later].source == k)
            add_values(size, slopes, pass->slopes[later + 1], slopes);
}

void net_backward(net_pass *pass, const double *weights, double *gradient, bool to_input) {
    for (size_t k = pass->net.layer_count; k-- > 0;) {
        const layer *at = &pass->net.layers[k];
        if (gradient && has_weights(at))
            product_add_gradient(at, pass->samples, pass->values[k], pass->slopes[k + 1],
                                 gradient + at->first_weight);
        if (!to_input && at->first_weight == 0) /* no earlier layer has weights */
            return;
        find_input_slopes(pass, weights, k);
    }
}
