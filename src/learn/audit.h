/* Was the inference right? Inner MAPs answer to the LP, and nonlinear answers to enumeration. */
#ifndef LEARN_AUDIT_H
#define LEARN_AUDIT_H

#include <lpmap/verify.h>

#include "learn/batch.h"

lpmap_status audit_map(const lpmap_model *model, const lpmap_solver *solver,
                       const lpmap_solution *solution, const lpmap_lp_options *options,
                       lpmap_audit *audit, lpmap_error *error);

/* Whether the graph has at most that many labelings. */
bool can_enumerate(const slot_graph *graph, size_t max_labelings);

/* The best true score of all the member's labelings, through `top`, which has room for `rows`. */
double best_true_score(top_pass *top, size_t rows, const example_batch *batch, size_t member);

/* Counts whether the member's answer reaches that score. */
void audit_answer(example_batch *batch, size_t member, double best_score, lpmap_audit *audit);

#endif
