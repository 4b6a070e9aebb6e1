/* Seeded model families. A recipe gives the same model, bit for bit, on every machine. */
#ifndef LPMAP_GENERATE_H
#define LPMAP_GENERATE_H

#include <lpmap/model.h>
LPMAP_BEGIN_DECLS

typedef enum lpmap_graph_family {
    LPMAP_GRAPH_CHAIN,
    LPMAP_GRAPH_TREE, /* each node hangs on a random earlier one */
    LPMAP_GRAPH_GRID, /* numbered row by row */
    LPMAP_GRAPH_COMPLETE,
    LPMAP_GRAPH_RANDOM /* each pair is an edge with probability `density` */
} lpmap_graph_family;

/* Unary costs are uniform in [0, 1). With w for `coupling`, an edge costs: */
typedef enum lpmap_cost_family {
    LPMAP_COSTS_DENSE,               /* uniform in [0, w), entry by entry */
    LPMAP_COSTS_POTTS,               /* w [a != b] */
    LPMAP_COSTS_TRUNCATED_LINEAR,    /* w min(|a - b|, truncation) */
    LPMAP_COSTS_TRUNCATED_QUADRATIC, /* w min((a - b)^2, truncation) */
    LPMAP_COSTS_ISING,               /* alpha [a != b], alpha uniform in [0, w); two labels */
    LPMAP_COSTS_SPIN_GLASS,          /* +J if equal, else -J, J uniform in [-w, w); two labels */
    LPMAP_COSTS_SUBMODULAR           /* a random table that is submodular, of a size near w */
} lpmap_cost_family;

typedef struct lpmap_recipe {
    lpmap_graph_family graph;
    lpmap_cost_family costs;
    size_t nodes;         /* of every graph but the grid */
    size_t rows, columns; /* of the grid */
    size_t labels;        /* 0 for the family's own: 2 for Ising and spin glass, else 3 */
    double density;
    double coupling;
    double truncation;
    uint64_t seed;
} lpmap_recipe;

/* A 4 by 4 grid (or 10 nodes) with dense costs, density 0.3, coupling 1, truncation 2, seed 1. */
lpmap_recipe lpmap_recipe_defaults(void);

lpmap_status lpmap_generate(const lpmap_recipe *recipe, lpmap_model **model, lpmap_error *error);

/* A binary cycle in which some edge must pay 1, while the LP pays 0. Needs three nodes or more. */
lpmap_status lpmap_generate_frustrated_cycle(size_t nodes, lpmap_model **model, lpmap_error *error);

/* The model whose finite labelings are the graph's Hamiltonian cycles: variable p's label is the
 * vertex at position p. Needs three vertices or more. */
lpmap_status lpmap_generate_hamiltonian(const lpmap_graph *graph, lpmap_model **model,
                                        lpmap_error *error);

/* ---- Small models that are meant to break solvers ---- */

typedef enum lpmap_twist {
    LPMAP_TWIST_ISOLATED = 1 << 0,       /* a node without a factor */
    LPMAP_TWIST_ONE_LABEL = 1 << 1,      /* a node with a single label */
    LPMAP_TWIST_UNEQUAL_LABELS = 1 << 2, /* label counts that differ by node */
    LPMAP_TWIST_HIGH_DEGREE = 1 << 3,    /* a node joined to 4 to 12 others */
    LPMAP_TWIST_TIES = 1 << 4,           /* small whole costs */
    LPMAP_TWIST_NEGATIVE = 1 << 5,       /* costs of both signs */
    LPMAP_TWIST_MIXED_SCALES = 1 << 6,   /* costs from 1e-9 to 1e12 */
    LPMAP_TWIST_VECTOR_WIDTHS = 1 << 7,  /* label counts around 4, 8, 16 and 32 */
    LPMAP_TWIST_FORBIDDEN = 1 << 8,      /* infinite costs */
    LPMAP_TWIST_HIGHER_ORDER = 1 << 9    /* factors over three or four variables */
} lpmap_twist;

#define LPMAP_TWIST_COUNT 10
#define LPMAP_TWISTS_ALL ((1U << LPMAP_TWIST_COUNT) - 1)
#define LPMAP_TWISTS_FINITE_PAIRWISE ((unsigned)LPMAP_TWIST_FORBIDDEN - 1)

#define LPMAP_MAX_CASE_LABELS ((size_t)64)

/* The models that a solver is made for. Zero is every model. */
typedef struct lpmap_model_class {
    bool has_graph, has_costs;
    lpmap_graph_family graph; /* in the recipe's own numbering */
    lpmap_cost_family costs;  /* of each edge, with a coupling of its own; unary costs are free */
    size_t labels;            /* of every variable; 0 for any */
} lpmap_model_class;

/* Case `index` of the series `seed`, with twists from `allowed` alone. Families and twists take
 * turns, so any 100 cases in a row have them all. `used` (may be NULL) gets this case's twists. */
lpmap_status lpmap_generate_case(uint64_t seed, size_t index, unsigned allowed, lpmap_model **model,
                                 unsigned *used, lpmap_error *error);

LPMAP_END_DECLS

#endif
