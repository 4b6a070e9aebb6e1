/* index.html: one file, with no script and nothing to fetch. */
#include "base/error.h"
#include "io/markup.h"
#include "verify/compare/cells.h"
#include "verify/compare/plots.h"
#include "verify/compare/writers.h"

#include <math.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>lpmap compare</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n"
    "body { max-width: 1160px; margin: auto; padding: 18px; background: #f3f5f7; color: #1b2430;\n"
    "  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }\n"
    "section { margin-top: 14px; padding: 14px 18px; border: 1px solid #d3d9e0;\n"
    "  border-radius: 8px; background: white; overflow-x: auto; }\n"
    "h1 { margin: 0; font-size: 24px; } h2 { margin: 0; font-size: 17px; } p { margin: 6px 0; }\n"
    "table { width: 100%; margin: 8px 0; border-collapse: collapse; }\n"
    "th, td { padding: 3px 8px; border-top: 1px solid #d3d9e0; text-align: right; }\n"
    "tr > :nth-child(-n+2) { text-align: left; }\n"
    ".FAILED { background: #fcece1; color: #8f2f00; }\n"
    ".reason td { border: 0; font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere; }\n"
    ".plots { display: flex; flex-wrap: wrap; gap: 12px; align-items: start; }\n"
    ".plots svg { flex: 1 1 340px; max-width: 560px; }\n"
    "</style>\n<h1>lpmap compare</h1>\n";

/* The two performance profiles if `contest` is NULL. */
static lpmap_status write_plots(FILE *file, const lpmap_comparison *all,
                                const lpmap_contest *contest, lpmap_error *error) {
    fputs("<div class=\"plots\">\n", file);
    for (plot_topic topic = 0; topic < PLOT_TOPICS; topic++) {
        plot picture;
        const bool is_made = plot_of(all, contest, topic, &picture);
        if (is_made && picture.line_count > 0)
            write_plot_svg(file, &picture, all->solvers);
        pool_free(&picture.memory);
        if (!is_made)
            return FAIL_MEMORY(error);
    }
    fputs("</div>\n</section>\n", file);
    return LPMAP_OK;
}

/* ---- Over all models ---- */

static void write_introduction(FILE *file, const lpmap_compare_options *options,
                               const lpmap_comparison *all) {
    fprintf(file, "<p>Models: %zu. Solvers: %zu. Runs:", all->contest_count, all->solver_count);
    for (lpmap_entry_status status = 0; status < LPMAP_ENTRY_STATUS_COUNT; status++)
        if (all->tally[status] > 0 || status == LPMAP_ENTRY_PASSED)
            fprintf(file, "%s <b>%zu %s</b>", status ? "," : "", all->tally[status],
                    lpmap_entry_status_name(status));
    fputs(". Only a run that passed is ranked.</p>\n", file);
    if (all->missing > 0)
        fprintf(file, "<p><b>Incomplete: %zu more have not been run.</b></p>\n", all->missing);
    fprintf(file, "<p>lpmap %s gave each run at most %g s", lpmap_version(), options->time_limit);
    if (options->iterations < SIZE_MAX)
        fprintf(file, " and, but for commands, %zu iterations", options->iterations);
    fprintf(
        file,
        ". Models at a time: %zu. Threads: %zu. Built-in solvers and plug-ins ran unwatched, with "
        "%s local search, and were then judged step by step in a second run of up to %g s; "
        "&ldquo;checked&rdquo; counts its iterations. A command&rsquo;s trace was judged whole, "
        "after its run.</p>\n",
        options->jobs, options->threads, options->no_local_search ? "no" : "lpmap&rsquo;s",
        options->check_seconds);
}

typedef struct record_sheet {
    size_t passed, failed, best_bounds, best_energies, at_lp, by_records, by_clock;
} record_sheet;

static record_sheet record_of(const lpmap_comparison *all, size_t solver) {
    record_sheet sheet = {0};
    for (size_t m = 0; m < all->contest_count; m++) {
        const lpmap_entry *entry = &all->contests[m].entries[solver];
        sheet.passed += entry->status == LPMAP_ENTRY_PASSED;
        sheet.failed += entry->status == LPMAP_ENTRY_FAILED;
        sheet.best_bounds += entry->bound_rank == 1;
        sheet.best_energies += entry->energy_rank == 1;
        sheet.at_lp += entry->seconds_to_lp < INFINITY;
        sheet.by_records += entry->has_own_clock;
        sheet.by_clock += !entry->has_own_clock && entry->point_count > 0;
    }
    return sheet;
}

