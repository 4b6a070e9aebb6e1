#include "cli/explain.h"

#include "cli/verdict.h"

#include <string.h>

enum { DEFAULT_STEPS = 20 };

typedef struct explain_request {
    subject_options given;
    lpmap_subject subjects[MAX_SUBJECTS];
    size_t count;
    bool named; /* the solvers are the user's choice */
    const char *page, *solution;
    reading_words reading;
    size_t step, steps; /* `steps` is SIZE_MAX if not given */
    size_t iterations;
    double time_limit, proof_time;
} explain_request;

static bool prints_page(const explain_request *request) {
    return is_standard_output(request->page);
}

static bool is_figure(const char *path) {
    return has_suffix(path, ".tex") || has_suffix(path, ".svg");
}

static lpmap_status write_output(const lpmap_explanation *whole, const char *title,
                                 const char *path, lpmap_error *error) {
    if (!is_figure(path))
        return lpmap_write_page(whole, title, path, error);
    return (has_suffix(path, ".svg") ? lpmap_write_svg : lpmap_write_slides)(whole, path, error);
}

static bool is_sound(const model_input *input, const explain_request *request) {
    if (readers_of_standard_input(input, &request->given) > 1)
        complain("only one of the files can be standard input");
    else if (has_suffix(request->page, ".pdf") || has_suffix(request->page, ".png"))
        complain("explain writes .html, .svg or .tex; print the page in a browser to get a PDF");
    else if (request->solution && request->named)
        complain("--solution shows an LP solver's answer, so it takes no other solver");
    else if (request->count > LPMAP_MAX_EXPLAINED_SOLVERS)
        complain("explain takes at most %zu solvers", LPMAP_MAX_EXPLAINED_SOLVERS);
    else if (request->page && request->steps != SIZE_MAX)
        complain("--steps is for the terminal; a page holds as many steps as fit");
    else if (!request->page && !request->named && (request->step || request->steps != SIZE_MAX))
        complain("--step and --steps need a solver, such as --solver trws");
    else
        return true;
    return false;
}

static size_t steps_to_print(const explain_request *request) {
    return request->steps == SIZE_MAX ? DEFAULT_STEPS : request->steps;
}

static lpmap_status work_out(const lpmap_model *model, explain_request *request, lpmap_truth *truth,
                             lpmap_explanation **whole, lpmap_error *error) {
    const lpmap_monitor monitor = begin_progress();
    /* From no starting point the simplex ends at a vertex, whose phi has few digits. */
    const lpmap_lp_options lp = {.cold = lpmap_is_tiny(model),
                                 .time_limit = request->time_limit > 0 ? request->time_limit
                                                                       : DEFAULT_LP_SECONDS,
                                 .monitor = monitor};
    if (lpmap_find_truth(model, &lp, truth, error) != LPMAP_OK)
        return error->status;
    if (request->count == 0 && (!truth->map_known || truth->lp.status == LPMAP_LP_LIMIT))
        request->subjects[request->count++] = (lpmap_subject){.solver = lpmap_default_solver()};
    const lpmap_explain_options options = {
        .solving = {.iterations = request->iterations,
                    .time_limit = request->count ? request->time_limit / (double)request->count : 0,
                    .monitor = monitor},
        .proof_seconds = request->proof_time > 0 ? request->proof_time : request->time_limit,
        .solution = request->solution,
        .reading = request->reading.text,
        .step = request->step,
        .steps = request->page ? 0 : steps_to_print(request)};
    return lpmap_explain(model, truth, request->subjects, request->count, &options, whole, error);
}

static void print_solver(const lpmap_explanation *whole, const explain_request *request, size_t k) {
    const lpmap_account *ending = &whole->histories[k].ending;
    print_steps(whole, k, request->step ? request->step : 1, steps_to_print(request));
    if (lpmap_is_tiny(whole->model))
        print_tables(whole, ending, whole->verdicts[k].name);
    print_account(whole->model, ending);
    print_violations(&whole->verdicts[k]);
}

static void print_overview(const lpmap_explanation *whole, bool with_tables) {
    if (with_tables && lpmap_is_tiny(whole->model)) {
        print_tables(whole, &whole->best, whole->phi_source);
    } else {
        if (whole->mu && whole->fractional == 0)
            print_field("mu", "integral");
        else if (whole->truth->lp.status == LPMAP_LP_OPTIMAL)
            print_field("mu", "fractional at %zu variable%s", whole->fractional,
                        plural(whole->fractional));
        if (whole->phi_source)
            print_field("phi", "from %s", whole->phi_source);
    }
    print_account(whole->model, &whole->best);
    if (whole->solution_report[0])
        puts(whole->solution_report);
    for (size_t k = 0; k < whole->count; k++)
        print_violations(&whole->verdicts[k]);
}

static void print_text(const model_input *input, const explain_request *request,
                       const lpmap_explanation *whole) {
    print_model_heading(input, &whole->truth->summary);
    if (whole->truth->lp.status != LPMAP_LP_LIMIT)
        print_field("LP by", "%s", lpmap_lp_source(&whole->truth->lp));
    if (request->page || !request->named)
        print_overview(whole, !request->page);
    else
        for (size_t k = 0; k < whole->count; k++)
            print_solver(whole, request, k);
    if (request->page)
        printf("wrote %s\n", request->page);
    else if (!lpmap_is_tiny(whole->model))
        puts("The model is too large for its tables to be printed; -o FILE.html draws it.");
}

