#include "lp/blocks.h"

#include "base/error.h"
#include "base/sum.h"

#include <stdlib.h>
#include <string.h>

static size_t add_block(block_list *list, lpmap_scope over, size_t owner) {
    size_t *variables = pool_allocate(&list->memory, over.arity, sizeof *variables);
    if (!variables || !RESERVE(list->blocks, list->capacity, list->count + 1)) {
        list->memory.failed = true;
        return 0;
    }
    memcpy(variables, over.variables, over.arity * sizeof *variables);
    list->blocks[list->count] = (block){.over = {over.arity, variables}, .region = owner};
    return list->count++;
}

static void add_end(block_list *list, size_t index, lpmap_scope over, block_end end) {
    if (list->memory.failed)
        return;
    block *own = &list->blocks[index];
    block_end *kept = pool_allocate(&list->memory, 1, sizeof *kept);
    size_t *strides = pool_allocate(&list->memory, own->over.arity, sizeof *strides);
    if (list->memory.failed)
        return;
    find_strides(list->graph->model, own->over, over, strides);
    *kept = end;
    kept->strides = strides;
    kept->next = own->ends;
    own->ends = kept;
}

static void add_tie(block_list *list, block_tie tie) {
    tie.first_place = list->places;
    add_end(list, tie.lower, tie.over, (block_end){.sign = -1, .first_place = tie.first_place});
    add_end(list, tie.upper, tie.over, (block_end){.sign = 1, .first_place = tie.first_place});
    if (list->memory.failed || !RESERVE(list->ties, list->tie_capacity, list->tie_count + 1)) {
        list->memory.failed = true;
        return;
    }
    list->ties[list->tie_count++] = tie;
    list->blocks[tie.upper].is_upper = true;
    list->places += table_size_over(list->graph->model, tie.over);
}

static void add_link(block_list *list, const region_link *link, size_t lower, size_t upper) {
    const lpmap_scope over = list->graph->regions[link->term].over;
    if (!link->fixed) {
        add_tie(list, (block_tie){.lower = lower, .upper = upper, .over = over});
        return;
    }
    add_end(list, lower, over, (block_end){.sign = -1, .held = link->held});
    add_end(list, upper, over, (block_end){.sign = 1, .held = link->held});
}

static lpmap_status add_part(block_list *list, size_t part, const size_t *block_of,
                             lpmap_error *error) {
    clique_tree tree;
    const lpmap_status status = plan_elimination(list->graph, part, list->until, &tree, error);
    const size_t first = list->count;
    for (size_t k = 0; status == LPMAP_OK && k < tree.count; k++)
        add_block(list, tree.cliques[k].over, part);
    for (size_t k = 0; status == LPMAP_OK && k < tree.count && !list->memory.failed; k++) {
        const clique *own = &tree.cliques[k];
        const lpmap_scope shared = {own->over.arity - 1, list->blocks[first + k].over.variables};
        if (own->parent != LPMAP_NONE)
            add_tie(list,
                    (block_tie){first + k, first + own->parent, shared, .joins_cliques = true});
        for (size_t at = own->first_link; at < own->first_link + own->link_count; at++)
            add_link(list, tree.links[at], block_of[tree.links[at]->term], first + k);
    }
    clique_tree_free(&tree);
    return status;
}

static void add_terms_and_clusters(block_list *list, size_t *block_of) {
    const lpmap_relaxation *graph = list->graph;
    const lpmap_model *model = graph->model;
    for (size_t i = 0; i < model->variable_count; i++)
        block_of[i] = add_block(list, (lpmap_scope){1, &i}, i);
    for (size_t f = 0; f < model->factor_count; f++)
        block_of[factor_term(model, f)] =
            add_block(list, (lpmap_scope){factor_arity(model, f), factor_scope(model, f)},
                      factor_term(model, f));
    for (size_t k = 0; k < model->link_count && !list->memory.failed; k++)
        list->blocks[factor_term(model, link_at(model, k)->factor)].is_upper |=
            counts_link(list, link_at(model, k));
    for (size_t index = term_count(model); index < graph->region_count; index++)
        if (!region_is_part(graph, index))
            block_of[index] = add_block(list, graph->regions[index].over, index);
}

lpmap_status blocks_init(block_list *list, const lpmap_relaxation *graph, size_t until,
                         lpmap_error *error) {
    *list = (block_list){.graph = graph, .until = until};
    size_t *block_of = pool_allocate(&list->memory, graph->region_count, sizeof *block_of);
    if (!block_of)
        return FAIL_MEMORY(error);
    add_terms_and_clusters(list, block_of);
    for (size_t k = 0; k < graph->link_count && graph->links[k]->serial <= until; k++) {
        const region_link *link = graph->links[k];
        if (!region_is_part(graph, link->holder))
            add_link(list, link, block_of[link->term], block_of[link->holder]);
    }
    for (size_t index = term_count(graph->model); index < graph->region_count; index++)
        if (region_is_part(graph, index))
            TRY(add_part(list, index, block_of, error));
    list->most_ends = 2 * graph->link_count + list->tie_count;
    return list->memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

void blocks_free(block_list *list) {
    free(list->blocks);
    free(list->ties);
    pool_free(&list->memory);
}

double block_cost(const block_list *list, size_t index, const table_cursor *at) {
    const block *own = &list->blocks[index];
    wide_sum cost = {region_cost(list->graph, own->region, at->index), 0};
    for (const block_end *end = own->ends; end; end = end->next) {
        const double held =
            end->held ? end->held[stride_index(own->over.arity, at->labels, end->strides)] : 0;
        if (held == INFINITY)
            return INFINITY;
        sum_add(&cost, end->sign * held);
    }
    return sum_value(cost);
}
