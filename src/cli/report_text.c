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
        if ((int)strlen(report->verdicts[k].name) > width)
            width = (int)strlen(report->verdicts[k].name);
    printf("\n%-*s %-7s %19s %19s %10s  %s\n", width, "solver", "checks", "bound", "energy",
           "steps", "outcome");
    for (size_t k = 0; k < report->count; k++) {
        const lpmap_verdict *verdict = &report->verdicts[k];
        printf("%-*s %-7s %19.12g %19.12g %10zu  %s\n", width, report->verdicts[k].name,
               result_word(verdict), verdict->bound, verdict->energy, verdict->steps,
               lpmap_outcome_name(verdict->outcome));
    }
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

static const lpmap_verdict *best_labeling(const verify_report *report) {
    const lpmap_verdict *best = NULL;
    for (size_t k = 0; k < report->count; k++) {
        const lpmap_verdict *verdict = &report->verdicts[k];
        if (isfinite(verdict->energy) && (!best || verdict->energy < best->energy))
            best = verdict;
    }
    return best;
}

static bool any_ended(const verify_report *report, lpmap_outcome outcome) {
    for (size_t k = 0; k < report->count; k++)
        if (report->verdicts[k].outcome == outcome)
            return true;
    return false;
}

static double least_energy(const verify_report *report) {
    const lpmap_verdict *best = best_labeling(report);
    double least = best ? best->energy : INFINITY;
    for (size_t k = 0; k < report->answer_count; k++)
        least = fmin(least, report->answers[k].assessment.energy);
    return least;
}

static bool any_has_no_slack(const verify_report *report) {
    for (size_t k = 0; k < report->answer_count; k++)
        if (report->answers[k].assessment.quality == LPMAP_QUALITY_OPTIMAL &&
            report->answers[k].assessment.gap.total == 0)
            return true;
    return any_ended(report, LPMAP_OUTCOME_OPTIMAL);
}

static void explain_lp(const verify_report *report) {
    const lpmap_truth *truth = &report->truth;
    const double gap =
        truth->map_known ? truth->looseness : least_energy(report) - truth->lp.optimum;
    if (truth->lp.status == LPMAP_LP_INFEASIBLE)
        printf("The model is infeasible: no labeling is finite.%s\n",
               truth->summary.infeasible ? ""
                                         : " No variable runs out of labels; the LP shows it.");
    if (truth->lp.status != LPMAP_LP_OPTIMAL)
        return;
    if (truth->lp.integral || (truth->map_known ? gap == 0 : any_has_no_slack(report)))
        puts("The LP is tight: its optimum is the least energy.");
    else if (truth->map == INFINITY)
        puts("The LP is loose: it is feasible, but no labeling is finite.");
    else if (truth->map_known)
        printf("The LP is loose: MAP is %.3g above it, and no reparametrization closes that gap.\n",
               gap);
    else if (isfinite(gap))
        printf("The LP is fractional and may be loose: the best labeling is %.3g above it.\n", gap);
    else
        puts("The LP is fractional and may be loose: no finite labeling was found.");
}

static void explain_solver(const verify_report *report, const lpmap_verdict *verdict) {
    const double short_by = isnan(verdict->lp_gap.total) ? report->truth.lp.optimum - verdict->bound
                                                         : verdict->lp_gap.total;
    if (verdict->outcome == LPMAP_OUTCOME_STALLED && isinf(short_by)) {
        printf("%s stalled at a finite bound, at a fixed point, as the theory allows.\n",
               verdict->name);
    } else if (verdict->outcome == LPMAP_OUTCOME_STALLED) {
        printf("%s stalled %.3g under the LP, at a fixed point (epsilon %.1g), as the theory "
               "allows.\n",
               verdict->name, short_by, verdict->epsilon);
    } else if (verdict->outcome == LPMAP_OUTCOME_UNCONVERGED && isfinite(verdict->bound)) {
        if (isnan(short_by))
            printf("%s is %.3g under its labeling", verdict->name,
                   verdict->energy - verdict->bound);
        else if (isinf(short_by))
            printf("%s has not found that the model is infeasible", verdict->name);
        else
            printf("%s has not converged: it is %.3g under the LP", verdict->name, short_by);
        if (verdict->iterations > 0)
            printf(" after %zu iteration%s", verdict->iterations, plural(verdict->iterations));
        puts(".");
    }
}

