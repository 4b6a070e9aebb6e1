#include "verify/judge/docket.h"

#include "model/upper_bound.h"
#include "verify/judge/optimality.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

lpmap_docket *docket_new(const lpmap_model *model) {
    lpmap_docket *docket = allocate(1, sizeof *docket + model->variable_count * sizeof(size_t));
    if (!docket)
        return NULL;
    docket->model = model;
    docket->bound.value = docket->lower.value = docket->highest_dual = -INFINITY;
    docket->persistency.floor = -INFINITY;
    docket->links = regions_new(model);
    if (docket->links)
        return docket;
    free(docket);
    return NULL;
}

void docket_free(lpmap_docket *docket) {
    if (!docket)
        return;
    regions_free(docket->links);
    free(docket->persistency.items);
    free(docket->persistency.is_excluded);
    free(docket->persistency.survivor);
    free(docket);
}

typedef struct rival_name {
    char text[160];
} rival_name;

static rival_name name_best(const lpmap_truth *truth, const char *if_optimal, const char *before) {
    rival_name name;
    snprintf(name.text, sizeof name.text, "%s%s", truth->map_known ? if_optimal : before,
             truth->map_known ? "" : truth->best_source);
    return name;
}

/* The greatest lower bound on MAP that is known. */
static double floor_of_map(const lpmap_truth *truth) {
    if (truth->map_known)
        return truth->map;
    const double lp = truth->lp.status == LPMAP_LP_LIMIT ? truth->lp.lower : truth->lp.optimum;
    return truth->has_proved_bound ? greater(lp, truth->proved_bound) : lp;
}

bool lpmap_has_no_solution(const lpmap_model *model, const lpmap_truth *truth) {
    return truth->map_known ? !lpmap_is_under_bound(model, truth->map)
                            : leaves_no_solution(model, floor_of_map(truth));
}

void rule_map_unknown(const lpmap_model *model, rulings *ruled, finding what, const char *claim,
                      const lpmap_truth *truth) {
    const number_pair shown = apart(floor_of_map(truth), lpmap_best_energy(model, truth), 12);
    rule_undecided(ruled, what, LPMAP_NEEDS_MAP, "%s, and MAP is only known to be from %s to %s",
                   claim, shown.first, shown.second);
}

/* ---- A bound ---- */

void docket_add_bound(lpmap_docket *docket, bound_claim claim, bool needs_map) {
    docket->bound_needs_map |= needs_map;
    if (claim.value > docket->bound.value)
        docket->bound = claim;
}

static bool is_no_ceiling(const bound_claim *claim, double ceiling) {
    return claim->bounded && !isnan(ceiling) && !lpmap_is_under_bound(claim->bounded, ceiling);
}

bool is_within_tight_of(const bound_claim *claim, double ceiling) {
    return is_no_ceiling(claim, ceiling) || claim->value <= ceiling + claim->allowed.tight;
}

void rule_bound_above(rulings *ruled, lpmap_claim_state state, const bound_claim *claim,
                      double ceiling, const char *name) {
    const number_pair shown = apart(claim->value, ceiling, 12);
    rule_missed(ruled, state,
                (finding){LPMAP_CHECK_WEAK_DUALITY, claim->step, LPMAP_NONE, ceiling, claim->value},
                "the bound %s is above %s, %s, by %.3g", shown.first, name, shown.second,
                claim->value - ceiling);
}

static bool is_loosely_above(const bound_claim *claim, double ceiling) {
    return !is_no_ceiling(claim, ceiling) &&
           claim->value - claim->allowed.loose > ceiling + 4 * ROUNDOFF * fabs(ceiling);
}

bool refute_bound(rulings *ruled, const bound_claim *claim, double ceiling, const char *name) {
    const bool refuted = is_loosely_above(claim, ceiling);
    if (refuted)
        rule_bound_above(ruled, LPMAP_CLAIM_REFUTED, claim, ceiling, name);
    return refuted;
}

bool refute_bound_by_truth(rulings *ruled, const bound_claim *claim, const lpmap_truth *truth,
                           double best_energy) {
    return is_loosely_above(claim, best_energy) &&
           refute_bound(ruled, claim, best_energy,
                        name_best(truth, "the MAP optimum", "the energy of ").text);
}

void decide_bound(const lpmap_docket *docket, const bound_claim *claim, bool needs_map,
                  const lpmap_truth *truth, rulings *ruled) {
    if (is_refuted(ruled, LPMAP_CHECK_WEAK_DUALITY) ||
        refute_bound_by_truth(ruled, claim, truth, lpmap_best_energy(docket->model, truth)) ||
        !needs_map)
        return;
    char words[64];
    snprintf(words, sizeof words, "the bound %.17g is claimed", claim->value);
    if (is_within_tight_of(claim, floor_of_map(truth)))
        rule_confirmed(ruled, LPMAP_CHECK_WEAK_DUALITY, "no bound is above MAP");
    else if (truth->map_known)
        rule_bound_above(ruled, LPMAP_CLAIM_UNDECIDED, claim, truth->map, "the MAP optimum");
    else
        rule_map_unknown(docket->model, ruled,
                         (finding){.check = LPMAP_CHECK_WEAK_DUALITY, .step = claim->step}, words,
                         truth);
}

/* ---- A labeling that is called optimal ---- */

double energy_of(const lpmap_model *model, const size_t *labeling) {
    return labeling ? lpmap_energy(model, labeling) : INFINITY;
}

