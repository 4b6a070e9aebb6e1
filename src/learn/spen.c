/* Inference as in a structured prediction energy network (Belanger and McCallum): clipped gradient
 * ascent on each node's probability p of label 1, from a random start, and then rounding. A node's
 * beliefs are (1 - p, p), and an edge's their outer product. */
#include "learn/inference.h"

#include <math.h>

static double belief(double p, size_t label) {
    return label ? p : 1 - p;
}

void spen_potentials(const slot_graph *graph, const double *f, const double *p, double *y) {
    for (size_t slot = 0; slot < node_slots(graph); slot++)
        y[slot] = f[slot] * belief(p[slot / 2], slot % 2);
    for (size_t k = 0, slot = node_slots(graph); k < graph->edge_count; k++)
        for (size_t pair = 0; pair < 4; pair++, slot++)
            y[slot] = f[slot] * belief(p[graph->edges[k].from], pair / 2) *
                      belief(p[graph->edges[k].to], pair % 2);
}

void spen_slopes(const slot_graph *graph, const double *f, const double *p, const double *g,
                 double *slopes) {
    for (size_t i = 0; i < graph->nodes; i++)
        slopes[i] = g[2 * i + 1] * f[2 * i + 1] - g[2 * i] * f[2 * i];
    for (size_t k = 0, slot = node_slots(graph); k < graph->edge_count; k++) {
        const tied_edge *edge = &graph->edges[k];
        for (size_t pair = 0; pair < 4; pair++, slot++) {
            const double gain = g[slot] * f[slot];
            slopes[edge->from] += (pair / 2 ? gain : -gain) * belief(p[edge->to], pair % 2);
            slopes[edge->to] += (pair % 2 ? gain : -gain) * belief(p[edge->from], pair / 2);
        }
    }
}

/* Returns whether anything moved. If nothing did, no later step would. */
static bool ascend(size_t nodes, const double *slopes, double step_size, double *p) {
    bool moved = false;
    for (size_t i = 0; i < nodes; i++) {
        const double next = fmin(1, fmax(0, p[i] + step_size * slopes[i]));
        moved |= next != p[i];
        p[i] = next;
    }
    return moved;
}

lpmap_status infer_by_spen(const inference *how, example_batch *batch, pool *memory,
                           lpmap_error *error) {
    const slot_graph *graph = &batch->predictor->graph;
    const size_t nodes = graph->nodes;
    double *p = pool_allocate(memory, batch->count * nodes, sizeof *p);
    double *slopes = pool_allocate(memory, nodes, sizeof *slopes);
    size_t *members = pool_allocate(memory, batch->count, sizeof *members);
    if (memory->failed)
        return FAIL_MEMORY(error);
    for (size_t member = 0; member < batch->count; member++) {
        rng random = {scramble(how->seed + batch->data->examples[batch->indices[member]].place)};
        for (size_t i = 0; i < nodes; i++)
            p[member * nodes + i] = random_unit(&random);
        members[member] = member;
    }
    for (size_t step = 0, active = batch->count; step < how->options.steps && active > 0; step++) {
        for (size_t row = 0; row < active; row++) {
            const size_t member = members[row];
            spen_potentials(graph, slots_of(batch, batch->f, member), p + member * nodes,
                            batch->scratch);
            top_load(&batch->top, row, batch, member, batch->scratch);
        }
        top_forward(&batch->top, batch->predictor, active);
        top_backward(&batch->top, batch->predictor, NULL, NULL, true);
        size_t going_on = 0;
        for (size_t row = 0; row < active; row++) {
            const size_t member = members[row];
            top_slopes(&batch->top, row, batch, batch->scratch);
            spen_slopes(graph, slots_of(batch, batch->f, member), p + member * nodes,
                        batch->scratch, slopes);
            if (ascend(nodes, slopes, how->options.step_size, p + member * nodes))
                members[going_on++] = member;
        }
        active = going_on;
    }
    for (size_t k = 0; k < batch->count * nodes; k++)
        batch->labelings[k] = p[k] > 0.5;
    return LPMAP_OK;
}
