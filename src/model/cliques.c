#include "model/cliques.h"

#include "base/error.h"
#include "base/partition.h"

#include <stdlib.h>

/* In a list of a vertex's neighbours, or of the vertices that have had some degree. */
typedef struct list_item {
    size_t owner, vertex;
    size_t next; /* counted from 1, so that 0 ends the list */
} list_item;

typedef struct vertex {
    size_t variable;
    size_t neighbours; /* a list, which keeps those that are gone */
    size_t degree;
    size_t clique; /* LPMAP_NONE until it is eliminated */
} vertex;

typedef struct planner {
    const lpmap_relaxation *graph;
    size_t part;
    clique_tree *tree;
    vertex *vertices; /* by ascending variable */
    size_t count;
    list_item *items;
    size_t item_count, item_capacity;
    hash_index edges;
    size_t by_degree[LPMAP_MAX_ARITY]; /* lists, which keep those whose degree has changed */
    pool memory;
} planner;

static lpmap_scope scope_of(const planner *plan, const region_link *link) {
    return plan->graph->regions[link->term].over;
}

static int by_variable(const void *first, const void *second) {
    const size_t a = ((const vertex *)first)->variable, b = ((const vertex *)second)->variable;
    return (a > b) - (a < b);
}

static size_t vertex_of(const planner *plan, size_t variable) {
    const vertex *found = bsearch(&(vertex){.variable = variable}, plan->vertices, plan->count,
                                  sizeof *found, by_variable);
    return (size_t)(found - plan->vertices);
}

static bool list_vertices(planner *plan) {
    const clique_tree *tree = plan->tree;
    size_t named = 0;
    for (size_t k = 0; k < tree->link_count; k++)
        named += scope_of(plan, tree->links[k]).arity;
    if (!POOL_ARRAY(&plan->memory, plan->vertices, named))
        return false;
    for (size_t k = 0, at = 0; k < tree->link_count; k++)
        for (size_t position = 0; position < scope_of(plan, tree->links[k]).arity; position++)
            plan->vertices[at++] =
                (vertex){.variable = scope_of(plan, tree->links[k]).variables[position],
                         .clique = LPMAP_NONE};
    qsort(plan->vertices, named, sizeof *plan->vertices, by_variable);
    for (size_t k = 0; k < named; k++)
        if (k == 0 || plan->vertices[k].variable != plan->vertices[plan->count - 1].variable)
            plan->vertices[plan->count++] = plan->vertices[k];
    return true;
}

static void push(planner *plan, size_t *list, size_t owner, size_t member) {
    if (!RESERVE(plan->items, plan->item_capacity, plan->item_count + 1)) {
        plan->memory.failed = true;
        return;
    }
    plan->items[plan->item_count++] = (list_item){owner, member, *list};
    *list = plan->item_count;
}

typedef struct edge_key {
    size_t ends[2];
    const planner *plan;
} edge_key;

static bool is_sought_edge(const void *sought, size_t item) {
    const edge_key *key = sought;
    return key->plan->items[item].owner == key->ends[0] &&
           key->plan->items[item].vertex == key->ends[1];
}

static void join(planner *plan, size_t a, size_t b) {
    const edge_key key = {{min_size(a, b), max_size(a, b)}, plan};
    const uint64_t hash = hash_bytes(0, key.ends, sizeof key.ends);
    if (plan->memory.failed ||
        hash_index_find(&plan->edges, hash, is_sought_edge, &key) != LPMAP_NONE)
        return;
    plan->memory.failed = !hash_index_add(&plan->edges, hash, plan->item_count);
    for (size_t k = 0; k < 2; k++) {
        vertex *end = &plan->vertices[key.ends[k]];
        push(plan, &end->neighbours, key.ends[k], key.ends[1 - k]);
        end->degree++;
    }
}

static void join_all(planner *plan, const size_t *members, size_t count) {
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < a; b++)
            join(plan, members[a], members[b]);
}

static void offer(planner *plan, size_t index) {
    const size_t degree = plan->vertices[index].degree;
    if (degree < LPMAP_MAX_ARITY)
        push(plan, &plan->by_degree[degree], degree, index);
}

static void build_graph(planner *plan) {
    size_t *component = partition_new(&plan->memory, plan->count);
    plan->tree->is_forest = true;
    for (size_t k = 0; component && k < plan->tree->link_count; k++) {
        const lpmap_scope over = scope_of(plan, plan->tree->links[k]);
        size_t members[LPMAP_MAX_ARITY];
        for (size_t position = 0; position < over.arity; position++) {
            members[position] = vertex_of(plan, over.variables[position]);
            if (position > 0 && !partition_join(component, members[0], members[position]))
                plan->tree->is_forest = false;
        }
        join_all(plan, members, over.arity);
    }
    for (size_t index = plan->count; index-- > 0;)
        offer(plan, index);
}

