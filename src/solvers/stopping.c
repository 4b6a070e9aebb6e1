#include "solvers/stopping.h"

#include "solvers/rounding.h"

enum { WINDOW = 10 };
#define STALL_GAIN 1e-11 /* in a window, as a fraction of what there could still be to gain */
#define NEGLIGIBLE_EXCESS 1e-12

static bool look_at_phi(lpmap_run *run, slacks *view, double leniency) {
    run_complete_phi(run);
    if (slacks_init(view, run->model, run->phi, leniency, NULL) != LPMAP_OK)
        run->memory.failed = true;
    return !run->memory.failed;
}

static size_t later(const lpmap_run *run, size_t at_least) {
    return lpmap_run_iteration(run) + max_size(at_least, lpmap_run_iteration(run) / 8);
}

bool gap_is_closed(lpmap_run *run, stopping *state) {
    const double rounding = 256 * ROUNDOFF * (run->best_magnitude + fabs(run->bound));
    if (isinf(run->best_energy) || lpmap_run_iteration(run) < state->next_proof ||
        !(run->best_energy - run->bound <= rounding + 1e-9 * run->model->fine_cost))
        return false;
    state->next_proof = later(run, 1);
    slacks view;
    const bool closed = look_at_phi(run, &view, 0) && slacks_prove_optimal(&view, run->best);
    slacks_free(&view);
    return closed;
}

bool bound_proves_infeasible(lpmap_run *run, stopping *state) {
    if (isfinite(run->best_energy))
        return false;
    if (!state->has_ceiling) {
        double magnitude;
        state->ceiling = run->model->constant + model_energy_ceiling(run->model, &magnitude);
        state->has_ceiling = true;
    }
    if (!(run->bound > state->ceiling))
        return false;
    slacks view;
    const bool proved = look_at_phi(run, &view, 0) && slacks_prove_infeasible(&view);
    slacks_free(&view);
    return proved;
}

/* The greatest labels are optimal on a submodular model; the search serves all other ties. */
static void round_fixed_point(lpmap_run *run, domains *tight) {
    domains_greatest_labels(tight, run->labeling);
    lpmap_offer_labeling(run, run->labeling);
    search_within(run, tight, 10 * model_entry_count(run->model));
}

static bool is_fixed_point(lpmap_run *run, double epsilon) {
    slacks view;
    domains tight;
    run_complete_phi(run);
    /* The rounding of a phi that has run away would make every entry look tight. */
    if (check_phi(run->model, run->phi, largest_useful_phi(run->model), NULL) != LPMAP_OK ||
        !look_at_phi(run, &view, 16 * ROUNDOFF))
        return false;
    if (domains_init(&tight, run->model, NULL) != LPMAP_OK)
        run->memory.failed = true;
    const bool consistent = !run->memory.failed && domains_restrict(&tight, &view, epsilon);
    if (consistent)
        round_fixed_point(run, &tight);
    domains_free(&tight);
    slacks_free(&view);
    return consistent;
}

/* A flat bound is not enough: it can stay flat for many iterations, and then rise again. */
bool has_stalled(lpmap_run *run, stopping *state) {
    const lpmap_model *model = run->model;
    if (lpmap_run_iteration(run) < state->next_window)
        return false;
    const double room =
        lesser(run->best_energy - run->bound, (double)term_count(model) * model->typical_cost);
    const bool flat = state->next_window > 0 &&
                      run->bound - state->window_bound <=
                          STALL_GAIN * greater(room, 0) + 4 * ROUNDOFF * fabs(run->bound);
    state->window_bound = run->bound;
    state->next_window = flat ? later(run, WINDOW) : lpmap_run_iteration(run) + WINDOW;
    return flat && is_fixed_point(run, STALL_EPSILON * model->typical_cost);
}

bool has_reached(lpmap_run *run, double bound) {
    if (run->bound >= bound)
        run_settle_bound(run);
    return greater(run->lower, run->bound) >= bound;
}

void confirm_bound(lpmap_run *run) {
    const lpmap_model *model = run->model;
    if (!has_wide_range(model))
        return;
    slacks view;
    if (look_at_phi(run, &view, -4 * wide_sum_error(term_count(model) + LPMAP_MAX_ARITY, 1))) {
        const double sure = slacks_bound(&view);
        const double most = sure + NEGLIGIBLE_EXCESS * (fabs(sure) + model->typical_cost);
        run->bound = run->bound > most ? sure : run->bound;
        run->lower = run->lower > most ? sure : run->lower;
    }
    slacks_free(&view);
}
