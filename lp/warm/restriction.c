#include "lp/warm/restriction.h"

#include "base/error.h"
#include "model/term_links.h"

#include <stdlib.h>

#define ORDINARY_SPREAD 64 /* typical costs */

static double least_value(const cost_table *table) {
    double least = INFINITY;
    for (size_t k = 0; k < table->value_count; k++)
        least = lesser(least, table->values[k]);
    return least;
}

lpmap_status restriction_init(restriction *part, const lpmap_model *model, double *phi,
                              lpmap_error *error) {
    *part = (restriction){.model = model};
    part->phi = phi;
    POOL_ARRAY(&part->memory, part->dropped, total_labels(model));
    POOL_ARRAY(&part->memory, part->kept, model->variable_count);
    POOL_ARRAY(&part->memory, part->unsolved, model->variable_count);
    POOL_ARRAY(&part->memory, part->unpriced, model->variable_count);
    POOL_ARRAY(&part->memory, part->label_weight, total_labels(model));
    POOL_ARRAY(&part->memory, part->factor_mu, model->factor_count);
    POOL_ARRAY(&part->memory, part->key_label, model->variable_count);
    POOL_ARRAY(&part->memory, part->key_entry, model->factor_count);
    POOL_ARRAY(&part->memory, part->ordinary_cost, model->table_count);
    POOL_ARRAY(&part->memory, part->pending, 2 * total_labels(model));
    if (part->memory.failed)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < total_labels(model); k++)
        part->dropped[k] = true;
    for (size_t t = 0; t < model->table_count; t++)
        part->ordinary_cost[t] =
            least_value(model->tables[t]) + ORDINARY_SPREAD * model->typical_cost;
    return LPMAP_OK;
}

void restriction_free(restriction *part) {
    for (size_t f = 0; part->factor_mu && f < part->model->factor_count; f++)
        free(part->factor_mu[f].weights);
    pool_free(&part->memory);
}

size_t free_variables_of(const restriction *part, size_t factor) {
    size_t count = 0;
    for (size_t k = 0; k < factor_arity(part->model, factor); k++)
        count += part->kept[factor_scope(part->model, factor)[k]] > 1;
    return count;
}

void restriction_mark_unpriced(restriction *part, size_t variable) {
    part->unpriced[variable] = true;
    FOR_EACH_LINK (link, part->model, variable)
        for (size_t k = 0; k < factor_arity(part->model, link->factor); k++)
            part->unpriced[factor_scope(part->model, link->factor)[k]] = true;
}

void restriction_center_phi(restriction *part, size_t variable) {
    const bool *dead = dead_labels(part->model, variable);
    FOR_EACH_LINK (link, part->model, variable) {
        double *phi = part->phi + link->offset;
        const double offset = phi[part->key_label[variable]];
        for (size_t a = 0; a < label_count(part->model, variable); a++)
            phi[a] = dead[a] ? 0 : phi[a] - offset;
    }
}

static bool is_ordinary(const restriction *part, size_t factor, double cost) {
    return cost <= part->ordinary_cost[part->model->factors[factor].table];
}

/* The entry of the least theta^phi, or LPMAP_NONE. With a link, only those that give it `label`. */
static size_t cheapest_entry(const restriction *part, size_t factor, const bool *excluded,
                             const lpmap_link *link, size_t label) {
    size_t cheapest = LPMAP_NONE;
    double least = INFINITY;
    FOR_EACH_ENTRY_WITHIN (entry, part->model, factor_term(part->model, factor), excluded) {
        if (link && entry->labels[link->position] != label)
            continue;
        double cost = entry->cost;
        FOR_EACH_TERM_LINK (at, part->model, factor_term(part->model, factor))
            cost += at.sign * part->phi[phi_place(at, entry->labels)];
        if (cheapest == LPMAP_NONE || cost < least) {
            cheapest = entry->index;
            least = cost;
        }
    }
    return cheapest;
}

/* Until mu is feasible, the keys of a factor's variables can select a forbidden entry. */
static size_t key_of_factor(const restriction *part, size_t factor) {
    const lpmap_model *model = part->model;
    if (part->factor_mu[factor].count > 0)
        return part->key_entry[factor];
    const size_t selected = term_entry(model, factor_term(model, factor), part->key_label);
    const double cost = table_entry(factor_table(model, factor), selected);
    if (is_ordinary(part, factor, cost) ||
        (part->has_begun && isfinite(cost) && free_variables_of(part, factor) < 2))
        return selected;
    return cheapest_entry(part, factor, part->has_begun ? part->dropped : model->dead, NULL, 0);
}

