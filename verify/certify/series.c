#include "verify/certify/series.h"

#include <math.h>

proof_series series_begin(const char *name, const lpmap_certify_options *options) {
    const lpmap_certify_options given = options ? *options : (lpmap_certify_options){0};
    return (proof_series){{.decimals = given.decimals, .memory_limit = given.memory_limit},
                          stage_begin(name, given.time_limit, given.monitor)};
}

static bool goes_on(void *clock, const lpmap_progress *progress) {
    (void)progress;
    return stage_continues(clock);
}

lpmap_status series_prove(proof_series *self, lpmap_model *model, const size_t *start, double share,
                          lpmap_proof_verdict *verdict, lpmap_error *error) {
    lpmap_certify_options options = self->options;
    options.labeling = start;
    options.monitor = (lpmap_monitor){goes_on, &self->clock};
    if (self->clock.time_limit > 0)
        options.time_limit =
            fmax(1e-9, share * (self->clock.time_limit - stage_seconds(&self->clock)));
    lpmap_certify_result result;
    const lpmap_status status = lpmap_certify(model, &options, &result, error);
    *verdict = result.verdict;
    lpmap_model_free(model);
    self->clock.progress.iteration++;
    return status;
}
