/* Checks a labeling: its range, its claimed energy, and its optimality where that is owed. */
#include "verify/judge.h"

#include <string.h>

/* The solver may have summed theta^phi in place of theta. */
static double energy_tolerance(const lpmap_judge *judge, const size_t *labeling, double constant) {
    const lpmap_model *model = judge->model;
    const double magnitude = energy_magnitude(model, labeling) + fabs(constant);
    if (!isfinite(magnitude))
        return 0;
    return (judge->precision + ROUNDOFF * (double)term_count(model)) * magnitude +
           judge->noise * (double)term_count(model) +
           2 * ledger_labeling_allowance(&judge->book, labeling);
}

double judge_energy_tolerance(const lpmap_judge *judge, const size_t *labeling) {
    return energy_tolerance(judge, labeling, judge->model->constant);
}

/* Only a wrong LP fails the first of these: the energy is the judge's own. */
static void check_energy_over_bounds(lpmap_judge *judge, const size_t *labeling, double energy) {
    const double lower = judge->truth->lp.lower, claim = judge->highest_claim;
    const double at_most = energy + judge_energy_tolerance(judge, labeling);
    if (at_most < lower)
        judge_flag(judge, (finding){LPMAP_CHECK_WEAK_DUALITY, LPMAP_NONE, lower, energy},
                   "the energy %.12g is under the LP optimum, %.12g", energy, lower);
    else if (at_most < claim)
        judge_flag(judge, (finding){LPMAP_CHECK_WEAK_DUALITY, LPMAP_NONE, claim, energy},
                   "the energy %.12g is under a bound that was claimed, %.12g", energy, claim);
}

void judge_see_labeling(lpmap_judge *judge, const size_t *labeling) {
    const lpmap_model *model = judge->model;
    const size_t bytes = model->variable_count * sizeof *labeling;
    const size_t invalid = labeling_first_invalid(model, labeling);
    judge->last_is_valid = invalid == LPMAP_NONE;
    if (!judge->last_is_valid) {
        const size_t labels = label_count(model, invalid);
        judge_flag(judge,
                   (finding){LPMAP_CHECK_CLAIMED_ENERGY, invalid, (double)labels - 1,
                             (double)(ptrdiff_t)labeling[invalid]},
                   "the labeling gives node %zu the label %td, but its labels are 0 to %zu",
                   invalid, (ptrdiff_t)labeling[invalid], labels - 1);
        return;
    }
    memcpy(judge->last, labeling, bytes);
    judge->last_energy = lpmap_energy(model, labeling);
    if (!judge->has_labeling ||
        is_cheaper(model, labeling, judge->last_energy, judge->best, judge->best_energy)) {
        memcpy(judge->best, labeling, bytes);
        judge->best_energy = judge->last_energy;
        check_energy_over_bounds(judge, labeling, judge->last_energy);
    }
    judge->has_labeling = true;
}

/* Costs that are changed in place drift with each step, which only phi would let us follow. */
static double unseen_drift(const lpmap_judge *judge) {
    const lpmap_model *model = judge->model;
    const double magnitude =
        energy_magnitude(model, judge->last) +
        (double)term_count(model) * lesser(model->typical_cost, model->largest_cost);
    return judge_follows_phi(judge) || !isfinite(magnitude)
               ? 0
               : ROUNDOFF * (double)judge->steps * magnitude;
}

void judge_see_energy(lpmap_judge *judge, double claim) {
    const double energy = judge->last_energy;
    const finding wrong = {LPMAP_CHECK_CLAIMED_ENERGY, LPMAP_NONE, energy, claim};
    if (claim == energy)
        return;
    if (!judge->last_is_valid)
        judge_flag(judge, wrong, "the energy %.12g is claimed, but for no labeling", claim);
    else if (!(fabs(claim - energy) <=
               judge_energy_tolerance(judge, judge->last) + unseen_drift(judge)))
        judge_flag(judge, wrong,
                   "the claimed energy is %.12g, but the labeling's is %.12g: off by %.3g", claim,
                   energy, claim - energy);
}

/* The term in which the labeling loses the most against an optimal one. */
static size_t dearest_term(const lpmap_model *model, const size_t *labeling,
                           const size_t *optimal) {
    size_t dearest = LPMAP_NONE;
    double most = 0;
    for (size_t term = 0; term < term_count(model); term++) {
        const double loss = term_cost(model, term, term_entry(model, term, labeling)) -
                            term_cost(model, term, term_entry(model, term, optimal));
        if (loss > most) {
            most = loss;
            dearest = term;
        }
    }
    return dearest;
}

/* Where MAP is unknown, the LP's labeling can still refute the claim. The constant has no part in
 * the choice of a labeling, so it excuses nothing. */
void judge_see_exact(lpmap_judge *judge) {
    const lpmap_model *model = judge->model;
    const lpmap_truth *truth = judge->truth;
    const size_t *rival = truth->map_labeling ? truth->map_labeling : truth->lp.labeling;
    const double to_beat = truth->map_labeling ? truth->map : judge->rounded_lp_energy;
    judge->claims_exact = true;
    if (!rival || isinf(to_beat))
        return;
    const double energy = judge->last_is_valid ? judge->last_energy : INFINITY;
    if (isfinite(energy) &&
        energy_difference(model, judge->last, rival, NULL) <=
            energy_tolerance(judge, judge->last, 0) + energy_tolerance(judge, rival, 0))
        return;
    judge_flag(judge,
               (finding){LPMAP_CHECK_OPTIMAL_LABELING, dearest_term(model, judge->last, rival),
                         to_beat, energy},
               "the method is exact on this model, but its energy is %.12g and %s %.12g", energy,
               truth->map_labeling ? "the optimum" : "that of the LP's labeling", to_beat);
}

/* Only a labeling at the LP's optimum can have zero slack, under any phi. */
void judge_check_optimal_without_phi(lpmap_judge *judge) {
    const double lp = judge->truth->lp.upper, energy = judge->last_energy;
    judge_see_exact(judge);
    if (!judge->traits.tighter && judge->last_is_valid &&
        energy - judge_energy_tolerance(judge, judge->last) > lp + 4 * ROUNDOFF * fabs(lp))
        judge_flag(judge, (finding){LPMAP_CHECK_SLACKNESS, LPMAP_NONE, lp, energy},
                   "the labeling is said to have zero slack, but is %.3g above the LP optimum",
                   energy - lp);
}
