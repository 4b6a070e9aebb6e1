#include "solvers/driver.h"

#include "base/error.h"
#include "model/slack.h"
#include "solvers/answers.h"

typedef struct driver {
    lpmap_run run;
    lpmap_solve_options options;
    stopping stop_state;
    bool rounds_itself;
    bool has_rested; /* and was told to go on */
} driver;

/* Shows the best labeling if it is new, and ends the step. */
static void report_answer(lpmap_run *run, const char *note, bool ends_iteration) {
    if (run->best_is_unreported) {
        run_report(run, (lpmap_record){.kind = LPMAP_RECORD_LABELING, .labeling = run->best});
        run_report(run, (lpmap_record){.kind = LPMAP_RECORD_ENERGY, .value = run->best_energy});
    }
    run->best_is_unreported = false;
    run->work.progress.bound = greater(run->lower, run->bound);
    run->work.progress.energy = run->best_energy;
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_STEP,
                                   .note = note,
                                   .term = LPMAP_NONE,
                                   .ends_iteration = ends_iteration});
}

static void end_iteration(driver *drive) {
    lpmap_run *run = &drive->run;
    const size_t iteration = ++run->work.progress.iteration;
    if (run->watcher.see && !run->keeps_own_books)
        for (size_t i = 0; i < run->model->variable_count; i++)
            lpmap_claim_costs(run, i, lpmap_node_costs(run, i));
    if (!run->bound_is_current && !run->keeps_own_books)
        lpmap_claim_bound(run, run_compute_bound(run));
    if (iteration == 1)
        drive->rounds_itself = run->has_labeling;
    if (!drive->rounds_itself)
        round_if_due(run);
    report_answer(run, "end of an iteration", true);
    if (iteration == 1 && run->watcher.see && !run->work.timed_out && !run->work.interrupted &&
        run->solver->is_exact_on && run->solver->is_exact_on(run->model))
        run_report(run, (lpmap_record){.kind = LPMAP_RECORD_EXACT});
}

/* After the claims of the iteration, which are about the solver's own labeling. */
static void work_on_answer(driver *drive) {
    lpmap_run *run = &drive->run;
    if (drive->options.polishes_once || run->claims_optimal || run->bound >= run->best_energy ||
        run->memory.failed || run->misuse.status != LPMAP_OK)
        return;
    improve_answer(run, drive->rounds_itself);
    if (run->best_is_unreported)
        report_answer(run, "a better labeling", false);
}

static bool is_settled(driver *drive, lpmap_stop *stop) {
    lpmap_run *run = &drive->run;
    const bool on_its_word = run->solver->traits.tighter;
    if (on_its_word || run->keeps_own_books ? run->bound == INFINITY
                                            : bound_proves_infeasible(run, &drive->stop_state))
        *stop = LPMAP_STOP_INFEASIBLE;
    else if ((run->claims_optimal && run->has_labeling) ||
             (on_its_word ? run->bound >= run->best_energy
                          : gap_is_closed(run, &drive->stop_state)))
        *stop = LPMAP_STOP_GAP_CLOSED;
    else
        return false;
    return true;
}

/* A last effort for the labeling. Returns whether that settles the run. */
static bool polish(driver *drive, bool at_rest, lpmap_stop *stop) {
    lpmap_run *run = &drive->run;
    make_last_effort(run, drive->rounds_itself, at_rest, &drive->stop_state);
    if (run->best_is_unreported)
        report_answer(run, "final rounding", false);
    drive->stop_state.next_proof = 0;
    return is_settled(drive, stop);
}

static bool may_stall(const lpmap_run *run) {
    const lpmap_traits *traits = &run->solver->traits;
    return !traits->not_monotone && !traits->tighter && !run->leaves_fixed_points &&
           !run->keeps_own_books;
}

/* A run that is told to go on makes the same last effort at the same moment as one that is not. */
static bool ends_at_rest(driver *drive, lpmap_stop *stop) {
    lpmap_run *run = &drive->run;
    const bool says_so = run->claims_converged || run->claims_bp_converged;
    const bool goes_on = drive->options.ignore_stall && !says_so;
    if (goes_on && (drive->has_rested || drive->options.polishes_once))
        return false;
    const bool is_stalled = says_so || (may_stall(run) && has_stalled(run, &drive->stop_state));
    if (!is_stalled && !run->is_finished)
        return false;
    if (is_stalled && !says_so && !goes_on)
        lpmap_claim_converged(run, STALL_EPSILON * run->model->typical_cost);
    drive->has_rested = true;
    *stop = is_stalled ? LPMAP_STOP_STALLED : LPMAP_STOP_FINISHED;
    return run->memory.failed || polish(drive, true, stop) || !goes_on;
}

static bool ends_at_limit(driver *drive, lpmap_stop *stop) {
    lpmap_run *run = &drive->run;
    const lpmap_solve_options *options = &drive->options;
    const bool continues = stage_continues(&run->work);
    if (options->until_bound && has_reached(run, *options->until_bound))
        *stop = LPMAP_STOP_BOUND_REACHED;
    else if (!continues)
        *stop = run->work.interrupted ? LPMAP_STOP_INTERRUPTED : LPMAP_STOP_TIME;
    else if (lpmap_run_iteration(run) >= options->iterations)
        *stop = LPMAP_STOP_ITERATIONS;
    else
        return false;
    if (options->polishes_once && !run->memory.failed)
        polish(drive, false, stop);
    return true;
}

