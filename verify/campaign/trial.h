/* A trial is one model in a child process: its truth, the subject's verdict, and the built-in
 * solvers' for comparison. */
#ifndef VERIFY_CAMPAIGN_TRIAL_H
#define VERIFY_CAMPAIGN_TRIAL_H

#include "base/stage.h"
#include "verify/campaign/draw.h"

#include <stdatomic.h>
#include <sys/types.h>

typedef struct trial {
    const lpmap_campaign_options *options; /* with the defaults filled in */
    case_draw draw;
    const lpmap_model
        *model; /* if NULL: the file at `path`, or else a seeded one, from `draw` on */
    const char *path;
    const char *save_trace;
    double time_limit;
    bool compare;
    stage clock; /* started by the pool */
} trial;

typedef struct score {
    char name[64];
    size_t steps_to_lp, updates_to_lp;
    double shortfall;
    bool has_labeling, optimal, hides_phi;
} score;

/* Lives in memory shared with the child. Its only pointers are to static strings. */
typedef struct trial_result {
    bool solver_was_called, finished;
    lpmap_error error; /* the solver is LPMAP_ERROR_UNSUITED, or the trial could not be made */
    case_draw draw;    /* of the model that the rest is about */
    bool reached_limit, map_known, is_loose;
    lpmap_caveat caveat;
    double solver_seconds;
    lpmap_violation violations[LPMAP_CHECK_COUNT]; /* by check; `count` is 0 where none failed */
    lpmap_claim claims[LPMAP_CHECK_COUNT];
    const char *skipped[LPMAP_CHECK_COUNT];
    size_t score_count;
    score scores[LPMAP_MAX_STANDINGS];
    _Atomic double
        solver_began; /* in seconds since the trial did; 0 unless the subject is at work */
    atomic_bool stop; /* set by the parent */
} trial_result;

typedef struct trial_slot {
    trial job;
    trial_result *result;
    pid_t process;
    int done; /* a pipe that closes when the child is gone; -1 if idle */
} trial_slot;

/* Trials that run side by side. */
typedef struct trial_pool {
    trial_slot *slots;
    trial_result *results;
    size_t size, busy;
} trial_pool;

lpmap_status trial_pool_init(trial_pool *trials, size_t size, lpmap_error *error);

/* Stops the trials that still run. */
void trial_pool_free(trial_pool *trials);

/* The pool must have an idle slot. */
lpmap_status trial_pool_start(trial_pool *trials, const trial *job, lpmap_error *error);

/* Waits for a trial to end; its slot is valid until the next start. NULL if `work` is stopped. */
const trial_slot *trial_pool_wait(trial_pool *trials, stage *work);

/* The model of a trial that has none yet. */
lpmap_status trial_load(const trial *job, lpmap_model **model, lpmap_error *error);

/* The child's work. */
void trial_run(const trial *job, trial_result *result);

/* Makes "runs" fail in the result. A hang is marked as in lpmap_violation. */
void trial_fail(trial_result *result, bool hangs, const char *what_the_solver_did);

static inline bool violation_is_hang(const lpmap_violation *violation) {
    return violation->count > 0 && violation->check == LPMAP_CHECK_RUNS && violation->found > 0;
}

#endif
