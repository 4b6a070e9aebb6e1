/* TRW-S, and SRMP on larger factors: a variable receives from the factors that have an earlier
 * variable, and sends to those that have a later one. An iteration is a pass in each direction.
 * Where it can, a pass runs on packed phi, which gives the same bits as these steps. */
#include "solvers/builtin.h"
#include "solvers/packing.h"
#include "solvers/rounding.h"
#include "solvers/schedule.h"

static void plan_step(const lpmap_model *model, size_t variable, bool forward, schedule *step) {
    const size_t degree = lpmap_degree(model, variable);
    size_t sends = 0;
    for (size_t k = 0; k < degree; k++) {
        const lpmap_link *link = lpmap_variable_link(model, variable, k);
        const bool has_lower = link->position > 0;
        const bool has_higher = link->position + 1 < factor_arity(model, link->factor);
        step->receive[k] = forward ? has_lower : has_higher;
        step->weights[k] = forward ? has_higher : has_lower;
        sends += step->weights[k] > 0;
    }
    for (size_t k = 0; k < degree; k++)
        step->weights[k] /= (double)max_size(sends, degree - sends);
}

/* Each factor's last visitor takes its minimum away, so the nodes' minima sum to D(phi). */
static double pass(lpmap_run *run, bool forward, schedule *step) {
    if (run->packed)
        return packed_pass(run->packed);
    const size_t count = run->model->variable_count;
    wide_sum bound = {run->model->constant, 0};
    for (size_t visited = 0; visited < count; visited++) {
        const size_t i = forward ? visited : count - 1 - visited;
        plan_step(run->model, i, forward, step);
        lpmap_collect(run, i, step->receive);
        sum_add(&bound, lpmap_distribute(run, i, step->weights));
    }
    return sum_value(bound);
}

/* Part I of the next pass, which makes both ends of a packed edge known. Unpacked runs take it at
 * the same moments, so that all end alike. */
static void complete_phi(lpmap_run *run, void *state) {
    schedule *step = state;
    if (run->packed)
        unpack_phi(run);
    for (size_t i = 0; i < run->model->variable_count; i++) {
        plan_step(run->model, i, true, step);
        lpmap_collect(run, i, step->receive);
    }
    run_claim_node_minima(run);
    lpmap_end_step(run, "the bound", LPMAP_NONE);
}

static void *start(lpmap_run *run) {
    run->packed = pack_phi(run);
    if (run->packed)
        run->stored = (message_store){packed_phi, run->packed};
    return schedule_new(run);
}

/* A pass changes no phi that its own rounding has yet to read, so the rounding can go first. */
static void iterate(lpmap_run *run, void *step) {
    const lpmap_model *model = run->model;
    const size_t interval = rounding_interval(model);
    const bool rounds = lpmap_run_iteration(run) % interval == 0;
    if (interval == 1)
        round_along(run, true);
    pass(run, true, step);
    if (rounds)
        round_along(run, false);
    if (run->packed && run->ends_with_phi) {
        unpack_phi(run);
        run->packed = NULL;
        run->stored = (message_store){0};
    }
    lpmap_claim_bound(run, pass(run, false, step));
    run->owes_rounding = !rounds;
    if (model->max_arity == 2)
        run->completion = (phi_completion){.complete = complete_phi, .state = step};
}

const lpmap_solver trws_solver = {.name = "trws",
                                  .is_exact_on = model_is_chain,
                                  .start = start,
                                  .iterate = iterate,
                                  .forbids_huge_costs = true,
                                  .has_fast_path = model_is_pairwise,
                                  .single = &trws_single_solver};
