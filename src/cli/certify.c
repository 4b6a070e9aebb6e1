#include "cli/verdict.h"

static void print_text(const model_input *input, const lpmap_certify_options *options,
                       const lpmap_certify_result *result) {
    static const char *const endings[] = {[LPMAP_CERTIFY_TIME] = "at the time limit",
                                          [LPMAP_CERTIFY_INTERRUPTED] = "interrupted",
                                          [LPMAP_CERTIFY_SIZE] =
                                              "a proof of more would be too large"};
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
}

static json_t *json_result(const lpmap_model *model, const char *path,
                           const lpmap_certify_result *result) {
    json_t *object = json_proof_verdict(model, &result->verdict);
    object = json_with_key(object, "stop", json_string(lpmap_certify_stop_name(result->stop)));
    object = json_with_key(object, "path", json_text(path));
    object = json_with_key(object, "bytes", json_size(result->bytes));
    object = json_with_key(object, "seconds", json_number(result->search_seconds));
    return json_with_key(object, "check_seconds", json_number(result->check_seconds));
}

static exit_code certify(const model_input *input, lpmap_certify_options *options) {
    const bool to_output =
        is_standard_output(options->path) || is_standard_output(options->vipr_path);
    const output_place proof = plan_output(options->path), vipr = plan_output(options->vipr_path);
    options->decimals = input->notes.decimals;
    options->monitor = begin_progress();
    lpmap_certify_result result;
    lpmap_error error;
    const lpmap_status status = lpmap_certify(input->model, options, &result, &error);
    end_progress();
    if (status != LPMAP_OK)
        return status == LPMAP_ERROR_SYSTEM ? complain_of(&error)
                                            : complain("%s: %s", input->path, error.message);
    options->path = settle_output(&proof, !result.written_beside);
    options->vipr_path = settle_output(&vipr, result.stop == LPMAP_CERTIFY_FINISHED);
    if (result.verdict.status == LPMAP_PROOF_INFEASIBLE)
        doubt_infeasible(input);
    exit_code code = verdict_exit_code(&result.verdict);
    if (input->json)
        code = print_model_json(input, json_result(input->model, options->path, &result), code);
    else if (!to_output)
        print_text(input, options, &result);
    lpmap_proof_verdict_free(&result.verdict);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    lpmap_certify_options options = {0};
    const option own[] = {
        {"output", "FILE", "keep the certificate; .gz, .xz and .bz2 compress it", 'o',
         .output = &options.path},
        {"vipr", "FILE", "also write the proof for viprchk; no tightening or elimination then",
         .output = &options.vipr_path},
        {"time-limit", "S", "stop after about S seconds, with a proof of the bounds so far",
         .number = &options.time_limit, .least = 1e-9, .most = 1e9},
        {0}};
    model_input input = {.for_proof = true};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    return close_model(&input, certify(&input, &options));
}

const command certify_command = {
    "certify", "MODEL", "Find an optimal labeling, and prove it in exact arithmetic",
    "Exit status: 0 optimal or infeasible, 3 stopped with a proof of the bounds so far.",
    .run = run};
