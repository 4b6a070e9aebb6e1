/* Whole steps where every variable has two labels, and so fills one SSE2 vector. */
#include "kernels/kernels.h"

#if defined(__x86_64__)

#include <emmintrin.h>
#include <math.h>

#define INLINE __attribute__((always_inline)) static inline

enum { WIDTH = 2 };
typedef __m128d vector;

INLINE vector send_from_rows(vector upper, vector lower, vector added) {
    return _mm_min_pd(upper + _mm_unpacklo_pd(added, added), lower + _mm_unpackhi_pd(added, added));
}

INLINE vector send_from_columns(vector upper, vector lower, vector added) {
    upper += added;
    lower += added;
    return _mm_min_pd(_mm_unpacklo_pd(upper, lower), _mm_unpackhi_pd(upper, lower));
}

/* `forward` is a constant wherever this is inlined, and so is `degree` inside a grid. */
INLINE double visit_node(const sweep_pass *pass, bool forward, const sweep_node *node,
                         node_degree degree) {
    const sweep_link *links = pass->links + node->first_link;
    vector *messages = (vector *)pass->messages;
    fetch_ahead(pass, node, WIDTH, 1);
    vector costs = _mm_loadu_pd(pass->unary + node->first_label);
    PARTLY_UNROLLED
    for (size_t k = 0; k < degree.earlier + degree.later; k++)
        costs += messages[links[k].message];

    const vector least = _mm_min_pd(costs, _mm_shuffle_pd(costs, costs, 1));
    const vector share = sweep_weight(degree) * (costs - least);
    links += forward ? degree.earlier : 0;
    const size_t sends = forward ? degree.later : degree.earlier;
    PARTLY_UNROLLED
    for (size_t k = 0; k < sends; k++) {
        const vector *rows = (const vector *)pass->binary_tables + 2 * (size_t)links[k].table;
        vector *message = messages + links[k].message;
        /* A dead label can give INFINITY - INFINITY, which the minimum turns back into INFINITY. */
        const vector added = _mm_min_pd(share - *message, _mm_set1_pd(INFINITY));
        *message = forward ? send_from_rows(rows[0], rows[1], added)
                           : send_from_columns(rows[0], rows[1], added);
    }
    return least[0];
}

INLINE void visit_in_direction(sweep_pass pass, bool forward, const sweep_node *nodes, size_t count,
                               double *minima) {
    pass.forward = forward;
    for (size_t visited = 0; visited < count; visited++) {
        const size_t k = forward ? visited : count - 1 - visited;
        minima[k] = is_inside_grid(nodes + k)
                        ? visit_node(&pass, forward, nodes + k, INSIDE_GRID)
                        : visit_node(&pass, forward, nodes + k, degree_of(nodes + k));
    }
}

static void visit_nodes(const sweep_pass *pass, const sweep_node *nodes, size_t count,
                        double *minima, double *scratch) {
    (void)scratch;
    if (pass->forward)
        visit_in_direction(*pass, true, nodes, count, minima);
    else
        visit_in_direction(*pass, false, nodes, count, minima);
}

INLINE void step_on_edge(const edge_pass *pass, const planned_edge *edge, bool plus) {
    const edge_end first = end_of(pass, edge, 0), second = end_of(pass, edge, 1);
    const vector *rows = (const vector *)pass->binary_tables + 2 * (size_t)edge->table;
    const vector upper = rows[0], lower = rows[1];
    vector first_phi = _mm_loadu_pd(first.phi) - _mm_loadu_pd(first.node_costs);
    vector second_phi = _mm_loadu_pd(second.phi) - _mm_loadu_pd(second.node_costs);
    vector first_costs = 0.5 * (send_from_columns(upper, lower, -second_phi) - first_phi);
    vector second_costs = 0.5 * (send_from_rows(upper, lower, -first_phi) - second_phi);
    first_phi += first_costs;
    second_phi += second_costs;
    if (plus) {
        const vector to_second = send_from_rows(upper, lower, -first_phi) - second_phi;
        second_phi += to_second;
        second_costs += to_second;
        const vector to_first = send_from_columns(upper, lower, -second_phi) - first_phi;
        first_phi += to_first;
        first_costs += to_first;
    }
    _mm_storeu_pd(first.phi, first_phi);
    _mm_storeu_pd(second.phi, second_phi);
    _mm_storeu_pd(first.node_costs, first_costs);
    _mm_storeu_pd(second.node_costs, second_costs);
}

static void step_on_edges(const edge_pass *pass, const planned_edge *edges, size_t count,
                          bool plus) {
    const edge_pass in_registers = *pass;
    for (const planned_edge *edge = edges; edge < edges + count; edge++) {
        fetch_edge_ahead(&in_registers, edge, WIDTH);
        step_on_edge(&in_registers, edge, plus);
    }
}

static double add_rows(const double *first, const cost_matrix *matrix, double *sums) {
    vector sum = _mm_loadu_pd(first);
    for (size_t row = 0; row < matrix->rows; row++)
        sum += _mm_loadu_pd(matrix_row(matrix, row));
    _mm_storeu_pd(sums, sum);
    return _mm_min_pd(sum, _mm_shuffle_pd(sum, sum, 1))[0];
}

const kernel_set binary_kernels = {.name = "binary",
                                   .width = WIDTH,
                                   .column_minima = portable_column_minima,
                                   .row_minima = portable_row_minima,
                                   .add_rows = add_rows,
                                   .step_on_edges = step_on_edges,
                                   .visit_nodes = visit_nodes,
                                   .binary = true};

#endif
