/* Correct steps, and what goes wrong in the bound, the stopping rule and the labeling. */
#include "faulty.h"

#include <math.h>

static double bound_now(lpmap_run *run) {
    const lpmap_model *model = lpmap_run_model(run);
    double bound = makes(run, CONSTANT_OMITTED) ? 0 : lpmap_constant(model);
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        if (lpmap_degree(model, i) > 0 || !makes(run, ISOLATED_NODES_OMITTED))
            bound += least_value(lpmap_node_costs(run, i), lpmap_label_count(model, i));
    for (size_t f = 0; f < lpmap_factor_count(model); f++) {
        const lpmap_link *link = lpmap_factor_link(model, f, 0);
        double message[MOST_LABELS];
        lpmap_message(run, link, message);
        bound += least_value(message, lpmap_label_count(model, link->variable));
    }
    if (makes(run, FLOAT_BOUND))
        return (float)bound;
    return makes(run, BOUND_TOO_HIGH) ? bound + 1e-6 : bound;
}

/* Walks round the labels until none is cheaper. */
static size_t cheapest_label(const lpmap_run *run, size_t variable) {
    const size_t labels = lpmap_label_count(lpmap_run_model(run), variable);
    const double *costs = lpmap_node_costs(run, variable);
    volatile size_t best = 0;
    for (size_t step = 1; step < labels; step++) {
        const size_t a = (best + step) % labels;
        if (makes(run, HANG_ON_TIES) ? costs[a] <= costs[best] : costs[a] < costs[best]) {
            best = a;
            step = 0;
        }
    }
    return best;
}

void faulty_claims(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    const double before = bound_now(run);
    for (size_t f = 0; f < lpmap_factor_count(model); f++)
        lpmap_mplp_step(run, f);
    const double after = bound_now(run);
    lpmap_claim_bound(run, makes(run, STALE_BOUND) ? before : after);
    if (makes(run, FALSE_CONVERGED) && after - before < 1e-3)
        lpmap_claim_converged(run, NAN);
    size_t labeling[MOST_NODES];
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        labeling[i] = cheapest_label(run, i) + makes(run, ONE_BASED_LABELS);
    lpmap_offer_labeling(run, labeling);
}