static const char *clock_of(record_sheet sheet, const lpmap_subject *subject) {
    if (sheet.by_records > 0)
        return sheet.by_clock > 0 ? "its own time records, where it has any"
                                  : "its own time records";
    return !subject->solver && !subject->plugin
               ? "the wall clock, with its start-up and its printing"
               : "the wall clock";
}

static void write_summary(FILE *file, const lpmap_compare_options *options,
                          const lpmap_comparison *all) {
    fputs("<section>\n<h2>All models</h2>\n<table>\n<tr><th>solver<th>timed by<th>passed<th>failed"
          "<th>best bound<th>best energy<th>reached the LP\n",
          file);
    for (size_t k = 0; k < all->solver_count; k++) {
        const record_sheet sheet = record_of(all, k);
        fputs(sheet.failed > 0 ? "<tr class=\"FAILED\"><td>FAILED: " : "<tr><td>", file);
        write_xml_text(file, all->solvers[k]);
        fprintf(file, "<td>%s<td>%zu<td>%zu<td>%zu<td>%zu<td>%zu\n",
                clock_of(sheet, &options->subjects[k]), sheet.passed, sheet.failed,
                sheet.best_bounds, sheet.best_energies, sheet.at_lp);
    }
    fprintf(file,
            "</table>\n<p>Performance profiles: on what share of the models a solver got to the "
            "target within so many times the fastest one&rsquo;s time. It is there when less than "
            "%g%% of the way from D(0) to the LP is missing.</p>\n",
            100 * LPMAP_TARGET_PART);
}

/* ---- One model ---- */

static void write_run(FILE *file, const lpmap_contest *contest, const char *solver,
                      const lpmap_entry *entry) {
    const char *status = lpmap_entry_status_name(entry->status);
    cell cells[CELLS];
    fill_cells(contest, entry, cells);
    fprintf(file, "<tr class=\"%s\"><td>", status);
    write_xml_text(file, solver);
    fprintf(file, "<td>%s", status);
    for (size_t c = 0; c < CELLS; c++)
        fprintf(file, cells[c].is_best ? "<td><b>%s</b>" : "<td>%s", cells[c].text);
    fprintf(file, "%s<td>%zu<td>%zu<td>%s\n", entry->has_own_clock ? " (own)" : "",
            entry->end.iteration, entry->checked_iterations, entry->stop);
    if (!entry->reason[0])
        return;
    fprintf(file, "<tr class=\"reason %s\"><td><td colspan=\"9\">", status);
    write_xml_text(file, entry->reason);
    fputs("</td>\n", file);
}

static void write_contest(FILE *file, const lpmap_comparison *all, const lpmap_contest *contest) {
    fputs("<section>\n<h2>", file);
    write_xml_text(file, contest->name);
    fprintf(file, "</h2>\n<p>LP: %s. MAP: %s.</p>\n",
            isnan(contest->lp) ? "not solved" : value_cell(contest->lp).text,
            isnan(contest->map) ? "not proved" : value_cell(contest->map).text);
    fputs("<table>\n<tr><th>solver<th>verdict<th>bound<th>LP &minus; bound<th>energy"
          "<th>energy &minus; MAP<th>seconds<th>iterations<th>checked<th>stop\n",
          file);
    for (size_t k = 0; k < all->solver_count; k++)
        write_run(file, contest, all->solvers[k], &contest->entries[k]);
    fputs("</table>\n", file);
}

lpmap_status write_index_html(FILE *file, void *context, lpmap_error *error) {
    const report *contents = context;
    const lpmap_comparison *all = contents->comparison;
    fputs(head, file);
    write_introduction(file, contents->options, all);
    write_summary(file, contents->options, all);
    TRY(write_plots(file, all, NULL, error));
    for (size_t m = 0; m < all->contest_count; m++) {
        write_contest(file, all, &all->contests[m]);
        TRY(write_plots(file, all, &all->contests[m], error));
    }
    fputs("</html>\n", file);
    return LPMAP_OK;
}
