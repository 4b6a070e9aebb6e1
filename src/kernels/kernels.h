/* The min-plus loops, once for each instruction set.
 *
 * Each minimum is over sums of two numbers, and longer sums keep their order, so no set of kernels
 * can round differently from another. That holds for the sign of zero too, as long as no table has
 * a -0. Inputs may be +INFINITY. */
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Row a starts at first_row + a * stride. */
typedef struct cost_matrix {
    const double *first_row;
    ptrdiff_t stride;
    size_t rows, columns;
} cost_matrix;

typedef void min_plus_kernel(const cost_matrix *matrix, const double *added, double *minima);

/* sums = first + the matrix's rows, from the top down. Returns the least of the sums. */
typedef double row_sum_kernel(const double *first, const cost_matrix *matrix, double *sums);

/* ---- Whole steps on edges, which give the same bits as the elementary steps ---- */

/* An edge's table as one of its ends sees it. */
typedef struct edge_table {
    cost_matrix matrix;
    bool from_rows; /* that end picks the row */
    /* A banded matrix is square, depends on b - a alone, and has its greatest cost, `outside`,
     * wherever |b - a| > radius. */
    bool banded;
    uint32_t radius;
    double diagonal, outside;
} edge_table;

/* An edge without dead labels: where the vectors of its two ends start. The first picks the row. */
typedef struct planned_edge {
    uint32_t phi[2], first_label[2];
    uint32_t table;
} planned_edge;

typedef struct edge_pass {
    double *phi, *node_costs;
    const edge_table *seen_by[2]; /* each end */
    const double *binary_tables;  /* in their place for `binary` kernels: 4 costs each, by rows */
    double *scratch;
} edge_pass;

/* An MPLP step on each edge, or MPLP++ with `plus`. It may read EDGES_AHEAD edges past the end. */
typedef void edge_step_kernel(const edge_pass *pass, const planned_edge *edges, size_t count,
                              bool plus);

/* In a sweep, an edge has room for one vector: the phi of the end that is visited next. */
typedef struct sweep_link {
    uint32_t message; /* where that vector starts, in units of the kernels' width */
    uint32_t table;
} sweep_link;

/* Its links to earlier nodes come first, and the next node's links follow its own. */
typedef struct sweep_node {
    uint32_t first_label;
    unsigned labels : 24;
    unsigned group_size : 8; /* a group: up to MAX_GROUP nodes in a row, with no edge among them */
    uint32_t first_link, first_later_link;
} sweep_node;

/* A pass of TRW-S in one direction. */
typedef struct sweep_pass {
    bool forward;
    size_t common_vectors; /* that the labels of every node fill; 0 if they differ */
    const sweep_link *links;
    const double *unary;         /* by label; INFINITY if dead */
    const edge_table *tables;    /* as the sending end sees them */
    const double *binary_tables; /* as in an edge_pass */
    double *messages;            /* aligned to KERNEL_ALIGNMENT */
} sweep_pass;

/* Visits whole groups of nodes, in order or backwards, and gives each node's minimum. It may read
 * LOOK_AHEAD nodes past either end. */
typedef void sweep_kernel(const sweep_pass *pass, const sweep_node *nodes, size_t count,
                          double *minima, double *scratch);

enum { KERNEL_ALIGNMENT = 64, KERNEL_SCRATCH_ROWS = 13, MAX_GROUP = 8 };
enum { LOOK_AHEAD = 32, EDGES_AHEAD = 16 };

/* The doubles of aligned scratch that a whole step needs. */
static inline size_t kernel_scratch_size(size_t max_labels) {
    const size_t line = KERNEL_ALIGNMENT / sizeof(double);
    return KERNEL_SCRATCH_ROWS * ((max_labels + line - 1) / line * line);
}

