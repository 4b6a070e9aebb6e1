/* Watches a judged run, and keeps it as frames. recorder.c decides where a frame ends, and frame.c
 * what it holds. */
#ifndef VERIFY_EXPLAIN_RECORDER_H
#define VERIFY_EXPLAIN_RECORDER_H

#include <lpmap/history.h>

#include "base/index_set.h"
#include "base/sum.h"
#include "model/model.h"

/* What a solver has shown up to some moment. */
typedef struct moment {
    double *phi;
    index_set moved; /* the links whose phi differs from the moment before */
    double claim, energy;
    size_t *labeling; /* of that energy; kept for a tiny model alone */
} moment;

typedef struct recorder {
    const lpmap_model *model;
    bool tiny;
    size_t step, first_single, singles; /* which steps get a frame to themselves */
    size_t budget, spent;               /* in numbers kept */

    /* A step's records wait in `open` until it ends, since only then is it known whether the steps
     * before it must be closed off as a frame. */
    moment open, ended;
    size_t steps, failed_checks;

    /* As of the last frame. */
    double *framed_phi, *least;
    wide_sum bound;

    index_set changed; /* scratch: terms */
    double *new_least; /* scratch: by term */

    lpmap_history *history;
    size_t capacity;
    pool *kept; /* what the frames point to */
    pool memory;
} recorder;

/* Appends the frame from the last one up to `ended`. False if memory ran out. */
bool close_frame(recorder *tape, const char *note);

/* Judges the subject, and fills in the history but for its ending, which gets only its phi.
 * `budget` is about how many numbers the frames may hold, unless the options fix the steps. */
lpmap_status record_subject(const lpmap_explanation *whole, const lpmap_subject *subject,
                            const lpmap_explain_options *options, size_t budget, pool *kept,
                            lpmap_verdict *verdict, lpmap_history *history, lpmap_error *error);

#endif
