#include "cli/saving.h"

#include <math.h>
#include <stdlib.h>

static bool has_no_solution_yet(void *model, const lpmap_progress *progress) {
    return !lpmap_is_under_bound(model, progress->energy);
}

/* A labeling under the upper bound shows that a format without one loses nothing. NULL if a short
 * search finds none. */
static size_t *find_solution(lpmap_model *model) {
    enum { SECONDS = 5 };
    const lpmap_monitor until_found = {has_no_solution_yet, model};
    lpmap_solution found;
    lpmap_solve(
        model, lpmap_default_solver(),
        &(lpmap_solve_options){.time_limit = SECONDS, .discard_phi = true, .monitor = until_found},
        &found, NULL);
    if (found.labeling && isfinite(found.energy))
        return found.labeling;
    lpmap_solution_free(&found);
    lpmap_certify_result result;
    if (lpmap_certify(model,
                      &(lpmap_certify_options){.time_limit = SECONDS, .monitor = until_found},
                      &result, NULL) != LPMAP_OK)
        return NULL;
    size_t *labeling = result.verdict.labeling;
    result.verdict.labeling = NULL;
    lpmap_proof_verdict_free(&result.verdict);
    return labeling;
}

static exit_code convert(const model_input *input, model_output *output) {
    size_t *solution = lpmap_bound_may_bind(input->model) && !keeps_bound(output)
                           ? find_solution(input->model)
                           : NULL;
    output->solution = solution;
    const exit_code code = save_model(output, input->model, input->json, "values",
                                      json_string(values_name(input->notes.values)));
    free(solution);
    if (code == EXIT_DONE && input->notes.negated)
        complain("note: the input maximises, and the output minimises its negation");
    return code;
}

static exit_code convert_exactly(const model_input *input, const model_output *output) {
    if (output->format >= 0 || output->values >= 0 || output->decimals != SIZE_MAX ||
        output->shift || output->underflow || output->blur || output->drop_bound)
        return complain(
            "--exact has one format and changes no cost, so it takes no option for those");
    lpmap_error error;
    if (lpmap_write_exact_model(input->model, input->notes.decimals, output->path, &error) !=
        LPMAP_OK)
        return complain_of(&error);
    if (input->json)
        return print_json(JSON_OBJECT({"path", json_text(output->path)}), EXIT_DONE);
    if (!is_standard_output(output->path))
        printf("wrote %s, for lpmap-verified-check\n", output->path);
    return EXIT_DONE;
}

static exit_code run(const command *self, char **arguments) {
    model_input input = {0};
    model_output output;
    exit_code code;
    init_model_output(&output);
    const option own[] = {{.more = output.table},
                          {"exact", NULL, "write the exact form that lpmap-verified-check reads",
                           .flag = &input.for_proof},
                          {0}};
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    if (!can_save(self, &output))
        return close_model(&input, EXIT_BAD_INPUT);
    return close_model(&input, input.for_proof ? convert_exactly(&input, &output)
                                               : convert(&input, &output));
}

const command convert_command = {
    "convert", "MODEL -o FILE", "Write a model in another format",
    "A conversion that could change the optimum refuses, and names the option that allows it.\n"
    "Example: lpmap convert grid.uai -o grid.wcsp.gz --decimals 6 --shift",
    .run = run};
