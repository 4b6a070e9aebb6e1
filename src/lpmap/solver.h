/* Solvers: the table that describes one, and the loop that runs it. The built-in solvers use the
 * same table as yours, and the steps in <lpmap/steps.h>. */
#ifndef LPMAP_SOLVER_H
#define LPMAP_SOLVER_H

#include <lpmap/model.h>

LPMAP_BEGIN_DECLS

/* One solver at work on one model: phi, the best labeling, and the claims made so far. */
typedef struct lpmap_run lpmap_run;

#define LPMAP_MAX_PRECISION 1e-2

/* What a solver declares about itself. It is held to everything else. Zero declares nothing. */
typedef struct lpmap_traits {
    bool not_monotone; /* its bound may fall */
    bool tighter;      /* it tightens or branches, so its bound is held to MAP, not to the LP */
    double precision;  /* its relative accuracy, if worse than a double's */
} lpmap_traits;

/* Only `name` and `iterate` are required. */
typedef struct lpmap_solver {
    const char *name;
    lpmap_traits traits;
    const void *parameters; /* yours; lpmap_run_parameters gives it back */

    /* Why the solver cannot take this model, as a static string, or NULL if it can. */
    const char *(*refuses)(const lpmap_model *model);

    /* Whether its first iteration must yield an optimal labeling of this model. */
    bool (*is_exact_on)(const lpmap_model *model);

    /* Returns the state for `iterate`. Memory from lpmap_run_allocate needs no `finish`. */
    void *(*start)(lpmap_run *run);

    /* One iteration. If it claims no bound, and has shown no cluster, part or mu, D(phi) is claimed
     * for it. If it has never offered a labeling, phi is rounded for it. */
    void (*iterate)(lpmap_run *run, void *state);

    void (*finish)(void *state);

    /* Its run gets a model in which huge stand-ins for "forbidden" are infinite, wherever that
     * changes no optimum. Results and records are still about the caller's model. It must show
     * phi, and claim the costs of no factor. */
    bool forbids_huge_costs;

    /* Whether it may take other code on this model when nobody watches. If so, lpmap_verify runs it
     * both ways and compares. */
    bool (*has_fast_path)(const lpmap_model *model);

    bool runs_on_request; /* it or its ground truth is costly, so no default list has it */
    bool has_regions;     /* it may show clusters or parts, so its trace has version 2 */
    bool hides_sweeps; /* one step of its trace stands for many, so no count of steps is compared */
    const struct lpmap_solver *single; /* the same method in single precision; may be NULL */
} lpmap_solver;

/* The built-in solvers, from index 0 until NULL. */
const lpmap_solver *lpmap_solver_at(size_t index);

/* NULL if no built-in solver has that name. */
const lpmap_solver *lpmap_solver_named(const char *name);

/* The same for a name as users type it, in any letter case. A refusal lists the names. */
lpmap_status lpmap_find_solver(const char *name, const lpmap_solver **solver, lpmap_error *error);

/* The one that lpmap itself uses for a quick bound and labeling: TRW-S. */
const lpmap_solver *lpmap_default_solver(void);

/* ---- Watching a run ---- */

typedef enum lpmap_record_kind {
    LPMAP_RECORD_PHI,       /* `link` now carries `values` */
    LPMAP_RECORD_COSTS,     /* a claim: theta^phi of `term`, as the solver holds it, is `values` */
    LPMAP_RECORD_BOUND,     /* a claim: D(phi) is `value` */
    LPMAP_RECORD_LABELING,  /* `labeling` is the solver's current answer */
    LPMAP_RECORD_ENERGY,    /* a claim: the last labeling's energy is `value` */
    LPMAP_RECORD_STEP,      /* ends a step; `note` and `term` say which, or are NULL and NONE */
    LPMAP_RECORD_START,     /* phi so far is a warm start, not a step */
    LPMAP_RECORD_CONVERGED, /* a claim: phi is a fixed point to epsilon `value`; NaN: the default */
    LPMAP_RECORD_OPTIMAL,   /* a claim: the last labeling has zero slack */
    LPMAP_RECORD_EXACT,     /* a claim: the method is exact, so the last labeling is optimal */

    /* Those of trace version 2. */
    LPMAP_RECORD_CLUSTER_PHI, /* `values` are added to the term `scope`, and taken from `holder` */
    LPMAP_RECORD_PART,   /* `part` holds `values`, taken from the term `scope`; perhaps `fixed` */
    LPMAP_RECORD_MU,     /* the primal iterate on the term `scope` is `values` */
    LPMAP_RECORD_PRIMAL, /* a claim: mu is feasible to `epsilon` (NaN: rounding), and costs `value`
                          */
    LPMAP_RECORD_LOWER,  /* a claim: `value` is a lower bound on MAP */
    /* A claim: the last bound or primal value is within `epsilon` of the optimum of the solver's
     * relaxation, as a part of the way from D(0). */
    LPMAP_RECORD_LP_OPTIMAL,
    /* A claim: some optimal labeling avoids these `label_count` `labels` of the variable `term`,
     * and all that were excluded before. */
    LPMAP_RECORD_EXCLUDE,
    LPMAP_RECORD_LOCAL_OPTIMUM, /* a claim: no change of one label improves the last labeling */
    LPMAP_RECORD_BP_CONVERGED,  /* as CONVERGED, for min-sum belief propagation */
    LPMAP_RECORD_TIME           /* the solver has worked for `value` seconds */
} lpmap_record_kind;

