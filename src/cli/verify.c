#include "cli/report.h"

#define DEFAULT_LP_SECONDS 60.0

typedef struct verify_request {
    text_list names;
    const lpmap_solver *solvers[MAX_REPEATS];
    size_t count;
    lpmap_solve_options solving;
    lpmap_lp_options lp;
    double time_limit;
} verify_request;

exit_code report_exit_code(const verify_report *report) {
    exit_code code = report->truth.lp.status == LPMAP_LP_LIMIT ? EXIT_LIMIT : EXIT_DONE;
    for (size_t k = 0; k < report->count; k++) {
        if (report->solvers[k].verdict.violation_count > 0)
            return EXIT_CHECK_FAILED;
        if (!report->solvers[k].verdict.complete)
            code = EXIT_LIMIT;
    }
    return code;
}

static const char *refusal(const lpmap_solver *solver, const lpmap_model *model) {
    return solver->refuses ? solver->refuses(model) : NULL;
}

/* Before the LP, so that a wrong call is refused at once. */
static bool choose_solvers(verify_request *request, const lpmap_model *model) {
    for (size_t k = 0; k < request->names.count; k++) {
        const lpmap_solver *solver = find_solver(request->names.items[k]);
        if (solver && refusal(solver, model))
            complain("%s cannot take this model: %s", solver->name, refusal(solver, model));
        if (!solver || refusal(solver, model))
            return false;
        request->solvers[request->count++] = solver;
    }
    for (size_t k = 0; request->names.count == 0 && lpmap_solver_at(k); k++) {
        const lpmap_solver *solver = lpmap_solver_at(k);
        if (solver != lpmap_solver_named("brute") && !refusal(solver, model))
            request->solvers[request->count++] = solver;
    }
    return true;
}

static lpmap_status judge_all(verify_request *request, verify_report *report, lpmap_error *error) {
    const lpmap_model *model = report->input->model;
    request->lp.monitor = request->solving.monitor = begin_progress();
    request->lp.time_limit = request->time_limit > 0 ? request->time_limit : DEFAULT_LP_SECONDS;
    request->solving.time_limit = request->time_limit / (double)request->count;
    lpmap_status status = lpmap_find_truth(model, &request->lp, &report->truth, error);
    while (status == LPMAP_OK && report->count < request->count) {
        const lpmap_solver *solver = request->solvers[report->count];
        judged_solver *judged = &report->solvers[report->count++];
        judged->name = solver->name;
        status =
            lpmap_verify(model, &report->truth, solver, &request->solving, &judged->verdict, error);
    }
    end_progress();
    return status;
}

static exit_code verify(const model_input *input, verify_request *request) {
    if (!choose_solvers(request, input->model))
        return EXIT_BAD_INPUT;
    verify_report report = {.input = input, .kernels = request->solving.kernels};
    lpmap_error error;
    exit_code code;
    if (judge_all(request, &report, &error) != LPMAP_OK) {
        code = complain_of(&error);
    } else if (input->json) {
        code = print_json(report_as_json(&report), report_exit_code(&report));
    } else {
        print_report(&report);
        code = report_exit_code(&report);
    }
    for (size_t k = 0; k < report.count; k++)
        lpmap_verdict_free(&report.solvers[k].verdict);
    lpmap_truth_free(&report.truth);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    verify_request request = {.solving.kernels = lpmap_kernels_at(0)};
    const option own[] = {
        {"solver", "NAME", "a built-in solver; may be repeated", .list = &request.names},
        {"iterations", "N", "at most N for each solver (default: 2000, fewer on a large model)",
         .count = &request.solving.iterations, .least = 1, .most = 1e15},
        {"time-limit", "S", "S seconds for the LP (default 60), and S for all solvers together",
         .number = &request.time_limit, .least = 1e-9, .most = 1e9},
        {"exact", NULL, "finish the LP in rational arithmetic", .flag = &request.lp.exact},
        {"kernels", "NAME", "portable, avx2 or avx512 (default: the widest there is)",
         .text = &request.solving.kernels},
        {0}};
    model_input input;
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    code = verify(&input, &request);
    lpmap_model_free(input.model);
    return code;
}

const command verify_command = {
    "verify", "MODEL", "Check solvers, step by step, against the LP",
    "With no solver named, it checks every built-in one that suits the model. A loose LP and\n"
    "a stalled or unconverged solver are outcomes, not failures.",
    run};
