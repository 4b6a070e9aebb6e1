/* The mathematics of learning: gradients against finite differences, and known identities. */
#include "support/support.h"

#include "learn/audit.h"
#include "learn/inference.h"
#include "learn/metrics.h"
#include "learn/stages.h"

static void fill_randomly(double *values, size_t count, double size, rng *random) {
    for (size_t k = 0; k < count; k++)
        values[k] += size * (2 * random_unit(random) - 1);
}

typedef double objective(void *context);

/* Checks about `samples` of the slopes, and returns how many of those were not 0. A top of words
 * sums to thousands, whose rounding sets the tolerance. */
static size_t check_slopes(objective *value, void *context, double *point, const double *slopes,
                           size_t count, size_t samples) {
    const double step = 2e-6;
    size_t nonzero = 0;
    for (size_t k = 0; k < count; k += 1 + count / samples) {
        const double middle = point[k];
        point[k] = middle + step;
        const double above = value(context);
        point[k] = middle - step;
        const double below = value(context);
        point[k] = middle;
        assert_near(slopes[k], (above - below) / (2 * step), 1e-5 * (1 + fabs(slopes[k])));
        nonzero += fabs(slopes[k]) > 1e-4;
    }
    return nonzero;
}

/* ---- Layers ---- */

enum { SAMPLES = 3 };

typedef struct net_case {
    net_pass pass;
    double *weights, *mix;
} net_case;

static double mixed_outputs(void *context) {
    net_case *of = context;
    net_forward(&of->pass, of->weights, SAMPLES, &(rng){7});
    double sum = 0;
    for (size_t k = 0; k < SAMPLES * extent_size(of->pass.net.output); k++)
        sum += of->mix[k] * net_outputs(&of->pass)[k];
    return sum;
}

static void check_net(extent input, const layer *layers, size_t count, size_t input_spacing) {
    neural_net net = net_begin(input);
    for (size_t k = 0; k < count; k++)
        net_add(&net, layers[k]);
    const size_t inputs = SAMPLES * extent_size(input), outputs = SAMPLES * extent_size(net.output);
    pool memory = {0};
    rng random = {1};
    net_case of;
    net_pass_init(&of.pass, &net, SAMPLES, &memory);
    double *gradient = pool_allocate(&memory, net.weight_count, sizeof *gradient);
    fill_randomly(POOL_ARRAY(&memory, of.weights, net.weight_count), net.weight_count, 1, &random);
    fill_randomly(POOL_ARRAY(&memory, of.mix, outputs), outputs, 1, &random);
    for (size_t k = 0; k < inputs; k += input_spacing)
        fill_randomly(of.pass.values[0] + k, 1, 2, &random);
    mixed_outputs(&of);
    memcpy(net_output_slopes(&of.pass), of.mix, outputs * sizeof *of.mix);
    net_backward(&of.pass, of.weights, gradient, true);
    assert_true(
        check_slopes(mixed_outputs, &of, of.pass.values[0], of.pass.slopes[0], inputs, 300));
    assert_int_equal(check_slopes(mixed_outputs, &of, of.weights, gradient, net.weight_count, 300) >
                         0,
                     net.weight_count > 0);
    pool_free(&memory);
}

TEST(every_layer_matches_finite_differences) {
    const layer single[] = {{LAYER_LINEAR, .channels = 4},
                            {.type = LAYER_RELU},
                            {.type = LAYER_LEAKY_RELU},
                            {.type = LAYER_SIGMOID},
                            {.type = LAYER_HARDTANH},
                            {LAYER_DROPOUT, .dropout = 0.5},
                            {LAYER_CONVOLUTION, 3, .side = 1, .stride = 1, .dilation = 1},
                            {LAYER_CONVOLUTION, 3, .side = 3, .stride = 1, .dilation = 1},
                            {LAYER_CONVOLUTION, 3, .side = 3, .stride = 2, .dilation = 1},
                            {LAYER_CONVOLUTION, 3, .side = 3, .stride = 1, .dilation = 4}};
    for (size_t k = 0; k < COUNT_OF(single); k++)
        check_net((extent){5, 4, 2}, &single[k], 1, 1);
    const layer residual[] = {single[7], single[1], single[7], {LAYER_SHORTCUT, .source = 0},
                              single[3], single[0]};
    check_net((extent){4, 3, 3}, residual, COUNT_OF(residual), 1);
    check_net(vector_extent(50), &(layer){LAYER_LINEAR, .channels = 40}, 1, 17); /* sparse */
}