/* LPMAP_NONE if every vertex that is left has too many neighbours for a table. */
static size_t next_vertex(planner *plan) {
    for (size_t degree = 0; degree < LPMAP_MAX_ARITY; degree++)
        while (plan->by_degree[degree] > 0) {
            const list_item top = plan->items[plan->by_degree[degree] - 1];
            plan->by_degree[degree] = top.next;
            const vertex *own = &plan->vertices[top.vertex];
            if (own->clique == LPMAP_NONE && own->degree == degree)
                return top.vertex;
        }
    return LPMAP_NONE;
}

static void eliminate(planner *plan, size_t index) {
    clique_tree *tree = plan->tree;
    vertex *own = &plan->vertices[index];
    size_t members[LPMAP_MAX_ARITY], count = 0;
    size_t *variables = pool_allocate(&tree->memory, own->degree + 1, sizeof *variables);
    if (!variables) {
        plan->memory.failed = true;
        return;
    }
    for (size_t at = own->neighbours; at > 0; at = plan->items[at - 1].next)
        if (plan->vertices[plan->items[at - 1].vertex].clique == LPMAP_NONE)
            members[count++] = plan->items[at - 1].vertex;
    INVARIANT(count == own->degree);
    join_all(plan, members, count);
    for (size_t k = 0; k < count; k++) {
        variables[k] = plan->vertices[members[k]].variable;
        plan->vertices[members[k]].degree--;
        offer(plan, members[k]);
    }
    variables[count] = own->variable;
    const lpmap_scope over = {count + 1, variables};
    own->clique = tree->count++;
    tree->cliques[own->clique] = (clique){
        .over = over, .size = table_size_over(plan->graph->model, over), .first_child = LPMAP_NONE};
    tree->largest = max_size(tree->largest, tree->cliques[own->clique].size);
    tree->entries += min_size(tree->cliques[own->clique].size, LPMAP_MAX_LINKED);
}

static size_t first_clique_of(const planner *plan, lpmap_scope over) {
    size_t first = LPMAP_NONE;
    for (size_t k = 0; k < over.arity; k++)
        first = min_size(first, plan->vertices[vertex_of(plan, over.variables[k])].clique);
    return first;
}

static bool connect_cliques(planner *plan) {
    clique_tree *tree = plan->tree;
    const region_link **sorted =
        pool_allocate(&tree->memory, tree->link_count, sizeof(region_link *));
    if (!sorted)
        return false;
    for (size_t k = 0; k < tree->link_count; k++)
        tree->cliques[first_clique_of(plan, scope_of(plan, tree->links[k]))].link_count++;
    for (size_t k = 0, first = 0; k < tree->count; k++) {
        clique *own = &tree->cliques[k];
        own->first_link = first;
        first += own->link_count;
        own->link_count = 0;
        own->parent = first_clique_of(plan, separator_of(own));
        if (own->parent != LPMAP_NONE) {
            own->next_sibling = tree->cliques[own->parent].first_child;
            tree->cliques[own->parent].first_child = k;
        }
    }
    for (size_t k = 0; k < tree->link_count; k++) {
        clique *own = &tree->cliques[first_clique_of(plan, scope_of(plan, tree->links[k]))];
        sorted[own->first_link + own->link_count++] = tree->links[k];
    }
    tree->links = sorted;
    return true;
}

static lpmap_status plan_all(planner *plan, lpmap_error *error) {
    clique_tree *tree = plan->tree;
    if (!list_vertices(plan) || !POOL_ARRAY(&tree->memory, tree->cliques, plan->count))
        return FAIL_MEMORY(error);
    build_graph(plan);
    while (tree->count < plan->count && !plan->memory.failed) {
        const size_t next = next_vertex(plan);
        if (next != LPMAP_NONE)
            eliminate(plan, next);
        if (next == LPMAP_NONE || tree->largest > LPMAP_MAX_CLUSTER ||
            tree->entries > LPMAP_MAX_LINKED)
            return FAIL(error, LPMAP_ERROR_LIMIT,
                        "%s is too wide: its elimination needs a table of over %zu entries, or "
                        "over %zu in all",
                        name_region(plan->graph, plan->part).text, LPMAP_MAX_CLUSTER,
                        LPMAP_MAX_LINKED);
    }
    return !plan->memory.failed && connect_cliques(plan) ? LPMAP_OK : FAIL_MEMORY(error);
}

lpmap_status plan_elimination(const lpmap_relaxation *graph, size_t part, size_t until,
                              clique_tree *tree, lpmap_error *error) {
    *tree = (clique_tree){0};
    planner plan = {.graph = graph, .part = part, .tree = tree};
    tree->links =
        pool_allocate(&plan.memory, graph->regions[part].down_count, sizeof(region_link *));
    FOR_EACH_LINK_DOWN (link, &graph->regions[part])
        if (tree->links && link->serial <= until)
            tree->links[tree->link_count++] = link;
    const lpmap_status status = tree->links ? plan_all(&plan, error) : FAIL_MEMORY(error);
    free(plan.items);
    hash_index_free(&plan.edges);
    pool_free(&plan.memory);
    return status;
}

void clique_tree_free(clique_tree *tree) {
    pool_free(&tree->memory);
    *tree = (clique_tree){0};
}
