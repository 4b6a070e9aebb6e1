/* These were set on validation data, so that a stage on the public sets takes about a minute. */
#include "learn/recipe.h"

#include "learn/dense_top.h"

typedef struct stage_defaults {
    size_t epochs;
    size_t examples; /* that a trial sees in all, so more data means fewer epochs */
    size_t batch;
    double unary_pace, edge_pace, top_pace;
} stage_defaults;

/* By task; then unary, deepstruct, lineartop, and the nonlinear tops. */
static const stage_defaults defaults[][4] = {
    [LPMAP_TASK_WORDS] = {{60, 50000, 16, 1, 0, 0},
                          {25, 25000, 16, 0.3, 10, 0},
                          {10, 10000, 16, 0, 1, 3},
                          {10, 10000, 32, 0, 0, 1}},
    [LPMAP_TASK_MULTILABEL] = {{50, 62000, 64, 1, 0, 0},
                               {10, 12500, 32, 0.1, 0.3, 0},
                               {10, 10000, 32, 0, 0.3, 1},
                               {10, 5000, 32, 0, 0, 1}},
    [LPMAP_TASK_TAGGING] = {{40, 100000, 32, 1, 0, 0},
                            {15, 30000, 32, 0.3, 3, 0},
                            {15, 20000, 32, 0, 1, 3},
                            {10, 10000, 32, 0, 0, 1}},
    [LPMAP_TASK_SEGMENTATION] = {{40, 6000, 4, 1, 0, 0},
                                 {10, 800, 4, 0.1, 3, 0},
                                 {6, 600, 4, 0.1, 1, 3},
                                 {4, 240, 4, 0.1, 1, 10}}};

static void list_choices(recipe *plan, bool is_first_stage, const lpmap_train_options *options) {
    plan->rates[0] = options->rate > 0 ? options->rate : 0.01;
    plan->rates[1] = 0.003;
    plan->rates[2] = 0.03;
    plan->rate_count = options->rate > 0 ? 1 : is_first_stage ? 3 : 2;
    plan->decays[0] = options->decay > 0 ? options->decay : options->decay < 0 ? 0 : 0.01;
    plan->decays[1] = 0.3;
    plan->decay_count = options->decay != 0 ? 1 : 2;
}

recipe recipe_for(const lpmap_predictor *predictor, size_t examples,
                  const lpmap_train_options *options) {
    enum { LEAST_STEPS_AN_EPOCH = 12, LEAST_EPOCHS = 3, LEAST_UNARY_EPOCHS = 10 };
    const lpmap_predictor_kind kind = predictor->plan.kind;
    const stage_defaults *usual =
        &defaults[predictor->shape.task][min_size(kind, LPMAP_KIND_NLTOP)];
    recipe plan = {.epochs = min_size(usual->epochs, usual->examples / examples),
                   .batch = min_size(usual->batch, 1 + examples / LEAST_STEPS_AN_EPOCH),
                   .epoch_examples = examples,
                   .pace = {usual->unary_pace, usual->edge_pace, 0.1, 0.1, usual->top_pace}};
    if (options->epochs) {
        plan.epochs = options->epochs;
    } else if (kind == LPMAP_KIND_UNARY) {
        plan.epochs = max_size(plan.epochs, LEAST_UNARY_EPOCHS);
    } else if (plan.epochs < LEAST_EPOCHS) {
        plan.epochs = LEAST_EPOCHS;
        plan.epoch_examples = usual->examples / LEAST_EPOCHS;
    }
    if (options->batch)
        plan.batch = min_size(options->batch, plan.epoch_examples);
    if (has_dense_top(predictor)) /* their hidden units are as large as the lifted potentials */
        plan.pace[PART_NODE_TRANSFORM] = plan.pace[PART_EDGE_TRANSFORM] =
            0.1 / predictor->top_scale;
    else if (kind_is_nonlinear(kind)) /* all of its planes add to each slot's slope */
        plan.pace[PART_TOP] /= (double)predictor->top.layers[0].channels;
    list_choices(&plan, kind == LPMAP_KIND_UNARY, options);
    return plan;
}
