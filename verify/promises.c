/* What holds at a fixed point. At any epsilon, an arc-consistent set of a forest or of a binary
 * pairwise model carries a mu, and that of a submodular model a labeling, with at most 2 epsilon of
 * slack a term. So the promises weaken in proportion, and are checked wherever a solver ends. */
#include "model/domains.h"
#include "verify/final.h"

const char *promised_class(const lpmap_summary *summary) {
    if (summary->forest)
        return "forest";
    if (summary->submodular)
        return "submodular";
    return summary->binary_pairwise ? "binary pairwise" : NULL;
}

/* Costs that are submodular only to rounding miss by that much in each of a table's squares. */
static double submodular_rounding(const lpmap_judge *judge) {
    const double labels = (double)judge->model->max_labels;
    return judge->truth->summary.submodular ? 8 * ROUNDOFF * labels * labels * judge->cost_magnitude
                                            : 0;
}

/* The most that the theory lets lie between the bound and the LP. */
static double promised_gap(const lpmap_judge *judge, const final_phi *phi, double epsilon) {
    double magnitude = judge->cost_magnitude + fabs(judge->model->constant);
    for (size_t k = 0; k < total_labels(judge->model); k++)
        magnitude += 2 * phi->lenient.node_magnitude[k];
    return 2 * (double)term_count(judge->model) * epsilon + 8 * phi->lenient.leniency * magnitude +
           submodular_rounding(judge);
}

static double claimed_epsilon(const lpmap_judge *judge) {
    return isnan(judge->claimed_epsilon) ? FIXED_POINT_EPSILON * judge->model->typical_cost
                                         : judge->claimed_epsilon;
}

/* A solver that keeps dead labels in its minima may rightly claim less. */
void check_fixed_point_without_phi(lpmap_judge *judge) {
    const lpmap_truth *truth = judge->truth;
    const char *class = promised_class(&truth->summary);
    if (!class || truth->lp.status != LPMAP_LP_OPTIMAL || !isfinite(judge->claim) ||
        judge->phi_is_broken || judge->traits.tighter || judge->model->dead_count > 0)
        return;
    const double epsilon = claimed_epsilon(judge), left = truth->lp.lower - judge->claim;
    const double promised = 2 * (double)term_count(judge->model) * epsilon +
                            8 * judge_claim_tolerance(judge, judge->claim) +
                            submodular_rounding(judge);
    if (left > promised)
        judge_flag(judge,
                   (finding){LPMAP_CHECK_CONVERGED, LPMAP_NONE, truth->lp.lower, judge->claim},
                   "a fixed point to %.3g is claimed, which on a %s model is within %.3g of the "
                   "LP, but the bound is %.3g under it",
                   epsilon, class, promised, left);
}

static void check_claim(lpmap_judge *judge, domains *tight, const final_phi *phi, double least) {
    const double claimed = claimed_epsilon(judge);
    domains_undo(tight, 0);
    if (claimed >= least || domains_restrict(tight, &phi->lenient, claimed))
        return;
    judge_flag(judge, (finding){LPMAP_CHECK_CONVERGED, tight->emptied, claimed, least},
               "a fixed point to %.3g is claimed, but at that epsilon node %zu has no consistent "
               "label; the least that holds is %.3g",
               claimed, tight->emptied, least);
}

static void check_bound(lpmap_judge *judge, const lpmap_verdict *verdict, double promised) {
    const double lower = judge->truth->lp.lower;
    const size_t term = verdict->lp_gap.carriers > 0 ? verdict->lp_gap.terms[0] : LPMAP_NONE;
    if (lower - verdict->bound > promised)
        judge_flag(judge, (finding){LPMAP_CHECK_FIXED_POINT, term, lower, verdict->bound},
                   "on a %s model a fixed point to %.3g is within %.3g of the LP, but the bound is "
                   "%.3g under it",
                   promised_class(&judge->truth->summary), verdict->epsilon, promised,
                   lower - verdict->bound);
}

static void check_rounding(lpmap_judge *judge, const size_t *labeling, const char *source,
                           double bound, double promised) {
    const double energy = lpmap_energy(judge->model, labeling);
    if (!(energy - bound <= promised + judge_energy_tolerance(judge, labeling)))
        judge_flag(judge, (finding){LPMAP_CHECK_OPTIMAL_LABELING, LPMAP_NONE, bound, energy},
                   "the model is submodular, but the greatest labels of %s have the energy %.12g, "
                   "over the bound %.12g",
                   source, energy, bound);
}

/* mu is a mixture of labelings in which the greatest has at least the least weight. */
static void check_rounding_of_mu(lpmap_judge *judge) {
    const lpmap_lp_solution *lp = &judge->truth->lp;
    double least_weight = 1;
    for (size_t k = 0; k < lp->mu_count; k++)
        least_weight = lesser(least_weight, lp->mu[k].weight);
    const double doubt =
        lp->upper - lp->lower + 4 * ROUNDOFF * fabs(lp->upper) + submodular_rounding(judge);
    check_rounding(judge, lp->labeling, "mu", lp->upper, doubt / least_weight);
}

lpmap_status check_fixed_point(lpmap_judge *judge, const final_phi *phi, lpmap_verdict *verdict,
                               lpmap_error *error) {
    const lpmap_truth *truth = judge->truth;
    domains tight;
    TRY(domains_init(&tight, judge->model, error));
    verdict->epsilon = domains_least_epsilon(&tight, &phi->lenient);
    const double promised = promised_gap(judge, phi, verdict->epsilon);
    if (promised_class(&truth->summary))
        check_bound(judge, verdict, promised);
    if (truth->summary.submodular) {
        domains_greatest_labels(&tight, judge->scratch);
        check_rounding(judge, judge->scratch, "the fixed point", verdict->bound, promised);
    }
    if (truth->summary.submodular && truth->lp.status == LPMAP_LP_OPTIMAL)
        check_rounding_of_mu(judge);
    if (judge->claims_converged)
        check_claim(judge, &tight, phi, verdict->epsilon);
    domains_free(&tight);
    return LPMAP_OK;
}
