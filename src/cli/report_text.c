/* The truth, one row a solver, then in words what happened. */
#include "cli/report.h"

#include <math.h>
#include <string.h>

static void print_truth(const lpmap_truth *truth) {
    const lpmap_lp_solution *lp = &truth->lp;
    if (lp->status == LPMAP_LP_LIMIT)
        print_field("LP", "no ground truth: %s", lp->reason);
    else if (lp->status == LPMAP_LP_INFEASIBLE)
        print_field("LP", "infeasible");
    else
        print_field("LP", "%.12g, %s", lp->optimum, lp->integral ? "integral" : "fractional");
    if (truth->map_known)
        print_field("MAP", "%.12g, %s", truth->map,
                    strcmp(truth->map_source, "LP") == 0 ? "from the LP" : "by enumeration");
}

static const char *result_word(const lpmap_verdict *verdict) {
    if (verdict->violation_count > 0)
        return "FAILED";
    return verdict->complete ? "passed" : "partial";
}

static void print_table(const verify_report *report) {
    int width = (int)strlen("diffusion ");
    for (size_t k = 0; k < report->count; k++)
        if ((int)strlen(report->solvers[k].name) > width)
            width = (int)strlen(report->solvers[k].name);
    printf("\n%-*s %-7s %19s %19s %10s  %s\n", width, "solver", "checks", "bound", "energy",
           "steps", "outcome");
    for (size_t k = 0; k < report->count; k++) {
        const lpmap_verdict *verdict = &report->solvers[k].verdict;
        printf("%-*s %-7s %19.12g %19.12g %10zu  %s\n", width, report->solvers[k].name,
               result_word(verdict), verdict->bound, verdict->energy, verdict->steps,
               lpmap_outcome_name(verdict->outcome));
    }
    putchar('\n');
}

static void print_carriers(const lpmap_model *model, const char *subject, const lpmap_gap *gap) {
    if (gap->carriers == 0)
        return;
    printf("  %s %.3g on nodes and %.3g on factors; most on", subject, gap->on_nodes,
           gap->on_factors);
    for (size_t k = 0; k < gap->carriers && k < 2; k++)
        printf("%s %s (%.2g)", k ? "," : "", lpmap_name_term(model, gap->terms[k]).text,
               gap->slacks[k]);
    puts(".");
}

static const judged_solver *best_labeling(const verify_report *report) {
    const judged_solver *best = NULL;
    for (size_t k = 0; k < report->count; k++) {
        const judged_solver *solver = &report->solvers[k];
        if (isfinite(solver->verdict.energy) &&
            (!best || solver->verdict.energy < best->verdict.energy))
            best = solver;
    }
    return best;
}

static bool any_ended(const verify_report *report, lpmap_outcome outcome) {
    for (size_t k = 0; k < report->count; k++)
        if (report->solvers[k].verdict.outcome == outcome)
            return true;
    return false;
}

static void explain_lp(const verify_report *report) {
    const lpmap_truth *truth = &report->truth;
    const judged_solver *best = best_labeling(report);
    const double upper = truth->map_known ? truth->map : best ? best->verdict.energy : INFINITY;
    const double gap = upper - truth->lp.optimum;
    if (truth->lp.status == LPMAP_LP_INFEASIBLE)
        puts("The model is infeasible: no labeling is finite.");
    if (truth->lp.status != LPMAP_LP_OPTIMAL)
        return;
    if (truth->lp.integral || gap <= 1e-13 * fabs(truth->lp.optimum) ||
        (!truth->map_known && any_ended(report, LPMAP_OUTCOME_OPTIMAL)))
        puts("The LP is tight: its optimum is the least energy.");
    else if (truth->map == INFINITY)
        puts("The LP is loose: it is feasible, but no labeling is finite.");
    else if (truth->map_known)
        printf("The LP is loose: MAP is %.3g above it, and no reparametrization closes that gap.\n",
               gap);
    else if (best)
        printf("The LP is fractional and may be loose: the best labeling is %.3g above it.\n", gap);
    else
        puts("The LP is fractional and may be loose: no finite labeling was found.");
}

