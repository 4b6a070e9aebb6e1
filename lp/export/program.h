/* The LP with names: min c'x over Ax = b and x >= 0, kept by rows and by columns alike. Its dual,
 * max b'y over A'y <= c, is the same data with the two exchanged.
 *
 * Formats disagree on how to write a constant, so it is the cost of a column that a row holds at 1.
 */
#ifndef LP_EXPORT_PROGRAM_H
#define LP_EXPORT_PROGRAM_H

#include <lpmap/export.h>

#include "lp/export/tags.h"
#include "model/upper_bound.h"

#define CAP_NAME "under_bound"

typedef enum line_kind {
    ROW_SUM,
    ROW_AGREE,
    ROW_LINK,
    ROW_JOIN,
    ROW_CONSTANT,
    COLUMN_MU,
    COLUMN_CLIQUE,
    COLUMN_LABELING,
    COLUMN_CONSTANT
} line_kind;

typedef struct nonzero {
    size_t crossing; /* a column in a row, and a row in a column */
    double coefficient;
} nonzero;

/* A row or a column. */
typedef struct line {
    line_kind kind;
    /* The other rows imply this one, so its dual variable may be held at 0. Left free, such
     * variables drift to Clp's artificial bounds of 1e10, and its optimum loses digits. */
    bool is_implied;
    size_t place; /* where its name's second part, such as "(x0.1,x1.0)", starts in `places` */
    double value; /* a row's right-hand side, or a column's cost */
    size_t first, count; /* of its nonzeros */
    size_t term, entry;  /* of a column of mu; the row of a phi has its place in phi as `entry` */
} line;

typedef struct line_set {
    line *lines;
    size_t count;
    nonzero *nonzeros;
    size_t nonzero_count;
} line_set;

/* It has a row and a column at least, as some readers demand. */
typedef struct program {
    const lpmap_model *model;
    lpmap_export_options options;
    tag_list tags;
    const struct block_list *own; /* while the LP of a solver's links is built */
    size_t *owners, block_count;  /* of that LP: the region of each block */
    line_set rows, columns;
    bool has_constant; /* as its last row and its last column */
    bool has_cap;      /* one more row keeps the integer program under the model's upper bound */
    char *places;
    size_t places_size, places_capacity;
    pool memory;
} program;

/* Call program_free whether or not it fails. */
lpmap_status program_build(program *lp, const lpmap_model *model, lpmap_export_options options,
                           lpmap_error *error);
void program_free(program *lp);

static inline bool is_dual(const program *lp) {
    return lp->options.problem == LPMAP_EXPORT_DUAL;
}

static inline bool is_integer(const program *lp) {
    return lp->options.problem == LPMAP_EXPORT_INTEGER;
}

static inline bool is_marginal(const program *lp) {
    return lp->options.polytope == LPMAP_POLYTOPE_MARGINAL;
}

static inline const line_set *variables_of(const program *lp) {
    return is_dual(lp) ? &lp->rows : &lp->columns;
}

static inline const line_set *constraints_of(const program *lp) {
    return is_dual(lp) ? &lp->columns : &lp->rows;
}

#define FOR_EACH_LINE(each, set)                                                                   \
    for (const line *each = (set)->lines; each < (set)->lines + (set)->count; each++)

#endif
