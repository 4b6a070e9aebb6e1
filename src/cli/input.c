/* The model that a command reads, and how it is introduced. */
#include "cli/cli.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* In the order of lpmap_values, after LPMAP_VALUES_AUTO. */
const char *const value_names[] = {"prob", "log", "cost", NULL};

/* In the order of lpmap_format, after LPMAP_FORMAT_AUTO. */
const char *const format_names[] = {"uai",  "lg",     "wcsp", "cfn", "fg",  "hdf5", "wcnf",
                                    "qpbo", "maxcut", "bif",  "dd",  "ad3", NULL};

lpmap_values values_at(int choice) {
    return (lpmap_values)(LPMAP_VALUES_PROB + choice);
}

const char *values_name(lpmap_values values) {
    return value_names[values - LPMAP_VALUES_PROB];
}

option format_option(int *choice) {
    option row = {"format", NULL, "the model's format (default: by its suffix, else uai)",
                  .choices = format_names};
    row.choice = choice;
    return row;
}

option values_option(int *choice) {
    option row = {"values", NULL,
                  "what a UAI or OpenGM file's entries are (default: by its suffix)",
                  .choices = value_names};
    row.choice = choice;
    return row;
}

option dialect_option(int *choice) {
    static const char *const dialects[] = {"uai", "agrum", "pgmpy", NULL};
    option row = {"dialect", NULL, "whose order a UAI file's tables are in", .choices = dialects};
    row.choice = choice;
    return row;
}

static void hint_at_zeros(const model_input *input) {
    if (input->notes.zeros_forbid)
        complain("note: the file's zeros were read as probabilities, which forbid their entries; "
                 "if they "
                 "are costs or logs, pass --values cost or --values log");
}

/* Where propagation shows it, that has been said on reading. */
void doubt_infeasible(const model_input *input) {
    if (!lpmap_model_conflict(input->model))
        hint_at_zeros(input);
}

bool open_model(const command *self, char **arguments, const option *own, model_input *input,
                exit_code *code) {
    const char **second = input->certificate;
    input->values = input->format = input->dialect = -1;
    const option shared[] = {{.more = own},
                             {"evidence", "FILE", "fix the variables that an evidence file lists",
                              .text = &input->evidence},
                             format_option(&input->format),
                             values_option(&input->values),
                             dialect_option(&input->dialect),
                             {"json", NULL, "print one JSON object", .flag = &input->json},
                             {0}};
    const char *operands[2];
    if (!parse_command(self, arguments, shared, operands, second ? 2 : 1, code))
        return false;
    input->path = operands[0];
    if (second)
        *second = operands[1];
    if (second && strcmp(operands[0], "-") == 0 && strcmp(operands[1], "-") == 0) {
        *code = complain("only one of the two files can be standard input");
        return false;
    }
    const lpmap_read_options options = {.values = values_at(input->values),
                                        .evidence = input->evidence,
                                        .format = (lpmap_format)(LPMAP_FORMAT_UAI + input->format),
                                        .whole_units = input->for_proof,
                                        .dialect =
                                            (lpmap_dialect)(LPMAP_DIALECT_UAI + input->dialect)};
    lpmap_error error;
    if (lpmap_read_model(input->path, &options, &input->model, &input->notes, &error) != LPMAP_OK) {
        *code = complain_of(&error);
        return false;
    }
    if (input->notes.warning[0])
        complain("warning: %s", input->notes.warning);
    if (input->notes.evidence_beside[0])
        complain("note: %s lies beside the model, but is used only with --evidence",
                 input->notes.evidence_beside);
    if (lpmap_model_conflict(input->model))
        hint_at_zeros(input);
    return true;
}

exit_code close_model(model_input *input, exit_code code) {
    lpmap_model_free(input->model);
    return code;
}

const char *why_infeasible(const lpmap_model *model) {
    return isinf(lpmap_upper_bound(model)) || lpmap_model_conflict(model)
               ? "no labeling is finite"
               : "no labeling is under the file's upper bound";
}

double energy_or_infinity(const lpmap_model *model, double energy) {
    return isnan(energy) || lpmap_is_under_bound(model, energy) ? energy : INFINITY;
}

static void print_kinds(const lpmap_summary *summary) {
    if (summary->max_arity > 2)
        printf(" of up to %zu variables", summary->max_arity);
    if (summary->infeasible)
        fputs("; infeasible", stdout);
    else if (summary->forest && summary->factors > 0)
        fputs(summary->chain ? "; a chain" : "; a forest", stdout);
    if (summary->submodular && summary->factors > 0)
        fputs("; submodular", stdout);
}

void print_model_heading(const model_input *input, const lpmap_summary *summary) {
    static const char *const readings[] = {[LPMAP_VALUES_PROB] = "probabilities (cost = -ln v)",
                                           [LPMAP_VALUES_LOG] = "logs (cost = -v)",
                                           [LPMAP_VALUES_COST] = "costs"};
    print_field("model", "%s, read as %s%s",
                strcmp(input->path, "-") ? input->path : "standard input",
                readings[input->notes.values],
                input->notes.negated ? " (negated, since the file maximises)" : "");
    const size_t own = lpmap_own_variable_count(input->model);
    printf("%-10s %zu variable%s", "", own, plural(own));
    if (own < summary->variables)
        printf(" (and %zu added for constraints)", summary->variables - own);
    if (input->evidence)
        printf(" (%zu observed)", input->notes.observed);
    if (summary->min_labels < summary->max_labels)
        printf(" with %zu to %zu labels", summary->min_labels, summary->max_labels);
    else
        printf(" with %zu label%s", summary->max_labels, plural(summary->max_labels));
    printf(", %zu %s%s", summary->factors, summary->max_arity > 2 ? "factor" : "edge",
           plural(summary->factors));
    print_kinds(summary);
    putchar('\n');
    print_conflict(input->model);
}

const char *solver_names(const char *after_default) {
    static char names[256];
    names[0] = '\0';
    for (size_t k = 0; lpmap_solver_at(k); k++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s%s", k ? ", " : "",
                 lpmap_solver_at(k)->name,
                 lpmap_solver_at(k) == lpmap_default_solver() ? after_default : "");
    return names;
}

const lpmap_solver *find_solver(const char *name) {
    const lpmap_solver *solver;
    lpmap_error error;
    if (lpmap_find_solver(name, &solver, &error) != LPMAP_OK)
        complain_of(&error);
    return solver;
}
