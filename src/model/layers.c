/* Unfolds a rule from the first variable on, merges the states that have the same future from the
 * last one back, and makes each layer a table. */
#include "model/layers.h"

#include "base/error.h"
#include "base/hash_index.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TABLE_ARITY = 4, MOST_TABLE_ENTRIES = 16, COSTS_AN_ARC = 4 };
#define MOST_ARCS ((size_t)50000000)

/* Without padding, so that arcs can be hashed and compared as bytes. */
typedef struct arc {
    int64_t to; /* the rule's own state at first, and then its number in the next layer */
    size_t label;
    double cost;
} arc;

typedef struct node {
    size_t first_arc, arc_count;
    size_t number; /* among the merged states of its layer; LPMAP_NONE if it leads nowhere */
} node;

typedef struct layer {
    size_t first_node, width;
} layer;

struct unfolding {
    lpmap_builder *builder;
    lpmap_scope scope;
    layer *layers; /* before each variable, and one more */
    node *nodes;
    arc *arcs;
    int64_t *states; /* of the layer that is being unfolded, ascending */
    double *costs;
    size_t node_count, node_capacity, arc_count, arc_capacity, state_capacity, cost_capacity;
    size_t offers;
    bool failed;
};

void offer_arc(unfolding *graph, size_t label, int64_t next, double cost) {
    graph->offers++;
    if (cost == INFINITY)
        return;
    graph->failed |= !RESERVE(graph->arcs, graph->arc_capacity, graph->arc_count + 1);
    if (!graph->failed)
        graph->arcs[graph->arc_count++] = (arc){next, label, cost + 0.0};
}

static size_t labels_at(const unfolding *graph, size_t position) {
    return label_count(builder_model(graph->builder), graph->scope.variables[position]);
}

/* ---- Forwards ---- */

static int compare_states(const void *first, const void *second) {
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Lists the states that the arcs from `first` on lead to, and gives the arcs their numbers. */
static lpmap_status number_targets(unfolding *graph, size_t first, size_t *width,
                                   lpmap_error *error) {
    const size_t count = graph->arc_count - first;
    if (!RESERVE(graph->states, graph->state_capacity, count + 1))
        return FAIL_MEMORY(error);
    int64_t *states = graph->states;
    for (size_t k = 0; k < count; k++)
        states[k] = graph->arcs[first + k].to;
    qsort(states, count, sizeof *states, compare_states);
    *width = 0;
    for (size_t k = 0; k < count; k++)
        if (k == 0 || states[k] != states[*width - 1])
            states[(*width)++] = states[k];
    for (size_t k = first; k < graph->arc_count; k++) {
        int64_t *to = &graph->arcs[k].to;
        *to = (int64_t *)bsearch(to, states, *width, sizeof *states, compare_states) - states;
    }
    if (*width > LPMAP_MAX_STATES)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "the function needs %zu states after one variable, past the limit of %zu; use "
                    "smaller weights",
                    *width, LPMAP_MAX_STATES);
    return LPMAP_OK;
}

static lpmap_status unfold_layer(unfolding *graph, size_t position, rule_step *step,
                                 const void *rule, lpmap_error *error) {
    layer *here = &graph->layers[position];
    const size_t first = graph->arc_count;
    if (!RESERVE(graph->nodes, graph->node_capacity, graph->node_count + here->width + 1))
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < here->width; k++) {
        const size_t before = graph->arc_count;
        graph->offers = 0;
        step(rule, position, position > 0 ? graph->states[k] : 0, graph);
        graph->nodes[graph->node_count++] = (node){before, graph->arc_count - before, 0};
        if (graph->failed)
            return FAIL_MEMORY(error);
        TRY(builder_spend(graph->builder, 1 + COSTS_AN_ARC * graph->offers, error));
        if (graph->arc_count > MOST_ARCS)
            return FAIL(error, LPMAP_ERROR_LIMIT, "the function needs over %zu transitions",
                        MOST_ARCS);
    }
    here[1].first_node = graph->node_count;
    return position + 1 < graph->scope.arity ? number_targets(graph, first, &here[1].width, error)
                                             : LPMAP_OK;
}

