/* GLPK solves a small piece at once. A large one would take it many slow pivots, so at first such
 * pieces are only estimated, until the labels and the support have settled. */
#include "lp/warm/rounds.h"

#include "lp/warm/basis.h"
#include "lp/warm/estimate.h"
#include "lp/warm/piece.h"
#include "lp/warm/pricing.h"
#include "model/error.h"

enum { LARGE_PIECE_ROWS = 400, MAX_REFINEMENTS = 8, MAX_ROUNDS = 10000 };
#define CAP_OVER_MISS 0x1p12

typedef struct rounds_job {
    lp_request *request;
    restriction part;
    pricer prices;
    piece one;
    bool *seen; /* by variable, in this round */

    bool estimating;
    estimate guess;
    double estimate_error; /* the worst of this round */
    size_t estimated_rows; /* of its largest piece */
    size_t iterations;     /* in all rounds */

    bool ended, stuck;
    lpmap_status status;
    lpmap_error *error;
} rounds_job;

static void run_out_of_memory(rounds_job *job) {
    job->status = FAIL_MEMORY(job->error);
}

/* The piece has no feasible mu, so its variables and their neighbours get all their labels. */
static void widen(rounds_job *job) {
    const lpmap_model *model = job->part.model;
    bool widened = false;
    for (size_t k = 0; k < job->one.variable_count; k++)
        FOR_EACH_LINK (link, model, job->one.variables[k])
            for (size_t position = 0; position < factor_arity(model, link->factor); position++) {
                const size_t variable = factor_scope(model, link->factor)[position];
                FOR_EACH_ENTRY (label, model, variable)
                    widened |= restriction_keep(&job->part, variable, label->index);
            }
    job->stuck = !widened;
}

static bool load_piece(rounds_job *job, engine *glpk) {
    const sparse_lp *lp = &job->one.lp;
    size_t *pivot_column;
    if (!POOL_ARRAY(&job->one.matrix, pivot_column, lp->rows) ||
        !choose_basis(lp, 1e-13 * job->part.model->typical_cost, &job->request->work, pivot_column))
        return false;
    engine_load(glpk, lp, pivot_column);
    return true;
}

/* GLPK resolves costs only to about 1e-10 of the largest, so they are cut off near the size of
 * what is still wrong, and the solve is repeated until rounding explains the rest. */
static void solve_piece(rounds_job *job, engine *glpk, double miss) {
    sparse_lp *lp = &job->one.lp;
    if (!load_piece(job, glpk)) {
        run_out_of_memory(job);
        return;
    }
    for (size_t pass = 0; pass < MAX_REFINEMENTS && (pass == 0 || miss > 0); pass++) {
        const double cap = miss > 0 ? CAP_OVER_MISS * miss : job->part.model->typical_cost;
        const engine_answer answer = engine_solve_capped(glpk, lp, cap);
        if (answer == ENGINE_INFEASIBLE)
            widen(job);
        if (answer != ENGINE_OPTIMAL) {
            job->stuck |= answer == ENGINE_GAVE_UP;
            return;
        }
        if (!piece_store_answer(&job->one)) {
            run_out_of_memory(job);
            return;
        }
        miss = piece_update_costs(&job->one);
        if (miss < 1e-15 * job->part.model->fine_cost)
            break;
    }
}

static void estimate_piece(rounds_job *job) {
    if (!estimate_optimum(&job->one.lp, &job->guess, &job->request->work) ||
        !piece_store_answer(&job->one))
        run_out_of_memory(job);
    job->estimate_error = greater(job->estimate_error, job->guess.error);
    job->estimated_rows = max_size(job->estimated_rows, job->one.lp.rows);
}

static void visit_piece(rounds_job *job, engine *glpk, size_t variable) {
    piece *one = &job->one;
    job->status = piece_build(one, variable, job->error);
    if (job->status != LPMAP_OK)
        return;
    const bool only_estimate = job->estimating && one->lp.rows > LARGE_PIECE_ROWS;
    for (size_t k = 0; k < one->variable_count; k++) {
        job->seen[one->variables[k]] = true;
        job->part.unsolved[one->variables[k]] = only_estimate;
        restriction_mark_unpriced(&job->part, one->variables[k]);
    }
    const double miss = piece_update_costs(one);
    if (only_estimate)
        estimate_piece(job);
    else
        solve_piece(job, glpk, miss);
}

static bool goes_on(rounds_job *job) {
    return job->status == LPMAP_OK && !job->stuck && stage_continues(&job->request->work);
}

/* Returns whether there was a piece to solve. */
static bool visit_pieces(rounds_job *job, engine *glpk) {
    const size_t count = job->part.model->variable_count;
    bool found = false;
    for (size_t i = 0; i < count; i++)
        job->seen[i] = false;
    for (size_t i = 0; i < count; i++)
        if (job->part.unsolved[i] && job->part.kept[i] > 1 && !job->seen[i] && goes_on(job)) {
            visit_piece(job, glpk, i);
            found = true;
        }
    return found;
}

static void plan_estimates(rounds_job *job, size_t added) {
    job->iterations += job->guess.iterations;
    const bool settled = added == 0 && job->estimate_error <= job->guess.goal;
    if (job->estimated_rows > 0 &&
        (settled || (double)job->iterations > 1 * (double)job->estimated_rows)) {
        job->estimating = false;
    }
    if (job->estimated_rows > 0)
        job->guess.iterations = (size_t)((double)job->guess.iterations * 1.3);
    else
        job->iterations = 0;
}

static void run_rounds(engine *glpk, void *context) {
    rounds_job *job = context;
    for (size_t round = 0; round < MAX_ROUNDS && !job->ended && goes_on(job); round++) {
        job->estimate_error = 0;
        job->estimated_rows = 0;
        const bool solved_any = visit_pieces(job, glpk);
        if (!goes_on(job))
            return;
        const size_t added =
            price_labels(&job->prices, 0.1 * job->estimate_error * job->guess.cost_scale +
                                           1e-15 * job->part.model->fine_cost);
        job->ended = !solved_any && added == 0 && goes_on(job);
        if (job->estimating)
            plan_estimates(job, added);
    }
}

static lpmap_status prepare(rounds_job *job, double *phi) {
    const lpmap_model *model = job->request->model;
    TRY(restriction_init(&job->part, model, phi, job->error));
    TRY(pricer_init(&job->prices, &job->part, &job->request->work, job->error));
    TRY(piece_init(&job->one, &job->part, job->error));
    return POOL_ARRAY(&job->part.memory, job->seen, model->variable_count)
               ? LPMAP_OK
               : FAIL_MEMORY(job->error);
}

lpmap_status solve_restricted(lp_request *request, const size_t *labeling, double *phi, support *mu,
                              lpmap_error *error) {
    const double scale = request->model->typical_cost;
    rounds_job job = {
        .request = request,
        .estimating = true,
        .guess = {.iterations = 60, .cost_scale = scale, .goal = 1e-6, .balance = 0.1 * scale},
        .error = error};
    lpmap_status status = prepare(&job, phi);
    if (status == LPMAP_OK) {
        keep_low_slack_labels(&job.prices, 0.02 * scale, labeling);
        status = engine_run(run_rounds, &job, &request->work, request->failure, error);
    }
    if (status == LPMAP_OK)
        status = job.status;
    if (status == LPMAP_OK && job.ended && !restriction_read_mu(&job.part, mu))
        status = FAIL_MEMORY(error);
    piece_free(&job.one);
    pricer_free(&job.prices);
    restriction_free(&job.part);
    return status;
}
