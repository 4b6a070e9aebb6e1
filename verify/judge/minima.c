#include "verify/judge/minima.h"

#include "model/contenders.h"
#include "model/term_links.h"
#include "verify/judge/parts.h"
#include "verify/judge/shares.h"

static amount node_entry(const ledger *book, size_t variable, size_t label) {
    const size_t at = book->model->first_label[variable] + label;
    return with_allowance(book->node_costs[at], book->node_doubt[at],
                          ledger_allowance(book, variable, label));
}

amount entry_amount(const ledger *book, size_t term, const size_t *labels, double cost,
                    double *summed) {
    const lpmap_model *model = book->model;
    if (term_is_node(model, term)) {
        const size_t at = model->first_label[term] + labels[0];
        if (summed)
            *summed = book->magnitude[at];
        return book->graph && book->bars[at] > 0 ? NO_ENTRY : node_entry(book, term, labels[0]);
    }
    running_entry entry = {.value = {cost, 0}, .magnitude = fabs(cost)};
    if (term < term_count(model))
        FOR_EACH_TERM_LINK (at, model, term)
            add_share(&entry, at.sign * book->phi[phi_place(at, labels)],
                      ledger_allowance(book, at.link->variable, labels[at.position]));
    if (is_linked(book, term))
        add_linked_shares(book, term, labels, &entry);
    if (summed)
        *summed = entry.magnitude;
    return entry.value.high == INFINITY ? NO_ENTRY
                                        : with_allowance(entry.value, entry.doubt, entry.allowance);
}

static slack_amount slack_over_minimum(const ledger *book, size_t term, const amount *entry,
                                       double cost, double summed) {
    const amount *least = ledger_minimum(book, term);
    slack_amount slack = {.value = greater(0, sum_difference(entry->value, least->value)),
                          .doubt = entry->doubt + least->doubt,
                          .summed = summed};
    const double rounding = entry->allowance + least->allowance + book->scale->noise +
                            book->scale->relative * fabs(cost);
    slack.unexplained = greater(0, slack.value - slack.doubt - 2 * rounding);
    return slack;
}

slack_amount slack_of_labels(const ledger *book, size_t term, const size_t *labels, double cost) {
    double summed;
    const amount entry = entry_amount(book, term, labels, cost, &summed);
    return slack_over_minimum(book, term, &entry, cost, summed);
}

slack_amount slack_of_entry(const ledger *book, size_t term, size_t entry) {
    size_t labels[LPMAP_MAX_ARITY];
    entry_labels(book->model, term, entry, labels);
    const double cost = term_cost(book->model, term, entry);
    if (isinf(cost) || entry_has_dead_label(book->model, term, entry))
        return (slack_amount){.value = INFINITY, .unexplained = INFINITY};
    return slack_of_labels(book, term, labels, cost);
}

slack_amount slack_of_labeling(const ledger *book, size_t term, const size_t *labeling) {
    if (term < term_count(book->model))
        return slack_of_entry(book, term, term_entry(book->model, term, labeling));
    const lpmap_scope over = book->graph->regions[term].over;
    size_t labels[LPMAP_MAX_ARITY] = {0};
    for (size_t k = 0; k < over.arity; k++)
        labels[k] = labeling[over.variables[k]];
    if (!region_is_part(book->graph, term))
        return slack_of_labels(book, term, labels, 0);
    double summed;
    const amount selected = part_amount(book, term, labeling, &summed);
    return slack_over_minimum(book, term, &selected, 0, summed);
}

/* ---- Minima in wide sums ---- */

static amount node_minimum(const ledger *book, size_t variable) {
    const double *bars = book->bars + book->model->first_label[variable];
    amount least = NO_ENTRY;
    for (size_t a = 0; a < label_count(book->model, variable); a++)
        if (bars[a] == 0) {
            const amount entry = node_entry(book, variable, a);
            take_lesser(&least, &entry);
        }
    return least;
}

static size_t lowest_shift(const range *shifts, size_t count) {
    size_t lowest = 0;
    for (size_t k = 1; k < count; k++)
        lowest = shifts[k].low < shifts[lowest].low ? k : lowest;
    return lowest;
}

/* Beside the contenders, the entry whose allowances reach down the furthest counts. */
static amount wide_band_minimum(const ledger *book, size_t term, double ceiling) {
    const cost_table *table = factor_table(book->model, term_factor(book->model, term));
    const size_t widest[] = {lowest_shift(book->row_shifts, table->rows),
                             lowest_shift(book->column_shifts, table->columns)};
    const double cost = table_row(table, widest[0])[widest[1]];
    amount least = NO_ENTRY;
    if (isfinite(cost + book->row_shifts[widest[0]].low + book->column_shifts[widest[1]].low))
        least = entry_amount(book, term, widest, cost, NULL);
    FOR_EACH_CONTENDER (each, book->model, term, book->excluded, book->phi)
        if (each->cost + book->column_shifts[each->labels[1]].low +
                book->row_shifts[each->labels[0]].low <=
            ceiling) {
            const amount entry = entry_amount(book, term, each->labels, each->cost, NULL);
            take_lesser(&least, &entry);
        }
    return least;
}

