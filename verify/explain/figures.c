/* The graph as SVG or TikZ, and a tiny model's tables for slides. */
#include <lpmap/history.h>

#include "base/error.h"
#include "io/markup.h"
#include "io/output.h"
#include "verify/explain/layout.h"

#include <math.h>

#define FRAME                                                                                      \
    ((point){420, 280}) /* between the outermost nodes, in pixels; TikZ has 50 to a cm             \
                         */
enum { MARGIN = 60, PIXELS_A_CM = 50, MOST_CAPTIONED = 12 };

typedef struct figure {
    const lpmap_explanation *whole;
    FILE *file;
    bool is_tikz;
    point *points;
    double radius;
} figure;

static double slack_at(const figure *self, size_t term) {
    return self->whole->best.slack ? self->whole->best.slack[term] : 0;
}

static bool is_fractional(const lpmap_explanation *whole, size_t variable) {
    size_t support = 0;
    for (size_t k = 0; k < whole->mu_count && whole->mu[k].term <= variable; k++)
        support += whole->mu[k].term == variable;
    return support > 1;
}

static void write_name(const figure *self, const char *name, size_t number) {
    if (name)
        (self->is_tikz ? write_latex_text : write_xml_text)(self->file, name);
    else
        fprintf(self->file, "%zu", number);
}

/* Starts a text, which `end_text` ends. Coordinates are whole, so no locale can touch them. */
static void begin_text(const figure *self, point at, const char *style) {
    fprintf(self->file,
            self->is_tikz ? "\\node[%s] at (%.0f,%.0f) {"
                          : "<text class=\"%s\" x=\"%.0f\" y=\"%.0f\">",
            style, at.x, at.y);
}

static void end_text(const figure *self) {
    fputs(self->is_tikz ? "};\n" : "</text>\n", self->file);
}

static void draw_factor(const figure *self, size_t term) {
    const lpmap_model *model = self->whole->model;
    const point hub = self->points[term];
    const char *style = slack_at(self, term) > 0 ? "slack" : "link";
    for (size_t k = 0; k < term_arity(model, term); k++) {
        const point end = self->points[term_variable(model, term, k)];
        fprintf(self->file,
                self->is_tikz ? "\\draw[%s] (%.0f,%.0f) -- (%.0f,%.0f);\n"
                              : "<path class=\"%s\" d=\"M%.0f %.0fL%.0f %.0f\"/>\n",
                style, hub.x, hub.y, end.x, end.y);
    }
    if (term_arity(model, term) > 2)
        fprintf(self->file,
                self->is_tikz ? "\\fill (%.0f,%.0f) rectangle +(10,10);\n"
                              : "<path d=\"M%.0f %.0fh10v10h-10z\"/>\n",
                hub.x - 5, hub.y - 5);
}

static void draw_node(const figure *self, size_t variable) {
    const lpmap_model *model = self->whole->model;
    const size_t *labeling = self->whole->best.labeling;
    const point at = self->points[variable];
    const double r = self->radius, reach = round(1.25 * r);
    if (is_fractional(self->whole, variable))
        fprintf(
            self->file,
            self->is_tikz
                ? "\\draw[fractional] (%.0f,%.0f) -- (%.0f,%.0f) -- (%.0f,%.0f) -- (%.0f,%.0f) -- "
                  "cycle;\n"
                : "<path class=\"fractional\" d=\"M%.0f %.0fL%.0f %.0fL%.0f %.0fL%.0f %.0fz\"/>\n",
            at.x - reach, at.y, at.x, at.y - reach, at.x + reach, at.y, at.x, at.y + reach);
    else
        fprintf(self->file,
                self->is_tikz ? "\\draw[whole] (%.0f,%.0f) circle[radius=%.0f];\n"
                              : "<circle class=\"whole\" cx=\"%.0f\" cy=\"%.0f\" r=\"%.0f\"/>\n",
                at.x, at.y, r);
    if (labeling && r >= 8) {
        begin_text(self, at, "chosen");
        fprintf(self->file, "%zu", labeling[variable]);
        end_text(self);
    }
    if (model->variable_count > MOST_CAPTIONED)
        return;
    begin_text(self, (point){at.x, at.y + (at.y < MARGIN + FRAME.y / 2 ? -1 : 1) * (reach + 12)},
               "caption");
    fputs(lpmap_variable_name(model, variable) ? "" : "node ", self->file);
    write_name(self, lpmap_variable_name(model, variable), variable);
    end_text(self);
}

static void draw_graph(const figure *self) {
    const lpmap_model *model = self->whole->model;
    for (size_t term = model->variable_count; term < term_count(model); term++)
        draw_factor(self, term);
    for (size_t i = 0; i < model->variable_count; i++)
        draw_node(self, i);
}

static lpmap_status write_svg(FILE *file, void *context, lpmap_error *error) {
    figure *self = context;
    (void)error;
    self->file = file;
    fprintf(file, "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %.0f %.0f\">\n",
            FRAME.x + 2 * MARGIN, FRAME.y + 2 * MARGIN);
    fputs("<title>Each variable with its best known label. A diamond is fractional, and a thick "
          "line has slack.</title>\n"
          "<style>text { font: 14px sans-serif; text-anchor: middle; dominant-baseline: central }\n"
          ".link { stroke: #7b8794 } .slack { stroke: #b8430a; stroke-width: 4 } .chosen { "
          "font-weight: bold }\n"
          ".whole { fill: white; stroke: black } .fractional { fill: #dcecf8; stroke: black "
          "}</style>\n",
          file);
    draw_graph(self);
    fputs("</svg>\n", file);
    return LPMAP_OK;
}

/* ---- Tables ---- */

