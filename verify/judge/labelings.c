/* Checks a labeling: its range, its claimed energy, and its optimality where that is claimed. */
#include "verify/judge/judge.h"

#include <string.h>

/* The solver may have summed theta^phi in place of theta. */
static double rounding_of_phi(const lpmap_judge *judge, const size_t *labeling) {
    double total = 0;
    for (size_t i = 0; judge->book && i < judge->model->variable_count; i++)
        total += 2 * ledger_allowance(judge->book, i, labeling[i]);
    return total;
}

double judge_energy_rounding(const lpmap_judge *judge, const size_t *labeling) {
    const double magnitude = energy_magnitude(judge->model, labeling) + judge->scale->constant;
    return isfinite(magnitude)
               ? energy_rounding(judge->scale, magnitude) + rounding_of_phi(judge, labeling)
               : 0;
}

/* The energy is the judge's own, so only a wrong truth fails this. */
static void check_energy_over_truth(lpmap_judge *judge, const size_t *labeling, double energy) {
    const lpmap_truth *truth = judge->truth;
    const double at_most = energy + judge_energy_rounding(judge, labeling);
    const bool is_under_lp = at_most < truth->lp.lower;
    if (!is_under_lp && !(truth->map_known && at_most < truth->map))
        return;
    const double least = is_under_lp ? truth->lp.lower : truth->map;
    const number_pair shown = apart(energy, least, 12);
    rule_refuted(judge->ruled,
                 judge_finding(judge, LPMAP_CHECK_WEAK_DUALITY, LPMAP_NONE, least, energy),
                 "the energy %s is under the %s optimum, %s", shown.first,
                 is_under_lp ? "LP" : "MAP", shown.second);
}

static void keep_as_best(lpmap_judge *judge) {
    memcpy(judge->best, judge->last, judge->model->variable_count * sizeof *judge->best);
    judge->best_energy = judge->last_energy;
    check_energy_over_truth(judge, judge->best, judge->best_energy);
    if (!is_refuted(judge->ruled, LPMAP_CHECK_WEAK_DUALITY)) {
        bound_claim highest = judge->docket->bound;
        highest.step = judge_step(judge);
        refute_bound(judge->ruled, &highest, judge->best_energy, "the energy of its own labeling");
    }
}

void judge_see_labeling(lpmap_judge *judge, const size_t *labeling) {
    const lpmap_model *model = judge->model;
    const size_t invalid = labeling_first_invalid(model, labeling);
    judge->last_is_valid = invalid == LPMAP_NONE;
    if (!judge->last_is_valid) {
        const size_t labels = label_count(model, invalid);
        rule_refuted(judge->ruled,
                     judge_finding(judge, LPMAP_CHECK_CLAIMED_ENERGY, invalid, (double)labels - 1,
                                   (double)(ptrdiff_t)labeling[invalid]),
                     "the labeling gives node %zu the label %td, but its labels are 0 to %zu",
                     invalid, (ptrdiff_t)labeling[invalid], labels - 1);
        return;
    }
    rule_confirmed(judge->ruled, LPMAP_CHECK_CLAIMED_ENERGY,
                   "every labeling is in range, and has the energy that was claimed for it");
    memcpy(judge->last, labeling, model->variable_count * sizeof *labeling);
    judge->last_energy = lpmap_energy(model, labeling);
    if (!judge->has_labeling ||
        is_cheaper(model, labeling, judge->last_energy, judge->best, judge->best_energy))
        keep_as_best(judge);
    judge->has_labeling = true;
}

/* Costs that are changed in place drift with each step, which only phi would let us follow. */
static double unseen_drift(const lpmap_judge *judge, double magnitude) {
    const yardstick *scale = judge->scale;
    const double size = magnitude + scale->terms * lesser(scale->typical, scale->largest);
    return judge_follows_phi(judge) ? 0 : ROUNDOFF * (double)judge->steps * size;
}

void judge_see_energy(lpmap_judge *judge, double claim) {
    const double energy = judge->last_energy;
    const finding what =
        judge_finding(judge, LPMAP_CHECK_CLAIMED_ENERGY, LPMAP_NONE, energy, claim);
    if (claim == energy)
        return;
    if (!judge->last_is_valid) {
        rule_refuted(judge->ruled, what, "the energy %.12g is claimed, but for no labeling", claim);
        return;
    }
    const double magnitude = isinf(energy) ? energy : energy_magnitude(judge->model, judge->last);
    const double rounding =
        judge_energy_rounding(judge, judge->last) + unseen_drift(judge, magnitude);
    const double miss = fabs(claim - energy);
    const lpmap_claim_state state =
        weigh(miss, miss, tolerance_for_value(judge->scale, magnitude, rounding));
    if (state == LPMAP_CLAIM_CONFIRMED)
        return;
    const number_pair shown = apart(claim, energy, 12);
    rule_missed(judge->ruled, state, what,
                "the claimed energy is %s, but the labeling's is %s: off by %.3g", shown.first,
                shown.second, claim - energy);
}

/* What is known already refutes the claim in its own step; the rest waits on the docket. */
void judge_see_optimum(lpmap_judge *judge, const char *word) {
    const optimum_claim claim = {
        .check = LPMAP_CHECK_OPTIMAL_LABELING,
        .word = word,
        .labeling = judge->last_is_valid ? judge->last : NULL,
        .step = judge_step(judge),
        .rounding_of_phi = judge->last_is_valid ? rounding_of_phi(judge, judge->last) : 0};
    if (!refute_optimum_by_truth(judge->docket, judge->ruled, &claim, judge->truth) &&
        judge->has_labeling)
        refute_optimum(judge->docket, judge->ruled, &claim, judge->best,
                       "that of an earlier labeling of its own");
    docket_add_optimum(judge->docket, claim);
}
