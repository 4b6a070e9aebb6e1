/* The judge's state. judge.c, bounds.c and labelings.c check records as they come, and ending.c
 * checks the state that they leave. */
#ifndef VERIFY_JUDGE_H
#define VERIFY_JUDGE_H

#include <lpmap/verify.h>

#include "model/error.h"
#include "verify/ledger.h"

struct lpmap_judge {
    const lpmap_model *model;
    const lpmap_truth *truth;
    lpmap_traits traits;
    double precision;         /* relative */
    double noise;             /* absolute, for each term */
    ledger book;              /* unused if the model is infeasible */
    double rounded_lp_energy; /* of the LP's own labeling; INFINITY without one */
    double first_bound;       /* D(0) */
    double cost_magnitude;    /* the sum of each term's largest finite magnitude */

    size_t steps;      /* that have ended */
    bool step_is_open; /* a record has come since */
    bool has_phi_record;
    bool cut_short;     /* so it may not have had the time to show anything */
    bool shows_phi;     /* until it does, a solver's bounds are checked without it */
    bool phi_is_broken; /* not finite, so nothing more can be said of it */

    bool has_claim;
    bool claim_is_pending; /* it missed D(phi) when it was made, and may mean the step's end */
    bool has_early_claim;  /* one that was not D(0), in a step before the first phi */
    double claim, highest_claim;
    bool claims_converged, claims_optimal, claims_exact;
    double claimed_epsilon;

    bool has_labeling, last_is_valid;
    size_t *last, *best, *scratch;
    double last_energy, best_energy;

    double monotone_doubt, claim_doubt; /* the most that rounding would have excused */
    double running_bound;               /* follows the steps, to say when the LP is reached */
    size_t steps_to_lp, updates_to_lp;

    lpmap_violation violations[LPMAP_CHECK_COUNT]; /* by check; `count` is 0 where none failed */
    pool memory;
};

/* Where a check failed, and with which numbers. */
typedef struct finding {
    lpmap_check check;
    size_t term;
    double expected, found;
} finding;

/* Counts a violation in the current step, and keeps its message if it is the check's first. */
void judge_flag(lpmap_judge *judge, finding what, const char *format, ...) PRINTF_LIKE(3);

/* Shows a record that the judge has seen to the watcher, if there is one. Returns its answer. */
bool judge_pass_on(const lpmap_judge *judge, const lpmap_record *record, lpmap_watcher watcher);

/* Whether the solver's bound is D(phi) for a phi that the judge has. */
static inline bool judge_follows_phi(const lpmap_judge *judge) {
    return judge->shows_phi && !judge->phi_is_broken && !judge->traits.tighter;
}

/* How far a sound solver's claim of this size may be off. */
double judge_claim_tolerance(lpmap_judge *judge, double claim);

/* How far a sound solver's idea of the labeling's energy may be off. */
double judge_energy_tolerance(const lpmap_judge *judge, const size_t *labeling);

/* bounds.c */
void judge_see_bound(lpmap_judge *judge, double claim);
void judge_settle_claim(lpmap_judge *judge);
void judge_check_under_truth(lpmap_judge *judge, double bound, double tolerance);

/* labelings.c */
void judge_see_labeling(lpmap_judge *judge, const size_t *labeling);
void judge_see_energy(lpmap_judge *judge, double claim);
void judge_see_exact(lpmap_judge *judge);
void judge_check_optimal_without_phi(lpmap_judge *judge);

#endif