/* ---- Backwards ---- */

typedef struct node_key {
    const unfolding *graph;
    const node *wanted;
} node_key;

static bool has_same_arcs(const void *key, size_t item) {
    const node_key *of = key;
    const node *other = &of->graph->nodes[item];
    return other->arc_count == of->wanted->arc_count &&
           memcmp(of->graph->arcs + other->first_arc, of->graph->arcs + of->wanted->first_arc,
                  other->arc_count * sizeof(arc)) == 0;
}

/* Leads the node's arcs to merged states, and drops those that lead nowhere. */
static void redirect(unfolding *graph, size_t position, node *from) {
    const bool is_last = position + 1 == graph->scope.arity;
    size_t kept = 0;
    for (size_t k = 0; k < from->arc_count; k++) {
        arc way = graph->arcs[from->first_arc + k];
        const size_t number =
            is_last ? 0
                    : graph->nodes[graph->layers[position + 1].first_node + (size_t)way.to].number;
        way.to = (int64_t)number;
        if (number != LPMAP_NONE)
            graph->arcs[from->first_arc + kept++] = way;
    }
    from->arc_count = kept;
}

static bool merge_layer(unfolding *graph, size_t position) {
    layer *here = &graph->layers[position];
    hash_index seen = {0};
    bool has_room = true;
    here->width = 0;
    for (size_t k = here->first_node; k < here[1].first_node && has_room; k++) {
        node *own = &graph->nodes[k];
        redirect(graph, position, own);
        own->number = LPMAP_NONE;
        if (own->arc_count == 0)
            continue;
        const uint64_t hash =
            hash_bytes(0, graph->arcs + own->first_arc, own->arc_count * sizeof(arc));
        const size_t twin = hash_index_find(&seen, hash, has_same_arcs, &(node_key){graph, own});
        own->number = twin != LPMAP_NONE ? graph->nodes[twin].number : here->width++;
        has_room = twin != LPMAP_NONE || hash_index_add(&seen, hash, k);
    }
    hash_index_free(&seen);
    return has_room;
}

/* ---- Tables ---- */

static lpmap_status begin_table(unfolding *graph, size_t size, lpmap_error *error) {
    TRY(table_check_shape(1, &size, &size, error));
    TRY(builder_spend(graph->builder, size, error));
    if (!RESERVE(graph->costs, graph->cost_capacity, size))
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < size; k++)
        graph->costs[k] = INFINITY;
    return LPMAP_OK;
}

static lpmap_status add_table(unfolding *graph, size_t arity, const size_t *scope, size_t size,
                              lpmap_error *error) {
    builder_note_sums(graph->builder, graph->costs, size);
    return lpmap_builder_add_costs(graph->builder, arity, scope, graph->costs, error);
}

/* Over the variable, the state before it unless it is the first, and the one after unless last. */
static lpmap_status add_layer(unfolding *graph, size_t position, lpmap_error *error) {
    const layer *here = &graph->layers[position];
    const size_t size = labels_at(graph, position) * here->width * here[1].width;
    const size_t newest = builder_model(graph->builder)->variable_count - 1;
    size_t scope[3] = {graph->scope.variables[position], newest}, arity = position > 0 ? 2 : 1;
    TRY(begin_table(graph, size, error));
    if (position + 1 < graph->scope.arity) {
        TRY(lpmap_builder_add_variables(graph->builder, 1, here[1].width, error));
        scope[arity++] = newest + 1;
    }
    for (const node *from = graph->nodes + here->first_node;
         from < graph->nodes + here[1].first_node; from++)
        for (size_t k = 0; k < from->arc_count; k++) {
            const arc *way = &graph->arcs[from->first_arc + k];
            double *cost = &graph->costs[(way->label * here->width + from->number) * here[1].width +
                                         (size_t)way->to];
            *cost = fmin(*cost, way->cost);
        }
    return add_table(graph, arity, scope, size, error);
}

