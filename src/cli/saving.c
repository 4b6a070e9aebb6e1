#include "cli/saving.h"

void init_model_output(model_output *output) {
    static const char *const writable[] = {"uai", "lg", "wcsp", "cfn", NULL};
    *output = (model_output){
        .format = -1,
        .values = -1,
        .decimals = SIZE_MAX,
        .table = {
            {"output", "FILE", ".LG, .uai, .wcsp or .cfn, perhaps with .gz, .xz or .bz2; or -", 'o',
             .output = &output->path},
            {"to", NULL, "its format (default: by its suffix, and lg for -)",
             .choice = &output->format, .choices = writable},
            {"to-values", NULL, "what its entries are, in the UAI layout",
             .choice = &output->values, .choices = value_names},
            {"decimals", "N", "round costs to N decimals; a .wcsp gets them times 10^N",
             .count = &output->decimals, .most = LPMAP_MAX_DECIMALS},
            {"shift", NULL, "let all energies change by one constant, to fit .wcsp or .uai",
             .flag = &output->shift},
            {"underflow", NULL, "let tiny probabilities become 0, which forbids their entries",
             .flag = &output->underflow},
            {"blur", NULL, "let costs merge that the format cannot tell apart",
             .flag = &output->blur},
            {"drop-bound", NULL,
             "let .LG or .uai leave out the upper bound of a .wcsp or .cfn file",
             .flag = &output->drop_bound}}};
}

bool can_save(const command *self, const model_output *output) {
    if (!output->path)
        complain("%s needs -o FILE", self->name);
    return output->path;
}

bool keeps_bound(const model_output *output) {
    const lpmap_format format = output->format < 0
                                    ? lpmap_format_of_name(output->path)
                                    : (lpmap_format)(LPMAP_FORMAT_UAI + output->format);
    return format == LPMAP_FORMAT_WCSP || format == LPMAP_FORMAT_CFN;
}

static void warn_of_changes(const lpmap_write_notes *notes) {
    if (notes->scale != 1 || notes->offset != 0)
        complain("note: the file's energies are %.17g times the model's, plus %.17g", notes->scale,
                 notes->offset);
    if (notes->rounded)
        complain("note: costs were rounded");
    if (notes->blurred)
        complain("note: close costs have merged, so the optimum may have moved");
    if (notes->underflowed)
        complain("note: tiny probabilities became 0, so their entries are now forbidden");
    if (notes->bound_dropped)
        complain("note: the upper bound is left out, so the file may be feasible where the model "
                 "is not");
    if (notes->names_lost > 0)
        complain("warning: the format cannot hold %zu name%s of variables, labels and functions",
                 notes->names_lost, plural(notes->names_lost));
}

exit_code save_model(const model_output *output, const lpmap_model *model, bool json,
                     const char *key, json_t *value) {
    const bool round = output->decimals != SIZE_MAX;
    const lpmap_write_options options = {.format =
                                             (lpmap_format)(LPMAP_FORMAT_UAI + output->format),
                                         .values = values_at(output->values),
                                         .round = round,
                                         .decimals = round ? output->decimals : 0,
                                         .shift = output->shift,
                                         .underflow = output->underflow,
                                         .blur = output->blur,
                                         .drop_bound = output->drop_bound,
                                         .solution = output->solution};
    lpmap_write_notes notes;
    lpmap_error error;
    if (lpmap_write_model_as(model, output->path, &options, &notes, &error) != LPMAP_OK) {
        json_decref(value);
        return complain_of(&error);
    }
    warn_of_changes(&notes);
    if (lpmap_own_variable_count(model) < lpmap_variable_count(model))
        complain("note: the variables from %zu on are added ones, which stand for constraints",
                 lpmap_own_variable_count(model));
    const size_t variables = lpmap_variable_count(model), factors = lpmap_factor_count(model);
    if (json)
        return print_json(
            JSON_OBJECT(
                {key, value}, {"path", json_text(output->path)},
                {"variables", json_size(variables)}, {"factors", json_size(factors)},
                {"scale", json_number(notes.scale)}, {"offset", json_number(notes.offset)},
                {"rounded", json_boolean(notes.rounded)}, {"blurred", json_boolean(notes.blurred)},
                {"underflowed", json_boolean(notes.underflowed)},
                {"bound_dropped", json_boolean(notes.bound_dropped)},
                {"names_lost", json_size(notes.names_lost)}, {"conflict", json_conflict(model)}),
            EXIT_DONE);
    json_decref(value);
    bool pairwise = true;
    for (size_t f = 0; f < factors; f++)
        pairwise &= lpmap_factor_arity(model, f) == 2;
    if (!is_standard_output(output->path)) {
        printf("wrote %s: %zu variable%s, %zu %s%s\n", output->path, variables, plural(variables),
               factors, pairwise ? "edge" : "factor", plural(factors));
        print_conflict(model);
    }
    return EXIT_DONE;
}
