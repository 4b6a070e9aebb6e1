#include "verify/compare/curve.h"

#include "base/error.h"
#include "base/memory.h"

#include <math.h>

enum { UNTHINNED_POINTS = 100 };
#define TIME_STEP 1.02

lpmap_curve_point curve_end(const curve *line) {
    return line->count > 0 ? line->points[line->count - 1]
                           : (lpmap_curve_point){0, 0, -INFINITY, INFINITY};
}

static bool last_is_dispensable(const curve *line) {
    if (line->count < 2)
        return false;
    const lpmap_curve_point *last = &line->points[line->count - 1], *before = last - 1;
    return (last->bound == before->bound && last->energy == before->energy) ||
           (line->count > UNTHINNED_POINTS && last->seconds <= TIME_STEP * before->seconds) ||
           line->count == CURVE_CAPACITY;
}

void curve_add(curve *line, lpmap_curve_point point) {
    const lpmap_curve_point last = curve_end(line);
    point.seconds = fmax(point.seconds, last.seconds);
    point.bound = fmax(point.bound, last.bound);
    point.energy = fmin(point.energy, last.energy);
    if (point.bound == -INFINITY && point.energy == INFINITY)
        return;
    line->count += !last_is_dispensable(line);
    line->points[line->count - 1] = point;
}

lpmap_status curve_hand_over(const curve *line, lpmap_entry *entry, lpmap_error *error) {
    entry->points = duplicate(line->points, line->count, sizeof *line->points);
    if (!entry->points)
        return FAIL_MEMORY(error);
    entry->point_count = line->count;
    entry->end = curve_end(line);
    return LPMAP_OK;
}
