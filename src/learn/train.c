/* Training in stages: the unaries, then the edges, then the top. */
#include "learn/descent.h"
#include "learn/inference.h"
#include "learn/products.h"
#include "learn/stages.h"

#include <math.h>

enum { MAX_STAGES = 3, HELD_OUT_SHARE = 6, MAX_HELD_OUT = 2000 };

static lpmap_status refuse_option(const char *what, const char *where, lpmap_error *error) {
    return FAIL(error, LPMAP_ERROR_INPUT, "%s is an option of %s alone", what, where);
}

static lpmap_status check_layout_options(lpmap_task task, const lpmap_train_options *options,
                                         lpmap_error *error) {
    const bool nonlinear = kind_is_nonlinear(options->kind);
    if (options->second_order && task != LPMAP_TASK_WORDS)
        return refuse_option("`second_order`", "words", error);
    if (options->pairs && task != LPMAP_TASK_MULTILABEL)
        return refuse_option("`pairs`", "multilabel", error);
    if (options->top_hidden && (task == LPMAP_TASK_SEGMENTATION || !nonlinear))
        return refuse_option("`top_hidden`", "nltop and oracle on words or tags", error);
    if (options->sigmoid_top && (task != LPMAP_TASK_MULTILABEL || !nonlinear))
        return refuse_option("`sigmoid_top`", "multilabel's nltop and oracle", error);
    if (options->transform && (task != LPMAP_TASK_TAGGING || !nonlinear))
        return refuse_option("`transform`", "tagging's nltop and oracle", error);
    if (max_size(options->hidden, options->top_hidden) > LPMAP_MAX_UNITS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu units are past the limit of %zu",
                    max_size(options->hidden, options->top_hidden), LPMAP_MAX_UNITS);
    if (options->top_hidden == 1)
        return FAIL(error, LPMAP_ERROR_INPUT, "the top needs two units or more");
    return LPMAP_OK;
}

static lpmap_status refuse_change(const char *option, lpmap_error *error) {
    return FAIL(error, LPMAP_ERROR_INPUT, "%s differs from how the weights of `from` were trained",
                option);
}

static lpmap_status check_earlier_stage(const lpmap_dataset *data,
                                        const lpmap_train_options *options, lpmap_error *error) {
    const blueprint *plan = &options->from->plan;
    const size_t tags = data->shape.tags.count;
    const bool has_graph = plan->kind == LPMAP_KIND_DEEPSTRUCT;
    if (kind_has_top(plan->kind) || plan->kind >= options->kind)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "`from` gives %s, which is no stage before %s: the stages are unary, "
                    "deepstruct, and one top",
                    lpmap_kind_names[plan->kind], lpmap_kind_names[options->kind]);
    if (options->hidden && options->hidden != plan->hidden)
        return refuse_change("`hidden`", error);
    if (has_graph && options->second_order && !plan->second_order)
        return refuse_change("`second_order`", error);
    if (has_graph && options->pairs &&
        min_size(options->pairs, tags * (tags - 1) / 2) != plan->pair_count)
        return refuse_change("`pairs`", error);
    return predictor_check_data(options->from, data, error);
}

static lpmap_status check_options(const lpmap_dataset *data, const lpmap_train_options *options,
                                  lpmap_error *error) {
    if ((size_t)options->kind > LPMAP_KIND_ORACLE)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no kind %d", (int)options->kind);
    if (!(options->rate >= 0 && options->rate <= 1) || !isfinite(options->decay))
        return FAIL(error, LPMAP_ERROR_INPUT, "the rate must be from 0 to 1, and the decay finite");
    if (!options->validation && data->count < 2)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "there is one example, but training needs another for validation");
    TRY(check_layout_options(data->shape.task, options, error));
    TRY(check_inference_options(&options->inference, data->shape.task, options->kind, error));
    return options->from ? check_earlier_stage(data, options, error) : LPMAP_OK;
}

static example_set all_examples(const lpmap_dataset *data, pool *memory) {
    example_set set = {data, pool_allocate(memory, data->count, sizeof(size_t)), data->count};
    for (size_t k = 0; set.indices && k < set.count; k++)
        set.indices[k] = k;
    return set;
}

