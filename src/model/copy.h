/* A model with the same variables and factors, and other costs. */
#ifndef MODEL_COPY_H
#define MODEL_COPY_H

#include <lpmap/model.h>

/* Changes a variable's costs in place, or for LPMAP_NONE the values that a table stores. */
typedef void cost_changer(const void *context, size_t variable, double *costs, size_t count);

/* The copy has no names and no upper bound. */
lpmap_status copy_model(const lpmap_model *model, cost_changer *change, const void *context,
                        lpmap_model **copy, lpmap_error *error);

#endif