/* Its pointers last for the call alone. */
typedef struct lpmap_record {
    lpmap_record_kind kind;
    const lpmap_link *link;
    size_t term;
    const double *values;
    const size_t *labeling;
    double value;
    const char *note;
    size_t failed_checks; /* so far, with this record; 0 unless a judge passes it on */
    lpmap_scope scope, holder;
    const char *part;
    bool fixed;
    bool ends_iteration; /* of a step */
    double epsilon;
    const size_t *labels;
    size_t label_count;
} lpmap_record;

/* Sees every record of a run in order, and returns false to end the run after this iteration. */
typedef struct lpmap_watcher {
    bool (*see)(void *context, const lpmap_record *record);
    void *context;
} lpmap_watcher;

/* ---- Solving ---- */

#define LPMAP_DEFAULT_ITERATIONS 2000

/* Zero is the default for every field. */
typedef struct lpmap_solve_options {
    size_t iterations;        /* at most; 0 for LPMAP_DEFAULT_ITERATIONS */
    bool ignore_stall;        /* go on at a fixed point, so that only a closed gap ends it early */
    double time_limit;        /* in seconds, tested after each iteration; 0 for none */
    const double *warm_start; /* a whole phi; one so huge that it drowns the costs is refused */
    const char *kernels;      /* a name from lpmap_kernels_at; NULL for the widest */
    size_t threads;           /* at most; "trws" uses them on large pairwise models, if unwatched */
    bool discard_phi;         /* leave the solution's phi NULL, which saves time and memory */
    lpmap_monitor monitor;
    lpmap_watcher watcher;
    bool no_local_search; /* report the solver's own labeling, or the plain rounding of its phi */
    const double *until_bound; /* unless NULL, the run ends once its bound is this high */
    /* Search locally at the end alone, after a last rounding. That is less work, but a longer run
     * may then end with a worse labeling. */
    bool polishes_once;
} lpmap_solve_options;

typedef enum lpmap_stop {
    /* The labeling is optimal: the arithmetic of <lpmap/dual.h> confirms its zero slack. Only a
     * solver that declares itself `tighter`, or calls lpmap_claim_optimal, is taken at its word. */
    LPMAP_STOP_GAP_CLOSED,
    LPMAP_STOP_INFEASIBLE, /* no labeling is finite */
    LPMAP_STOP_STALLED,    /* at a fixed point, which may or may not be the LP's optimum */
    LPMAP_STOP_ITERATIONS,
    LPMAP_STOP_TIME,
    LPMAP_STOP_INTERRUPTED, /* by the monitor or the watcher */
    LPMAP_STOP_FINISHED,    /* the solver ended the run, with no claim of a fixed point */
    LPMAP_STOP_BOUND_REACHED
} lpmap_stop;

typedef struct lpmap_solution {
    lpmap_stop stop;
    double bound;
    double energy;    /* INFINITY if no finite labeling was found */
    size_t *labeling; /* the best one found; NULL if there is none */
    double *phi;      /* of the model's own links; with clusters or parts, its D is not the bound */
    size_t iterations;
    double seconds;
    const char *kernels;
} lpmap_solution;

/* Runs a solver until the gap closes, it stalls, or a limit is reached. Short of a time limit the
 * result is the same on every run, watched or not, with every set of kernels and count of threads.
 * `options` may be NULL. */
lpmap_status lpmap_solve(const lpmap_model *model, const lpmap_solver *solver,
                         const lpmap_solve_options *options, lpmap_solution *solution,
                         lpmap_error *error);
void lpmap_solution_free(lpmap_solution *solution);

/* "gap-closed", "infeasible", "stalled", "iteration-limit", "time-limit", "interrupted",
 * "finished" or "bound-reached". */
const char *lpmap_stop_name(lpmap_stop stop);

/* The kernels that this processor runs, widest first, from index 0 until NULL. */
const char *lpmap_kernels_at(size_t index);

LPMAP_END_DECLS

#endif
