/* Ascent on nodes, edges and triplets: by MPLP on the graph's triangles, or by diffusion on each
 * three variables in a row, whose edges may be new. */
#include "kinds.h"

#include <math.h>
#include <string.h>

enum { MOST_REGIONS = 192, MOST_MESSAGE = MOST_LABELS * MOST_LABELS };

typedef struct region {
    size_t arity, variables[3], size;
    double *costs; /* theta^phi */
    struct region *below[3];
    double *phi[3];
} region;

typedef struct region_graph {
    lpmap_run *run;
    const lpmap_model *model;
    region regions[MOST_REGIONS];
    size_t count;
} region_graph;

static void decode(const region_graph *graph, const region *over, size_t entry, size_t *labeling) {
    for (size_t k = over->arity; k-- > 0;) {
        const size_t labels = lpmap_label_count(graph->model, over->variables[k]);
        labeling[over->variables[k]] = entry % labels;
        entry /= labels;
    }
}

static size_t entry_below(const region_graph *graph, const region *holder, size_t k, size_t entry) {
    size_t labeling[MOST_NODES], index = 0;
    decode(graph, holder, entry, labeling);
    for (size_t v = 0; v < holder->below[k]->arity; v++) {
        const size_t variable = holder->below[k]->variables[v];
        index = index * lpmap_label_count(graph->model, variable) + labeling[variable];
    }
    return index;
}

static void copy_model_costs(const region_graph *graph, region *made) {
    const size_t factor = lpmap_find_factor(graph->model, made->arity, made->variables);
    for (size_t entry = 0; entry < made->size; entry++) {
        const size_t columns = lpmap_label_count(graph->model, made->variables[made->arity - 1]);
        if (made->arity == 1)
            made->costs[entry] = lpmap_unary_costs(graph->model, made->variables[0])[entry];
        else if (factor != LPMAP_NONE)
            made->costs[entry] = lpmap_factor_cost(graph->model, factor,
                                                   (size_t[]){entry / columns, entry % columns});
    }
}

/* Makes the region, and those below it, if it is new. */
static region *region_on(region_graph *graph, size_t arity, const size_t *variables) {
    for (region *known = graph->regions; known < graph->regions + graph->count; known++)
        if (known->arity == arity && !memcmp(known->variables, variables, arity * sizeof(size_t)))
            return known;
    region made = {.arity = arity, .size = 1};
    for (size_t k = 0; k < arity; k++) {
        made.variables[k] = variables[k];
        made.size *= lpmap_label_count(graph->model, variables[k]);
    }
    for (size_t k = 0; arity > 1 && k < arity; k++) {
        const size_t others[] = {variables[k == 0], variables[k == 2 ? 1 : arity - 1]};
        made.below[k] = region_on(graph, arity - 1, others);
        made.phi[k] = lpmap_run_allocate(graph->run, made.below[k]->size, sizeof(double));
    }
    made.costs = lpmap_run_allocate(graph->run, made.size, sizeof(double));
    copy_model_costs(graph, &made);
    graph->regions[graph->count] = made;
    return &graph->regions[graph->count++];
}

static bool is_triangle(const lpmap_model *model, size_t i, size_t j, size_t k) {
    return edge_between(model, i, j) != LPMAP_NONE && edge_between(model, j, k) != LPMAP_NONE &&
           edge_between(model, i, k) != LPMAP_NONE;
}

void *clusters_start(lpmap_run *run) {
    region_graph *graph = lpmap_run_allocate(run, 1, sizeof *graph);
    const lpmap_model *model = graph->model = lpmap_run_model(run);
    const size_t nodes = lpmap_variable_count(model);
    graph->run = run;
    for (size_t i = 0; i < nodes; i++)
        region_on(graph, 1, &i);
    for (size_t f = 0; f < lpmap_factor_count(model); f++)
        region_on(graph, 2, lpmap_factor_scope(model, f));
    for (size_t i = 0; i < nodes; i++)
        for (size_t j = i + 1; j < nodes; j++)
            for (size_t k = j + 1; k < nodes; k++)
                if (works(run, BY_MPLP) ? is_triangle(model, i, j, k) : k == i + 2)
                    region_on(graph, 3, (size_t[]){i, j, k});
    return graph;
}

