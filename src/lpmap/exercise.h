/* Homework on LP duality: a small model with a wanted property, its sheet, and a worked solution.
 */
#ifndef LPMAP_EXERCISE_H
#define LPMAP_EXERCISE_H

#include <lpmap/model.h>

LPMAP_BEGIN_DECLS

typedef enum lpmap_exercise_kind {
    LPMAP_EXERCISE_TIGHT,      /* a phi proves the one optimal labeling */
    LPMAP_EXERCISE_LOOSE,      /* the LP is under MAP */
    LPMAP_EXERCISE_STALL,      /* phi = 0 is a fixed point under the LP */
    LPMAP_EXERCISE_TIGHTENING, /* one of the two triplets closes the gap */
    LPMAP_EXERCISE_BRANCHING   /* one branch closes the gap */
} lpmap_exercise_kind;

typedef struct lpmap_exercise lpmap_exercise;

typedef struct lpmap_exercise_facts {
    const lpmap_model *model;
    double bound_at_zero, lp, map;
    const size_t *labeling; /* an optimal one */
    size_t triplet[3];      /* for tightening */
    size_t variable;        /* for branching */
} lpmap_exercise_facts;

/* Draws models until one has the property, and numbers that work out on paper. */
lpmap_status lpmap_make_exercise(lpmap_exercise_kind kind, uint64_t seed, lpmap_exercise **exercise,
                                 lpmap_error *error);
void lpmap_exercise_free(lpmap_exercise *exercise);

/* They last as long as the exercise. */
lpmap_exercise_facts lpmap_facts_of(const lpmap_exercise *exercise);

/* A whole document, in LaTeX or else HTML. "-" is standard output, and a failed write leaves the
 * old file whole. */
lpmap_status lpmap_write_exercise(const lpmap_exercise *exercise, bool with_solution, bool as_latex,
                                  const char *path, lpmap_error *error);

LPMAP_END_DECLS

#endif
