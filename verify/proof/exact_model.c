/* Writes a model with no rounding, for the verified checker. docs/verified.md has the format. */
#include "verify/proof/exact_model.h"

#include "io/output.h"
#include "io/units.h"
#include "model/upper_bound.h"
#include "verify/proof/check_state.h"

#include <math.h>
#include <stdlib.h>

typedef struct exact_writer {
    FILE *file;
    const lpmap_model *model;
    exact_format format;
    size_t *numbers; /* by table: its number in the file, or 0 before it is written */
    size_t table_count;
    mpz_t integer;
} exact_writer;

static void write_cost(exact_writer *writer, double cost) {
    if (isinf(cost)) {
        fputs("inf", writer->file);
        return;
    }
    exact_get_cost(writer->integer, cost, writer->format);
    mpz_out_str(writer->file, 10, writer->integer);
}

/* The bound may have more digits than a double, so it comes as the sum of two. */
static void write_bound(exact_writer *writer, const double parts[2]) {
    if (isinf(parts[0])) {
        fputs("inf", writer->file);
        return;
    }
    mpz_t tail;
    mpz_init(tail);
    exact_get_cost(writer->integer, parts[0], writer->format);
    exact_get_cost(tail, parts[1], writer->format);
    mpz_add(writer->integer, writer->integer, tail);
    mpz_out_str(writer->file, 10, writer->integer);
    mpz_clear(tail);
}

static void write_tuples(exact_writer *writer, size_t term) {
    const lpmap_model *model = writer->model;
    size_t count = 0;
    for (size_t e = 0; e < term_size(model, term); e++)
        count += term_cost(model, term, e) != 0;
    fprintf(writer->file, " 0 %zu\n", count);
    for (size_t e = 0; e < term_size(model, term); e++) {
        if (term_cost(model, term, e) == 0)
            continue;
        write_labels(writer->file, model, term, e, " ");
        write_cost(writer, term_cost(model, term, e));
        fputc('\n', writer->file);
    }
}

/* A factor of zeros is written too, since it gives a group its border. */
static void write_function(exact_writer *writer, size_t term) {
    const lpmap_model *model = writer->model;
    size_t *number = term_is_node(model, term)
                         ? NULL
                         : &writer->numbers[model->factors[term_factor(model, term)].table];
    fprintf(writer->file, "%s%zu", number && !*number ? "-" : "", term_arity(model, term));
    for (size_t k = 0; k < term_arity(model, term); k++)
        fprintf(writer->file, " %zu", term_variable(model, term, k));
    if (number && *number) {
        fprintf(writer->file, " 0 -%zu\n", *number);
        return;
    }
    if (number)
        *number = ++writer->table_count;
    write_tuples(writer, term);
}

/* In its unit every cost is whole, and so is the bound. */
static exact_format choose_unit(const lpmap_model *model, const double bound[2]) {
    bit_range range = bits_of_costs(model);
    bit_range_include(&range, bound, 2);
    bit_range_include(&range, &(double){1}, 1);
    return exact_format_for(range);
}

static void write_start(exact_writer *writer, size_t decimals, const double bound[2]) {
    const lpmap_model *model = writer->model;
    FILE *file = writer->file;
    fprintf(file, "lpmap-exact 1 %d %zu %zu\n%zu %zu %zu ", -writer->format.exponent, decimals,
            model->added_count, model->variable_count, model->max_labels, term_count(model) + 1);
    write_bound(writer, bound);
    for (size_t i = 0; i < model->variable_count; i++)
        fprintf(file, "%c%zu", i ? ' ' : '\n', label_count(model, i));
    fputs("\n0 ", file);
    write_cost(writer, model->constant);
    fputs(" 0\n", file);
}

lpmap_status write_exact_model(FILE *file, void *context, lpmap_error *error) {
    const exact_model *job = context;
    const lpmap_model *model = job->model;
    const long double cutoff = exact_cutoff(model);
    const double bound[2] = {(double)cutoff, isinf(cutoff) ? 0 : (double)(cutoff - (double)cutoff)};
    if (bound[0] == -INFINITY)
        return FAIL(error, LPMAP_ERROR_UNSUITED, "an upper bound of -inf has no exact form");
    if (model_entry_count(model) > LPMAP_VERIFIED_MAX_ENTRIES)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "the model's %zu entries are past the verified checker's limit of %zu",
                    model_entry_count(model), LPMAP_VERIFIED_MAX_ENTRIES);
    exact_writer writer = {file, model, choose_unit(model, bound),
                           .numbers = allocate(model->table_count, sizeof(size_t))};
    if (!writer.numbers)
        return FAIL_MEMORY(error);
    mpz_init(writer.integer);
    write_start(&writer, job->decimals, bound);
    for (size_t term = 0; term < term_count(model) && !ferror(file); term++)
        write_function(&writer, term);
    mpz_clear(writer.integer);
    free(writer.numbers);
    return LPMAP_OK;
}

lpmap_status lpmap_write_exact_model(const lpmap_model *model, size_t decimals, const char *path,
                                     lpmap_error *error) {
    return write_file(path, write_exact_model, &(exact_model){model, decimals}, error);
}