/* Follows every path from a merged state, into the function's one table. */
static void spell_out(unfolding *graph, size_t position, size_t state, size_t entry, double cost) {
    if (position == graph->scope.arity) {
        graph->costs[entry] = fmin(graph->costs[entry], cost);
        return;
    }
    const node *from = graph->nodes + graph->layers[position].first_node;
    while (from->number != state)
        from++;
    for (size_t k = 0; k < from->arc_count; k++) {
        const arc *way = &graph->arcs[from->first_arc + k];
        spell_out(graph, position + 1, (size_t)way->to,
                  entry * labels_at(graph, position) + way->label, cost + way->cost);
    }
}

/* The size of the function's table if it is better off as one, and otherwise 0. */
static size_t size_as_table(const unfolding *graph) {
    enum { FEW_ARCS = 64 };
    size_t shape[LPMAP_MAX_ARITY], size;
    const lpmap_scope over = graph->scope;
    const bool is_small =
        over.arity <= MOST_TABLE_ARITY &&
        builder_check_scope(graph->builder, over.arity, over.variables, shape, &size, NULL) ==
            LPMAP_OK &&
        (over.arity == 1 || (size <= MOST_TABLE_ENTRIES && graph->arc_count <= FEW_ARCS));
    return is_small ? size : 0;
}

static lpmap_status add_factors(unfolding *graph, lpmap_error *error) {
    const lpmap_scope over = graph->scope;
    const bool is_impossible = graph->layers[0].width == 0;
    const size_t size = is_impossible ? labels_at(graph, 0) : size_as_table(graph);
    if (size == 0) {
        builder_add_states(graph->builder, true);
        for (size_t position = 0; position < over.arity; position++)
            TRY(add_layer(graph, position, error));
        return LPMAP_OK;
    }
    TRY(begin_table(graph, size, error));
    if (!is_impossible)
        spell_out(graph, 0, 0, 0, 0);
    return add_table(graph, is_impossible ? 1 : over.arity, over.variables, size, error);
}

static lpmap_status unfold(unfolding *graph, rule_step *step, const void *rule,
                           lpmap_error *error) {
    const size_t length = graph->scope.arity;
    graph->layers[0].width = graph->layers[length].width = 1;
    for (size_t position = 0; position < length; position++)
        TRY(unfold_layer(graph, position, step, rule, error));
    for (size_t position = length; position-- > 0;)
        if (!merge_layer(graph, position))
            return FAIL_MEMORY(error);
    double entries = 0;
    for (size_t position = 0; position < length; position++)
        entries += (double)labels_at(graph, position) * (double)graph->layers[position].width *
                   (double)graph->layers[position + 1].width;
    if (entries > (double)LPMAP_MAX_TABLE)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "the function needs %.0f entries, past the limit of %zu; use smaller weights",
                    entries, LPMAP_MAX_TABLE);
    TRY(builder_afford(graph->builder, (size_t)entries, error));
    return add_factors(graph, error);
}

lpmap_status check_rule_scope(const lpmap_builder *builder, lpmap_scope scope, lpmap_error *error) {
    for (size_t k = 0; k < scope.arity; k++)
        TRY(builder_check_variable(builder, scope.variables[k], error));
    return LPMAP_OK;
}

lpmap_status begin_rule(lpmap_builder *builder, const char *kind, size_t *outer,
                        lpmap_error *error) {
    *outer = builder_function(builder);
    if (*outer != LPMAP_NONE)
        return LPMAP_OK;
    char name[64];
    snprintf(name, sizeof name, "%s_%zu", kind, builder_model(builder)->functions.count);
    return lpmap_builder_begin_function(builder, name, error);
}

lpmap_status add_rule(lpmap_builder *builder, lpmap_scope scope, const char *kind, rule_step *step,
                      const void *rule, lpmap_error *error) {
    size_t outer;
    TRY(begin_rule(builder, kind, &outer, error));
    unfolding graph = {builder, scope, .layers = allocate(scope.arity + 1, sizeof *graph.layers)};
    const lpmap_status status =
        graph.layers ? unfold(&graph, step, rule, error) : FAIL_MEMORY(error);
    builder_add_states(builder, false);
    builder_resume_function(builder, outer);
    free(graph.layers);
    free(graph.nodes);
    free(graph.arcs);
    free(graph.states);
    free(graph.costs);
    return status;
}
