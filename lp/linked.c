/* As for the local LP, GLPK sees only slacks, cut off at a cap, and its answer counts only if mu
 * meets every row and the multipliers' own bound meets the value of mu. */
#include "lp/linked.h"

#include "base/error.h"
#include "lp/routes.h"

#include <stdio.h>
#include <string.h>

enum { MAX_ROUNDS = 24 };
#define CAP_OVER_GAP 256.0
#define SHARP_GAP                                                                                  \
    1e-13 /* of the way from D(0); far less than is acceptable, as a round is cheap                \
           */

typedef struct linked_job {
    const polytope *lp;
    engine *glpk;
    double *multipliers;     /* by row; 0 in the unit rows, whose part the minima play */
    double cost_weight;      /* 1, or 0 to prove the LP empty */
    wide_sum *least, *first; /* by block: its minimum under those, and under none */
    double *row_sums;
    double cap;

    /* Of GLPK's last mu. */
    double gap, way, magnitude, largest_slack;
    size_t positive;
    lpmap_lp_solution *solution;
} linked_job;

static wide_sum reduced_cost(const linked_job *job, const lp_column *column, double *magnitude) {
    wide_sum cost = {job->cost_weight * column->entry->cost, 0};
    *magnitude = fabs(cost.high);
    for (size_t k = 0; k < column->count; k++) {
        const double moved = column->coefficients[k] * job->multipliers[column->rows[k]];
        sum_add(&cost, -moved);
        *magnitude += fabs(moved);
    }
    return cost;
}

static void lower_minimum(void *context, const lp_column *column) {
    linked_job *job = context;
    double magnitude;
    const wide_sum cost = reduced_cost(job, column, &magnitude);
    if (sum_difference(cost, job->least[column->term]) < 0)
        job->least[column->term] = cost;
    job->magnitude = greater(job->magnitude, magnitude);
}

/* D, without the constant. Leaves the largest magnitude in any entry in `magnitude`. */
static wide_sum take_minima(linked_job *job) {
    wide_sum bound = {0, 0};
    job->magnitude = 0;
    for (size_t index = 0; index < job->lp->own->count; index++)
        job->least[index] = (wide_sum){INFINITY, 0};
    polytope_visit_columns(job->lp, lower_minimum, job);
    for (size_t index = 0; index < job->lp->own->count; index++)
        sum_add_sum(&bound, job->least[index]);
    return bound;
}

static void set_capped_slack(void *context, const lp_column *column) {
    const linked_job *job = context;
    double magnitude;
    const double slack =
        sum_difference(reduced_cost(job, column, &magnitude), job->least[column->term]);
    engine_set_cost(job->glpk, column->number,
                    lesser(slack, job->cap) / job->cap * ENGINE_LARGEST_COST);
}

static void add_duals(linked_job *job, double scale) {
    for (size_t row = job->lp->unit_rows; row < job->lp->rows; row++) {
        const double moved = scale * engine_dual(job->glpk, row);
        job->multipliers[row] += isfinite(moved) ? moved : 0;
    }
}

static void take_weight(void *context, const lp_column *column) {
    linked_job *job = context;
    const double weight = engine_primal(job->glpk, column->number);
    if (!(weight > 0))
        return;
    double magnitude;
    const double slack =
        sum_difference(reduced_cost(job, column, &magnitude), job->least[column->term]);
    job->gap += weight * slack;
    job->way +=
        weight * sum_difference((wide_sum){column->entry->cost, 0}, job->first[column->term]);
    job->magnitude += weight * magnitude;
    job->largest_slack = greater(job->largest_slack, slack);
    job->positive++;
    for (size_t k = 0; k < column->count; k++)
        job->row_sums[column->rows[k]] += weight * column->coefficients[k];
}

/* Returns whether mu is feasible. */
static bool take_mu(linked_job *job) {
    job->gap = job->way = job->magnitude = job->largest_slack = 0;
    job->positive = 0;
    for (size_t row = 0; row < job->lp->rows; row++)
        job->row_sums[row] = row < job->lp->unit_rows ? -1 : 0;
    polytope_visit_columns(job->lp, take_weight, job);
    for (size_t row = 0; row < job->lp->rows; row++)
        if (!(fabs(job->row_sums[row]) <= MAX_RESIDUAL))
            return false;
    return true;
}

static void take_bounds(linked_job *job) {
    const lpmap_model *model = job->lp->model;
    lpmap_lp_solution *solution = job->solution;
    wide_sum value = take_minima(job);
    sum_add(&value, model->constant);
    solution->lower = greater(sum_value(value), solution->lower);
    if (!take_mu(job)) {
        job->gap = INFINITY;
        return;
    }
    sum_add(&value, job->gap);
    solution->upper = lesser(sum_value(value), solution->upper);
    if (job->gap > MAX_RELATIVE_GAP * job->way + 16 * ROUNDOFF * job->magnitude ||
        job->gap > 1e-9 * (fabs(sum_value(value) - model->constant) + model->typical_cost))
        return;
    solution->status = LPMAP_LP_OPTIMAL;
    solution->integral = job->positive == job->lp->own->count;
    solution->optimum = solution->upper;
    solution->lower = lesser(solution->lower, solution->upper);
}

