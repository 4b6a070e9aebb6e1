#include "cli/learning.h"

#include <string.h>

typedef struct train_call {
    learning_input input;
    int task, kind;
    const char *output, *labels, *from_path;
    const char *validation_path;
    lpmap_data_options validation_selection;
    size_t order;
    bool verbose, quiet;
    lpmap_train_options options;

    lpmap_dataset *data, *validation;
    lpmap_predictor *from, *trained;
} train_call;

static const char *const validation_metrics[] = {"label_accuracy", "f1", "label_accuracy",
                                                 "mean_iou"};

static void show_progress(void *context, lpmap_training_event event,
                          const lpmap_training_state *state) {
    const train_call *call = context;
    if (call->quiet || event == LPMAP_TRAINED_STAGE ||
        (event == LPMAP_TRAINED_EPOCH && !call->verbose))
        return;
    end_progress();
    fprintf(stderr, "%s: rate %g, decay %g, %sepoch %zu: hinge %.4g, validation %.4f\n",
            lpmap_kind_names[state->stage], state->rate, state->decay,
            event == LPMAP_TRAINED_TRIAL ? "best at " : "", state->epochs, state->hinge,
            state->validation);
}

static json_t *json_stages(const lpmap_training *training) {
    json_t *stages = json_array();
    for (size_t k = 0; k < training->stage_count; k++) {
        const lpmap_training_state *kept = &training->stages[k];
        stages = json_with_item(
            stages,
            JSON_OBJECT({"model", json_text(lpmap_kind_names[kept->stage])},
                        {"rate", json_number(kept->rate)}, {"decay", json_number(kept->decay)},
                        {"epochs", json_size(kept->epochs)}, {"hinge", json_number(kept->hinge)},
                        {"validation", json_number(kept->validation)}));
    }
    return stages;
}

static exit_code report(const train_call *call, const char *path, const lpmap_training *training) {
    const exit_code code = training->complete ? EXIT_DONE : EXIT_LIMIT;
    const size_t weights = lpmap_weight_count(call->trained);
    if (call->input.json)
        return print_json(
            JSON_OBJECT(
                {"task", json_text(lpmap_task_names[call->task])},
                {"model", json_text(lpmap_kind_names[call->kind])}, {"output", json_text(path)},
                {"weights", json_size(weights)}, {"examples", json_size(training->examples)},
                {"validation_examples", json_size(training->validation_examples)},
                {"validation_metric", json_text(validation_metrics[call->task])},
                {"stages", json_stages(training)}, {"complete", json_boolean(training->complete)},
                {"seconds", json_number(training->seconds)}),
            code);
    print_field("data", "%zu example%s for training and %zu for validation", training->examples,
                plural(training->examples), training->validation_examples);
    for (size_t k = 0; k < training->stage_count; k++) {
        const lpmap_training_state *kept = &training->stages[k];
        char choice[96] = "no epoch improved on its start";
        if (kept->epochs > 0)
            snprintf(choice, sizeof choice, "rate %g, decay %g, %zu epoch%s", kept->rate,
                     kept->decay, kept->epochs, plural(kept->epochs));
        print_field(lpmap_kind_names[kept->stage], "validation %s %.4f; %s",
                    validation_metrics[call->task], kept->validation, choice);
    }
    print_field("weights", "%zu, in %s; %.1f s%s", weights, path, training->seconds,
                training->complete ? "" : ", stopped early");
    return code;
}

/* Validation examples that come from the training file are left out of the training. */
static lpmap_status read_data(train_call *call, lpmap_error *error) {
    const lpmap_task task = (lpmap_task)call->task;
    lpmap_data_options *selection = &call->input.selection, *held = &call->validation_selection;
    if (call->labels && !parse_count(call->labels, &selection->label_count))
        selection->label_file = call->labels;
    if (!call->validation_path) {
        selection->except_folds = held->folds;
        selection->except_examples = held->examples;
    }
    selection->like = call->from ? lpmap_predictor_shape(call->from) : NULL;
    const lpmap_status status =
        lpmap_read_dataset(task, call->input.path, selection, &call->data, error);
    if (status != LPMAP_OK || !(call->validation_path || held->folds || held->examples))
        return status;
    held->like = lpmap_dataset_shape(call->data);
    held->length = selection->length;
    return lpmap_read_dataset(task,
                              call->validation_path ? call->validation_path : call->input.path,
                              held, &call->validation, error);
}