static double naive_convolution(const layer *of, const double *weights, const double *in, long row,
                                long column, size_t channel) {
    double sum = weights[layer_fan_in(of) * of->channels + channel];
    for (size_t k = 0; k < layer_fan_in(of); k++) {
        const long tap = (long)(k / of->in.channels), stride = (long)of->stride;
        const long r = row * stride + (tap / 3 - 1) * (long)of->dilation;
        const long c = column * stride + (tap % 3 - 1) * (long)of->dilation;
        if (r >= 0 && c >= 0 && r < (long)of->in.rows && c < (long)of->in.columns)
            sum += weights[k * of->channels + channel] *
                   in[(r * of->in.columns + c) * of->in.channels + k % of->in.channels];
    }
    return sum;
}

TEST(a_convolution_is_its_definition) {
    rng random = {2};
    for (size_t trial = 0; trial < 100; trial++) {
        neural_net net =
            net_begin((extent){1 + random_below(&random, 7), 1 + random_below(&random, 7), 2});
        net_add(&net, (layer){LAYER_CONVOLUTION, 3, .side = 3, .stride = 1 + trial % 2,
                              .dilation = 1 + trial % 5});
        pool memory = {0};
        net_pass pass;
        double weights[57] = {0};
        net_pass_init(&pass, &net, 1, &memory);
        fill_randomly(weights, COUNT_OF(weights), 1, &random);
        fill_randomly(pass.values[0], extent_size(net.input), 1, &random);
        net_forward(&pass, weights, 1, NULL);
        for (size_t k = 0; k < extent_size(net.output); k++)
            assert_near(net_outputs(&pass)[k],
                        naive_convolution(net.layers, weights, pass.values[0],
                                          (long)(k / 3 / net.output.columns),
                                          (long)(k / 3 % net.output.columns), k % 3),
                        1e-12);
        pool_free(&memory);
    }
}

/* ---- Whole predictors ---- */

typedef struct bench {
    lpmap_dataset *data;
    size_t indices[SAMPLES];
    lpmap_predictor *predictor;
    example_batch batch;
} bench;

static const char *const word_table = "1 c 2 1 1 0  1 0 3\n2 a -1 1 2 0  0 2 1\n"
                                      "3 o 4 2 1 0  5 0 1\n4 x -1 2 2 0  1 1 0\n"
                                      "5 a 6 3 1 0  0 1 4\n6 t -1 3 2 0  2 0 1\n";

/* Random changes to a lifted top would be all sum or all noise, and too steep for differences. */
static void undo_lift(lpmap_predictor *top, const lpmap_predictor *earlier) {
    memcpy(top->weights, earlier->weights, lpmap_weight_count(earlier) * sizeof *top->weights);
    memset(part_weights(top, PART_TOP), 0, part_size(top, PART_TOP) * sizeof *top->weights);
    memset(top->start, 0, start_size(top) * sizeof *top->start);
    top->top_scale = top->top_gain;
}

static void next_stage(bench *of, lpmap_predictor_kind kind, const lpmap_train_options *options,
                       double noise) {
    const example_set examples = {of->data, of->indices, SAMPLES};
    lpmap_predictor *next;
    assert_ok(plan_stage(kind, of->predictor, &examples, options, &next, &test_error));
    assert_ok(start_stage(next, of->predictor, &examples, &(rng){3}, &test_error));
    if (is_lifted(next) && noise > 0)
        undo_lift(next, of->predictor);
    fill_randomly(next->weights, lpmap_weight_count(next), noise, &(rng){kind});
    batch_free(&of->batch);
    lpmap_predictor_free(of->predictor);
    of->predictor = next;
    assert_ok(batch_init(&of->batch, next, SAMPLES, most_nodes(of->data), &test_error));
}