/* Lets each unit row fall short. The duals of the least shortfall give costs of 0 a bound over 0.
 */
static bool is_proved_empty(linked_job *job) {
    const polytope *lp = job->lp;
    for (size_t column = 0; column < lp->columns; column++)
        engine_set_cost(job->glpk, column, 0);
    for (size_t row = 0; row < lp->unit_rows; row++) {
        engine_add_column(job->glpk, 1, &row, &(double){1});
        engine_set_cost(job->glpk, lp->columns + row, 1);
    }
    if (engine_simplex(job->glpk) != ENGINE_OPTIMAL)
        return false;
    memset(job->multipliers, 0, lp->rows * sizeof *job->multipliers);
    add_duals(job, 1);
    job->cost_weight = 0;
    const double bound = sum_value(take_minima(job));
    return bound > ROUNDOFF * (double)lp->own->count * job->magnitude;
}

static void run_glpk(engine *glpk, void *context) {
    linked_job *job = context;
    const lpmap_model *model = job->lp->model;
    job->glpk = glpk;
    engine_load_polytope(glpk, job->lp);
    engine_answer answer = isinf(take_minima(job).high) ? ENGINE_INFEASIBLE : ENGINE_OPTIMAL;
    memcpy(job->first, job->least, job->lp->own->count * sizeof *job->first);
    double cap = lesser(2 * job->magnitude, 0x1p14 * model->typical_cost), last_gap = INFINITY;
    for (size_t round = 0; round < MAX_ROUNDS && answer == ENGINE_OPTIMAL; round++) {
        job->cap = engine_round_cap(cap);
        polytope_visit_columns(job->lp, set_capped_slack, job);
        answer = engine_simplex(glpk);
        if (answer != ENGINE_OPTIMAL)
            break;
        add_duals(job, job->cap / ENGINE_LARGEST_COST);
        take_bounds(job);
        const bool has_stalled =
            job->solution->status == LPMAP_LP_OPTIMAL && job->gap > last_gap / 2;
        if (isinf(job->gap) || has_stalled ||
            job->gap <= SHARP_GAP * lesser(job->way, 1e4 * model->fine_cost))
            break;
        last_gap = job->gap;
        cap = CAP_OVER_GAP * greater(job->gap, job->largest_slack);
    }
    if (answer == ENGINE_INFEASIBLE && is_proved_empty(job)) {
        job->solution->status = LPMAP_LP_INFEASIBLE;
        job->solution->optimum = job->solution->lower = job->solution->upper = INFINITY;
    }
}

static lpmap_status solve_polytope(lp_request *request, const polytope *lp,
                                   lpmap_lp_solution *solution, lpmap_error *error) {
    TRY(engine_check_size(lp->rows, lp->columns, lp->nonzeros, error));
    pool memory = {0};
    linked_job job = {.lp = lp, .cost_weight = 1, .solution = solution};
    POOL_ARRAY(&memory, job.multipliers, lp->rows);
    POOL_ARRAY(&memory, job.row_sums, lp->rows);
    POOL_ARRAY(&memory, job.least, lp->own->count);
    POOL_ARRAY(&memory, job.first, lp->own->count);
    solution->rows = lp->rows;
    solution->columns = lp->columns;
    const lpmap_status status =
        memory.failed ? FAIL_MEMORY(error)
                      : engine_run(run_glpk, &job, &request->work, request->failure, error);
    pool_free(&memory);
    if (solution->status == LPMAP_LP_LIMIT)
        explain_limit(request, solution);
    return status;
}

lpmap_status solve_linked_lp(const lpmap_relaxation *graph, size_t until,
                             const lpmap_lp_options *options, lpmap_lp_solution *solution,
                             lpmap_error *error) {
    lp_request request = {
        .model = graph->model,
        .work = stage_begin("LP of the links", options->time_limit, options->monitor)};
    *solution = (lpmap_lp_solution){.status = LPMAP_LP_LIMIT,
                                    .optimum = NAN,
                                    .lower = -INFINITY,
                                    .upper = INFINITY,
                                    .route = "simplex"};
    block_list own;
    polytope lp = {0};
    lpmap_error cause;
    lpmap_status status = blocks_init(&own, graph, until, &cause);
    if (status == LPMAP_OK)
        status = polytope_of_blocks(&lp, &own, &cause);
    if (status == LPMAP_OK)
        status = solve_polytope(&request, &lp, solution, &cause);
    polytope_free(&lp);
    blocks_free(&own);
    solution->seconds = stage_seconds(&request.work);
    if (status == LPMAP_ERROR_LIMIT)
        snprintf(solution->reason, sizeof solution->reason, "%.255s", cause.message);
    return status == LPMAP_OK || status == LPMAP_ERROR_LIMIT
               ? LPMAP_OK
               : FAIL(error, status, "%s", cause.message);
}
