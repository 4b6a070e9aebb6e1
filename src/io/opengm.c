/* OpenGM's HDF5 files: a header, label counts, functions by type, and factors that name them. */
#include "io/formats.h"

#ifdef HAVE_HDF5

#include "io/logarithm.h"
#include "io/opengm_functions.h"
#include "io/opengm_process.h"
#include "model/builder.h"

#include <math.h>
#include <stdio.h>

/* A dataset, read from front to back. */
typedef struct cursor {
    char name[64];
    double *numbers;
    size_t count, taken;
} cursor;

typedef struct typed_functions {
    size_t type, count;
    opengm_function *functions;
} typed_functions;

typedef struct opengm_file {
    hdf5_process hdf5;
    lpmap_builder *builder;
    lpmap_values values;
    pool memory;
    size_t variables, factors, list_count;
    typed_functions *lists; /* in the order of the header */
} opengm_file;

/* OpenGM leaves out a dataset that would be empty, so one that is not `needed` may be absent. */
static lpmap_status load(opengm_file *file, cursor *data, bool needed, lpmap_error *error) {
    hdf5_request request = {.optional = !needed};
    snprintf(request.name, sizeof request.name, "%s", data->name);
    TRY(hdf5_process_read(&file->hdf5, &request, &file->memory, &data->numbers, &data->count,
                          error));
    for (size_t k = 0; k < data->count; k++)
        if (isnan(data->numbers[k]))
            return FAIL(error, LPMAP_ERROR_INPUT, "entry %zu of %s is NaN", k, data->name);
    return LPMAP_OK;
}

static lpmap_status expect(const cursor *data, size_t count, lpmap_error *error) {
    if (count > data->count - data->taken)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s ends after %zu numbers, but %zu are needed",
                    data->name, data->count, data->taken + count);
    return LPMAP_OK;
}

static lpmap_status expect_end(const cursor *data, lpmap_error *error) {
    if (data->taken < data->count)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s has %zu numbers, but the header accounts for %zu",
                    data->name, data->count, data->taken);
    return LPMAP_OK;
}

static lpmap_status take_counts(cursor *data, size_t count, size_t *counts, lpmap_error *error) {
    TRY(expect(data, count, error));
    for (size_t k = 0; k < count; k++, data->taken++) {
        const double number = data->numbers[data->taken];
        if (number < 0 || number >= 0x1p53 || number != floor(number))
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "entry %zu of %s is %.17g, which is out of range for a count or an index",
                        data->taken, data->name, number);
        counts[k] = (size_t)number;
    }
    return LPMAP_OK;
}

static lpmap_status read_header(opengm_file *file, lpmap_error *error) {
    cursor header = {.name = "header"};
    size_t start[5] = {0}, pair[2] = {0};
    TRY(load(file, &header, true, error));
    TRY(take_counts(&header, 5, start, error));
    if (start[0] != 2)
        return FAIL(error, LPMAP_ERROR_INPUT, "the format's version is %zu.%zu, and only 2 is read",
                    start[0], start[1]);
    file->variables = start[2];
    file->factors = start[3];
    file->list_count = start[4];
    TRY(expect(&header, 2 * file->list_count, error));
    if (!POOL_ARRAY(&file->memory, file->lists, file->list_count))
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < file->list_count; k++) {
        TRY(take_counts(&header, 2, pair, error));
        file->lists[k] = (typed_functions){.type = pair[0], .count = pair[1]};
        if (pair[1] > 0) /* a program lists every type that it could have used */
            TRY(opengm_check_type(pair[0], error));
    }
    header.taken++; /* newer files add the value type, which each dataset states for itself */
    return expect_end(&header, error);
}

static lpmap_status read_variables(opengm_file *file, lpmap_error *error) {
    cursor states = {.name = "numbers-of-states"};
    TRY(load(file, &states, file->variables > 0, error));
    TRY(expect(&states, file->variables, error));
    for (size_t k = 0, labels = 0; k < file->variables; k++) {
        TRY(take_counts(&states, 1, &labels, error));
        TRY(lpmap_builder_add_variables(file->builder, 1, labels, error));
    }
    return expect_end(&states, error);
}

/* `shape` has room for all that is left of `indices`. */
static lpmap_status take_function(cursor *indices, cursor *values, size_t *shape,
                                  opengm_function *function, lpmap_error *error) {
    function->arity = 2;
    if (!opengm_is_pairwise(function->type))
        TRY(take_counts(indices, 1, &function->arity, error));
    TRY(take_counts(indices, function->arity, shape, error));
    function->shape = shape;
    size_t count;
    TRY(opengm_count_values(function, &count, error));
    TRY(expect(values, count, error));
    function->values = values->numbers + values->taken;
    values->taken += count;
    return LPMAP_OK;
}

