/* Gets from GLPK an optimum of the local LP that passes our check.
 *
 * GLPK resolves costs only to about 1e-10 of the largest. So it never sees the model's costs, but
 * their slacks, cut off at a cap: an entry far dearer than the whole gap is unused, whatever it
 * costs. If the answer is too coarse, the cap moves to the gap's scale, or the slacks are taken
 * again under the phi just found. What doubles cannot settle is refined in exact sums. */
#include "base/error.h"
#include "lp/refine.h"
#include "lp/routes.h"

enum { MAX_ROUNDS = 40 };
/* Such an LP takes GLPK a few milliseconds, with no solver's help. */
enum { TINY_LP_ROWS = 100, TINY_LP_COLUMNS = 2000 };
#define CAP_OVER_GAP 256.0

typedef struct local_job {
    lp_request *request;
    attempt state;
    lpmap_lp_status status;
    const char *route;
    bool is_refined;
    double refined_optimum;
} local_job;

static double first_cap(const attempt *state) {
    const lpmap_model *model = state->lp->model;
    return lesser(2 * model->largest_cost, 0x1p14 * model->typical_cost);
}

static double current_gap(const attempt *state) {
    return state->has_mu ? weighted_slack(&state->best_mu, &state->best.view) : INFINITY;
}

/* Much tighter than what is acceptable, since one more round is cheap. */
static bool is_sharp(const attempt *state) {
    return state->has_mu &&
           current_gap(state) <=
               lesser(1e-13 * weighted_slack(&state->best_mu, &state->check.unmoved),
                      1e-9 * state->lp->model->fine_cost);
}

/* The scale of what the latest mu pays above the base. */
static double paid_over_base(const attempt *state) {
    return greater(weighted_slack(&state->latest_mu, &state->base.view),
                   largest_slack(&state->latest_mu, &state->base.view));
}

static engine_answer solve_in_rounds(local_job *job) {
    attempt *state = &job->state;
    double cap = first_cap(state), last_refined_gap = INFINITY;
    for (size_t round = 0; round < MAX_ROUNDS; round++) {
        const engine_answer answer = attempt_solve_scaled(state, cap);
        job->route = round == 0 ? "simplex" : "rescaled";
        job->request->work.progress.bound = slacks_bound(&state->best.view);
        if (answer != ENGINE_OPTIMAL || is_sharp(state))
            return answer;
        const bool cap_was_right = largest_slack(&state->latest_mu, &state->base.view) <= cap &&
                                   cap <= CAP_OVER_GAP * CAP_OVER_GAP * paid_over_base(state);
        if (cap_was_right) {
            if (!(current_gap(state) < last_refined_gap / 2))
                break;
            last_refined_gap = current_gap(state);
            dual_point_copy(&state->base, state->latest.phi);
        }
        cap = CAP_OVER_GAP * paid_over_base(state);
    }
    return ENGINE_OPTIMAL;
}

static bool is_accepted_in_doubles(attempt *state) {
    const support *mu = &state->best_mu;
    const slacks *view = &state->best.view;
    return state->has_mu && answer_is_acceptable(&state->check, mu, view) &&
           gap_resolves_optimum(mu, view) && gap_is_negligible(mu, view);
}

static bool refine(local_job *job) {
    job->is_refined = job->state.has_mu && refine_exactly(&job->state, &job->refined_optimum);
    return job->is_refined;
}

static void run_glpk(engine *glpk, void *context) {
    local_job *job = context;
    attempt *state = &job->state;
    const bool exact = job->request->exact;
    attempt_load(state, glpk);
    engine_answer answer = solve_in_rounds(job);
    bool accepted = !exact && (is_accepted_in_doubles(state) || refine(job));
    if (job->is_refined)
        job->route = "refined";
    if (!accepted && (exact || answer != ENGINE_INFEASIBLE)) {
        job->route = "exact";
        answer = attempt_solve_exactly(state);
        accepted = answer == ENGINE_OPTIMAL && refine(job);
    }
    if (accepted)
        job->status = LPMAP_LP_OPTIMAL;
    else if (answer == ENGINE_INFEASIBLE && attempt_prove_infeasible(state, exact))
        job->status = LPMAP_LP_INFEASIBLE;
}

static lpmap_status conclude(const local_job *job, lpmap_lp_solution *solution,
                             lpmap_error *error) {
    const attempt *state = &job->state;
    const dual_point *proof = job->status == LPMAP_LP_INFEASIBLE ? &state->latest : &state->best;
    if (job->status == LPMAP_LP_LIMIT && slacks_bound(&proof->view) < solution->lower)
        return LPMAP_OK; /* the warm start came further */
    solution->status = job->status;
    solution->route = job->route;
    TRY(take_answer(&proof->view, state->has_mu ? &state->best_mu : NULL, solution, error));
    solution->exact = job->is_refined;
    if (job->is_refined) {
        const double optimum = solution->integral ? solution->optimum : job->refined_optimum;
        solution->optimum = solution->lower = solution->upper = optimum;
    }
    return LPMAP_OK;
}

static lpmap_status solve_polytope(lp_request *request, const polytope *lp,
                                   lpmap_lp_solution *solution, lpmap_error *error) {
    local_job job = {.request = request, .status = LPMAP_LP_LIMIT, .route = "simplex"};
    lpmap_status status = attempt_init(&job.state, lp, error);
    if (status == LPMAP_OK)
        status = engine_run(run_glpk, &job, &request->work, request->failure, error);
    if (status == LPMAP_OK)
        status = job.state.memory.failed ? FAIL_MEMORY(error) : conclude(&job, solution, error);
    attempt_free(&job.state);
    return status;
}

static lpmap_status solve_whole_lp(lp_request *request, polytope *lp, lpmap_lp_solution *solution,
                                   lpmap_error *error) {
    TRY(engine_check_size(lp->rows, lp->columns, lp->nonzeros, error));
    lpmap_status status = polytope_number_rows(lp, error);
    if (status == LPMAP_OK)
        status = solve_polytope(request, lp, solution, error);
    polytope_free(lp);
    return status;
}

lpmap_status solve_local_lp(lp_request *request, lpmap_lp_solution *solution, lpmap_error *error) {
    polytope lp = polytope_measure(request->model);
    solution->rows = lp.rows;
    solution->columns = lp.columns;
    const bool is_tiny = lp.rows <= TINY_LP_ROWS && lp.columns <= TINY_LP_COLUMNS;
    if (!request->cold && !request->exact && (request->warm_start || !is_tiny)) {
        TRY(solve_warm_lp(request, solution, error));
        if (solution->status != LPMAP_LP_LIMIT || !stage_continues(&request->work))
            return LPMAP_OK;
        request->failure[0] = '\0';
    }
    return solve_whole_lp(request, &lp, solution, error);
}
