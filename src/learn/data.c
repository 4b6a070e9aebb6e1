#include "learn/data.h"

#include "io/source.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const lpmap_task_names[] = {"words", "multilabel", "tagging", "segmentation", NULL};

lpmap_status dataset_begin_example(lpmap_dataset *data, size_t fold, lpmap_error *error) {
    if (!RESERVE(data->examples, data->example_capacity, data->count + 1))
        return FAIL_MEMORY(error);
    data->examples[data->count] = (data_example){.first_label = data->label_total,
                                                 .first_feature = data->feature_total,
                                                 .place = data->count,
                                                 .fold = fold};
    data->count++;
    return LPMAP_OK;
}

lpmap_status dataset_extend(lpmap_dataset *data, size_t nodes, size_t features,
                            lpmap_error *error) {
    const size_t total = data->label_total + nodes + data->feature_total + features;
    if (total > LPMAP_MAX_DATA_VALUES)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu features and labels are past the limit of %zu",
                    total, LPMAP_MAX_DATA_VALUES);
    if (!RESERVE(data->labels, data->label_capacity, data->label_total + nodes + 1) ||
        !RESERVE(data->features, data->feature_capacity, data->feature_total + features + 1))
        return FAIL_MEMORY(error);
    memset(data->labels + data->label_total, 0, nodes * sizeof *data->labels);
    memset(data->features + data->feature_total, 0, features * sizeof *data->features);
    data->examples[data->count - 1].nodes += nodes;
    data->label_total += nodes;
    data->feature_total += features;
    return LPMAP_OK;
}

lpmap_status token_feature(scanner *text, const char *what, float *value) {
    double number = text->token[0] - '0';
    if (number < 0 || number > 9 || text->token[1]) /* most pixels are one digit */
        TRY(token_number(text, what, &number));
    if (!(fabs(number) <= FLT_MAX))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "%s must be finite and under 3e38, not '%s'",
                         what, token_shown(text).text);
    *value = (float)number;
    return LPMAP_OK;
}

lpmap_status scan_on_line(scanner *text, const char *what) {
    if (!scan_at_line_end(text))
        return scan_next(text);
    TRY(text->read_status);
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the line ends where %s should be", what);
}

size_t most_nodes(const lpmap_dataset *data) {
    size_t most = 0;
    for (size_t k = 0; k < data->count; k++)
        most = max_size(most, data->examples[k].nodes);
    return most;
}

lpmap_status shape_copy(const lpmap_data_shape *shape, lpmap_data_shape *copy, lpmap_error *error) {
    *copy = *shape;
    copy->tags = (dictionary){0};
    for (size_t k = 0, word; k < shape->tags.count; k++)
        TRY(dictionary_enter(&copy->tags, 0, dictionary_name(&shape->tags, k), &word, error));
    return LPMAP_OK;
}

static bool have_same_tags(const lpmap_data_shape *a, const lpmap_data_shape *b) {
    bool same = a->tags.count == b->tags.count;
    for (size_t k = 0; same && k < a->tags.count; k++)
        same = dictionary_find(&b->tags, 0, dictionary_name(&a->tags, k)) == k;
    return same;
}

lpmap_status shape_check_fit(const lpmap_data_shape *found, const lpmap_data_shape *wanted,
                             lpmap_error *error) {
    if (found->task != wanted->task)
        return FAIL(error, LPMAP_ERROR_INPUT, "the task is %s, but that of the training was %s",
                    lpmap_task_names[found->task], lpmap_task_names[wanted->task]);
    if (found->features != wanted->features)
        return FAIL(error, LPMAP_ERROR_INPUT, "there are %zu %s, but the training data had %zu",
                    found->features, task_has_tags(found->task) ? "features" : "pixels a letter",
                    wanted->features);
    if (found->rows != wanted->rows || found->columns != wanted->columns)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "the images are %zux%zu, but those of the training were %zux%zu",
                    found->columns, found->rows, wanted->columns, wanted->rows);
    if (found->fingerprint != wanted->fingerprint || !have_same_tags(found, wanted))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "the attributes differ from the training data's in name, order or values");
    return LPMAP_OK;
}

static lpmap_status fill_dataset(const char *path, const lpmap_data_options *options,
                                 lpmap_dataset *data, lpmap_error *error) {
    const lpmap_task task = data->shape.task;
    TRY(check_selection(task, options, error));
    if (task == LPMAP_TASK_WORDS)
        TRY(read_letter_table(path, data, error));
    else if (task == LPMAP_TASK_SEGMENTATION)
        TRY(read_image_folder(path, data, error));
    else
        TRY(read_arff(path, options, data, error));
    lpmap_status status = dataset_select(data, options, error);
    if (status == LPMAP_OK && options->like)
        status = shape_check_fit(&data->shape, options->like, error);
    if (status != LPMAP_OK)
        error_prefix(error, "%s: ", input_name(path));
    return status;
}

lpmap_status lpmap_read_dataset(lpmap_task task, const char *path,
                                const lpmap_data_options *options, lpmap_dataset **data,
                                lpmap_error *error) {
    *data = NULL;
    if ((size_t)task > LPMAP_TASK_SEGMENTATION)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no task %d", (int)task);
    lpmap_dataset *read = allocate(1, sizeof *read);
    if (!read)
        return FAIL_MEMORY(error);
    read->shape.task = task;
    const lpmap_status status =
        fill_dataset(path, options ? options : &(lpmap_data_options){0}, read, error);
    if (status == LPMAP_OK)
        *data = read;
    else
        lpmap_dataset_free(read);
    return status;
}

void lpmap_dataset_free(lpmap_dataset *data) {
    if (!data)
        return;
    dictionary_free(&data->shape.tags);
    free(data->examples);
    free(data->labels);
    free(data->features);
    free(data);
}

size_t lpmap_example_count(const lpmap_dataset *data) {
    return data->count;
}

const lpmap_data_shape *lpmap_dataset_shape(const lpmap_dataset *data) {
    return &data->shape;
}

lpmap_task lpmap_shape_task(const lpmap_data_shape *shape) {
    return shape->task;
}
