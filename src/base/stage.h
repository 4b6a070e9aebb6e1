/* A stretch of long work: its clock, its time limit, and who hears of its progress. */
#ifndef BASE_STAGE_H
#define BASE_STAGE_H

#include <lpmap/base.h>

typedef struct stage {
    lpmap_progress progress; /* the owner keeps the iteration, bound and energy current */
    lpmap_monitor monitor;
    double began;
    double time_limit; /* 0 for none */
    bool timed_out, interrupted;
} stage;

stage stage_begin(const char *name, double time_limit, lpmap_monitor monitor);
double stage_seconds(const stage *work);

/* Reports progress. Once it has returned false it always does. */
bool stage_continues(stage *work);

#endif
