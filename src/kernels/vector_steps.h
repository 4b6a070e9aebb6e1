/* Whole steps of TRW-S and MPLP on edges, for vectors of any width; see vector_loops.h.
 * Lanes past a variable's labels act as dead labels. */
#ifndef KERNELS_VECTOR_STEPS_H
#define KERNELS_VECTOR_STEPS_H

#include "kernels/vector_loops.h"

/* The rows of vectors that a step works in, and one row that is sure to be in memory. */
typedef struct workspace {
    size_t vectors;
    vector *costs, *added, *raised, *lowered, *minima;
    double *spilled;
} workspace;

enum { WORKSPACE_ROWS = 5 };

INLINE workspace workspace_in(vector *rows, size_t vectors, double *spilled) {
    return (workspace){
        vectors, rows, rows + vectors, rows + 2 * vectors, rows + 3 * vectors, rows + 4 * vectors,
        spilled};
}

/* Moves `raised` one label up and `lowered` one label down. */
INLINE void move_apart(workspace in) {
    vector below = broadcast(INFINITY);
    FOR_EACH_VECTOR(k, in.vectors) {
        const vector above = k + 1 < in.vectors ? in.lowered[k + 1] : broadcast(INFINITY);
        const vector here = in.raised[k];
        in.raised[k] = shift_up(here, below);
        in.lowered[k] = shift_down(in.lowered[k], above);
        below = here;
    }
}

/* `least` is that of `added`, which is all that matters outside the band. */
INLINE void send_through_band(const edge_table *table, workspace in, double *message) {
    const vector outside = least_of_all(in.added, in.vectors) + broadcast(table->outside);
    FOR_EACH_VECTOR(k, in.vectors) {
        in.minima[k] = in.added[k] + broadcast(table->diagonal);
        in.raised[k] = in.lowered[k] = in.added[k];
    }
    for (ptrdiff_t distance = 1; distance <= (ptrdiff_t)table->radius; distance++) {
        const vector up = broadcast(band_cost(table, distance));
        const vector down = broadcast(band_cost(table, -distance));
        move_apart(in);
        FOR_EACH_VECTOR(k, in.vectors)
        in.minima[k] = minimum(minimum(in.raised[k] + up, in.lowered[k] + down), in.minima[k]);
    }
    FOR_EACH_VECTOR(k, in.vectors)
    store(message + k * WIDTH, minimum(in.minima[k], outside));
}

/* The minima of the table plus `added`, for the other end. `message` is whole vectors long. */
INLINE void send(const edge_table *table, workspace in, double *message) {
    if (table->banded) {
        send_through_band(table, in, message);
        return;
    }
    FOR_EACH_VECTOR(k, in.vectors)
    store(in.spilled + k * WIDTH, in.added[k]);
    if (table->from_rows)
        column_minima(&table->matrix, in.spilled, message);
    else
        row_minima(&table->matrix, in.spilled, message);
}

/* ---- TRW-S ---- */

/* Leaves in `share` what the node gives to each edge that it sends on, and returns its minimum. */
INLINE double collect(const sweep_pass *pass, const sweep_node *node, node_degree degree,
                      workspace in, vector *share) {
    const sweep_link *links = pass->links + node->first_link;
    fetch_ahead(pass, node, WIDTH, in.vectors);
    FOR_EACH_VECTOR(k, in.vectors)
    in.costs[k] = load_at(pass->unary + node->first_label, node->labels, k, in.vectors);
    PARTLY_UNROLLED
    for (size_t link = 0; link < degree.earlier + degree.later; link++)
        FOR_EACH_VECTOR(k, in.vectors)
    in.costs[k] += load(pass->messages + (links[link].message + k) * WIDTH);
    const vector least = least_of_all(in.costs, in.vectors);
    FOR_EACH_VECTOR(k, in.vectors)
    share[k] = broadcast(sweep_weight(degree)) * (in.costs[k] - least);
    return least[0];
}

INLINE void distribute(const sweep_pass *pass, const sweep_node *node, workspace in,
                       const vector *share) {
    const sweep_link *later = pass->links + node->first_later_link;
    const sweep_link *link = pass->forward ? later : pass->links + node->first_link;
    for (const sweep_link *end = pass->forward ? pass->links + node[1].first_link : later;
         link < end; link++) {
        double *message = pass->messages + (size_t)link->message * WIDTH;
        /* A dead label can give INFINITY - INFINITY, which `minimum` turns back into INFINITY. */
        FOR_EACH_VECTOR(k, in.vectors)
        in.added[k] = minimum(share[k] - load(message + k * WIDTH), broadcast(INFINITY));
        send(&pass->tables[link->table], in, message);
    }
}

/* Every node has `vectors`. The nodes of a group all collect before any distributes: the processor
 * overlaps several short chains of results, but not long ones. */
INLINE void visit_equal_nodes(sweep_pass pass, const sweep_node *nodes, size_t count,
                              size_t vectors, double *minima, double *scratch) {
    vector registers[WORKSPACE_ROWS * TILE], shares[MAX_GROUP][TILE];
    const workspace in = workspace_in(registers, vectors, scratch);
    for (size_t visited = 0, size; visited < count; visited += size) {
        size = nodes[pass.forward ? visited : count - 1 - visited].group_size;
        const size_t first = pass.forward ? visited : count - visited - size;
        for (size_t k = 0; k < size; k++) {
            const sweep_node *node = nodes + first + k;
            minima[first + k] = is_inside_grid(node)
                                    ? collect(&pass, node, INSIDE_GRID, in, shares[k])
                                    : collect(&pass, node, degree_of(node), in, shares[k]);
        }
        for (size_t k = 0; k < size; k++)
            distribute(&pass, nodes + first + k, in, shares[k]);
    }
}

