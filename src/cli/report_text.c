/* The truth, one row a solver, then in words what happened. */
#include "cli/conclusion.h"
#include "cli/report.h"

#include <math.h>
#include <string.h>

enum { USUAL_DIGITS = 12, ROOM_BESIDE_DIGITS = 7 };

static bool has_own_lp(const lpmap_verdict *verdict) {
    return verdict->relaxation.clusters + verdict->relaxation.parts > 0;
}

static double shortfall_of(const verify_report *report, const lpmap_verdict *verdict) {
    if (has_own_lp(verdict))
        return verdict->relaxation.lp.optimum - verdict->bound;
    return isnan(verdict->lp_gap.total) ? report->truth.lp.optimum - verdict->bound
                                        : verdict->lp_gap.total;
}

/* Enough for every two numbers between which the report names a gap. */
static int digits_needed(const verify_report *report) {
    const lpmap_truth *truth = &report->truth;
    int digits = USUAL_DIGITS;
    if (!truth->map_known || truth->looseness > 0)
        digits = lpmap_digits_apart(truth->lp.optimum, best_energy_in(report), digits);
    for (size_t k = 0; k < report->count; k++) {
        const lpmap_verdict *verdict = &report->verdicts[k];
        if (verdict->outcome == LPMAP_OUTCOME_STALLED ||
            verdict->outcome == LPMAP_OUTCOME_UNCONVERGED)
            digits = lpmap_digits_apart(verdict->bound, truth->lp.optimum, digits);
        if (verdict->outcome != LPMAP_OUTCOME_OPTIMAL && verdict->labeling_gap.carriers > 0)
            digits = lpmap_digits_apart(verdict->bound, verdict->energy, digits);
    }
    for (size_t k = 0; k < report->answer_count; k++) {
        const lpmap_assessment *found = &report->answers[k].assessment;
        if (found->excess > 0)
            digits = lpmap_digits_apart(found->energy, best_energy_in(report), digits);
        if (found->gap.total > 0)
            digits = lpmap_digits_apart(found->energy, truth->lp.optimum, digits);
    }
    return digits;
}

static const char *map_witness(const char *source) {
    if (strcmp(source, "LP") == 0)
        return "from the LP";
    if (strcmp(source, "relaxation") == 0)
        return "by a solver's bound, recomputed";
    return strcmp(source, "proof") == 0 ? "by a checked proof" : "by enumeration";
}

static void print_truth(const lpmap_model *model, const lpmap_truth *truth, int digits) {
    const lpmap_lp_solution *lp = &truth->lp;
    if (lp->status == LPMAP_LP_LIMIT)
        print_field("LP", "no ground truth: %s", lp->reason);
    else if (lp->status == LPMAP_LP_INFEASIBLE)
        print_field("LP", "infeasible, by %s", lpmap_lp_source(lp));
    else
        print_field("LP", "%.*g, %s, by %s", digits, lp->optimum,
                    lp->integral ? "integral" : "fractional", lpmap_lp_source(lp));
    if (truth->map_known)
        print_field("MAP", "%.*g, %s", digits, energy_or_infinity(model, truth->map),
                    map_witness(truth->map_source));
    if (truth->map_known)
        print_objective(model, energy_or_infinity(model, truth->map));
}

static const char *result_word(const lpmap_verdict *verdict) {
    if (verdict->violation_count > 0)
        return "FAILED";
    if (verdict->unsuited)
        return "unsuited";
    return verdict->complete ? "passed" : "undecided";
}

