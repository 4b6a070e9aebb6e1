/* Decomposition into parts of at most three variables: paths under subgradient steps, or triangles
 * whose min-marginals are averaged. */
#include "kinds.h"

#include <math.h>
#include <stdio.h>

enum { MOST_EDGES = 64 };

typedef struct small_part {
    char name[16];
    size_t edges[3], edge_count;
    size_t nodes[3], node_count;
    double shares[3][MOST_LABELS], marginals[3][MOST_LABELS];
} small_part;

typedef struct cover {
    lpmap_run *run;
    const lpmap_model *model;
    small_part parts[MOST_EDGES];
    size_t count, copies[MOST_NODES];
    bool is_taken[MOST_EDGES];
} cover;

/* `node_count` if the part does not have the node. */
static size_t place_in(const small_part *part, size_t node) {
    size_t k = 0;
    while (k < part->node_count && part->nodes[k] != node)
        k++;
    return k;
}

static void take_edge(cover *all, small_part *part, size_t edge) {
    const size_t *ends = lpmap_factor_scope(all->model, edge);
    const size_t columns = lpmap_label_count(all->model, ends[1]);
    double costs[MOST_LABELS * MOST_LABELS];
    for (size_t entry = 0; entry < lpmap_label_count(all->model, ends[0]) * columns; entry++)
        costs[entry] =
            lpmap_factor_cost(all->model, edge, (size_t[]){entry / columns, entry % columns});
    lpmap_show_part(all->run, part->name, edge_scope(all->model, edge), true, costs);
    all->is_taken[edge] = part->edge_count == 0 || !errs(all->run, EDGE_IN_TWO_TREES);
    part->edges[part->edge_count++] = edge;
    for (size_t end = 0; end < 2; end++)
        if (place_in(part, ends[end]) == part->node_count) {
            part->nodes[part->node_count++] = ends[end];
            all->copies[ends[end]]++;
        }
}

static bool is_free(const cover *all, size_t edge) {
    return edge != LPMAP_NONE && !all->is_taken[edge];
}

static void grow_part(cover *all, small_part *part) {
    for (size_t third = 0; third < lpmap_variable_count(all->model); third++) {
        if (place_in(part, third) < 2)
            continue;
        const size_t next = edge_between(all->model, part->nodes[1], third);
        const size_t closing = edge_between(all->model, part->nodes[0], third);
        const bool wants_cycle = works(all->run, BY_AVERAGING);
        if (!is_free(all, next) || (wants_cycle && !is_free(all, closing)))
            continue;
        take_edge(all, part, next);
        if (wants_cycle)
            take_edge(all, part, closing);
        return;
    }
}

static void show_share(const cover *all, const small_part *part, size_t k) {
    lpmap_show_part(all->run, part->name, (lpmap_scope){1, &part->nodes[k]}, false,
                    part->shares[k]);
}

void *parts_start(lpmap_run *run) {
    cover *all = lpmap_run_allocate(run, 1, sizeof *all);
    const lpmap_model *model = all->model = lpmap_run_model(run);
    all->run = run;
    for (size_t edge = 0; edge < lpmap_factor_count(model); edge++)
        if (is_free(all, edge)) {
            small_part *part = &all->parts[all->count++];
            snprintf(part->name, sizeof part->name, "p%u", (unsigned)edge);
            take_edge(all, part, edge);
            grow_part(all, part);
        }
    for (small_part *part = all->parts; part < all->parts + all->count; part++)
        for (size_t k = 0; k < part->node_count; k++) {
            const size_t i = part->nodes[k];
            const double copies = errs(run, NODE_IN_EVERY_TREE) ? 1 : (double)all->copies[i];
            for (size_t a = 0; a < lpmap_label_count(model, i); a++)
                part->shares[k][a] = lpmap_unary_costs(model, i)[a] / copies;
            show_share(all, part, k);
        }
    lpmap_end_step(run, "shared out", LPMAP_NONE);
    return all;
}

static double cost_in(const cover *all, const small_part *part, const size_t *labeling) {
    double cost = 0;
    for (size_t k = 0; k < part->node_count; k++)
        cost += part->shares[k][labeling[part->nodes[k]]];
    for (size_t k = 0; k < part->edge_count && (k < 2 || !errs(all->run, CYCLE_LEFT_OPEN)); k++) {
        const size_t *ends = lpmap_factor_scope(all->model, part->edges[k]);
        cost += lpmap_factor_cost(all->model, part->edges[k],
                                  (size_t[]){labeling[ends[0]], labeling[ends[1]]});
    }
    return cost;
}

/* Finds the min-marginals, and returns the minimum. */
static double minimise(const cover *all, small_part *part) {
    size_t labeling[MOST_NODES] = {0}, moved = 0;
    for (size_t k = 0; k < 3; k++)
        for (size_t a = 0; a < MOST_LABELS; a++)
            part->marginals[k][a] = INFINITY;
    while (moved < part->node_count) {
        const double cost = cost_in(all, part, labeling);
        for (size_t k = 0; k < part->node_count; k++) {
            double *marginal = &part->marginals[k][labeling[part->nodes[k]]];
            *marginal = fmin(*marginal, cost);
        }
        for (moved = 0; moved < part->node_count; labeling[part->nodes[moved++]] = 0)
            if (++labeling[part->nodes[moved]] < lpmap_label_count(all->model, part->nodes[moved]))
                break;
    }
    return least_value(part->marginals[0], MOST_LABELS);
}

/* What a part would take of a label, before that is made to sum to 0 over the parts. */
static double pull(const cover *all, const small_part *part, size_t k, size_t label) {
    const double slack = part->marginals[k][label] - least_value(part->marginals[k], MOST_LABELS);
    return works(all->run, BY_AVERAGING)
               ? -slack
               : (slack == 0) / (double)(lpmap_run_iteration(all->run) + 2);
}

static void update_node(cover *all, size_t node) {
    const size_t labels = lpmap_label_count(all->model, node);
    double mean[MOST_LABELS] = {0};
    for (small_part *part = all->parts; part < all->parts + all->count; part++) {
        const size_t k = place_in(part, node);
        if (k < part->node_count && isfinite(minimise(all, part)))
            for (size_t a = 0; a < labels && !errs(all->run, SHARES_NOT_PROJECTED); a++)
                mean[a] += pull(all, part, k, a) / (double)all->copies[node];
    }
    for (small_part *part = all->parts; part < all->parts + all->count; part++) {
        const size_t k = place_in(part, node);
        if (k == part->node_count)
            continue;
        for (size_t a = 0; a < labels; a++)
            part->shares[k][a] += pull(all, part, k, a) - mean[a];
        show_share(all, part, k);
    }
    lpmap_end_step(all->run, NULL, node);
}

void parts_sweep(lpmap_run *run, void *state) {
    cover *all = state;
    double bound = lpmap_constant(all->model);
    for (size_t i = 0; i < lpmap_variable_count(all->model); i++)
        if (all->copies[i] > 0)
            update_node(all, i);
        else if (!errs(run, LONE_NODES_LEFT_OUT))
            bound +=
                least_value(lpmap_unary_costs(all->model, i), lpmap_label_count(all->model, i));
    for (size_t k = 0; k < all->count; k++)
        bound += minimise(all, &all->parts[k]);
    lpmap_claim_bound(run, bound);
}
