#include "verify/judge/ledger.h"

#include "base/error.h"
#include "model/contenders.h"
#include "model/slack.h"
#include "model/term_links.h"
#include "verify/judge/minima.h"
#include "verify/judge/plain_minima.h"

enum { MOST_IN_A_LISTED_EDGE = 36 };

static double error_after(const ledger *book, size_t links, size_t update_count) {
    const double updates = (double)update_count;
    const double drift = updates <= LEANING_UPDATES ? updates : sqrt(LEANING_UPDATES * updates);
    return book->scale->relative * (1 + (double)links / ROUNDINGS_PER_UPDATE) + ROUNDOFF * drift;
}

static double relative_error(const ledger *book, size_t variable) {
    const size_t holders = book->graph ? book->graph->regions[variable].up_count : 0;
    return error_after(book, lpmap_degree(book->model, variable) + holders,
                       book->updates[variable]);
}

/* An empty term is counted aside, so that the sums stay finite. */
static amount careful_minimum(ledger *book, size_t term, bool sharply) {
    amount least = find_minimum(book, term, sharply);
    if (book->accounts) {
        book->empty_count -= book->accounts[term].is_empty;
        book->accounts[term].is_empty = is_no_entry(&least);
        book->empty_count += book->accounts[term].is_empty;
        if (book->accounts[term].is_empty)
            least = (amount){0};
    }
    return least;
}

static inline void evaluate(ledger *book, size_t term, bool sharply) {
    const size_t leaf = book->leaves + term;
    amount *least = &book->tree[leaf].minimum;
    if (sharply || !find_plain_minimum(book, term, least))
        *least = careful_minimum(book, term, sharply);
    INVARIANT(!(least->allowed.low > least->allowed.high) && !(least->doubt < 0));
    book->tree[leaf].magnitude = fabs(least->allowed.high);
    for (size_t k = leaf / 2; k > 0 && !book->tree[k].stale; k /= 2)
        book->tree[k].stale = true;
}

static void evaluate_stale(ledger *book) {
    for (size_t k = 0; k < book->stale.count; k++)
        evaluate(book, book->stale.items[k], false);
    index_set_empty(&book->stale);
}

void ledger_sharpen(ledger *book) {
    for (size_t term = 0; term < ledger_terms(book); term++)
        evaluate(book, term, true);
    index_set_empty(&book->stale);
}

static void sum_subtree(subtotal *tree, size_t k) {
    const subtotal *left = &tree[2 * k], *right = left + 1;
    if (left->stale)
        sum_subtree(tree, 2 * k);
    if (right->stale)
        sum_subtree(tree, 2 * k + 1);
    wide_sum value = {left->minimum.value.high, left->minimum.value.low};
    sum_add_sum(&value, right->minimum.value);
    tree[k].minimum =
        (amount){.value = value,
                 .doubt = left->minimum.doubt + right->minimum.doubt,
                 .allowed = {left->minimum.allowed.low + right->minimum.allowed.low,
                             left->minimum.allowed.high + right->minimum.allowed.high}};
    tree[k].magnitude = left->magnitude + right->magnitude;
    tree[k].stale = false;
}

/* The solver may add the terms in any order, or keep a running total over all its updates. */
amount ledger_bound(ledger *book) {
    evaluate_stale(book);
    if (book->empty_count > 0)
        return NO_ENTRY;
    if (book->tree[1].stale)
        sum_subtree(book->tree, 1);
    const subtotal total = book->tree[1];
    const double constant = book->model->constant;
    const double summing = summing_error(book->scale);
    const double margin = summing * (total.magnitude + fabs(constant)) +
                          ROUNDOFF * (double)book->total_updates * total.magnitude;
    amount bound = total.minimum;
    sum_add(&bound.value, constant);
    bound.doubt += wide_sum_error(ledger_terms(book), total.magnitude);
    bound.allowed =
        (range){constant + bound.allowed.low - margin, constant + bound.allowed.high + margin};
    return bound;
}

/* A solver may take a message and give it back within one step, so that phi never shows it.
 * Leaves the message's magnitudes in `column_shifts`. */
