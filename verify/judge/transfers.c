/* Takes the records that move costs: between a variable and a factor, a cluster or a part. */
#include "model/slack.h"
#include "verify/judge/judge.h"
#include "verify/judge/minima.h"

#include <stdlib.h>
#include <string.h>

/* ---- Numbers that are not finite. They may stand where no finite labeling goes. ---- */

static bool is_live_entry(const ledger *book, size_t term, const table_cursor *at) {
    const lpmap_scope over = book->graph->regions[term].over;
    if (has_excluded_label(book->model, over, at->labels, book->excluded))
        return false;
    const double cost = region_cost(book->graph, term, at->index);
    const amount entry = entry_amount(book, term, at->labels, cost, NULL);
    return !is_no_entry(&entry);
}

/* By entry of the term: whether it is live, and the holder has a live entry for it. A part vouches
 * for nothing. NULL if memory ran out. */
static bool *find_usable_entries(lpmap_judge *judge, size_t term, size_t holder) {
    const ledger *book = judge->book;
    const region *small = &book->graph->regions[term], *large = &book->graph->regions[holder];
    bool *usable = allocate(small->size, sizeof *usable);
    judge->memory.failed |= !usable;
    if (usable && !large->part_name) {
        size_t strides[LPMAP_MAX_ARITY];
        find_strides(book->model, large->over, small->over, strides);
        FOR_EACH_CELL (at, book->model, large->over)
            if (is_live_entry(book, holder, at))
                usable[stride_index(large->over.arity, at->labels, strides)] = true;
    }
    FOR_EACH_CELL (at, book->model, small->over)
        if (usable && (usable[at->index] || large->part_name))
            usable[at->index] = is_live_entry(book, term, at);
    return usable;
}

static bool is_moderate(double value) {
    return fabs(value) <= LARGEST_PHI;
}

/* The first entry that has no moderate number although it is still in use, or LPMAP_NONE.
 * `before` is what the link had, in which such numbers have been vouched for already. */
static size_t find_broken_entry(lpmap_judge *judge, size_t term, size_t holder,
                                const double *before, const double *values) {
    bool *usable = NULL;
    size_t broken = LPMAP_NONE;
    for (size_t entry = 0; entry < judge->links->regions[term].size && broken == LPMAP_NONE;
         entry++) {
        if (is_moderate(values[entry]) || !is_moderate(before[entry]))
            continue;
        if (!usable)
            usable = find_usable_entries(judge, term, holder);
        if (!usable || usable[entry])
            broken = entry;
    }
    free(usable);
    return broken;
}

/* ---- The model's own links ---- */

/* NaN if any value is. */
static double sum_magnitudes(const double *values, size_t count) {
    double sum = fabs(values[0]);
    for (size_t k = count % 2; k < count; k += 2)
        sum += fabs(values[k]) + fabs(values[k + 1]);
    return sum;
}

static size_t find_broken_label(lpmap_judge *judge, const lpmap_link *link, const double *values) {
    const lpmap_model *model = judge->model;
    for (size_t a = 0; a < label_count(model, link->variable); a++)
        if (!is_moderate(values[a]) && !dead_labels(model, link->variable)[a])
            return judge->book->graph
                       ? find_broken_entry(judge, link->variable, factor_term(model, link->factor),
                                           judge->book->phi + link->offset, values)
                       : a;
    return LPMAP_NONE;
}

void judge_see_phi(lpmap_judge *judge, const lpmap_link *link, const double *values) {
    const lpmap_model *model = judge->model;
    judge->has_phi_record = true;
    regions_note_model_link(judge->links, link);
    if (model->infeasible || judge->phi_is_broken || judge->is_lost)
        return;
    judge_note_phi(judge);
    if (judge->traits.tighter && judge->links->link_count > 0)
        return;
    const bool are_moderate =
        is_moderate(sum_magnitudes(values, label_count(model, link->variable)));
    const size_t broken = are_moderate ? LPMAP_NONE : find_broken_label(judge, link, values);
    if (broken == LPMAP_NONE) {
        readings_set_phi(&judge->dual, link, values, are_moderate);
        return;
    }
    const size_t term = factor_term(model, link->factor);
    judge->phi_is_broken = true;
    rule_refuted(judge->ruled,
                 judge_finding(judge, LPMAP_CHECK_REPARAMETRIZATION, term, NAN, values[broken]),
                 "phi from node %zu to %s is %g at the live label %zu, so energies are lost",
                 link->variable, lpmap_name_term(model, term).text, values[broken], broken);
}

/* ---- Links to clusters and parts ---- */

