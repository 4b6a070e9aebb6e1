/* The best bound and energy of a run over time, in a fixed room however long the run is. */
#ifndef LPMAP_VERIFY_COMPARE_CURVE_H
#define LPMAP_VERIFY_COMPARE_CURVE_H

#include <lpmap/compare.h>

enum { CURVE_CAPACITY = 4096 };

/* A zeroed curve is empty. */
typedef struct curve {
    size_t count;
    lpmap_curve_point points[CURVE_CAPACITY];
} curve;

/* Keeps the better of the new and the last values. The newest point always stays; of a long run's
 * others, one for each 2% more time. */
void curve_add(curve *line, lpmap_curve_point point);

/* Before anything is known, if the curve is empty. */
lpmap_curve_point curve_end(const curve *line);

/* Gives the entry a copy, and its end. */
lpmap_status curve_hand_over(const curve *line, lpmap_entry *entry, lpmap_error *error);

#endif
