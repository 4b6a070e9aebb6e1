/* The records of a proof, kept in memory until it is known which attempt has the best one. */
#ifndef PROVE_SCRIPT_H
#define PROVE_SCRIPT_H

#include <lpmap/base.h>

/* A record is its kind and then its lists. A list is its length and then its items. */
typedef enum record_kind {
    RECORD_MOVE,     /* source, target, numbers */
    RECORD_MOVE_MIN, /* source, target */
    RECORD_DROP,     /* scope */
    RECORD_BRANCH,   /* the variable, labels */
    RECORD_LEAF
} record_kind;

/* Doubles hold kinds, lengths, variables and labels exactly. A zeroed script is empty, and
 * lowering `size` to an earlier value takes records back. */
typedef struct script {
    double *cells;
    size_t size, capacity;
    bool failed; /* memory ran out */
} script;

void script_add(script *proof, double cell);
void script_add_cells(script *proof, const double *cells, size_t count);
void script_add_branch(script *proof, size_t variable, const size_t *labels, size_t count);
void script_free(script *proof);

#endif