static json_t *as_json(const verify_report *report, const lpmap_explanation *whole,
                       const char *page) {
    const lpmap_account *best = &whole->best;
    const lpmap_chain *chain = &best->chain;
    json_t *account =
        JSON_OBJECT({"bound", json_number(chain->bound)}, {"lp", json_number(chain->lp)},
                    {"map", json_number(chain->map)}, {"energy", json_number(chain->energy)},
                    {"dual_gap", json_number(chain->dual_gap)},
                    {"integrality_gap", json_number(chain->integrality_gap)},
                    {"rounding_gap", json_number(chain->rounding_gap)},
                    {"labeling", json_labeling(whole->model, best->labeling)},
                    {"optimal", json_boolean(best->optimal)},
                    {"slack", json_gap(whole->model, NULL, &best->gap)},
                    {"conclusion", json_text(best->conclusion)});
    json_t *object = report_as_json(report);
    if (whole->solution_report[0])
        object = json_with_key(json_with_key(object, "solution", json_text(whole->solution_report)),
                               "passed", json_boolean(!whole->solution_fails));
    return json_with_key(json_with_key(object, "best", account), "path", json_text(page));
}

static bool is_finished(const lpmap_explanation *whole) {
    bool finished = !was_interrupted() && whole->truth->lp.status != LPMAP_LP_LIMIT;
    for (size_t k = 0; k < whole->count; k++)
        finished &= whole->verdicts[k].claims[LPMAP_CHECK_RUNS].need != LPMAP_NEEDS_TIME;
    return finished;
}

static exit_code present(const model_input *input, const explain_request *request,
                         lpmap_explanation *whole) {
    const verify_report report = {.input = input,
                                  .kernels = lpmap_kernels_at(0),
                                  .truth = *whole->truth,
                                  .verdicts = whole->verdicts,
                                  .count = whole->count};
    const char *slash = strrchr(input->path, '/');
    const char *title = strcmp(input->path, "-") == 0 ? NULL : slash ? slash + 1 : input->path;
    const output_place place = plan_output(request->page);
    explain_request settled = *request;
    settled.page = settle_output(&place, is_finished(whole));
    request = &settled;
    lpmap_error error;
    if (request->page && write_output(whole, title, request->page, &error) != LPMAP_OK)
        return complain_of(&error);
    const exit_code code = whole->solution_fails ? EXIT_CHECK_FAILED : report_exit_code(&report);
    if (input->json)
        return print_model_json(input, as_json(&report, whole, request->page), code);
    if (!prints_page(request))
        print_text(input, request, whole);
    return code;
}

static exit_code explain(const model_input *input, explain_request *request) {
    if (!choose_subjects(&request->given, input->model, request->subjects, &request->count))
        return EXIT_BAD_INPUT;
    request->named = request->count > 0;
    request->reading = describe_reading(input);
    if (request->page && !request->named && !request->solution && !is_figure(request->page))
        request->count = list_suitable_solvers(&request->given, input->model, request->subjects);
    if (!is_sound(input, request))
        return EXIT_BAD_INPUT;
    lpmap_truth truth;
    lpmap_explanation *whole = NULL;
    lpmap_error error;
    const lpmap_status status = work_out(input->model, request, &truth, &whole, &error);
    end_progress();
    const exit_code code =
        whole && status == LPMAP_OK ? present(input, request, whole) : complain_of(&error);
    lpmap_explanation_free(whole);
    lpmap_truth_free(&truth);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    explain_request request = {.steps = SIZE_MAX};
    init_subject_options(&request.given);
    const option own[] = {
        {"output", "FILE", "an offline .html page, the graph as .svg, or .tex for slides", 'o',
         .output = &request.page},
        {.more = request.given.table},
        {"trace", "FILE", "a saved trace", .list = &request.given.traces},
        {"solution", "FILE", "check and show what glpsol, Clp or HiGHS wrote for the exported LP",
         .text = &request.solution},
        {"step", "N", "start at step N, or open the page there (default: a failure, else 1)",
         .count = &request.step, .least = 1, .most = 1e15},
        {"steps", "N", "print N steps of each solver (default 20)", .count = &request.steps,
         .most = (double)LPMAP_MAX_EXPLAINED_STEPS},
        {"iterations", "N", "as for verify", .count = &request.iterations, .least = 1,
         .most = 1e15},
        {"time-limit", "S", "as for verify", .number = &request.time_limit, .least = 1e-9,
         .most = 1e9},
        proof_time_option(&request.proof_time),
        {0}};
    model_input input = {0};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    return close_model(&input, explain(&input, &request));
}

const command explain_command = {
    "explain", "MODEL", "Show why a labeling is optimal, or where the gap comes from",
    "For a tiny model it prints the costs, mu, phi and the reparametrized tables. With a solver "
    "it\n"
    "goes step by step. A page has the graph, a plot and a slider over the steps; with no solver\n"
    "named, it shows every built-in one that suits the model.",
    .run = run};
