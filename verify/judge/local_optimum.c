/* Checks that no change of one variable improves a labeling. */
#include "verify/judge/judge.h"

#include <string.h>

/* The costs that depend on one variable. */
typedef struct neighbourhood {
    wide_sum finite;
    double magnitude;
    size_t forbidden;
} neighbourhood;

static void add_term(neighbourhood *around, const lpmap_model *model, size_t term,
                     const size_t *labeling) {
    const double cost = term_cost(model, term, term_entry(model, term, labeling));
    around->forbidden += isinf(cost) != 0;
    if (isfinite(cost)) {
        sum_add(&around->finite, cost);
        around->magnitude += fabs(cost);
    }
}

static neighbourhood costs_around(const lpmap_model *model, size_t variable,
                                  const size_t *labeling) {
    neighbourhood around = {0};
    add_term(&around, model, variable, labeling);
    FOR_EACH_LINK (link, model, variable)
        add_term(&around, model, factor_term(model, link->factor), labeling);
    return around;
}

/* A labeling that is forbidden is improved only by one that is not. */
static double gain_between(const neighbourhood *now, const neighbourhood *then, size_t forbidden) {
    if (then->forbidden > 0 || now->forbidden < forbidden)
        return 0;
    return forbidden > 0 ? INFINITY : sum_difference(now->finite, then->finite);
}

/* The solver may compare whole energies, and so have their rounding. */
static void check_variable(lpmap_judge *judge, size_t variable, size_t forbidden, double loose) {
    const lpmap_model *model = judge->model;
    size_t *labeling = judge->scratch;
    const neighbourhood now = costs_around(model, variable, labeling);
    for (size_t a = 0; a < label_count(model, variable); a++) {
        labeling[variable] = a;
        const neighbourhood then = costs_around(model, variable, labeling);
        const double gain = gain_between(&now, &then, forbidden);
        const double degree = (double)lpmap_degree(model, variable);
        const double tight = (judge->scale->relative + ROUNDOFF * degree) * now.magnitude +
                             NIL_SHARE * model->fine_cost;
        const lpmap_claim_state state = weigh(gain, gain, (tolerance){tight, tight + loose});
        if (state != LPMAP_CLAIM_CONFIRMED)
            rule_missed(judge->ruled, state,
                        judge_finding(judge, LPMAP_CHECK_CONVERGED, variable, 0, gain),
                        "the labeling is called a local optimum, but label %zu in place of %zu at "
                        "node %zu lowers its energy by %.3g",
                        a, judge->last[variable], variable, gain);
    }
    labeling[variable] = judge->last[variable];
}

void judge_see_local_optimum(lpmap_judge *judge) {
    const lpmap_model *model = judge->model;
    if (!judge->last_is_valid) {
        rule_refuted(judge->ruled, judge_finding(judge, LPMAP_CHECK_CONVERGED, LPMAP_NONE, 0, NAN),
                     "a labeling is called a local optimum, but none was shown");
        return;
    }
    neighbourhood whole = {0};
    for (size_t term = 0; term < term_count(model); term++)
        add_term(&whole, model, term, judge->last);
    const double loose = 2 * judge_energy_rounding(judge, judge->last);
    memcpy(judge->scratch, judge->last, model->variable_count * sizeof *judge->last);
    for (size_t i = 0; i < model->variable_count && isfinite(model->constant); i++)
        check_variable(judge, i, whole.forbidden, loose);
    rule_confirmed(judge->ruled, LPMAP_CHECK_CONVERGED,
                   "no change of one variable improves the labeling");
}
