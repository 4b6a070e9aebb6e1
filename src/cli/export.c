#include "cli/json.h"
#include "cli/subjects.h"

#include <string.h>

/* In the order of lpmap_export_format, after LPMAP_EXPORT_AUTO. */
static const char *const export_formats[] = {"lp", "mps", "mod", "tex", NULL};
static const char *const problem_names[] = {"primal", "dual", "integer"};
static const char *const polytope_names[] = {"local", "marginal", NULL};

static exit_code report(const model_input *input, const char *path,
                        const lpmap_export_options *options, const lpmap_export_notes *notes) {
    static const char *const readers[] = {"glpsol --lp", "glpsol --freemps", "glpsol --math",
                                          "pdflatex"};
    const size_t format = notes->format - LPMAP_EXPORT_LP;
    if (notes->format == LPMAP_EXPORT_MPS && options->problem == LPMAP_EXPORT_DUAL)
        complain("note: MPS cannot say that the dual is a maximisation, so its objective is "
                 "negated, and its optimum is minus the LP's");
    if (input->json)
        return print_json(
            JSON_OBJECT({"path", json_text(path)}, {"format", json_text(export_formats[format])},
                        {"problem", json_text(problem_names[options->problem])},
                        {"polytope", json_text(polytope_names[options->polytope])},
                        {"rows", json_size(notes->rows)}, {"columns", json_size(notes->columns)}),
            EXIT_DONE);
    if (!is_standard_output(path))
        printf("wrote %s: %zu row%s and %zu column%s, for %s\n", path, notes->rows,
               plural(notes->rows), notes->columns, plural(notes->columns), readers[format]);
    return EXIT_DONE;
}

static exit_code export_model(const model_input *input, const char *path,
                              const lpmap_export_options *options) {
    lpmap_export_notes notes;
    lpmap_error error;
    if (lpmap_export(input->model, path, options, &notes, &error) != LPMAP_OK)
        return complain_of(&error);
    return report(input, path, options, &notes);
}

/* The run is followed for its links alone, so no LP is waited for and nothing is searched. */
static exit_code export_own_lp(const model_input *input, const lpmap_subject *subject,
                               const char *path, lpmap_export_options options) {
    lpmap_truth truth;
    lpmap_verdict verdict = {0};
    lpmap_error error;
    const lpmap_solve_options solving = {.monitor = begin_progress()};
    lpmap_status status =
        lpmap_find_truth(input->model, &(lpmap_lp_options){.time_limit = 1e-9}, &truth, &error);
    truth.pooled = true;
    if (status == LPMAP_OK)
        status =
            lpmap_verify_subject(input->model, &truth, subject, &solving, NULL, &verdict, &error);
    end_progress();
    const lpmap_claim *run = &verdict.claims[LPMAP_CHECK_RUNS];
    options.links = verdict.relaxation.links;
    const exit_code code =
        status != LPMAP_OK ? complain_of(&error)
        : run->state != LPMAP_CLAIM_CONFIRMED
            ? complain("%s has not shown all its links: %s", verdict.name, run->reason)
            : export_model(input, path, &options);
    lpmap_verdict_free(&verdict);
    lpmap_truth_free(&truth);
    return code;
}

static exit_code export_chosen(const model_input *input, subject_options *given, const char *path,
                               const lpmap_export_options *options) {
    lpmap_subject subjects[MAX_SUBJECTS];
    size_t count;
    if (!path)
        return complain("export needs -o FILE, ending in .lp, .mps, .mod or .tex");
    if (strcmp(path, "-") == 0 && options->format == LPMAP_EXPORT_AUTO)
        return complain("-o - needs --to lp, mps, mod or tex");
    if (!choose_subjects(given, input->model, subjects, &count))
        return EXIT_BAD_INPUT;
    if (count > 1)
        return complain("export writes the LP of one solver's links, not of %zu", count);
    if (readers_of_standard_input(input, given) > 1)
        return complain("only one of the files can be standard input");
    return count ? export_own_lp(input, subjects, path, *options)
                 : export_model(input, path, options);
}

static exit_code run(const command *self, char **arguments) {
    const char *path = NULL;
    int format = -1, polytope = LPMAP_POLYTOPE_LOCAL;
    bool dual = false, integer = false;
    subject_options given;
    init_subject_options(&given);
    const option own[] = {
        {"output", "FILE", "CPLEX .lp, free .mps, GNU MathProg .mod or LaTeX .tex; - prints",
         .letter = 'o', .output = &path},
        {"to", NULL, "the format to write (default: by the suffix)", .choice = &format,
         .choices = export_formats},
        {"dual", NULL, "the dual, in z and phi", .flag = &dual},
        {"integer", NULL, "the integer program, whose optimum is MAP", .flag = &integer},
        {"polytope", NULL, "marginal has a column for each labeling of a tiny model",
         .choice = &polytope, .choices = polytope_names},
        {"trace", "FILE", "the LP of the links that this trace shows, in place of the local one",
         .list = &given.traces},
        {"solver", "NAME", "or that this built-in solver shows", .list = &given.names},
        {"plugin", "FILE", "or this plug-in", .list = &given.plugins},
        {"exec", "'COMMAND {}'", "or this program", .list = &given.commands},
        {0}};
    model_input input = {0};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    const lpmap_export_options options = {.format = (lpmap_export_format)(LPMAP_EXPORT_LP + format),
                                          .problem = dual      ? LPMAP_EXPORT_DUAL
                                                     : integer ? LPMAP_EXPORT_INTEGER
                                                               : LPMAP_EXPORT_PRIMAL,
                                          .polytope = (lpmap_polytope)polytope};
    code = dual && integer ? complain("the integer program has no dual; give --dual or --integer")
                           : export_chosen(&input, &given, path, &options);
    lpmap_model_free(input.model);
    return code;
}

const command export_command = {
    "export", "MODEL -o FILE", "Write the LP, its dual or the integer program for another solver",
    "The dual is a maximisation. MPS cannot say so, and there it is negated.\n"
    "LaTeX shows the primal and the dual of a tiny model side by side.",
    .run = run};
