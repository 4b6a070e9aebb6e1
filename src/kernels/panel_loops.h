/* TRW-S on a panel; single.h has the layout.
 *
 * The file for a kind of number and an instruction set includes this after it has defined KERNEL,
 * INLINE, LANES, `minimum`, and these types: `number`, a `vector` of them, the `mask` that
 * comparing two gives, and a vector `total` that holds twice as much. BEYOND is over every cost in
 * an edge, and a cap can still be added to it. SCORE_OFFSET lowers a `total` to fit a `vector`. */
#ifndef LPMAP_KERNELS_PANEL_LOOPS_H
#define LPMAP_KERNELS_PANEL_LOOPS_H

#include "kernels/single.h"

#include <string.h>

typedef int32_t counts __attribute__((vector_size(LANES * sizeof(int32_t))));

INLINE vector every(number value) {
    return (vector){0} + value;
}

INLINE vector choose(mask first, vector a, vector b) {
    return (vector)(((mask)a & first) | ((mask)b & ~first));
}

INLINE int64_t sum_lanes(const counts *values) {
    int64_t sum = 0;
    for (size_t k = 0; k < LANES; k++)
        sum += (*values)[k];
    return sum;
}

/* One edge of each node of a cell. */
typedef struct edge {
    vector *message;
    const vector *slope, *cap;
} edge;

INLINE edge edge_at(const panel_edges *edges, size_t place, size_t labels) {
    return (edge){(vector *)edges->messages + place * labels, (const vector *)edges->slopes + place,
                  (const vector *)edges->caps + place};
}

typedef struct cell {
    const vector *unary;
    edge left, up, right, down;
} cell;

INLINE cell cell_at(const panel *cells, size_t step, size_t column, size_t labels) {
    const size_t place = step * cells->columns + column;
    return (cell){(const vector *)cells->unary + place * labels,
                  edge_at(&cells->across, place + step, labels),
                  edge_at(&cells->down, place, labels),
                  edge_at(&cells->across, place + step + 1, labels),
                  edge_at(&cells->down, place + cells->columns, labels)};
}

/* ---- Between bands ---- */

/* Each lane of `to` takes the lane of `inner` to its left or its right. The outermost one takes
 * that of `outer`, in the next panel. Either may be NULL where there is no node. */
INLINE void hand_over(vector *to, const vector *inner, const vector *outer, size_t count,
                      bool rightwards) {
    for (size_t k = 0; k < count; k++) {
        number *lanes = (number *)(to + k);
        if (inner)
            memcpy(lanes + rightwards, (const number *)(inner + k) + !rightwards,
                   (LANES - 1) * sizeof *lanes);
        if (outer)
            lanes[rightwards ? 0 : LANES - 1] = outer[k][rightwards ? LANES - 1 : 0];
    }
}

/* Where a step keeps what lies at the left or the right end of its bands. */
typedef vector *band_end(const panel *cells, size_t step, bool at_right);

/* Brings in what the neighbours beyond one end of the bands keep at their facing end. A step before
 * the first wraps around, and so is out of range too. */
INLINE void fetch_from_neighbours(const panel *cells, size_t step, bool from_left, vector *to,
                                  band_end *end, size_t count) {
    const panel *next = from_left ? cells->left : cells->right;
    const size_t inner = from_left ? step - 1 : step + 1;
    const size_t outer = from_left ? step + (LANES - 1) : step - (LANES - 1);
    hand_over(to, inner < cells->steps ? end(cells, inner, from_left) : NULL,
              next && outer < cells->steps ? end(next, outer, from_left) : NULL, count, from_left);
}

KERNEL vector *outer_message(const panel *cells, size_t step, bool at_right) {
    const size_t place = step * (cells->columns + 1) + (at_right ? cells->columns : 0);
    return edge_at(&cells->across, place, cells->labels).message;
}

KERNEL vector *outer_labels(const panel *cells, size_t step, bool at_right) {
    return (vector *)cells->labeling + (step + 1) * (cells->columns + 2) +
           (at_right ? cells->columns : 1);
}

/* ---- A pass ---- */

/* An edge that is being sent on. A linear cost reaches each label from below on the way up, and
 * from above on the way down. */
typedef struct sending {
    vector *message;
    vector slope, cap, least, nearby;
} sending;

INLINE sending begin_sending(edge out) {
    return (sending){out.message, *out.slope, *out.cap, every(BEYOND), every(BEYOND)};
}

INLINE void take_share(sending *out, edge_form form, size_t a, vector share) {
    vector cost = share - out->message[a];
    out->least = minimum(cost, out->least);
    if (form == EDGES_LINEAR)
        cost = out->nearby = minimum(cost, out->nearby + out->slope);
    out->message[a] = cost;
}

INLINE void finish_label(sending *out, edge_form form, size_t a) {
    vector cost = out->message[a];
    if (form == EDGES_LINEAR)
        cost = out->nearby = minimum(cost, out->nearby + out->slope);
    out->message[a] = minimum(cost - out->least, out->cap);
}

INLINE void finish_binary(sending *out) {
    const vector first = out->message[0] - out->least, second = out->message[1] - out->least;
    out->message[0] = minimum(first, second + out->slope);
    out->message[1] = minimum(second, first + out->slope);
}