/* Passes over the entries that plain doubles show to be above `ceiling`. */
static amount wide_factor_minimum(const ledger *book, size_t term, double ceiling) {
    const cost_table *table = factor_table(book->model, term_factor(book->model, term));
    amount least = NO_ENTRY;
    for (size_t row = 0; row < table->rows; row++) {
        const double *costs = table_row(table, row);
        for (size_t b = 0; b < table->columns; b++) {
            if (costs[b] + book->column_shifts[b].low + book->row_shifts[row].low > ceiling)
                continue;
            size_t labels[LPMAP_MAX_ARITY];
            entry_labels(book->model, term, row * table->columns + b, labels);
            const amount entry = entry_amount(book, term, labels, costs[b], NULL);
            take_lesser(&least, &entry);
        }
    }
    return least;
}

/* ---- A factor's minimum in plain doubles ---- */

/* Extends `count` shifts by one more variable: to each is added -phi of each label, give or take
 * its allowance, or infinity on an excluded one. The allowances have no limit here, so that they
 * cover the judge's own rounding too. Returns the new count. */
static size_t extend_shifts(const ledger *book, const lpmap_link *link, range *shifts,
                            size_t count) {
    const size_t first = book->model->first_label[link->variable];
    const size_t labels = label_count(book->model, link->variable);
    const double *phi = book->phi + link->offset, *peak = book->peak + first;
    const double relative = book->relative[link->variable];
    for (size_t earlier = count; earlier-- > 0;) {
        const range base = shifts[earlier];
        for (size_t a = 0; a < labels; a++) {
            const double allowance = relative * peak[a];
            shifts[earlier * labels + a] =
                (range){base.low - phi[a] - allowance, base.high - phi[a] + allowance};
        }
    }
    return count * labels;
}

static range least_shift(const range *shifts, size_t count) {
    range least = {INFINITY, INFINITY};
    for (size_t k = 0; k < count; k++)
        least = lower_to(least, shifts[k].low, shifts[k].high);
    return least;
}

/* Outside a band every cost is the table's greatest, so the least shift stands for them all. */
static range table_minimum(const cost_table *table, const range *of_rows, const range *of_columns) {
    const size_t radius = table->banded ? table->radius : table->rows + table->columns;
    range least = {INFINITY, INFINITY}, outside = least;
    if (table->banded) {
        outside = least_shift(of_columns, table->columns);
        outside = (range){table->values[0] + outside.low, table->values[0] + outside.high};
    }
    for (size_t a = 0; a < table->rows; a++) {
        const double *costs = table_row(table, a);
        const size_t end = min_size(a + radius + 1, table->columns);
        range row = outside;
        for (size_t b = a - min_size(a, radius); b < end; b++)
            row = lower_to(row, costs[b] + of_columns[b].low, costs[b] + of_columns[b].high);
        least = lower_to(least, row.low + of_rows[a].low, row.high + of_rows[a].high);
    }
    return least;
}

/* An entry near the minimum has a cost no larger than the minimum and its phi together, so the cost
 * needs no allowance of its own. */
static amount factor_minimum(const ledger *book, size_t term, bool sharply) {
    const lpmap_model *model = book->model;
    const size_t factor = term_factor(model, term);
    const cost_table *table = factor_table(model, factor);
    book->row_shifts[0] = book->column_shifts[0] = (range){0, 0};
    for (size_t k = 0, rows = 1; k + 1 < table->arity; k++)
        rows = extend_shifts(book, factor_link(model, factor, k), book->row_shifts, rows);
    extend_shifts(book, factor_link(model, factor, table->arity - 1), book->column_shifts, 1);
    if (has_narrow_band(table) && !table->banded)
        return wide_band_minimum(book, term, INFINITY);
    const range plain = table_minimum(table, book->row_shifts, book->column_shifts);
    const double rounding = 4 * ROUNDOFF * fabs(plain.high), doubt = width(plain) + rounding;
    if (!sharply && doubt <= PLAIN_MINIMUM_SHARE * book->scale->ordinary)
        return (amount){{(plain.low + plain.high) / 2, 0}, doubt, width(plain) / 2, plain};
    return (has_narrow_band(table) ? wide_band_minimum
                                   : wide_factor_minimum)(book, term, plain.high + rounding);
}

/* ---- A term with links to clusters or parts ---- */

static amount linked_minimum(const ledger *book, size_t term) {
    const lpmap_scope over = book->graph->regions[term].over;
    amount least = NO_ENTRY;
    FOR_EACH_CELL (at, book->model, over)
        if (!has_excluded_label(book->model, over, at->labels, book->excluded)) {
            const double cost = region_cost(book->graph, term, at->index);
            const amount entry = entry_amount(book, term, at->labels, cost, NULL);
            take_lesser(&least, &entry);
        }
    return least;
}

static amount plain_minimum(const ledger *book, size_t term, bool sharply) {
    if (term_is_node(book->model, term))
        return node_minimum(book, term);
    if (term < term_count(book->model) && !is_linked(book, term))
        return factor_minimum(book, term, sharply);
    return region_is_part(book->graph, term) ? part_minimum(book, term)
                                             : linked_minimum(book, term);
}

amount find_minimum(const ledger *book, size_t term, bool sharply) {
    amount least = plain_minimum(book, term, sharply);
    if (is_no_entry(&least))
        return NO_ENTRY;
    const double margin = book->scale->relative * fabs(least.allowed.high) + book->scale->noise;
    least.allowed = (range){least.allowed.low - margin, least.allowed.high + margin};
    return least;
}
