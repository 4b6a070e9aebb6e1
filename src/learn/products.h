/* The layers that have weights. Every product is OpenBLAS's. */
#ifndef LEARN_PRODUCTS_H
#define LEARN_PRODUCTS_H

#include "learn/layer.h"

/* Here `weights` and `gradient` start at the layer's own. */
void product_forward(const layer *of, const double *weights, size_t samples, const double *in,
                     double *out);
void product_add_gradient(const layer *of, size_t samples, const double *in,
                          const double *out_slopes, double *gradient);
void product_backward(const layer *of, const double *weights, size_t samples,
                      const double *out_slopes, double *in_slopes);

/* Threads would change the order of the sums. Returns the count to restore. */
int blas_hold_to_one_thread(void);
void blas_restore_threads(int count);

#endif
