#include "verify/judge/primal.h"

#include "model/regions.h"

#include <stdio.h>
#include <string.h>

typedef enum row_kind { ROW_NONE, ROW_SIGN, ROW_FORBIDDEN, ROW_TOTAL, ROW_MARGINAL } row_kind;

/* The row that is missed by the most. */
typedef struct missed_row {
    double miss; /* infinite for NaN */
    row_kind kind;
    size_t term, variable, entry;
    double expected, found;
} missed_row;

typedef struct primal_term {
    bool is_shown;
    missed_row own; /* among the rows that concern this term alone */
} primal_term;

typedef struct primal_total {
    wide_sum value;
    double magnitude, entries;
    missed_row worst;
} primal_total;

static void note_row(missed_row *worst, missed_row row) {
    row.miss = isnan(row.found - row.expected) ? INFINITY : fabs(row.found - row.expected);
    if (row.miss > worst->miss)
        *worst = row;
}

static bool open_book(primal_book *book, const lpmap_model *model) {
    POOL_ARRAY(&book->memory, book->terms, term_count(model));
    POOL_ARRAY(&book->memory, book->tree, 2 * term_count(model));
    POOL_ARRAY(&book->memory, book->sums, total_labels(model));
    POOL_ARRAY(&book->memory, book->marginals, model->phi_size);
    index_set_init(&book->changed, &book->memory, term_count(model));
    return !book->memory.failed;
}

static void take_marginals(primal_book *book, const lpmap_model *model, size_t factor,
                           const double *weights) {
    const lpmap_scope over = {factor_arity(model, factor), factor_scope(model, factor)};
    for (size_t k = 0; k < over.arity; k++)
        memset(book->marginals + factor_link(model, factor, k)->offset, 0,
               label_count(model, over.variables[k]) * sizeof *book->marginals);
    FOR_EACH_CELL (at, model, over)
        for (size_t k = 0; k < over.arity; k++)
            book->marginals[factor_link(model, factor, k)->offset + at->labels[k]] +=
                weights[at->index];
}

/* A forbidden entry has no column, so a weight on it misses a row and costs nothing. */
static void take_weights(primal_book *book, const lpmap_model *model, size_t term,
                         const double *weights) {
    primal_total leaf = {.entries = (double)term_size(model, term)};
    missed_row own = {0};
    wide_sum total = {0, 0};
    for (size_t entry = 0; entry < term_size(model, term); entry++) {
        const double weight = weights[entry], cost = term_cost(model, term, entry);
        if (!(weight >= 0) || isinf(cost))
            note_row(&own, (missed_row){.kind = weight > 0 ? ROW_FORBIDDEN : ROW_SIGN,
                                        .term = term,
                                        .entry = entry,
                                        .found = weight});
        sum_add(&total, weight);
        if (isfinite(cost)) {
            sum_add(&leaf.value, weight * cost);
            leaf.magnitude += fabs(weight * cost);
        }
    }
    if (term_is_node(model, term)) /* a factor's sum follows from its marginals */
        note_row(&own,
                 (missed_row){
                     .kind = ROW_TOTAL, .term = term, .expected = 1, .found = sum_value(total)});
    book->shown += !book->terms[term].is_shown;
    book->terms[term] = (primal_term){true, own};
    book->tree[term_count(model) + term] = leaf;
}

bool primal_set_mu(primal_book *book, const lpmap_model *model, size_t term,
                   const double *weights) {
    if (book->memory.failed || (!book->terms && !open_book(book, model)))
        return false;
    take_weights(book, model, term, weights);
    index_set_add(&book->changed, term);
    if (!term_is_node(model, term)) {
        take_marginals(book, model, term_factor(model, term), weights);
        return true;
    }
    memcpy(book->sums + model->first_label[term], weights,
           label_count(model, term) * sizeof *weights);
    FOR_EACH_LINK (link, model, term)
        index_set_add(&book->changed, factor_term(model, link->factor));
    return true;
}

static missed_row worst_row_of(const primal_book *book, const lpmap_model *model, size_t term) {
    missed_row worst = book->terms[term].own;
    if (term_is_node(model, term) || !book->terms[term].is_shown)
        return worst;
    for (size_t k = 0; k < term_arity(model, term); k++) {
        const lpmap_link *link = factor_link(model, term_factor(model, term), k);
        const size_t i = link->variable;
        for (size_t a = 0; book->terms[i].is_shown && a < label_count(model, i); a++)
            note_row(&worst, (missed_row){0, ROW_MARGINAL, term, i, a,
                                          book->sums[model->first_label[i] + a],
                                          book->marginals[link->offset + a]});
    }
    return worst;
}

static primal_total bring_up_to_date(primal_book *book, const lpmap_model *model) {
    if (!book->tree)
        return (primal_total){0};
    for (size_t k = 0; k < book->changed.count; k++) {
        const size_t term = book->changed.items[k], leaf = term_count(model) + term;
        book->tree[leaf].worst = worst_row_of(book, model, term);
        for (size_t node = leaf / 2; node > 0; node /= 2) {
            primal_total total = book->tree[2 * node];
            const primal_total *right = &book->tree[2 * node + 1];
            sum_add_sum(&total.value, right->value);
            total.magnitude += right->magnitude;
            total.entries += right->entries;
            total.worst = right->worst.miss > total.worst.miss ? right->worst : total.worst;
            book->tree[node] = total;
        }
    }
    index_set_empty(&book->changed);
    return book->tree[1];
}

