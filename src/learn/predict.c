#include <lpmap/io.h>

#include "base/stage.h"
#include "io/output.h"
#include "learn/audit.h"
#include "learn/inference.h"
#include "learn/metrics.h"
#include "learn/products.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BATCH = 64, SLOTS_A_BATCH = 200000, SPEN_STARTS = 5, ENUMERATION_ROWS = 128 };

typedef struct prediction_job {
    lpmap_predict_options options;
    const lpmap_dataset *data;
    lpmap_prediction *result;
    example_batch batch;
    inference how;
    stage work;
    answer_tally tally;
    size_t labels_done;
    bool enumerates;
    top_pass enumeration;

    size_t indices[MAX_BATCH]; /* these three by member */
    size_t models_saved[MAX_BATCH];
    double best_scores[MAX_BATCH];
} prediction_job;

static bool lp_goes_on(void *work, const lpmap_progress *progress) {
    (void)progress;
    return stage_continues(work);
}

static lpmap_status observe_map(void *context, size_t member, const lpmap_model *model,
                                const lpmap_solution *solution, lpmap_error *error) {
    prediction_job *job = context;
    if (job->options.model_folder) {
        char path[PATH_MAX + 64];
        snprintf(path, sizeof path, "%s/example-%zu-map-%zu.LG", job->options.model_folder,
                 job->data->examples[job->indices[member]].place, job->models_saved[member]++);
        TRY(lpmap_write_model(model, path, LPMAP_VALUES_LOG, error));
    }
    if (!job->options.verify)
        return LPMAP_OK;
    return audit_map(model, job->how.options.solver, solution,
                     &(lpmap_lp_options){.monitor = {lp_goes_on, &job->work}}, &job->result->audit,
                     error);
}

static void take_answers(prediction_job *job, bool is_first_start) {
    example_batch *batch = &job->batch;
    for (size_t member = 0; member < batch->count; member++) {
        const size_t nodes = batch->graphs[member].nodes, *answer = labeling_of(batch, member);
        tally_answer(&job->tally, answer, truth_of(batch, member), nodes);
        if (job->enumerates)
            audit_answer(batch, member, job->best_scores[member], &job->result->audit);
        if (is_first_start) {
            memcpy(job->result->labels + job->labels_done, answer, nodes * sizeof *answer);
            job->labels_done += nodes;
        }
    }
}

static lpmap_status predict_batch(prediction_job *job, size_t first, size_t count,
                                  lpmap_error *error) {
    for (size_t member = 0; member < count; member++) {
        job->indices[member] = first + member;
        job->models_saved[member] = 0;
    }
    batch_load(&job->batch, job->data, job->indices, count, NULL);
    for (size_t member = 0; job->enumerates && member < count; member++)
        job->best_scores[member] =
            best_true_score(&job->enumeration, ENUMERATION_ROWS, &job->batch, member);
    const size_t starts = job->how.options.method == LPMAP_INFERENCE_SPEN ? SPEN_STARTS : 1;
    rng seeds = {job->options.seed};
    for (size_t start = 0; start < starts; start++) {
        job->how.seed = random_bits(&seeds);
        TRY(infer(&job->how, &job->batch, error));
        take_answers(job, start == 0);
    }
    return LPMAP_OK;
}

static lpmap_status prepare(prediction_job *job, const lpmap_predictor *predictor,
                            lpmap_error *error) {
    const lpmap_predict_options *options = &job->options;
    const size_t nodes = most_nodes(job->data);
    const slot_graph largest = graph_prefix(&predictor->graph, nodes);
    TRY(batch_init(&job->batch, predictor,
                   min_size(MAX_BATCH, 1 + SLOTS_A_BATCH / slot_count(&largest)), nodes, error));
    job->how = inference_begin(predictor, &options->inference, false);
    job->how.observe = options->verify || options->model_folder ? observe_map : NULL;
    job->how.context = job;
    job->enumerates = options->verify && kind_is_nonlinear(predictor->plan.kind) &&
                      can_enumerate(&largest, options->max_labelings ? options->max_labelings
                                                                     : LPMAP_DEFAULT_ENUMERATION);
    if (job->enumerates)
        top_pass_init(&job->enumeration, &job->batch, ENUMERATION_ROWS, &job->batch.memory);
    job->result->labels = allocate(job->data->label_total, sizeof *job->result->labels);
    if (!job->result->labels || job->batch.memory.failed)
        return FAIL_MEMORY(error);
    return options->model_folder ? make_folders(options->model_folder, error) : LPMAP_OK;
}

static lpmap_status predict_all(prediction_job *job, const lpmap_predictor *predictor,
                                lpmap_error *error) {
    lpmap_prediction *result = job->result;
    TRY(prepare(job, predictor, error));
    /* Enumeration is slow, and a limit is tested between batches. */
    const size_t at_once = job->enumerates ? 1 : job->batch.capacity;
    do {
        const size_t count = min_size(at_once, job->data->count - result->examples);
        TRY(predict_batch(job, result->examples, count, error));
        job->work.progress.iteration = result->examples += count;
    } while (result->examples < job->data->count && stage_continues(&job->work));
    result->complete = !job->work.interrupted && !job->work.timed_out;
    result->method = job->how.options.method;
    result->metrics = tally_metrics(&job->tally, job->data->shape.task);
    result->inner_maps = job->how.maps;
    result->seconds = stage_seconds(&job->work);
    return LPMAP_OK;
}

lpmap_status lpmap_predict(const lpmap_predictor *predictor, const lpmap_dataset *data,
                           const lpmap_predict_options *options, lpmap_prediction *prediction,
                           lpmap_error *error) {
    prediction_job job = {.data = data, .result = prediction};
    if (options)
        job.options = *options;
    *prediction = (lpmap_prediction){0};
    TRY(predictor_check_data(predictor, data, error));
    TRY(check_inference_options(&job.options.inference, data->shape.task, predictor->plan.kind,
                                error));
    job.work = stage_begin("predict", job.options.time_limit, job.options.monitor);
    const int threads = blas_hold_to_one_thread();
    const lpmap_status status = predict_all(&job, predictor, error);
    blas_restore_threads(threads);
    batch_free(&job.batch);
    if (status != LPMAP_OK)
        lpmap_prediction_free(prediction);
    return status;
}

void lpmap_prediction_free(lpmap_prediction *prediction) {
    free(prediction->labels);
    *prediction = (lpmap_prediction){0};
}

typedef struct answers {
    const lpmap_dataset *data;
    const lpmap_prediction *prediction;
} answers;

static lpmap_status write_answers(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    const answers *all = context;
    const size_t *label = all->prediction->labels;
    const int first = all->data->shape.task == LPMAP_TASK_WORDS ? 'a' : '0';
    for (size_t k = 0; k < all->prediction->examples; k++) {
        fprintf(file, "%zu\t", all->data->examples[k].place);
        for (size_t i = 0; i < all->data->examples[k].nodes; i++)
            fputc(first + (int)*label++, file);
        fputc('\n', file);
    }
    return LPMAP_OK;
}

lpmap_status lpmap_write_prediction(const lpmap_dataset *data, const lpmap_prediction *prediction,
                                    const char *path, lpmap_error *error) {
    return write_file(path, write_answers, &(answers){data, prediction}, error);
}
