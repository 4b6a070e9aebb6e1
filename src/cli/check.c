#include "cli/verdict.h"

static exit_code check(const model_input *input, const char *certificate, const char *vipr) {
    const bool to_output = is_standard_output(vipr);
    lpmap_proof_verdict verdict;
    lpmap_error error;
    const size_t decimals = input->notes.decimals;
    const lpmap_status status =
        vipr ? lpmap_write_vipr(input->model, decimals, certificate, vipr, &verdict, &error)
             : lpmap_check_certificate(input->model, decimals, certificate, &verdict, &error);
    if (status != LPMAP_OK)
        return complain_of(&error);
    if (verdict.mismatch[0])
        complain("warning: %s; the model here is %s", verdict.mismatch,
                 describe_reading(input).text);
    if (verdict.status == LPMAP_PROOF_INFEASIBLE)
        doubt_infeasible(input);
    exit_code code = verdict_exit_code(&verdict);
    if (input->json) {
        code = print_model_json(input, json_proof_verdict(input->model, &verdict), code);
    } else if (to_output && verdict.status == LPMAP_PROOF_REJECTED) {
        complain("rejected: %s", verdict.reason);
    } else if (!to_output) {
        const lpmap_summary summary = lpmap_summarize(input->model);
        print_model_heading(input, &summary);
        if (verdict.status != LPMAP_PROOF_REJECTED)
            print_field("proof", "%zu move%s and %zu branch%s, checked in exact arithmetic",
                        verdict.moves, plural(verdict.moves), verdict.branches,
                        verdict.branches == 1 ? "" : "es");
        print_proof_verdict(input->model, &verdict);
    }
    lpmap_proof_verdict_free(&verdict);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    const char *certificate = NULL, *vipr = NULL;
    const option own[] = {{"vipr", "FILE", "also write the proof for viprchk", .output = &vipr},
                          {0}};
    model_input input = {.for_proof = true, .certificate = &certificate};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    return close_model(&input, check(&input, certificate, vipr));
}

const command check_command = {
    "check", "MODEL CERTIFICATE", "Check a certificate in exact arithmetic",
    "Exit status: 0 optimal or infeasible, 1 rejected, 3 valid but with a gap left.", .run = run};
