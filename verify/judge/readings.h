/* D(phi), step by step: that it never falls, and that it is what the solver claims.
 *
 * Where labels are dead, a sound solver may take its minima over the live ones, over all that are
 * not themselves forbidden, or over every finite entry. Each reading is a lower bound of its own.
 * The judge follows them all, and holds the solver to the one that suits it best throughout. */
#ifndef JUDGE_READINGS_H
#define JUDGE_READINGS_H

#include "verify/judge/ledger.h"
#include "verify/judge/parts.h"
#include "verify/judge/rulings.h"

enum { MOST_READINGS = 3 };

typedef struct reading {
    ledger book;
    rulings ruled;
    double deficit;          /* of the bound under the highest that it has been */
    double tight;            /* the deficit that is still confirmed */
    lpmap_claim_state match; /* of the open claim, when it was made */
} reading;

typedef struct readings {
    reading all[MOST_READINGS]; /* over live labels first, and over every finite entry last */
    size_t count;               /* 0 if the model is infeasible */
    const lpmap_truth *truth;
    bool must_rise;
    bool has_open_claim; /* which may yet mean the end of its step */
    double open_claim;
    part_plans plans;
    pool memory;
} readings;

/* Must be freed also after a failure. */
lpmap_status readings_init(readings *set, const lpmap_model *model, const lpmap_truth *truth,
                           const yardstick *scale, bool must_rise, bool live_only,
                           lpmap_error *error);
void readings_free(readings *set);

void readings_set_phi(readings *set, const lpmap_link *link, const double *values,
                      bool are_moderate);

/* As ledger_open_link and ledger_set_held. */
bool readings_open_link(readings *set, const lpmap_relaxation *graph, const region_link *link);
void readings_set_held(readings *set, const region_link *link, const double *held);

/* phi so far is no step. */
void readings_restart(readings *set);

/* Returns what the step gained over live labels. */
double readings_end_step(readings *set, const lpmap_record *step, size_t number);

void readings_open_claim(readings *set, double claim);

/* Rules on the open claim, if there is one. */
void readings_settle_claim(readings *set, size_t step);

/* Adds the findings under the reading that does best. */
void readings_conclude(readings *set, rulings *ruled);

#endif
