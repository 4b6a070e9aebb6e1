#include "verify/judge/parts.h"

#include "base/error.h"
#include "verify/judge/shares.h"

#include <stdlib.h>

static lpmap_status plan_part(part_plans *plans, const lpmap_relaxation *graph, size_t part,
                              lpmap_error *error) {
    clique_tree *tree = &plans->trees[part - term_count(graph->model)];
    if (tree->link_count == graph->regions[part].down_count)
        return LPMAP_OK;
    clique_tree_free(tree);
    TRY(plan_elimination(graph, part, SIZE_MAX, tree, error));
    size_t messages = 0;
    for (size_t k = 0; k < tree->count; k++)
        messages += table_size_over(graph->model, separator_of(&tree->cliques[k]));
    return RESERVE(plans->table, plans->table_capacity, tree->largest) &&
                   RESERVE(plans->messages, plans->message_capacity, messages) &&
                   RESERVE(plans->first_message, plans->first_capacity, tree->count)
               ? LPMAP_OK
               : FAIL_MEMORY(error);
}

lpmap_status plan_parts(part_plans *plans, const lpmap_relaxation *graph, lpmap_error *error) {
    const size_t count = graph->region_count - term_count(graph->model);
    if (count > plans->tree_count && !RESERVE(plans->trees, plans->tree_capacity, count))
        return FAIL_MEMORY(error);
    while (plans->tree_count < count)
        plans->trees[plans->tree_count++] = (clique_tree){0};
    for (; plans->planned_links < graph->link_count; plans->planned_links++)
        if (region_is_part(graph, graph->links[plans->planned_links]->holder))
            TRY(plan_part(plans, graph, graph->links[plans->planned_links]->holder, error));
    return LPMAP_OK;
}

void part_plans_free(part_plans *plans) {
    for (size_t k = 0; k < plans->tree_count; k++)
        clique_tree_free(&plans->trees[k]);
    free(plans->trees);
    free(plans->table);
    free(plans->messages);
    free(plans->first_message);
}

/* The solver sums these along the part, so each gets the error of a long sum too. */
static amount held_amount(const ledger *book, const region_link *link, size_t entry,
                          double summing) {
    const double held = link->held[entry];
    if (held == INFINITY)
        return NO_ENTRY;
    return with_allowance((wide_sum){held, 0}, 0,
                          share_allowance(book, link->term, entry) + summing * fabs(held));
}

static void add_link(const ledger *book, const clique *own, const region_link *link,
                     amount *table) {
    const double summing = summing_error(book->scale);
    size_t strides[LPMAP_MAX_ARITY];
    find_strides(book->model, own->over, book->graph->regions[link->term].over, strides);
    FOR_EACH_CELL (at, book->model, own->over) {
        const size_t entry = stride_index(own->over.arity, at->labels, strides);
        const amount held = held_amount(book, link, entry, summing);
        add_amount(&table[at->index], &held);
    }
}

static void add_message(const lpmap_model *model, const clique *own, const clique *child,
                        const amount *message, amount *table) {
    size_t strides[LPMAP_MAX_ARITY];
    find_strides(model, own->over, separator_of(child), strides);
    FOR_EACH_CELL (at, model, own->over)
        add_amount(&table[at->index], &message[stride_index(own->over.arity, at->labels, strides)]);
}

/* Returns the number of minima: one for each labeling of the clique's other variables. */
static size_t minimise_last(const ledger *book, const clique *own, const amount *table,
                            amount *minima) {
    const size_t variable = own->over.variables[own->over.arity - 1];
    const size_t labels = label_count(book->model, variable);
    const bool *excluded = book->excluded + book->model->first_label[variable];
    for (size_t row = 0; row < own->size / labels; row++) {
        minima[row] = NO_ENTRY;
        for (size_t a = 0; a < labels; a++)
            if (!excluded[a])
                take_lesser(&minima[row], &table[row * labels + a]);
    }
    return own->size / labels;
}

amount part_minimum(const ledger *book, size_t part) {
    const part_plans *plans = book->plans;
    const clique_tree *tree = &plans->trees[part - term_count(book->model)];
    INVARIANT(tree->link_count == book->graph->regions[part].down_count);
    amount total = {0};
    for (size_t k = 0, used = 0; k < tree->count; k++) {
        const clique *own = &tree->cliques[k];
        for (size_t entry = 0; entry < own->size; entry++)
            plans->table[entry] = (amount){0};
        for (size_t at = own->first_link; at < own->first_link + own->link_count; at++)
            add_link(book, own, tree->links[at], plans->table);
        for (size_t child = own->first_child; child != LPMAP_NONE;
             child = tree->cliques[child].next_sibling)
            add_message(book->model, own, &tree->cliques[child],
                        plans->messages + plans->first_message[child], plans->table);
        plans->first_message[k] = used;
        used += minimise_last(book, own, plans->table, plans->messages + used);
        if (own->parent == LPMAP_NONE)
            add_amount(&total, &plans->messages[plans->first_message[k]]);
    }
    return total;
}

amount part_amount(const ledger *book, size_t part, const size_t *labeling, double *summed) {
    amount total = {0};
    *summed = 0;
    FOR_EACH_LINK_DOWN (link, &book->graph->regions[part]) {
        const size_t entry = region_entry(book->graph, link->term, labeling);
        const amount held = held_amount(book, link, entry, summing_error(book->scale));
        add_amount(&total, &held);
        *summed += fabs(held.value.high);
    }
    return total;
}