static void rule_on_row(const lpmap_model *model, rulings *ruled, lpmap_claim_state state,
                        size_t step, missed_row row) {
    const finding what = {LPMAP_CHECK_PRIMAL, step, row.term, row.expected, row.found};
    const number_pair shown = apart(row.found, row.expected, 6);
    const lpmap_term_name name = lpmap_name_term(model, row.term);
    if (row.kind == ROW_MARGINAL)
        rule_missed(ruled, state, what,
                    "mu is not feasible: %s gives label %zu of node %zu the weight %s, but the "
                    "node gives it %s",
                    name.text, row.entry, row.variable, shown.first, shown.second);
    else if (row.kind == ROW_TOTAL)
        rule_missed(ruled, state, what, "mu is not feasible: on %s it sums to %s", name.text,
                    shown.first);
    else
        rule_missed(ruled, state, what, "mu is not feasible: it is %s on %sentry %zu of %s",
                    shown.first, row.kind == ROW_FORBIDDEN ? "the forbidden " : "", row.entry,
                    name.text);
}

static tolerance tolerance_for_rows(const yardstick *scale, double epsilon) {
    const double declared = PRECISION_MARGIN * scale->declared;
    if (isnan(epsilon))
        return (tolerance){TIGHT_RESIDUAL + declared, LOOSE_RESIDUAL + BLATANT_FACTOR * declared};
    return (tolerance){epsilon + ROUNDED_RESIDUAL + declared,
                       epsilon + BLATANT_FACTOR * (ROUNDED_RESIDUAL + declared)};
}

static void rule_on_missing_mu(const primal_book *book, const lpmap_model *model, rulings *ruled,
                               primal_claim claim) {
    size_t term = 0;
    if (ruled->claims[LPMAP_CHECK_PRIMAL].state >= LPMAP_CLAIM_UNDECIDED)
        return;
    while (book->terms && book->terms[term].is_shown)
        term++;
    rule_undecided(ruled, (finding){.check = LPMAP_CHECK_PRIMAL, .step = claim.step},
                   LPMAP_NEEDS_MU, "a primal value is claimed, but no mu was shown on %s",
                   lpmap_name_term(model, term).text);
}

/* A feasible mu costs no less than the LP. Next to a huge cost, a row's rounding can buy that. */
static void hold_to_lp(const lpmap_lp_solution *lp, primal_claim claim, tolerance allowed,
                       bool is_recomputed, rulings *ruled) {
    const double under = lp->lower - claim.value;
    if (claim.epsilon > 0 || !(under > allowed.tight))
        return;
    const bool is_false = !is_recomputed && under > BLATANT_FACTOR * allowed.tight + allowed.loose;
    const number_pair shown = apart(claim.value, lp->lower, 12);
    rule_missed(ruled, is_false ? LPMAP_CLAIM_REFUTED : LPMAP_CLAIM_UNDECIDED,
                (finding){LPMAP_CHECK_PRIMAL, claim.step, LPMAP_NONE, lp->lower, claim.value},
                "the primal value %s is under the LP optimum, %s", shown.first, shown.second);
}

static void check_value(const lpmap_model *model, const primal_total *total, primal_claim claim,
                        tolerance allowed, rulings *ruled) {
    const double value = sum_value(total->value) + model->constant;
    const double miss = claim.value == value ? 0 : fabs(claim.value - value);
    const lpmap_claim_state state = weigh(miss, miss, allowed);
    const number_pair shown = apart(claim.value, value, 12);
    if (state != LPMAP_CLAIM_CONFIRMED)
        rule_missed(ruled, state,
                    (finding){LPMAP_CHECK_PRIMAL, claim.step, LPMAP_NONE, value, claim.value},
                    "the claimed primal value is %s, but that of mu is %s: off by %.3g",
                    shown.first, shown.second, claim.value - value);
}

tolerance primal_check(primal_book *book, const lpmap_model *model, const yardstick *scale,
                       const lpmap_lp_solution *lp, primal_claim claim, rulings *ruled) {
    const primal_total total = bring_up_to_date(book, model);
    const bool is_whole = book->shown == term_count(model);
    const double rounding = energy_rounding(scale, total.magnitude + scale->constant) +
                            ROUNDOFF * total.entries * total.magnitude +
                            scale->declared * scale->terms * scale->ordinary;
    const tolerance allowed = tolerance_for_value(scale, total.magnitude, rounding);
    const lpmap_claim_state rows =
        weigh(total.worst.miss, total.worst.miss, tolerance_for_rows(scale, claim.epsilon));
    if (rows != LPMAP_CLAIM_CONFIRMED && total.worst.kind != ROW_NONE)
        rule_on_row(model, ruled, rows, claim.step, total.worst);
    else if (rows != LPMAP_CLAIM_CONFIRMED)
        rule_refuted(ruled, (finding){LPMAP_CHECK_PRIMAL, claim.step, LPMAP_NONE, 0, claim.epsilon},
                     "no mu is feasible to a negative epsilon");
    if (is_whole)
        check_value(model, &total, claim, allowed, ruled);
    else
        rule_on_missing_mu(book, model, ruled, claim);
    if (rows != LPMAP_CLAIM_REFUTED)
        hold_to_lp(lp, claim, allowed, is_whole, ruled);
    rule_confirmed(ruled, LPMAP_CHECK_PRIMAL, "every mu is feasible, and has its claimed value");
    return allowed;
}

void primal_free(primal_book *book) {
    pool_free(&book->memory);
}
