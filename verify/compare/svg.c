/* A plot as SVG that needs no script and no style sheet. */
#include "io/markup.h"
#include "verify/compare/plots.h"

#include <math.h>

enum { WIDTH = 540, LEFT = 66, RIGHT = WIDTH - 20, TOP = 14, BOTTOM = 264, LEGEND = 322 };
enum { LEGEND_ROW = 19, LEGEND_COLUMNS = 2, SAMPLE = 34 };

static double x_of(const plot *picture, double value) {
    return LEFT + (RIGHT - LEFT) * place_on(&picture->x, value);
}

static double y_of(const plot *picture, double value) {
    return BOTTOM - (BOTTOM - TOP) * place_on(&picture->y, value);
}

static size_t tick_count(const plot_axis *axis) {
    return 1 + (axis->is_log ? (size_t)lround(log10(axis->most / axis->least)) : 4);
}

static double tick_at(const plot_axis *axis, size_t k) {
    return axis->is_log ? axis->least * pow(10, (double)k) : (double)k / 4;
}

static void write_tick(FILE *file, const plot_axis *axis, double value) {
    if (!axis->is_log)
        fprintf(file, "%g%%", 100 * value);
    else if (value > 0.005 && value < 5000)
        fprintf(file, "%.4g", value);
    else
        fprintf(file, "10<tspan dy=\"-5\" font-size=\"9\">%ld</tspan>", lround(log10(value)));
    fputs("</text>\n", file);
}

static void write_axes(FILE *file, const plot *picture) {
    for (size_t k = 0; k < tick_count(&picture->x); k++) {
        const double value = tick_at(&picture->x, k), x = x_of(picture, value);
        fprintf(file, "<path d=\"M%.1f %dV%d\" stroke=\"#dde2e8\"/>", x, TOP, BOTTOM);
        fprintf(file, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">", x, BOTTOM + 19);
        write_tick(file, &picture->x, value);
    }
    for (size_t k = 0; k < tick_count(&picture->y); k++) {
        const double value = tick_at(&picture->y, k), y = y_of(picture, value);
        fprintf(file, "<path d=\"M%d %.1fH%d\" stroke=\"#dde2e8\"/>", LEFT, y, RIGHT);
        fprintf(file, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s", LEFT - 6, y + 4,
                k == 0 && picture->y.is_log ? "&#8804;" : "");
        write_tick(file, &picture->y, value);
    }
    fprintf(file, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", (LEFT + RIGHT) / 2,
            BOTTOM + 37, picture->x.label);
    fprintf(file,
            "<text transform=\"translate(13 %d) rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
            (TOP + BOTTOM) / 2, picture->y.label);
}

/* Ends the path's data, and the path. */
static void write_stroke(FILE *file, const plot_line *line) {
    fprintf(file, "\" fill=\"none\" stroke-width=\"2\" stroke=\"#%s\"",
            line_colour(line->solver, line->has_failed));
    const unsigned char *dashes = line_dashes(line->solver);
    for (size_t k = 0; dashes[k]; k++)
        fprintf(file, "%s%d%s", k ? " " : " stroke-dasharray=\"", dashes[k],
                dashes[k + 1] ? "" : "\"");
    fputs("/>\n", file);
}

static void write_line(FILE *file, const plot *picture, const plot_line *line) {
    double x = 0, y = 0;
    for (size_t k = 0; k < line->count; k++) {
        x = x_of(picture, line->points[k].x);
        y = y_of(picture, line->points[k].y);
        fprintf(file, k ? "H%.1fV%.1f" : "<path d=\"M%.1f %.1f", x, y);
    }
    write_stroke(file, line);
    if (picture->y.is_log) /* where the run ended */
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"#%s\"/>\n", x, y,
                line_colour(line->solver, line->has_failed));
}

static void write_key(FILE *file, const plot_line *line, size_t index, const char *solver) {
    const size_t x = LEFT + index % LEGEND_COLUMNS * (RIGHT - LEFT) / LEGEND_COLUMNS;
    const size_t y = LEGEND + index / LEGEND_COLUMNS * LEGEND_ROW;
    fprintf(file, "<path d=\"M%zu %zuh%d", x, y - 4, SAMPLE);
    write_stroke(file, line);
    fprintf(file, "<text x=\"%zu\" y=\"%zu\">%s", x + SAMPLE + 6, y,
            line->has_failed ? "FAILED: " : "");
    write_xml_text(file, solver);
    fputs("</text>\n", file);
}

void write_plot_svg(FILE *file, const plot *picture, char *const *solvers) {
    const size_t rows = (picture->line_count + LEGEND_COLUMNS - 1) / LEGEND_COLUMNS;
    fprintf(file,
            "<svg viewBox=\"0 0 %d %zu\" font-family=\"sans-serif\" font-size=\"12\" role=\"img\" "
            "aria-label=\"%s, against %s\">\n",
            WIDTH, LEGEND - 8 + rows * LEGEND_ROW, picture->y.label, picture->x.label);
    write_axes(file, picture);
    for (size_t k = 0; k < picture->line_count; k++) {
        write_line(file, picture, &picture->lines[k]);
        write_key(file, &picture->lines[k], k, solvers[picture->lines[k].solver]);
    }
    fputs("</svg>\n", file);
}
