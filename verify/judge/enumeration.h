/* The judge's search through all labelings. It shares no code with the solver `brute`. */
#ifndef JUDGE_ENUMERATION_H
#define JUDGE_ENUMERATION_H

#include "base/stage.h"
#include "model/model.h"

bool is_enumerable(const lpmap_model *model);

/* Puts the first labeling of exactly the least energy into `best`, unless `work` is stopped.
 * `found` is false if none is finite. The model must be enumerable. */
lpmap_status find_least_labeling(const lpmap_model *model, stage *work, size_t *best, bool *found,
                                 lpmap_error *error);

#endif
