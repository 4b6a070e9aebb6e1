/* table.tex and curves.tex. Each is a document by itself, and can also be \input into one. */
#include "base/error.h"
#include "io/markup.h"
#include "verify/compare/cells.h"
#include "verify/compare/plots.h"
#include "verify/compare/writers.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS_A_PAGE = 48 };

static void begin_document(FILE *file, const char *package) {
    fprintf(file,
            "%% Written by lpmap compare. Run pdflatex on it, or \\input it into a document that\n"
            "%% has \\usepackage{%s}.\n"
            "\\expandafter\\ifx\\csname @nodocument\\endcsname\\relax\n"
            "  \\def\\lpmapbegin{}\\def\\lpmapend{}\n"
            "\\else\n"
            "  "
            "\\def\\lpmapbegin{\\documentclass{article}\\usepackage[margin=12mm,includefoot]{"
            "geometry}%%\n"
            "    \\usepackage{%s}\\begin{document}}\\def\\lpmapend{\\end{document}}\n"
            "\\fi\n\\lpmapbegin\n",
            package, package);
}

static void write_coverage(FILE *file, const lpmap_comparison *all) {
    if (all->missing > 0)
        fprintf(file, " Incomplete: %zu of %zu models have not been run.", all->missing,
                all->missing + all->contest_count);
}

/* ---- The table ---- */

static void write_cell(FILE *file, cell number) {
    const char *text = number.text, *exponent = strchr(text, 'e');
    const char *opening = number.is_best ? " & {\\boldmath$" : " & {$";
    if (!text[0])
        fputs(" & --", file);
    else if (strchr(text, 'n'))
        fprintf(file, "%s%s\\infty$}", opening, text[0] == '-' ? "-" : "");
    else if (exponent)
        fprintf(file, "%s%.*s{\\cdot}10^{%ld}$}", opening, (int)(exponent - text), text,
                strtol(exponent + 1, NULL, 10));
    else
        fprintf(file, "%s%s$}", opening, text);
}

static void write_rows(FILE *file, const lpmap_comparison *all, const lpmap_contest *contest) {
    fputs("\\midrule\n", file);
    write_latex_text(file, contest->name);
    for (size_t k = 0; k < all->solver_count; k++) {
        const lpmap_entry *entry = &contest->entries[k];
        cell cells[CELLS];
        fill_cells(contest, entry, cells);
        fputs(" & ", file);
        write_latex_text(file, all->solvers[k]);
        if (entry->status != LPMAP_ENTRY_PASSED)
            fprintf(file, " (%s)", lpmap_entry_status_name(entry->status));
        for (size_t c = 0; c < CELLS; c++)
            write_cell(file, cells[c]);
        fputs(entry->has_own_clock ? "\\rlap{$^\\dagger$} \\\\\n" : " \\\\\n", file);
    }
}

lpmap_status write_table_tex(FILE *file, void *context, lpmap_error *error) {
    const lpmap_comparison *all = ((const report *)context)->comparison;
    const size_t models_a_page = max_size(1, ROWS_A_PAGE / all->solver_count);
    bool has_own_clock = false;
    (void)error;
    begin_document(file, "booktabs");
    fputs("\\begin{center}\\footnotesize\n", file);
    for (size_t m = 0; m < all->contest_count; m++) {
        if (m % models_a_page == 0)
            fputs("\\begin{tabular}{llrrrrr}\n\\toprule\nmodel & solver & bound & LP $-$ bound & "
                  "energy & energy $-$ MAP & seconds \\\\\n",
                  file);
        write_rows(file, all, &all->contests[m]);
        if ((m + 1) % models_a_page == 0 || m + 1 == all->contest_count)
            fputs("\\bottomrule\n\\end{tabular}\\par\\medskip\n", file);
        for (size_t k = 0; k < all->solver_count; k++)
            has_own_clock |= all->contests[m].entries[k].has_own_clock;
    }
    fputs("Bold: the best among the runs that passed lpmap's checks.", file);
    fputs(has_own_clock ? " $^\\dagger$By the solver's own clock." : "", file);
    write_coverage(file, all);
    fputs("\n\\end{center}\n\\lpmapend\n", file);
    return LPMAP_OK;
}