static int wider(int width, const char *text) {
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_table(const verify_report *report, int digits) {
    const int numbers = digits + ROOM_BESIDE_DIGITS;
    int names = wider(0, "diffusion "), results = wider(0, "checks ");
    for (size_t k = 0; k < report->count; k++) {
        names = wider(names, report->verdicts[k].name);
        results = wider(results, result_word(&report->verdicts[k]));
    }
    printf("\n%-*s %-*s %*s %*s %10s  %s\n", names, "solver", results, "checks", numbers, "bound",
           numbers, "energy", "steps", "outcome");
    for (size_t k = 0; k < report->count; k++) {
        const lpmap_verdict *verdict = &report->verdicts[k];
        printf("%-*s %-*s %*.*g %*.*g %10zu  %s\n", names, verdict->name, results,
               result_word(verdict), numbers, digits, verdict->bound, numbers, digits,
               energy_or_infinity(report->input->model, verdict->energy), verdict->steps,
               lpmap_outcome_name(verdict->outcome));
    }
}

static void print_carriers(const lpmap_verdict *verdict, const char *subject,
                           const lpmap_gap *gap) {
    if (gap->carriers == 0)
        return;
    printf("  %s %.3g on nodes and %.3g on factors; most on", subject, gap->on_nodes,
           gap->on_factors);
    for (size_t k = 0; k < gap->carriers && k < 2; k++)
        printf("%s %s (%.2g)", k ? "," : "", lpmap_name_place(verdict, gap->terms[k]).text,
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

static void explain_lp(const verify_report *report) {
    const lpmap_truth *truth = &report->truth;
    const double gap =
        truth->map_known ? truth->looseness : best_energy_in(report) - truth->lp.optimum;
    if (truth->lp.status == LPMAP_LP_INFEASIBLE)
        printf("The model is infeasible: no labeling is finite.%s\n",
               truth->summary.infeasible ? ""
                                         : " No variable runs out of labels; the LP shows it.");
    if (truth->lp.status != LPMAP_LP_OPTIMAL)
        return;
    if (truth->map != INFINITY && lpmap_has_no_solution(report->input->model, truth))
        printf("The model is infeasible: %s of %.15g.\n", why_infeasible(report->input->model),
               lpmap_upper_bound(report->input->model));
    else if (truth->lp.integral || (truth->map_known && gap == 0))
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
    const double short_by = shortfall_of(report, verdict);
    const char *lp = has_own_lp(verdict) ? "its own LP" : "the LP";
    if (verdict->outcome == LPMAP_OUTCOME_STALLED && isinf(short_by)) {
        printf("%s stalled at a finite bound, at a fixed point, as the theory allows.\n",
               verdict->name);
    } else if (verdict->outcome == LPMAP_OUTCOME_STALLED) {
        printf("%s stalled %.3g under %s, at a fixed point (epsilon %.1g), as the theory allows.\n",
               verdict->name, short_by, lp, verdict->epsilon);
    } else if (verdict->outcome == LPMAP_OUTCOME_UNCONVERGED && isfinite(verdict->bound)) {
        if (isnan(short_by))
            printf("%s is %.3g under its labeling", verdict->name,
                   verdict->energy - verdict->bound);
        else if (isinf(short_by))
            printf("%s has not found that the model is infeasible", verdict->name);
        else
            printf("%s has not converged: it is %.3g under %s", verdict->name, short_by, lp);
        if (verdict->iterations > 0)
            printf(" after %zu iteration%s", verdict->iterations, plural(verdict->iterations));
        puts(".");
    }
}

static void explain_own_lp(const verify_report *report, const lpmap_verdict *verdict, int digits) {
    const lpmap_own_lp *own = &verdict->relaxation;
    printf("With its ");
    if (own->clusters > 0)
        printf("%zu cluster%s%s", own->clusters, plural(own->clusters), own->parts ? " and " : "");
    if (own->parts > 0)
        printf("%zu part%s", own->parts, plural(own->parts));
    if (own->lp.status == LPMAP_LP_LIMIT) {
        printf(", the LP of %s was not solved: %s.\n", verdict->name, own->lp.reason);
        return;
    }
    printf(", %s has bound %.*g <= own LP %.*g <= MAP %s%.*g.\n", verdict->name, digits,
           verdict->bound, digits, own->lp.optimum, report->truth.map_known ? "" : "<= energy ",
           digits, best_energy_in(report));
}

/* One split is enough at a glance; --json has every solver's. */
static void explain_gap(const verify_report *report) {
    const lpmap_verdict *best = best_labeling(report);
    if (!best || best->outcome == LPMAP_OUTCOME_OPTIMAL || best->labeling_gap.carriers == 0)
        return;
    printf("Where the gap of %s sits:\n", best->name);
    print_carriers(best, "energy - bound:", &best->labeling_gap);
    if (best->outcome != LPMAP_OUTCOME_LP_OPTIMAL)
        print_carriers(best, "LP - bound:    ", &best->lp_gap);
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
    if (verdict->violation_count == 0)
        print_undecided(verdict);
}

static void print_conclusion(const verify_report *report, int digits) {
    const exit_code code = report_exit_code(report);
    findings found = {0};
    for (size_t k = 0; k < report->count; k++)
        for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
            add_finding(&found, check, &report->verdicts[k].claims[check]);
    if (report->truth.lp.status == LPMAP_LP_LIMIT)
        found.needs |= 1U << LPMAP_NEEDS_LP;
    if (code == EXIT_CHECK_FAILED)
        print_failed();
    else if (code == EXIT_LIMIT)
        print_inconclusive(found, report->count > 0 ? "some are undecided" : "there is no LP");
    else if (report->count > 0)
        print_passed(found, "");
    else
        fputs("PASSED: no labeling that was given is forbidden.", stdout);
    for (size_t k = 0; k < report->count && code != EXIT_CHECK_FAILED; k++)
        print_caveat(report->verdicts[k].name, report->verdicts[k].caveat);
    print_answers_in_brief(report, digits);
    putchar('\n');
}

void print_report(const verify_report *report) {
    print_model_heading(report->input, &report->truth.summary);
    const int digits = digits_needed(report);
    print_truth(report->input->model, &report->truth, digits);
    if (report->count > 0)
        print_field("kernels", "%s", report->kernels);
    for (size_t k = 0; k < report->answer_count; k++)
        print_answer(report, &report->answers[k], digits);
    if (report->count > 0)
        print_table(report, digits);
    putchar('\n');
    explain_lp(report);
    for (size_t k = 0; k < report->count; k++) {
        const lpmap_verdict *verdict = &report->verdicts[k];
        if (verdict->violation_count == 0 && has_own_lp(verdict))
            explain_own_lp(report, verdict, digits);
        if (verdict->violation_count == 0)
            explain_solver(report, verdict);
    }
    if (report_exit_code(report) != EXIT_CHECK_FAILED)
        explain_gap(report);
    explain_skipped(report);
    for (size_t k = 0; k < report->count; k++)
        print_violations(&report->verdicts[k]);
    print_conclusion(report, digits);
}
