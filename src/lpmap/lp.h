/* The ground truth: the explicit LP, solved by GLPK, a maximum flow or a closed gap, and accepted
 * only after a check of our own over the whole LP. */
#ifndef LPMAP_LP_H
#define LPMAP_LP_H

#include <lpmap/model.h>

LPMAP_BEGIN_DECLS

#define LPMAP_MAX_LP_COLUMNS ((size_t)50000000) /* of what GLPK is given at once */
#define LPMAP_MAX_MARGINAL_LABELINGS ((size_t)1 << 20)

typedef enum lpmap_polytope {
    LPMAP_POLYTOPE_LOCAL,
    LPMAP_POLYTOPE_MARGINAL /* one column per labeling, so its optimum is MAP */
} lpmap_polytope;

/* Zero is the default for every field. */
typedef struct lpmap_lp_options {
    lpmap_polytope polytope;
    bool exact;        /* give GLPK the whole LP, and finish with its rational simplex */
    bool cold;         /* give GLPK the whole LP, and no starting point */
    double time_limit; /* in seconds; 0 for none */
    lpmap_monitor monitor;
    /* A whole phi to start from, in place of a native solver's. Any numbers will do: they change
     * how long the LP takes, and not its optimum. */
    const double *warm_start;
} lpmap_lp_options;

typedef enum lpmap_lp_status {
    LPMAP_LP_OPTIMAL,
    LPMAP_LP_INFEASIBLE,
    LPMAP_LP_LIMIT /* there is no ground truth, and `reason` says why */
} lpmap_lp_status;

/* One positive entry of mu. `entry` indexes the term's full table. */
typedef struct lpmap_weight {
    size_t term;
    size_t entry;
    double weight;
} lpmap_weight;

typedef struct lpmap_lp_solution {
    lpmap_lp_status status;
    double optimum;      /* <theta, mu>; INFINITY if infeasible; NaN at a limit */
    double lower, upper; /* what the check showed of the optimum, at a limit too */
    bool integral;
    bool exact;       /* the check was made in exact arithmetic, and left no gap */
    lpmap_weight *mu; /* ordered by term, then entry; NULL unless optimal */
    size_t mu_count;
    /* Each variable's greatest label with mu > 0, which is an optimal labeling if mu is integral or
     * the model submodular. NULL unless optimal. */
    size_t *labeling;
    /* D(phi) gives `lower`; if the check was `exact`, as nearly as doubles allow. If no labeling is
     * finite although every variable has a live label, D(phi) exceeds every finite energy. NULL
     * where neither applies. */
    double *phi;
    /* GLPK's routes are "restricted", "simplex", "rescaled", "refined" and "exact". Those without
     * it are "flow", "closed-gap", "propagation" and "enumeration". */
    const char *route;
    size_t rows, columns; /* of the whole LP */
    double seconds;
    char reason[256];
} lpmap_lp_solution;

/* GLPK runs on a thread of its own, so its errors touch neither the process nor the caller's GLPK
 * problems: they end as LPMAP_LP_LIMIT. `options` may be NULL. */
lpmap_status lpmap_solve_lp(const lpmap_model *model, const lpmap_lp_options *options,
                            lpmap_lp_solution *solution, lpmap_error *error);
void lpmap_lp_solution_free(lpmap_lp_solution *solution);

/* What produced the answer, in words such as "GLPK's simplex" or "a maximum flow". */
const char *lpmap_lp_source(const lpmap_lp_solution *solution);

/* "optimal", "infeasible" or "limit". */
const char *lpmap_lp_status_name(lpmap_lp_status status);

LPMAP_END_DECLS

#endif
