/* What a verdict keeps, so that evidence found later can decide its claims about MAP: that a bound
 * is under every energy, and that a labeling is optimal. */
#ifndef JUDGE_DOCKET_H
#define JUDGE_DOCKET_H

#include "model/regions.h"
#include "verify/judge/rulings.h"

typedef struct bound_claim {
    double value;
    tolerance allowed;
    size_t step;
    /* The model, if the claim may rest on its upper bound: then only solutions can refute it. */
    const lpmap_model *bounded;
} bound_claim;

typedef struct optimum_claim {
    lpmap_check check;
    const char *word;       /* such as "called exact"; NULL if it was not made */
    const size_t *labeling; /* NULL for none, which says that none is finite */
    size_t step;
    double rounding_of_phi; /* that may have misled the solver */
} optimum_claim;

typedef struct exclusion {
    size_t variable, label, step;
} exclusion;

/* That some optimal labeling avoids all of these labels. */
typedef struct persistency_claim {
    exclusion *items; /* in the order they came, each once */
    size_t count, capacity;
    bool *is_excluded; /* by label */

    /* What a search among the other labels has found. */
    bool was_searched;
    size_t *survivor; /* the best labeling; NULL if none is known */
    bool survivor_is_best;
    double floor; /* under the energy of every such labeling */
} persistency_claim;

struct lpmap_docket {
    const lpmap_model *model;
    yardstick scale;
    rulings ruled; /* on all that needs no further evidence */
    const char *skipped[LPMAP_CHECK_COUNT];
    bound_claim bound;    /* the highest */
    bool bound_needs_map; /* to be confirmed; for other solvers the LP has done that */
    bound_claim lower;    /* the highest of those that are not said to be D */
    double highest_dual;  /* of the judge's own values of D with clusters or parts */
    lpmap_relaxation *links;
    persistency_claim persistency;
    optimum_claim required; /* about the verdict's labeling */
    bool is_required_if_tight;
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

/* ---- One claim against all that the truth now holds ---- */

/* Unless it `needs_map`, the LP has confirmed the claim, and only a labeling can still refute it.
 */
void decide_bound(const lpmap_docket *docket, const bound_claim *claim, bool needs_map,
                  const lpmap_truth *truth, rulings *ruled);
lpmap_status decide_optimum(const lpmap_docket *docket, const optimum_claim *claim, bool is_proved,
                            const lpmap_truth *truth, rulings *ruled, lpmap_error *error);

/* By how much a labeling loses against a rival, and what the claim that it does not is allowed. */
typedef struct loss {
    double excess;
    tolerance allowed;
} loss;

/* `rival` may be NULL. */
loss measure_loss(const lpmap_docket *docket, const optimum_claim *claim, const size_t *rival);

/* INFINITY for NULL. */
double energy_of(const lpmap_model *model, const size_t *labeling);

void rule_map_unknown(const lpmap_model *model, rulings *ruled, finding what, const char *claim,
                      const lpmap_truth *truth);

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
