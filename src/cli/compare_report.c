#include "cli/compare_report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

exit_code comparison_exit_code(const lpmap_comparison *comparison) {
    if (comparison->tally[LPMAP_ENTRY_FAILED] > 0)
        return EXIT_CHECK_FAILED;
    const bool is_idle_shard = comparison->contest_count == 0 && !comparison->interrupted;
    return lpmap_comparison_passed(comparison) || is_idle_shard ? EXIT_DONE : EXIT_LIMIT;
}

static json_t *json_verdict(bool has_passed, bool has_failed) {
    return has_passed || has_failed ? json_boolean(has_passed) : json_null();
}

static json_t *json_rank(size_t rank) {
    return rank > 0 ? json_size(rank) : json_null();
}

static json_t *run_as_json(const lpmap_contest *contest, const char *solver,
                           const lpmap_entry *entry) {
    const lpmap_curve_point end =
        entry->point_count > 0 ? entry->end : (lpmap_curve_point){NAN, 0, NAN, NAN};
    return JSON_OBJECT({"model", json_text(contest->model)}, {"solver", json_text(solver)},
                       {"passed", json_verdict(entry->status == LPMAP_ENTRY_PASSED,
                                               entry->status == LPMAP_ENTRY_FAILED)},
                       {"status", json_text(lpmap_entry_status_name(entry->status))},
                       {"bound", json_number(end.bound)}, {"energy", json_number(end.energy)},
                       {"seconds", json_number(end.seconds)}, {"lp", json_number(contest->lp)},
                       {"map", json_number(contest->map)}, {"iterations", json_size(end.iteration)},
                       {"checked_iterations", json_size(entry->checked_iterations)},
                       {"bound_rank", json_rank(entry->bound_rank)},
                       {"energy_rank", json_rank(entry->energy_rank)},
                       {"seconds_to_lp", json_number(entry->seconds_to_lp)},
                       {"seconds_to_best", json_number(entry->seconds_to_best)},
                       {"clock", json_text(lpmap_entry_clock(entry))},
                       {"stop", json_text(entry->stop[0] ? entry->stop : NULL)},
                       {"reason", json_text(entry->reason[0] ? entry->reason : NULL)});
}

json_t *comparison_as_json(const lpmap_comparison *comparison) {
    json_t *runs = json_array();
    for (size_t m = 0; m < comparison->contest_count; m++)
        for (size_t k = 0; k < comparison->solver_count; k++)
            runs =
                json_with_item(runs, run_as_json(&comparison->contests[m], comparison->solvers[k],
                                                 &comparison->contests[m].entries[k]));
    return JSON_OBJECT({"passed", json_verdict(lpmap_comparison_passed(comparison),
                                               comparison->tally[LPMAP_ENTRY_FAILED] > 0)},
                       {"runs", runs}, {"missing", json_size(comparison->missing)},
                       {"reused", json_size(comparison->reused)},
                       {"interrupted", json_boolean(comparison->interrupted)});
}

static void print_truth(const char *name, double value) {
    if (isnan(value))
        printf("%s unknown", name);
    else
        printf("%s %.9g", name, value + 0.0);
}

static void print_contest(const lpmap_comparison *comparison, const lpmap_contest *contest,
                          int width) {
    fputs(contest->name, stdout);
    print_truth(": LP", contest->lp);
    print_truth(", MAP", contest->map);
    putchar('\n');
    for (size_t k = 0; k < comparison->solver_count; k++) {
        const lpmap_entry *entry = &contest->entries[k];
        printf("  %-*s  %-*s", width, comparison->solvers[k], entry->point_count > 0 ? 12 : 0,
               lpmap_entry_status_name(entry->status));
        if (entry->point_count > 0)
            printf("  bound %15.9g%c  energy %15.9g%c  %9.3g s", entry->end.bound,
                   entry->bound_rank == 1 ? '*' : ' ', entry->end.energy,
                   entry->energy_rank == 1 ? '*' : ' ', entry->end.seconds);
        putchar('\n');
        if (entry->reason[0])
            print_indented(entry->reason);
    }
}

static void print_conclusion(const lpmap_comparison *comparison) {
    static const char *const words[] = {
        [EXIT_DONE] = "PASSED", [EXIT_CHECK_FAILED] = "FAILED", [EXIT_LIMIT] = "INCONCLUSIVE"};
    const exit_code code = comparison_exit_code(comparison);
    if (comparison->contest_count == 0 && code == EXIT_DONE) {
        puts("This shard has no model.");
        return;
    }
    printf("%s: %sof %zu runs", words[code], comparison->interrupted ? "interrupted; " : "",
           comparison->contest_count * comparison->solver_count);
    for (lpmap_entry_status status = 0; status < LPMAP_ENTRY_STATUS_COUNT; status++)
        if (comparison->tally[status] > 0)
            printf(", %zu %s", comparison->tally[status], lpmap_entry_status_name(status));
    puts(".");
}

void print_comparison(const lpmap_comparison *comparison, const char *folder) {
    int width = 0;
    for (size_t k = 0; k < comparison->solver_count; k++)
        if ((int)strlen(comparison->solvers[k]) > width)
            width = (int)strlen(comparison->solvers[k]);
    for (size_t m = 0; m < comparison->contest_count; m++)
        print_contest(comparison, &comparison->contests[m], width);
    puts("\n* is the best among the runs that passed.");
    if (comparison->reused > 0)
        printf("The results of %zu model%s were there already; --fresh runs them again.\n",
               comparison->reused, plural(comparison->reused));
    if (comparison->missing > 0)
        printf("Not run yet: %zu model%s. %s\n", comparison->missing, plural(comparison->missing),
               comparison->interrupted ? "The same command goes on from here."
                                       : "Other shards will add theirs.");
    printf(comparison->is_written ? "Tables and plots: %s/index.html, and the files beside it.\n"
                                  : "The tables and plots in %s were left as they were.\n",
           folder);
    print_conclusion(comparison);
}
