/* What follows from the entries of a comparison: names, ranks, and times to a target. */
#ifndef LPMAP_VERIFY_COMPARE_RANKING_H
#define LPMAP_VERIFY_COMPARE_RANKING_H

#include <lpmap/compare.h>

/* Also counts the entries by status. */
void rank_entries(lpmap_comparison *comparison);

void name_models(lpmap_comparison *comparison);
lpmap_status name_solvers(const lpmap_subject *subjects, lpmap_comparison *comparison,
                          lpmap_error *error);

/* A difference under which two of the contest's numbers are the same but for rounding. */
double rounding_in(const lpmap_contest *contest);

/* Among the entries that passed; INFINITY if there is none. */
double best_energy_in(const lpmap_contest *contest, size_t entries);

#endif
