/* Writes toulbar2's .wcsp. The format has no negative
 * cost, so if the model has one, each table's least cost moves into the constant. */
#include "io/units.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct wcsp_writer {
    FILE *file;
    const model_units *units;
    int64_t upper_bound;
    size_t *numbers; /* by table: its number among the shared ones, or 0 */
    size_t shared_count;
} wcsp_writer;

static int64_t as_written(const wcsp_writer *writer, const table_units *table, int64_t cost) {
    if (cost == FORBIDDEN_UNITS)
        return writer->upper_bound;
    return writer->units->has_negative ? cost - table->least : cost;
}

static void write_function(wcsp_writer *writer, size_t term) {
    const lpmap_model *model = writer->units->model;
    const table_units table = term_units(writer->units, term);
    FILE *file = writer->file;
    const bool shared = table.first_term < table.last_term && table.exceptions > 0;
    const bool defines = shared && term == table.first_term;
    fprintf(file, "%s%zu", defines ? "-" : "", term_arity(model, term));
    for (size_t k = 0; k < term_arity(model, term); k++)
        fprintf(file, " %zu", term_variable(model, term, k));
    fprintf(file, " %" PRId64, as_written(writer, &table, table.usual));
    if (shared) {
        size_t *number = &writer->numbers[model->factors[term_factor(model, term)].table];
        if (!defines) {
            fprintf(file, " -%zu\n", *number);
            return;
        }
        *number = ++writer->shared_count;
    }
    fprintf(file, " %zu\n", table.exceptions);
    for (size_t entry = 0, left = table.exceptions; left > 0; entry++) {
        const int64_t cost = entry_units(writer->units, term, entry);
        if (cost == table.usual)
            continue;
        write_labels(file, model, term, entry, " ");
        fprintf(file, "%" PRId64 "\n", as_written(writer, &table, cost));
        left--;
    }
}

static lpmap_status write_problem(FILE *file, const model_units *units, const writing *job,
                                  lpmap_error *error) {
    const lpmap_model *model = units->model;
    const int64_t offset = units->least < 0 ? -units->least : 0;
    if ((offset > 0 && !job->options.shift) || (units->has_negative && job->keeps_tables))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: a .wcsp file holds no negative cost; `shift` adds %" PRId64
                    " to every energy, and a .cfn file needs no shift",
                    job->name, offset);
    job->notes->scale = (double)units->scale;
    job->notes->offset = (double)offset;
    const bool has_room = units->bound + offset > 0; /* toulbar2 takes a bound of 0 for 1 */
    wcsp_writer writer = {
        .file = file, .units = units, .upper_bound = has_room ? units->bound + offset : 1};
    writer.numbers = allocate(model->table_count, sizeof *writer.numbers);
    if (!writer.numbers)
        return FAIL_MEMORY(error);
    int64_t constant = units->has_negative ? units->least + offset : units->constant;
    if (units->constant == FORBIDDEN_UNITS || !has_room)
        constant = writer.upper_bound;
    fprintf(file, "lpmap %zu %zu %zu %" PRId64 "\n", model->variable_count, model->max_labels,
            term_count(model) + (constant != 0), writer.upper_bound);
    for (size_t i = 0; i < model->variable_count; i++)
        fprintf(file, "%s%zu", i ? " " : "", label_count(model, i));
    fputc('\n', file);
    if (constant != 0)
        fprintf(file, "0 %" PRId64 " 0\n", constant);
    for (size_t term = 0; term < term_count(model) && !ferror(file); term++)
        write_function(&writer, term);
    free(writer.numbers);
    return LPMAP_OK;
}

lpmap_status write_wcsp(FILE *file, void *context, lpmap_error *error) {
    return write_in_units(file, context, write_problem, error);
}