static exit_code train(train_call *call) {
    lpmap_error error;
    if ((call->from_path && lpmap_read_weights(call->from_path, &call->from, &error) != LPMAP_OK) ||
        read_data(call, &error) != LPMAP_OK)
        return complain_of(&error);
    lpmap_train_options *options = &call->options;
    options->kind = (lpmap_predictor_kind)call->kind;
    options->validation = call->validation;
    options->from = call->from;
    options->seed = call->input.seed;
    options->second_order = call->order == 2;
    options->decay = options->decay < 0 ? 0 : options->decay == 0 ? -1 : options->decay;
    options->inference = call->input.inference;
    options->time_limit = call->input.time_limit;
    options->monitor = begin_progress();
    options->report = show_progress;
    options->report_context = call;
    lpmap_training training;
    if (lpmap_train(call->data, options, &call->trained, &training, &error) != LPMAP_OK)
        return complain("training on %s: %s", call->input.path, error.message);
    end_progress();
    const output_place place = plan_output(call->output);
    const char *path = settle_output(&place, training.complete);
    if (lpmap_write_weights(call->trained, path, &error) != LPMAP_OK)
        return complain_of(&error);
    return report(call, path, &training);
}

static bool is_complete(const command *self, train_call *call) {
    const char *missing = call->task < 0   ? "--task"
                          : call->kind < 0 ? "--model"
                          : !call->output  ? "-o WEIGHTS"
                                           : NULL;
    if (missing)
        complain("train needs %s; see 'lpmap train --help'", missing);
    else if (is_standard_output(call->output))
        complain("the weights are binary, so -o needs the name of a file");
    else if (call->labels && strspn(call->labels, "0") == strlen(call->labels))
        complain("--labels must be an XML file or a count from 1 up, not '%s'", call->labels);
    else
        return finish_learning_input(self, &call->input);
    return false;
}

static bool parse(const command *self, char **arguments, train_call *call, exit_code *code) {
    lpmap_train_options *options = &call->options;
    const option table[] = {
        {"task", NULL, "which sets the data's format, the graph and the top", .choice = &call->task,
         .choices = lpmap_task_names},
        {"model", NULL, "the kind of top; the stages before it are trained first",
         .choice = &call->kind, .choices = lpmap_kind_names},
        {"output", "WEIGHTS", "the file to write", 'o', .output = &call->output},
        {.more = call->input.table},
        {"labels", "FILE|N", "ARFF: Mulan's XML file of the labels, or how many come last",
         .text = &call->labels},
        {"validation", "PATH", "data to choose by, in place of a sixth of the training data",
         .text = &call->validation_path},
        {"validation-folds", "LIST", "of that data, or else of --data",
         .text = &call->validation_selection.folds},
        {"validation-examples", "LIST", "likewise", .text = &call->validation_selection.examples},
        {"from", "WEIGHTS", "go on from a trained unary or deepstruct", .text = &call->from_path},
        {"epochs", "N", "of each trial, at most", .count = &options->epochs, .least = 1,
         .most = 1e6},
        {"rate", "X", "fix the learning rate", .number = &options->rate, .least = 1e-12, .most = 1},
        {"decay", "X", "fix the weight decay", .number = &options->decay, .most = 1e6},
        {"batch", "N", "examples a step", .count = &options->batch, .least = 1, .most = 1e6},
        {"hidden", "N", "units or channels of the unary network", .count = &options->hidden,
         .least = 1, .most = LPMAP_MAX_UNITS},
        {"order", "N", "words: 2 also joins letters i and i + 2", .count = &call->order, .least = 1,
         .most = 2},
        {"pairs", "N", "multilabel: edges between tags (500)", .count = &options->pairs, .least = 1,
         .most = LPMAP_MAX_PAIRS},
        {"top-hidden", "N", "words and tags: units of a nonlinear top",
         .count = &options->top_hidden, .least = 2, .most = LPMAP_MAX_UNITS},
        {"sigmoid-top", NULL, "multilabel: sigmoids in place of leaky ReLUs",
         .flag = &options->sigmoid_top},
        {"transform", NULL, "tagging: two MLPs transform the potentials under the top",
         .flag = &options->transform},
        {"verbose", NULL, "show every epoch", .flag = &call->verbose},
        {"quiet", NULL, "show no trial", .flag = &call->quiet},
        {0}};
    return parse_command(self, arguments, table, NULL, 0, code) && is_complete(self, call);
}

static exit_code run(const command *self, char **arguments) {
    train_call call = {.task = -1, .kind = -1, .options.decay = -1};
    init_learning_input(&call.input);
    exit_code code;
    if (parse(self, arguments, &call, &code))
        code = train(&call);
    lpmap_dataset_free(call.data);
    lpmap_dataset_free(call.validation);
    lpmap_predictor_free(call.from);
    lpmap_predictor_free(call.trained);
    return code;
}

const command train_command = {
    "train", "--task TASK --data PATH --model KIND -o WEIGHTS",
    "Learn a structured model, with MAP inference inside",
    "The rate, the decay and the epochs of each stage are chosen on validation data.", .run = run};
