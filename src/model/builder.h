/* What readers and generators need of a builder beyond the public calls. */
#ifndef MODEL_BUILDER_H
#define MODEL_BUILDER_H

#include "model/model.h"

/* The model so far. Only its variables and label counts may be read. */
const lpmap_model *builder_model(const lpmap_builder *builder);

/* Checks a scope, and gives its shape (up to LPMAP_MAX_ARITY label counts) and its table's size. */
lpmap_status builder_check_scope(const lpmap_builder *builder, size_t arity, const size_t *scope,
                                 size_t *shape, size_t *size, lpmap_error *error);

typedef lpmap_status builder_filler(lpmap_builder *builder, void *context, lpmap_error *error);

/* Makes a builder, lets `fill` work on it, and finishes or frees it. */
lpmap_status build_model(builder_filler *fill, void *context, lpmap_model **model,
                         lpmap_error *error);

#endif
