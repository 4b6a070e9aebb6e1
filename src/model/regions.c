#include "model/regions.h"

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

lpmap_relaxation *regions_new(const lpmap_model *model) {
    lpmap_relaxation *graph = allocate(1, sizeof *graph);
    if (!graph)
        return NULL;
    graph->model = model;
    graph->region_count = term_count(model);
    if (POOL_ARRAY(&graph->memory, graph->serial, model->link_count))
        return graph;
    regions_free(graph);
    return NULL;
}

void regions_free(lpmap_relaxation *graph) {
    if (!graph)
        return;
    free(graph->regions);
    free(graph->links);
    hash_index_free(&graph->region_index);
    hash_index_free(&graph->link_index);
    pool_free(&graph->memory);
    free(graph);
}

/* Most solvers never get here, and so pay nothing for regions. */
static lpmap_status list_model_terms(lpmap_relaxation *graph, lpmap_error *error) {
    const lpmap_model *model = graph->model;
    if (graph->regions)
        return LPMAP_OK;
    size_t *numbers = pool_allocate(&graph->memory, model->variable_count, sizeof *numbers);
    if (!numbers || !RESERVE(graph->regions, graph->region_capacity, term_count(model) + 1))
        return FAIL_MEMORY(error);
    for (size_t term = 0; term < term_count(model); term++) {
        const bool is_node = term_is_node(model, term);
        if (is_node)
            numbers[term] = term;
        const size_t *variables =
            is_node ? numbers + term : factor_scope(model, term_factor(model, term));
        graph->regions[term] =
            (region){.over = {term_arity(model, term), variables}, .size = term_size(model, term)};
    }
    return LPMAP_OK;
}

/* ---- Regions ---- */

typedef struct region_key {
    const lpmap_relaxation *graph;
    lpmap_scope over;
    const char *part_name;
} region_key;

static uint64_t hash_of(const region_key *key) {
    return key->part_name ? hash_bytes(1, key->part_name, strlen(key->part_name))
                          : hash_bytes(0, key->over.variables, key->over.arity * sizeof(size_t));
}

static bool is_sought_region(const void *sought, size_t index) {
    const region_key *key = sought;
    const region *other = &key->graph->regions[index];
    if (key->part_name)
        return other->part_name && strcmp(other->part_name, key->part_name) == 0;
    return other->over.arity == key->over.arity &&
           memcmp(other->over.variables, key->over.variables, key->over.arity * sizeof(size_t)) ==
               0;
}

static size_t find_region(const region_key *key) {
    return hash_index_find(&key->graph->region_index, hash_of(key), is_sought_region, key);
}

