/* Whether a file's numbers, read back, still rank a table's entries as its costs do. */
#ifndef IO_FIDELITY_H
#define IO_FIDELITY_H

#include "model/model.h"

/* The cost that a reader will get, in a table whose least finite cost is `least`. */
typedef double read_back(const void *context, double cost, double least);

/* Two costs of one table. */
typedef struct blurred_pair {
    bool found;
    double lower, higher;
} blurred_pair;

/* Looks for two costs that would become equal, or whose distance would change by more than a
 * rounding. */
lpmap_status find_blurred_pair(const lpmap_model *model, read_back *reread, const void *context,
                               blurred_pair *pair, lpmap_error *error);

#endif
