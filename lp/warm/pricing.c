/* A dropped label has no row, so its phi is free: diffusion moves it until neither the label nor an
 * entry with it is cheaper than its term's key. Where that fails, the label enters the LP. */
#include "lp/warm/pricing.h"

#include "base/error.h"

enum { FIRST_SWEEPS = 2, MAX_SWEEPS = 8, MOST_LABELS_AT_FIRST = 4, VARIABLES_PER_REPORT = 1024 };

lpmap_status pricer_init(pricer *prices, restriction *part, stage *work, lpmap_error *error) {
    const lpmap_model *model = part->model;
    *prices = (pricer){.part = part, .work = work};
    size_t most_phi = 0;
    for (size_t i = 0; i < model->variable_count; i++)
        most_phi = max_size(most_phi, lpmap_degree(model, i) * label_count(model, i));
    POOL_ARRAY(&prices->memory, prices->total, model->max_labels);
    POOL_ARRAY(&prices->memory, prices->magnitude, model->max_labels);
    POOL_ARRAY(&prices->memory, prices->added, model->max_labels);
    POOL_ARRAY(&prices->memory, prices->minima, most_phi);
    POOL_ARRAY(&prices->memory, prices->wanted, model->variable_count);
    return prices->memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

void pricer_free(pricer *prices) {
    pool_free(&prices->memory);
}

static void edge_minima(const pricer *prices, const lpmap_link *link, const reducer *from_key,
                        double *restrict minima) {
    const lpmap_model *model = prices->part->model;
    const cost_table *table = factor_table(model, link->factor);
    const size_t own = link->position, other = 1 - own;
    const bool *dead = dead_labels(model, factor_scope(model, link->factor)[other]);
    const double key_cost = from_key->key_cost;
    double *restrict added = prices->added;
    for (size_t b = 0; b < table->shape[other]; b++)
        added[b] = dead[b] ? INFINITY : from_key->key_phi[other] - from_key->phi[other][b];
    for (size_t row = 0; row < table->rows; row++) {
        const double *costs = table_row(table, row);
        if (own == 0)
            for (size_t b = 0; b < table->columns; b++)
                minima[row] = lesser(minima[row], costs[b] - key_cost + added[b]);
        else
            for (size_t a = 0; a < table->columns; a++)
                minima[a] = lesser(minima[a], costs[a] - key_cost + added[row]);
    }
    for (size_t a = 0; a < table->shape[own]; a++)
        minima[a] -= from_key->phi[own][a] - from_key->key_phi[own];
}

/* Each label's least reduced cost in the link's factor. Returns the magnitude of the key's phi.
 */
static double factor_minima_of(const pricer *prices, const lpmap_link *link, double *minima) {
    const lpmap_model *model = prices->part->model;
    reducer from_key;
    reducer_init(&from_key, prices->part, link->factor);
    for (size_t a = 0; a < label_count(model, link->variable); a++)
        minima[a] = INFINITY;
    if (from_key.arity == 2)
        edge_minima(prices, link, &from_key, minima);
    else
        FOR_EACH_ENTRY (entry, model, factor_term(model, link->factor)) {
            double *least = &minima[entry->labels[link->position]];
            *least = lesser(*least, reduced_entry(&from_key, entry->labels, entry->cost));
        }
    return from_key.magnitude;
}

/* Sums each live label's reduced cost and its least ones in the factors. */
static void add_up(pricer *prices, size_t variable) {
    const lpmap_model *model = prices->part->model;
    const size_t labels = label_count(model, variable);
    const bool *dead = dead_labels(model, variable);
    for (size_t a = 0; a < labels; a++)
        prices->total[a] =
            dead[a] ? INFINITY : reduced_label(prices->part, variable, a, &prices->magnitude[a]);
    double *minima = prices->minima;
    FOR_EACH_LINK (link, model, variable) {
        const double magnitude = factor_minima_of(prices, link, minima);
        for (size_t a = 0; a < labels; a++) {
            prices->total[a] += dead[a] ? 0 : minima[a];
            prices->magnitude[a] += magnitude + fabs(minima[a]);
        }
        minima += labels;
    }
}

/* The simplex leaves an unused label's slack in a few terms, where no neighbour can draw on it.
 * Sharing it out keeps the restricted LP solved, as long as there is slack to share. */
static bool may_move(const restriction *part, size_t label, double total) {
    return !part->model->dead[label] &&
           (part->dropped[label] || (part->label_weight[label] == 0 && total > 0));
}

/* Gives the variable and each of its factors an equal share of every unused label's total. */
static void share_out(pricer *prices, size_t variable) {
    restriction *part = prices->part;
    const lpmap_model *model = part->model;
    const size_t labels = label_count(model, variable), first = model->first_label[variable];
    const double share = 1 / (double)(lpmap_degree(model, variable) + 1);
    const double *minima = prices->minima;
    FOR_EACH_LINK (link, model, variable) {
        for (size_t a = 0; a < labels; a++)
            if (may_move(part, first + a, prices->total[a]))
                part->phi[link->offset + a] += minima[a] - share * prices->total[a];
        minima += labels;
    }
}

/* The dropped label of the least total, if that is under `limit` by more than rounding. */
static size_t cheapest_dropped(const pricer *prices, size_t variable, double limit) {
    const lpmap_model *model = prices->part->model;
    const bool *dropped = prices->part->dropped + model->first_label[variable];
    size_t cheapest = LPMAP_NONE;
    for (size_t a = 0; a < label_count(model, variable); a++)
        if (dropped[a] && prices->total[a] < limit - 4 * ROUNDOFF * prices->magnitude[a] &&
            (cheapest == LPMAP_NONE || prices->total[a] < prices->total[cheapest]))
            cheapest = a;
    return cheapest;
}

static bool continues_at(const pricer *prices, size_t variable) {
    return variable % VARIABLES_PER_REPORT != 0 || stage_continues(prices->work);
}

static void choose_key(pricer *prices, size_t variable, double margin) {
    size_t *key = &prices->part->key_label[variable];
    const double to_beat = prices->total[*key] - margin;
    for (size_t a = 0; a < label_count(prices->part->model, variable); a++)
        if (prices->total[a] < lesser(to_beat, prices->total[*key]))
            *key = a;
}

static void keep_best_labels(pricer *prices, size_t variable, double margin) {
    restriction *part = prices->part;
    const size_t first = part->model->first_label[variable], key = part->key_label[variable];
    part->dropped[first + key] = false;
    part->label_weight[first + key] = 1;
    for (size_t count = 1; count < MOST_LABELS_AT_FIRST; count++) {
        const size_t next = cheapest_dropped(prices, variable, prices->total[key] + margin);
        if (next == LPMAP_NONE)
            break;
        part->dropped[first + next] = false;
    }
}

void keep_low_slack_labels(pricer *prices, double margin, const size_t *labeling) {
    restriction *part = prices->part;
    const lpmap_model *model = part->model;
    for (size_t i = 0; i < model->variable_count; i++) {
        part->key_label[i] = labeling ? labeling[i] : 0;
        while (dead_labels(model, i)[part->key_label[i]])
            part->key_label[i] = (part->key_label[i] + 1) % label_count(model, i);
        restriction_center_phi(part, i);
    }
    for (size_t sweep = 1; sweep <= FIRST_SWEEPS; sweep++)
        for (size_t i = 0; i < model->variable_count; i++) {
            if (!continues_at(prices, i))
                return;
            add_up(prices, i);
            choose_key(prices, i, margin);
            share_out(prices, i);
            restriction_center_phi(part, i);
            if (sweep == FIRST_SWEEPS)
                keep_best_labels(prices, i, margin);
        }
    for (size_t i = 0; labeling && i < model->variable_count; i++)
        part->dropped[model->first_label[i] + labeling[i]] = false;
    restriction_begin(part);
}

/* Returns how many variables want a label. They and their neighbours are unpriced again. */
static size_t sweep_unpriced(pricer *prices, double tolerance, bool forward) {
    restriction *part = prices->part;
    const size_t count = part->model->variable_count;
    for (size_t k = 0; k < count && continues_at(prices, k); k++) {
        const size_t i = forward ? k : count - 1 - k;
        prices->wanted[i] = LPMAP_NONE;
        if (part->unpriced[i]) {
            add_up(prices, i);
            share_out(prices, i);
            prices->wanted[i] = cheapest_dropped(prices, i, -tolerance);
        }
        part->unpriced[i] = false;
    }
    size_t wanting = 0;
    for (size_t i = 0; i < count && !prices->work->interrupted && !prices->work->timed_out; i++)
        if (prices->wanted[i] != LPMAP_NONE) {
            restriction_mark_unpriced(part, i);
            wanting++;
        }
    return wanting;
}

size_t price_labels(pricer *prices, double tolerance) {
    size_t wanting = 1;
    for (size_t sweep = 0; sweep < MAX_SWEEPS && wanting > 0; sweep++)
        wanting = sweep_unpriced(prices, tolerance, sweep % 2 == 0);
    for (size_t i = 0; wanting > 0 && i < prices->part->model->variable_count; i++)
        if (prices->wanted[i] != LPMAP_NONE)
            restriction_keep(prices->part, i, prices->wanted[i]);
    return wanting;
}
