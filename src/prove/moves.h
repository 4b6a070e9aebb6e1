/* The rules of the certificate format, applied to a problem and recorded in its proof. In a move,
 * `part` has some of the variables of `whole`. If memory runs out, the prover is told. */
#ifndef PROVE_MOVES_H
#define PROVE_MOVES_H

#include "prove/problem.h"

/* A table as a matrix with one column for each entry of a part of its scope. Row r and column c
 * are at row_offsets[r] + column_offsets[c]. */
typedef struct projection {
    size_t rows, columns;
    const uint32_t *row_offsets, *column_offsets;
} projection;

/* Repeats `count` offsets for each further label of a slower variable. Returns the new count. */
size_t repeat_offsets(uint32_t *offsets, size_t count, size_t labels, size_t stride);

/* `room` takes rows + columns offsets. */
projection project(const problem *self, scope whole, scope part, uint32_t *room);

/* The least entry in each column, in the prover's scratch. */
const limb *min_marginal(const problem *self, const table *whole, scope part);

void record_min_move(const problem *self, scope source, scope target);
void record_drop(const problem *self, scope over);

/* Moves the min-marginal of `whole` into `part`. */
void move_min(problem *self, table *whole, table *part);

/* Moves all of `source`, whose variables with more than one label `target` has, and frees it. */
void move_all(problem *self, table *source, table *target);

/* Moves multiples of the prover's unit from `whole` into `part`. The caller normalizes both. */
void move_numbers(problem *self, table *whole, table *part, const double *numbers);

/* Rounds to multiples of a power of two that is at most `step`, or else of the prover's unit. */
void round_numbers(const problem *self, double *numbers, size_t count, double step);

/* Records a branch whose first node has the labels where `chosen` is `first`. */
void record_branch(const problem *self, size_t variable, const bool *chosen, bool first);

/* Leaves the labels where `chosen` is `kept`, and queues the variable's neighbours. */
void keep_labels(problem *self, size_t variable, const bool *chosen, bool kept);

#endif