static const range *measure_message(ledger *book, const lpmap_link *link) {
    const lpmap_model *model = book->model;
    const size_t labels = label_count(model, link->variable);
    range *least = book->column_shifts;
    for (size_t a = 0; a < labels; a++)
        least[a].low = INFINITY;
    FOR_EACH_CONTENDER (entry, model, factor_term(model, link->factor), book->excluded, book->phi) {
        double cost = entry->cost;
        if (book->total_updates > 0)
            FOR_EACH_TERM_LINK (at, model, factor_term(model, link->factor))
                cost += at.position == link->position
                            ? 0
                            : at.sign * book->phi[phi_place(at, entry->labels)];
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

static double finite_part(double value) {
    return isfinite(value) ? value : 0;
}

static void bar_excluded_labels(ledger *book, const lpmap_link *link) {
    const bool *excluded = book->excluded + book->model->first_label[link->variable];
    for (size_t a = 0; a < label_count(book->model, link->variable); a++)
        if (excluded[a]) {
            book->phi[link->offset + a] = -INFINITY;
            book->has_lost_label[link->variable] = true;
        }
}

static void open_accounts(ledger *book) {
    const lpmap_model *model = book->model;
    for (size_t k = 0; k < total_labels(model); k++) {
        book->bars[k] = book->excluded[k] || isinf(model->unary[k]) ? INFINITY : 0;
        book->node_costs[k].high = finite_part(model->unary[k]);
        book->peak[k] = book->magnitude[k] = book->excluded[k] ? 0 : fabs(book->node_costs[k].high);
    }
    for (size_t i = 0; i < model->variable_count; i++) {
        book->relative[i] = relative_error(book, i);
        FOR_EACH_LINK (link, model, i) {
            bar_excluded_labels(book, link);
            allow_for_first_message(book, link);
        }
        survey_variable(book, i);
    }
    for (size_t term = 0; term < term_count(model); term++)
        evaluate(book, term, false);
}

lpmap_status ledger_init(ledger *book, const lpmap_model *model, const yardstick *scale,
                         const bool *excluded, double peak_limit, lpmap_error *error) {
    const size_t terms = term_count(model);
    *book = (ledger){.model = model,
                     .scale = scale,
                     .excluded = excluded,
                     .peak_limit = peak_limit,
                     .leaves = terms};
    POOL_ARRAY(&book->memory, book->bars, total_labels(model));
    POOL_ARRAY(&book->memory, book->surveys, model->variable_count);
    POOL_ARRAY(&book->memory, book->has_lost_label, model->variable_count);
    POOL_ARRAY(&book->memory, book->phi, model->phi_size);
    POOL_ARRAY(&book->memory, book->node_costs, total_labels(model));
    POOL_ARRAY(&book->memory, book->node_doubt, total_labels(model));
    POOL_ARRAY(&book->memory, book->magnitude, total_labels(model));
    POOL_ARRAY(&book->memory, book->peak, total_labels(model));
    POOL_ARRAY(&book->memory, book->updates, model->variable_count);
    POOL_ARRAY(&book->memory, book->relative, model->variable_count);
    POOL_ARRAY(&book->memory, book->tree, 2 * terms + 2);
    POOL_ARRAY(&book->memory, book->before, terms);
    POOL_ARRAY(&book->memory, book->row_shifts,
               max_size(model->max_labels, model->max_higher_order_size));
    POOL_ARRAY(&book->memory, book->column_shifts, model->max_labels);
    index_set_init(&book->stale, &book->memory, terms);
    index_set_init(&book->touched, &book->memory, terms);
    book->lists = list_live_entries(model, excluded, MOST_IN_A_LISTED_EDGE, &book->memory);
    if (book->memory.failed)
        return FAIL_MEMORY(error);
    open_accounts(book);
    return LPMAP_OK;
}

void ledger_free(ledger *book) {
    pool_free(&book->memory);
}

static inline void touch(ledger *book, size_t term) {
    if (index_set_add(&book->touched, term))
        book->before[term] = *ledger_minimum(book, term);
    index_set_add(&book->stale, term);
}

/* Past LEANING_UPDATES, the drift hardly grows in so many more. */
enum { SLOW_DRIFT = 16 };

static void count_update(ledger *book, size_t variable) {
    book->total_updates++;
    if (++book->updates[variable] <= LEANING_UPDATES || book->updates[variable] % SLOW_DRIFT == 0 ||
        book->graph)
        book->relative[variable] = relative_error(book, variable);
}

/* Replaces one of the numbers that are added to a label. */
static inline void replace_finite(const ledger *book, size_t at, double old, double new) {
    wide_sum cost = {book->node_costs[at].high, book->node_costs[at].low};
    double doubt = book->node_doubt[at];
    sum_add_counting_loss(&cost, -old, &doubt);
    sum_add_counting_loss(&cost, new, &doubt);
    book->node_costs[at].high = cost.high;
    book->node_costs[at].low = cost.low;
    book->node_doubt[at] = doubt;
    const double magnitude = book->magnitude[at] += fabs(new) - fabs(old);
    book->peak[at] = greater(book->peak[at], magnitude);
}

/* A number that is not finite ends the label. Returns whether it is. */
static inline bool replace_on_label(ledger *book, size_t at, double before, double after) {
    const bool is_kept = fabs(after) <= LARGEST_PHI;
    replace_finite(book, at, finite_part(before), is_kept ? after : 0);
    if (!is_kept)
        book->bars[at] = INFINITY;
    return is_kept;
}

/* With no exception to look out for, the compiler can take several labels at a time. */
static void replace_all(const ledger *book, size_t first, size_t labels, double *phi,
                        const double *values) {
    const ledger near = {.node_costs = book->node_costs + first,
                         .node_doubt = book->node_doubt + first,
                         .magnitude = book->magnitude + first,
                         .peak = book->peak + first};
    INDEPENDENT_ROUNDS
    for (size_t a = 0; a < labels; a++) {
        replace_finite(&near, a, phi[a], values[a]);
        phi[a] = values[a];
    }
}

static void replace_each(ledger *book, const lpmap_link *link, const double *values) {
    const size_t first = book->model->first_label[link->variable];
    const size_t labels = label_count(book->model, link->variable);
    double *phi = book->phi + link->offset;
    for (size_t a = 0; a < labels; a++) {
        if (book->excluded[first + a])
            continue;
        const bool is_kept = replace_on_label(book, first + a, phi[a], values[a]);
        phi[a] = is_kept ? values[a] : -INFINITY;
        if (!is_kept)
            book->has_lost_label[link->variable] = true;
    }
}

void ledger_set_phi(ledger *book, const lpmap_link *link, const double *values, bool are_moderate) {
    const lpmap_model *model = book->model;
    const size_t variable = link->variable, labels = label_count(model, variable);
    INVARIANT(link->offset + labels <= model->phi_size);
    touch(book, variable);
    touch(book, factor_term(model, link->factor));
    count_update(book, variable);
    if (are_moderate && !book->has_lost_label[variable])
        replace_all(book, model->first_label[variable], labels, book->phi + link->offset, values);
    else
        replace_each(book, link, values);
    survey_variable(book, variable);
}

/* ---- Clusters and parts ---- */

static bool make_room(ledger *book, size_t leaves) {
    ledger grown = *book;
    grown.leaves = leaves;
    POOL_ARRAY(&grown.memory, grown.tree, 2 * leaves);
    POOL_ARRAY(&grown.memory, grown.before, leaves);
    POOL_ARRAY(&grown.memory, grown.accounts, leaves);
    index_set_init(&grown.stale, &grown.memory, leaves);
    index_set_init(&grown.touched, &grown.memory, leaves);
    book->memory = grown.memory;
    if (grown.memory.failed || !grown.accounts)
        return false;
    for (size_t k = 1; k < leaves; k++)
        grown.tree[k].stale = true;
    for (size_t term = 0; term < book->leaves; term++) {
        grown.tree[leaves + term] = book->tree[book->leaves + term];
        grown.before[term] = book->before[term];
        if (book->accounts)
            grown.accounts[term] = book->accounts[term];
    }
    for (size_t k = 0; k < book->stale.count; k++)
        index_set_add(&grown.stale, book->stale.items[k]);
    for (size_t k = 0; k < book->touched.count; k++)
        index_set_add(&grown.touched, book->touched.items[k]);
    *book = grown;
    return true;
}

static bool open_entries(ledger *book, size_t term) {
    if (!book->accounts || book->accounts[term].entries)
        return book->accounts != NULL;
    const size_t size = book->graph->regions[term].size;
    entry_account *entries = POOL_ARRAY(&book->memory, book->accounts[term].entries, size);
    for (size_t entry = 0; entries && entry < size; entry++)
        entries[entry].peak = entries[entry].magnitude =
            fabs(finite_part(region_cost(book->graph, term, entry)));
    return entries != NULL;
}

bool ledger_open_link(ledger *book, const lpmap_relaxation *graph, struct part_plans *plans,
                      const region_link *link) {
    const size_t own = graph->region_count - term_count(book->model);
    if ((!book->accounts || graph->region_count > book->leaves) &&
        !make_room(book, graph->region_count + own + graph->region_count / 2))
        return false;
    book->graph = graph;
    book->plans = plans;
    return term_is_node(book->model, link->term) || open_entries(book, link->term);
}

static void replace_on_entry(entry_account *account, double before, double after) {
    account->bars += (size_t)(after == INFINITY) - (size_t)(before == INFINITY);
    sum_add_counting_loss(&account->moved, finite_part(before), &account->doubt);
    sum_add_counting_loss(&account->moved, -finite_part(after), &account->doubt);
    account->magnitude += fabs(finite_part(after)) - fabs(finite_part(before));
    account->peak = greater(account->peak, account->magnitude);
}

void ledger_set_held(ledger *book, const region_link *link, const double *held) {
    const region *term = &book->graph->regions[link->term];
    touch(book, link->term);
    touch(book, link->holder);
    if (term_is_node(book->model, link->term)) {
        const size_t first = book->model->first_label[link->term];
        count_update(book, link->term);
        for (size_t a = 0; a < term->size; a++)
            if (!book->excluded[first + a])
                replace_on_label(book, first + a, -link->held[a], -held[a]);
        return;
    }
    region_account *account = &book->accounts[link->term];
    book->total_updates++;
    account->relative = error_after(book, term->up_count + term->over.arity, ++account->updates);
    for (size_t entry = 0; entry < term->size; entry++)
        replace_on_entry(&account->entries[entry], link->held[entry], held[entry]);
}

/* ---- The end of a step ---- */

/* Too costly for every step, so this is done only before a fall is held against the solver. */
static void allow_for_messages_now(ledger *book) {
    const lpmap_model *model = book->model;
    for (size_t k = 0; k < book->touched.count; k++) {
        const size_t term = book->touched.items[k];
        index_set_add(&book->stale, term);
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
        survey_variable(book, term);
    }
}

/* Plain sums, which do unless the terms have gained or lost so much that their rounding shows. */
static bool weigh_plainly(const ledger *book, step_change *change) {
    double gain = 0, at_most = 0, doubt = 0, magnitude = 0, worst = INFINITY;
    size_t worst_term = LPMAP_NONE;
    for (size_t k = 0; k < book->touched.count; k++) {
        const size_t term = book->touched.items[k];
        const amount *before = &book->before[term], *after = ledger_minimum(book, term);
        const double own_gain =
            (after->value.high - before->value.high) + (after->value.low - before->value.low);
        gain += own_gain;
        at_most += after->allowed.high - before->allowed.low;
        doubt += before->doubt + after->doubt;
        magnitude += fabs(own_gain);
        worst_term = own_gain < worst ? term : worst_term;
        worst = lesser(own_gain, worst);
    }
    const double rounding = (double)(book->touched.count + 1) * ROUNDOFF * magnitude;
    change->fell = false;
    change->gain = gain;
    change->doubt = doubt + rounding;
    change->worst_term = worst_term;
    return at_most >= rounding && rounding <= PLAIN_GAIN_SHARE * book->scale->ordinary;
}

static step_change change_in_touched(const ledger *book) {
    step_change change = {.worst_term = LPMAP_NONE};
    wide_sum gain = {0, 0}, at_most = {0, 0};
    double worst = INFINITY, magnitude = 0;
    for (size_t k = 0; k < book->touched.count; k++) {
        const size_t term = book->touched.items[k];
        const amount *before = &book->before[term], *after = ledger_minimum(book, term);
        wide_sum own_gain = after->value;
        sum_add_sum(&own_gain, (wide_sum){-before->value.high, -before->value.low});
        sum_add_sum(&gain, own_gain);
        sum_add(&at_most, after->allowed.high - before->allowed.low);
        change.doubt += before->doubt + after->doubt;
        magnitude += fabs(own_gain.high);
        if (sum_value(own_gain) < worst) {
            worst = sum_value(own_gain);
            change.worst_term = term;
        }
    }
    change.gain = sum_value(gain);
    change.doubt += wide_sum_error(book->touched.count, magnitude);
    change.fell = !(sum_value(at_most) >= 0);
    return change;
}

void ledger_end_step(ledger *book, bool must_rise, step_change *change) {
    evaluate_stale(book);
    if (book->was_empty || book->empty_count > 0)
        *change = (step_change){.worst_term = LPMAP_NONE};
    else if (!weigh_plainly(book, change))
        *change = change_in_touched(book);
    book->was_empty = book->empty_count > 0;
    if (change->fell && must_rise) {
        allow_for_messages_now(book);
        evaluate_stale(book);
        change->fell = change_in_touched(book).fell;
    }
    index_set_empty(&book->touched);
}
