#include "verify/judge/plain_minima.h"

#include "model/contenders.h"

/* Here and below, running minima that take turns need not wait for each other. */
void survey_variable(ledger *book, size_t variable) {
    const size_t first = book->model->first_label[variable];
    const size_t labels = label_count(book->model, variable);
    const wide_sum *costs = book->node_costs + first;
    const double *bars = book->bars + first, *peaks = book->peak + first;
    double least[2] = {costs[0].high + costs[0].low + bars[0], INFINITY}, peak[2] = {peaks[0], 0};
    for (size_t a = labels % 2; a < labels; a += 2) {
        least[0] = lesser(least[0], costs[a].high + costs[a].low + bars[a]);
        least[1] = lesser(least[1], costs[a + 1].high + costs[a + 1].low + bars[a + 1]);
        peak[0] = greater(peak[0], peaks[a]);
        peak[1] = greater(peak[1], peaks[a + 1]);
    }
    book->surveys[variable].least = lesser(least[0], least[1]);
    book->surveys[variable].peak = greater(peak[0], peak[1]);
}

static double least_listed(entry_span list, const double *const *phi) {
    double least = INFINITY;
    for (const live_entry *entry = list.first; entry < list.end; entry++) {
        const uint8_t *labels = entry->labels;
        const double taken = (phi[0][labels[0]] + phi[1][labels[1]]) +
                             (phi[2][labels[2]] + phi[3][labels[3]]) + phi[4][labels[4]];
        least = lesser(least, entry->cost - taken);
    }
    return least;
}

/* Of costs[k] - phi[k]. */
static inline double least_difference(const double *costs, const double *phi, size_t count) {
    double even = costs[0] - phi[0], odd = INFINITY;
    for (size_t k = count % 2; k < count; k += 2) {
        even = lesser(even, costs[k] - phi[k]);
        odd = lesser(odd, costs[k + 1] - phi[k + 1]);
    }
    return lesser(even, odd);
}

/* For a table whose rows are too short to be worth a loop each. */
static double least_of_two_columns(const cost_table *table, const double *of_rows,
                                   const double *of_columns) {
    double left = INFINITY, right = INFINITY;
    for (size_t a = 0; a < table->rows; a++) {
        left = lesser(left, table_row(table, a)[0] - of_rows[a]);
        right = lesser(right, table_row(table, a)[1] - of_rows[a]);
    }
    return lesser(left - of_columns[0], right - of_columns[1]);
}

/* Outside a band every cost is the table's greatest, so the greatest phi stands for them all. */
static double least_of_edge(const cost_table *table, const double *of_rows,
                            const double *of_columns) {
    if (table->columns == 2)
        return least_of_two_columns(table, of_rows, of_columns);
    const size_t radius = table->banded ? table->radius : table->rows + table->columns;
    double least = INFINITY, outside = INFINITY;
    for (size_t b = 0; table->banded && b < table->columns; b++)
        outside = lesser(table->values[0] - of_columns[b], outside);
    for (size_t a = 0; a < table->rows; a++) {
        const size_t first = a - min_size(a, radius),
                     end = min_size(a + radius + 1, table->columns);
        const double inside =
            least_difference(table_row(table, a) + first, of_columns + first, end - first);
        least = lesser(lesser(inside, outside) - of_rows[a], least);
    }
    return least;
}

static bool is_fine(const ledger *book, double allowance, double doubt) {
    return allowance <= PLAIN_ALLOWANCE_SHARE * book->scale->ordinary &&
           doubt <= PLAIN_MINIMUM_SHARE * book->scale->ordinary;
}

static bool settle(const ledger *book, double value, double allowance, double doubt,
                   amount *least) {
    const double margin =
        allowance + doubt + book->scale->relative * fabs(value) + book->scale->noise;
    *least = (amount){{value, 0}, doubt, allowance, {value - margin, value + margin}};
    return is_fine(book, allowance, doubt);
}

/* An entry near the minimum has a cost no larger than the minimum and its phi together. */
static bool find_factor_minimum(const ledger *book, size_t factor, amount *least) {
    static const double no_phi = 0;
    const lpmap_model *model = book->model;
    const cost_table *table = factor_table(model, factor);
    const entry_span list = book->lists[factor];
    if (!list.first && (table->arity > 2 || (has_narrow_band(table) && !table->banded)))
        return false;
    const double *phi[LISTED_ARITY] = {&no_phi, &no_phi, &no_phi, &no_phi, &no_phi};
    double allowance = 0, peaks = 0;
    for (size_t k = 0; k < table->arity; k++) {
        const lpmap_link *link = factor_link(model, factor, k);
        phi[k] = book->phi + link->offset;
        peaks += book->surveys[link->variable].peak;
        allowance += book->relative[link->variable] * book->surveys[link->variable].peak;
    }
    if (!is_fine(book, allowance, 0))
        return false;
    const double value =
        list.first ? least_listed(list, phi) : least_of_edge(table, phi[0], phi[1]);
    return settle(book, value, allowance,
                  (double)table->arity * ROUNDOFF * (fabs(value) + 2 * peaks), least);
}

bool find_plain_minimum(const ledger *book, size_t term, amount *least) {
    if (book->graph)
        return false;
    if (!term_is_node(book->model, term))
        return find_factor_minimum(book, term_factor(book->model, term), least);
    const survey *node = &book->surveys[term];
    const double lost = wide_sum_error(2 * book->updates[term], 2 * node->peak);
    return settle(book, node->least, book->relative[term] * node->peak,
                  lost + ROUNDOFF * fabs(node->least), least);
}
