/* The chain of bounds for one phi and one labeling, and what it means, in words. The terminal and
 * the page both take their conclusions from here, and so do not differ on what is optimal. */
#include "verify/explain/account.h"

#include "base/error.h"
#include "model/slack.h"
#include "model/upper_bound.h"
#include "verify/explain/tables.h"
#include "verify/judge/gap.h"
#include "verify/judge/optimality.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct reckoning {
    const lpmap_model *model;
    const lpmap_truth *truth;
    const lpmap_verdict *verdict;
    lpmap_account *account;
    bool has_no_slack;
} reckoning;

static lpmap_status measure_slack(reckoning *books, pool *kept, lpmap_error *error) {
    const lpmap_model *model = books->model;
    lpmap_account *account = books->account;
    double *by_term =
        pool_allocate(kept, account->labeling ? term_count(model) : 0, sizeof(double));
    if (!by_term)
        return FAIL_MEMORY(error);
    slacks view;
    TRY(slacks_init(&view, model, account->phi, 0, error));
    account->chain.bound = without_rounding(model, slacks_bound(&view), model->fine_cost);
    if (account->labeling) {
        double summed;
        const double total = labeling_slack(&view, account->labeling, &summed);
        books->has_no_slack = slack_proves_optimal(model, account->labeling, total, summed);
        account->slack = by_term;
        account->gap = (lpmap_gap){0};
        for (size_t term = 0; term < term_count(model); term++) {
            double magnitude;
            const size_t entry = term_entry(model, term, account->labeling);
            const double slack = entry_slack(&view, term, entry, &magnitude);
            by_term[term] = slack <= negligible_gap(model, magnitude) ? 0 : slack;
            add_to_gap(&account->gap, model, term, by_term[term], by_term[term]);
        }
    }
    slacks_free(&view);
    return LPMAP_OK;
}

static double gap_between(const lpmap_model *model, double lower, double upper) {
    if (lower == upper ||
        (isfinite(upper) && fabs(upper - lower) <= negligible_gap(model, fabs(upper))))
        return 0;
    return upper - lower;
}

/* A sum of slacks keeps the digits that a huge constant takes from a difference. */
static double dual_gap(const reckoning *books) {
    const lpmap_chain *chain = &books->account->chain;
    if (books->truth->lp.status == LPMAP_LP_OPTIMAL &&
        (books->has_no_slack || books->account->phi == books->truth->lp.phi))
        return 0;
    const lpmap_verdict *verdict = books->verdict;
    if (!verdict || !isfinite(verdict->lp_gap.total))
        return gap_between(books->model, chain->bound, chain->lp);
    const bool is_past_the_digits_shown = verdict->lp_gap.total <= 1e-10 * fabs(chain->lp);
    return verdict->outcome == LPMAP_OUTCOME_LP_OPTIMAL && is_past_the_digits_shown
               ? 0
               : gap_between(books->model, 0, verdict->lp_gap.total);
}

static void link_chain(const reckoning *books, const size_t *proved) {
    const lpmap_model *model = books->model;
    const lpmap_truth *truth = books->truth;
    const lpmap_account *account = books->account;
    const size_t *optimum = truth->map_labeling ? truth->map_labeling : proved;
    lpmap_chain *chain = &books->account->chain;
    chain->lp = without_rounding(model, truth->lp.optimum, model->fine_cost);
    chain->map = optimum ? lpmap_energy(model, optimum) : truth->map;
    const bool has_none = lpmap_has_no_solution(model, truth) ||
                          (optimum && !lpmap_is_under_bound(model, chain->map));
    if (has_none)
        chain->map = INFINITY;
    chain->dual_gap = dual_gap(books);
    chain->integrality_gap = has_none || isnan(truth->looseness)
                                 ? gap_between(model, chain->lp, chain->map)
                                 : truth->looseness;
    if (optimum && account->labeling)
        chain->rounding_gap = account->optimal ? 0 : real_excess(model, account->labeling, optimum);
    else /* without a labeling there is nothing to round */
        chain->rounding_gap = account->labeling || chain->map == INFINITY
                                  ? gap_between(model, chain->map, chain->energy)
                                  : NAN;
}

/* ---- In words ---- */

static void say(const reckoning *books, const char *format, ...) PRINTF_LIKE(2);

static void say(const reckoning *books, const char *format, ...) {
    char *text = books->account->conclusion;
    size_t length = strlen(text);
    if (length > 0 && length + 2 < LPMAP_MESSAGE_SIZE)
        text[length++] = '\n';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, LPMAP_MESSAGE_SIZE - length, format, arguments);
    va_end(arguments);
}

static const char *witness_of_map(const lpmap_truth *truth) {
    if (!truth->map_source || strcmp(truth->map_source, "LP") == 0)
        return "a better phi";
    return strcmp(truth->map_source, "proof") == 0 ? "a checked proof" : "enumeration";
}

