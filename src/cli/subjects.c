#include "cli/subjects.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void init_subject_options(subject_options *given) {
    static const char *const monotone[] = {"yes", "no", NULL}, *const relaxations[] = {
                                                                   "local", "tighter", NULL};
    *given = (subject_options){
        .values = -1,
        .table = {
            {"solver", "NAME", solver_names(""), .list = &given->names},
            {"plugin", "FILE", "a shared object with LPMAP_PLUGIN(solver)",
             .list = &given->plugins},
            {"exec", "'COMMAND {}'", "a program that reads the model {} and prints a trace",
             .list = &given->commands},
            {"exec-values", NULL, "what the entries of that model file are (default cost)",
             .choice = &given->values, .choices = value_names},
            {"monotone", NULL, "no: the solver's bound may fall", .choice = &given->monotone,
             .choices = monotone},
            {"relaxation", NULL, "tighter: its bound is held to MAP, not to the LP",
             .choice = &given->relaxation, .choices = relaxations},
            {"precision", "P", "its relative accuracy, such as 1e-6 for single precision",
             .number = &given->precision, .most = LPMAP_MAX_PRECISION},
            {"require", "WHAT", "reaches-lp[=PART], optimal[=KIND] or no-worse-than=SOLVER",
             .list = &given->requirements},
        }};
}

option proof_time_option(double *seconds) {
    option row = {"proof-time", "S",
                  "for the prover, if a claim needs MAP (default: --time-limit, or 10)",
                  .least = 1e-9, .most = 1e9};
    row.number = seconds;
    return row;
}

option no_local_search_option(bool *flag) {
    option row = {"no-local-search", NULL,
                  .help = "keep the solver's own labeling, or its plain rounding"};
    row.flag = flag;
    return row;
}

static lpmap_subject declared_subject(const subject_options *given) {
    return (lpmap_subject){
        .command_values = values_at(given->values),
        .traits = {given->monotone == 1, given->relaxation == 1, given->precision},
        .required = given->required};
}

/* Now, so that a mistyped name does not wait for the LP. */
static bool all_readable(const text_list *paths) {
    for (size_t k = 0; k < paths->count; k++)
        if (strcmp(paths->items[k], "-") != 0 && access(paths->items[k], R_OK) != 0) {
            complain("%s: cannot open: %s", paths->items[k], strerror(errno));
            return false;
        }
    return true;
}

static lpmap_subject *add_subject(const subject_options *given, lpmap_subject *subjects,
                                  size_t *count) {
    subjects[*count] = declared_subject(given);
    return &subjects[(*count)++];
}

bool list_subjects(subject_options *given, lpmap_subject *subjects, size_t *count) {
    lpmap_error error;
    *count = 0;
    for (size_t k = 0; k < given->requirements.count; k++)
        if (lpmap_parse_requirement(given->requirements.items[k], &given->required, &error) !=
            LPMAP_OK) {
            complain_of(&error);
            return false;
        }
    for (size_t k = 0; k < given->names.count; k++) {
        const lpmap_solver *solver = find_solver(given->names.items[k]);
        if (!solver)
            return false;
        add_subject(given, subjects, count)->solver = solver;
    }
    for (size_t k = 0; k < given->plugins.count; k++)
        add_subject(given, subjects, count)->plugin = given->plugins.items[k];
    for (size_t k = 0; k < given->commands.count; k++)
        add_subject(given, subjects, count)->command = given->commands.items[k];
    for (size_t k = 0; k < given->traces.count; k++)
        add_subject(given, subjects, count)->trace = given->traces.items[k];
    return all_readable(&given->plugins) && all_readable(&given->traces);
}

static const char *refusal(const lpmap_solver *solver, const lpmap_model *model) {
    return solver && solver->refuses ? solver->refuses(model) : NULL;
}

bool choose_subjects(subject_options *given, const lpmap_model *model, lpmap_subject *subjects,
                     size_t *count) {
    if (!list_subjects(given, subjects, count))
        return false;
    for (size_t k = 0; k < *count; k++) {
        const lpmap_solver *solver = subjects[k].solver;
        if (refusal(solver, model)) {
            complain("%s cannot take this model: %s", solver->name, refusal(solver, model));
            return false;
        }
    }
    return true;
}

size_t list_suitable_solvers(const subject_options *given, const lpmap_model *model,
                             lpmap_subject *subjects) {
    size_t count = 0;
    for (size_t k = 0; lpmap_solver_at(k); k++) {
        const lpmap_solver *solver = lpmap_solver_at(k);
        if (!solver->runs_on_request && !refusal(solver, model))
            add_subject(given, subjects, &count)->solver = solver;
    }
    return count;
}

size_t count_dashes(const text_list *paths) {
    size_t count = 0;
    for (size_t k = 0; k < paths->count; k++)
        count += strcmp(paths->items[k], "-") == 0;
    return count;
}

size_t readers_of_standard_input(const model_input *input, const subject_options *given) {
    size_t count = strcmp(input->path, "-") == 0;
    count += input->evidence && strcmp(input->evidence, "-") == 0;
    return count + count_dashes(&given->traces);
}

const lpmap_solver *in_single_precision(const lpmap_solver *solver, const lpmap_model *model) {
    const char *obstacle = model ? refusal(solver->single, model) : NULL;
    if (solver->single && !obstacle)
        return solver->single;
    if (solver->traits.precision == 0)
        complain("note: %s runs in doubles, since %s", solver->name,
                 obstacle ? obstacle : "it has no form in single precision");
    return solver;
}
