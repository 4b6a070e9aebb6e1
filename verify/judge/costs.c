/* Checks the costs that a solver holds. If they are theta^phi, every labeling has kept its energy.
 */
#include "model/entries.h"
#include "verify/judge/judge.h"
#include "verify/judge/minima.h"

/* A table that is changed in place rounds its own cost again in every update. */
static double rounding_of_entry(const lpmap_judge *judge, size_t term, const entry_cursor *entry,
                                const amount *expected) {
    double relative = judge->scale->relative;
    for (size_t k = 0; k < entry->arity && !term_is_node(judge->model, term); k++)
        relative += ROUNDOFF * (double)judge->book->updates[term_variable(judge->model, term, k)];
    return width(expected->allowed) + 2 * (relative * fabs(entry->cost) + judge->scale->noise);
}

static void rule_on_entry(lpmap_judge *judge, lpmap_claim_state state, size_t term, size_t entry,
                          double expected, double held) {
    const finding what = judge_finding(judge, LPMAP_CHECK_REPARAMETRIZATION, term, expected, held);
    const number_pair shown = apart(held, expected, 12);
    const lpmap_term_name place = lpmap_name_term(judge->model, term);
    if (!judge_follows_phi(judge))
        rule_undecided(judge->ruled, what, LPMAP_NEEDS_PHI,
                       "the solver holds %s in entry %zu of %s, but has shown no phi that makes it "
                       "so",
                       shown.first, entry, place.text);
    else if (held == expected)
        rule_missed(judge->ruled, state, what, "phi is too large for entry %zu of %s to be checked",
                    entry, place.text);
    else
        rule_missed(judge->ruled, state, what,
                    "the solver holds %s in entry %zu of %s, but phi makes it %s, so energies have "
                    "changed",
                    shown.first, entry, place.text, shown.second);
}

/* A stand-in will do for infinity, if no labeling can gain by paying it. */
static void check_forbidden_entries(lpmap_judge *judge, size_t term, const double *held) {
    const lpmap_model *model = judge->model;
    if (term_is_node(model, term) ||
        !table_has_forbidden(factor_table(model, term_factor(model, term))))
        return;
    double greatest = -INFINITY;
    FOR_EACH_ENTRY (entry, model, term)
        greatest = greater(greatest, held[entry->index]);
    for (size_t entry = 0; entry < term_size(model, term); entry++)
        if (isinf(term_cost(model, term, entry)) && !entry_has_dead_label(model, term, entry) &&
            !(held[entry] > greatest + 2 * judge->cost_magnitude)) {
            rule_on_entry(judge,
                          held[entry] > greatest ? LPMAP_CLAIM_UNDECIDED : LPMAP_CLAIM_REFUTED,
                          term, entry, INFINITY, held[entry]);
            return;
        }
}

void judge_see_costs(lpmap_judge *judge, size_t term, const double *held) {
    if (!judge->book || judge->phi_is_broken || judge->is_lost)
        return;
    FOR_EACH_ENTRY (entry, judge->model, term) {
        const amount expected = entry_amount(judge->book, term, entry->labels, entry->cost, NULL);
        const double value = sum_value(expected.value), miss = fabs(held[entry->index] - value);
        if (is_no_entry(&expected)) /* a cluster has ruled it out, so it may hold anything */
            continue;
        const tolerance allowed = {
            tight_for_dual(judge->scale, greater(fabs(entry->cost), fabs(value))),
            rounding_of_entry(judge, term, entry, &expected)};
        const lpmap_claim_state state = weigh(miss, miss + expected.doubt, allowed);
        if (state != LPMAP_CLAIM_CONFIRMED)
            rule_on_entry(judge, state, term, entry->index, value, held[entry->index]);
        if (state == LPMAP_CLAIM_REFUTED)
            return;
    }
    check_forbidden_entries(judge, term, held);
    rule_confirmed(judge->ruled, LPMAP_CHECK_REPARAMETRIZATION, "the costs held are theta^phi");
}
