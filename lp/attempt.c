#include "lp/attempt.h"

#include "base/error.h"

#include <string.h>

lpmap_status attempt_init(attempt *state, const polytope *lp, lpmap_error *error) {
    const lpmap_model *model = lp->model;
    *state = (attempt){.lp = lp};
    dual_point *const points[] = {&state->base, &state->latest, &state->best};
    for (size_t k = 0; k < sizeof points / sizeof points[0]; k++) {
        if (!POOL_ARRAY(&state->memory, points[k]->phi, model->phi_size))
            return FAIL_MEMORY(error);
        TRY(slacks_init(&points[k]->view, model, points[k]->phi, 0, error));
    }
    /* A basic solution has no more positive entries than the LP has rows. */
    state->latest_mu.capacity = state->best_mu.capacity = lp->rows;
    POOL_ARRAY(&state->memory, state->latest_mu.weights, lp->rows);
    POOL_ARRAY(&state->memory, state->best_mu.weights, lp->rows);
    if (state->memory.failed)
        return FAIL_MEMORY(error);
    return acceptor_init(&state->check, model, lp->rows, error);
}

void attempt_free(attempt *state) {
    slacks_free(&state->base.view);
    slacks_free(&state->latest.view);
    slacks_free(&state->best.view);
    acceptor_free(&state->check);
    pool_free(&state->memory);
}

void dual_point_copy(dual_point *to, const double *phi) {
    for (size_t k = 0; k < to->view.model->phi_size; k++)
        to->phi[k] = phi ? phi[k] : 0;
    slacks_update(&to->view, to->phi);
}

void attempt_load(attempt *state, engine *glpk) {
    state->glpk = glpk;
    engine_load_polytope(glpk, state->lp);
}

void attempt_keep_latest_if_best(attempt *state) {
    slacks_update(&state->latest.view, state->latest.phi);
    if (sum_difference(state->latest.view.bound, state->best.view.bound) > 0)
        dual_point_copy(&state->best, state->latest.phi);
}

void attempt_take_duals(attempt *state, double scale) {
    for (size_t k = 0; k < state->lp->model->phi_size; k++) {
        const size_t row = state->lp->row_of_phi[k];
        const double moved = row == LPMAP_NONE ? 0 : scale * engine_dual(state->glpk, row);
        state->latest.phi[k] = state->base.phi[k] + (isfinite(moved) ? moved : 0);
    }
    attempt_keep_latest_if_best(state);
}

static void take_weight(void *context, const lp_column *column) {
    attempt *state = context;
    support *mu = &state->latest_mu;
    const double weight = engine_primal(state->glpk, column->number);
    if (weight > 0 && mu->count < mu->capacity)
        mu->weights[mu->count++] = (lpmap_weight){column->term, column->entry->index, weight};
}

bool attempt_take_primal(attempt *state, bool even_if_no_better) {
    const support *mu = &state->latest_mu;
    state->latest_mu.count = 0;
    polytope_visit_columns(state->lp, take_weight, state);
    if (primal_residual(&state->check, mu) > MAX_RESIDUAL)
        return false;
    if (state->has_mu && !even_if_no_better &&
        weighted_slack(mu, &state->best.view) >= weighted_slack(&state->best_mu, &state->best.view))
        return true;
    INVARIANT(mu->count <= state->best_mu.capacity);
    memcpy(state->best_mu.weights, mu->weights, mu->count * sizeof *mu->weights);
    state->best_mu.count = mu->count;
    state->has_mu = true;
    return true;
}

typedef struct costing {
    attempt *state;
    double cap;
    int lowest_bit, highest_bit; /* that any cost has */
    int shift;
} costing;

static void set_capped_slack(void *context, const lp_column *column) {
    const costing *costs = context;
    const double slack = cursor_slack(&costs->state->base.view, column->term, column->entry);
    engine_set_cost(costs->state->glpk, column->number,
                    lesser(slack, costs->cap) / costs->cap * ENGINE_LARGEST_COST);
}

engine_answer attempt_solve_scaled(attempt *state, double cap) {
    cap = engine_round_cap(cap);
    polytope_visit_columns(state->lp, set_capped_slack, &(costing){.state = state, .cap = cap});
    const engine_answer answer = engine_simplex(state->glpk);
    if (answer == ENGINE_OPTIMAL) {
        attempt_take_duals(state, cap / ENGINE_LARGEST_COST);
        attempt_take_primal(state, false);
    }
    return answer;
}

static void note_bits(void *context, const lp_column *column) {
    costing *costs = context;
    if (column->entry->cost == 0)
        return;
    const int high = ilogb(column->entry->cost), low = high - (DBL_MANT_DIG - 1);
    costs->highest_bit = high > costs->highest_bit ? high : costs->highest_bit;
    costs->lowest_bit = low < costs->lowest_bit ? low : costs->lowest_bit;
}

static void set_integer_cost(void *context, const lp_column *column) {
    const costing *costs = context;
    engine_set_cost(costs->state->glpk, column->number,
                    nearbyint(ldexp(column->entry->cost, costs->shift)));
}

/* GLPK rounds a cost that is not an integer to ten digits, so a power of two makes them all
 * integers. Only costs that span over 290 decimal digits lose any, and refinement makes up for it.
 */
engine_answer attempt_solve_exactly(attempt *state) {
    enum { HIGHEST_SAFE_BIT = 970 };
    costing costs = {.state = state};
    polytope_visit_columns(state->lp, note_bits, &costs);
    costs.shift = costs.highest_bit - costs.lowest_bit <= HIGHEST_SAFE_BIT
                      ? -costs.lowest_bit
                      : HIGHEST_SAFE_BIT - costs.highest_bit;
    polytope_visit_columns(state->lp, set_integer_cost, &costs);
    const engine_answer answer = engine_exact(state->glpk);
    if (answer == ENGINE_OPTIMAL) {
        dual_point_copy(&state->base, NULL);
        attempt_take_duals(state, ldexp(1, -costs.shift));
        attempt_take_primal(state, true);
    }
    return answer;
}

/* The duals raise the bound of an all-zero model by the shortfall, so a large multiple of them
 * lifts the real bound over every finite energy. */
static bool duals_prove_infeasible(attempt *state) {
    const lpmap_model *model = state->lp->model;
    double shortfall = 0, magnitude;
    for (size_t i = 0; i < model->variable_count; i++)
        shortfall += engine_dual(state->glpk, i);
    if (!(shortfall > 0))
        return false;
    model_energy_ceiling(model, &magnitude);
    attempt_take_duals(state, ldexp(8, magnitude > 0 ? ilogb(magnitude / shortfall) : 0));
    return slacks_prove_infeasible(&state->latest.view);
}

/* Lets each variable's mu fall short of 1, and minimises the shortfall. */
bool attempt_prove_infeasible(attempt *state, bool exactly) {
    const polytope *lp = state->lp;
    for (size_t column = 0; column < lp->columns; column++)
        engine_set_cost(state->glpk, column, 0);
    for (size_t i = 0; i < lp->model->variable_count; i++) {
        engine_add_column(state->glpk, 1, &i, &(double){1});
        engine_set_cost(state->glpk, lp->columns + i, 1);
    }
    dual_point_copy(&state->base, NULL);
    if (engine_simplex(state->glpk) == ENGINE_OPTIMAL && !exactly && duals_prove_infeasible(state))
        return true;
    return engine_exact(state->glpk) == ENGINE_OPTIMAL && duals_prove_infeasible(state);
}