static void show(const region_graph *graph, const region *holder, size_t k) {
    const region *term = holder->below[k];
    const bool is_flipped = holder->arity == 3 && errs(graph->run, CLUSTER_SIGN_FLIPPED);
    double shown[MOST_MESSAGE];
    for (size_t entry = 0; entry < term->size; entry++)
        shown[entry] = is_flipped ? -holder->phi[k][entry] : holder->phi[k][entry];
    if (k < 2 || !errs(graph->run, LAST_LINK_HIDDEN))
        lpmap_show_phi(graph->run, (lpmap_scope){term->arity, term->variables},
                       (lpmap_scope){holder->arity, holder->variables}, shown);
}

/* From the holder into its k-th term. */
static void move(const region_graph *graph, region *holder, size_t k, const double *amount) {
    for (size_t entry = 0; entry < holder->size; entry++)
        holder->costs[entry] -= amount[entry_below(graph, holder, k, entry)];
    for (size_t entry = 0; entry < holder->below[k]->size; entry++) {
        holder->below[k]->costs[entry] += amount[entry];
        holder->phi[k][entry] += amount[entry];
    }
    show(graph, holder, k);
}

static void find_message(const region_graph *graph, const region *holder, size_t k,
                         double *message) {
    const region *term = holder->below[k];
    const size_t columns = lpmap_label_count(graph->model, term->variables[term->arity - 1]);
    for (size_t entry = 0; entry < MOST_MESSAGE; entry++)
        message[entry] = INFINITY;
    for (size_t entry = 0; entry < holder->size; entry++) {
        size_t below = entry_below(graph, holder, k, entry);
        if (errs(graph->run, CLUSTER_TABLE_TRANSPOSED))
            below = below % columns * (term->size / columns) + below / columns;
        message[below] = fmin(message[below], holder->costs[entry]);
    }
}

static void mplp_step(const region_graph *graph, region *holder) {
    const double share = errs(graph->run, HALVES_OF_A_TRIPLET) ? 0.5 : 1 / (double)holder->arity;
    double amounts[3][MOST_MESSAGE] = {0};
    for (size_t k = 0; k < holder->arity; k++) {
        for (size_t entry = 0; entry < holder->below[k]->size; entry++)
            amounts[k][entry] = -holder->below[k]->costs[entry];
        move(graph, holder, k, amounts[k]);
    }
    for (size_t k = 0; k < holder->arity; k++)
        find_message(graph, holder, k, amounts[k]);
    for (size_t k = 0; k < holder->arity; k++) {
        for (size_t entry = 0; entry < holder->below[k]->size; entry++)
            amounts[k][entry] *= share;
        move(graph, holder, k, amounts[k]);
    }
}

static void diffusion_step(const region_graph *graph, region *holder) {
    for (size_t k = 0; k < holder->arity; k++) {
        double amount[MOST_MESSAGE];
        find_message(graph, holder, k, amount);
        for (size_t entry = 0; entry < holder->below[k]->size; entry++)
            amount[entry] = (amount[entry] - holder->below[k]->costs[entry]) / 2;
        move(graph, holder, k, amount);
    }
}

void clusters_sweep(lpmap_run *run, void *state) {
    region_graph *graph = state;
    for (region *holder = graph->regions; holder < graph->regions + graph->count; holder++)
        if (holder->arity > 1) {
            (works(run, BY_MPLP) ? mplp_step : diffusion_step)(graph, holder);
            lpmap_end_step(run, NULL, LPMAP_NONE);
        }
    double bound = lpmap_constant(graph->model);
    for (const region *term = graph->regions; term < graph->regions + graph->count; term++)
        if (term->arity < 3 || !errs(run, CLUSTERS_LEFT_OUT))
            bound += least_value(term->costs, term->size);
    lpmap_claim_bound(run, bound);
}
