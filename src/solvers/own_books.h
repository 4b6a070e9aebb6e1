/* What the solvers with clusters and parts share. They work on costs less their tables' least. */
#ifndef SOLVERS_OWN_BOOKS_H
#define SOLVERS_OWN_BOOKS_H

#include "solvers/run.h"

/* For a solver that keeps a table for every term, and sums its bound in plain doubles. */
const char *refuse_for_own_books(const lpmap_model *model);

/* The least live cost of each term, in memory of the run; NULL if that ran out. `sum` gets D(0). */
double *find_least_costs(lpmap_run *run, wide_sum *sum);

/* Claims the bound, or that no labeling is finite if the bound shows that. */
void claim_own_bound(lpmap_run *run, wide_sum bound);

/* Claims the best labeling optimal if its slack, which may be off by `doubt`, is nil. */
void claim_if_no_slack(lpmap_run *run, double slack, double doubt);

#endif
