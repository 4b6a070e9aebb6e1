/* The one way from a rule to factors: a graph with a layer of states after each variable. */
#ifndef LPMAP_MODEL_LAYERS_H
#define LPMAP_MODEL_LAYERS_H

#include <lpmap/automata.h>

#include "model/builder.h"

typedef struct unfolding unfolding;

/* Calls `offer_arc` for each way on from `state`, in which the variable at `position` is next. The
 * first state is 0. After the last variable the states no longer matter. */
typedef void rule_step(const void *rule, size_t position, int64_t state, unfolding *graph);

/* An infinite cost is no arc. */
void offer_arc(unfolding *graph, size_t label, int64_t next, double cost);

lpmap_status check_rule_scope(const lpmap_builder *builder, lpmap_scope scope, lpmap_error *error);

/* Outside any named function, begins one that is named for its kind. Resume `outer` afterwards. */
lpmap_status begin_rule(lpmap_builder *builder, const char *kind, size_t *outer,
                        lpmap_error *error);

/* For a checked scope that is not empty. */
lpmap_status add_rule(lpmap_builder *builder, lpmap_scope scope, const char *kind, rule_step *step,
                      const void *rule, lpmap_error *error);

#endif