static void say_why_infeasible(const reckoning *books) {
    const lpmap_model *model = books->model;
    const lpmap_conflict *conflict = lpmap_model_conflict(model);
    if (conflict && conflict->variable == LPMAP_NONE) {
        say(books, "No labeling is finite: the constant is infinite.");
    } else if (conflict) {
        say(books, "No labeling is finite: the forbidden entries leave %s without a label.",
            lpmap_name_term(model, conflict->variable).text);
    } else if (books->truth->lp.status == LPMAP_LP_INFEASIBLE) {
        double magnitude;
        const double ceiling = model->constant + model_energy_ceiling(model, &magnitude);
        say(books, "No labeling is finite: the local polytope is empty, so D(phi) has no maximum.");
        if (books->account->phi && books->account->chain.bound > ceiling)
            say(books, "This phi proves it: the tables' greatest finite costs sum to only %.6g.",
                ceiling);
    } else if (books->truth->map != INFINITY) {
        say(books, "The model is infeasible: no labeling is under the file's upper bound of %.15g.",
            lpmap_upper_bound(model));
    } else {
        say(books, "No labeling is finite, as %s shows.", witness_of_map(books->truth));
    }
}

static void say_what_the_labeling_is(const reckoning *books) {
    const lpmap_account *account = books->account;
    const lpmap_chain *chain = &account->chain;
    const double most_lost = isfinite(chain->lp) ? chain->energy - chain->lp : account->gap.total;
    if (chain->map == INFINITY)
        say_why_infeasible(books);
    else if (!account->labeling)
        say(books, books->verdict ? "The solver gave no finite labeling."
                                  : "No finite labeling was found.");
    else if (account->optimal && books->has_no_slack)
        say(books, "The labeling is optimal: it has zero slack in every table, so its energy meets "
                   "the bound.");
    else if (account->optimal)
        say(books, "The labeling is optimal, as %s shows%s.", witness_of_map(books->truth),
            account->phi ? "; this phi does not prove it" : "");
    else if (chain->rounding_gap > 0)
        say(books, "The labeling is not the best: its energy is %.6g above MAP.",
            chain->rounding_gap);
    else if (isfinite(most_lost))
        say(books, "The labeling is not proved to be the best: it may be up to %.6g above MAP.",
            most_lost);
    else
        say(books, "The labeling is not proved to be the best.");
}

static void say_where_the_bound_is(const reckoning *books) {
    const lpmap_verdict *verdict = books->verdict;
    const lpmap_chain *chain = &books->account->chain;
    if (isnan(verdict->bound))
        say(books, "Its phi is not finite, so it gives no bound.");
    else if (verdict->bound == -INFINITY)
        say(books, "The solver shows no bound.");
    else if (!books->account->phi && verdict->outcome != LPMAP_OUTCOME_INFEASIBLE)
        say(books, "The bound is the solver's claim: it shows no phi that gives it.");
    else if (verdict->outcome == LPMAP_OUTCOME_STALLED)
        say(books,
            "The solver stalled under the LP: the entries of zero slack are arc consistent.");
    else if (verdict->outcome == LPMAP_OUTCOME_LP_OPTIMAL)
        say(books, "The bound has reached the LP.");
    else if (verdict->outcome == LPMAP_OUTCOME_UNCONVERGED && chain->dual_gap > 0)
        say(books, "The solver has not converged: its bound is still under the LP.");
}

static void say_whether_the_lp_is_tight(const reckoning *books) {
    const lpmap_lp_solution *lp = &books->truth->lp;
    const lpmap_chain *chain = &books->account->chain;
    if (lp->status == LPMAP_LP_LIMIT)
        say(books, "The LP was not solved: %s.", lp->reason);
    else if (leaves_no_solution(books->model, lp->lower) && lp->status == LPMAP_LP_OPTIMAL)
        say(books, "The LP shows this: its optimum is not under that bound.");
    else if (chain->integrality_gap == INFINITY)
        say(books, "The LP is loose: it has a finite optimum, so no phi can show this.");
    else if (chain->integrality_gap > 0)
        say(books, "The LP is loose: MAP is %.6g above it, and no phi closes that gap.",
            chain->integrality_gap);
    else if (isnan(chain->map))
        say(books, "The LP is fractional, and may be loose: MAP is unknown.");
}

lpmap_status settle_account(const lpmap_explanation *whole, const lpmap_verdict *verdict,
                            const size_t *proved, pool *kept, lpmap_account *account,
                            lpmap_error *error) {
    reckoning books = {whole->model, whole->truth, verdict, account, false};
    account->gap = (lpmap_gap){.total = NAN, .on_nodes = NAN, .on_factors = NAN};
    account->chain.bound = verdict ? verdict->bound : whole->model->infeasible ? INFINITY : NAN;
    account->chain.energy = INFINITY;
    if (account->labeling) {
        lpmap_assessment assessment;
        TRY(lpmap_assess_labeling(whole->model, whole->truth, account->labeling, &assessment,
                                  error));
        account->chain.energy = assessment.energy;
        account->optimal = assessment.quality == LPMAP_QUALITY_OPTIMAL ||
                           account->labeling == proved ||
                           (verdict && verdict->outcome == LPMAP_OUTCOME_OPTIMAL);
        if (assessment.quality == LPMAP_QUALITY_FORBIDDEN) {
            account->labeling = NULL;
            account->optimal = false;
        }
    }
    if (account->phi)
        TRY(measure_slack(&books, kept, error));
    link_chain(&books, proved || !account->optimal ? proved : account->labeling);
    say_what_the_labeling_is(&books);
    if (verdict)
        say_where_the_bound_is(&books);
    say_whether_the_lp_is_tight(&books);
    return LPMAP_OK;
}
