#include "solvers/driver.h"

#include "base/error.h"
#include "solvers/rounding.h"
#include "solvers/stopping.h"

enum { MIN_ROUNDING_INTERVAL = 5, MAX_NOISY_SWEEPS = 200, MAX_NOISY_WORK = 30000000 };

typedef struct driver {
    lpmap_run run;
    lpmap_solve_options options;
    stopping stop_state;
    bool rounds_itself;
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

static bool is_time_to_round(const lpmap_model *model, size_t iteration) {
    const size_t interval = rounding_interval(model);
    if (interval > MIN_ROUNDING_INTERVAL)
        return iteration == 1 || iteration % interval == 0;
    return iteration < MIN_ROUNDING_INTERVAL || iteration % MIN_ROUNDING_INTERVAL == 0;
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
    if (!drive->rounds_itself && is_time_to_round(run->model, iteration))
        round_in_order(run);
    report_answer(run, "end of an iteration", true);
    if (iteration == 1 && run->watcher.see && !run->work.timed_out && !run->work.interrupted &&
        run->solver->is_exact_on && run->solver->is_exact_on(run->model))
        run_report(run, (lpmap_record){.kind = LPMAP_RECORD_EXACT});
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

static bool should_stop(driver *drive, lpmap_stop *stop) {
    lpmap_run *run = &drive->run;
    const lpmap_traits *traits = &run->solver->traits;
    const bool may_stall = !drive->options.ignore_stall && !traits->not_monotone &&
                           !traits->tighter && !run->leaves_fixed_points && !run->keeps_own_books;
    if (run->misuse.status != LPMAP_OK || is_settled(drive, stop))
        return true;
    if (run->claims_converged || run->claims_bp_converged ||
        (may_stall && has_stalled(run, &drive->stop_state)))
        *stop = LPMAP_STOP_STALLED;
    else if (run->is_finished && !drive->options.ignore_stall)
        *stop = LPMAP_STOP_FINISHED;
    else if (!stage_continues(&run->work))
        *stop = run->work.interrupted ? LPMAP_STOP_INTERRUPTED : LPMAP_STOP_TIME;
    else if (lpmap_run_iteration(run) >= drive->options.iterations)
        *stop = LPMAP_STOP_ITERATIONS;
    else
        return run->memory.failed;
    return true;
}

static void search_for_finite_labeling(lpmap_run *run) {
    run_complete_phi(run);
    domains live;
    if (domains_init(&live, run->model, NULL) == LPMAP_OK)
        search_within(run, &live, 20 * model_entry_count(run->model) + 5000000);
    else
        run->memory.failed = true;
    domains_free(&live);
}

static void search_from_best(driver *drive, lpmap_stop stop) {
    lpmap_run *run = &drive->run;
    if (isinf(run->best_energy))
        search_for_finite_labeling(run);
    improve_locally(run, 0);
    drive->stop_state.next_proof = 0;
    if ((stop == LPMAP_STOP_STALLED || stop == LPMAP_STOP_FINISHED) &&
        !gap_is_closed(run, &drive->stop_state))
        improve_locally(run,
                        min_size(MAX_NOISY_SWEEPS, MAX_NOISY_WORK / (run->model->phi_size + 1)));
}

/* A last effort for the labeling, which may yet close the gap. */
static void polish(driver *drive, lpmap_stop *stop) {
    lpmap_run *run = &drive->run;
    if (!drive->rounds_itself)
        round_in_order(run);
    if (run->owes_rounding)
        round_along(run, true);
    if (!drive->options.no_local_search)
        search_from_best(drive, *stop);
    if (run->best_is_unreported)
        report_answer(run, "final rounding", false);
    drive->stop_state.next_proof = 0;
    is_settled(drive, stop);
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
    }
    if (solver->finish && (state || !solver->start))
        solver->finish(state);
    if (!run->memory.failed && stop != LPMAP_STOP_GAP_CLOSED && stop != LPMAP_STOP_INFEASIBLE)
        polish(drive, &stop);
    if (run->packed && !drive->options.discard_phi)
        run_complete_phi(run);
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
    const lpmap_solve_options options = {
        .iterations = 1, .warm_start = is_usable ? phi : NULL, .discard_phi = true};
    return drive_solver(model, &idle, &options, solution, error);
}
