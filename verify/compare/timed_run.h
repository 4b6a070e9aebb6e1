/* A solver or a plug-in in a process of its own, where nobody watches its steps. */
#ifndef LPMAP_VERIFY_COMPARE_TIMED_RUN_H
#define LPMAP_VERIFY_COMPARE_TIMED_RUN_H

#include "verify/compare/curve.h"

typedef enum run_ending {
    RUN_CRASHED,
    RUN_OVERDUE, /* an iteration went on long after the time limit */
    RUN_REFUSED, /* `error` says why */
    RUN_ENDED
} run_ending;

/* Lives in memory that is shared with that process. */
typedef struct timed_run {
    size_t bytes;
    run_ending ending;
    lpmap_error error;
    char name[64];
    lpmap_traits traits;
    lpmap_stop stop;
    double last_dual; /* D of the last phi; NaN for a built-in solver, which is not asked for it */
    curve line;
    bool has_labeling;
    size_t labeling[];
} timed_run;

/* The options must have a time limit. The run does not see the model's upper bound. */
lpmap_status time_solver(const lpmap_model *model, const lpmap_subject *subject,
                         const lpmap_solve_options *options, timed_run **run, lpmap_error *error);
void timed_run_free(timed_run *run);

/* Refuses a file that is no plug-in. */
lpmap_status check_plugin(const char *path, lpmap_error *error);

#endif