enum { VECTORS_IN_A_LINE = KERNEL_ALIGNMENT / sizeof(vector), LEAST_VECTORS_AHEAD = 32 };

/* The processor does not foresee a backward pass, in which the labels still run upwards. */
INLINE ptrdiff_t vectors_ahead(size_t labels, bool forward) {
    const size_t count = 2 * labels > LEAST_VECTORS_AHEAD ? 2 * labels : LEAST_VECTORS_AHEAD;
    return forward ? (ptrdiff_t)count : -(ptrdiff_t)count;
}

/* Each node gives all its costs to its two later edges, half each. A message is kept without its
 * minimum, and those minima sum to the bound. */
INLINE vector visit_cell(cell at, edge_form form, size_t labels, bool forward) {
    const vector *beside = (forward ? at.left : at.right).message;
    const vector *behind = (forward ? at.up : at.down).message;
    sending across = begin_sending(forward ? at.right : at.left);
    sending along = begin_sending(forward ? at.down : at.up);
    const ptrdiff_t ahead = vectors_ahead(labels, forward);
    PARTLY_UNROLLED
    for (size_t a = 0; a < labels; a++) {
        if (a % VECTORS_IN_A_LINE == 0) {
            __builtin_prefetch(at.unary + a + ahead);
            __builtin_prefetch(across.message + a + ahead);
            __builtin_prefetch(along.message + a + ahead);
        }
        const total costs = (total)at.unary[a] + (total)across.message[a] +
                            (total)along.message[a] + (total)behind[a] + (total)beside[a];
        take_share(&across, form, a, (vector)(costs / 2));
        take_share(&along, form, a, (vector)(costs - costs / 2));
    }
    if (form == EDGES_BINARY) {
        finish_binary(&across);
        finish_binary(&along);
        return across.least + along.least;
    }
    PARTLY_UNROLLED
    for (size_t a = labels; a-- > 0;) {
        finish_label(&across, form, a);
        finish_label(&along, form, a);
    }
    return across.least + along.least;
}

INLINE int64_t sweep_cells(panel cells, size_t step, edge_form form, size_t labels, bool forward) {
    counts bound = {0};
    for (size_t visited = 0; visited < cells.columns; visited++) {
        const size_t column = forward ? visited : cells.columns - 1 - visited;
        const vector least =
            visit_cell(cell_at(&cells, step, column, labels), form, labels, forward);
        bound += __builtin_convertvector(least, counts);
    }
    return sum_lanes(&bound);
}

KERNEL int64_t sweep_step(const panel *cells, size_t step, bool forward) {
    fetch_from_neighbours(cells, step, forward, outer_message(cells, step, !forward), outer_message,
                          cells->labels);
    if (cells->form == EDGES_BINARY)
        return sweep_cells(*cells, step, EDGES_BINARY, 2, forward);
    if (cells->form == EDGES_POTTS)
        return sweep_cells(*cells, step, EDGES_POTTS, cells->labels, forward);
    return sweep_cells(*cells, step, EDGES_LINEAR, cells->labels, forward);
}

/* ---- Labels ---- */

INLINE vector edge_cost(const panel *cells, edge between, vector label, vector other) {
    const vector distance = -minimum(label - other, other - label);
    const vector cost = minimum(distance, every((number)cells->reach)) * *between.slope;
    return cells->form == EDGES_BINARY ? cost : minimum(cost, *between.cap);
}

/* The first of the cheapest labels; with `improve`, a node's own label wins a tie. */
INLINE vector cheapest_labels(const panel *cells, cell at, const vector *own, bool improve) {
    const ptrdiff_t row = (ptrdiff_t)cells->columns + 2;
    vector best = every(0), least = every(BEYOND);
    for (size_t a = 0; a < cells->labels; a++) {
        const vector label = every((number)a);
        vector score = at.unary[a] - every(SCORE_OFFSET);
        score += edge_cost(cells, at.left, label, own[-1]);
        score += edge_cost(cells, at.up, label, own[-row]);
        score += improve ? edge_cost(cells, at.right, label, own[1]) : at.right.message[a];
        score += improve ? edge_cost(cells, at.down, label, own[row]) : at.down.message[a];
        if (improve)
            best = choose((score == least) & (label == *own), label, best);
        best = choose(score < least, label, best);
        least = minimum(score, least);
    }
    return best;
}

KERNEL int64_t label_step(const panel *cells, size_t step, bool improve) {
    const panel near = *cells;
    vector *labels = outer_labels(cells, step, false);
    fetch_from_neighbours(cells, step, true, labels - 1, outer_labels, 1);
    fetch_from_neighbours(cells, step, false, labels + near.columns, outer_labels, 1);
    counts changed = {0};
    for (size_t column = 0; column < near.columns; column++) {
        const cell at = cell_at(&near, step, column, near.labels);
        const vector best = improve ? cheapest_labels(&near, at, labels + column, true)
                                    : cheapest_labels(&near, at, labels + column, false);
        changed -= __builtin_convertvector(best != labels[column], counts);
        labels[column] = best;
    }
    return sum_lanes(&changed);
}

#endif
