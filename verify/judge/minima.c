#include "verify/judge/minima.h"

#include "model/contenders.h"
#include "model/term_links.h"

static amount with_allowance(wide_sum value, double doubt, double allowance) {
    const double plain = sum_value(value);
    return (amount){
        value, doubt, allowance, {plain - allowance - doubt, plain + allowance + doubt}};
}

static amount node_entry(const ledger *book, size_t variable, size_t label) {
    const size_t at = book->model->first_label[variable] + label;
    return with_allowance(book->node_costs[at], book->node_doubt[at],
                          ledger_allowance(book, variable, label));
}

amount entry_amount(const ledger *book, size_t term, const size_t *labels, double cost,
                    double *summed) {
    const lpmap_model *model = book->model;
    if (term_is_node(model, term)) {
        if (summed)
            *summed = book->magnitude[model->first_label[term] + labels[0]];
        return node_entry(book, term, labels[0]);
    }
    wide_sum value = {cost, 0};
    double magnitude = fabs(cost), allowance = 0, doubt = 0;
    FOR_EACH_TERM_LINK (at, model, term) {
        const double moved = at.sign * book->phi[phi_place(at, labels)];
        sum_add_counting_loss(&value, moved, &doubt);
        magnitude += fabs(moved);
        allowance += ledger_allowance(book, at.link->variable, labels[at.position]);
    }
    if (summed)
        *summed = magnitude;
    return with_allowance(value, doubt, allowance);
}

slack_amount slack_of_labels(const ledger *book, size_t term, const size_t *labels, double cost) {
    slack_amount slack;
    const amount entry = entry_amount(book, term, labels, cost, &slack.summed);
    const amount *least = ledger_minimum(book, term);
    slack.value = greater(0, sum_difference(entry.value, least->value));
    slack.doubt = entry.doubt + least->doubt;
    const double rounding = entry.allowance + least->allowance + book->scale->noise +
                            book->scale->relative * fabs(cost);
    slack.unexplained = greater(0, slack.value - slack.doubt - 2 * rounding);
    return slack;
}

slack_amount slack_of_entry(const ledger *book, size_t term, size_t entry) {
    size_t labels[LPMAP_MAX_ARITY];
    entry_labels(book->model, term, entry, labels);
    const double cost = term_cost(book->model, term, entry);
    if (isinf(cost) || entry_has_dead_label(book->model, term, entry))
        return (slack_amount){.value = INFINITY, .unexplained = INFINITY};
    return slack_of_labels(book, term, labels, cost);
}

/* ---- Minima in wide sums ---- */

static range lower_to(range least, double low, double high) {
    return (range){lesser(low, least.low), lesser(high, least.high)};
}

static const amount no_entry = {{INFINITY, 0}, 0, 0, {INFINITY, INFINITY}};

/* The greater of the two adds to the doubt and the allowance only as far as they reach down. */
static void take_lesser(amount *least, const amount *entry) {
    const double rise = sum_difference(entry->value, least->value);
    const amount *lower = rise < 0 ? entry : least, *higher = rise < 0 ? least : entry;
    *least = (amount){lower->value, greater(lower->doubt, higher->doubt - fabs(rise)),
                      greater(lower->allowance, higher->allowance - fabs(rise)),
                      lower_to(least->allowed, entry->allowed.low, entry->allowed.high)};
}

static amount node_minimum(const ledger *book, size_t variable) {
    const bool *left = book->left_node + book->model->first_label[variable];
    amount least = no_entry;
    for (size_t a = 0; a < label_count(book->model, variable); a++)
        if (!left[a]) {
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
    amount least = no_entry;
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
    amount least = no_entry;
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
    const bool *excluded = book->excluded + first;
    const double *phi = book->phi + link->offset, *peak = book->peak + first;
    const double relative = book->relative[link->variable];
    for (size_t earlier = count; earlier-- > 0;) {
        const range base = shifts[earlier];
        for (size_t a = 0; a < labels; a++) {
            const double shift = excluded[a] ? INFINITY : -phi[a];
            const double allowance = relative * peak[a];
            shifts[earlier * labels + a] =
                (range){base.low + shift - allowance, base.high + shift + allowance};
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

amount find_minimum(const ledger *book, size_t term, bool sharply) {
    amount least = term_is_node(book->model, term) ? node_minimum(book, term)
                                                   : factor_minimum(book, term, sharply);
    const double margin = book->scale->relative * fabs(least.allowed.high) + book->scale->noise;
    least.allowed = (range){least.allowed.low - margin, least.allowed.high + margin};
    return least;
}
