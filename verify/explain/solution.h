/* Another solver's solution of the exported LP: its check, and its place in an explanation. */
#ifndef LPMAP_VERIFY_EXPLAIN_SOLUTION_H
#define LPMAP_VERIFY_EXPLAIN_SOLUTION_H

#include <lpmap/history.h>

#include "base/memory.h"

/* Reads and checks it, and shows its mu and its phi in place of lpmap's own. */
lpmap_status adopt_solution(lpmap_explanation *whole, const char *path, pool *kept,
                            lpmap_error *error);

#endif
