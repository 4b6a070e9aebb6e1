/* Explanations: why a labeling is optimal or where its gap comes from, and what each step of a
 * solver did. They serve people; every verdict in them is that of <lpmap/verify.h>. */
#ifndef LPMAP_EXPLAIN_H
#define LPMAP_EXPLAIN_H

#include <lpmap/external.h>

LPMAP_BEGIN_DECLS

#define LPMAP_MAX_EXPLAINED_SOLVERS ((size_t)16)
#define LPMAP_MAX_EXPLAINED_STEPS ((size_t)2000)
#define LPMAP_MAX_PAGE_BYTES ((size_t)5000000)

/* A tiny model is shown whole: every table, at every step that is kept. */
#define LPMAP_TINY_TERMS ((size_t)40)
#define LPMAP_TINY_ENTRIES ((size_t)400)
#define LPMAP_TINY_LABELS ((size_t)8)

bool lpmap_is_tiny(const lpmap_model *model);

/* The number of entries in a term's full table. */
size_t lpmap_table_size(const lpmap_model *model, size_t term);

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
    lpmap_account ending;
} lpmap_history;

typedef struct lpmap_explanation {
    const lpmap_model *model;
    const lpmap_truth *truth; /* the caller's, and all that the solvers' evidence adds to it */
    lpmap_account best;       /* the best labeling known, under the LP's phi or else the best one */
    const char *phi_source;   /* "the LP", or a solver's name; NULL without a phi */
    size_t fractional;        /* variables with more than one label of mu > 0 */
    size_t count;             /* of solvers */
    lpmap_verdict verdicts[LPMAP_MAX_EXPLAINED_SOLVERS];
    lpmap_history histories[LPMAP_MAX_EXPLAINED_SOLVERS];
    size_t step; /* from the options */
} lpmap_explanation;

/* Zero is the default for every field. */
typedef struct lpmap_explain_options {
    lpmap_solve_options solving; /* for each solver; its watcher is not called */
    /* Each check's first failure gets a frame to itself, and so do `steps` steps from `step` on.
     * With `steps` at 0, as many around `step` do as a page has room for. */
    size_t step, steps;
    double proof_seconds; /* as for lpmap_pool_evidence */
} lpmap_explain_options;

/* Judges each subject as lpmap_verify_subject does, on one pool of evidence, and keeps its history.
 * There may be none. The model and the truth must outlive the explanation. `options` may be NULL.
 */
lpmap_status lpmap_explain(const lpmap_model *model, const lpmap_truth *truth,
                           const lpmap_subject *subjects, size_t count,
                           const lpmap_explain_options *options, lpmap_explanation **explanation,
                           lpmap_error *error);
void lpmap_explanation_free(lpmap_explanation *explanation);

/* Writes one HTML page that needs no other file, of under LPMAP_MAX_PAGE_BYTES. It opens at the
 * options' `step`, or else at the first failure. "-" is standard output, and a failed write leaves
 * the old file whole. */
lpmap_status lpmap_write_page(const lpmap_explanation *explanation, const char *title,
                              const char *path, lpmap_error *error);

LPMAP_END_DECLS

#endif