KERNEL void visit_any_nodes(const sweep_pass *pass, const sweep_node *nodes, size_t count,
                            double *minima, double *scratch) {
    for (size_t visited = 0; visited < count; visited++) {
        const size_t k = pass->forward ? visited : count - 1 - visited;
        const size_t vectors = vectors_for(nodes[k].labels);
        const workspace in = workspace_in((vector *)scratch + vectors, vectors, scratch);
        minima[k] = collect(pass, nodes + k, degree_of(nodes + k), in, in.costs);
        distribute(pass, nodes + k, in, in.costs);
    }
}

KERNEL void visit_nodes(const sweep_pass *pass, const sweep_node *nodes, size_t count,
                        double *minima, double *scratch) {
    if (pass->common_vectors == 1)
        visit_equal_nodes(*pass, nodes, count, 1, minima, scratch);
    else if (pass->common_vectors == 2)
        visit_equal_nodes(*pass, nodes, count, 2, minima, scratch);
    else if (pass->common_vectors == 3)
        visit_equal_nodes(*pass, nodes, count, 3, minima, scratch);
    else if (pass->common_vectors == TILE)
        visit_equal_nodes(*pass, nodes, count, TILE, minima, scratch);
    else
        visit_any_nodes(pass, nodes, count, minima, scratch);
}

/* ---- MPLP. `added` holds -phi of an end throughout. ---- */

INLINE void empty_node(edge_end end, size_t labels, workspace in) {
    FOR_EACH_VECTOR(k, in.vectors) {
        in.added[k] = load_at(end.node_costs, labels, k, in.vectors) -
                      row_part(end.phi, k, in.vectors, last_lanes(labels));
        in.costs[k] = broadcast(0);
    }
}

INLINE void receive(const double *minima, double share, workspace in) {
    FOR_EACH_VECTOR(k, in.vectors) {
        const vector moved = broadcast(share) * (load(minima + k * WIDTH) + in.added[k]);
        in.added[k] = minimum(in.added[k] - moved, broadcast(INFINITY));
        in.costs[k] += moved;
    }
}

INLINE void store_end(edge_end end, size_t labels, workspace in) {
    FOR_EACH_VECTOR(k, in.vectors) {
        store_at(end.phi, labels, k, broadcast(0) - in.added[k]);
        store_at(end.node_costs, labels, k, in.costs[k]);
    }
}

typedef struct edge_workspace {
    workspace first, second;
    double *to_first, *to_second;
} edge_workspace;

INLINE void step_on_edge(const edge_pass *pass, const planned_edge *edge, bool plus,
                         edge_workspace in) {
    const edge_table *table = &pass->seen_by[0][edge->table];
    const edge_table *mirrored = &pass->seen_by[1][edge->table];
    const edge_end first = end_of(pass, edge, 0), second = end_of(pass, edge, 1);
    fetch_edge_ahead(pass, edge, in.second.vectors * WIDTH);
    empty_node(first, table->matrix.rows, in.first);
    empty_node(second, table->matrix.columns, in.second);
    send(table, in.first, in.to_second);
    send(mirrored, in.second, in.to_first);
    receive(in.to_first, 0.5, in.first);
    receive(in.to_second, 0.5, in.second);
    if (plus) {
        send(table, in.first, in.to_second);
        receive(in.to_second, 1, in.second);
        send(mirrored, in.second, in.to_first);
        receive(in.to_first, 1, in.first);
    }
    store_end(first, table->matrix.rows, in.first);
    store_end(second, table->matrix.columns, in.second);
}

/* The scratch starts with three rows of the longer end. */
INLINE edge_workspace edge_workspace_in(vector *rows, size_t first, size_t second,
                                        double *scratch) {
    const size_t length = WIDTH * (first > second ? first : second);
    return (edge_workspace){workspace_in(rows, first, scratch),
                            workspace_in(rows + WORKSPACE_ROWS * first, second, scratch),
                            scratch + length, scratch + 2 * length};
}

KERNEL void step_on_edges(const edge_pass *pass, const planned_edge *edges, size_t count,
                          bool plus) {
    double *scratch = pass->scratch;
    for (const planned_edge *edge = edges; edge < edges + count; edge++) {
        const cost_matrix *matrix = &pass->seen_by[0][edge->table].matrix;
        const size_t rows = vectors_for(matrix->rows), columns = vectors_for(matrix->columns);
        vector registers[2 * WORKSPACE_ROWS * 2];
        vector *memory = (vector *)scratch + 3 * (rows > columns ? rows : columns);
        if (rows == 1 && columns == 1)
            step_on_edge(pass, edge, plus, edge_workspace_in(registers, 1, 1, scratch));
        else if (rows == 2 && columns == 2)
            step_on_edge(pass, edge, plus, edge_workspace_in(registers, 2, 2, scratch));
        else
            step_on_edge(pass, edge, plus, edge_workspace_in(memory, rows, columns, scratch));
    }
}

#define VECTOR_KERNELS(set_name)                                                                   \
    {                                                                                              \
        .name = (set_name), .is_supported = is_supported, .width = WIDTH,                          \
        .column_minima = column_minima, .row_minima = row_minima, .add_rows = add_rows,            \
        .step_on_edges = step_on_edges, .visit_nodes = visit_nodes                                 \
    }

#endif