static void explain_solver(const verify_report *report, const judged_solver *solver) {
    const lpmap_verdict *verdict = &solver->verdict;
    const double short_by = report->truth.lp.optimum - verdict->bound;
    if (verdict->outcome == LPMAP_OUTCOME_STALLED) {
        printf("%s stalled %.3g under the LP, at a fixed point (epsilon %.1g), as the theory "
               "allows.\n",
               solver->name, short_by, verdict->epsilon);
    } else if (verdict->outcome == LPMAP_OUTCOME_UNCONVERGED && isfinite(verdict->bound)) {
        if (isnan(short_by))
            printf("%s is %.3g under its labeling", solver->name, verdict->energy - verdict->bound);
        else
            printf("%s has not converged: it is %.3g under the LP", solver->name, short_by);
        if (verdict->iterations > 0)
            printf(" after %zu iteration%s", verdict->iterations, plural(verdict->iterations));
        puts(".");
    }
}

/* One split is enough at a glance; --json has every solver's. */
static void explain_gap(const verify_report *report) {
    const judged_solver *best = best_labeling(report);
    if (!best || best->verdict.outcome == LPMAP_OUTCOME_OPTIMAL ||
        best->verdict.labeling_gap.carriers == 0)
        return;
    const lpmap_verdict *verdict = &best->verdict;
    printf("Where the gap of %s sits:\n", best->name);
    print_carriers(report->input->model, "energy - bound:", &verdict->labeling_gap);
    if (verdict->outcome != LPMAP_OUTCOME_LP_OPTIMAL)
        print_carriers(report->input->model, "LP - bound:    ", &verdict->lp_gap);
}

/* One line for each reason, with the checks that it applies to. */
static void print_skipped(const char *name, const lpmap_verdict *verdict) {
    bool printed[LPMAP_CHECK_COUNT] = {false};
    for (lpmap_check first = 0; first < LPMAP_CHECK_COUNT; first++) {
        if (!verdict->skipped[first] || printed[first])
            continue;
        printf("Not fully checked for %s:", name);
        for (lpmap_check check = first; check < LPMAP_CHECK_COUNT; check++)
            if (verdict->skipped[check] &&
                strcmp(verdict->skipped[check], verdict->skipped[first]) == 0) {
                printf("%s %s", check == first ? "" : ",", lpmap_check_name(check));
                printed[check] = true;
            }
        printf(" (%s).\n", verdict->skipped[first]);
    }
}

static void explain_skipped(const verify_report *report) {
    bool all_alike = report->count > 1;
    for (size_t k = 1; k < report->count; k++)
        for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++)
            all_alike &= report->solvers[k].verdict.skipped[check] ==
                         report->solvers[0].verdict.skipped[check];
    for (size_t k = 0; k < (all_alike ? 1 : report->count); k++)
        print_skipped(all_alike ? "any solver" : report->solvers[k].name,
                      &report->solvers[k].verdict);
}

static void print_violations(const judged_solver *solver) {
    for (size_t k = 0; k < solver->verdict.violation_count; k++) {
        const lpmap_violation *violation = &solver->verdict.violations[k];
        printf("%s FAILED %s at step %zu", solver->name, lpmap_check_name(violation->check),
               violation->step);
        if (violation->count > 1)
            printf(" (the first of %zu)", violation->count);
        printf(":\n  %s\n", violation->message);
    }
}

void print_report(const verify_report *report) {
    static const char *const conclusions[] = {
        [EXIT_DONE] = "PASSED: no check failed.",
        [EXIT_CHECK_FAILED] = "FAILED: see the checks above.",
        [EXIT_LIMIT] = "INCOMPLETE: no check failed, but not all of them could run."};
    print_model_heading(report->input, &report->truth.summary);
    print_truth(&report->truth);
    print_field("kernels", "%s", report->kernels);
    print_table(report);
    explain_lp(report);
    for (size_t k = 0; k < report->count; k++)
        if (report->solvers[k].verdict.violation_count == 0)
            explain_solver(report, &report->solvers[k]);
    if (report_exit_code(report) != EXIT_CHECK_FAILED)
        explain_gap(report);
    explain_skipped(report);
    for (size_t k = 0; k < report->count; k++)
        print_violations(&report->solvers[k]);
    puts(conclusions[report_exit_code(report)]);
}
