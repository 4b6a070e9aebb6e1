#include "cli/learning.h"

#include <string.h>

typedef struct predict_call {
    learning_input input;
    const char *weights, *output;
    lpmap_predict_options options;
    lpmap_predictor *predictor;
    lpmap_dataset *data;
    lpmap_task task;
    lpmap_prediction found;
} predict_call;

typedef struct named_metric {
    const char *name;
    double value;
    bool applies;
    const char *meaning;
} named_metric;

enum { METRICS = 9 };

static void list_metrics(const predict_call *call, named_metric list[METRICS]) {
    const lpmap_metrics *of = &call->found.metrics;
    const bool words = call->task == LPMAP_TASK_WORDS;
    const bool images = call->task == LPMAP_TASK_SEGMENTATION, tags = !words && !images;
    const named_metric all[METRICS] = {
        {"label_accuracy", of->label_accuracy, true,
         words    ? "letters right"
         : images ? "pixels right"
                  : "tags right, absent ones included"},
        {"word_accuracy", of->example_accuracy, words, "words with every letter right"},
        {"exact_match", of->example_accuracy, tags, "examples with every tag right"},
        {"hamming_loss", 1 - of->label_accuracy, tags, "tags wrong"},
        {"precision", of->precision, tags, "averaged over examples"},
        {"recall", of->recall, tags, "averaged over examples"},
        {"f1", of->f1, tags, "each example's F1, averaged"},
        {"f1_of_averages", of->f1_of_averages, tags, "2PR / (P + R) of the two averages"},
        {"mean_iou", of->mean_iou, images, "intersection over union, the mean of both classes"}};
    memcpy(list, all, sizeof all);
}

static const char *method_name(const lpmap_prediction *found) {
    return found->method == LPMAP_INFERENCE_DEFAULT ? "map" : lpmap_inference_names[found->method];
}

static json_t *json_audit(const lpmap_prediction *found) {
    const lpmap_audit *audit = &found->audit;
    return JSON_OBJECT(
        {"inner_maps", json_size(found->inner_maps)},
        {"proved_optimal", json_size(audit->proved_optimal)},
        {"enumerated_optimal", json_size(audit->enumerated_optimal)},
        {"suboptimal", json_size(audit->suboptimal)}, {"undecided", json_size(audit->undecided)},
        {"false_claims", json_size(audit->false_claims)},
        {"enumerated", json_size(audit->enumerated)}, {"found_best", json_size(audit->found_best)});
}

static exit_code report_json(const predict_call *call, exit_code code) {
    const lpmap_prediction *found = &call->found;
    named_metric list[METRICS];
    list_metrics(call, list);
    json_t *metrics = json_object();
    for (size_t k = 0; k < METRICS; k++)
        if (list[k].applies)
            metrics = json_with_key(metrics, list[k].name, json_number(list[k].value));
    return print_json(
        JSON_OBJECT({"task", json_text(lpmap_task_names[call->task])},
                    {"model", json_text(lpmap_kind_names[lpmap_kind_of(call->predictor)])},
                    {"inference", json_text(method_name(found))},
                    {"examples", json_size(found->examples)},
                    {"complete", json_boolean(found->complete)}, {"metrics", metrics},
                    {"wrong_labels_per_example", json_number(found->metrics.wrong_labels)},
                    {"inner_maps", json_size(found->inner_maps)},
                    {"audit", call->options.verify ? json_audit(found) : json_null()},
                    {"seconds", json_number(found->seconds)}),
        code);
}

static void print_audit(const predict_call *call) {
    const lpmap_audit *audit = &call->found.audit;
    const size_t maps = call->found.inner_maps;
    if (maps == 0) {
        print_field("audit", "spen solves no MAP, so the LP has nothing to check");
    } else {
        print_field("audit", "the LP proves %zu of %zu inner MAP%s optimal (%.1f%%)",
                    audit->proved_optimal, maps, plural(maps),
                    100 * (double)audit->proved_optimal / (double)maps);
        if (audit->proved_optimal < maps)
            print_field("",
                        "of the rest, %zu optimal by enumeration, %zu suboptimal, %zu undecided",
                        audit->enumerated_optimal, audit->suboptimal, audit->undecided);
    }
    if (audit->false_claims > 0)
        print_field("FAILED", "%s claimed a false bound or optimum on %zu of them",
                    call->input.solver, audit->false_claims);
    if (audit->enumerated > 0)
        print_field("top", "%zu of %zu answers have the best true score of all labelings (%.1f%%)",
                    audit->found_best, audit->enumerated,
                    100 * (double)audit->found_best / (double)audit->enumerated);
    else if (call->found.method != LPMAP_INFERENCE_DEFAULT)
        print_field("top", "not checked: there are over %zu labelings (--max-labelings)",
                    call->options.max_labelings);
}

