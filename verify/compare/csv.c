/* runs.csv and curves.csv. An empty cell is an unknown value. */
#include "io/markup.h"
#include "io/output.h"
#include "verify/compare/writers.h"

#include <math.h>

static void put_number(FILE *file, double number) {
    fputc(',', file);
    if (!isnan(number))
        write_number(file, "", number + 0.0);
}

static void put_seconds(FILE *file, double seconds) {
    fprintf(file, ",%.6g", seconds);
}

static void put_rank(FILE *file, size_t rank) {
    fputc(',', file);
    if (rank > 0)
        fprintf(file, "%zu", rank);
}

static void put_text(FILE *file, const char *text) {
    fputc(',', file);
    write_csv_text(file, text);
}

static void write_run(FILE *file, const lpmap_contest *contest, const char *solver,
                      const lpmap_entry *entry) {
    static const char *const passed[LPMAP_ENTRY_STATUS_COUNT] = {"true", "false", "", "", ""};
    const bool has_passed = entry->status == LPMAP_ENTRY_PASSED, has_run = entry->point_count > 0;
    write_csv_text(file, contest->model);
    put_text(file, solver);
    put_text(file, lpmap_entry_status_name(entry->status));
    put_text(file, passed[entry->status]);
    put_number(file, has_run ? entry->end.bound : NAN);
    put_number(file, has_run ? entry->end.energy : NAN);
    if (has_run)
        fprintf(file, ",%.6g,%zu,%zu", entry->end.seconds, entry->end.iteration,
                entry->checked_iterations);
    else
        fputs(",,,", file);
    put_number(file, contest->lp);
    put_number(file, contest->map);
    put_number(file, has_passed ? contest->lp - entry->end.bound : NAN);
    put_number(file, has_passed ? entry->end.energy - contest->map : NAN);
    put_rank(file, entry->bound_rank);
    put_rank(file, entry->energy_rank);
    put_seconds(file, entry->seconds_to_lp);
    put_seconds(file, entry->seconds_to_best);
    put_text(file, lpmap_entry_clock(entry));
    put_text(file, entry->stop);
    put_text(file, entry->reason);
    fputc('\n', file);
}

lpmap_status write_runs_csv(FILE *file, void *context, lpmap_error *error) {
    const lpmap_comparison *all = ((const report *)context)->comparison;
    (void)error;
    fputs("model,solver,status,passed,bound,energy,seconds,iterations,checked_iterations,lp,map,"
          "lp_gap,map_gap,bound_rank,energy_rank,seconds_to_lp,seconds_to_best,clock,stop,reason\n",
          file);
    for (size_t m = 0; m < all->contest_count; m++)
        for (size_t k = 0; k < all->solver_count; k++)
            write_run(file, &all->contests[m], all->solvers[k], &all->contests[m].entries[k]);
    return LPMAP_OK;
}

static void write_curve(FILE *file, const char *model, const char *solver,
                        const lpmap_entry *entry) {
    char name[128];
    snprintf(name, sizeof name, "%s%s", solver,
             entry->status == LPMAP_ENTRY_FAILED ? " (FAILED)" : "");
    for (size_t k = 0; k < entry->point_count; k++) {
        const lpmap_curve_point *point = &entry->points[k];
        write_csv_text(file, model);
        put_text(file, name);
        put_seconds(file, point->seconds);
        fprintf(file, ",%zu", point->iteration);
        put_number(file, point->bound);
        put_number(file, point->energy);
        fputc('\n', file);
    }
}

lpmap_status write_curves_csv(FILE *file, void *context, lpmap_error *error) {
    const lpmap_comparison *all = ((const report *)context)->comparison;
    (void)error;
    fputs("model,solver,seconds,iteration,bound,energy\n", file);
    for (size_t m = 0; m < all->contest_count; m++)
        for (size_t k = 0; k < all->solver_count; k++)
            write_curve(file, all->contests[m].model, all->solvers[k],
                        &all->contests[m].entries[k]);
    return LPMAP_OK;
}
