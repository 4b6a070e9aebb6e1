/* Visits every finite labeling of a small model, in lexicographic order. */
#ifndef MODEL_ENUMERATE_H
#define MODEL_ENUMERATE_H

#include "base/stage.h"
#include "base/sum.h"
#include "model/model.h"

/* `energy` leaves out the constant, and is wide so that huge costs hide no small ones. */
typedef void labeling_visitor(void *context, const size_t *labeling, wide_sum energy);

/* Ends early, with a flag of `work` set, if the stage does not continue. */
lpmap_status enumerate_labelings(const lpmap_model *model, stage *work, labeling_visitor *visit,
                                 void *context, lpmap_error *error);

/* Puts the first labeling of least energy into `best`. `found` is false if none was finite. */
lpmap_status enumerate_best(const lpmap_model *model, stage *work, size_t *best, bool *found,
                            lpmap_error *error);

#endif