/* A predictor with random weights, on the words in `table` or else on synthetic data. */
static bench bench_for(lpmap_task task, const char *table, lpmap_train_options options) {
    bench made = {.indices = {0, 1, 2}};
    const char *path = lpmap_task_names[task];
    if (table)
        put_file(path, table);
    else
        assert_ok(lpmap_write_synthetic_data(task, path, SAMPLES, 1, &test_error));
    assert_ok(lpmap_read_dataset(task, path, NULL, &made.data, &test_error));
    options.hidden = 4;
    next_stage(&made, LPMAP_KIND_UNARY, &options, 0.3);
    if (options.kind != LPMAP_KIND_UNARY)
        next_stage(&made, LPMAP_KIND_DEEPSTRUCT, &options, 0.3);
    if (kind_has_top(options.kind))
        next_stage(&made, options.kind, &options, task == LPMAP_TASK_WORDS ? 0.02 : 0.1);
    return made;
}

static void bench_free(bench *of) {
    batch_free(&of->batch);
    lpmap_predictor_free(of->predictor);
    lpmap_dataset_free(of->data);
}

static void run_inference(bench *of, lpmap_inference_options options, bool training) {
    inference how = inference_begin(of->predictor, &options, training);
    batch_load(&of->batch, of->data, of->indices, SAMPLES, training ? &(rng){4} : NULL);
    assert_ok(infer(&how, &of->batch, &test_error));
}

/* With the answers as the last inference left them. */
static double held_hinge(void *context) {
    bench *of = context;
    double shares[SAMPLES];
    batch_load(&of->batch, of->data, of->indices, SAMPLES, &(rng){4});
    return batch_hinge(&of->batch, shares, NULL);
}

static void check_hinge(lpmap_task task, const char *table, lpmap_train_options options) {
    bench of = bench_for(task, table, options);
    double shares[SAMPLES], *gradient = calloc(lpmap_weight_count(of.predictor), sizeof *gradient);
    run_inference(&of, options.inference, true);
    assert_true(batch_hinge(&of.batch, shares, gradient) > 0);
    for (weight_part part = 0; part < PART_COUNT; part++) {
        const size_t first = of.predictor->first_weight[part], size = part_size(of.predictor, part);
        size_t steepest = first;
        for (size_t k = first; k < first + size; k++)
            steepest = fabs(gradient[k]) > fabs(gradient[steepest]) ? k : steepest;
        check_slopes(held_hinge, &of, of.predictor->weights + first, gradient + first, size, 40);
        if (size > 0)
            assert_true(check_slopes(held_hinge, &of, of.predictor->weights + steepest,
                                     gradient + steepest, 1, 1));
    }
    free(gradient);
    bench_free(&of);
}

TEST(every_objective_matches_finite_differences) {
    for (lpmap_task task = 0; task <= LPMAP_TASK_SEGMENTATION; task++) {
        const char *table = task == LPMAP_TASK_WORDS ? word_table : NULL;
        for (lpmap_predictor_kind kind = 0; kind <= LPMAP_KIND_ORACLE; kind++)
            check_hinge(task, table, (lpmap_train_options){.kind = kind});
        check_hinge(task, table,
                    (lpmap_train_options){LPMAP_KIND_NLTOP,
                                          .inference = {LPMAP_INFERENCE_SADDLE, .steps = 3}});
    }
    check_hinge(LPMAP_TASK_WORDS,
                "1 a -1 1 1 0 1 0\n2 o 3 2 1 0 5 0\n3 w 4 2 2 0 1 2\n4 l -1 2 3 0 1 0\n"
                "5 a 6 3 1 0 0 1\n6 t -1 3 2 0 2 0\n",
                (lpmap_train_options){LPMAP_KIND_DEEPSTRUCT, .second_order = true});
    check_hinge(LPMAP_TASK_TAGGING, NULL,
                (lpmap_train_options){LPMAP_KIND_NLTOP, .transform = true});
    check_hinge(LPMAP_TASK_MULTILABEL, NULL,
                (lpmap_train_options){LPMAP_KIND_NLTOP, .sigmoid_top = true, .pairs = 4});
}

