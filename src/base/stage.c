#include "base/stage.h"

#include <math.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

stage stage_begin(const char *name, double time_limit, lpmap_monitor monitor) {
    return (stage){.progress = {.stage = name, .bound = -INFINITY, .energy = INFINITY},
                   .monitor = monitor,
                   .began = now(),
                   .time_limit = time_limit};
}

double stage_seconds(const stage *work) {
    return now() - work->began;
}

bool stage_continues(stage *work) {
    work->progress.seconds = stage_seconds(work);
    if (work->monitor.report && !work->monitor.report(work->monitor.context, &work->progress))
        work->interrupted = true;
    if (work->time_limit > 0 && work->progress.seconds >= work->time_limit)
        work->timed_out = true;
    return !work->interrupted && !work->timed_out;
}
