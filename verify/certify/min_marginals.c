/* The least energy with each label: one proof for each, but none for a label of a known optimum. */
#include "base/error.h"
#include "model/model.h"
#include "verify/certify/series.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct survey {
    const lpmap_model *model;
    const lpmap_proof_verdict *optimum;
    proof_series proofs;
    double *energies;
    size_t *start;
    bool has_tie;
} survey;

static lpmap_status fix_label(const lpmap_model *model, size_t variable, size_t label,
                              lpmap_model **fixed, lpmap_error *error) {
    lpmap_builder *builder;
    TRY(lpmap_builder_from_model(model, &builder, error));
    const lpmap_status status = lpmap_builder_fix(builder, variable, label, error);
    if (status == LPMAP_OK)
        return lpmap_builder_finish(builder, fixed, error);
    lpmap_builder_free(builder);
    return status;
}

static void take_optimum(const survey *self, const size_t *labeling) {
    for (size_t i = 0; i < own_variable_count(self->model); i++)
        self->energies[self->model->first_label[i] + labeling[i]] = self->optimum->upper;
}

static lpmap_status measure(survey *self, size_t variable, size_t label, lpmap_error *error) {
    const lpmap_model *model = self->model;
    lpmap_model *fixed;
    lpmap_proof_verdict verdict;
    memcpy(self->start, self->optimum->labeling, model->variable_count * sizeof *self->start);
    self->start[variable] = label;
    TRY(lpmap_complete_labeling(model, self->start, error));
    TRY(fix_label(model, variable, label, &fixed, error));
    TRY(series_prove(&self->proofs, fixed, self->start, 0.5, &verdict, error));
    if (verdict.status == LPMAP_PROOF_OPTIMAL || verdict.status == LPMAP_PROOF_INFEASIBLE)
        self->energies[model->first_label[variable] + label] = verdict.upper;
    if (verdict.labeling && strcmp(verdict.exact_upper, self->optimum->exact_upper) == 0) {
        self->has_tie = true;
        take_optimum(self, verdict.labeling);
    }
    lpmap_proof_verdict_free(&verdict);
    return LPMAP_OK;
}

static lpmap_status measure_all(survey *self, lpmap_uniqueness *unique, lpmap_error *error) {
    const lpmap_model *model = self->model;
    const size_t count = model->first_label[own_variable_count(model)];
    for (size_t k = 0; k < count; k++)
        self->energies[k] = NAN;
    take_optimum(self, self->optimum->labeling);
    for (size_t i = 0; i < own_variable_count(model); i++)
        for (size_t a = 0; a < label_count(model, i) && stage_continues(&self->proofs.clock); a++)
            if (isnan(self->energies[model->first_label[i] + a]))
                TRY(measure(self, i, a, error));
    *unique = self->has_tie ? LPMAP_UNIQUE_NO : LPMAP_UNIQUE_YES;
    for (size_t k = 0; k < count && !self->has_tie; k++)
        *unique = isnan(self->energies[k]) ? LPMAP_UNIQUE_UNKNOWN : *unique;
    return LPMAP_OK;
}

lpmap_status lpmap_min_marginals(const lpmap_model *model, const lpmap_proof_verdict *optimum,
                                 const lpmap_certify_options *options, double *energies,
                                 lpmap_uniqueness *unique, lpmap_error *error) {
    if (optimum->status != LPMAP_PROOF_OPTIMAL)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "min-marginals need a labeling that is proved optimal");
    survey self = {model, optimum, series_begin("min-marginals", options),
                   .start = allocate(model->variable_count, sizeof(size_t))};
    self.energies = energies;
    const lpmap_status status = self.start ? measure_all(&self, unique, error) : FAIL_MEMORY(error);
    free(self.start);
    return status;
}