static lpmap_status read_functions(opengm_file *file, typed_functions *list, lpmap_error *error) {
    for (const typed_functions *earlier = file->lists; earlier < list; earlier++)
        if (earlier->count > 0 && earlier->type == list->type)
            return FAIL(error, LPMAP_ERROR_INPUT, "the header lists function type %zu twice",
                        list->type);
    cursor indices = {0}, values = {0};
    snprintf(indices.name, sizeof indices.name, "function-id-%zu/indices", list->type);
    snprintf(values.name, sizeof values.name, "function-id-%zu/values", list->type);
    TRY(load(file, &indices, true, error));
    TRY(load(file, &values, true, error));
    TRY(expect(&indices, list->count, error));
    size_t *shapes;
    if (!POOL_ARRAY(&file->memory, shapes, indices.count) ||
        !POOL_ARRAY(&file->memory, list->functions, list->count))
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < list->count; k++) {
        list->functions[k] =
            (opengm_function){.type = (opengm_type)list->type, .table = LPMAP_NONE};
        TRY(take_function(&indices, &values, shapes + indices.taken, &list->functions[k], error));
    }
    TRY(expect_end(&indices, error));
    return expect_end(&values, error);
}

static lpmap_status take_factor(const opengm_file *file, cursor *data, opengm_function **function,
                                size_t *scope, lpmap_error *error) {
    size_t start[3] = {0}, shape[LPMAP_MAX_ARITY], size;
    TRY(take_counts(data, 3, start, error));
    const size_t index = start[0], position = start[1], arity = start[2];
    if (position >= file->list_count)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "function type %zu is out of range: the header lists %zu, counted from 0",
                    position, file->list_count);
    const typed_functions *list = &file->lists[position];
    if (index >= list->count)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "function %zu is out of range: type %zu has %zu, counted from 0", index,
                    list->type, list->count);
    *function = &list->functions[index];
    if (arity != (*function)->arity)
        return FAIL(error, LPMAP_ERROR_INPUT, "it has %zu variables, but its function has %zu",
                    arity, (*function)->arity);
    TRY(take_counts(data, arity, scope, error));
    TRY(builder_check_scope(file->builder, arity, scope, shape, &size, error));
    for (size_t k = 0; k < arity; k++)
        if (shape[k] != (*function)->shape[k])
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "variable %zu has %zu labels, but the function has %zu for it", scope[k],
                        shape[k], (*function)->shape[k]);
    return LPMAP_OK;
}

static lpmap_status pass_over_factors(opengm_file *file, cursor data, bool build,
                                      lpmap_error *error) {
    for (size_t k = 0; k < file->factors; k++) {
        opengm_function *function = NULL;
        size_t scope[LPMAP_MAX_ARITY];
        lpmap_status status = take_factor(file, &data, &function, scope, error);
        if (status == LPMAP_OK && build)
            status = opengm_add_factor(file->builder, file->values, function, scope, error);
        if (status != LPMAP_OK) {
            error_prefix(error, "factor %zu: ", k);
            return status;
        }
    }
    return expect_end(&data, error);
}

static lpmap_status read_group(opengm_file *file, lpmap_error *error) {
    TRY(read_header(file, error));
    TRY(read_variables(file, error));
    for (size_t k = 0; k < file->list_count; k++)
        if (file->lists[k].count > 0)
            TRY(read_functions(file, &file->lists[k], error));
    cursor factors = {.name = "factors"};
    TRY(load(file, &factors, file->factors > 0, error));
    /* A few numbers can describe a large table, so every index is checked before any is made. */
    TRY(pass_over_factors(file, factors, false, error));
    return pass_over_factors(file, factors, true, error);
}

lpmap_status read_opengm(const char *path, reading *into, lpmap_error *error) {
    opengm_file file = {.builder = into->builder, .values = into->notes->values};
    TRY(hdf5_process_start(&file.hdf5, path, error));
    const lpmap_status status = read_group(&file, error);
    hdf5_process_stop(&file.hdf5);
    if (status != LPMAP_OK)
        error_prefix(error, "%s: ", path);
    pool_free(&file.memory);
    forget_logarithms();
    return status;
}

#else

lpmap_status read_opengm(const char *path, reading *into, lpmap_error *error) {
    (void)into;
    return FAIL(error, LPMAP_ERROR_INPUT,
                "%s: this lpmap was built without HDF5; install it (libhdf5-dev on Debian), and "
                "configure again",
                path);
}

#endif