static bool should_stop(driver *drive, lpmap_stop *stop) {
    const lpmap_run *run = &drive->run;
    return run->misuse.status != LPMAP_OK || run->memory.failed || is_settled(drive, stop) ||
           ends_at_rest(drive, stop) || ends_at_limit(drive, stop) || run->memory.failed;
}

/* A closed gap and infeasibility have been proved already, and other solvers' bounds are not D. */
static bool has_open_bound_from_phi(const lpmap_run *run, lpmap_stop stop) {
    if (stop == LPMAP_STOP_INFEASIBLE || stop == LPMAP_STOP_GAP_CLOSED || run->memory.failed)
        return false;
    return run->solver->forbids_huge_costs && !run->solver->traits.tighter && !run->keeps_own_books;
}

static lpmap_stop iterate_until_stop(driver *drive) {
    lpmap_run *run = &drive->run;
    const lpmap_solver *solver = run->solver;
    lpmap_stop stop = LPMAP_STOP_INTERRUPTED;
    void *state = solver->start ? solver->start(run) : NULL;
    for (bool over = run->memory.failed; !over; over = should_stop(drive, &stop)) {
        run->ends_with_phi = !drive->options.discard_phi &&
                             lpmap_run_iteration(run) + 1 == drive->options.iterations;
        solver->iterate(run, state);
        end_iteration(drive);
        work_on_answer(drive);
    }
    if (solver->finish && (state || !solver->start))
        solver->finish(state);
    if (run->stored.read && !drive->options.discard_phi)
        run_complete_phi(run);
    run_settle_bound(run);
    if (has_open_bound_from_phi(run, stop))
        confirm_bound(run);
    return stop;
}

static void make_final_claims(lpmap_run *run, lpmap_stop stop) {
    if (stop == LPMAP_STOP_INFEASIBLE) {
        run->has_labeling = run->best_is_unreported = false;
        lpmap_claim_bound(run, INFINITY);
        lpmap_end_step(run, "no labeling is finite", LPMAP_NONE);
    }
    if (run->claims_converged)
        run_report(run,
                   (lpmap_record){.kind = LPMAP_RECORD_CONVERGED, .value = run->claimed_epsilon});
    if (stop == LPMAP_STOP_GAP_CLOSED)
        run_report(run, (lpmap_record){.kind = LPMAP_RECORD_OPTIMAL});
}

/* Moves phi and the labeling from the run into the solution. */
static void hand_over(lpmap_run *run, lpmap_stop stop, bool with_phi, lpmap_solution *solution) {
    const double bound = greater(run->lower, run->bound);
    *solution = (lpmap_solution){
        .stop = stop,
        /* Rounding can leave the bound of a closed gap a last digit above the energy. */
        .bound = stop == LPMAP_STOP_GAP_CLOSED ? lesser(bound, run->best_energy) : bound,
        .energy = run->best_energy,
        .labeling = run->has_labeling ? run->best : NULL,
        .phi = with_phi ? run->phi : NULL,
        .iterations = lpmap_run_iteration(run),
        .seconds = stage_seconds(&run->work),
        .kernels = run->kernels_name};
    if (with_phi)
        run->phi = NULL;
    if (run->has_labeling)
        run->best = NULL;
}

lpmap_status drive_solver(const lpmap_model *model, const lpmap_solver *solver,
                          const lpmap_solve_options *options, lpmap_solution *solution,
                          lpmap_error *error) {
    *solution = (lpmap_solution){0};
    driver drive = {.options = *options};
    TRY(run_init(&drive.run, model, solver, &drive.options, error));
    const lpmap_stop stop = model->infeasible ? LPMAP_STOP_INFEASIBLE : iterate_until_stop(&drive);
    lpmap_status status = drive.run.memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
    if (drive.run.misuse.status != LPMAP_OK)
        status =
            FAIL(error, drive.run.misuse.status, "%s: %s", solver->name, drive.run.misuse.message);
    if (status == LPMAP_OK) {
        make_final_claims(&drive.run, stop);
        hand_over(&drive.run, stop, !drive.options.discard_phi, solution);
    }
    run_free(&drive.run);
    return status;
}

static void offer_start(lpmap_run *run, void *state) {
    (void)state;
    if (lpmap_run_parameters(run))
        lpmap_offer_labeling(run, lpmap_run_parameters(run));
    lpmap_end_run(run);
}

lpmap_status search_locally(const lpmap_model *model, const double *phi, const size_t *labeling,
                            lpmap_solution *solution, lpmap_error *error) {
    const lpmap_solver idle = {"local search", .parameters = labeling, .iterate = offer_start};
    const bool is_usable = check_phi(model, phi, largest_useful_phi(model), NULL) == LPMAP_OK;
    const lpmap_solve_options options = {.iterations = 1,
                                         .warm_start = is_usable ? phi : NULL,
                                         .discard_phi = true,
                                         .polishes_once = true};
    return drive_solver(model, &idle, &options, solution, error);
}