void reducer_init(reducer *from_key, const restriction *part, size_t factor) {
    const lpmap_model *model = part->model;
    const size_t key = key_of_factor(part, factor);
    size_t labels[LPMAP_MAX_ARITY];
    entry_labels(model, factor_term(model, factor), key, labels);
    from_key->arity = factor_arity(model, factor);
    from_key->key_cost = table_entry(factor_table(model, factor), key);
    from_key->magnitude = 0;
    for (size_t k = 0; k < from_key->arity; k++) {
        from_key->phi[k] = part->phi + factor_link(model, factor, k)->offset;
        from_key->key_phi[k] = from_key->phi[k][labels[k]];
        from_key->magnitude += fabs(from_key->key_phi[k]);
    }
}

double reduced_label(const restriction *part, size_t variable, size_t label, double *magnitude) {
    const size_t key = part->key_label[variable];
    const double *unary = part->model->unary + part->model->first_label[variable];
    wide_sum cost = {unary[label] - unary[key], 0};
    *magnitude = fabs(cost.high);
    FOR_EACH_LINK (link, part->model, variable) {
        const double *phi = part->phi + link->offset;
        sum_add(&cost, phi[label] - phi[key]);
        *magnitude += fabs(phi[label]) + fabs(phi[key]);
    }
    return sum_value(cost);
}

static bool admit(restriction *part, size_t variable, size_t label, size_t *pending_count) {
    bool *dropped = &part->dropped[part->model->first_label[variable] + label];
    if (!*dropped)
        return false;
    *dropped = false;
    part->kept[variable]++;
    part->unsolved[variable] = true;
    part->pending[(*pending_count)++] = variable;
    part->pending[(*pending_count)++] = label;
    return true;
}

static bool has_kept_support(const restriction *part, const lpmap_link *link, size_t label) {
    FOR_EACH_ENTRY_WITHIN (entry, part->model, factor_term(part->model, link->factor),
                           part->dropped)
        if (entry->labels[link->position] == label && is_ordinary(part, link->factor, entry->cost))
            return true;
    return false;
}

static void admit_cheapest_support(restriction *part, const lpmap_link *link, size_t label,
                                   size_t *pending_count) {
    size_t labels[LPMAP_MAX_ARITY];
    entry_labels(part->model, factor_term(part->model, link->factor),
                 cheapest_entry(part, link->factor, part->model->dead, link, label), labels);
    for (size_t k = 0; k < factor_arity(part->model, link->factor); k++)
        admit(part, factor_scope(part->model, link->factor)[k], labels[k], pending_count);
}

static void support_pending(restriction *part, size_t pending_count) {
    while (pending_count > 0) {
        const size_t label = part->pending[--pending_count];
        const size_t variable = part->pending[--pending_count];
        FOR_EACH_LINK (link, part->model, variable)
            if (!has_kept_support(part, link, label))
                admit_cheapest_support(part, link, label, &pending_count);
    }
}

bool restriction_keep(restriction *part, size_t variable, size_t label) {
    size_t pending_count = 0;
    const bool is_new = admit(part, variable, label, &pending_count);
    support_pending(part, pending_count);
    return is_new;
}

void restriction_begin(restriction *part) {
    const lpmap_model *model = part->model;
    size_t pending_count = 0;
    for (size_t i = 0; i < model->variable_count; i++) {
        part->unpriced[i] = true;
        for (size_t a = 0, at = model->first_label[i]; a < label_count(model, i); a++, at++) {
            if (!part->dropped[at]) {
                part->dropped[at] = true;
                admit(part, i, a, &pending_count);
            }
        }
    }
    support_pending(part, pending_count);
    part->has_begun = true;
}

double product_weight(const restriction *part, size_t factor, const size_t *labels) {
    const lpmap_model *model = part->model;
    double weight = 1;
    for (size_t k = 0; k < factor_arity(model, factor); k++)
        weight *=
            part->label_weight[model->first_label[factor_scope(model, factor)[k]] + labels[k]];
    return weight;
}

bool restriction_read_mu(const restriction *part, support *mu) {
    const lpmap_model *model = part->model;
    bool ok = true;
    for (size_t i = 0; i < model->variable_count; i++)
        for (size_t a = 0; a < label_count(model, i); a++)
            ok = ok && support_add(
                           mu, (lpmap_weight){i, a, part->label_weight[model->first_label[i] + a]});
    for (size_t f = 0; f < model->factor_count; f++) {
        const size_t term = factor_term(model, f);
        for (size_t k = 0; k < part->factor_mu[f].count; k++)
            ok = ok && support_add(mu, part->factor_mu[f].weights[k]);
        if (part->factor_mu[f].count == 0)
            FOR_EACH_ENTRY_WITHIN (entry, model, term, part->dropped)
                ok = ok && support_add(mu, (lpmap_weight){term, entry->index,
                                                          product_weight(part, f, entry->labels)});
    }
    return ok;
}
