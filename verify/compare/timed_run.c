#include "verify/compare/timed_run.h"

#include <lpmap/dual.h>

#include "base/error.h"
#include "base/stage.h"
#include "model/upper_bound.h"
#include "solvers/builtin.h"
#include "verify/external/launch.h"
#include "verify/external/trace.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

/* Beyond twice the time limit, for the last iteration to end. */
#define GRACE_SECONDS 5.0

typedef struct timing {
    const lpmap_model *model; /* if NULL, the plug-in is only loaded */
    const lpmap_subject *subject;
    lpmap_solve_options options;
    timed_run *run;
    stage clock;
} timing;

static bool note_progress(void *context, const lpmap_progress *progress) {
    timing *job = context;
    curve_add(&job->run->line, (lpmap_curve_point){stage_seconds(&job->clock), progress->iteration,
                                                   progress->bound, progress->energy});
    return true;
}

/* On the way, a solver with few digits reports estimates. Its last bound is the true one. */
static void cap_estimates(curve *line, double bound) {
    for (size_t k = 0; k < line->count; k++)
        line->points[k].bound = fmin(line->points[k].bound, bound);
}

static void note_solution(timing *job, const lpmap_solver *solver, const lpmap_solution *solution) {
    timed_run *run = job->run;
    const double seconds = stage_seconds(&job->clock);
    if (solver_is_builtin(solver) && solver->traits.precision > 0)
        cap_estimates(&run->line, solution->bound);
    curve_add(&run->line, (lpmap_curve_point){seconds, solution->iterations, solution->bound,
                                              solution->energy});
    run->stop = solution->stop;
    run->has_labeling = solution->labeling != NULL;
    if (solution->labeling)
        memcpy(run->labeling, solution->labeling,
               job->model->variable_count * sizeof *run->labeling);
    if (!solution->phi ||
        lpmap_dual_bound(job->model, solution->phi, &run->last_dual, NULL) != LPMAP_OK)
        run->last_dual = NAN;
}

static lpmap_status solve(timing *job, const lpmap_solver *solver, lpmap_error *error) {
    const lpmap_model costs = without_upper_bound(job->model);
    job->options.monitor = (lpmap_monitor){note_progress, job};
    job->options.discard_phi = solver_is_builtin(solver);
    lpmap_solution solution;
    job->clock = stage_begin("run", 0, (lpmap_monitor){0});
    TRY(lpmap_solve(&costs, solver, &job->options, &solution, error));
    note_solution(job, solver, &solution);
    lpmap_solution_free(&solution);
    return LPMAP_OK;
}

static lpmap_status load_and_solve(timing *job, lpmap_error *error) {
    const char *path = job->subject->plugin;
    lpmap_solver loaded = {0};
    void *library;
    const char *fault = path ? load_plugin(path, &loaded, &library) : NULL;
    if (fault)
        return FAIL(error, LPMAP_ERROR_SYSTEM, "%s: cannot load the plug-in: %s", path, fault);
    const lpmap_solver *solver = path ? &loaded : job->subject->solver;
    snprintf(job->run->name, sizeof job->run->name, "%s", solver->name);
    job->run->traits = merged_traits(job->subject->traits, solver->traits);
    return job->model ? solve(job, solver, error) : LPMAP_OK;
}

static int run_in_child(void *context) {
    timing *job = context;
    timed_run *run = job->run;
    run->ending = load_and_solve(job, &run->error) == LPMAP_OK ? RUN_ENDED : RUN_REFUSED;
    return 0;
}

/* A faulty solver may have written anywhere in its process. */
static void make_safe(timed_run *run, size_t bytes) {
    run->bytes = bytes;
    run->name[sizeof run->name - 1] = run->error.message[sizeof run->error.message - 1] = '\0';
    if (run->line.count > CURVE_CAPACITY || run->ending > RUN_ENDED ||
        run->stop > LPMAP_STOP_BOUND_REACHED)
        *run = (timed_run){.bytes = bytes};
}

static void describe_crash(const child *process, timed_run *run) {
    enum { SHOWN = 500 };
    char ending[128];
    const size_t length = process->error_length;
    describe_ending(process->wait_status, ending, sizeof ending);
    error_set(&run->error, LPMAP_ERROR_INPUT, "the solver %s%s%s", ending,
              length > 0 ? "; its standard error ends:\n" : "",
              process->error_tail + length - min_size(length, SHOWN));
}

static lpmap_status supervise_run(timing *job, size_t bytes, lpmap_error *error) {
    child process;
    TRY(child_start(&process, run_in_child, job, NULL, error));
    stage waiting =
        stage_begin("run", 2 * job->options.time_limit + GRACE_SECONDS, job->options.monitor);
    while (!child_has_ended(&process) && stage_continues(&waiting))
        continue;
    child_stop(&process);
    make_safe(job->run, bytes);
    if (job->run->ending == RUN_CRASHED && !process.has_ended)
        job->run->ending = RUN_OVERDUE;
    else if (job->run->ending == RUN_CRASHED)
        describe_crash(&process, job->run);
    return LPMAP_OK;
}

lpmap_status time_solver(const lpmap_model *model, const lpmap_subject *subject,
                         const lpmap_solve_options *options, timed_run **run, lpmap_error *error) {
    const size_t bytes = sizeof **run + (model ? model->variable_count : 0) * sizeof(size_t);
    void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *run = NULL;
    if (shared == MAP_FAILED)
        return FAIL_MEMORY(error);
    timing job = {model, subject, *options, .run = shared};
    const lpmap_status status = supervise_run(&job, bytes, error);
    if (status == LPMAP_OK)
        *run = shared;
    else
        munmap(shared, bytes);
    return status;
}

void timed_run_free(timed_run *run) {
    if (run)
        munmap(run, run->bytes);
}

lpmap_status check_plugin(const char *path, lpmap_error *error) {
    timed_run *run;
    TRY(time_solver(NULL, &(lpmap_subject){.plugin = path}, &(lpmap_solve_options){.time_limit = 1},
                    &run, error));
    const lpmap_status status = run->ending == RUN_REFUSED
                                    ? FAIL(error, LPMAP_ERROR_INPUT, "%s", run->error.message)
                                    : LPMAP_OK;
    timed_run_free(run);
    return status;
}
