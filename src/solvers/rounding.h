/* From phi to a labeling. Each of these offers what it finds to the run. */
#ifndef SOLVERS_ROUNDING_H
#define SOLVERS_ROUNDING_H

#include "model/domains.h"
#include "solvers/run.h"

/* The variable's cheapest label under theta^phi of it and of all its factors, with every variable
 * kept to its labels that are not `excluded`. */
size_t cheapest_label(lpmap_run *run, size_t variable, const bool *excluded);

/* Iterations between roundings. One costs more than an iteration, so large models wait longer. */
size_t rounding_interval(const lpmap_model *model);

/* 1, 2, 5, 10, 20, 50, and every hundredth iteration: a run is rounded after these too. */
bool is_milestone(size_t iteration);

/* Takes the label of every variable away. */
void clear_labeling(const lpmap_model *model, size_t *labeling);

/* Labels the variables in order or in reverse, each given those that have a label. It reads only
 * phi that a pass in this direction has yet to visit, so phi may be packed. */
void round_along(lpmap_run *run, bool forward);

/* The same in order, but looking ahead through the factors that have no label yet. */
void round_in_order(lpmap_run *run);

/* Changes one label of `start` at a time, first under a seeded noise that falls to zero,
 * which gets out of shallow minima, and then while the energy falls. */
void improve_locally(lpmap_run *run, const size_t *start, size_t noisy_sweeps);

/* Looks for a labeling inside arc-consistent domains, with backtracking, until the domains have
 * done `work_limit` more work. This finds what greedy rounding misses under ties and forbidden
 * entries. It narrows the domains. */
void search_within(lpmap_run *run, domains *live, size_t work_limit);

#endif
