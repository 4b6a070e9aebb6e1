/* An order of elimination that keeps the tables small. */
#ifndef PROVE_ORDER_H
#define PROVE_ORDER_H

#include "prove/problem.h"

/* The graph is held as a matrix of bits. */
enum { MAX_ORDERED_VARIABLES = 16384 };

typedef struct elimination_step {
    size_t variable;
    double size; /* of the table over it and its neighbours by then */
} elimination_step;

/* Takes next the variable whose neighbours lack the fewest edges, with ties broken by `seed`. No
 * variable of the problem may be gone. Returns the entries of all tables that exact elimination
 * would make, or INFINITY if it was stopped. */
double order_by_fill(const problem *self, uint64_t seed, elimination_step *order);

#endif
