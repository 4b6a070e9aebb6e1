#include "cli/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct verify_request {
    subject_options given;
    lpmap_subject subjects[MAX_SUBJECTS];
    size_t count;
    text_list labelings;
    lpmap_solve_options solving;
    lpmap_lp_options lp;
    double time_limit, proof_time;
    size_t jobs;
    bool single;
} verify_request;

exit_code report_exit_code(const verify_report *report) {
    exit_code code = report->truth.lp.status == LPMAP_LP_LIMIT ? EXIT_LIMIT : EXIT_DONE;
    for (size_t k = 0; k < report->count; k++) {
        if (report->verdicts[k].violation_count > 0)
            return EXIT_CHECK_FAILED;
        if (!report->verdicts[k].complete)
            code = EXIT_LIMIT;
    }
    for (size_t k = 0; k < report->answer_count; k++)
        if (report->answers[k].assessment.quality == LPMAP_QUALITY_FORBIDDEN)
            return EXIT_CHECK_FAILED;
    return code;
}

/* A plug-in would meet a wrong name in its own process, and be blamed for it. */
static bool has_kernels(const char *name) {
    for (size_t k = 0; lpmap_kernels_at(k); k++)
        if (strcmp(lpmap_kernels_at(k), name) == 0)
            return true;
    complain("this processor has no kernels named '%s'", name);
    return false;
}

/* Before the LP, so that a bad file is refused at once. */
static lpmap_status read_answers(const text_list *paths, verify_report *report,
                                 lpmap_error *error) {
    const lpmap_model *model = report->input->model;
    for (size_t k = 0; k < paths->count; k++) {
        judged_answer *answer = &report->answers[report->answer_count++];
        answer->path = paths->items[k];
        answer->labeling = calloc(lpmap_variable_count(model) + 1, sizeof *answer->labeling);
        if (!answer->labeling) {
            *error = (lpmap_error){LPMAP_ERROR_MEMORY, "out of memory"};
            return error->status;
        }
        size_t solutions;
        if (lpmap_read_labeling(model, answer->path, answer->labeling, &solutions, error) !=
            LPMAP_OK)
            return error->status;
        if (solutions > 1)
            complain("warning: %s holds %zu solutions; the last is judged", answer->path,
                     solutions);
    }
    return LPMAP_OK;
}

static lpmap_status pool_evidence(const verify_request *request, verify_report *report,
                                  lpmap_error *error) {
    const lpmap_model *model = report->input->model;
    const size_t *labelings[MAX_REPEATS];
    for (size_t k = 0; k < report->answer_count; k++)
        labelings[k] = report->answers[k].labeling;
    const lpmap_evidence_options options = {
        .labelings = labelings,
        .labeling_count = report->answer_count,
        .proof_seconds = request->proof_time > 0 ? request->proof_time : request->time_limit,
        .monitor = request->solving.monitor};
    lpmap_status status = lpmap_pool_evidence(model, &report->truth, report->verdicts,
                                              report->count, &options, error);
    for (size_t k = 0; status == LPMAP_OK && k < report->answer_count; k++)
        status = lpmap_assess_labeling(model, &report->truth, labelings[k],
                                       &report->answers[k].assessment, error);
    return status;
}

static lpmap_status judge_all(verify_request *request, verify_report *report, lpmap_error *error) {
    request->lp.monitor = request->solving.monitor = begin_progress();
    request->lp.time_limit = request->time_limit > 0 ? request->time_limit : DEFAULT_LP_SECONDS;
    request->solving.time_limit = request->time_limit;
    const lpmap_verify_options options = {request->lp, request->solving, request->jobs};
    lpmap_status status = lpmap_verify_all(report->input->model, request->subjects, request->count,
                                           &options, &report->truth, report->verdicts, error);
    report->count = request->count;
    if (status == LPMAP_OK)
        status = pool_evidence(request, report, error);
    end_progress();
    if (status == LPMAP_OK && lpmap_has_no_solution(report->input->model, &report->truth))
        doubt_infeasible(report->input);
    return status;
}

static exit_code verify(const model_input *input, verify_request *request) {
    if (readers_of_standard_input(input, &request->given) + count_dashes(&request->labelings) > 1)
        return complain("only one of the files can be standard input");
    if (!has_kernels(request->solving.kernels) ||
        !choose_subjects(&request->given, input->model, request->subjects, &request->count))
        return EXIT_BAD_INPUT;
    if (request->count == 0 && request->labelings.count == 0)
        request->count = list_suitable_solvers(&request->given, input->model, request->subjects);
    for (lpmap_subject *at = request->subjects; at < request->subjects + request->count; at++)
        if (request->single && at->solver)
            at->solver = in_single_precision(at->solver, input->model);
    verify_report report = {.input = input, .kernels = request->solving.kernels};
    lpmap_error error;
    exit_code code;
    report.verdicts = calloc(MAX_SUBJECTS, sizeof *report.verdicts);
    if (!report.verdicts) {
        code = complain("out of memory");
    } else if (read_answers(&request->labelings, &report, &error) != LPMAP_OK ||
               judge_all(request, &report, &error) != LPMAP_OK) {
        code = complain_of(&error);
    } else if (input->json) {
        code = print_model_json(input, report_as_json(&report), report_exit_code(&report));
    } else {
        print_report(&report);
        code = report_exit_code(&report);
    }
    for (size_t k = 0; k < report.count; k++)
        lpmap_verdict_free(&report.verdicts[k]);
    free(report.verdicts);
    for (size_t k = 0; k < report.answer_count; k++)
        free(report.answers[k].labeling);
    lpmap_truth_free(&report.truth);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    verify_request request = {.solving.kernels = lpmap_kernels_at(0)};
    init_subject_options(&request.given);
    const option own[] = {
        {.more = request.given.table},
        {"trace", "FILE", "a saved trace", .list = &request.given.traces},
        {"labeling", "FILE", "another tool's answer, as .MPE or .sol", .list = &request.labelings},
        {"iterations", "N", "at most N for each solver (default: 2000, fewer on a large model)",
         .count = &request.solving.iterations, .least = 1, .most = 1e15},
        {"time-limit", "S", "S seconds for the LP (default 60), and S for all solvers together",
         .number = &request.time_limit, .least = 1e-9, .most = 1e9},
        proof_time_option(&request.proof_time),
        {"jobs", "N", "solvers at a time (default: one for each processor)", .count = &request.jobs,
         .least = 1, .most = LPMAP_MAX_JOBS},
        {"single", NULL, "judge trws as solve --single runs it", .flag = &request.single},
        no_local_search_option(&request.solving.no_local_search),
        {"exact", NULL, "finish the LP in rational arithmetic", .flag = &request.lp.exact},
        {"kernels", "NAME", "portable, avx2 or avx512 (default: the widest there is)",
         .text = &request.solving.kernels},
        {0}};
    model_input input = {0};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    return close_model(&input, verify(&input, &request));
}

const command verify_command = {
    "verify", "MODEL", "Check solvers, step by step, against the LP",
    "Name any number of solvers and labelings; with none, it checks the built-in solvers of the\n"
    "local LP that suit the model. A loose LP, a stalled or unconverged solver and a suboptimal\n"
    "labeling are outcomes, and fail only by --require. A forbidden labeling fails.\n"
    "Exit status: 0 every claim is confirmed, 1 one is refuted, 3 one is undecided.",
    .run = run};
