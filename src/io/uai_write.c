/* Writes the UAI layout: a unary factor per variable, the other factors, and the constant if any.
 */
#include "io/formats.h"
#include "io/output.h"
#include "model/model.h"

#include <float.h>
#include <math.h>

static void write_scopes(FILE *file, const lpmap_model *model) {
    fprintf(file, "MARKOV\n%zu\n", model->variable_count);
    for (size_t i = 0; i < model->variable_count; i++)
        fprintf(file, "%s%zu", i ? " " : "", label_count(model, i));
    fprintf(file, "\n%zu\n", term_count(model) + (model->constant != 0));
    for (size_t i = 0; i < model->variable_count; i++)
        fprintf(file, "1 %zu\n", i);
    for (size_t f = 0; f < model->factor_count; f++) {
        fprintf(file, "%zu", factor_arity(model, f));
        for (size_t k = 0; k < factor_arity(model, f); k++)
            fprintf(file, " %zu", factor_scope(model, f)[k]);
        fputc('\n', file);
    }
    if (model->constant != 0)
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

lpmap_status write_uai(FILE *file, const lpmap_model *model, lpmap_values values,
                       lpmap_error *error) {
    write_scopes(file, model);
    for (size_t term = 0; term < term_count(model) && !ferror(file); term++) {
        fprintf(file, "%zu", term_size(model, term));
        for (size_t entry = 0; entry < term_size(model, term); entry++)
            TRY(write_cost(file, term_cost(model, term, entry), values, error));
        fputc('\n', file);
    }
    if (model->constant != 0) {
        fputc('1', file);
        TRY(write_cost(file, model->constant, values, error));
        fputc('\n', file);
    }
    return LPMAP_OK;
}
