/* A solver or a plug-in runs once against the clock, and once more under the judge. The second run
 * vouches for the first as far as the two agree, and the first one's result is judged by itself. */
#include "verify/compare/entrant.h"

#include "model/model.h"
#include "verify/compare/entry.h"
#include "verify/compare/timed_run.h"
#include "verify/judge/requirements.h"

#include <math.h>
#include <stdio.h>

/* Of a bound's size: more than sound runs differ by. */
#define AGREEMENT 1e-9

static lpmap_solve_options solve_options(const lpmap_compare_options *options) {
    return (lpmap_solve_options){.iterations = options->iterations,
                                 .time_limit = options->time_limit,
                                 .threads = options->threads,
                                 .no_local_search = options->no_local_search};
}

static lpmap_status judge_result(const entrant *who, const timed_run *run, lpmap_error *error) {
    const lpmap_curve_point end = curve_end(&run->line);
    lpmap_judge *judge;
    TRY(lpmap_judge_new(who->model, who->truth, &run->traits, &judge, error));
    if (end.bound > -INFINITY)
        lpmap_judge_see(judge, &(lpmap_record){LPMAP_RECORD_LOWER, .value = end.bound});
    if (run->has_labeling) {
        lpmap_judge_see(judge, &(lpmap_record){LPMAP_RECORD_LABELING, .labeling = run->labeling});
        lpmap_judge_see(judge, &(lpmap_record){LPMAP_RECORD_ENERGY, .value = end.energy});
    }
    lpmap_verdict *verdict = &who->verdicts[VERDICT_ON_RESULT];
    TRY(lpmap_judge_finish(judge, verdict, error));
    snprintf(verdict->name, sizeof verdict->name, "%s", run->name);
    return LPMAP_OK;
}

typedef struct second_run {
    size_t iterations;
    double highest_bound;
} second_run;

static bool follow(void *context, const lpmap_record *record) {
    second_run *seen = context;
    seen->iterations += record->kind == LPMAP_RECORD_STEP && record->ends_iteration;
    if (record->kind == LPMAP_RECORD_BOUND || record->kind == LPMAP_RECORD_LOWER)
        seen->highest_bound = fmax(seen->highest_bound, record->value);
    return true;
}

/* A requirement is about the run's end. A plug-in stops itself at half of its limit, and must not
 * seem to hang in an iteration that is only slow. */
static double seconds_to_check(const entrant *who) {
    const lpmap_curve_point *end = &who->entry->end;
    if (requires_anything(&who->subject->required))
        return 1e9;
    const double one_iteration = end->seconds / (double)max_size(end->iteration, 1);
    return who->subject->plugin ? 2 * fmax(who->options->check_seconds, 4 * one_iteration + 0.5)
                                : who->options->check_seconds;
}

static bool is_above(const entrant *who, const timed_run *run, double bound, double confirmed) {
    const double size = fabs(confirmed) + who->model->typical_cost * (double)term_count(who->model);
    return isfinite(bound) &&
           bound > confirmed + fmax(AGREEMENT, 10 * run->traits.precision) * size;
}

static void hold_runs_together(const entrant *who, const timed_run *run, second_run seen) {
    const lpmap_verdict *watched = &who->verdicts[VERDICT_ON_STEPS];
    for (const lpmap_curve_point *at = run->line.points; at < run->line.points + run->line.count;
         at++)
        if (at->iteration <= seen.iterations && is_above(who, run, at->bound, seen.highest_bound))
            entry_object(who->entry, LPMAP_ENTRY_INCONCLUSIVE,
                         "the timed run had the bound %.12g by iteration %zu, and the judged one "
                         "only %.12g. To decide, make the solver repeatable: fix its seed",
                         at->bound, at->iteration, seen.highest_bound);
    const bool bound_is_of_phi = !isnan(watched->epsilon) && !run->traits.not_monotone &&
                                 watched->claims[LPMAP_CHECK_CLAIMED_BOUND].state;
    if (bound_is_of_phi && is_above(who, run, who->entry->end.bound, run->last_dual))
        entry_object(who->entry, LPMAP_ENTRY_INCONCLUSIVE,
                     "the timed run ends with the bound %.12g, but its D(phi) is %.12g. To decide, "
                     "judge all of its steps",
                     who->entry->end.bound, run->last_dual);
}

static lpmap_status judge_steps(const entrant *who, const timed_run *run, lpmap_error *error) {
    lpmap_verdict *verdict = &who->verdicts[VERDICT_ON_STEPS];
    second_run seen = {0, -INFINITY};
    lpmap_solve_options options = solve_options(who->options);
    options.iterations = max_size(who->entry->end.iteration, 1);
    options.time_limit = seconds_to_check(who);
    options.watcher = (lpmap_watcher){follow, &seen};
    TRY(lpmap_verify_subject(who->model, who->truth, who->subject, &options, NULL, verdict, error));
    who->entry->checked_iterations = seen.iterations;
    if (seen.iterations == 0 && who->entry->end.iteration > 0)
        entry_object(who->entry, LPMAP_ENTRY_INCONCLUSIVE,
                     "the judge had no time for one iteration. To decide, raise the time to check");
    if (verdict->violation_count == 0)
        hold_runs_together(who, run, seen);
    return LPMAP_OK;
}

static lpmap_entry_status status_of_refusal(lpmap_status status) {
    if (status == LPMAP_ERROR_UNSUITED || status == LPMAP_ERROR_LIMIT)
        return LPMAP_ENTRY_UNSUITED;
    return status == LPMAP_ERROR_INPUT ? LPMAP_ENTRY_FAILED : LPMAP_ENTRY_ERROR;
}

static lpmap_status judge_run(const entrant *who, const timed_run *run, lpmap_error *error) {
    lpmap_entry *entry = who->entry;
    snprintf(entry->name, sizeof entry->name, "%s", run->name);
    TRY(curve_hand_over(&run->line, entry, error));
    if (run->ending == RUN_OVERDUE)
        entry_object(entry, LPMAP_ENTRY_INCONCLUSIVE,
                     "an iteration went on long after the time limit, so the solver was stopped");
    else if (run->ending != RUN_ENDED)
        entry_object(entry, status_of_refusal(run->error.status), "%s", run->error.message);
    if (run->ending != RUN_ENDED)
        return LPMAP_OK;
    snprintf(entry->stop, sizeof entry->stop, "%s", lpmap_stop_name(run->stop));
    if (run->line.count > 0)
        TRY(judge_result(who, run, error));
    return judge_steps(who, run, error);
}

lpmap_status enter_solver(const entrant *who, lpmap_error *error) {
    const lpmap_solve_options options = solve_options(who->options);
    timed_run *run;
    TRY(time_solver(who->model, who->subject, &options, &run, error));
    const lpmap_status status = judge_run(who, run, error);
    timed_run_free(run);
    return status;
}
