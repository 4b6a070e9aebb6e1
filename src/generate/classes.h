/* Which models a class holds. */
#ifndef LPMAP_GENERATE_CLASSES_H
#define LPMAP_GENERATE_CLASSES_H

#include <lpmap/generate.h>

lpmap_status check_class(const lpmap_model_class *within, lpmap_error *error);

bool is_in_class(const lpmap_model_class *within, const lpmap_model *model);

/* Of every variable; 0 if the class leaves it open. */
size_t class_labels(const lpmap_model_class *within);

/* Whether the costs of an edge follow a rule, which a twist would break. */
bool class_has_edge_rule(const lpmap_model_class *within);

/* False where a theorem says that every LP is tight, or that no ascent stalls under it. */
bool class_may_be_loose(const lpmap_model_class *within);
bool class_may_stall(const lpmap_model_class *within);

/* The twists that leave a model inside the class. */
unsigned class_twists(const lpmap_model_class *within);

#endif
