#include "cli/json.h"
#include "cli/subjects.h"

#include <float.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *as_json(const model_input *input, const lpmap_solver *solver,
                       const lpmap_solution *solution) {
    return JSON_OBJECT({"solver", json_text(solver->name)}, {"bound", json_number(solution->bound)},
                       {"energy", json_number(solution->energy)},
                       {"labeling", json_labeling(input->model, solution->labeling)},
                       {"iterations", json_size(solution->iterations)},
                       {"seconds", json_number(solution->seconds)},
                       {"stop", json_text(lpmap_stop_name(solution->stop))},
                       {"kernels", json_text(solution->kernels)},
                       {"values", json_text(values_name(input->notes.values))});
}

static void print_text(const model_input *input, const lpmap_solver *solver,
                       const lpmap_solution *solution) {
    static const char *const endings[] = {
        [LPMAP_STOP_GAP_CLOSED] = "the gap closed, so the labeling is optimal",
        [LPMAP_STOP_STALLED] = "at a fixed point; 'lpmap verify' tells whether it is the LP's",
        [LPMAP_STOP_ITERATIONS] = "the iteration limit was reached",
        [LPMAP_STOP_TIME] = "the time limit was reached",
        [LPMAP_STOP_INTERRUPTED] = "interrupted",
        [LPMAP_STOP_FINISHED] = "the bound had all but stopped rising",
        [LPMAP_STOP_BOUND_REACHED] = "the bound that was asked for was reached"};
    const lpmap_summary summary = lpmap_summarize(input->model);
    print_model_heading(input, &summary);
    print_field("solver", "%s: %zu iteration%s in %.3f s, on %s kernels", solver->name,
                solution->iterations, plural(solution->iterations), solution->seconds,
                solution->kernels);
    const bool is_closed = solution->stop == LPMAP_STOP_GAP_CLOSED;
    const int digits = is_closed ? 12 : lpmap_digits_apart(solution->bound, solution->energy, 12);
    print_field("bound", "%.*g", digits, solution->bound);
    print_field("energy", "%.*g", digits, solution->energy);
    print_objective(input->model, solution->energy);
    if (isfinite(solution->bound))
        print_field("gap", "%.3g", is_closed ? 0 : solution->energy - solution->bound);
    if (solution->stop == LPMAP_STOP_INFEASIBLE)
        print_field("ended", "infeasible: %s", why_infeasible(input->model));
    else
        print_field("ended", "%s", endings[solution->stop]);
    if (solution->labeling)
        print_labeling(input->model, solution->labeling);
}

/* Each is NULL or a path. */
typedef struct solve_files {
    const char *trace, *labeling, *png, *phi, *warm_start;
} solve_files;

/* Asked before the work, which a refusal afterwards would waste. */
static bool can_draw(const lpmap_model *model, const char *png) {
    size_t rows, columns;
    lpmap_error error;
    if (is_standard_output(png))
        complain("--write-png needs a file, since the result goes to standard output");
    else if (lpmap_grid_shape(model, &rows, &columns, &error) != LPMAP_OK)
        complain("--write-png: %s", error.message);
    else
        return true;
    return false;
}

static bool is_finished(const lpmap_solution *solution) {
    return solution->stop != LPMAP_STOP_TIME && solution->stop != LPMAP_STOP_INTERRUPTED;
}

static exit_code save(labeling_writer *write, const lpmap_model *model,
                      const lpmap_solution *solution, const char *path, exit_code code) {
    return save_labeling(write, model, solution->labeling, is_finished(solution), path, code);
}

static bool read_phi(const lpmap_model *model, const char *path, double **phi, lpmap_error *error) {
    *phi = calloc(lpmap_phi_size(model) + 1, sizeof **phi);
    *error = (lpmap_error){LPMAP_ERROR_MEMORY, "out of memory"};
    return *phi && lpmap_read_phi(model, path, *phi, error) == LPMAP_OK;
}

/* A file that holds a phi of this model with a lower bound is no loss. */
static bool raises_bound_of(const output_place *place, const lpmap_model *model, double bound) {
    if (strcmp(place->asked, place->beside.text) == 0)
        return true;
    double *old, old_bound;
    const bool raises = read_phi(model, place->asked, &old, &(lpmap_error){0}) &&
                        lpmap_dual_bound(model, old, &old_bound, NULL) == LPMAP_OK &&
                        bound > old_bound;
    free(old);
    return raises;
}

static exit_code save_phi(const lpmap_model *model, const lpmap_solution *solution,
                          const char *path, exit_code code) {
    const output_place place = plan_output(path);
    const bool replaces = is_finished(solution) || raises_bound_of(&place, model, solution->bound);
    lpmap_error error;
    return lpmap_write_phi(model, solution->phi, settle_output(&place, replaces), &error) ==
                   LPMAP_OK
               ? code
               : complain_of(&error);
}

