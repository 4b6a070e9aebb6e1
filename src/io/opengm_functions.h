/* OpenGM's function types, and the tables that they stand for. */
#ifndef IO_OPENGM_FUNCTIONS_H
#define IO_OPENGM_FUNCTIONS_H

#include <lpmap/io.h>

typedef enum opengm_type {
    OPENGM_EXPLICIT = 16000,
    OPENGM_ABSOLUTE = 16002,
    OPENGM_TRUNCATED_ABSOLUTE,
    OPENGM_SQUARED,
    OPENGM_TRUNCATED_SQUARED,
    OPENGM_POTTS,
    OPENGM_POTTS_N,
    OPENGM_CONSTANT
} opengm_type;

typedef struct opengm_function {
    opengm_type type;
    size_t arity;
    const size_t *shape;
    const double *values;
    size_t table; /* in the builder; LPMAP_NONE until a factor needs it */
} opengm_function;

/* Refuses, by name, an id that is no opengm_type. */
lpmap_status opengm_check_type(size_t id, lpmap_error *error);

/* Whether the type always has two variables, so that the file does not state their number. */
bool opengm_is_pairwise(opengm_type type);

/* Checks the function's shape, and says how many values belong to it. */
lpmap_status opengm_count_values(const opengm_function *function, size_t *count,
                                 lpmap_error *error);

/* `scope` has the function's shape. */
lpmap_status opengm_add_factor(lpmap_builder *builder, lpmap_values values,
                               opengm_function *function, const size_t *scope, lpmap_error *error);

#endif
