/* The inside of an explanation, which the command line prints. This header is not installed. */
#ifndef LPMAP_HISTORY_H
#define LPMAP_HISTORY_H

#include <lpmap/explain.h>

/* A tiny model is shown whole: every table, at every step that is kept. */
#define LPMAP_TINY_TERMS ((size_t)40)
#define LPMAP_TINY_ENTRIES ((size_t)400)
#define LPMAP_TINY_LABELS ((size_t)8)

bool lpmap_is_tiny(const lpmap_model *model);

/* The number of entries in a term's full table. */
size_t lpmap_table_size(const lpmap_model *model, size_t term);
size_t lpmap_table_columns(const lpmap_model *model, size_t term);

/* Gives that table. Returns the entry that the labeling selects, or LPMAP_NONE if it is NULL. */
size_t lpmap_read_table(const lpmap_model *model, size_t term, const size_t *labeling,
                        double *costs);

/* Returns the least theta^phi of a term. `costs`, unless NULL, gets the full table as it is best
 * read: INFINITY unless the entry is live, 0 where only rounding parts it from 0, and exactly the
 * least value where its slack is 0 but for rounding. `phi` may be NULL for zero. */
double lpmap_reparametrize(const lpmap_model *model, const double *phi, size_t term, double *costs);

/* ---- What a run did ---- */

typedef struct lpmap_move {
    const lpmap_link *link;
    const double *amount; /* by label: what went from the factor into the variable */
    const double *phi;    /* by label: the link's vector afterwards */
} lpmap_move;

typedef struct lpmap_change {
    size_t term;
    double least_before, least_after;
    const double *before, *after; /* as from lpmap_reparametrize; NULL if they were not kept */
} lpmap_change;

/* One step of a run, or the net effect of several. The first frame is step 0, where phi is 0. */
typedef struct lpmap_frame {
    size_t first_step, last_step;
    char note[192];         /* what the solver calls a single step; may be empty */
    double bound;           /* D(phi), recomputed; NaN if phi is not finite */
    double claim;           /* the bound that the solver claims for this phi; NaN if none */
    double energy;          /* of the best labeling so far; INFINITY without a finite one */
    const size_t *labeling; /* that labeling, if it is new and the model is tiny; else NULL */
    /* All of them if the model is tiny. Otherwise those that moved the bound most. */
    const lpmap_move *moves;
    const lpmap_change *changes;
    size_t move_count, change_count;
    size_t changed_terms; /* including those that were not kept */
} lpmap_frame;

/* ---- Where a phi and a labeling stand ---- */

/* D(phi) <= LP <= MAP <= energy. What is unknown is NaN, and a gap that rounding explains is 0. */
typedef struct lpmap_chain {
    double bound, lp, map, energy;
    double dual_gap;        /* LP - bound: a better phi would close it */
    double integrality_gap; /* MAP - LP: no phi closes it */
    double rounding_gap;    /* energy - MAP: a better labeling would close it */
} lpmap_chain;

typedef struct lpmap_account {
    const double *phi;      /* NULL if there is none */
    const size_t *labeling; /* NULL if there is no finite one */
    lpmap_chain chain;
    bool optimal;        /* lpmap_verify or lpmap_assess_labeling says so of the labeling */
    const double *slack; /* by term: what the labeling selects under phi; NULL without both */
    lpmap_gap gap;       /* the sum of those, and the largest */
    char conclusion[LPMAP_MESSAGE_SIZE]; /* in sentences, one a line */
} lpmap_account;

typedef struct lpmap_history {
    lpmap_frame *frames; /* in order, and together the whole run */
    size_t frame_count;
    bool bound_is_claimed; /* the solver shows no phi, or a relaxation that is tighter */
    size_t regions_from; /* the first step with a cluster or a part, where the tables stop; or 0 */
    lpmap_account ending;
} lpmap_history;

struct lpmap_explanation {
    const lpmap_model *model;
    const lpmap_truth *truth; /* the caller's, and all that the solvers' evidence adds to it */
    lpmap_account best;       /* the best labeling known, under the LP's phi or else the best one */
    const char *phi_source;   /* "the LP", or a solver's name; NULL without a phi */
    const lpmap_weight *mu;   /* the LP's or a solution file's, as in lpmap_lp_solution */
    size_t mu_count;
    char solution_report[LPMAP_MESSAGE_SIZE]; /* on that file, in sentences; else empty */
    bool solution_fails;
    const char *reading; /* from the options */
    size_t fractional;   /* variables with more than one label of mu > 0 */
    size_t count;        /* of solvers */
    lpmap_verdict verdicts[LPMAP_MAX_EXPLAINED_SOLVERS];
    lpmap_history histories[LPMAP_MAX_EXPLAINED_SOLVERS];
    size_t step; /* from the options */
};

#endif
