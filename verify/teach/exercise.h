/* The inside of an exercise. */
#ifndef LPMAP_VERIFY_TEACH_EXERCISE_H
#define LPMAP_VERIFY_TEACH_EXERCISE_H

#include <lpmap/exercise.h>
#include <lpmap/lp.h>

enum { MOST_NODES = 4, MOST_EDGES = 6, MOST_LABELS = 3, LARGEST_DENOMINATOR = 6 };

/* A model and its LP's optimum, whose mu and phi are simple fractions. */
typedef struct solved_model {
    lpmap_model *model;
    lpmap_lp_solution lp;
} solved_model;

struct lpmap_exercise {
    lpmap_exercise_kind kind;
    uint64_t seed;
    solved_model whole;
    /* For tightening, each has one triplet's edges as one table.
     * For branching, each has one label of the variable. */
    solved_model steps[2];
    size_t triplets[2][3], closing; /* the one of them that closes the gap */
    size_t variable;
    size_t labeling[MOST_NODES];
    double bound_at_zero, map;
};

/* The least that makes the number whole, or 0 if that is over LARGEST_DENOMINATOR. */
int denominator_of(double number);

/* The last variable runs fastest. False after the last labeling. */
bool next_in_order(const lpmap_model *model, size_t *labels);

#endif
