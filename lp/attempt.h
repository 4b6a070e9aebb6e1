/* One local LP in GLPK, and the best mu and phi that its solves have given so far. */
#ifndef LP_ATTEMPT_H
#define LP_ATTEMPT_H

#include "lp/accept.h"
#include "lp/engine.h"
#include "lp/polytope.h"

/* A phi that owns its numbers. */
typedef struct dual_point {
    double *phi;
    slacks view;
} dual_point;

typedef struct attempt {
    const polytope *lp;
    engine *glpk;
    acceptor check;
    dual_point base;   /* GLPK's costs are the slacks under this, so its duals add to it */
    dual_point latest; /* from the last solve */
    dual_point best;   /* of the greatest bound */
    support latest_mu, best_mu;
    bool has_mu; /* `best_mu` is feasible */
    pool memory;
} attempt;

/* Must be freed also after a failure. */
lpmap_status attempt_init(attempt *state, const polytope *lp, lpmap_error *error);
void attempt_free(attempt *state);

void attempt_load(attempt *state, engine *glpk);

/* Sets `latest` to `base` plus `scale` times GLPK's duals, and keeps it if it is the best. */
void attempt_take_duals(attempt *state, double scale);

/* To be called after writing to the phi of `latest`. */
void attempt_keep_latest_if_best(attempt *state);

/* Reads GLPK's mu, and returns whether it is feasible. If so it may become `best_mu`. */
bool attempt_take_primal(attempt *state, bool even_if_no_better);

/* Solves with the slacks under `base` as costs, cut off at `cap`. */
engine_answer attempt_solve_scaled(attempt *state, double cap);

/* Solves with the model's own costs in rational arithmetic. */
engine_answer attempt_solve_exactly(attempt *state);

/* Whether GLPK finds a phi whose bound exceeds every finite energy. It is then `latest`.
 * This changes the LP for good. */
bool attempt_prove_infeasible(attempt *state, bool exactly);

void dual_point_copy(dual_point *to, const double *phi);

#endif
