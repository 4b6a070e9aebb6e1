#include "cli/sequel.h"
#include "cli/verdict.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct certify_request {
    lpmap_certify_options options;
    const char *given_path, *labeling_path;
    size_t *given;
    size_t megabytes;
    bool shows_news;
    sequel after;

    lpmap_monitor terminal;
    lpmap_progress shown;
} certify_request;

/* A line for each better labeling, and for a better bound once in a while. */
static bool show_news(void *context, const lpmap_progress *now) {
    certify_request *request = context;
    const lpmap_progress *last = &request->shown;
    if (request->shows_news && (now->energy < last->energy ||
                                (now->bound > last->bound && now->seconds > 1.2 * last->seconds))) {
        end_progress();
        fprintf(stderr, "%8.2f s  bound %.12g  energy %.12g\n", now->seconds, now->bound,
                now->energy);
        request->shown = *now;
    }
    return request->terminal.report(request->terminal.context, now);
}

static bool is_kept(const lpmap_model *model, const size_t *given,
                    const lpmap_proof_verdict *verdict) {
    return verdict->labeling &&
           memcmp(given, verdict->labeling, lpmap_own_variable_count(model) * sizeof *given) == 0;
}

static void print_given(const model_input *input, const certify_request *request,
                        const lpmap_proof_verdict *verdict) {
    const double energy =
        energy_or_infinity(input->model, lpmap_energy(input->model, request->given)) /
        pow(10, (double)input->notes.decimals);
    if (is_kept(input->model, request->given, verdict))
        print_field("given", "%s is %s", request->given_path,
                    verdict->status == LPMAP_PROOF_OPTIMAL ? "optimal" : "the best that was found");
    else if (isinf(energy))
        print_field("given", "%s is forbidden", request->given_path);
    else
        print_field("given", "%s has the energy %.15g%s", request->given_path, energy,
                    verdict->status == LPMAP_PROOF_OPTIMAL ? ", and is not optimal" : "");
}

static void print_text(const model_input *input, const certify_request *request,
                       const lpmap_certify_result *result) {
    static const char *const endings[] = {
        [LPMAP_CERTIFY_TIME] = "at the time limit",
        [LPMAP_CERTIFY_INTERRUPTED] = "interrupted",
        [LPMAP_CERTIFY_SIZE] = "a proof of more would be too large",
        [LPMAP_CERTIFY_MEMORY] = "memory or temporary space ran out"};
    const lpmap_certify_options *options = &request->options;
    const lpmap_proof_verdict *verdict = &result->verdict;
    const lpmap_summary summary = lpmap_summarize(input->model);
    print_model_heading(input, &summary);
    print_field("proof", "%zu move%s and %zu branch%s; found in %.3f s, checked in %.3f s",
                verdict->moves, plural(verdict->moves), verdict->branches,
                verdict->branches == 1 ? "" : "es", result->search_seconds, result->check_seconds);
    if (options->path && verdict->status != LPMAP_PROOF_REJECTED)
        print_field("written", "%s", options->path);
    if (options->vipr_path && verdict->status != LPMAP_PROOF_REJECTED)
        print_field("viprchk", "%s", options->vipr_path);
    if (result->stop != LPMAP_CERTIFY_FINISHED)
        print_field("ended", "%s", endings[result->stop]);
    print_proof_verdict(input->model, verdict);
    if (request->given && verdict->status != LPMAP_PROOF_REJECTED)
        print_given(input, request, verdict);
    print_sequel(&request->after, input->model);
}

static json_t *json_result(const lpmap_model *model, const certify_request *request,
                           const lpmap_certify_result *result) {
    json_t *object =
        json_with_sequel(json_proof_verdict(model, &result->verdict), &request->after, model);
    if (request->given)
        object = json_with_key(object, "kept",
                               json_boolean(is_kept(model, request->given, &result->verdict)));
    object = json_with_key(object, "stop", json_string(lpmap_certify_stop_name(result->stop)));
    object = json_with_key(object, "path", json_text(request->options.path));
    object = json_with_key(object, "bytes", json_size(result->bytes));
    object = json_with_key(object, "seconds", json_number(result->search_seconds));
    return json_with_key(object, "check_seconds", json_number(result->check_seconds));
}

