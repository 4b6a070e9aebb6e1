#include "verify/ledger.h"

#include "model/entries.h"
#include "model/error.h"
#include "model/slack.h"

static void set_init(term_set *set, pool *memory, size_t terms) {
    POOL_ARRAY(memory, set->terms, terms);
    POOL_ARRAY(memory, set->contains, terms);
}

static bool set_add(term_set *set, size_t term) {
    if (set->contains[term])
        return false;
    set->contains[term] = true;
    set->terms[set->count++] = term;
    return true;
}

static void set_clear(term_set *set) {
    while (set->count > 0)
        set->contains[set->terms[--set->count]] = false;
}

static subtotal *leaf(const ledger *book, size_t term) {
    return &book->tree[term_count(book->model) + term];
}

/* A solver that changes its costs in place drifts from its phi. Its errors can all lean one way
 * for a while; in the long run they add up like a random walk. */
static double drift(size_t updates) {
    const double count = (double)updates;
    return ROUNDOFF * (updates <= 256 ? count : 16 * sqrt(count));
}

static double relative_allowance(const ledger *book, size_t variable) {
    return book->precision + book->drift[variable];
}

double ledger_allowance(const ledger *book, size_t variable, size_t label) {
    return relative_allowance(book, variable) *
           lesser(book->peak[book->model->first_label[variable] + label], book->peak_limit);
}

double ledger_labeling_allowance(const ledger *book, const size_t *labeling) {
    double total = 0;
    for (size_t i = 0; i < book->model->variable_count; i++)
        total += ledger_allowance(book, i, labeling[i]);
    return total;
}

static range lower_to(range least, double low, double high) {
    return (range){lesser(low, least.low), lesser(high, least.high)};
}

static range node_minimum(const ledger *book, size_t variable) {
    const size_t first = book->model->first_label[variable];
    range least = {INFINITY, INFINITY};
    for (size_t a = 0; a < label_count(book->model, variable); a++)
        if (!book->model->dead[first + a]) {
            const double cost = sum_value(book->node_costs[first + a]);
            const double allowance = ledger_allowance(book, variable, a);
            least = lower_to(least, cost - allowance, cost + allowance);
        }
    return least;
}

/* Extends `count` shifts by one more variable: to each is added -phi of each label, with its
 * allowance, or infinity on a dead one. Returns the new count. */
