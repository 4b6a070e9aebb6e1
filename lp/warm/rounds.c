/* GLPK solves a small piece at once. A large one would take it many slow pivots, so at first such
 * pieces are only estimated, until the labels and the support have settled. */
#include "lp/warm/rounds.h"

#include "base/error.h"
#include "lp/warm/basis.h"
#include "lp/warm/estimate.h"
#include "lp/warm/piece.h"
#include "lp/warm/pricing.h"

#include <string.h>

enum { LARGE_PIECE_ROWS = 400, FIRST_ITERATIONS = 60, MAX_REFINEMENTS = 8 };
#define CAP_OVER_MISS 0x1p12
#define ITERATIONS_GROWTH 1.3 /* from round to round */

/* In typical costs. */
#define FIRST_MARGIN 0.02 /* of the labels that are kept from the start */
#define FIRST_BALANCE 0.1
#define ESTIMATE_GOAL 2e-4
#define LEAST_SCREENING 0.01
#define TIE 1e-13
#define NEAR_FIRST_BOUND 1e-6

/* In errors of the last estimates. */
#define SCREENING 20
#define PRICING_TOLERANCE 0.1

#define NEGLIGIBLE 1e-15 /* of a fine cost */

typedef struct rounds_job {
    lp_request *request;
    restriction part;
    pricer prices;
    piece one;
    bool *seen; /* by variable, in this round */
    bool may_be_infeasible;

    bool estimating, priced_leniently;
    bool is_on_trial; /* this round is exact, whatever the next ones are */
    estimate guess;
    const double *first_phi; /* with its bound; NULL once that is known not to be the optimum */
    double first_bound;
    support *mu;
    double estimate_error; /* the worst of this round */
    size_t estimated_rows; /* of its largest piece */
    size_t iterations;     /* in all rounds */

    bool was_widened; /* in this round, so mu is not feasible */
    bool solved, gave_up;
    lpmap_status status;
    lpmap_error *error;
} rounds_job;

/* Returns `fitted`. */
static bool note_memory(rounds_job *job, bool fitted) {
    if (!fitted)
        job->status = FAIL_MEMORY(job->error);
    return fitted;
}

static bool goes_on(rounds_job *job) {
    return job->status == LPMAP_OK && !job->gave_up && stage_continues(&job->request->work);
}

/* The piece has no feasible mu, so its variables and their neighbours get all their labels.
 * Returns false if they had them. */
static bool widen(rounds_job *job) {
    const lpmap_model *model = job->part.model;
    bool widened = false;
    for (size_t k = 0; k < job->one.variable_count; k++)
        FOR_EACH_LINK (link, model, job->one.variables[k])
            for (size_t position = 0; position < factor_arity(model, link->factor); position++) {
                const size_t variable = factor_scope(model, link->factor)[position];
                FOR_EACH_ENTRY (label, model, variable)
                    widened |= restriction_keep(&job->part, variable, label->index);
            }
    return widened;
}

static bool load_piece(rounds_job *job, engine *glpk) {
    const sparse_lp *lp = &job->one.lp;
    size_t *pivot_column;
    if (!POOL_ARRAY(&job->one.matrix, pivot_column, lp->rows) ||
        !choose_basis(lp, TIE * job->guess.cost_scale, &job->request->work, pivot_column))
        return false;
    engine_load(glpk, lp, pivot_column);
    return true;
}

/* GLPK resolves costs only to about 1e-10 of the largest, so they are cut off near the size of
 * what is still wrong, and the solve is repeated until rounding explains the rest. */
static void solve_piece(rounds_job *job, engine *glpk, double miss) {
    if (!note_memory(job, load_piece(job, glpk)))
        return;
    job->request->glpk_solved_a_piece = true;
    for (size_t pass = 0; pass < MAX_REFINEMENTS; pass++) {
        const double cap = miss > 0 ? CAP_OVER_MISS * miss : job->guess.cost_scale;
        const engine_answer answer = engine_solve_capped(glpk, &job->one.lp, cap);
        if (answer != ENGINE_OPTIMAL) {
            job->was_widened = true;
            job->gave_up = answer == ENGINE_GAVE_UP || !widen(job);
            return;
        }
        if (!note_memory(job, piece_store_answer(&job->one)))
            return;
        miss = piece_update_costs(&job->one);
        if (miss <= NEGLIGIBLE * job->part.model->fine_cost)
            return;
    }
}

static void estimate_piece(rounds_job *job) {
    if (!note_memory(job, estimate_optimum(&job->one.lp, &job->guess, &job->request->work) &&
                              piece_store_answer(&job->one)))
        return;
    job->estimate_error = greater(job->estimate_error, job->guess.error);
    job->estimated_rows = max_size(job->estimated_rows, job->one.lp.rows);
}