static double score_of(bench *of, size_t member, const size_t *labeling) {
    top_load_labeling(&of->batch.top, 0, &of->batch, member, labeling);
    top_forward(&of->batch.top, of->predictor, 1);
    return of->batch.top.values[0];
}

enum { TAGS = 6, TAG_SLOTS = 72 };

static void unpack_tags(size_t bits, size_t *labeling) {
    for (size_t i = 0; i < TAGS; i++)
        labeling[i] = bits >> i & 1;
}

TEST(the_hinge_is_the_worst_violation_of_all_labelings) {
    bench of =
        bench_for(LPMAP_TASK_TAGGING, NULL, (lpmap_train_options){.kind = LPMAP_KIND_LINEARTOP});
    run_inference(&of, (lpmap_inference_options){.solver = lpmap_solver_named("brute")}, true);
    double sum = 0;
    for (size_t member = 0; member < SAMPLES; member++) {
        double worst = -INFINITY;
        for (size_t bits = 0, labeling[TAGS]; bits < 1 << TAGS; bits++) {
            unpack_tags(bits, labeling);
            worst = fmax(worst, score_of(&of, member, labeling) +
                                    labeling_loss(&of.batch, member, labeling));
        }
        sum += worst - score_of(&of, member, truth_of(&of.batch, member));
    }
    assert_near(held_hinge(&of), sum / SAMPLES, 1e-12);
    bench_free(&of);
}

/* The new top, untrained, leaves the answers, the hinge and the earlier gradient as they were. */
static void check_top_starts_as_the_sum(lpmap_task task, lpmap_predictor_kind kind) {
    const lpmap_train_options options = {.kind = LPMAP_KIND_DEEPSTRUCT};
    bench of[] = {bench_for(task, NULL, options), bench_for(task, NULL, options)};
    next_stage(&of[1], kind, &options, 0);
    double hinges[2], shares[SAMPLES], *gradients[2];
    for (size_t k = 0; k < 2; k++) {
        gradients[k] = calloc(lpmap_weight_count(of[k].predictor), sizeof(double));
        run_inference(&of[k], options.inference, true);
        hinges[k] = batch_hinge(&of[k].batch, shares, gradients[k]);
    }
    assert_memory_equal(of[0].batch.labelings, of[1].batch.labelings,
                        SAMPLES * of[0].batch.max_nodes * sizeof(size_t));
    assert_true(hinges[0] > 0);
    assert_near(hinges[1], hinges[0], 1e-10);
    for (size_t k = 0; k < lpmap_weight_count(of[0].predictor); k++)
        assert_near(gradients[1][k], gradients[0][k], 1e-10);
    for (size_t k = 0; k < 2; k++) {
        free(gradients[k]);
        bench_free(&of[k]);
    }
}

