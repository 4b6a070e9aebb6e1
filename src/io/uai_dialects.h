/* Two much-used writers of UAI files order their tables in ways of their own. This finds the order
 * of each table, and collects the signs of those writers. */
#ifndef LPMAP_IO_UAI_DIALECTS_H
#define LPMAP_IO_UAI_DIALECTS_H

#include "io/reading.h"

/* One order that the file may be in. */
typedef struct suspicion {
    bool is_ruled_out, has_sign;
    size_t first_difference; /* one more than a factor that this order makes another; 0 if none */
} suspicion;

/* Zeroed, with `given` and `is_bayes` set. */
typedef struct dialect_signs {
    lpmap_dialect given;
    bool is_bayes;
    suspicion agrum, pgmpy;
    bool *is_child; /* by variable: it is the last of some scope */
} dialect_signs;

/* For each scope in turn, when the scanner is at its last token. */
lpmap_status note_scope(dialect_signs *signs, scanner *text, const lpmap_model *model, size_t arity,
                        const size_t *scope);

/* When the scanner is at a table's size: the variables as pyAgrum has them, slowest first. False
 * if the file does not say. */
bool find_agrum_order(const dialect_signs *signs, scanner *text, const read_scope *scope,
                      size_t *order);

/* Reorders the scope to fit the table. `agrum_order` may be NULL. */
lpmap_status fit_scope(dialect_signs *signs, scanner *text, size_t factor,
                       const size_t *agrum_order, const double *costs, read_scope *scope);

/* Refuses a file that seems to be in an order which was not asked for, if that matters. */
lpmap_status check_dialect(const dialect_signs *signs, const scanner *text);

#endif
