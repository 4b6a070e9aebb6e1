/* What a verdict keeps, so that evidence found later can decide its claims about MAP: that a bound
 * is under every energy, and that a labeling is optimal. */
#ifndef JUDGE_DOCKET_H
#define JUDGE_DOCKET_H

#include "model/model.h"
#include "verify/judge/rulings.h"

typedef struct bound_claim {
    double value;
    tolerance allowed;
    size_t step;
    /* The model, if the claim may rest on its upper bound: then only solutions can refute it. */
    const lpmap_model *bounded;
} bound_claim;

typedef struct optimum_claim {
    const char *word;       /* in which it was made; NULL if it was not */
    const size_t *labeling; /* NULL for none, which says that none is finite */
    size_t step;
    double rounding_of_phi; /* that may have misled the solver */
} optimum_claim;

struct lpmap_docket {
    const lpmap_model *model;
    yardstick scale;
    rulings ruled; /* on all that needs no further evidence */
    const char *skipped[LPMAP_CHECK_COUNT];
    bound_claim bound;      /* the highest */
    bool bound_needs_map;   /* to be confirmed; for other solvers the LP has done that */
    optimum_claim optimum;  /* the one about the dearest labeling */
    bool optimum_is_proved; /* by the solver's own phi */
    bool closes_gap;        /* so its outcome is "optimal" once the evidence agrees */
    lpmap_outcome outcome;  /* short of that */
    size_t labels[];        /* of that labeling */
};

/* NULL if memory ran out. */
lpmap_docket *docket_new(const lpmap_model *model);
void docket_free(lpmap_docket *docket);

void docket_add_bound(lpmap_docket *docket, bound_claim claim, bool needs_map);
void docket_add_optimum(lpmap_docket *docket, optimum_claim claim);

/* Fills in the verdict's claims, violations and outcome from its docket and what the truth now
 * holds. The truth must have been offered the verdict's labeling. */
lpmap_status docket_decide(const lpmap_truth *truth, lpmap_verdict *verdict, lpmap_error *error);

/* A labeling under this energy would refute a claim that waits for MAP, and a bound that high would
 * confirm them all. -INFINITY if none waits. */
double docket_stake(const lpmap_verdict *verdict, double *refuting_energy);

/* ---- One claim against one piece of evidence. Those that refute return whether they did. ---- */

bool is_within_tight_of(const bound_claim *claim, double ceiling);
void rule_bound_above(rulings *ruled, lpmap_claim_state state, const bound_claim *claim,
                      double ceiling, const char *name);
bool refute_bound(rulings *ruled, const bound_claim *claim, double ceiling, const char *name);
bool refute_bound_by_truth(rulings *ruled, const bound_claim *claim, const lpmap_truth *truth,
                           double best_energy);

bool refute_optimum(const lpmap_docket *docket, rulings *ruled, const optimum_claim *claim,
                    const size_t *rival, const char *name);
bool refute_optimum_by_truth(const lpmap_docket *docket, rulings *ruled, const optimum_claim *claim,
                             const lpmap_truth *truth);

#endif
