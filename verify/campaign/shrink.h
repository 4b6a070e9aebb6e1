/* Reduces a failing model while the same check still fails. */
#ifndef VERIFY_CAMPAIGN_SHRINK_H
#define VERIFY_CAMPAIGN_SHRINK_H

#include "verify/campaign/trial.h"

typedef struct shrinker {
    trial job; /* how to try a model */
    trial_pool *trials;
    stage *work;
    lpmap_model *model;        /* the smallest that fails; the caller frees it */
    lpmap_violation violation; /* on that model */
    double deadline;           /* on the clock of `work` */
    lpmap_error error;
} shrinker;

/* Variables, factors, labels, then round costs, until none of them helps or time is up. */
lpmap_status shrink(shrinker *state);

/* Whether the check fails on the model. If so the violation is replaced. */
bool still_fails(shrinker *state, const lpmap_model *model);

#endif
