/* Writes toulbar2's .cfn as strict JSON. */
#include "io/dictionary.h"
#include "io/units.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLES LPMAP_NONE /* as a group of names; the labels of variable i are group i */

typedef struct cfn_writer {
    FILE *file;
    const model_units *units;
    dictionary taken;
    size_t names_kept;
} cfn_writer;

static void write_cost(const cfn_writer *writer, int64_t cost) {
    const int64_t scale = (int64_t)writer->units->scale;
    if (cost == FORBIDDEN_UNITS)
        cost = CFN_FORBIDDEN_UNITS;
    if (scale == 1)
        fprintf(writer->file, "%" PRId64, cost);
    else
        fprintf(writer->file, "%s%lld.%0*lld", cost < 0 ? "-" : "", llabs(cost / scale),
                writer->units->decimals, llabs(cost % scale));
}

/* toulbar2 splits at these characters, in quotes too, and takes a name like a number for one. */
static bool is_allowed(const char *name) {
    return name && !strchr("0123456789+-.", name[0]) && !strpbrk(name, " \"\\/#[]{}:,");
}

/* A name that is missing, not allowed or taken gives way to one made of `letter` and `index`. */
static lpmap_status write_name(cfn_writer *writer, size_t group, const char *name, char letter,
                               size_t index, lpmap_error *error) {
    char made[64];
    size_t word;
    if (is_allowed(name) && dictionary_find(&writer->taken, group, name) == LPMAP_NONE) {
        writer->names_kept++;
    } else {
        name = made;
        snprintf(made, sizeof made, "%c%zu", letter, index);
        for (size_t k = 1; dictionary_find(&writer->taken, group, made) != LPMAP_NONE; k++)
            snprintf(made, sizeof made, "%c%zu_%zu", letter, index, k);
    }
    fprintf(writer->file, "\"%s\"", name);
    return dictionary_enter(&writer->taken, group, name, &word, error);
}

static lpmap_status write_domain(cfn_writer *writer, size_t variable, lpmap_error *error) {
    const lpmap_model *model = writer->units->model;
    const size_t labels = label_count(model, variable);
    bool named = false;
    for (size_t a = 0; a < labels; a++)
        named |= lpmap_label_name(model, variable, a) != NULL;
    if (!named) {
        fprintf(writer->file, "%zu", labels);
        return LPMAP_OK;
    }
    for (size_t a = 0; a < labels; a++) {
        fputs(a ? ", " : "[", writer->file);
        TRY(write_name(writer, variable, lpmap_label_name(model, variable, a), 'v', a, error));
    }
    fputc(']', writer->file);
    return LPMAP_OK;
}

static lpmap_status write_variables(cfn_writer *writer, lpmap_error *error) {
    const lpmap_model *model = writer->units->model;
    const bool named = model->variable_names.count > 0;
    fprintf(writer->file, "\"variables\": %c", named ? '{' : '[');
    for (size_t i = 0; i < model->variable_count; i++) {
        fputs(i ? ",\n " : "\n ", writer->file);
        if (named) {
            TRY(write_name(writer, VARIABLES, lpmap_variable_name(model, i), 'x', i, error));
            fputs(": ", writer->file);
        }
        TRY(write_domain(writer, i, error));
    }
    fprintf(writer->file, "\n%c,\n", named ? '}' : ']');
    return LPMAP_OK;
}

static void write_table(const cfn_writer *writer, size_t term, const table_units *table) {
    const lpmap_model *model = writer->units->model;
    const size_t size = term_size(model, term);
    const size_t arity = term_arity(model, term);
    /* toulbar2 1.1 counts the least cost of a dense table over four or more variables twice. */
    const bool sparse = arity > 3 || 2 * table->exceptions * (arity + 1) < size;
    if (sparse) {
        fputs("\"defaultcost\": ", writer->file);
        write_cost(writer, table->usual);
        fputs(", ", writer->file);
    }
    fputs("\"costs\": [", writer->file);
    for (size_t entry = 0, written = 0; entry < size; entry++) {
        const int64_t cost = entry_units(writer->units, term, entry);
        if (sparse && cost == table->usual)
            continue;
        fputs(written++ ? ", " : "", writer->file);
        if (sparse)
            write_labels(writer->file, model, term, entry, ", ");
        write_cost(writer, cost);
    }
    fputc(']', writer->file);
}

/* toulbar2 wants a shared table after the functions that name it, so the last of them holds it.
 * It shares none over more than three variables. */
static void write_function(const cfn_writer *writer, size_t term) {
    const lpmap_model *model = writer->units->model;
    const table_units table = term_units(writer->units, term);
    fprintf(writer->file, ",\n \"f%zu\": {\"scope\": [", term);
    for (size_t k = 0; k < term_arity(model, term); k++)
        fprintf(writer->file, "%s%zu", k ? ", " : "", term_variable(model, term, k));
    fputs("], ", writer->file);
    if (term < table.last_term && term_arity(model, term) <= 3)
        fprintf(writer->file, "\"costs\": \"f%zu\"", table.last_term);
    else
        write_table(writer, term, &table);
    fputc('}', writer->file);
}

static lpmap_status write_network(FILE *file, const model_units *units, const writing *job,
                                  lpmap_error *error) {
    cfn_writer writer = {.file = file, .units = units};
    fputs("{\n\"problem\": {\"name\": \"lpmap\", \"mustbe\": \"<", file);
    write_cost(&writer, units->bound);
    fputs("\"},\n", file);
    const lpmap_status status = write_variables(&writer, error);
    dictionary_free(&writer.taken);
    TRY(status);
    job->notes->names_lost -= writer.names_kept;
    fputs("\"functions\": {\n \"constant\": {\"scope\": [], \"costs\": [", file);
    write_cost(&writer, units->constant);
    fputs("]}", file);
    for (size_t term = 0; term < term_count(units->model) && !ferror(file); term++)
        write_function(&writer, term);
    fputs("\n}\n}\n", file);
    return LPMAP_OK;
}

lpmap_status write_cfn(FILE *file, void *context, lpmap_error *error) {
    return write_in_units(file, context, write_network, error);
}
