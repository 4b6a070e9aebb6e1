/* Writes the UAI layout: a unary factor per variable, the other factors, and the constant if any.
 */
#include "io/fidelity.h"
#include "io/formats.h"
#include "io/logarithm.h"
#include "io/output.h"
#include "model/entries.h"

#include <math.h>

static void write_scopes(FILE *file, const lpmap_model *model, bool with_constant) {
    fprintf(file, "MARKOV\n%zu\n", model->variable_count);
    for (size_t i = 0; i < model->variable_count; i++)
        fprintf(file, "%s%zu", i ? " " : "", label_count(model, i));
    fprintf(file, "\n%zu\n", term_count(model) + with_constant);
    for (size_t i = 0; i < model->variable_count; i++)
        fprintf(file, "1 %zu\n", i);
    for (size_t f = 0; f < model->factor_count; f++) {
        fprintf(file, "%zu", factor_arity(model, f));
        for (size_t k = 0; k < factor_arity(model, f); k++)
            fprintf(file, " %zu", factor_scope(model, f)[k]);
        fputc('\n', file);
    }
    if (with_constant)
        fputs("0\n", file);
}

typedef struct uai_writer {
    uai_layout layout;
    const char *name; /* NULL for a solver's file, whose user has other options */
    bool shift, underflow, blur;
    lpmap_write_notes *notes;
} uai_writer;

static double cost_to_write(const uai_layout *layout, size_t term, size_t entry) {
    const bool hidden = layout->for_solver && entry_has_dead_label(layout->model, term, entry);
    return hidden ? INFINITY : term_cost(layout->model, term, entry);
}

/* With a shift, a table's greatest probability is 1. */
static double shift_of(const uai_writer *writer, size_t term) {
    double least = INFINITY;
    for (size_t entry = 0; writer->shift && entry < term_size(writer->layout.model, term); entry++)
        least = fmin(least, cost_to_write(&writer->layout, term, entry));
    return isfinite(least) ? least : 0;
}

static bool has_constant(const uai_writer *writer) {
    const double constant = writer->layout.model->constant;
    return constant != 0 && !writer->layout.for_solver && (!writer->shift || isinf(constant));
}

static lpmap_status check_probability(const uai_writer *writer, double cost, lpmap_error *error) {
    enum { SAFE = 700 };
    if (fabs(cost) < SAFE || isinf(cost) || isnormal(exp(-cost)))
        return LPMAP_OK;
    if (cost > 0 && writer->underflow) {
        writer->notes->underflowed = true;
        return LPMAP_OK;
    }
    const char *effect = cost > 0 ? "underflows" : "overflows";
    if (!writer->name)
        return FAIL(error, LPMAP_ERROR_INPUT, "the probability of the cost %g %s a double", cost,
                    effect);
    return FAIL(error, LPMAP_ERROR_INPUT,
                "%s: the probability of the cost %g %s a double; write logs to a .LG file%s%s",
                writer->name, cost, effect,
                writer->shift ? "" : ", or pass `shift` to take out each table's least cost",
                cost > 0 ? ", or pass `underflow` to forbid such entries" : "");
}

static double through_probability(const void *context, double cost, double least) {
    const double probability = exp((((const uai_writer *)context)->shift ? least : 0) - cost);
    return isnormal(probability) ? minus_log(probability) : INFINITY;
}

static lpmap_status check_fidelity(const uai_writer *writer, lpmap_error *error) {
    blurred_pair pair;
    const lpmap_status status =
        find_blurred_pair(writer->layout.model, through_probability, writer, &pair, error);
    forget_logarithms();
    writer->notes->blurred = pair.found;
    if (status != LPMAP_OK || !pair.found || writer->blur)
        return status;
    return FAIL(error, LPMAP_ERROR_INPUT,
                "%s: probabilities cannot keep the distance between the costs %s and %s, so the "
                "optimum might move; write logs to a .LG file, or pass `blur`",
                writer->name ? writer->name : "the model", format_number(pair.lower).text,
                format_number(pair.higher).text);
}

/* Before the first byte, since standard output cannot be taken back. */
static lpmap_status check_probabilities(const uai_writer *writer, lpmap_error *error) {
    const lpmap_model *model = writer->layout.model;
    for (size_t term = 0; term < term_count(model); term++) {
        const double shift = shift_of(writer, term);
        for (size_t entry = 0; entry < term_size(model, term); entry++)
            TRY(check_probability(writer, cost_to_write(&writer->layout, term, entry) - shift,
                                  error));
    }
    if (has_constant(writer))
        TRY(check_probability(writer, model->constant, error));
    return check_fidelity(writer, error);
}

static void write_cost(FILE *file, double cost, lpmap_values values) {
    const double value = values == LPMAP_VALUES_COST ? cost : -cost;
    if (values != LPMAP_VALUES_PROB)
        write_number(file, " ", value);
    else
        write_number(file, " ", isnormal(exp(value)) ? exp(value) : 0);
}

static lpmap_status write_layout(FILE *file, const uai_writer *writer, lpmap_error *error) {
    double *offset = &writer->notes->offset;
    const lpmap_model *model = writer->layout.model;
    const lpmap_values values = writer->layout.values;
    if (values == LPMAP_VALUES_PROB)
        TRY(check_probabilities(writer, error));
    write_scopes(file, model, has_constant(writer));
    *offset = has_constant(writer) ? 0 : 0 - model->constant;
    for (size_t term = 0; term < term_count(model) && !ferror(file); term++) {
        const double shift = shift_of(writer, term);
        *offset -= shift;
        fprintf(file, "%zu", term_size(model, term));
        for (size_t entry = 0; entry < term_size(model, term); entry++)
            write_cost(file, cost_to_write(&writer->layout, term, entry) - shift, values);
        fputc('\n', file);
    }
    if (has_constant(writer)) {
        fputc('1', file);
        write_cost(file, model->constant, values);
        fputc('\n', file);
    }
    return LPMAP_OK;
}

lpmap_status write_uai(FILE *file, void *context, lpmap_error *error) {
    lpmap_write_notes notes;
    return write_layout(
        file, &(uai_writer){.layout = *(const uai_layout *)context, .notes = &notes}, error);
}

static bool has_positive(const double *costs, size_t count) {
    size_t k = 0;
    while (k < count && !(costs[k] > 0))
        k++;
    return k < count;
}

/* A file with a negative log is refused as probabilities, whatever its name and through any pipe.
 */
static bool could_be_misread(const writing *job) {
    const lpmap_model *model = job->model;
    if (job->options.values == LPMAP_VALUES_PROB)
        return job->values_by_name != LPMAP_VALUES_PROB;
    if (job->options.values == LPMAP_VALUES_COST || job->values_by_name == LPMAP_VALUES_COST)
        return true;
    bool has_negative_log = has_positive(model->unary, total_labels(model));
    for (size_t t = 0; t < model->table_count && !has_negative_log; t++)
        has_negative_log = has_positive(model->tables[t]->values, model->tables[t]->value_count);
    return !has_negative_log;
}

lpmap_status write_uai_file(FILE *file, void *context, lpmap_error *error) {
    const writing *job = context;
    const lpmap_write_options *options = &job->options;
    const uai_writer writer = {{job->model, options->values, false},
                               job->name,
                               options->shift && options->values == LPMAP_VALUES_PROB,
                               options->underflow,
                               options->blur,
                               job->notes};
    TRY(write_layout(file, &writer, error));
    if (could_be_misread(job))
        fprintf(file, "%s\n", remark_on_values(options->values));
    return LPMAP_OK;
}