/* The seed has no part in this, so that no stage validates on what an earlier one trained on. */
static lpmap_status split_examples(const lpmap_dataset *data, training_job *job, pool *memory,
                                   lpmap_error *error) {
    job->examples = all_examples(data, memory);
    if (job->options->validation)
        job->validation = all_examples(job->options->validation, memory);
    if (memory->failed)
        return FAIL_MEMORY(error);
    shuffle_indices(job->examples.indices, data->count, &(rng){0});
    if (!job->options->validation) {
        const size_t held = min_size(MAX_HELD_OUT, max_size(1, data->count / HELD_OUT_SHARE));
        job->examples.count -= held;
        job->validation = (example_set){data, job->examples.indices + job->examples.count, held};
    }
    return LPMAP_OK;
}

/* Lays out every stage first, so that a refusal comes before any work. */
static lpmap_status plan_stages(const training_job *job, lpmap_predictor **stages, size_t *count,
                                lpmap_error *error) {
    const lpmap_train_options *options = job->options;
    for (const lpmap_predictor *last = options->from; !last || last->plan.kind != options->kind;
         last = stages[(*count)++]) {
        const lpmap_predictor_kind kind = !last ? LPMAP_KIND_UNARY
                                          : last->plan.kind == LPMAP_KIND_UNARY
                                              ? LPMAP_KIND_DEEPSTRUCT
                                              : options->kind;
        TRY(plan_stage(kind, last, &job->examples, options, &stages[*count], error));
        TRY(predictor_check_data(stages[*count], job->examples.data, error));
        TRY(predictor_check_data(stages[*count], job->validation.data, error));
    }
    return LPMAP_OK;
}

static lpmap_status train_stage(training_job *job, lpmap_predictor *predictor,
                                const lpmap_predictor *earlier, lpmap_training_state *kept,
                                lpmap_error *error) {
    const lpmap_predictor_kind kind = predictor->plan.kind;
    rng random = {scramble(job->options->seed) + scramble(1 + (uint64_t)kind)};
    job->work.progress.stage = lpmap_kind_names[kind];
    job->work.progress.iteration = 0;
    if (kind_is_nonlinear(kind) && job->options->inference.method != LPMAP_INFERENCE_DEFAULT)
        predictor->inference = job->options->inference.method;
    TRY(start_stage(predictor, earlier, &job->examples, &random, error));
    TRY(descend(job, predictor, random_bits(&random), kept, error));
    double largest;
    return kind_is_nonlinear(kind) ? survey_potentials(predictor, &job->examples, &largest, error)
                                   : LPMAP_OK;
}

static lpmap_status train_stages(training_job *job, lpmap_predictor **stages,
                                 lpmap_training *training, lpmap_error *error) {
    TRY(plan_stages(job, stages, &training->stage_count, error));
    for (size_t k = 0; k < training->stage_count; k++)
        TRY(train_stage(job, stages[k], k ? stages[k - 1] : job->options->from,
                        &training->stages[k], error));
    training->examples = job->examples.count;
    training->validation_examples = job->validation.count;
    training->complete = !job->work.interrupted && !job->work.timed_out;
    training->seconds = stage_seconds(&job->work);
    return LPMAP_OK;
}

lpmap_status lpmap_train(const lpmap_dataset *data, const lpmap_train_options *options,
                         lpmap_predictor **predictor, lpmap_training *training,
                         lpmap_error *error) {
    lpmap_training summary = {0};
    lpmap_predictor *stages[MAX_STAGES] = {0};
    training_job job = {options,
                        .work = stage_begin("train", options->time_limit, options->monitor)};
    pool memory = {0};
    *predictor = NULL;
    TRY(check_options(data, options, error));
    const int threads = blas_hold_to_one_thread();
    lpmap_status status = split_examples(data, &job, &memory, error);
    if (status == LPMAP_OK)
        status = train_stages(&job, stages, &summary, error);
    blas_restore_threads(threads);
    for (size_t k = 0; k < MAX_STAGES; k++)
        if (status == LPMAP_OK && k + 1 == summary.stage_count)
            *predictor = stages[k];
        else
            lpmap_predictor_free(stages[k]);
    pool_free(&memory);
    if (training)
        *training = summary;
    return status;
}
