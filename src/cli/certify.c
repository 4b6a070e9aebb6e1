#include "cli/verdict.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A search can be long, so a mistyped folder is reported before it. */
static bool has_folder(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path ? path : "");
    if (access(dirname(copy), F_OK) == 0)
        return true;
    complain("%s: cannot create: %s", path, strerror(errno));
    return false;
}

static bool is_standard_output(const char *path) {
    return path && strcmp(path, "-") == 0;
}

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

static json_t *json_result(const lpmap_model *model, const lpmap_certify_result *result) {
    json_t *object = json_proof_verdict(model, &result->verdict);
    object = json_with_key(object, "stop", json_string(lpmap_certify_stop_name(result->stop)));
    object = json_with_key(object, "bytes", json_size(result->bytes));
    object = json_with_key(object, "seconds", json_number(result->search_seconds));
    return json_with_key(object, "check_seconds", json_number(result->check_seconds));
}

static exit_code certify(const model_input *input, lpmap_certify_options *options) {
    const int to_output =
        is_standard_output(options->path) + is_standard_output(options->vipr_path);
    if (to_output + input->json > 1)
        return complain("only one of -o, --vipr and --json can use standard output");
    if (!has_folder(options->path) || !has_folder(options->vipr_path))
        return EXIT_BAD_INPUT;
    options->decimals = input->notes.decimals;
    options->monitor = begin_progress();
    lpmap_certify_result result;
    lpmap_error error;
    const lpmap_status status = lpmap_certify(input->model, options, &result, &error);
    end_progress();
    if (status != LPMAP_OK)
        return status == LPMAP_ERROR_SYSTEM ? complain_of(&error)
                                            : complain("%s: %s", input->path, error.message);
    warn_of_upper_bound(input, result.verdict.lower, result.verdict.upper);
    exit_code code = verdict_exit_code(&result.verdict);
    if (input->json)
        code = print_model_json(input, json_result(input->model, &result), code);
    else if (!to_output)
        print_text(input, options, &result);
    lpmap_proof_verdict_free(&result.verdict);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    lpmap_certify_options options = {0};
    const option own[] = {
        {"output", "FILE", "keep the certificate; .gz, .xz and .bz2 compress it", 'o',
         .text = &options.path},
        {"vipr", "FILE", "also write the proof for viprchk; no tightening or elimination then",
         .text = &options.vipr_path},
        {"time-limit", "S", "stop searching after S seconds, and prove the bounds so far",
         .number = &options.time_limit, .least = 1e-9, .most = 1e9},
        {0}};
    model_input input;
    exit_code code;
    if (!open_model_for_proof(self, arguments, own, &input, NULL, &code))
        return code;
    code = certify(&input, &options);
    lpmap_model_free(input.model);
    return code;
}

const command certify_command = {
    "certify", "MODEL", "Find an optimal labeling, and prove it in exact arithmetic",
    "Exit status: 0 optimal or infeasible, 3 stopped with a proof of the bounds so far.", run};