static exit_code report(const model_input *input, const lpmap_solver *solver, solve_files files,
                        const lpmap_solution *solution) {
    exit_code code = is_finished(solution) ? EXIT_DONE : EXIT_LIMIT;
    if (solution->stop == LPMAP_STOP_INFEASIBLE)
        doubt_infeasible(input);
    if (files.labeling)
        code = save(lpmap_write_labeling, input->model, solution, files.labeling, code);
    if (files.png)
        code = save(lpmap_write_labeling_png, input->model, solution, files.png, code);
    if (files.phi)
        code = save_phi(input->model, solution, files.phi, code);
    if (input->json)
        return print_model_json(input,
                                json_with_answer(as_json(input, solver, solution), input->model,
                                                 solution->energy, solution->labeling),
                                code);
    if (!is_standard_output(files.trace) && !is_standard_output(files.labeling) &&
        !is_standard_output(files.phi))
        print_text(input, solver, solution);
    return code;
}

static exit_code solve(const model_input *input, const lpmap_solver *solver, solve_files files,
                       lpmap_solve_options options) {
    const output_place trace = plan_output(files.trace);
    options.discard_phi = !files.phi;
    options.ignore_stall = options.iterations > 0;
    if (options.iterations == 0 && options.time_limit > 0)
        options.iterations = SIZE_MAX;
    options.monitor = begin_progress();
    lpmap_solution solution;
    lpmap_error error;
    const lpmap_status status =
        files.trace
            ? lpmap_solve_with_trace(input->model, solver, &options, files.trace, &solution, &error)
            : lpmap_solve(input->model, solver, &options, &solution, &error);
    if (status != LPMAP_OK)
        return complain_of(&error);
    end_progress();
    settle_output(&trace, is_finished(&solution));
    const exit_code code = report(input, solver, files, &solution);
    lpmap_solution_free(&solution);
    return code;
}

static exit_code prepare_and_solve(const model_input *input, const lpmap_solver *solver,
                                   solve_files files, lpmap_solve_options options) {
    if (!solver || (files.png && !can_draw(input->model, files.png)))
        return EXIT_BAD_INPUT;
    if ((files.phi || files.warm_start) && (solver->has_regions || solver->traits.tighter))
        return complain("the bound of %s is not that of a phi alone, so it takes neither "
                        "--write-phi nor --warm-start",
                        solver->name);
    double *warm_start = NULL;
    lpmap_error error;
    const bool is_ready =
        !files.warm_start || read_phi(input->model, files.warm_start, &warm_start, &error);
    options.warm_start = warm_start;
    const exit_code code = is_ready ? solve(input, solver, files, options) : complain_of(&error);
    free(warm_start);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    const char *name = lpmap_default_solver()->name;
    solve_files files = {0};
    lpmap_solve_options options = {0};
    bool single = false;
    double until_bound = NAN;
    const option own[] = {
        {"solver", "NAME", solver_names(" (default)"), .text = &name},
        {"iterations", "N", "run exactly N, unless the gap closes", .count = &options.iterations,
         .least = 1, .most = 1e15},
        {"time-limit", "S", "stop after S seconds, with exit status 3",
         .number = &options.time_limit, .least = 1e-9, .most = 1e9},
        {"until-bound", "B", "stop once the bound is B or more", .number = &until_bound,
         .least = -DBL_MAX, .most = DBL_MAX},
        {"single", NULL, "trws with messages of 32 or 16 bits; the bound stays a true one",
         .flag = &single},
        no_local_search_option(&options.no_local_search),
        {"warm-start", "FILE", "start from a saved phi, or from the last one of any trace",
         .text = &files.warm_start},
        {"threads", "N", "for trws on a large pairwise model (default: 1); same results",
         .count = &options.threads, .least = 1, .most = 1024},
        {"kernels", "NAME", "portable, avx2 or avx512 (default: the widest there is)",
         .text = &options.kernels},
        {"write-trace", "FILE", "save every step; - prints the trace in place of the result",
         .output = &files.trace},
        {"write-phi", "FILE", "save the last phi, as a trace of one step", .output = &files.phi},
        {"write-labeling", "FILE", "save the labeling: as a UAI result in FILE.MPE, else as .sol",
         .output = &files.labeling},
        {"write-png", "FILE", "save the labeling of a grid as a grey picture",
         .output = &files.png},
        {0}};
    /* Else glibc recycles the reader's blocks, and clears room that a lean run never touches. */
    mallopt(M_MMAP_THRESHOLD, 1 << 18);
    model_input input = {0};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    const lpmap_solver *solver = find_solver(name);
    if (solver && single)
        solver = in_single_precision(solver, input.model);
    options.until_bound = isnan(until_bound) ? NULL : &until_bound;
    return close_model(&input, prepare_and_solve(&input, solver, files, options));
}

const command solve_command = {
    "solve", "MODEL", "Find a lower bound and a labeling with one solver",
    "It stops on a closed gap or at a fixed point; without a limit of yours, after 2000\n"
    "iterations at most. Ctrl-C prints what is known.",
    .run = run};