static void report_text(const predict_call *call) {
    const lpmap_prediction *found = &call->found;
    const size_t all = lpmap_example_count(call->data);
    print_field("model", "%s for %s, inference by %s",
                lpmap_kind_names[lpmap_kind_of(call->predictor)], lpmap_task_names[call->task],
                method_name(found));
    if (!found->complete)
        print_field("stopped", "after %zu of %zu examples%s", found->examples, all,
                    call->options.verify ? "; an LP that was cut short proves nothing" : "");
    print_field("examples", "%zu, with %.3f wrong labels each; %.2f s", found->examples,
                found->metrics.wrong_labels, found->seconds);
    named_metric list[METRICS];
    list_metrics(call, list);
    for (size_t k = 0; k < METRICS; k++)
        if (list[k].applies)
            print_field(k ? "" : "metrics", "%-15s %.4f  %s", list[k].name, list[k].value,
                        list[k].meaning);
    if (call->options.verify)
        print_audit(call);
    if (call->options.model_folder)
        print_field("saved", "%zu inner model%s in %s", found->inner_maps,
                    plural(found->inner_maps), call->options.model_folder);
}

static exit_code predict(predict_call *call) {
    lpmap_error error;
    if (lpmap_read_weights(call->weights, &call->predictor, &error) != LPMAP_OK)
        return complain_of(&error);
    call->input.selection.like = lpmap_predictor_shape(call->predictor);
    call->task = lpmap_shape_task(call->input.selection.like);
    if (lpmap_read_dataset(call->task, call->input.path, &call->input.selection, &call->data,
                           &error) != LPMAP_OK)
        return complain_of(&error);
    call->options.inference = call->input.inference;
    call->options.seed = call->input.seed;
    call->options.time_limit = call->input.time_limit;
    call->options.monitor = begin_progress();
    if (lpmap_predict(call->predictor, call->data, &call->options, &call->found, &error) !=
        LPMAP_OK)
        return complain("%s: %s", call->input.path, error.message);
    end_progress();
    const output_place place = plan_output(call->output);
    if (call->output &&
        lpmap_write_prediction(call->data, &call->found,
                               settle_output(&place, call->found.complete), &error) != LPMAP_OK)
        return complain_of(&error);
    const exit_code code = call->found.audit.false_claims > 0 ? EXIT_CHECK_FAILED
                           : !call->found.complete            ? EXIT_LIMIT
                                                              : EXIT_DONE;
    if (call->input.json)
        return report_json(call, code);
    if (!is_standard_output(call->output))
        report_text(call);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    predict_call call = {.options.max_labelings = LPMAP_DEFAULT_ENUMERATION};
    init_learning_input(&call.input);
    const option table[] = {
        {.more = call.input.table},
        {"output", "FILE", "write each example's answer", 'o', .output = &call.output},
        {"verify", NULL, "check each inner MAP against the LP, and the top by enumeration",
         .flag = &call.options.verify},
        {"max-labelings", "N", "that --verify enumerates for an example (20000)",
         .count = &call.options.max_labelings, .least = 1, .most = 1e12},
        {"save-models", "DIR", "write the inner models, for verify, certify and explain",
         .output = &call.options.model_folder, .may_be_folder = true},
        {0}};
    exit_code code;
    if (!parse_command(self, arguments, table, &call.weights, 1, &code) ||
        !finish_learning_input(self, &call.input))
        return code;
    code = predict(&call);
    lpmap_prediction_free(&call.found);
    lpmap_dataset_free(call.data);
    lpmap_predictor_free(call.predictor);
    return code;
}

const command predict_command = {
    "predict", "WEIGHTS --data PATH", "Label data with a trained model, and audit its inference",
    "The task, the kind of model and the names of the labels come from the weights.", .run = run};
