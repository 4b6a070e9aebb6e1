#include "verify/compare/plots.h"

#include "verify/compare/ranking.h"

#include <math.h>
#include <stdlib.h>

#define MOST_DECADES 9.0
#define LEAST_SECONDS 1e-6

/* Of an axis. Points that are nearer than this cannot be told apart, and TeX is slow. */
#define VISIBLE_PART 0.01

const char *line_colour(size_t solver, bool has_failed) {
    static const char *const colours[] = {"0072B2", "D55E00", "009E73", "CC79A7",
                                          "000000", "E69F00", "56B4E9"};
    return has_failed ? "999999" : colours[solver % (sizeof colours / sizeof *colours)];
}

const unsigned char *line_dashes(size_t solver) {
    static const unsigned char dashes[][7] = {{0},          {7, 3},  {2, 2},
                                              {8, 3, 2, 3}, {13, 4}, {7, 2, 2, 2, 2, 2}};
    return dashes[solver % (sizeof dashes / sizeof *dashes)];
}

double place_on(const plot_axis *axis, double value) {
    return axis->is_log ? log(value / axis->least) / log(axis->most / axis->least)
                        : (value - axis->least) / (axis->most - axis->least);
}

/* ---- From raw points to drawn ones ---- */

static void widen(plot_axis *axis, double value) {
    axis->least = value > 0 ? fmin(axis->least, value) : axis->least;
    axis->most = fmax(axis->most, value);
}

static void round_to_decades(plot_axis *axis, bool needs_floor) {
    const bool is_empty = isinf(axis->least);
    const double top = is_empty ? 0 : fmax(ceil(log10(axis->most)), -290);
    const double bottom = is_empty ? -1 : floor(log10(axis->least)) - needs_floor;
    axis->most = pow(10, top);
    const double least_decades = 1 + floor(fabs(top) / 20); /* or pgfplots' lengths overflow */
    axis->least = pow(10, fmin(fmax(bottom, top - MOST_DECADES), top - least_decades));
}

/* A failed run's numbers may be wild, so they count only if there are no others. */
static void fit_axes(plot *picture) {
    bool has_sound_line = false, has_zero = false;
    for (size_t k = 0; k < picture->line_count; k++)
        has_sound_line |= !picture->lines[k].has_failed;
    for (const plot_line *line = picture->lines; line < picture->lines + picture->line_count;
         line++)
        for (const plot_point *at = line->points; at < line->points + line->count; at++) {
            widen(&picture->x, at->x);
            has_zero |= at->y <= 0;
            if (picture->y.is_log && (!line->has_failed || !has_sound_line))
                widen(&picture->y, fmin(at->y, 1e290));
        }
    round_to_decades(&picture->x, false);
    if (picture->y.is_log)
        round_to_decades(&picture->y, has_zero);
}

static double within(const plot_axis *axis, double value) {
    return fmin(fmax(value, axis->least), axis->most);
}

static void clip_and_thin(const plot *picture, plot_line *line) {
    const plot_axis *x = &picture->x, *y = &picture->y;
    size_t kept = 0;
    for (size_t k = 0; k < line->count; k++) {
        const plot_point point = {within(x, line->points[k].x), within(y, line->points[k].y)};
        const plot_point *last = &line->points[max_size(kept, 1) - 1];
        if (kept == 0 || k + 1 == line->count || (point.y == y->least && last->y > y->least) ||
            fabs(place_on(y, point.y) - place_on(y, last->y)) >= VISIBLE_PART)
            line->points[kept++] = point;
    }
    line->count = kept;
}

static void finish(plot *picture) {
    fit_axes(picture);
    for (size_t k = 0; k < picture->line_count; k++)
        clip_and_thin(picture, &picture->lines[k]);
}

static plot_axis log_axis(const char *label) {
    return (plot_axis){label, true, INFINITY, 0};
}

static plot_line *next_line(plot *picture, size_t solver, size_t room) {
    plot_line *line = &picture->lines[picture->line_count];
    *line = (plot_line){.solver = solver};
    return POOL_ARRAY(&picture->memory, line->points, room) ? line : NULL;
}

/* ---- Gaps over time ---- */

typedef struct reference {
    double value;
    const char *label;
} reference;

