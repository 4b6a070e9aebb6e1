/* An edge's message, and what goes wrong in computing it. */
#include "faulty.h"

#include <math.h>

static double read_table(const lpmap_run *run, const lpmap_link *link, size_t near, size_t far) {
    const lpmap_model *model = lpmap_run_model(run);
    const size_t *scope = lpmap_factor_scope(model, link->factor);
    const size_t rows = lpmap_label_count(model, scope[0]);
    const size_t columns = lpmap_label_count(model, scope[1]);
    if (makes(run, TRANSPOSED_TABLE) && link->position == 1 && rows == columns)
        return edge_cost(model, link, far, near);
    const size_t row = link->position ? far : near, column = link->position ? near : far;
    const size_t entry = row * (makes(run, WRONG_STRIDE) ? rows : columns) + column;
    const size_t labels[] = {entry / columns % rows, entry % columns};
    const double cost = lpmap_factor_cost(model, link->factor, labels);
    return makes(run, FORBIDDEN_AS_ZERO) && isinf(cost) ? 0 : cost;
}

static size_t labels_visited(const lpmap_run *run, size_t labels) {
    enum { LANES = 8 };
    if (makes(run, VECTOR_TAIL_DROPPED) && labels > LANES)
        return labels - labels % LANES;
    return makes(run, LAST_LABEL_SKIPPED) && labels > 1 ? labels - 1 : labels;
}

static double min_marginal(const lpmap_run *run, const lpmap_link *link, size_t a) {
    const lpmap_model *model = lpmap_run_model(run);
    const lpmap_link *far = far_link(model, link);
    const double *near_phi = lpmap_get_phi(run, link), *far_phi = lpmap_get_phi(run, far);
    double least = makes(run, MIN_STARTS_AT_ZERO) ? 0 : NAN; /* fmin and fmax ignore NaN */
    for (size_t b = 0; b < labels_visited(run, lpmap_label_count(model, far->variable)); b++) {
        double cost = read_table(run, link, a, b);
        if (!makes(run, MESSAGE_FROM_THETA))
            cost -= near_phi[a] + (makes(run, FAR_PHI_ADDED) ? -far_phi[b] : far_phi[b]);
        if (!lpmap_label_is_dead(model, far->variable, b))
            least = makes(run, MAX_FOR_MIN) ? fmax(least, cost) : fmin(least, cost);
    }
    return least;
}

void faulty_message(lpmap_run *run, const lpmap_link *link, double *message) {
    const size_t labels = lpmap_label_count(lpmap_run_model(run), link->variable);
    for (size_t a = 0; a < labels; a++)
        message[a] = min_marginal(run, link, a);
    if (!makes(run, NAN_WITH_ONE_LABEL))
        return;
    double total = 0; /* taking a constant off a message is harmless, if it is a number */
    for (size_t a = 1; a < labels; a++)
        total += message[a];
    for (size_t a = 0; a < labels; a++)
        message[a] -= total / (double)(labels - 1);
}
