/* A stage's first weights. Every top starts as the sum, or as near to it as its units allow. */
#include "learn/stages.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

typedef struct feature_survey {
    double count, nonzero, sum, squares, largest;
} feature_survey;

static void survey_features(const example_set *examples, feature_survey *surveys) {
    const lpmap_dataset *data = examples->data;
    for (size_t k = 0; k < examples->count; k++) {
        const float *features = data->features + data->examples[examples->indices[k]].first_feature;
        for (size_t j = 0; j < data->shape.features; j++) {
            const double value = features[j];
            if (isnan(value))
                continue;
            surveys[j].count++;
            if (value == 0)
                continue;
            surveys[j].nonzero++;
            surveys[j].sum += value;
            surveys[j].squares += value * value;
            surveys[j].largest = fmax(surveys[j].largest, fabs(value));
        }
    }
}

/* A feature that is mostly 0 keeps its zeros, and so its speed. A constant one is ignored. */
static lpmap_status scale_features(lpmap_predictor *predictor, const example_set *examples,
                                   lpmap_error *error) {
    pool memory = {0};
    feature_survey *surveys = pool_allocate(&memory, scaled_features(predictor), sizeof *surveys);
    if (!surveys)
        return FAIL_MEMORY(error);
    survey_features(examples, surveys);
    for (size_t j = 0; j < scaled_features(predictor); j++) {
        const feature_survey *of = &surveys[j];
        if (of->nonzero == 0)
            continue;
        const double mean = of->sum / of->count, variance = of->squares / of->count - mean * mean;
        if (2 * of->nonzero < of->count) {
            predictor->stretch[j] = 1 / of->largest;
        } else if (variance > 1e-13 * mean * mean) {
            predictor->shift[j] = mean;
            predictor->stretch[j] = 1 / sqrt(variance);
        }
    }
    pool_free(&memory);
    return LPMAP_OK;
}

/* Each tag starts at its log odds. From 0, the hinge holds a rare tag just at the margin, where its
 * absences push back at once and it learns very little. */
static void start_at_priors(lpmap_predictor *predictor, const example_set *examples) {
    const size_t tags = predictor->shape.tags.count;
    double *biases = predictor->weights + part_size(predictor, PART_UNARY) - 2 * tags;
    for (size_t tag = 0; tag < tags; tag++) {
        double counts[] = {1, 1};
        for (size_t k = 0; k < examples->count; k++)
            counts[true_labels(examples->data, examples->indices[k])[tag]]++;
        biases[2 * tag + 1] = log(counts[1] / counts[0]);
    }
}

/* The last layer with weights stays 0. */
static void randomize_hidden(const neural_net *net, double *weights, rng *random) {
    for (size_t k = 0; k < net->layer_count; k++) {
        const layer *at = &net->layers[k];
        if (at->first_weight + (layer_fan_in(at) + 1) * at->channels < net->weight_count)
            layer_randomize(at, weights, random);
    }
}

lpmap_status survey_potentials(lpmap_predictor *predictor, const example_set *examples,
                               double *largest, lpmap_error *error) {
    enum { SURVEYED = 32 };
    const size_t count = min_size(SURVEYED, examples->count);
    example_batch batch;
    const lpmap_status status = batch_init(&batch, predictor, 1, predictor->graph.nodes, error);
    memset(predictor->start, 0, start_size(predictor) * sizeof *predictor->start);
    *largest = 0;
    for (size_t k = 0; status == LPMAP_OK && k < count; k++) {
        batch_load(&batch, examples->data, examples->indices + k, 1, NULL);
        select_potentials(&batch, 0, truth_of(&batch, 0), batch.y);
        for (size_t slot = 0; slot < batch.width; slot++) {
            predictor->start[slot] += batch.y[slot] / (double)count;
            *largest = fmax(*largest, fabs(batch.f[slot]));
        }
    }
    batch_free(&batch);
    return status;
}

/* Words and tagging: a unit for each slot, with W = I and a = 1. The true marks get random weights,
 * since they have no gradient until they push some units out of their linear range. */
