/* A stage's first weights. Every top starts as the sum, or as near to it as its units allow. */
#include "learn/stages.h"

#include "learn/dense_top.h"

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

/* The residual branch adds nothing yet, and the last layer sums the slots' planes. The scale brings
 * the potentials within 1 or so, where no unit saturates. */
static void start_image_top(lpmap_predictor *predictor, double largest, rng *random) {
    const neural_net *top = &predictor->top;
    double *weights = part_weights(predictor, PART_TOP);
    layer_randomize(&top->layers[0], weights, random);
    for (size_t plane = 0; plane < SLOT_PLANES; plane++)
        weights[top->layers[top->layer_count - 1].first_weight + plane] = 1;
    predictor->top_scale = fmax(largest, 1);
    predictor->top_gain = 4 * predictor->top_scale;
}

static lpmap_status start_nonlinear_top(lpmap_predictor *predictor, const example_set *examples,
                                        rng *random, lpmap_error *error) {
    randomize_hidden(&predictor->node_transform, part_weights(predictor, PART_NODE_TRANSFORM),
                     random);
    randomize_hidden(&predictor->edge_transform, part_weights(predictor, PART_EDGE_TRANSFORM),
                     random);
    double largest;
    TRY(survey_potentials(predictor, examples, &largest, error));
    if (has_dense_top(predictor))
        TRY(start_dense_top(predictor, examples, largest, random, error));
    else
        start_image_top(predictor, largest, random);
    return survey_potentials(predictor, examples, &largest, error);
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
