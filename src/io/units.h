/* A model's costs as whole numbers of units, which is how .wcsp and .cfn files hold them. */
#ifndef IO_UNITS_H
#define IO_UNITS_H

#include "io/formats.h"
#include "model/model.h"

#define FORBIDDEN_UNITS INT64_MAX

/* What a writer needs to know of a table. */
typedef struct table_units {
    int64_t least, most; /* of the finite entries; 0 if there is none */
    int64_t usual;       /* the cost of most entries, if there is such a cost */
    size_t exceptions;   /* entries with another */
    size_t first_term, last_term;
} table_units;

typedef struct model_units {
    const lpmap_model *model;
    int decimals;
    long double scale; /* 10^decimals */
    int64_t constant;
    int64_t least, most; /* no finite energy is outside these */
    int64_t bound;       /* solutions are under it */
    bool has_negative;
    table_units *tables; /* the model's; unary ones are measured when they are asked for */
} model_units;

typedef lpmap_status units_writer(FILE *file, const model_units *units, const writing *job,
                                  lpmap_error *error);

/* Chooses the unit, refusing a loss that the options do not allow, and runs `write`. */
lpmap_status write_in_units(FILE *file, const writing *job, units_writer *write,
                            lpmap_error *error);

int64_t units_of(const model_units *units, double cost);
int64_t entry_units(const model_units *units, size_t term, size_t entry);
table_units term_units(const model_units *units, size_t term);

/* Writes `separator` after each label of the entry. */
void write_labels(FILE *file, const lpmap_model *model, size_t term, size_t entry,
                  const char *separator);

#endif
