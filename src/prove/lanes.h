/* Two provers on two cores. Each hears of what the other had found by a somewhat lower count of
 * work, and the proof that took the least work wins. So no result depends on the clock. */
#ifndef LPMAP_PROVE_LANES_H
#define LPMAP_PROVE_LANES_H

#include "prove/prover.h"

typedef void lane_work(prover *owner, void *context);

/* Runs `work` for both provers, the first on this thread, and leaves the best results with that
 * one. False if the second thread could not be started, and then nothing was done. */
bool run_lanes(prover *first, prover *second, lane_work *work, void *contexts[2]);

/* False too for a prover that is in no lane. */
bool has_busy_partner(const prover *self);

#endif