static void start_square_top(lpmap_predictor *predictor, rng *random) {
    const layer *layers = predictor->top.layers;
    double *weights = part_weights(predictor, PART_TOP);
    const size_t units = layers[0].channels;
    for (size_t k = 0; k < units; k++)
        weights[k * units + k] = weights[layers[2].first_weight + k] = 1;
    const double spread = 1 / (TRUE_MARK * sqrt((double)mark_count(&predictor->graph)));
    for (size_t k = units * units; k < layer_fan_in(&layers[0]) * units; k++)
        weights[k] = spread * (2 * random_unit(random) - 1);
    if (layers[1].type == LAYER_SIGMOID)
        predictor->top_gain *= 4;
}

/* Multilabel: two opposed units carry the sum, which for leaky ReLUs is exact. The others are
 * random, and silent at first. Each is centred on the mean input. */
static void start_narrow_top(lpmap_predictor *predictor, rng *random) {
    const layer *layers = predictor->top.layers;
    double *weights = part_weights(predictor, PART_TOP), *a = weights + layers[2].first_weight;
    const size_t units = layers[0].channels, slots = slot_count(&predictor->graph);
    const bool is_sigmoid = layers[1].type == LAYER_SIGMOID;
    const double carried = is_sigmoid ? 1 / sqrt((double)mark_count(&predictor->graph)) : 1;
    layer_randomize(&layers[0], weights, random);
    for (size_t slot = 0; slot < layer_fan_in(&layers[0]); slot++) {
        weights[slot * units] = slot < slots ? carried : 0;
        weights[slot * units + 1] = -weights[slot * units];
    }
    a[0] = (is_sigmoid ? 2 : 1 / (1 + LEAKY_SLOPE)) / carried;
    a[1] = -a[0];
    cblas_dgemv(CblasRowMajor, CblasTrans, (int)slots, (int)units, -1 / predictor->top_scale,
                weights, (int)units, predictor->start, 1, 0,
                weights + layer_fan_in(&layers[0]) * units, 1);
}

/* Segmentation: the residual branch adds nothing yet, and the last layer sums the slots' planes. */
static void start_image_top(lpmap_predictor *predictor, rng *random) {
    const neural_net *top = &predictor->top;
    double *weights = part_weights(predictor, PART_TOP);
    layer_randomize(&top->layers[0], weights, random);
    for (size_t plane = 0; plane < SLOT_PLANES; plane++)
        weights[top->layers[top->layer_count - 1].first_weight + plane] = 1;
    predictor->top_gain *= 4;
}

/* The scale brings the potentials within 1 or so, where no unit saturates. */
static lpmap_status start_nonlinear_top(lpmap_predictor *predictor, const example_set *examples,
                                        rng *random, lpmap_error *error) {
    const lpmap_task task = predictor->shape.task;
    randomize_hidden(&predictor->node_transform, part_weights(predictor, PART_NODE_TRANSFORM),
                     random);
    randomize_hidden(&predictor->edge_transform, part_weights(predictor, PART_EDGE_TRANSFORM),
                     random);
    double largest;
    TRY(survey_potentials(predictor, examples, &largest, error));
    predictor->top_scale = predictor->top_gain = fmax(largest, 1);
    if (task == LPMAP_TASK_SEGMENTATION)
        start_image_top(predictor, random);
    else if (task == LPMAP_TASK_MULTILABEL)
        start_narrow_top(predictor, random);
    else
        start_square_top(predictor, random);
    return LPMAP_OK;
}

lpmap_status start_stage(lpmap_predictor *predictor, const lpmap_predictor *earlier,
                         const example_set *examples, rng *random, lpmap_error *error) {
    const size_t features = scaled_features(predictor);
    if (!earlier) {
        randomize_hidden(&predictor->unary, part_weights(predictor, PART_UNARY), random);
        start_at_priors(predictor, examples);
        return features ? scale_features(predictor, examples, error) : LPMAP_OK;
    }
    memcpy(predictor->weights, earlier->weights, lpmap_weight_count(earlier) * sizeof(double));
    memcpy(predictor->shift, earlier->shift, features * sizeof(double));
    memcpy(predictor->stretch, earlier->stretch, features * sizeof(double));
    predictor->lean = earlier->lean;
    if (kind_is_nonlinear(predictor->plan.kind))
        return start_nonlinear_top(predictor, examples, random, error);
    for (size_t slot = 0; slot + 1 < part_size(predictor, PART_TOP); slot++)
        part_weights(predictor, PART_TOP)[slot] = 1;
    return LPMAP_OK;
}