TEST(a_lifted_top_has_the_slopes_of_its_differences) {
    bench of = bench_for(LPMAP_TASK_MULTILABEL, NULL,
                         (lpmap_train_options){.kind = LPMAP_KIND_DEEPSTRUCT});
    const example_set examples = {of.data, of.indices, SAMPLES};
    const lpmap_train_options options = {LPMAP_KIND_ORACLE, .top_hidden = 16, .sigmoid_top = true};
    lpmap_predictor *sum = of.predictor;
    assert_ok(plan_stage(options.kind, sum, &examples, &options, &of.predictor, &test_error));
    assert_ok(start_stage(of.predictor, sum, &examples, &(rng){3}, &test_error));
    batch_free(&of.batch);
    lpmap_predictor_free(sum);
    assert_ok(batch_init(&of.batch, of.predictor, SAMPLES, most_nodes(of.data), &test_error));
    double *outputs =
        part_weights(of.predictor, PART_TOP) + of.predictor->top.layers[2].first_weight;
    fill_randomly(outputs + 1, options.top_hidden - 1, 0.3, &(rng){1});
    double shares[SAMPLES], *gradient = calloc(lpmap_weight_count(of.predictor), sizeof *gradient);
    run_inference(&of, options.inference, true);
    assert_true(batch_hinge(&of.batch, shares, gradient) > 0);
    assert_true(check_slopes(held_hinge, &of, part_weights(of.predictor, PART_TOP),
                             gradient + of.predictor->first_weight[PART_TOP],
                             part_size(of.predictor, PART_TOP), 400));
    free(gradient);
    bench_free(&of);
}

TEST(lineartop_at_one_is_deepstruct) {
    for (lpmap_task task = 0; task <= LPMAP_TASK_SEGMENTATION; task++)
        check_top_starts_as_the_sum(task, LPMAP_KIND_LINEARTOP);
    check_top_starts_as_the_sum(LPMAP_TASK_MULTILABEL, LPMAP_KIND_NLTOP);
}

/* How far the means of the loop's iterates are from y = h and lambda = g(h). */
static double distance_from_fixed_point(bench *of, size_t steps) {
    const lpmap_inference_options options = {LPMAP_INFERENCE_SADDLE, .steps = steps};
    example_batch *batch = &of->batch;
    run_inference(of, options, false);
    inference how = inference_begin(of->predictor, &options, false);
    double h[TAG_SLOTS], g[TAG_SLOTS], distance = 0;
    for (size_t member = 0, b[TAGS]; member < SAMPLES; member++) {
        assert_ok(inner_map(&how, batch, member, NULL, b, &test_error));
        select_potentials(batch, member, b, h);
        score_of(of, member, b);
        top_backward(&batch->top, of->predictor, NULL, NULL, true);
        top_slopes(&batch->top, 0, batch, g);
        for (size_t k = 0; k < TAG_SLOTS; k++)
            distance = fmax(distance, fmax(fabs(slots_of(batch, batch->y, member)[k] - h[k]),
                                           fabs(slots_of(batch, batch->lambda, member)[k] - g[k])));
    }
    return distance;
}

/* The iterates converge geometrically, so their means do as 1 / steps. */
TEST(the_saddle_point_loop_reaches_its_fixed_point) {
    bench of = bench_for(LPMAP_TASK_MULTILABEL, NULL,
                         (lpmap_train_options){LPMAP_KIND_NLTOP, .sigmoid_top = true});
    const double published = distance_from_fixed_point(&of, 0);
    assert_true(distance_from_fixed_point(&of, 1) > 0.5);
    assert_true(published < 0.05);
    assert_near(distance_from_fixed_point(&of, 5000), published / 50, published / 5000);
    bench_free(&of);
}

typedef struct relaxed {
    bench of;
    double p[TAGS];
} relaxed;

static double relaxed_score(void *context) {
    relaxed *point = context;
    example_batch *batch = &point->of.batch;
    spen_potentials(batch->graphs, batch->f, point->p, batch->scratch);
    top_load(&batch->top, 0, batch, 0, batch->scratch);
    top_forward(&batch->top, point->of.predictor, 1);
    return batch->top.values[0];
}

