/* Checks a fixed point of min-sum belief propagation. For each factor f and variable i in it, the
 * min-marginal on i of theta^phi_f and the other variables' theta^phi must be a constant. */
#include "model/entries.h"
#include "verify/judge/final.h"
#include "verify/judge/minima.h"

#include <stdlib.h>

static void take_min_marginal(const ledger *book, const lpmap_link *link, amount *marginal) {
    const lpmap_model *model = book->model;
    const size_t term = factor_term(model, link->factor);
    for (size_t a = 0; a < label_count(model, link->variable); a++)
        marginal[a] = NO_ENTRY;
    FOR_EACH_ENTRY (entry, model, term) {
        amount belief = entry_amount(book, term, entry->labels, entry->cost, NULL);
        const double margin = book->scale->relative * fabs(entry->cost) + book->scale->noise;
        belief.allowed = (range){belief.allowed.low - margin, belief.allowed.high + margin};
        for (size_t k = 0; k < entry->arity; k++)
            if (k != link->position) {
                const amount node =
                    entry_amount(book, term_variable(model, term, k), entry->labels + k, 0, NULL);
                add_amount(&belief, &node);
            }
        take_lesser(&marginal[entry->labels[link->position]], &belief);
    }
}

/* How far the numbers are from the nearest constant: at least, as they are, and at most. */
typedef struct spread {
    double at_least, value, at_most;
} spread;

static spread spread_of(const amount *numbers, size_t count) {
    const amount *least = NULL, *greatest = NULL;
    range common = {-INFINITY, INFINITY};
    double doubt = 0;
    for (const amount *each = numbers; each < numbers + count; each++) {
        if (is_no_entry(each))
            continue;
        least = !least || sum_difference(each->value, least->value) < 0 ? each : least;
        greatest = !greatest || sum_difference(each->value, greatest->value) > 0 ? each : greatest;
        common = (range){greater(common.low, each->allowed.low),
                         lesser(common.high, each->allowed.high)};
        doubt = greater(doubt, each->doubt);
    }
    const double value = least ? sum_difference(greatest->value, least->value) / 2 : 0;
    return (spread){greater(0, -width(common) / 2), value, value + doubt};
}

static void check_link(lpmap_judge *judge, const lpmap_link *link, amount *marginal) {
    const yardstick scale = without_constant(*judge->scale);
    const tolerance claimed = judge->bp_epsilon;
    take_min_marginal(judge->book, link, marginal);
    const spread found = spread_of(marginal, label_count(judge->model, link->variable));
    const double tight = claimed.tight + tight_for_dual(&scale, 0);
    const lpmap_claim_state state =
        weigh(found.at_least, found.at_most, (tolerance){tight, claimed.loose});
    if (state == LPMAP_CLAIM_CONFIRMED)
        return;
    const size_t term = factor_term(judge->model, link->factor);
    const number_pair shown = apart(claimed.loose, found.value, 3);
    rule_missed(judge->ruled, state,
                judge_finding(judge, LPMAP_CHECK_CONVERGED, term, claimed.loose, found.value),
                "belief propagation is said to have converged to %s, but the message from %s to "
                "node %zu would still change by %s",
                shown.first, lpmap_name_term(judge->model, term).text, link->variable,
                shown.second);
}

lpmap_status check_beliefs(lpmap_judge *judge, lpmap_error *error) {
    const lpmap_model *model = judge->model;
    if (judge->phi_is_broken)
        return LPMAP_OK;
    if (!model->infeasible && !judge_has_phi(judge)) {
        rule_undecided(judge->ruled,
                       judge_finding(judge, LPMAP_CHECK_CONVERGED, LPMAP_NONE, NAN, NAN),
                       LPMAP_NEEDS_PHI,
                       "belief propagation is said to have converged, but its "
                       "messages were not shown");
        return LPMAP_OK;
    }
    amount *marginal = allocate(model->max_labels, sizeof *marginal);
    if (!marginal)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < model->link_count && !model->infeasible; k++)
        check_link(judge, link_at(model, k), marginal);
    free(marginal);
    rule_confirmed(judge->ruled, LPMAP_CHECK_CONVERGED,
                   "the final phi is a fixed point of belief propagation");
    return LPMAP_OK;
}
