#include "solvers/answers.h"

#include "solvers/rounding.h"

enum { MIN_ROUNDING_INTERVAL = 5, MAX_NOISY_SWEEPS = 200, MAX_NOISY_WORK = 30000000 };
enum { SEARCH_PASSES = 20, PATIENT_SEARCH_WORK = 5000000 };

static bool rounding_is_due(const lpmap_run *run) {
    const size_t interval = rounding_interval(run->model), iteration = lpmap_run_iteration(run);
    if (interval > MIN_ROUNDING_INTERVAL)
        return iteration == 1 || iteration % interval == 0;
    return iteration < MIN_ROUNDING_INTERVAL || iteration % MIN_ROUNDING_INTERVAL == 0;
}

void round_if_due(lpmap_run *run) {
    if (rounding_is_due(run))
        round_in_order(run);
}

static void round_now(lpmap_run *run, bool rounds_itself) {
    if (!rounds_itself && !rounding_is_due(run))
        round_in_order(run);
    if (run->owes_rounding)
        round_along(run, true);
    run->owes_rounding = false;
}

static void search_for_finite_labeling(lpmap_run *run, bool patiently) {
    run_complete_phi(run);
    domains live;
    if (domains_init(&live, run->model, NULL) == LPMAP_OK)
        search_within(run, &live,
                      SEARCH_PASSES * model_entry_count(run->model) +
                          (patiently ? PATIENT_SEARCH_WORK : 0));
    else
        run->memory.failed = true;
    domains_free(&live);
}

static bool is_power_of_ten(size_t number) {
    while (number % 10 == 0)
        number /= 10;
    return number == 1;
}

static bool needs_search(const lpmap_run *run) {
    return run->searches_locally && !run->searches_itself;
}

void improve_answer(lpmap_run *run, bool rounds_itself) {
    const size_t iteration = lpmap_run_iteration(run);
    if (is_milestone(iteration))
        round_now(run, rounds_itself);
    if (!needs_search(run))
        return;
    if (is_milestone(iteration) && isinf(run->last_offered_energy))
        search_for_finite_labeling(run, isinf(run->best_energy) && is_power_of_ten(iteration));
    if (run->offer_is_new)
        improve_locally(run, run->offered, 0);
    run->offer_is_new = false;
}

void make_last_effort(lpmap_run *run, bool rounds_itself, bool at_rest, stopping *state) {
    if (!rounds_itself)
        round_in_order(run);
    round_now(run, true);
    if (!needs_search(run))
        return;
    if (isinf(run->best_energy))
        search_for_finite_labeling(run, true);
    improve_locally(run, run->has_offer ? run->offered : run->best, 0);
    state->next_proof = 0;
    if (at_rest && !gap_is_closed(run, state))
        improve_locally(run, run->best,
                        min_size(MAX_NOISY_SWEEPS, MAX_NOISY_WORK / (run->model->phi_size + 1)));
}