static void lose_track(lpmap_judge *judge, const lpmap_error *cause) {
    judge->is_lost = true;
    judge->memory.failed |= cause->status == LPMAP_ERROR_MEMORY;
    rule_undecided(judge->ruled,
                   judge_finding(judge, LPMAP_CHECK_CLAIMED_BOUND, LPMAP_NONE, NAN, NAN),
                   LPMAP_NEEDS_NARROWER_PARTS, "D cannot be recomputed: %s", cause->message);
}

void judge_plan_parts(lpmap_judge *judge) {
    lpmap_error cause;
    if (judge->dual.plans.planned_links < judge->links->link_count && judge_follows_phi(judge) &&
        plan_parts(&judge->dual.plans, judge->links, &cause) != LPMAP_OK)
        lose_track(judge, &cause);
}

double *judge_sort_values(lpmap_judge *judge, const lpmap_record *record, lpmap_scope sorted) {
    if (!RESERVE(judge->table, judge->table_capacity, table_size_over(judge->model, sorted))) {
        judge->memory.failed = true;
        return NULL;
    }
    sort_table(judge->model, record->scope, sorted, record->values, judge->table);
    return judge->table;
}

static lpmap_status find_link(lpmap_judge *judge, const lpmap_record *record, region_link **link,
                              lpmap_error *error) {
    sorted_scope over;
    size_t term, holder;
    TRY(sort_scope(judge->model, record->scope, &over, error));
    TRY(regions_term(judge->links, scope_view(&over), &term, error));
    if (record->kind == LPMAP_RECORD_PART) {
        TRY(regions_part(judge->links, record->part, &holder, error));
    } else {
        TRY(sort_scope(judge->model, record->holder, &over, error));
        TRY(regions_term(judge->links, scope_view(&over), &holder, error));
    }
    return regions_link(judge->links, term, holder, link, error);
}

static bool keeps_energies(lpmap_judge *judge, const region_link *link, const double *held) {
    const size_t broken = find_broken_entry(judge, link->term, link->holder, link->held, held);
    if (broken == LPMAP_NONE)
        return true;
    judge->phi_is_broken = true;
    rule_refuted(
        judge->ruled,
        judge_finding(judge, LPMAP_CHECK_REPARAMETRIZATION, link->holder, NAN, held[broken]),
        "%s takes %g from entry %zu of %s, which is not forbidden, so energies are lost",
        name_region(judge->links, link->holder).text, held[broken], broken,
        name_region(judge->links, link->term).text);
    return false;
}

static void check_fixed(lpmap_judge *judge, const region_link *link, const double *held) {
    for (size_t entry = 0; entry < judge->links->regions[link->term].size; entry++)
        if (held[entry] != link->held[entry]) {
            const number_pair shown = apart(link->held[entry], held[entry], 12);
            rule_refuted(
                judge->ruled,
                judge_finding(judge, LPMAP_CHECK_REPARAMETRIZATION, link->holder, link->held[entry],
                              held[entry]),
                "the costs that %s holds of %s are fixed, but entry %zu goes from %s to %s",
                name_region(judge->links, link->holder).text,
                name_region(judge->links, link->term).text, entry, shown.first, shown.second);
            return;
        }
}

static void move_costs(lpmap_judge *judge, region_link *link, double *held) {
    const size_t size = judge->links->regions[link->term].size;
    const bool is_followed = judge->book && !judge->traits.tighter;
    if (is_followed && !readings_open_link(&judge->dual, judge->links, link)) {
        judge->memory.failed = true;
        return;
    }
    if (is_followed && !keeps_energies(judge, link, held))
        return;
    for (size_t entry = 0; entry < size; entry++)
        held[entry] = is_moderate(held[entry]) ? held[entry] : INFINITY;
    if (link->fixed)
        check_fixed(judge, link, held);
    if (is_followed)
        readings_set_held(&judge->dual, link, held);
    memcpy(link->held, held, size * sizeof *held);
}

void judge_see_transfer(lpmap_judge *judge, const lpmap_record *record) {
    judge->has_phi_record = true;
    judge->links->is_incomplete |= judge->phi_is_broken || judge->is_lost;
    if (judge->links->is_incomplete)
        return;
    lpmap_error cause;
    region_link *link;
    if (find_link(judge, record, &link, &cause) != LPMAP_OK) {
        judge->links->is_incomplete = true;
        lose_track(judge, &cause);
        return;
    }
    if (judge->book)
        judge_note_phi(judge);
    const region *term = &judge->links->regions[link->term];
    double *held = judge_sort_values(judge, record, term->over);
    if (!held)
        return;
    for (size_t entry = 0; record->kind == LPMAP_RECORD_CLUSTER_PHI && entry < term->size; entry++)
        held[entry] = -held[entry];
    move_costs(judge, link, held);
    link->fixed |= record->kind == LPMAP_RECORD_PART && record->fixed;
}