static void write_cell(FILE *file, double value, bool is_marked) {
    char text[32];
    snprintf(text, sizeof text, "%.4g", value + 0.0);
    for (char *next = text; *next; next++) /* whatever the locale is */
        if (*next == ',')
            *next = '.';
    fprintf(file, is_marked ? " & $\\underline{\\mathbf{%s}}$" : " & $%s$",
            isinf(value) ? "\\infty" : text);
}

static void write_row_name(const figure *self, size_t term, size_t row, size_t rows) {
    const lpmap_model *model = self->whole->model;
    for (size_t k = 0; k + 1 < term_arity(model, term); k++) {
        const size_t variable = term_variable(model, term, k);
        rows /= label_count(model, variable);
        const size_t label = row / rows % label_count(model, variable);
        fputs("{}", self->file);
        write_name(self, lpmap_label_name(model, variable, label), label);
        fputc(' ', self->file);
    }
}

/* Entries from `low` to `high` are marked. */
static void write_table(const figure *self, size_t term, const char *title, const double *entries,
                        double low, double high) {
    const lpmap_model *model = self->whole->model;
    const size_t last = term_variable(model, term, term_arity(model, term) - 1),
                 columns = label_count(model, last);
    const size_t rows = term_size(model, term) / columns;
    fprintf(self->file, "\\quad\\begin{tabular}[t]{r|*{%zu}{r}}\n%s", columns, title);
    for (size_t a = 0; a < columns; a++) {
        fputs(" & ", self->file);
        write_name(self, lpmap_label_name(model, last, a), a);
    }
    fputs(" \\\\ \\hline\n", self->file);
    for (size_t row = 0; row < rows; row++) {
        write_row_name(self, term, row, rows);
        for (const double *entry = entries + row * columns; entry < entries + (row + 1) * columns;
             entry++)
            write_cell(self->file, *entry, *entry >= low && *entry <= high && isfinite(*entry));
        fputs(" \\\\\n", self->file);
    }
    fputs("\\end{tabular}\n", self->file);
}

static void write_tables(const figure *self, size_t term) {
    const lpmap_explanation *whole = self->whole;
    double entries[LPMAP_TINY_ENTRIES], mu[LPMAP_TINY_ENTRIES] = {0};
    fputs("\n\\medskip\\noindent\\makebox[7em][l]{", self->file);
    write_latex_text(self->file, lpmap_name_term(whole->model, term).text);
    fputs("}\n", self->file);
    lpmap_read_table(whole->model, term, NULL, entries);
    write_table(self, term, "$\\theta$", entries, INFINITY, INFINITY);
    for (size_t k = 0; k < whole->mu_count; k++)
        if (whole->mu[k].term == term)
            mu[whole->mu[k].entry] = whole->mu[k].weight;
    if (whole->mu)
        write_table(self, term, "$\\mu$", mu, 1e-300, INFINITY);
    const double least = lpmap_reparametrize(whole->model, whole->best.phi, term, entries);
    if (whole->best.phi)
        write_table(self, term, "$\\theta^\\varphi$", entries, least, least);
}

static lpmap_status write_slides(FILE *file, void *context, lpmap_error *error) {
    figure *self = context;
    (void)error;
    self->file = file;
    fprintf(file,
            "%% Fragments to \\input, or to copy one by one. They need \\usepackage{tikz}.\n"
            "%% A diamond is fractional, and a thick line has slack. Tables underline mu > 0, and "
            "zero slack.\n"
            "\\begin{tikzpicture}[x=1cm/%d, y=-1cm/%d, link/.style={gray}, "
            "slack/.style={red!70!black, ultra thick},\n"
            "  whole/.style={fill=white}, fractional/.style={fill=blue!15}, "
            "chosen/.style={font=\\bfseries},\n"
            "  caption/.style={font=\\small}]\n",
            PIXELS_A_CM, PIXELS_A_CM);
    draw_graph(self);
    fputs("\\end{tikzpicture}\n", file);
    for (size_t term = 0;
         lpmap_is_tiny(self->whole->model) && term < term_count(self->whole->model); term++)
        write_tables(self, term);
    return LPMAP_OK;
}

static lpmap_status write_figure(const lpmap_explanation *whole, bool is_tikz, const char *path,
                                 lpmap_error *error) {
    const lpmap_model *model = whole->model;
    if (model->variable_count > MOST_DRAWN_NODES || model->link_count > MOST_DRAWN_LINKS)
        return FAIL(
            error, LPMAP_ERROR_LIMIT,
            "a figure has at most %d variables and %d places in scopes; a page has room for more",
            MOST_DRAWN_NODES, MOST_DRAWN_LINKS);
    pool memory = {0};
    figure self = {whole, .is_tikz = is_tikz, .points = lay_out(model, &memory)};
    if (self.points)
        self.radius = round(fmax(2, fmin(16, 0.32 * closest_nodes(model, self.points, FRAME))));
    for (size_t term = 0; self.points && term < term_count(model); term++)
        self.points[term] =
            (point){MARGIN + FRAME.x * self.points[term].x, MARGIN + FRAME.y * self.points[term].y};
    const lpmap_status status =
        self.points ? write_file(path, is_tikz ? write_slides : write_svg, &self, error)
                    : FAIL_MEMORY(error);
    pool_free(&memory);
    return status;
}

lpmap_status lpmap_write_svg(const lpmap_explanation *explanation, const char *path,
                             lpmap_error *error) {
    return write_figure(explanation, false, path, error);
}

lpmap_status lpmap_write_slides(const lpmap_explanation *explanation, const char *path,
                                lpmap_error *error) {
    return write_figure(explanation, true, path, error);
}
