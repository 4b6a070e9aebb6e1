/* TRW-S, and SRMP on larger factors: a variable receives from the factors that have an earlier
 * variable, and sends to those that have a later one. An iteration is a pass in each direction. */
#include "solvers/builtin.h"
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
    const size_t count = run->model->variable_count;
    wide_sum bound = {run->model->constant, 0};
    clear_labeling(run->model, run->labeling);
    for (size_t visited = 0; visited < count; visited++) {
        const size_t i = forward ? visited : count - 1 - visited;
        plan_step(run->model, i, forward, step);
        lpmap_collect(run, i, step->receive);
        run->labeling[i] = lpmap_round_variable(run, i, run->labeling);
        sum_add(&bound, lpmap_distribute(run, i, step->weights));
    }
    lpmap_offer_labeling(run, run->labeling);
    return sum_value(bound);
}

static void iterate(lpmap_run *run, void *step) {
    pass(run, true, step);
    lpmap_claim_bound(run, pass(run, false, step));
}

const lpmap_solver trws_solver = {
    .name = "trws", .is_exact_on = model_is_chain, .start = schedule_new, .iterate = iterate};
