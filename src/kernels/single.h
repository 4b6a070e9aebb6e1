/* The loops of TRW-S on 32-bit floats and 16-bit integers. No set of them rounds differently from
 * another, since every number is the result of the same operations in the same order. */
#ifndef LPMAP_KERNELS_SINGLE_H
#define LPMAP_KERNELS_SINGLE_H

#include "kernels/kernels.h"

/* ---- Grids, with one node in each lane of a vector ----
 *
 * A panel is a stretch of a grid's columns, cut into one band for each lane. Lane k runs k rows
 * behind lane 0, so that the nodes of one vector never wait for each other: the cell (step, column)
 * holds the nodes in row `step - k`, at that column of band k. Where that is outside the grid, all
 * costs are 0. A panel is then swept like a small grid whose numbers are vectors. */

/* What an edge costs at a distance d between its labels. */
typedef enum edge_form {
    EDGES_BINARY, /* slope * d, with a slope of either sign */
    EDGES_POTTS,  /* slope, unless d is 0 */
    EDGES_LINEAR  /* min(slope * d, cap) */
} edge_form;

/* Each has a vector for each cell, and `messages` one for each label of it. */
typedef struct panel_edges {
    void *messages, *slopes, *caps;
} panel_edges;

typedef struct panel {
    edge_form form;
    size_t steps, columns, labels;
    size_t reach; /* no edge costs more at a greater distance */
    void *unary;
    panel_edges across;               /* to the left of each cell, with one more column */
    panel_edges down;                 /* above each cell, with one more step */
    void *labeling;                   /* with one more cell on every side */
    const struct panel *left, *right; /* NULL at the grid's border */
} panel;

/* Unary costs are cut at CAPS_IN_UNARY times the greatest cap, which changes no message. The limits
 * on that cap then keep every sum in range. */
enum { CAPS_IN_UNARY = 6, MOST_SHORT_CAP = INT16_MAX / CAPS_IN_UNARY, MOST_FLOAT_CAP = 1 << 21 };
enum { MOST_PANEL_COLUMNS = 64 };

typedef struct panel_kernels {
    size_t lanes;
    /* One step of a pass. Returns what its nodes add to the bound, each cut to a whole number. */
    int64_t (*sweep)(const panel *cells, size_t step, bool forward);
    /* Labels the nodes of one step after a backward pass, each given the earlier ones. With
     * `improve` it is given all its neighbours. Returns how many labels changed. */
    int64_t (*label)(const panel *cells, size_t step, bool improve);
} panel_kernels;

/* ---- Any pairwise model, with one label in each lane ---- */

/* As an edge_table. Up to a vector past any row may be read. */
typedef struct float_table {
    const float *first_row;
    int32_t stride;
    uint32_t rows, columns;
    uint32_t radius;
    float outside;
    bool from_rows, banded;
} float_table;

/* As a sweep_pass. A node's `first_label` counts vectors of `unary`, which INFINITY fills up. */
typedef struct float_pass {
    bool forward;
    const sweep_link *links;
    const float *unary;
    const float_table *tables;
    float *messages;
} float_pass;

typedef struct node_kernels {
    size_t lanes;
    /* Visits nodes in order or backwards, and returns what they add to the bound. */
    double (*visit)(const float_pass *pass, const sweep_node *nodes, size_t count, float *scratch);
} node_kernels;

/* The floats of aligned scratch that a visit needs. */
static inline size_t float_scratch_size(size_t max_labels) {
    const size_t line = KERNEL_ALIGNMENT / sizeof(float);
    return 4 * ((max_labels + line - 1) / line * line);
}

/* ---- For each instruction set ---- */

extern const panel_kernels portable_float_panels, portable_short_panels;
extern const node_kernels portable_float_nodes;
#if defined(__x86_64__)
extern const panel_kernels avx2_float_panels, avx2_short_panels, avx512_float_panels;
extern const node_kernels avx2_float_nodes;
#endif

const panel_kernels *panel_kernels_of(const kernel_set *set, bool shorts);
const node_kernels *node_kernels_of(const kernel_set *set, size_t max_labels);

#endif
