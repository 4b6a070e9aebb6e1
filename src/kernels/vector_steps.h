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

INLINE double visit_node(const sweep_pass *pass, const sweep_node *node, workspace in) {
    const sweep_link *first = pass->links + node->first_link;
    const sweep_link *later = pass->links + node->first_later_link;
    const sweep_link *end = pass->links + node[1].first_link;
    FOR_EACH_VECTOR(k, in.vectors)
    in.costs[k] = load_at(pass->unary + node->first_label, node->labels, k, in.vectors);
    for (const sweep_link *link = first; link < end; link++)
        FOR_EACH_VECTOR(k, in.vectors)
    in.costs[k] += load(pass->messages + (link->message + k) * WIDTH);

    const vector least = least_of_all(in.costs, in.vectors);
    const vector weight = broadcast(sweep_weight(node));
    FOR_EACH_VECTOR(k, in.vectors)
    in.costs[k] = weight * (in.costs[k] - least);
    const sweep_link *stop = pass->forward ? end : later;
    for (const sweep_link *link = pass->forward ? later : first; link < stop; link++) {
        double *message = pass->messages + (size_t)link->message * WIDTH;
        /* A dead label can give INFINITY - INFINITY, which `minimum` turns back into INFINITY. */
        FOR_EACH_VECTOR(k, in.vectors)
        in.added[k] = minimum(in.costs[k] - load(message + k * WIDTH), broadcast(INFINITY));
        send(&pass->tables[link->table], in, message);
    }
    return least[0];
}

INLINE double visit_small_node(const sweep_pass *pass, const sweep_node *node, size_t vectors,
                               double *scratch) {
    vector registers[WORKSPACE_ROWS * TILE];
    fetch_ahead(pass, node, vectors * WIDTH);
    return visit_node(pass, node, workspace_in(registers, vectors, scratch));
}

KERNEL double visit_large_node(const sweep_pass *pass, const sweep_node *node, double *scratch) {
    const size_t vectors = vectors_for(node->labels);
    return visit_node(pass, node, workspace_in((vector *)scratch + vectors, vectors, scratch));
}

KERNEL void visit_nodes(const sweep_pass *shared, size_t first, size_t count, double *minima,
                        double *scratch) {
    const sweep_pass pass = *shared; /* a copy that no store can alias */
    for (size_t visited = 0; visited < count; visited++) {
        const size_t k = pass.forward ? visited : count - 1 - visited;
        const sweep_node *node = pass.nodes + first + k;
        const size_t vectors = vectors_for(node->labels);
        minima[k] = vectors == 1   ? visit_small_node(&pass, node, 1, scratch)
                    : vectors == 2 ? visit_small_node(&pass, node, 2, scratch)
                    : vectors == 3 ? visit_small_node(&pass, node, 3, scratch)
                    : vectors == 4 ? visit_small_node(&pass, node, 4, scratch)
                                   : visit_large_node(shared, node, scratch);
    }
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

INLINE void step_on_edge(const edge_table *table, edge_end first, edge_end second, bool plus,
                         edge_workspace in) {
    edge_table mirrored = *table;
    mirrored.from_rows = false;
    empty_node(first, table->matrix.rows, in.first);
    empty_node(second, table->matrix.columns, in.second);
    send(table, in.first, in.to_second);
    send(&mirrored, in.second, in.to_first);
    receive(in.to_first, 0.5, in.first);
    receive(in.to_second, 0.5, in.second);
    if (plus) {
        send(table, in.first, in.to_second);
        receive(in.to_second, 1, in.second);
        send(&mirrored, in.second, in.to_first);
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

KERNEL void edge_step(const edge_table *table, edge_end first, edge_end second, bool plus,
                      double *scratch) {
    const size_t rows = vectors_for(table->matrix.rows);
    const size_t columns = vectors_for(table->matrix.columns);
    vector registers[2 * WORKSPACE_ROWS * 2];
    vector *memory = (vector *)scratch + 3 * (rows > columns ? rows : columns);
    if (rows == 1 && columns == 1)
        step_on_edge(table, first, second, plus, edge_workspace_in(registers, 1, 1, scratch));
    else if (rows == 2 && columns == 2)
        step_on_edge(table, first, second, plus, edge_workspace_in(registers, 2, 2, scratch));
    else
        step_on_edge(table, first, second, plus, edge_workspace_in(memory, rows, columns, scratch));
}

#endif