static reference reference_for(const lpmap_contest *contest, size_t entries, plot_topic topic) {
    double best_bound = -INFINITY, best_energy = INFINITY;
    for (const lpmap_entry *entry = contest->entries; entry < contest->entries + entries; entry++)
        if (entry->status != LPMAP_ENTRY_FAILED) {
            best_bound = fmax(best_bound, entry->end.bound);
            best_energy = fmin(best_energy, entry->end.energy);
        }
    if (topic == PLOT_BOUND)
        return isfinite(contest->lp) ? (reference){contest->lp, "LP - bound"}
                                     : (reference){best_energy, "best energy - bound"};
    if (isfinite(contest->map))
        return (reference){contest->map, "energy - MAP"};
    return isfinite(contest->lp) ? (reference){contest->lp, "energy - LP"}
                                 : (reference){best_bound, "energy - best bound"};
}

static bool plot_gaps(const lpmap_contest *contest, size_t entries, plot_topic topic,
                      plot *picture) {
    const reference target = reference_for(contest, entries, topic);
    *picture = (plot){.x = log_axis("seconds"), .y = log_axis(target.label)};
    if (!POOL_ARRAY(&picture->memory, picture->lines, entries))
        return false;
    for (size_t k = 0; k < entries; k++) {
        const lpmap_entry *entry = &contest->entries[k];
        plot_line *line = next_line(picture, k, entry->point_count);
        if (!line)
            return false;
        line->has_failed = entry->status == LPMAP_ENTRY_FAILED;
        for (size_t p = 0; p < entry->point_count; p++) {
            const lpmap_curve_point *at = &entry->points[p];
            const double gap =
                topic == PLOT_BOUND ? target.value - at->bound : at->energy - target.value;
            if (isfinite(gap))
                line->points[line->count++] = (plot_point){fmax(at->seconds, LEAST_SECONDS),
                                                           gap > rounding_in(contest) ? gap : 0};
        }
        picture->line_count += line->count > 0;
    }
    finish(picture);
    return true;
}

/* ---- The performance profile, after Dolan and More ---- */

static double seconds_to_target(const lpmap_entry *entry, plot_topic topic) {
    return fmax(topic == PLOT_BOUND ? entry->seconds_to_lp : entry->seconds_to_best, LEAST_SECONDS);
}

/* INFINITY if it did not get there. */
static double ratio_to_fastest(const lpmap_contest *contest, size_t entries, size_t solver,
                               plot_topic topic) {
    const double own = seconds_to_target(&contest->entries[solver], topic);
    double fastest = own;
    for (size_t k = 0; k < entries; k++)
        fastest = fmin(fastest, seconds_to_target(&contest->entries[k], topic));
    return isinf(own) ? own : own / fastest;
}

static int by_x(const void *first, const void *second) {
    const plot_point *a = first, *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

/* Its last point is left for the axis's end. */
static void draw_profile(const lpmap_comparison *all, plot_topic topic, plot_line *line) {
    line->points[line->count++] = (plot_point){1, 0};
    for (size_t m = 0; m < all->contest_count; m++) {
        const lpmap_contest *contest = &all->contests[m];
        line->has_failed |= contest->entries[line->solver].status == LPMAP_ENTRY_FAILED;
        const double ratio = ratio_to_fastest(contest, all->solver_count, line->solver, topic);
        if (isfinite(ratio))
            line->points[line->count++].x = ratio;
    }
    qsort(line->points, line->count, sizeof *line->points, by_x);
    for (size_t k = 0; k < line->count; k++)
        line->points[k].y = (double)k / (double)max_size(all->contest_count, 1);
}

static bool plot_profile(const lpmap_comparison *comparison, plot_topic topic, plot *picture) {
    *picture = (plot){
        .x = {"time, in multiples of the fastest", true, 1, 10},
        .y = {topic == PLOT_BOUND ? "share at the LP" : "share at the best energy", false, 0, 1}};
    if (!POOL_ARRAY(&picture->memory, picture->lines, comparison->solver_count))
        return false;
    for (; picture->line_count < comparison->solver_count; picture->line_count++) {
        plot_line *line = next_line(picture, picture->line_count, comparison->contest_count + 2);
        if (!line)
            return false;
        draw_profile(comparison, topic, line);
    }
    finish(picture);
    for (plot_line *line = picture->lines; line < picture->lines + picture->line_count; line++) {
        line->points[line->count] = (plot_point){picture->x.most, line->points[line->count - 1].y};
        line->count++;
    }
    return true;
}

bool plot_of(const lpmap_comparison *comparison, const lpmap_contest *contest, plot_topic topic,
             plot *picture) {
    return contest ? plot_gaps(contest, comparison->solver_count, topic, picture)
                   : plot_profile(comparison, topic, picture);
}