static exit_code report(const model_input *input, const certify_request *request,
                        const lpmap_certify_result *result) {
    const lpmap_proof_verdict *verdict = &result->verdict;
    const bool to_output = is_standard_output(request->options.path) ||
                           is_standard_output(request->options.vipr_path) ||
                           is_standard_output(request->labeling_path);
    exit_code code =
        sequel_is_whole(&request->after, input->model) ? verdict_exit_code(verdict) : EXIT_LIMIT;
    if (verdict->status == LPMAP_PROOF_INFEASIBLE)
        doubt_infeasible(input);
    if (request->labeling_path)
        code = save_labeling(lpmap_write_labeling, input->model, verdict->labeling,
                             verdict->gap == 0, request->labeling_path, code);
    if (input->json)
        return print_model_json(input, json_result(input->model, request, result), code);
    if (!to_output)
        print_text(input, request, result);
    return code;
}

static exit_code certify(const model_input *input, certify_request *request) {
    lpmap_certify_options *options = &request->options;
    const output_place proof = plan_output(options->path), vipr = plan_output(options->vipr_path);
    const reading_words source = describe_reading(input);
    options->source = source.text;
    options->decimals = input->notes.decimals;
    options->memory_limit = request->megabytes << 20;
    options->monitor = (lpmap_monitor){show_news, request};
    request->terminal = begin_progress();
    lpmap_certify_result result;
    lpmap_error error;
    lpmap_status status = lpmap_certify(input->model, options, &result, &error);
    options->monitor = request->terminal;
    options->source = NULL;
    if (status == LPMAP_OK)
        status = find_sequel(&request->after, input->model, &result, *options, &error);
    end_progress();
    options->path = settle_output(&proof, !result.written_beside);
    options->vipr_path =
        settle_output(&vipr, status != LPMAP_OK || result.stop == LPMAP_CERTIFY_FINISHED);
    const exit_code code = status == LPMAP_OK ? report(input, request, &result)
                           : status == LPMAP_ERROR_LIMIT || status == LPMAP_ERROR_MEMORY
                               ? complain("%s: %s", input->path, error.message)
                               : complain_of(&error);
    lpmap_proof_verdict_free(&result.verdict);
    sequel_free(&request->after);
    return code;
}

static exit_code certify_from_given(const model_input *input, certify_request *request) {
    lpmap_error error = {LPMAP_ERROR_MEMORY, "out of memory"};
    request->options.labeling = request->given =
        calloc(lpmap_variable_count(input->model) + 1, sizeof(size_t));
    const bool is_read =
        request->given && lpmap_read_labeling(input->model, request->given_path, request->given,
                                              NULL, &error) == LPMAP_OK;
    const exit_code code = is_read ? certify(input, request) : complain_of(&error);
    free(request->given);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    certify_request request = {.shows_news = isatty(STDERR_FILENO),
                               .shown = {.bound = -INFINITY, .energy = INFINITY}};
    lpmap_certify_options *options = &request.options;
    const option own[] = {
        {"output", "FILE", "keep the certificate; .gz, .xz and .bz2 compress it", 'o',
         .output = &options->path},
        {"labeling", "FILE", "start from this labeling, which stays if it is optimal",
         .text = &request.given_path},
        {"write-labeling", "FILE", "save the best labeling", .output = &request.labeling_path},
        {"best", "K", "list the K best labelings, and prove that no other is better",
         .count = &options->best, .least = 1, .most = LPMAP_PROOF_MAX_BEST},
        {"min-marginals", NULL,
         "find the least energy with each label, and whether the optimum is unique",
         .flag = &request.after.wants_marginals},
        {"resume", "FILE", "go on from the labeling and the bound of this certificate",
         .text = &options->resume},
        {"vipr", "FILE", "also write the proof for viprchk; no tightening or elimination then",
         .output = &options->vipr_path},
        {"time-limit", "S", "stop after about S seconds, with a proof of the bounds so far",
         .number = &options->time_limit, .least = 1e-9, .most = 1e9},
        {"memory-limit", "MB", "plan for this much, besides copies of the model (default: 200)",
         .count = &request.megabytes, .least = 1, .most = 1 << 13},
        {"progress", NULL, "show each better labeling and bound, also without a terminal",
         .flag = &request.shows_news},
        {0}};
    model_input input = {.for_proof = true};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    return close_model(&input,
                       (request.given_path ? certify_from_given : certify)(&input, &request));
}

const command certify_command = {
    "certify", "MODEL", "Find an optimal labeling, and prove it in exact arithmetic",
    "Exit status: 0 optimal or infeasible, 3 stopped with a proof of the bounds so far.",
    .run = run};
