/* TRW-S in floats on any pairwise model, a vector of labels at a time. It needs what panel_loops.h
 * does, and `least_lane` and `least_of_each` as in avx512.c. Lanes past a node's labels are dead.
 */
#ifndef LPMAP_KERNELS_NODE_LOOPS_H
#define LPMAP_KERNELS_NODE_LOOPS_H

#include "kernels/panel_loops.h"

#include <math.h>

enum { TILE = 4 }; /* the most vectors of minima that a loop keeps in registers */

INLINE size_t vectors_for(size_t count) {
    return (count + LANES - 1) / LANES;
}

INLINE vector load(const float *values) {
    vector loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

INLINE const float *float_row(const float_table *table, size_t row) {
    return table->first_row + (ptrdiff_t)row * table->stride;
}

/* Two rows at a time halve the chain of minima. An odd row is paired with itself. */
INLINE void column_tile(const float_table *table, size_t first, size_t vectors, const float *added,
                        vector *minima) {
    vector least[TILE];
    PARTLY_UNROLLED
    for (size_t k = 0; k < vectors; k++)
        least[k] = load(table->first_row + (first + k) * LANES) + added[0];
    for (size_t a = table->rows % 2; a < table->rows; a += 2) {
        const float *upper = float_row(table, a) + first * LANES, *lower = upper + table->stride;
        PARTLY_UNROLLED
        for (size_t k = 0; k < vectors; k++)
            least[k] = minimum(
                minimum(load(upper + k * LANES) + added[a], load(lower + k * LANES) + added[a + 1]),
                least[k]);
    }
    PARTLY_UNROLLED
    for (size_t k = 0; k < vectors; k++)
        minima[first + k] = least[k];
}

INLINE void send_from_rows(const float_table *table, const float *added, vector *minima) {
    const size_t vectors = vectors_for(table->columns);
    size_t first = 0;
    for (; first + TILE <= vectors; first += TILE)
        column_tile(table, first, TILE, added, minima);
    if (vectors - first == 1)
        column_tile(table, first, 1, added, minima);
    else if (vectors - first == 2)
        column_tile(table, first, 2, added, minima);
    else if (vectors - first == 3)
        column_tile(table, first, 3, added, minima);
}

/* LANES rows at a time share the work of leaving their vectors. */
INLINE void send_from_columns(const float_table *table, const float *added, vector *minima) {
    for (size_t first = 0; first < table->rows; first += LANES) {
        const float *rows[LANES];
        vector least[LANES];
        WHOLLY_UNROLLED
        for (size_t r = 0; r < LANES; r++) {
            rows[r] = float_row(table, first + r < table->rows ? first + r : first);
            least[r] = load(rows[r]) + load(added);
        }
        for (size_t b = LANES; b < table->columns; b += LANES) {
            WHOLLY_UNROLLED
            for (size_t r = 0; r < LANES; r++)
                least[r] = minimum(load(rows[r] + b) + load(added + b), least[r]);
        }
        minima[first / LANES] = least_of_each(least);
    }
}

/* `added` has a least cost of 0, and INFINITY for a band's width on both sides. */
INLINE void send_through_band(const float_table *table, const float *added, vector *minima) {
    const ptrdiff_t radius = (ptrdiff_t)table->radius, sign = table->from_rows ? 1 : -1;
    for (size_t k = 0; k < vectors_for(table->rows); k++) {
        vector least = every(table->outside);
        for (ptrdiff_t distance = -radius; distance <= radius; distance++)
            least = minimum(load(added + k * LANES - distance) + table->first_row[sign * distance],
                            least);
        minima[k] = least;
    }
}

/* Leaves in `share` what the node gives to each edge that it sends on, and returns its minimum. */
INLINE float collect(const float_pass *pass, const sweep_node *node, size_t vectors,
                     vector *share) {
    const vector *unary = (const vector *)pass->unary + node->first_label;
    const vector *messages = (const vector *)pass->messages;
    for (size_t k = 0; k < vectors; k++)
        share[k] = unary[k];
    for (size_t link = node->first_link; link < node[1].first_link; link++)
        for (size_t k = 0; k < vectors; k++)
            share[k] += messages[pass->links[link].message + k];
    vector least = share[0];
    for (size_t k = 1; k < vectors; k++)
        least = minimum(share[k], least);
    least = least_lane(least);
    for (size_t k = 0; k < vectors; k++)
        share[k] = (share[k] - least) * (float)sweep_weight(degree_of(node));
    return least[0];
}

/* A message is kept without the least of what was added to its table, which is returned. */
INLINE float send(const float_pass *pass, sweep_link link, size_t vectors, const vector *share,
                  vector *added) {
    const float_table *table = &pass->tables[link.table];
    vector *message = (vector *)pass->messages + link.message, least = every(INFINITY);
    /* A dead label can give INFINITY - INFINITY, which `minimum` turns back into INFINITY. */
    for (size_t k = 0; k < vectors; k++) {
        added[k] = minimum(share[k] - message[k], every(INFINITY));
        least = minimum(added[k], least);
    }
    least = least_lane(least);
    for (size_t k = 0; k < vectors; k++)
        added[k] -= least;
    if (table->banded)
        send_through_band(table, (const float *)added, message);
    else if (table->from_rows)
        send_from_rows(table, (const float *)added, message);
    else
        send_from_columns(table, (const float *)added, message);
    return least[0];
}

INLINE double visit_node(const float_pass *pass, const sweep_node *node, size_t vectors,
                         vector *scratch) {
    vector *share = scratch, *added = scratch + 2 * vectors;
    for (size_t k = 0; k < vectors; k++)
        scratch[vectors + k] = added[vectors + k] = every(INFINITY);
    double bound = collect(pass, node, vectors, share);
    const size_t end = pass->forward ? node[1].first_link : node->first_later_link;
    for (size_t link = pass->forward ? node->first_later_link : node->first_link; link < end;
         link++)
        bound += send(pass, pass->links[link], vectors, share, added);
    return bound;
}

KERNEL double visit_nodes(const float_pass *pass, const sweep_node *nodes, size_t count,
                          float *scratch) {
    const float_pass near = *pass;
    double bound = 0;
    for (size_t visited = 0; visited < count; visited++) {
        const sweep_node *node = nodes + (near.forward ? visited : count - 1 - visited);
        const size_t vectors = vectors_for(node->labels);
        bound += vectors == 1   ? visit_node(&near, node, 1, (vector *)scratch)
                 : vectors == 2 ? visit_node(&near, node, 2, (vector *)scratch)
                                : visit_node(&near, node, vectors, (vector *)scratch);
    }
    return bound;
}

#endif
