/* Writes the UAI layout: a unary factor per variable, the other factors, and the constant if any.
 */
#include "io/formats.h"
#include "io/output.h"
#include "model/entries.h"

#include <float.h>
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

static lpmap_status write_cost(FILE *file, double cost, lpmap_values values, lpmap_error *error) {
    double value = values == LPMAP_VALUES_COST ? cost : -cost;
    if (values == LPMAP_VALUES_PROB) {
        value = exp(value);
        if (isfinite(cost) && !(value >= DBL_MIN && value <= DBL_MAX))
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "the probability of the cost %g %s a double; write logs to a .LG file",
                        cost, cost > 0 ? "underflows" : "overflows");
    }
    write_number(file, " ", value);
    return LPMAP_OK;
}

static double cost_to_write(const uai_layout *layout, size_t term, size_t entry) {
    const bool hidden = layout->for_solver && entry_has_dead_label(layout->model, term, entry);
    return hidden ? INFINITY : term_cost(layout->model, term, entry);
}

lpmap_status write_uai(FILE *file, void *context, lpmap_error *error) {
    const uai_layout *layout = context;
    const lpmap_model *model = layout->model;
    const lpmap_values values = layout->values;
    const bool with_constant = model->constant != 0 && !layout->for_solver;
    write_scopes(file, model, with_constant);
    for (size_t term = 0; term < term_count(model) && !ferror(file); term++) {
        fprintf(file, "%zu", term_size(model, term));
        for (size_t entry = 0; entry < term_size(model, term); entry++)
            TRY(write_cost(file, cost_to_write(layout, term, entry), values, error));
        fputc('\n', file);
    }
    if (with_constant) {
        fputc('1', file);
        TRY(write_cost(file, model->constant, values, error));
        fputc('\n', file);
    }
    return LPMAP_OK;
}
