/* Reads what glpsol, Clp or HiGHS wrote for an exported primal or dual, as mu and phi. */
#ifndef LPMAP_LP_EXPORT_ANSWER_H
#define LPMAP_LP_EXPORT_ANSWER_H

#include <lpmap/lp.h>

#include "base/memory.h"

typedef struct lp_answer {
    lpmap_weight *mu; /* those that are not 0, ordered by term and entry */
    size_t mu_count;
    double *phi;
    double violation; /* the most by which mu misses a row, or is negative */
} lp_answer;

lpmap_status read_lp_answer(const lpmap_model *model, const char *path, pool *memory,
                            lp_answer *answer, lpmap_error *error);

#endif
