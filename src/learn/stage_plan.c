/* A stage's sizes and edges, from the options and the training data. */
#include "learn/stages.h"

#include <stdlib.h>

enum { DEFAULT_PAIRS = 500, LEAST_DEFAULT_TOP = 256, MAX_DEFAULT_TOP = 1000 };

static int descending(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first < second) - (first > second);
}

/* A key holds a pair's count above its two tags, inverted so that ties go to the earlier pair. */
static void rank_pairs(const example_set *examples, size_t *present, uint64_t *keys) {
    const size_t tags = examples->data->shape.tags.count;
    size_t count = 0;
    for (size_t to = 0; to < tags; to++)
        for (size_t from = 0; from < to; from++)
            keys[count++] = (uint32_t) ~(from << 16 | to);
    for (size_t k = 0; k < examples->count; k++) {
        const size_t *labels = true_labels(examples->data, examples->indices[k]);
        for (size_t to = 0, found = 0; to < tags; to++) {
            for (size_t earlier = 0; labels[to] && earlier < found; earlier++)
                keys[to * (to - 1) / 2 + present[earlier]] += UINT64_C(1) << 32;
            if (labels[to])
                present[found++] = to;
        }
    }
    qsort(keys, count, sizeof *keys, descending);
}

static lpmap_status choose_pairs(const example_set *examples, size_t wanted, blueprint *plan,
                                 pool *memory, lpmap_error *error) {
    const size_t tags = examples->data->shape.tags.count, all = tags * (tags - 1) / 2;
    plan->pair_count = min_size(all, wanted);
    if (plan->pair_count > LPMAP_MAX_PAIRS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu edges between tags are past the limit of %zu",
                    plan->pair_count, LPMAP_MAX_PAIRS);
    tied_edge *pairs = pool_allocate(memory, plan->pair_count, sizeof *pairs);
    uint64_t *keys = pool_allocate(memory, all, sizeof *keys);
    size_t *present = pool_allocate(memory, tags, sizeof *present);
    if (memory->failed)
        return FAIL_MEMORY(error);
    rank_pairs(examples, present, keys);
    for (size_t k = 0; k < plan->pair_count; k++)
        pairs[k] = (tied_edge){~keys[k] >> 16 & 0xFFFF, ~keys[k] & 0xFFFF, k};
    plan->pairs = pairs;
    return LPMAP_OK;
}

static size_t default_hidden(const lpmap_data_shape *shape) {
    if (shape->task == LPMAP_TASK_SEGMENTATION)
        return 24;
    return max_size(128, min_size(2 * shape->tags.count, 600));
}

static void plan_top(const example_set *examples, const lpmap_train_options *options,
                     blueprint *plan) {
    const lpmap_data_shape *shape = &examples->data->shape;
    if (shape->task == LPMAP_TASK_WORDS)
        plan->length = examples->data->examples[0].nodes;
    plan->transform = options->transform;
    plan->sigmoid_top = options->sigmoid_top;
    if (shape->task == LPMAP_TASK_SEGMENTATION || !kind_is_nonlinear(plan->kind))
        return;
    const size_t node_slots =
        shape->task == LPMAP_TASK_WORDS ? ALPHABET * plan->length : 2 * shape->tags.count;
    const size_t usual = max_size(LEAST_DEFAULT_TOP, min_size(2 * node_slots, MAX_DEFAULT_TOP));
    plan->top_hidden = options->top_hidden ? options->top_hidden : usual;
}

lpmap_status plan_stage(lpmap_predictor_kind kind, const lpmap_predictor *earlier,
                        const example_set *examples, const lpmap_train_options *options,
                        lpmap_predictor **predictor, lpmap_error *error) {
    const lpmap_data_shape *shape = &examples->data->shape;
    blueprint plan = {.hidden = options->hidden ? options->hidden : default_hidden(shape)};
    if (earlier)
        plan = earlier->plan;
    plan.kind = kind;
    pool memory = {0};
    lpmap_status status = LPMAP_OK;
    if (kind == LPMAP_KIND_DEEPSTRUCT) {
        plan.second_order = options->second_order;
        const size_t pairs = options->pairs ? options->pairs : DEFAULT_PAIRS;
        if (task_has_tags(shape->task))
            status = choose_pairs(examples, shape->task == LPMAP_TASK_TAGGING ? SIZE_MAX : pairs,
                                  &plan, &memory, error);
    }
    if (kind_has_top(kind))
        plan_top(examples, options, &plan);
    if (status == LPMAP_OK)
        status = predictor_new(shape, &plan, LPMAP_MAX_WEIGHTS, predictor, error);
    pool_free(&memory);
    return status;
}
