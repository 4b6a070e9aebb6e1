#include "learn/inference.h"

const char *const lpmap_inference_names[] = {"default", "relinearise", "saddle", "spen", NULL};

lpmap_status check_inference_options(const lpmap_inference_options *options, lpmap_task task,
                                     lpmap_predictor_kind kind, lpmap_error *error) {
    if ((size_t)options->method > LPMAP_INFERENCE_SPEN)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no inference method %d",
                    (int)options->method);
    if (!(options->step_size >= 0 && options->step_size <= 1))
        return FAIL(error, LPMAP_ERROR_INPUT, "the step size must be from 0 to 1, not %g",
                    options->step_size);
    if (options->method != LPMAP_INFERENCE_DEFAULT && !kind_is_nonlinear(kind))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s inference is for nltop and oracle; %s needs one MAP",
                    lpmap_inference_names[options->method], lpmap_kind_names[kind]);
    if (options->method == LPMAP_INFERENCE_SPEN && task == LPMAP_TASK_WORDS)
        return FAIL(error, LPMAP_ERROR_INPUT, "spen inference needs binary labels, not letters");
    return LPMAP_OK;
}

inference inference_begin(const lpmap_predictor *predictor, const lpmap_inference_options *options,
                          bool training) {
    static const struct {
        size_t steps;
        double step_size;
    } defaults[] = {[LPMAP_INFERENCE_RELINEARISE] = {10, 0},
                    [LPMAP_INFERENCE_SADDLE] = {100, 0.5},
                    [LPMAP_INFERENCE_SPEN] = {500, 0.1}};
    lpmap_inference_options chosen = *options;
    if (chosen.method == LPMAP_INFERENCE_DEFAULT)
        chosen.method = predictor->inference;
    if (training && chosen.method == LPMAP_INFERENCE_SPEN) {
        chosen.method = LPMAP_INFERENCE_RELINEARISE;
        chosen.steps = 0;
    }
    if (!kind_is_nonlinear(predictor->plan.kind))
        chosen.method = LPMAP_INFERENCE_DEFAULT;
    if (chosen.steps == 0 && training && chosen.method == LPMAP_INFERENCE_RELINEARISE)
        chosen.steps = 2;
    if (chosen.steps == 0)
        chosen.steps = defaults[chosen.method].steps;
    if (chosen.step_size == 0)
        chosen.step_size = defaults[chosen.method].step_size;
    if (!chosen.solver)
        chosen.solver = lpmap_default_solver();
    if (chosen.iterations == 0)
        chosen.iterations = training ? 10 : 100;
    return (inference){.options = chosen};
}

/* A linear top is its own tangent. */
static lpmap_status infer_by_one_map(inference *how, example_batch *batch, lpmap_error *error) {
    const lpmap_predictor *predictor = batch->predictor;
    const double *weights =
        kind_has_top(predictor->plan.kind) ? part_weights(predictor, PART_TOP) : NULL;
    for (size_t member = 0; member < batch->count; member++)
        TRY(inner_map(how, batch, member, weights, labeling_of(batch, member), error));
    return LPMAP_OK;
}

lpmap_status infer(inference *how, example_batch *batch, lpmap_error *error) {
    pool memory = {0};
    lpmap_status status;
    if (how->options.method == LPMAP_INFERENCE_RELINEARISE)
        status = infer_by_tangents(how, batch, &memory, error);
    else if (how->options.method == LPMAP_INFERENCE_SADDLE)
        status = infer_by_saddle(how, batch, &memory, error);
    else if (how->options.method == LPMAP_INFERENCE_SPEN)
        status = infer_by_spen(how, batch, &memory, error);
    else
        status = infer_by_one_map(how, batch, error);
    pool_free(&memory);
    return status;
}
