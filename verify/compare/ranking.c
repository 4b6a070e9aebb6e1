#include "verify/compare/ranking.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "verify/compare/entry.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Bounds that differ by less than this part of the way from D(0) to the LP share a rank. */
#define TIE_PART 1e-6

static double size_of(double number) {
    return isfinite(number) ? fabs(number) : 0;
}

double rounding_in(const lpmap_contest *contest) {
    return 1e-12 * (size_of(contest->lp) + size_of(contest->first_bound));
}

static double margin(const lpmap_contest *contest, double part) {
    return part * size_of(contest->lp - contest->first_bound) + rounding_in(contest);
}

double best_energy_in(const lpmap_contest *contest, size_t entries) {
    double best = INFINITY;
    for (const lpmap_entry *entry = contest->entries; entry < contest->entries + entries; entry++)
        if (entry->status == LPMAP_ENTRY_PASSED)
            best = fmin(best, entry->end.energy);
    return best;
}

static void rank(const lpmap_contest *contest, size_t entries, lpmap_entry *entry) {
    const lpmap_curve_point *own = &entry->end;
    entry->bound_rank = own->bound > -INFINITY;
    entry->energy_rank = own->energy < INFINITY;
    for (const lpmap_entry *rival = contest->entries; rival < contest->entries + entries; rival++) {
        if (rival->status != LPMAP_ENTRY_PASSED)
            continue;
        entry->bound_rank +=
            entry->bound_rank > 0 && rival->end.bound > own->bound + margin(contest, TIE_PART);
        entry->energy_rank +=
            entry->energy_rank > 0 && rival->end.energy < own->energy - rounding_in(contest);
    }
}

static void time_targets(const lpmap_contest *contest, double best_energy, lpmap_entry *entry) {
    const double near = margin(contest, LPMAP_TARGET_PART);
    for (size_t k = entry->point_count; k-- > 0;) {
        const lpmap_curve_point *point = &entry->points[k];
        if (point->bound >= contest->lp - near)
            entry->seconds_to_lp = point->seconds;
        if (isfinite(point->energy) && point->energy <= best_energy + near)
            entry->seconds_to_best = point->seconds;
    }
}

void rank_entries(lpmap_comparison *comparison) {
    const size_t entries = comparison->solver_count;
    for (size_t m = 0; m < comparison->contest_count; m++) {
        const lpmap_contest *contest = &comparison->contests[m];
        for (lpmap_entry *entry = contest->entries; entry < contest->entries + entries; entry++) {
            comparison->tally[entry->status]++;
            entry->seconds_to_lp = entry->seconds_to_best = INFINITY;
            if (entry->status != LPMAP_ENTRY_PASSED)
                continue;
            rank(contest, entries, entry);
            time_targets(contest, best_energy_in(contest, entries), entry);
        }
    }
}

static const char *own_name(const lpmap_subject *subject, const lpmap_comparison *comparison,
                            size_t solver) {
    for (size_t m = 0; m < comparison->contest_count; m++)
        if (comparison->contests[m].entries[solver].name[0])
            return comparison->contests[m].entries[solver].name;
    return subject_title(subject);
}

static bool is_taken(char *const *names, size_t count, const char *name) {
    for (size_t k = 0; k < count; k++)
        if (strcmp(names[k], name) == 0)
            return true;
    return false;
}

lpmap_status name_solvers(const lpmap_subject *subjects, lpmap_comparison *comparison,
                          lpmap_error *error) {
    enum { LONGEST = 63 };
    char **names = comparison->solvers = allocate(comparison->solver_count, sizeof *names);
    for (size_t k = 0; names && k < comparison->solver_count; k++) {
        const char *own = own_name(&subjects[k], comparison, k);
        const size_t length = length_within(own, LONGEST);
        char name[LONGEST + 32];
        snprintf(name, sizeof name, "%.*s", (int)length, own);
        for (size_t number = 2; is_taken(names, k, name); number++)
            snprintf(name + length, sizeof name - length, " (%zu)", number);
        names[k] = strdup(name);
        if (!names[k])
            return FAIL_MEMORY(error);
    }
    return names ? LPMAP_OK : FAIL_MEMORY(error);
}

void name_models(lpmap_comparison *comparison) {
    lpmap_contest *contests = comparison->contests;
    size_t shared = comparison->contest_count > 0 ? strlen(contests[0].model) : 0;
    for (size_t m = 0; m < comparison->contest_count; m++)
        while (shared > 0 && (contests[0].model[shared - 1] != '/' ||
                              strncmp(contests[0].model, contests[m].model, shared) != 0))
            shared--;
    for (size_t m = 0; m < comparison->contest_count; m++)
        contests[m].name = contests[m].model + shared;
}