static void *keep(lpmap_relaxation *graph, const void *bytes, size_t size) {
    void *copy = pool_allocate(&graph->memory, size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static lpmap_status add_region(lpmap_relaxation *graph, const region_key *key, region fresh,
                               size_t *index, lpmap_error *error) {
    *index = graph->region_count;
    if (graph->memory.failed || !RESERVE(graph->regions, graph->region_capacity, *index + 1) ||
        !hash_index_add(&graph->region_index, hash_of(key), *index))
        return FAIL_MEMORY(error);
    graph->regions[graph->region_count++] = fresh;
    return LPMAP_OK;
}

size_t regions_find_term(const lpmap_relaxation *graph, lpmap_scope over) {
    const size_t cluster =
        over.arity > 1 ? find_region(&(region_key){graph, over, NULL}) : LPMAP_NONE;
    return cluster != LPMAP_NONE ? cluster : find_term(graph->model, over);
}

lpmap_status regions_term(lpmap_relaxation *graph, lpmap_scope over, size_t *term,
                          lpmap_error *error) {
    const size_t size = table_size_over(graph->model, over);
    if (size > LPMAP_MAX_CLUSTER)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%s has more entries than the limit of %zu",
                    name_scope(graph->model, "the term", over).text, LPMAP_MAX_CLUSTER);
    TRY(list_model_terms(graph, error));
    *term = regions_find_term(graph, over);
    if (*term != LPMAP_NONE)
        return LPMAP_OK;
    const lpmap_scope own = {over.arity, keep(graph, over.variables, over.arity * sizeof(size_t))};
    TRY(add_region(graph, &(region_key){graph, over, NULL}, (region){.over = own, .size = size},
                   term, error));
    graph->clusters++;
    return LPMAP_OK;
}

lpmap_status regions_part(lpmap_relaxation *graph, const char *name, size_t *part,
                          lpmap_error *error) {
    TRY(list_model_terms(graph, error));
    const region_key key = {.graph = graph, .part_name = name};
    *part = find_region(&key);
    if (*part != LPMAP_NONE)
        return LPMAP_OK;
    TRY(add_region(graph, &key, (region){.part_name = keep(graph, name, strlen(name) + 1)}, part,
                   error));
    graph->parts++;
    return LPMAP_OK;
}

lpmap_term_name name_region(const lpmap_relaxation *graph, size_t index) {
    if (index < term_count(graph->model) || index >= graph->region_count)
        return lpmap_name_term(graph->model, index);
    const region *own = &graph->regions[index];
    if (!own->part_name)
        return name_scope(graph->model, "cluster", own->over);
    enum { MOST_SHOWN = 63 };
    lpmap_term_name name;
    snprintf(name.text, sizeof name.text, "part %.*s",
             (int)length_within(own->part_name, MOST_SHOWN), own->part_name);
    return name;
}

size_t region_entry(const lpmap_relaxation *graph, size_t index, const size_t *labeling) {
    const lpmap_scope over = graph->regions[index].over;
    size_t entry = 0;
    for (size_t k = 0; k < over.arity; k++)
        entry = entry * label_count(graph->model, over.variables[k]) + labeling[over.variables[k]];
    return entry;
}

/* ---- Links ---- */

typedef struct link_key {
    size_t ends[2];
    const lpmap_relaxation *graph;
} link_key;

static bool is_sought_link(const void *sought, size_t number) {
    const link_key *key = sought;
    const region_link *link = key->graph->links[number];
    return link->term == key->ends[0] && link->holder == key->ends[1];
}

static void attach(lpmap_relaxation *graph, region_link *link) {
    region *term = &graph->regions[link->term], *holder = &graph->regions[link->holder];
    link->number = graph->link_count;
    link->serial = ++graph->serials;
    graph->links[graph->link_count++] = link;
    link->next_up = term->up;
    link->next_down = holder->down;
    term->up = holder->down = link;
    term->up_count++;
    holder->down_count++;
    if (link->strides)
        find_strides(graph->model, holder->over, term->over, link->strides);
}

lpmap_status regions_link(lpmap_relaxation *graph, size_t term, size_t holder, region_link **link,
                          lpmap_error *error) {
    const link_key key = {{term, holder}, graph};
    const uint64_t hash = hash_bytes(0, key.ends, sizeof key.ends);
    const size_t number = hash_index_find(&graph->link_index, hash, is_sought_link, &key);
    if (number != LPMAP_NONE) {
        *link = graph->links[number];
        return LPMAP_OK;
    }
    const region *small = &graph->regions[term], *large = &graph->regions[holder];
    const size_t entries = small->size + (large->down ? 0 : large->size);
    if (graph->entries + entries > LPMAP_MAX_LINKED)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "the clusters and parts have more entries than the limit of %zu",
                    LPMAP_MAX_LINKED);
    region_link fresh = {.term = term, .holder = holder};
    POOL_ARRAY(&graph->memory, fresh.held, small->size);
    if (!large->part_name)
        POOL_ARRAY(&graph->memory, fresh.strides, large->over.arity);
    *link = keep(graph, &fresh, sizeof fresh);
    if (!*link || graph->memory.failed ||
        !reserve(&graph->links, &graph->link_capacity, graph->link_count + 1,
                 sizeof(region_link *)) ||
        !hash_index_add(&graph->link_index, hash, graph->link_count))
        return FAIL_MEMORY(error);
    graph->entries += entries;
    attach(graph, *link);
    return LPMAP_OK;
}