/* ---- The curves ---- */

static void write_label(FILE *file, const char *axis, const char *label) {
    fprintf(file, "%slabel={", axis);
    for (; *label; label++)
        if (*label == '-')
            fputs("$-$", file);
        else
            fputc(*label, file);
    fputs("}, ", file);
}

static void write_line(FILE *file, const plot *picture, const plot_line *line, const char *solver) {
    const unsigned long colour = strtoul(line_colour(line->solver, line->has_failed), NULL, 16);
    fprintf(
        file,
        "\\addplot[const plot, thick, color={rgb,255:red,%lu;green,%lu;blue,%lu}, dash pattern={",
        colour >> 16, colour >> 8 & 255, colour & 255);
    const unsigned char *dashes = line_dashes(line->solver);
    for (size_t k = 0; dashes[k]; k++)
        fprintf(file, "%s %gpt ", k % 2 ? "off" : "on", dashes[k] / 2.0);
    if (picture->y.is_log) /* where the run ended */
        fprintf(file,
                "}, mark=*, mark size=1pt, mark options=solid, mark phase=%zu, mark repeat={%zu",
                line->count, line->count + 1);
    fputs("}] coordinates {", file);
    for (size_t k = 0; k < line->count; k++)
        fprintf(file, "%s(%.5g,%.5g)", k % 4 ? " " : "\n  ", line->points[k].x, line->points[k].y);
    fputs("};\n\\addlegendentry{", file);
    write_latex_text(file, solver);
    fputs(line->has_failed ? " (FAILED)}\n" : "}\n", file);
}

static void write_plot(FILE *file, const plot *picture, const char *title, char *const *solvers) {
    fprintf(file,
            "\\begin{tikzpicture}[baseline]\n\\begin{axis}[width=0.47\\linewidth, "
            "height=0.33\\linewidth, font=\\footnotesize, grid=major,\n  xmode=log, ymode=%s, "
            "xmin=%g, xmax=%g, ymin=%g, ymax=%g, enlarge y limits=0.03,\n  ",
            picture->y.is_log ? "log" : "normal", picture->x.least, picture->x.most,
            picture->y.least, picture->y.most);
    write_label(file, "x", picture->x.label);
    write_label(file, "y", picture->y.label);
    fputs("title={", file);
    write_latex_text(file, title);
    fputs("},\n  legend columns=2, legend cell align=left,\n"
          "  legend style={at={(0.5,0)}, anchor=north, yshift=-9mm, draw=none}]\n",
          file);
    for (size_t k = 0; k < picture->line_count; k++)
        write_line(file, picture, &picture->lines[k], solvers[picture->lines[k].solver]);
    fputs("\\end{axis}\n\\end{tikzpicture}\\hfil\n", file);
}

/* The two performance profiles if `contest` is NULL. */
static lpmap_status write_pair(FILE *file, const lpmap_comparison *all,
                               const lpmap_contest *contest, lpmap_error *error) {
    fputs("\\noindent\n", file);
    for (plot_topic topic = 0; topic < PLOT_TOPICS; topic++) {
        plot picture;
        const bool is_made = plot_of(all, contest, topic, &picture);
        if (is_made && picture.line_count > 0)
            write_plot(file, &picture, contest ? contest->name : "performance profile",
                       all->solvers);
        pool_free(&picture.memory);
        if (!is_made)
            return FAIL_MEMORY(error);
    }
    fputs("\\par\\bigskip\n", file);
    return LPMAP_OK;
}

lpmap_status write_curves_tex(FILE *file, void *context, lpmap_error *error) {
    const lpmap_comparison *all = ((const report *)context)->comparison;
    begin_document(file, "pgfplots");
    fputs("\\begingroup\\pgfplotsset{compat=1.9}\n", file);
    TRY(write_pair(file, all, NULL, error));
    for (size_t m = 0; m < all->contest_count; m++)
        TRY(write_pair(file, all, &all->contests[m], error));
    fputs("\\noindent\\footnotesize The foot of a plot stands for that gap or any less.", file);
    write_coverage(file, all);
    fputs("\\par\\endgroup\n\\lpmapend\n", file);
    return LPMAP_OK;
}
