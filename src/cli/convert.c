#include "cli/saving.h"

#include <math.h>

static exit_code convert(const model_input *input, const model_output *output) {
    const exit_code code = save_model(output, input->model, input->json, "values",
                                      json_string(values_name(input->notes.values)));
    if (code == EXIT_DONE && input->notes.negated)
        complain("note: the input maximises, and the output minimises its negation");
    if (code == EXIT_DONE && isfinite(input->notes.upper_bound))
        complain("note: the input's upper bound on the energy, %.15g, is not carried over",
                 input->notes.upper_bound);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    model_input input;
    model_output output;
    exit_code code;
    init_model_output(&output);
    if (!open_model(self, arguments, output.table, &input, &code))
        return code;
    code = can_save(self, &output, input.json) ? convert(&input, &output) : EXIT_BAD_INPUT;
    lpmap_model_free(input.model);
    return code;
}

const command convert_command = {
    "convert", "MODEL -o FILE", "Write a model in another format",
    "A conversion that would change the energies refuses, and names the option that allows it.\n"
    "Example: lpmap convert grid.uai -o grid.wcsp.gz --decimals 6 --shift",
    run};
