/* Writing the LP that GLPK gets, its dual or its integer program, for other solvers and for people.
 */
#ifndef LPMAP_EXPORT_H
#define LPMAP_EXPORT_H

#include <lpmap/lp.h>

LPMAP_BEGIN_DECLS

#define LPMAP_MAX_LATEX_COLUMNS ((size_t)500)

typedef enum lpmap_export_format {
    LPMAP_EXPORT_AUTO,     /* by the file's suffix, before any .gz, .xz or .bz2 */
    LPMAP_EXPORT_LP,       /* .lp: CPLEX LP */
    LPMAP_EXPORT_MPS,      /* .mps: free MPS, in which the dual is negated */
    LPMAP_EXPORT_MATHPROG, /* .mod: a GNU MathProg model, and its data */
    LPMAP_EXPORT_LATEX     /* .tex: a document with the primal and the dual side by side */
} lpmap_export_format;

typedef enum lpmap_export_problem {
    LPMAP_EXPORT_PRIMAL,
    LPMAP_EXPORT_DUAL,   /* in z and phi; unbounded if the primal is infeasible */
    LPMAP_EXPORT_INTEGER /* the primal in 0 and 1, whose optimum is MAP */
} lpmap_export_problem;

/* Zero is the default for every field. */
typedef struct lpmap_export_options {
    lpmap_export_format format;
    lpmap_export_problem problem;
    lpmap_polytope polytope;
    /* A verdict's links, whose LP then takes the place of the local one. Not for MathProg. */
    const lpmap_relaxation *links;
} lpmap_export_options;

/* What was written. */
typedef struct lpmap_export_notes {
    lpmap_export_format format;
    size_t rows, columns; /* without the objective, and the row and column that carry a constant */
} lpmap_export_notes;

/* "-" is standard output, and a failed write leaves the old file whole. The limits on size are
 * those of lpmap_solve_lp, and LPMAP_MAX_LATEX_COLUMNS. `options` and `notes` may be NULL. */
lpmap_status lpmap_export(const lpmap_model *model, const char *path,
                          const lpmap_export_options *options, lpmap_export_notes *notes,
                          lpmap_error *error);

LPMAP_END_DECLS

#endif
