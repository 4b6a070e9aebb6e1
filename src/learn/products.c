#include "learn/products.h"

#include <cblas.h>
#include <string.h>

int blas_hold_to_one_thread(void) {
    const int count = openblas_get_num_threads();
    if (count > 1)
        openblas_set_num_threads(1);
    return count;
}

/* A call that found 1 may have found another call's setting, which that one will undo. */
void blas_restore_threads(int count) {
    if (count > 1)
        openblas_set_num_threads(count);
}

/* One product of a layer: `count` input vectors, `in_step` apart from `in` on, meet the matrix at
 * `weights`, and give adjacent output vectors from `out` on. All three are offsets. */
typedef struct strip {
    size_t in, weights, out;
    int count, inputs, outputs, in_step;
} strip;

static size_t strip_count(const layer *of, size_t samples) {
    return of->type == LAYER_LINEAR ? 1 : samples * of->out.rows * of->side * of->side;
}

/* A convolution has a strip for each output row and tap, cut to the pixels whose tap lies in the
 * image, so it copies nothing. Returns false if none does. */
static bool find_strip(const layer *of, size_t samples, size_t index, strip *found) {
    if (of->type == LAYER_LINEAR) {
        const int inputs = (int)extent_size(of->in);
        *found = (strip){0, 0, 0, (int)samples, inputs, (int)of->channels, inputs};
        return true;
    }
    const size_t taps = of->side * of->side, tap = index % taps, line = index / taps;
    const size_t padding = of->side / 2 * of->dilation, stride = of->stride;
    const size_t padded_row = line % of->out.rows * stride + tap / of->side * of->dilation;
    const size_t right = tap % of->side * of->dilation;
    if (padded_row < padding || padded_row >= of->in.rows + padding ||
        right >= of->in.columns + padding)
        return false;
    const size_t first = right < padding ? (padding - right + stride - 1) / stride : 0;
    const size_t end =
        min_size(of->out.columns, (of->in.columns + padding - right + stride - 1) / stride);
    const size_t in_row = line / of->out.rows * of->in.rows + padded_row - padding;
    *found = (strip){(in_row * of->in.columns + first * stride + right - padding) * of->in.channels,
                     tap * of->in.channels * of->channels,
                     (line * of->out.columns + first) * of->channels,
                     (int)end - (int)first,
                     (int)of->in.channels,
                     (int)of->channels,
                     (int)(stride * of->in.channels)};
    return first < end;
}

/* Bags of words, and the slots that a labeling selects, are cheaper one entry at a time. */
static bool is_sparse(const layer *of, size_t samples, const double *in) {
    enum { SPARSITY = 8, LEAST_OUTPUTS = 32 };
    if (of->type != LAYER_LINEAR || of->channels < LEAST_OUTPUTS)
        return false;
    const size_t size = samples * extent_size(of->in);
    size_t nonzero = 0;
    for (size_t k = 0; k < size && nonzero * SPARSITY < size; k++)
        nonzero += in[k] != 0;
    return nonzero * SPARSITY < size;
}

void product_forward(const layer *of, const double *weights, size_t samples, const double *in,
                     double *out) {
    const size_t inputs = layer_fan_in(of), outputs = of->channels;
    for (size_t k = 0; k < samples * extent_size(of->out); k += outputs)
        memcpy(out + k, weights + inputs * outputs, outputs * sizeof *out);
    if (is_sparse(of, samples, in)) {
        for (size_t k = 0; k < samples * inputs; k++)
            if (in[k] != 0)
                cblas_daxpy((int)outputs, in[k], weights + k % inputs * outputs, 1,
                            out + k / inputs * outputs, 1);
        return;
    }
    strip s;
    for (size_t k = 0; k < strip_count(of, samples); k++)
        if (find_strip(of, samples, k, &s))
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, s.count, s.outputs, s.inputs, 1,
                        in + s.in, s.in_step, weights + s.weights, s.outputs, 1, out + s.out,
                        s.outputs);
}

void product_add_gradient(const layer *of, size_t samples, const double *in,
                          const double *out_slopes, double *gradient) {
    const size_t inputs = layer_fan_in(of), outputs = of->channels;
    double *biases = gradient + inputs * outputs;
    for (size_t k = 0; k < samples * extent_size(of->out); k += outputs)
        for (size_t c = 0; c < outputs; c++)
            biases[c] += out_slopes[k + c];
    if (is_sparse(of, samples, in)) {
        for (size_t k = 0; k < samples * inputs; k++)
            if (in[k] != 0)
                cblas_daxpy((int)outputs, in[k], out_slopes + k / inputs * outputs, 1,
                            gradient + k % inputs * outputs, 1);
        return;
    }
    strip s;
    for (size_t k = 0; k < strip_count(of, samples); k++)
        if (find_strip(of, samples, k, &s))
            cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, s.inputs, s.outputs, s.count, 1,
                        in + s.in, s.in_step, out_slopes + s.out, s.outputs, 1,
                        gradient + s.weights, s.outputs);
}

void product_backward(const layer *of, const double *weights, size_t samples,
                      const double *out_slopes, double *in_slopes) {
    memset(in_slopes, 0, samples * extent_size(of->in) * sizeof *in_slopes);
    strip s;
    for (size_t k = 0; k < strip_count(of, samples); k++)
        if (find_strip(of, samples, k, &s))
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, s.count,
                        s.inputs - (int)of->constant_inputs, s.outputs, 1, out_slopes + s.out,
                        s.outputs, weights + s.weights, s.outputs, 1, in_slopes + s.in, s.in_step);
}