/* One split is enough at a glance; --json has every solver's. */
static void explain_gap(const verify_report *report) {
    const lpmap_verdict *best = best_labeling(report);
    if (!best || best->outcome == LPMAP_OUTCOME_OPTIMAL || best->labeling_gap.carriers == 0)
        return;
    printf("Where the gap of %s sits:\n", best->name);
    print_carriers(report->input->model, "energy - bound:", &best->labeling_gap);
    if (best->outcome != LPMAP_OUTCOME_LP_OPTIMAL)
        print_carriers(report->input->model, "LP - bound:    ", &best->lp_gap);
}

/* One line for each reason, with the checks that it applies to. */
void print_skipped(const char *whom, const char *const *reasons) {
    bool printed[LPMAP_CHECK_COUNT] = {false};
    for (lpmap_check first = 0; first < LPMAP_CHECK_COUNT; first++) {
        const char *reason = reasons[first];
        if (!reason || printed[first])
            continue;
        printf("Not fully checked for %s:", whom);
        for (lpmap_check check = first; check < LPMAP_CHECK_COUNT; check++)
            if (reasons[check] && strcmp(reasons[check], reason) == 0) {
                printf("%s %s", check == first ? "" : ",", lpmap_check_name(check));
                printed[check] = true;
            }
        printf(" (%s).\n", reason);
    }
}

static void explain_skipped(const verify_report *report) {
    bool all_alike = report->count > 1;
    for (size_t k = 1; k < report->count; k++)
        for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++)
            all_alike &= report->verdicts[k].skipped[check] == report->verdicts[0].skipped[check];
    for (size_t k = 0; k < (all_alike ? 1 : report->count); k++)
        if (report->verdicts[k].violation_count == 0)
            print_skipped(all_alike ? "any solver" : report->verdicts[k].name,
                          report->verdicts[k].skipped);
}

void print_violations(const lpmap_verdict *verdict) {
    bool errors_shown = false;
    for (size_t k = 0; k < verdict->violation_count; k++) {
        const lpmap_violation *violation = &verdict->violations[k];
        printf("%s FAILED %s at step %zu", verdict->name, lpmap_check_name(violation->check),
               violation->step);
        if (violation->count > 1)
            printf(" (the first of %zu)", violation->count);
        puts(":");
        print_indented(violation->message);
        errors_shown |= strstr(violation->message, "standard error ends") != NULL;
    }
    if (verdict->violation_count > 0 && verdict->error_output[0] && !errors_shown) {
        printf("The standard error of %s ends:\n", verdict->name);
        print_indented(verdict->error_output);
    }
}

void print_conclusion(exit_code code) {
    static const char *const conclusions[] = {
        [EXIT_DONE] = "PASSED: no check failed.",
        [EXIT_CHECK_FAILED] = "FAILED: see the checks above.",
        [EXIT_LIMIT] = "INCOMPLETE: no check failed, but not all of them could run."};
    puts(conclusions[code]);
}

void print_report(const verify_report *report) {
    print_model_heading(report->input, &report->truth.summary);
    print_truth(&report->truth);
    if (report->count > 0)
        print_field("kernels", "%s", report->kernels);
    for (size_t k = 0; k < report->answer_count; k++)
        print_answer(report, &report->answers[k]);
    if (report->count > 0)
        print_table(report);
    putchar('\n');
    explain_lp(report);
    for (size_t k = 0; k < report->count; k++)
        if (report->verdicts[k].violation_count == 0)
            explain_solver(report, &report->verdicts[k]);
    if (report_exit_code(report) != EXIT_CHECK_FAILED)
        explain_gap(report);
    for (size_t k = 0; k < report->answer_count; k++) {
        const lpmap_quality quality = report->answers[k].assessment.quality;
        if (quality == LPMAP_QUALITY_SUBOPTIMAL || quality == LPMAP_QUALITY_UNDECIDED)
            printf("%s is not proved optimal; only a forbidden labeling fails.\n",
                   report->answers[k].path);
    }
    explain_skipped(report);
    for (size_t k = 0; k < report->count; k++)
        print_violations(&report->verdicts[k]);
    print_conclusion(report_exit_code(report));
}