static size_t extend_shifts(const ledger *book, const lpmap_link *link, range *shifts,
                            size_t count) {
    const bool *dead = dead_labels(book->model, link->variable);
    const size_t labels = label_count(book->model, link->variable);
    const double *phi = book->phi + link->offset;
    const double *peak = book->peak + book->model->first_label[link->variable];
    const double relative = relative_allowance(book, link->variable), limit = book->peak_limit;
    for (size_t earlier = count; earlier-- > 0;) {
        const range base = shifts[earlier];
        for (size_t a = 0; a < labels; a++) {
            const double shift = dead[a] ? INFINITY : -phi[a];
            const double allowance = relative * lesser(peak[a], limit);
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
static range factor_minimum(const ledger *book, size_t factor) {
    const lpmap_model *model = book->model;
    const cost_table *table = factor_table(model, factor);
    book->row_shifts[0] = book->column_shifts[0] = (range){0, 0};
    for (size_t k = 0, rows = 1; k + 1 < table->arity; k++)
        rows = extend_shifts(book, factor_link(model, factor, k), book->row_shifts, rows);
    extend_shifts(book, factor_link(model, factor, table->arity - 1), book->column_shifts, 1);
    return table_minimum(table, book->row_shifts, book->column_shifts);
}

static void evaluate(ledger *book, size_t term) {
    const lpmap_model *model = book->model;
    const range least = term_is_node(model, term) ? node_minimum(book, term)
                                                  : factor_minimum(book, term_factor(model, term));
    const double magnitude = fabs(least.high), margin = book->precision * magnitude + book->noise;
    *leaf(book, term) = (subtotal){{least.low - margin, least.high + margin}, magnitude, false};
    for (size_t k = (term_count(model) + term) / 2; k > 0 && !book->tree[k].stale; k /= 2)
        book->tree[k].stale = true;
}

static void evaluate_stale(ledger *book) {
    for (size_t k = 0; k < book->stale.count; k++)
        evaluate(book, book->stale.terms[k]);
    set_clear(&book->stale);
}

static subtotal total_under(subtotal *tree, size_t k) {
    if (tree[k].stale) {
        const subtotal left = total_under(tree, 2 * k), right = total_under(tree, 2 * k + 1);
        tree[k] = (subtotal){
            {left.minimum.low + right.minimum.low, left.minimum.high + right.minimum.high},
            left.magnitude + right.magnitude,
            false};
    }
    return tree[k];
}

/* The solver may add the terms in any order, or keep a running total over all its updates. */
range ledger_bound(ledger *book) {
    evaluate_stale(book);
    const subtotal total = total_under(book->tree, 1);
    const double constant = book->model->constant;
    const double summing = book->precision + ROUNDOFF * (double)term_count(book->model);
    const double margin = summing * (total.magnitude + fabs(constant)) +
                          ROUNDOFF * (double)book->total_updates * total.magnitude;
    return (range){constant + total.minimum.low - margin, constant + total.minimum.high + margin};
}

/* theta^phi of any finite entry, less its rounding. phi on a dead label may make that NaN. */
static double lowest_cost(const ledger *book, size_t term, const entry_cursor *entry) {
    const lpmap_model *model = book->model;
    const bool is_node = term_is_node(model, term);
    double cost = entry->cost, magnitude = fabs(cost);
    for (size_t k = 0; k < (is_node ? lpmap_degree(model, term) : entry->arity); k++) {
        const lpmap_link *link = is_node ? lpmap_variable_link(model, term, k)
                                         : factor_link(model, term_factor(model, term), k);
        const double moved = book->phi[link->offset + entry->labels[is_node ? 0 : k]];
        cost += is_node ? moved : -moved;
        magnitude += fabs(moved);
    }
    return cost - (book->precision + ROUNDOFF * (double)book->most_updates) * magnitude;
}

double ledger_bound_with_dead_labels(ledger *book) {
    const double live_bound = ledger_bound(book).low;
    double drop = 0;
    for (size_t term = 0; term < term_count(book->model); term++) {
        double least = leaf(book, term)->minimum.low;
        FOR_EACH_ENTRY_WITHIN (entry, book->model, term, book->none_excluded)
            least = lesser(lowest_cost(book, term, entry), least);
        drop += leaf(book, term)->minimum.low - least;
    }
    return live_bound - drop * (1 + book->precision + ROUNDOFF * (double)term_count(book->model));
}

/* A solver may take a message and give it back within one step, so that phi never shows it.
 * Leaves the message's magnitudes in `column_shifts`. */
static const range *measure_message(ledger *book, const lpmap_link *link) {
    const lpmap_model *model = book->model;
    const size_t labels = label_count(model, link->variable);
    range *least = book->column_shifts;
    for (size_t a = 0; a < labels; a++)
        least[a].low = INFINITY;
    FOR_EACH_ENTRY (entry, model, factor_term(model, link->factor)) {
        double cost = entry->cost;
        for (size_t k = 0; k < entry->arity && book->total_updates > 0; k++)
            if (k != link->position)
                cost -= book->phi[factor_link(model, link->factor, k)->offset + entry->labels[k]];
        const size_t a = entry->labels[link->position];
        least[a].low = lesser(least[a].low, cost);
    }
    for (size_t a = 0; a < labels; a++)
        least[a].high = isfinite(least[a].low) ? fabs(least[a].low) : 0;
    return least;
}

static void allow_for_first_message(ledger *book, const lpmap_link *link) {
    const range *message = measure_message(book, link);
    double *peak = book->peak + book->model->first_label[link->variable];
    for (size_t a = 0; a < label_count(book->model, link->variable); a++)
        peak[a] += message[a].high;
}

lpmap_status ledger_init(ledger *book, const lpmap_model *model, double precision, double noise,
                         lpmap_error *error) {
    const size_t terms = term_count(model);
    *book = (ledger){.model = model, .precision = precision, .noise = noise};
    book->peak_limit = largest_useful_phi(model);
    POOL_ARRAY(&book->memory, book->phi, model->phi_size);
    POOL_ARRAY(&book->memory, book->node_costs, total_labels(model));
    POOL_ARRAY(&book->memory, book->magnitude, total_labels(model));
    POOL_ARRAY(&book->memory, book->peak, total_labels(model));
    POOL_ARRAY(&book->memory, book->updates, model->variable_count);
    POOL_ARRAY(&book->memory, book->drift, model->variable_count);
    POOL_ARRAY(&book->memory, book->tree, 2 * terms + 2);
    POOL_ARRAY(&book->memory, book->before, terms);
    POOL_ARRAY(&book->memory, book->row_shifts,
               max_size(model->max_labels, model->max_higher_order_size));
    POOL_ARRAY(&book->memory, book->column_shifts, model->max_labels);
    POOL_ARRAY(&book->memory, book->none_excluded, total_labels(model));
    set_init(&book->stale, &book->memory, terms);
    set_init(&book->touched, &book->memory, terms);
    if (book->memory.failed)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < total_labels(model); k++)
        if (!model->dead[k]) {
            book->node_costs[k].high = model->unary[k];
            book->peak[k] = book->magnitude[k] = fabs(model->unary[k]);
        }
    for (size_t k = 0; k < model->link_count; k++)
        allow_for_first_message(book, &model->links[k]);
    for (size_t term = 0; term < terms; term++)
        evaluate(book, term);
    return LPMAP_OK;
}

void ledger_free(ledger *book) {
    pool_free(&book->memory);
}

static void touch(ledger *book, size_t term) {
    if (set_add(&book->touched, term))
        book->before[term] = leaf(book, term)->minimum;
    set_add(&book->stale, term);
}

void ledger_set_phi(ledger *book, const lpmap_link *link, const double *values) {
    const lpmap_model *model = book->model;
    const size_t first = model->first_label[link->variable];
    double *phi = book->phi + link->offset;
    touch(book, link->variable);
    touch(book, factor_term(model, link->factor));
    book->total_updates++;
    book->most_updates = max_size(book->most_updates, ++book->updates[link->variable]);
    book->drift[link->variable] = drift(book->updates[link->variable]);
    for (size_t a = 0; a < label_count(model, link->variable); a++) {
        if (!model->dead[first + a]) {
            sum_add(&book->node_costs[first + a], -phi[a]);
            sum_add(&book->node_costs[first + a], values[a]);
            book->magnitude[first + a] += fabs(values[a]) - fabs(phi[a]);
            book->peak[first + a] = greater(book->peak[first + a], book->magnitude[first + a]);
        }
        phi[a] = values[a];
    }
}

/* Too costly for every step, so this is done only before a fall is held against the solver. */
static void allow_for_messages_now(ledger *book) {
    const lpmap_model *model = book->model;
    for (size_t k = 0; k < book->touched.count; k++) {
        const size_t term = book->touched.terms[k];
        set_add(&book->stale, term);
        if (!term_is_node(model, term))
            continue;
        const size_t first = model->first_label[term];
        FOR_EACH_LINK (link, model, term) {
            if (!book->touched.contains[factor_term(model, link->factor)])
                continue;
            const range *message = measure_message(book, link);
            for (size_t a = 0; a < label_count(model, term); a++)
                book->peak[first + a] = greater(book->peak[first + a], message[a].high);
        }
    }
}

static step_change change_in_touched(ledger *book) {
    evaluate_stale(book);
    step_change change = {.worst_term = LPMAP_NONE};
    wide_sum at_most = {0, 0};
    double worst = INFINITY;
    for (size_t k = 0; k < book->touched.count; k++) {
        const size_t term = book->touched.terms[k];
        const range before = book->before[term], after = leaf(book, term)->minimum;
        sum_add(&at_most, after.high - before.low);
        const double gain = middle(after) - middle(before);
        change.amount += gain;
        if (gain < worst) {
            worst = gain;
            change.worst_term = term;
        }
    }
    change.doubt = sum_value(at_most) - change.amount;
    change.fell = !(sum_value(at_most) >= 0);
    return change;
}

step_change ledger_end_step(ledger *book, bool must_rise) {
    step_change change = change_in_touched(book);
    if (change.fell && must_rise) {
        allow_for_messages_now(book);
        change.fell = change_in_touched(book).fell;
    }
    set_clear(&book->touched);
    return change;
}