typedef struct kernel_set {
    const char *name;
    bool (*is_supported)(void);
    size_t width;                   /* doubles in a vector */
    min_plus_kernel *column_minima; /* minima[b] = min over a of matrix[a][b] + added[a] */
    min_plus_kernel *row_minima;    /* minima[a] = min over b of matrix[a][b] + added[b] */
    row_sum_kernel *add_rows;
    /* NULL in the portable set, with which the solvers take the elementary steps one by one. */
    edge_step_kernel *step_on_edges;
    sweep_kernel *visit_nodes;
    bool binary; /* its whole steps serve only variables with two labels */
} kernel_set;

extern const kernel_set portable_kernels;
#if defined(__x86_64__)
extern const kernel_set binary_kernels, avx2_kernels, avx512_kernels;
#endif

/* The sets that this processor runs, widest first, then NULL. */
const kernel_set *kernels_at(size_t index);

/* The widest set if `name` is NULL. NULL if the processor runs none of that name. */
const kernel_set *kernels_named(const char *name);

/* `set`, or a narrower one where its vectors would be half empty. */
const kernel_set *kernels_fitted(const kernel_set *set, size_t max_labels, bool binary_pairwise);

min_plus_kernel portable_column_minima, portable_row_minima;
row_sum_kernel portable_add_rows;

/* The minima that the table's end sends, for a banded table. */
void band_minima(const edge_table *table, const double *added, double *minima);

static inline const double *matrix_row(const cost_matrix *matrix, size_t row) {
    return matrix->first_row + (ptrdiff_t)row * matrix->stride;
}

#define PARTLY_UNROLLED _Pragma("GCC unroll 4")
#define WHOLLY_UNROLLED _Pragma("GCC unroll 8")

typedef struct node_degree {
    size_t earlier, later;
} node_degree;

/* The commonest degree, which is worth a copy of a loop with constants in it. */
#define INSIDE_GRID ((node_degree){2, 2})

static inline node_degree degree_of(const sweep_node *node) {
    return (node_degree){node->first_later_link - node->first_link,
                         node[1].first_link - node->first_later_link};
}

static inline bool is_inside_grid(const sweep_node *node) {
    return degree_of(node).earlier == 2 && degree_of(node).later == 2;
}

static inline double sweep_weight(node_degree degree) {
    const size_t most = degree.earlier > degree.later ? degree.earlier : degree.later;
    return most > 0 ? 1 / (double)most : 0;
}

/* The processor cannot foresee a node's unary costs, which do not lie in the order of the visits,
 * nor its first message, which in a grid may come from another strip. */
static inline void fetch_ahead(const sweep_pass *pass, const sweep_node *node, size_t width,
                               size_t vectors) {
    const sweep_node *ahead = node + (pass->forward ? LOOK_AHEAD : -LOOK_AHEAD);
    const double *unary = pass->unary + ahead->first_label;
    const double *message = pass->messages + pass->links[ahead->first_link].message * width;
    for (size_t a = 0; a < vectors * width; a += KERNEL_ALIGNMENT / sizeof *unary) {
        __builtin_prefetch(unary + a);
        __builtin_prefetch(message + a);
    }
}

typedef struct edge_end {
    double *phi, *node_costs;
} edge_end;

static inline edge_end end_of(const edge_pass *pass, const planned_edge *edge, size_t end) {
    return (edge_end){pass->phi + edge->phi[end], pass->node_costs + edge->first_label[end]};
}

static inline void fetch_edge_ahead(const edge_pass *pass, const planned_edge *edge,
                                    size_t labels) {
    const edge_end first = end_of(pass, edge + EDGES_AHEAD, 0);
    const edge_end second = end_of(pass, edge + EDGES_AHEAD, 1);
    for (size_t a = 0; a < labels; a += KERNEL_ALIGNMENT / sizeof(double)) {
        __builtin_prefetch(first.phi + a);
        __builtin_prefetch(second.phi + a);
        __builtin_prefetch(second.node_costs + a);
    }
}

/* In a banded table: the cost where the other end's label is greater by `distance`. */
static inline double band_cost(const edge_table *table, ptrdiff_t distance) {
    return table->matrix.first_row[table->from_rows ? distance : -distance];
}

#endif