static void visit_piece(rounds_job *job, engine *glpk, size_t variable) {
    piece *one = &job->one;
    job->status = piece_build(one, variable, job->error);
    if (job->status != LPMAP_OK)
        return;
    const bool only_estimate =
        job->estimating && !job->is_on_trial && one->lp.rows > LARGE_PIECE_ROWS;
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

/* Returns whether there was a piece to solve. */
static bool visit_pieces(rounds_job *job, engine *glpk) {
    const size_t count = job->part.model->variable_count;
    bool found = false;
    job->estimate_error = 0;
    job->estimated_rows = 0;
    job->was_widened = false;
    for (size_t i = 0; i < count; i++)
        job->seen[i] = false;
    for (size_t i = 0; i < count; i++)
        if (job->part.unsolved[i] && job->part.kept[i] > 1 && !job->seen[i] && goes_on(job)) {
            visit_piece(job, glpk, i);
            found = true;
        }
    return found;
}

/* Next to estimates, a label must be cheap by more than their error. Once they are over, all that
 * passed so leniently is priced again. */
static size_t price(rounds_job *job) {
    const lpmap_model *model = job->part.model;
    const bool leniently = job->estimated_rows > 0;
    for (size_t i = 0; job->priced_leniently && !leniently && i < model->variable_count; i++)
        job->part.unpriced[i] = true;
    job->priced_leniently = leniently;
    return price_labels(&job->prices,
                        PRICING_TOLERANCE * job->estimate_error * job->guess.cost_scale +
                            NEGLIGIBLE * model->fine_cost);
}

/* On an empty polytope the estimates run off along a ray, which soon proves it empty. */
static bool phi_proves_infeasible(rounds_job *job) {
    slacks view;
    job->status = slacks_init(&view, job->part.model, job->part.phi, 0, job->error);
    const bool proved = job->status == LPMAP_OK && slacks_prove_infeasible(&view);
    slacks_free(&view);
    return proved;
}

/* The simplex alone would need about a pivot for each row, and a pivot costs more than an
 * iteration. So estimates that have not settled by then are given up. */
static void plan_next_estimates(rounds_job *job, size_t labels_added) {
    const bool settled = labels_added == 0 && job->estimate_error <= job->guess.goal;
    job->iterations += job->guess.iterations;
    job->estimating = !settled && job->iterations <= job->estimated_rows;
    job->guess.iterations = (size_t)((double)job->guess.iterations * ITERATIONS_GROWTH);
    job->guess.screening_cost =
        greater(SCREENING * job->estimate_error, LEAST_SCREENING) * job->guess.cost_scale;
    if (job->may_be_infeasible && job->guess.balance > 1)
        job->gave_up = phi_proves_infeasible(job);
}

/* By how much mu costs more than the first bound, in typical costs for each term. */
static double excess_over_first_bound(rounds_job *job) {
    const lpmap_model *model = job->part.model;
    wide_sum excess = {model->constant, -job->first_bound};
    if (!note_memory(job, restriction_read_mu(&job->part, job->mu)))
        return INFINITY;
    for (const lpmap_weight *at = job->mu->weights; at < job->mu->weights + job->mu->count; at++)
        sum_add(&excess, at->weight * term_cost(model, at->term, at->entry));
    job->mu->count = 0;
    return sum_value(excess) / job->guess.cost_scale / (double)term_count(model);
}

/* Where many labels tie, the first phi may be optimal while pricing goes on to want every label.
 * Then a mu that meets its bound is all that is missing. Returns whether the next round is to be an
 * exact one, which tells. */
static bool may_meet_first_bound(rounds_job *job) {
    if (!job->first_phi || job->was_widened || job->estimate_error > job->guess.goal)
        return false;
    const double excess = fabs(excess_over_first_bound(job));
    const bool is_near = job->estimated_rows > 0 && excess <= NEAR_FIRST_BOUND;
    job->solved = job->estimated_rows == 0 && excess <= TIE;
    if (job->solved || is_near)
        memcpy(job->part.phi, job->first_phi, job->part.model->phi_size * sizeof *job->first_phi);
    if (job->is_on_trial)
        job->first_phi = NULL;
    return is_near;
}

/* It ends, because estimates do, and after them every round but the last keeps another label. */
static void run_rounds(engine *glpk, void *context) {
    rounds_job *job = context;
    while (!job->solved && goes_on(job)) {
        const bool had_pieces = visit_pieces(job, glpk);
        const size_t labels_added = goes_on(job) ? price(job) : 0;
        if (!goes_on(job))
            return;
        job->solved = !had_pieces && labels_added == 0;
        job->is_on_trial = labels_added > 0 && may_meet_first_bound(job);
        if (job->estimated_rows > 0)
            plan_next_estimates(job, labels_added);
    }
}

static lpmap_status prepare(rounds_job *job, double *phi) {
    const lpmap_model *model = job->request->model;
    TRY(restriction_init(&job->part, model, phi, job->error));
    TRY(pricer_init(&job->prices, &job->part, &job->request->work, job->error));
    TRY(piece_init(&job->one, &job->part, job->error));
    note_memory(job, POOL_ARRAY(&job->part.memory, job->seen, model->variable_count) != NULL);
    return job->status;
}

lpmap_status solve_restricted(lp_request *request, const lpmap_solution *native, double *phi,
                              support *mu, lpmap_error *error) {
    const double scale = request->model->typical_cost;
    const size_t *labeling = isfinite(native->energy) ? native->labeling : NULL;
    rounds_job job = {.request = request,
                      .first_phi = native->phi,
                      .first_bound = native->bound,
                      .mu = mu,
                      .may_be_infeasible = !labeling,
                      .estimating = true,
                      .guess = {.iterations = FIRST_ITERATIONS,
                                .cost_scale = scale,
                                .screening_cost = INFINITY,
                                .goal = ESTIMATE_GOAL,
                                .balance = FIRST_BALANCE},
                      .error = error};
    lpmap_status status = prepare(&job, phi);
    if (status == LPMAP_OK) {
        keep_low_slack_labels(&job.prices, FIRST_MARGIN * scale, labeling);
        status = engine_run(run_rounds, &job, &request->work, request->failure, error);
    }
    if (status == LPMAP_OK)
        status = job.status;
    if (status == LPMAP_OK && job.solved && !restriction_read_mu(&job.part, mu))
        status = FAIL_MEMORY(error);
    piece_free(&job.one);
    pricer_free(&job.prices);
    restriction_free(&job.part);
    return status;
}
