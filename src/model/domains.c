#include "model/domains.h"

#include "base/error.h"

#include <string.h>

lpmap_status domains_init(domains *live, const lpmap_model *model, lpmap_error *error) {
    *live = (domains){.model = model, .emptied = LPMAP_NONE};
    POOL_ARRAY(&live->memory, live->removed, total_labels(model));
    POOL_ARRAY(&live->memory, live->supported, total_labels(model));
    POOL_ARRAY(&live->memory, live->trail, total_labels(model));
    POOL_ARRAY(&live->memory, live->remaining, model->variable_count);
    POOL_ARRAY(&live->memory, live->queue, model->factor_count);
    POOL_ARRAY(&live->memory, live->queued, model->factor_count);
    POOL_ARRAY(&live->memory, live->table_is_finite, model->table_count);
    if (live->memory.failed) {
        domains_free(live);
        return FAIL_MEMORY(error);
    }
    memcpy(live->removed, model->dead, total_labels(model) * sizeof *live->removed);
    for (size_t i = 0; i < model->variable_count; i++)
        for (size_t a = 0; a < label_count(model, i); a++)
            live->remaining[i] += !dead_labels(model, i)[a];
    for (size_t t = 0; t < model->table_count; t++)
        live->table_is_finite[t] = !table_has_forbidden(model->tables[t]);
    return LPMAP_OK;
}

void domains_free(domains *live) {
    pool_free(&live->memory);
}

static void enqueue(domains *live, size_t factor) {
    const lpmap_model *model = live->model;
    if (live->queued[factor] ||
        (!live->view && live->table_is_finite[model->factors[factor].table]))
        return;
    live->queued[factor] = true;
    live->queue[(live->queue_head + live->queue_size++) % model->factor_count] = factor;
}

/* Removes the variable's labels that are not marked as supported, and clears the marks. */
static void keep_supported(domains *live, size_t variable, size_t by_term) {
    const lpmap_model *model = live->model;
    const size_t before = live->remaining[variable];
    for (size_t a = 0; a < label_count(model, variable); a++) {
        const size_t at = model->first_label[variable] + a;
        if (!live->removed[at] && !live->supported[at]) {
            live->removed[at] = true;
            live->remaining[variable]--;
            live->trail[live->trail_size++] = (removal){variable, a, by_term};
        }
        live->supported[at] = false;
    }
    if (live->remaining[variable] == 0 && live->emptied == LPMAP_NONE)
        live->emptied = variable;
    if (live->remaining[variable] < before)
        FOR_EACH_LINK (link, model, variable)
            if (factor_term(model, link->factor) != by_term)
                enqueue(live, link->factor);
}

static void revise(domains *live, size_t term) {
    const lpmap_model *model = live->model;
    const bool is_node = term_is_node(model, term);
    const size_t *scope = is_node ? &term : factor_scope(model, term_factor(model, term));
    const size_t arity = is_node ? 1 : factor_arity(model, term_factor(model, term));
    FOR_EACH_ENTRY_WITHIN (entry, model, term, live->removed) {
        bool adds_support = false; /* most entries do not, and their slack is then not needed */
        for (size_t k = 0; k < arity; k++)
            adds_support |= !live->supported[model->first_label[scope[k]] + entry->labels[k]];
        if (adds_support && (!live->view || cursor_slack(live->view, term, entry) <= live->epsilon))
            for (size_t k = 0; k < arity; k++)
                live->supported[model->first_label[scope[k]] + entry->labels[k]] = true;
    }
    live->work += term_size(model, term);
    for (size_t k = 0; k < arity; k++)
        keep_supported(live, scope[k], term);
}

/* Leaves the queue empty, also after a failure. */
static bool propagate(domains *live) {
    for (; live->queue_size > 0; live->queue_size--) {
        const size_t factor = live->queue[live->queue_head];
        if (live->emptied == LPMAP_NONE)
            revise(live, factor_term(live->model, factor));
        live->queued[factor] = false;
        if (++live->queue_head == live->model->factor_count)
            live->queue_head = 0;
    }
    return live->emptied == LPMAP_NONE;
}

bool domains_restrict(domains *live, const slacks *view, double epsilon) {
    live->view = view;
    live->epsilon = epsilon;
    for (size_t i = 0; i < live->model->variable_count; i++)
        revise(live, i);
    for (size_t f = 0; f < live->model->factor_count; f++)
        enqueue(live, f);
    return propagate(live);
}

static bool decide(domains *live, size_t variable, size_t label, bool keep) {
    for (size_t a = 0; a < label_count(live->model, variable); a++)
        live->supported[live->model->first_label[variable] + a] = (a == label) == keep;
    keep_supported(live, variable, variable);
    return propagate(live);
}

bool domains_assign(domains *live, size_t variable, size_t label) {
    return decide(live, variable, label, true);
}

bool domains_exclude(domains *live, size_t variable, size_t label) {
    return decide(live, variable, label, false);
}

void domains_undo(domains *live, size_t trail_size) {
    while (live->trail_size > trail_size) {
        const removal last = live->trail[--live->trail_size];
        live->removed[live->model->first_label[last.variable] + last.label] = false;
        live->remaining[last.variable]++;
    }
    live->emptied = LPMAP_NONE;
}

/* Doubles that are not negative are ordered as their bits are. The top 22 of those, the sign, the
 * exponent and ten more, are a rank that bisection settles to 0.1%. */
enum { RANK_SHIFT = 42, RANK_OF_INFINITY = 0x7ff << 10 };

static double epsilon_of_rank(uint64_t rank) {
    const union {
        uint64_t bits;
        double value;
    } number = {rank << RANK_SHIFT};
    return number.value;
}

double domains_least_epsilon(domains *live, const slacks *view) {
    uint64_t low = 0, high = RANK_OF_INFINITY;
    for (uint64_t rank = 0; low < high; rank = (low + high) / 2) {
        const size_t mark = live->trail_size;
        if (domains_restrict(live, view, epsilon_of_rank(rank))) {
            high = rank; /* a smaller epsilon only removes more, so the removals can stay */
        } else {
            domains_undo(live, mark);
            low = rank + 1;
        }
    }
    live->epsilon = epsilon_of_rank(high);
    return live->epsilon;
}

void domains_greatest_labels(const domains *live, size_t *labeling) {
    for (size_t i = 0; i < live->model->variable_count; i++) {
        labeling[i] = 0;
        FOR_EACH_ENTRY_WITHIN (entry, live->model, i, live->removed)
            labeling[i] = entry->index;
    }
}
