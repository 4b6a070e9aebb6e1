/* The judge's state. The files named below check records as they come, and ending.c checks the
 * state that they leave. What is claimed about MAP goes on the docket. */
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "verify/judge/docket.h"
#include "verify/judge/primal.h"
#include "verify/judge/readings.h"

/* That `value` is near the optimum of the relaxation that had this many links. */
typedef struct nearness_claim {
    double value, part;
    tolerance allowed;
    size_t serials, step;
    bool is_primal;
} nearness_claim;

struct lpmap_judge {
    const lpmap_model *model;
    const lpmap_truth *truth;
    lpmap_traits traits;
    lpmap_docket *docket; /* goes to the verdict */
    yardstick *scale;     /* these two are the docket's */
    rulings *ruled;
    readings dual;
    ledger *book;          /* over live labels; NULL if the model is infeasible */
    double known_energy;   /* of the truth's best labeling */
    double energy_ceiling; /* the constant, and each term's greatest finite cost */
    double cost_magnitude; /* the sum of each term's largest finite magnitude */

    size_t steps;      /* that have ended */
    bool step_is_open; /* a record has come since */
    bool has_phi_record;
    bool cut_short;     /* so it may not have had the time to show anything */
    bool shows_phi;     /* until it does, a solver's bounds are checked without it */
    bool phi_is_broken; /* not finite, so nothing more can be said of it */

    bool has_claim;
    bool claim_was_blind; /* the last one was held to no phi */
    double claim;
    bool claims_converged, claims_optimal;
    tolerance claimed_epsilon; /* one number, unless it is left to the default */

    bool has_labeling, last_is_valid;
    size_t *last, *best, *scratch;
    double last_energy, best_energy;

    lpmap_relaxation *links; /* the docket's */
    bool is_lost;  /* a cluster or part is past the limits, so D is unknown from then on */
    double *table; /* scratch: a record's values, in ascending order of variables */
    size_t table_capacity;
    bool has_postponed_bound; /* a claim above the LP, in a step that may yet show a cluster */
    double postponed_bound;

    primal_book primal;
    size_t claim_count;        /* of those that say more than an energy does */
    nearness_claim last_value; /* the last bound or primal value; `step` is 0 if there was none */
    nearness_claim *nearness;  /* those that wait for their LP */
    size_t nearness_count, nearness_capacity;
    double lp_seconds; /* for each LP of the solver's own; 0 for the default */
    lpmap_monitor monitor;
    bool claims_bp_converged;
    tolerance bp_epsilon;
    bool is_declined;
    size_t iterations;
    double own_seconds;

    double running_bound; /* follows the steps, to say when the LP is reached */
    size_t steps_to_lp, updates_to_lp;
    pool memory;
};

typedef enum judge_scope {
    JUDGE_EVERY_READING, /* of which labels a minimum ranges over */
    JUDGE_LIVE_LABELS,   /* the solver is known to ignore every dead label */
    JUDGE_NOTHING        /* no record will come */
} judge_scope;

/* As lpmap_judge_new. */
lpmap_status judge_new(const lpmap_model *model, const lpmap_truth *truth,
                       const lpmap_traits *traits, judge_scope scope, lpmap_judge **judge,
                       lpmap_error *error);

/* For a solver whose claims had this added to them: its precision says nothing about that part. */
void judge_note_offset(lpmap_judge *judge, double offset);

/* For a run that broke off: a sound solver's bound may be down in the middle of a step. */
void judge_forget_open_step(lpmap_judge *judge);

/* The solver will not take this model, so it need show nothing. */
void judge_note_declined(lpmap_judge *judge, const char *reason);

/* Shows a record that the judge has seen to the watcher, if there is one. Returns its answer. */
bool judge_pass_on(const lpmap_judge *judge, const lpmap_record *record, lpmap_watcher watcher);

/* The step that is being judged, counted from 1. */
static inline size_t judge_step(const lpmap_judge *judge) {
    return max_size(1, judge->steps + judge->step_is_open);
}

static inline finding judge_finding(const lpmap_judge *judge, lpmap_check check, size_t term,
                                    double expected, double found) {
    return (finding){check, judge_step(judge), term, expected, found};
}

/* Whether the solver's bound is D(phi) for a phi that the judge has. */
static inline bool judge_follows_phi(const lpmap_judge *judge) {
    return judge->shows_phi && !judge->phi_is_broken && !judge->traits.tighter && !judge->is_lost;
}

/* Whether the solver's bound may rightly pass the local LP. */
static inline bool judge_is_beyond_lp(const lpmap_judge *judge) {
    return judge->traits.tighter || judge->is_lost || judge->links->link_count > 0;
}

/* Whether the ledger has the solver's last phi, even if its bound is not that of phi. */
static inline bool judge_has_phi(const lpmap_judge *judge) {
    return judge->book && judge->shows_phi && !judge->phi_is_broken && !judge->is_lost &&
           (!judge->traits.tighter || judge->links->link_count == 0);
}

/* To be called before the first phi of any kind is taken. */
static inline void judge_note_phi(lpmap_judge *judge) {
    if (!judge->shows_phi && !judge->traits.tighter)
        judge->running_bound = judge->scale->first_bound;
    judge->shows_phi = true;
}

/* transfers.c */
void judge_see_phi(lpmap_judge *judge, const lpmap_link *link, const double *values);
void judge_see_transfer(lpmap_judge *judge, const lpmap_record *record);

/* To be called before a minimum is taken. */
void judge_plan_parts(lpmap_judge *judge);

/* The record's values over its scope in ascending order, in `table`. NULL if memory ran out. */
double *judge_sort_values(lpmap_judge *judge, const lpmap_record *record, lpmap_scope sorted);

/* nearness.c */
void judge_note_value(lpmap_judge *judge, double value, tolerance allowed, bool is_primal);
void judge_see_lp_optimal(lpmap_judge *judge, double part);

/* Solves the LP of all the solver's links, and decides the claims that wait for one. */
lpmap_status judge_solve_own_lp(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error);

/* local_optimum.c */
void judge_see_local_optimum(lpmap_judge *judge);

/* bounds.c */
void judge_see_bound(lpmap_judge *judge, double claim);
void judge_see_lower(lpmap_judge *judge, double value);
void judge_settle_claim(lpmap_judge *judge);

/* Whether D is above the sum of every term's greatest finite cost. */
bool judge_proves_infeasible(lpmap_judge *judge);

/* D at the last phi, which must not be under a bound that was claimed before any phi. */
void judge_check_final_bound(lpmap_judge *judge, double bound);

/* How far a sound solver's bound of this size may be over the truth. */
tolerance judge_bound_tolerance(lpmap_judge *judge, double bound);

/* costs.c */
void judge_see_costs(lpmap_judge *judge, size_t term, const double *held);

/* labelings.c */
void judge_see_labeling(lpmap_judge *judge, const size_t *labeling);
void judge_see_energy(lpmap_judge *judge, double claim);

/* The last labeling is said to be a MAP labeling, in such words as "called exact". */
void judge_see_optimum(lpmap_judge *judge, const char *word);

/* What a sound solver's rounding could explain of the labeling's energy. */
double judge_energy_rounding(const lpmap_judge *judge, const size_t *labeling);

#endif
