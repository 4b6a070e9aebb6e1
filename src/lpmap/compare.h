/* A comparison times every solver on every model, judges every run, and writes tables and plots. */
#ifndef LPMAP_COMPARE_H
#define LPMAP_COMPARE_H

#include <lpmap/external.h>

LPMAP_BEGIN_DECLS

/* A run has reached a target once it is within this part of the way from D(0) to the LP. */
#define LPMAP_TARGET_PART 1e-3

/* Zero is the default for every field but the models, the subjects and the folder. */
typedef struct lpmap_compare_options {
    const char *const *models; /* files, and folders that stand for their model files */
    size_t model_count;
    lpmap_read_options reading;    /* its evidence and whole units are ignored */
    const lpmap_subject *subjects; /* no saved traces */
    size_t subject_count;
    const char *folder; /* gets the tables and plots, and keeps each model's results */

    double time_limit; /* for each run; 0 for 60 s */
    size_t iterations; /* 0 for no limit if there is a time limit, else LPMAP_DEFAULT_ITERATIONS */
    size_t threads;    /* of each run, as for lpmap_solve */
    bool no_local_search;
    double check_seconds; /* for repeating a run, not a command's, under the judge; 0 for 10 s */
    double lp_seconds;    /* for each model; 0 for 60 s */
    double proof_seconds; /* for each model's MAP; 0 for LPMAP_DEFAULT_PROOF_SECONDS */

    size_t jobs;               /* models at a time; 0 for 1, since runs slow each other down */
    size_t shard, shard_count; /* run only the models whose number leaves the remainder `shard` */
    bool fresh;                /* run them even if the folder has their results */
    lpmap_monitor monitor;     /* its `iteration` counts the models that are done */
} lpmap_compare_options;

typedef enum lpmap_entry_status {
    LPMAP_ENTRY_PASSED,
    LPMAP_ENTRY_FAILED, /* a claim was refuted, or the solver crashed */
    LPMAP_ENTRY_INCONCLUSIVE,
    LPMAP_ENTRY_UNSUITED, /* the solver declined the model */
    LPMAP_ENTRY_ERROR,    /* not the solver's: an unreadable model, for one */
    LPMAP_ENTRY_STATUS_COUNT
} lpmap_entry_status;

/* The best bound and the best energy so far. */
typedef struct lpmap_curve_point {
    double seconds;
    size_t iteration;
    double bound, energy;
} lpmap_curve_point;

/* One solver's run on one model. */
typedef struct lpmap_entry {
    char name[64]; /* as the solver gave it; may be empty */
    lpmap_entry_status status;
    char reason[LPMAP_MESSAGE_SIZE]; /* why it has not passed */
    char stop[24];                   /* as from lpmap_stop_name; empty if it did not get that far */
    lpmap_curve_point end;           /* -INFINITY and INFINITY where it showed nothing */
    bool has_own_clock;              /* its seconds are those of its `time` records */
    size_t checked_iterations;       /* those of which the judge saw every step */
    size_t point_count;
    lpmap_curve_point *points;

    size_t bound_rank, energy_rank; /* from 1, among those that passed; 0 for none */
    /* Until the bound reached the LP, and the energy the best of any run that passed. INFINITY if
     * it never did, or has not passed. */
    double seconds_to_lp, seconds_to_best;
} lpmap_entry;

typedef struct lpmap_contest {
    char *model;          /* its path */
    const char *name;     /* the same, without the folders that all the models share */
    double first_bound;   /* D(0) */
    double lp, map;       /* NaN if unknown, INFINITY if infeasible */
    lpmap_entry *entries; /* one for each subject */
} lpmap_contest;

typedef struct lpmap_comparison {
    size_t solver_count;
    char **solvers; /* their names, all different */
    size_t contest_count;
    lpmap_contest *contests; /* one for each model that has results, from any shard */
    size_t missing;          /* models that have none yet */
    size_t reused;           /* of this shard's models, those that the folder had already */
    size_t tally[LPMAP_ENTRY_STATUS_COUNT]; /* entries by status */
    bool interrupted;
    bool is_written; /* an interrupted comparison leaves older tables and plots alone */
} lpmap_comparison;

/* Writes runs.csv, curves.csv, table.tex, curves.tex and index.html into the folder. Each model is
 * worked on in a child process, and its results are kept as soon as it is done. A later call with
 * the same models, subjects and limits goes on from there. A solver of the calling program cannot
 * be recognised again, so with one of those every model is run anew. */
lpmap_status lpmap_compare(const lpmap_compare_options *options, lpmap_comparison *comparison,
                           lpmap_error *error);
void lpmap_comparison_free(lpmap_comparison *comparison);

/* It was not interrupted, a run passed, and every other passed or was unsuited. */
bool lpmap_comparison_passed(const lpmap_comparison *comparison);

/* "passed", "FAILED", "inconclusive", "unsuited" or "error". */
const char *lpmap_entry_status_name(lpmap_entry_status status);

/* "time records" or "wall clock". */
const char *lpmap_entry_clock(const lpmap_entry *entry);

LPMAP_END_DECLS

#endif
