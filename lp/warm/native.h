/* A start for the LP from TRW-S. */
#ifndef LP_WARM_NATIVE_H
#define LP_WARM_NATIVE_H

#include <lpmap/solver.h>

#include "base/stage.h"

/* Runs for as long as it pays. `native` must be freed also after a failure. */
lpmap_status solve_natively(const lpmap_model *model, stage *work, lpmap_solution *native,
                            lpmap_error *error);

#endif