TEST(spen_climbs_the_true_slope) {
    relaxed point = {
        bench_for(LPMAP_TASK_MULTILABEL, NULL, (lpmap_train_options){.kind = LPMAP_KIND_NLTOP}),
        {1, 0, 0, 1, 1, 0}};
    example_batch *batch = &point.of.batch;
    run_inference(&point.of, (lpmap_inference_options){0}, false);
    assert_near(relaxed_score(&point), score_of(&point.of, 0, (size_t[]){1, 0, 0, 1, 1, 0}), 1e-12);
    double g[TAG_SLOTS], slopes[TAGS];
    fill_randomly(point.p, TAGS, 0.5, &(rng){5});
    relaxed_score(&point);
    top_backward(&batch->top, point.of.predictor, NULL, NULL, true);
    top_slopes(&batch->top, 0, batch, g);
    spen_slopes(batch->graphs, batch->f, point.p, g, slopes);
    assert_int_equal(check_slopes(relaxed_score, &point, point.p, slopes, TAGS, 99), TAGS);
    bench_free(&point.of);
}

TEST(relinearising_never_loses_and_the_audit_knows_the_best) {
    bench of =
        bench_for(LPMAP_TASK_MULTILABEL, NULL, (lpmap_train_options){.kind = LPMAP_KIND_NLTOP});
    inference how = inference_begin(of.predictor, &(lpmap_inference_options){0}, false);
    size_t gains = 0, best_answers = 0, labeling[TAGS];
    lpmap_audit audit = {0};
    for (uint64_t trial = 0; trial < 20; trial++) {
        fill_randomly(part_weights(of.predictor, PART_TOP), part_size(of.predictor, PART_TOP), 0.3,
                      &(rng){trial});
        run_inference(&of, how.options, false);
        const double found = score_of(&of, 1, labeling_of(&of.batch, 1));
        assert_ok(inner_map(&how, &of.batch, 1, NULL, labeling, &test_error));
        assert_true(found >= score_of(&of, 1, labeling));
        gains += found > score_of(&of, 1, labeling);
        double best = -INFINITY;
        for (size_t bits = 0; bits < 1 << TAGS; bits++) {
            unpack_tags(bits, labeling);
            best = fmax(best, score_of(&of, 1, labeling));
        }
        assert_near(best_true_score(&of.batch.top, SAMPLES, &of.batch, 1), best, 1e-10);
        audit_answer(&of.batch, 1, best, &audit);
        best_answers += found == best;
    }
    assert_true(gains > 0);
    assert_in_range(best_answers, 1, 19);
    assert_int_equal(audit.found_best, best_answers);
    bench_free(&of);
}

TEST(metrics_follow_their_definitions) {
    answer_tally tally = {0};
    tally_answer(&tally, (size_t[]){1, 1, 1, 0}, (size_t[]){1, 0, 0, 0}, 4);
    tally_answer(&tally, (size_t[]){0, 1, 0, 0}, (size_t[]){0, 1, 1, 0}, 4);
    tally_answer(&tally, (size_t[]){0, 0, 0, 0}, (size_t[]){0, 0, 0, 0}, 4);
    const lpmap_metrics found = tally_metrics(&tally, LPMAP_TASK_MULTILABEL);
    const double precision = (1.0 / 3 + 1 + 1) / 3, recall = (1 + 0.5 + 1) / 3;
    assert_near(found.label_accuracy, 0.75, 0);
    assert_near(found.example_accuracy, 1.0 / 3, 0);
    assert_near(found.wrong_labels, 1, 0);
    assert_near(found.f1, (0.5 + 2.0 / 3 + 1) / 3, 1e-15);
    assert_near(found.f1_of_averages, 2 * precision * recall / (precision + recall), 1e-15);
    assert_near(found.mean_iou, (2.0 / 5 + 7.0 / 10) / 2, 1e-15);
}

RUN_TESTS(T(every_layer_matches_finite_differences), T(a_convolution_is_its_definition),
          T(every_objective_matches_finite_differences),
          T(the_hinge_is_the_worst_violation_of_all_labelings),
          T(a_lifted_top_has_the_slopes_of_its_differences), T(lineartop_at_one_is_deepstruct),
          T(the_saddle_point_loop_reaches_its_fixed_point), T(spen_climbs_the_true_slope),
          T(relinearising_never_loses_and_the_audit_knows_the_best),
          T(metrics_follow_their_definitions))