void docket_add_optimum(lpmap_docket *docket, optimum_claim claim) {
    const lpmap_model *model = docket->model;
    const optimum_claim *kept = &docket->optimum;
    if (kept->word && !is_cheaper(model, kept->labeling, energy_of(model, kept->labeling),
                                  claim.labeling, energy_of(model, claim.labeling)))
        return;
    docket->optimum = claim;
    if (claim.labeling)
        docket->optimum.labeling =
            memcpy(docket->labels, claim.labeling, model->variable_count * sizeof(size_t));
}

/* The constant has no part in the choice of a labeling, so it excuses nothing. Nor do costs that
 * both labelings pay confirm anything, unless the solver has declared that they cost it digits. */
loss measure_loss(const lpmap_docket *docket, const optimum_claim *claim, const size_t *rival) {
    const lpmap_model *model = docket->model;
    const bool has_rival = isfinite(energy_of(model, rival));
    if (isinf(energy_of(model, claim->labeling)))
        return (loss){.excess = has_rival ? INFINITY : 0};
    const size_t *other = has_rival ? rival : claim->labeling;
    const double own = energy_magnitude(model, claim->labeling);
    const double others = energy_magnitude(model, other), magnitude = lesser(own, others);
    const yardstick scale = without_constant(docket->scale);
    double differing;
    loss found = {.excess = energy_difference(model, claim->labeling, other, &differing)};
    const double nil = nil_slack(model, 0, magnitude);
    const double rounding = energy_rounding(&scale, own) + energy_rounding(&scale, others) +
                            2 * claim->rounding_of_phi + nil;
    found.allowed.loose = tolerance_for_value(&scale, greater(own, others), rounding).loose;
    const double declared = PRECISION_MARGIN * scale.declared * (magnitude + scale.ordinary);
    const double rounded = ROUNDOFF * (ROUNDINGS_PER_UPDATE + scale.terms) * differing;
    found.allowed.tight = lesser(tight_for_value(&scale, magnitude), declared + rounded + nil);
    return found;
}

/* The term in which the labeling loses the most against a better one. */
static size_t costliest_term(const lpmap_model *model, const size_t *labeling,
                             const size_t *better) {
    size_t costliest = LPMAP_NONE;
    double most = 0;
    for (size_t term = 0; labeling && term < term_count(model); term++) {
        const double lost = term_cost(model, term, term_entry(model, term, labeling)) -
                            term_cost(model, term, term_entry(model, term, better));
        if (lost > most) {
            most = lost;
            costliest = term;
        }
    }
    return costliest;
}

static void rule_beaten(const lpmap_model *model, rulings *ruled, lpmap_claim_state state,
                        const optimum_claim *claim, const size_t *rival, const char *name) {
    const double energy = energy_of(model, claim->labeling), to_beat = energy_of(model, rival);
    const finding what = {claim->check, claim->step, costliest_term(model, claim->labeling, rival),
                          to_beat, energy};
    const number_pair shown = apart(energy, to_beat, 12);
    if (!claim->labeling)
        rule_missed(ruled, state, what, "a labeling is %s, but none was shown", claim->word);
    else if (energy == to_beat)
        rule_missed(ruled, state, what, "the labeling is %s, but its energy is %.3g over %s",
                    claim->word, energy_difference(model, claim->labeling, rival, NULL), name);
    else
        rule_missed(ruled, state, what, "the labeling is %s, but its energy is %s and %s %s",
                    claim->word, shown.first, name, shown.second);
}

bool refute_optimum(const lpmap_docket *docket, rulings *ruled, const optimum_claim *claim,
                    const size_t *rival, const char *name) {
    const loss found = measure_loss(docket, claim, rival);
    const bool refuted = found.excess > found.allowed.loose;
    if (refuted)
        rule_beaten(docket->model, ruled, LPMAP_CLAIM_REFUTED, claim, rival, name);
    return refuted;
}

bool refute_optimum_by_truth(const lpmap_docket *docket, rulings *ruled, const optimum_claim *claim,
                             const lpmap_truth *truth) {
    return refute_optimum(docket, ruled, claim, truth->best_labeling,
                          name_best(truth, "the optimum", "that of ").text);
}

lpmap_status decide_optimum(const lpmap_docket *docket, const optimum_claim *claim, bool is_proved,
                            const lpmap_truth *truth, rulings *ruled, lpmap_error *error) {
    if (!claim->word || is_refuted(ruled, claim->check) ||
        refute_optimum_by_truth(docket, ruled, claim, truth))
        return LPMAP_OK;
    const loss found = measure_loss(docket, claim, truth->best_labeling);
    double at_most = found.excess;
    if (!truth->map_known && !is_proved)
        TRY(most_over_map(docket->model, truth, claim->labeling, &at_most, error));
    char words[96];
    snprintf(words, sizeof words, "a labeling of energy %.17g is %s",
             energy_of(docket->model, claim->labeling), claim->word);
    if (found.excess > found.allowed.tight)
        rule_beaten(docket->model, ruled, LPMAP_CLAIM_UNDECIDED, claim, truth->best_labeling,
                    name_best(truth, "the optimum", "that of ").text);
    else if (at_most <= found.allowed.tight)
        rule_confirmed(ruled, claim->check, "no labeling costs less");
    else
        rule_map_unknown(docket->model, ruled,
                         (finding){.check = claim->check, .step = claim->step}, words, truth);
    return LPMAP_OK;
}
