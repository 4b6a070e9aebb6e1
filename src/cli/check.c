#include "cli/verdict.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct check_request {
    const char *certificate, *vipr;
    bool verified;
} check_request;

/* It is built and installed beside this program. NULL leaves it to PATH. */
static const char *find_verified_checker(char *path) {
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return NULL;
    snprintf(path, PATH_MAX, "%s/lpmap-verified-check", dirname(own));
    return access(path, X_OK) == 0 ? path : NULL;
}

static bool is_whole_in_a_wcsp_file(const model_input *input) {
    struct stat file;
    return input->notes.format == LPMAP_FORMAT_WCSP && !input->evidence &&
           strcmp(input->path, "-") != 0 && stat(input->path, &file) == 0 && S_ISREG(file.st_mode);
}

static lpmap_status find_verdict(const model_input *input, const check_request *asked,
                                 lpmap_proof_verdict *verdict, lpmap_agreement *agreement,
                                 lpmap_error *error) {
    const size_t decimals = input->notes.decimals;
    if (asked->vipr)
        return lpmap_write_vipr(input->model, decimals, asked->certificate, asked->vipr, verdict,
                                error);
    if (!asked->verified)
        return lpmap_check_certificate(input->model, decimals, asked->certificate, verdict, error);
    char program[PATH_MAX];
    const lpmap_verified_options options = {find_verified_checker(program),
                                            is_whole_in_a_wcsp_file(input) ? input->path : NULL,
                                            decimals};
    return lpmap_check_verified(input->model, &options, asked->certificate, verdict, agreement,
                                error);
}

/* `agreement` is NULL if only our own checker ran, here and in the next. */
static json_t *json_check(const model_input *input, const lpmap_proof_verdict *verdict,
                          const lpmap_agreement *agreement) {
    json_t *object = json_proof_verdict(input->model, verdict);
    return agreement
               ? json_with_key(object, "verified",
                               JSON_OBJECT({"agrees", json_boolean(agreement->agrees)},
                                           {"converted", json_boolean(agreement->was_converted)}))
               : object;
}

static void print_check(const model_input *input, const lpmap_proof_verdict *verdict,
                        const lpmap_agreement *agreement) {
    const lpmap_summary summary = lpmap_summarize(input->model);
    print_model_heading(input, &summary);
    if (verdict->status != LPMAP_PROOF_REJECTED)
        print_field("proof", "%zu move%s and %zu branch%s, checked in exact arithmetic",
                    verdict->moves, plural(verdict->moves), verdict->branches,
                    verdict->branches == 1 ? "" : "es");
    if (agreement && agreement->agrees)
        print_field("verified", "the checker that is proved correct agrees; it read %s",
                    agreement->was_converted ? "the model's exact form" : "the model's own file");
    print_proof_verdict(input->model, verdict);
}

static exit_code check(const model_input *input, const check_request *asked) {
    if (asked->verified && asked->vipr)
        return complain("give --verified or --vipr, not both");
    const bool to_output = is_standard_output(asked->vipr);
    lpmap_proof_verdict verdict;
    lpmap_agreement compared = {0};
    const lpmap_agreement *agreement = asked->verified ? &compared : NULL;
    lpmap_error error;
    if (find_verdict(input, asked, &verdict, &compared, &error) != LPMAP_OK)
        return complain_of(&error);
    if (verdict.mismatch[0])
        complain("warning: %s; the model here is %s", verdict.mismatch,
                 describe_reading(input).text);
    if (verdict.status == LPMAP_PROOF_INFEASIBLE)
        doubt_infeasible(input);
    exit_code code = verdict_exit_code(&verdict);
    if (input->json)
        code = print_model_json(input, json_check(input, &verdict, agreement), code);
    else if (!to_output)
        print_check(input, &verdict, agreement);
    else if (verdict.status == LPMAP_PROOF_REJECTED)
        complain("rejected: %s", verdict.reason);
    lpmap_proof_verdict_free(&verdict);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    check_request asked = {0};
    const option own[] = {
        {"verified", NULL, "also run the checker that is proved in Coq (./bootstrap --with-coq)",
         .flag = &asked.verified},
        {"vipr", "FILE", "also write the proof for viprchk", .output = &asked.vipr},
        {0}};
    model_input input = {.for_proof = true, .certificate = &asked.certificate};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    return close_model(&input, check(&input, &asked));
}

const command check_command = {
    "check", "MODEL CERTIFICATE", "Check a certificate in exact arithmetic",
    "Exit status: 0 optimal or infeasible, 1 rejected, 3 valid but with a gap left.", .run = run};
