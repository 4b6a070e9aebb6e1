#include "cli/json.h"

#include <math.h>

static json_t *as_json(const model_input *input, const lpmap_summary *summary) {
    return JSON_OBJECT(
        {"values", json_text(values_name(input->notes.values))},
        {"variables", json_size(lpmap_own_variable_count(input->model))},
        {"added_variables", json_size(summary->variables - lpmap_own_variable_count(input->model))},
        {"observed", json_size(input->notes.observed)}, {"factors", json_size(summary->factors)},
        {"tables", json_size(summary->tables)}, {"min_labels", json_size(summary->min_labels)},
        {"max_labels", json_size(summary->max_labels)},
        {"max_arity", json_size(summary->max_arity)},
        {"max_degree", json_size(summary->max_degree)}, {"entries", json_size(summary->entries)},
        {"forbidden_entries", json_size(summary->forbidden_entries)},
        {"dead_labels", json_size(summary->dead_labels)},
        {"log10_labelings", json_number(summary->log10_labelings)},
        {"constant", json_number(lpmap_constant(input->model))},
        {"typical_cost", json_number(summary->typical_cost)},
        {"infeasible", json_boolean(summary->infeasible)},
        {"forest", json_boolean(summary->forest)}, {"chain", json_boolean(summary->chain)},
        {"binary_pairwise", json_boolean(summary->binary_pairwise)},
        {"submodular", json_boolean(summary->submodular)},
        {"kernels", json_text(lpmap_kernels_at(0))},
        {"format", json_text(format_names[input->notes.format - LPMAP_FORMAT_UAI])},
        {"negated", json_boolean(input->notes.negated)},
        {"upper_bound", json_number(input->notes.upper_bound)});
}

static const char *promise(const lpmap_summary *summary) {
    if (summary->infeasible)
        return "no labeling is finite";
    if (summary->forest || summary->submodular)
        return "the LP is tight, and every fixed point reaches it";
    if (summary->binary_pairwise)
        return "every fixed point reaches the LP, which may be loose";
    return "the LP may be loose, and a solver may stall under it";
}

static void print_text(const model_input *input, const lpmap_summary *summary) {
    print_model_heading(input, summary);
    print_field("entries", "%zu, of which %zu forbidden", summary->entries,
                summary->forbidden_entries);
    print_field("tables", "%zu distinct, besides the unary ones", summary->tables);
    print_field("degree", "at most %zu", summary->max_degree);
    print_field("dead", "%zu label%s", summary->dead_labels, plural(summary->dead_labels));
    if (!summary->infeasible)
        print_field("labelings", "10^%.1f", summary->log10_labelings);
    print_field("costs", "typically %.2g apart, with a constant of %.12g", summary->typical_cost,
                lpmap_constant(input->model));
    if (isfinite(input->notes.upper_bound))
        print_field("bound", "the file accepts only energies under %.15g",
                    input->notes.upper_bound);
    print_field("theory", "%s", promise(summary));
    print_field("kernels", "%s", lpmap_kernels_at(0));
}

static exit_code run(const command *self, char **arguments) {
    model_input input = {0};
    exit_code code;
    if (!open_model(self, arguments, (const option[]){{0}}, &input, &code))
        return code;
    const lpmap_summary summary = lpmap_summarize(input.model);
    if (!input.json)
        print_text(&input, &summary);
    return close_model(&input, input.json
                                   ? print_model_json(&input, as_json(&input, &summary), EXIT_DONE)
                                   : EXIT_DONE);
}

const command info_command = {"info", "MODEL",
                              "Describe a model, and what the theory promises of it",
                              "MODEL may be compressed, or - for standard input.", .run = run};
