/* What the plots of a comparison show, whether SVG or pgfplots draws them. */
#ifndef LPMAP_VERIFY_COMPARE_PLOTS_H
#define LPMAP_VERIFY_COMPARE_PLOTS_H

#include <lpmap/compare.h>

#include "base/memory.h"

#include <stdio.h>

typedef struct plot_point {
    double x, y;
} plot_point;

/* A staircase: each value holds until the next point. */
typedef struct plot_line {
    size_t solver;
    bool has_failed;
    size_t count;
    plot_point *points;
} plot_line;

typedef struct plot_axis {
    const char *label;
    bool is_log;        /* then its ends are powers of ten */
    double least, most; /* every point is between them */
} plot_axis;

typedef struct plot {
    plot_axis x, y;
    size_t line_count;
    plot_line *lines; /* none is empty */
    pool memory;
} plot;

typedef enum plot_topic { PLOT_BOUND, PLOT_ENERGY, PLOT_TOPICS } plot_topic;

/* The contest's gaps over time, or if it is NULL the performance profile. False if memory ran out.
 * Free the plot's memory in any case. */
bool plot_of(const lpmap_comparison *comparison, const lpmap_contest *contest, plot_topic topic,
             plot *picture);

/* From 0 at the axis's one end to 1 at the other. */
double place_on(const plot_axis *axis, double value);

/* As RRGGBB. Colour only repeats what the dashes say. */
const char *line_colour(size_t solver, bool has_failed);

/* Lengths that are drawn and left out in turn, ending with 0; none for a solid line. */
const unsigned char *line_dashes(size_t solver);

/* svg.c */
void write_plot_svg(FILE *file, const plot *picture, char *const *solvers);

#endif
