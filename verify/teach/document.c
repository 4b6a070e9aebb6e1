#include "verify/teach/document.h"

#include "model/scopes.h"
#include "verify/teach/exercise.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *text, *latex, *html;
} symbols[] = {{"θ^φ", "$\\theta^\\varphi$", "θ<sup>φ</sup>"},
               {"θ", "$\\theta$", "θ"},
               {"φ", "$\\varphi$", "φ"},
               {"μ", "$\\mu$", "μ"},
               {"−", "$-$", "−"},
               {"≤", "$\\le$", "≤"},
               {"<", "$<$", "&lt;"},
               {"→", "$\\to$", "→"},
               {"∞", "$\\infty$", "∞"}};

fraction as_fraction(double number) {
    fraction result = {"∞"};
    const int denominator = isinf(number)            ? 0
                            : denominator_of(number) ? denominator_of(number)
                                                     : 1000;
    const long whole = denominator ? lround(number * denominator) : 0;
    if (denominator == 1)
        snprintf(result.text, sizeof result.text, "%s%d", whole < 0 ? "−" : "", (int)labs(whole));
    else if (denominator > 1)
        snprintf(result.text, sizeof result.text, "%s%d/%d", whole < 0 ? "−" : "", (int)labs(whole),
                 denominator % 10000);
    return result;
}

static void put(const document *self, const char *latex, const char *html) {
    fputs(self->is_latex ? latex : html, self->file);
}

/* Returns what follows the symbol or the character. */
static const char *write_next(const document *self, const char *text) {
    for (size_t k = 0; k < sizeof symbols / sizeof *symbols; k++)
        if (strncmp(text, symbols[k].text, strlen(symbols[k].text)) == 0) {
            put(self, symbols[k].latex, symbols[k].html);
            return text + strlen(symbols[k].text);
        }
    if (*text != '_') {
        fputc(*text, self->file);
        return text + 1;
    }
    put(self, "$_{", "<sub>");
    while (isalnum((unsigned char)*++text))
        fputc(*text, self->file);
    put(self, "}$", "</sub>");
    return text;
}

static void write_between(const document *self, const char *const latex[2],
                          const char *const html[2], const char *text) {
    put(self, latex[0], html[0]);
    while (*text)
        text = write_next(self, text);
    put(self, latex[1], html[1]);
}

#define PAIR(...) ((const char *const[]){__VA_ARGS__})

void begin_document(const document *self, const char *title) {
    put(self,
        "\\documentclass[11pt]{article}\n\\usepackage[a4paper,margin=2cm]{geometry}\n"
        "\\setlength{\\parindent}{0pt}\\setlength{\\parskip}{6pt}\\setlength{\\tabcolsep}{4pt}"
        "\n\\begin{document}\n",
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n"
        ":root { color-scheme: light dark }\n"
        "body { max-width: 46em; margin: 1em auto; padding: 0 1em; font: 16px/1.5 system-ui, "
        "sans-serif }\n"
        "div { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 1em 2em }\n"
        "table { border-collapse: collapse; break-inside: avoid; white-space: nowrap }\n"
        "th, td { padding: 1px 8px; text-align: right } th { font-weight: normal; color: gray }\n"
        "td { border: 1px solid gray }\n</style>\n");
    if (!self->is_latex)
        fprintf(self->file, "<title>%s</title>\n", title);
    write_between(self, PAIR("\\section*{", "}\n"), PAIR("<h1>", "</h1>\n"), title);
}

void end_document(const document *self) {
    put(self, "\\end{document}\n", "</html>\n");
}

void write_section(const document *self, const char *title) {
    write_between(self, PAIR("\\subsection*{", "}\n"), PAIR("<h2>", "</h2>\n"), title);
}

void write_paragraph(const document *self, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_between(self, PAIR("", "\n\n"), PAIR("<p>", "</p>\n"), text);
}

void begin_tables(const document *self) {
    put(self, "\\begin{flushleft}\\setlength{\\lineskip}{8pt}\n", "<div>\n");
}

void end_tables(const document *self) {
    put(self, "\\end{flushleft}\n", "</div>\n");
}

static void write_row(const document *self, const double *entries, size_t columns, double marked) {
    for (size_t k = 0; k < columns; k++) {
        const bool is_marked = fabs(entries[k] - marked) < 1e-9;
        write_between(self, is_marked ? PAIR(" & \\underline{\\textbf{", "}}") : PAIR(" & ", ""),
                      is_marked ? PAIR("<td><u><b>", "</b></u>") : PAIR("<td>", ""),
                      as_fraction(entries[k]).text);
    }
    put(self, " \\\\\n", "\n");
}

void write_cost_table(const document *self, const char *title, const lpmap_model *model,
                      lpmap_scope over, const double *entries, bool marks_least) {
    const size_t columns = label_count(model, over.variables[over.arity - 1]),
                 size = table_size_over(model, over);
    double least = INFINITY;
    for (size_t k = 0; marks_least && k < size; k++)
        least = fmin(least, entries[k]);
    if (self->is_latex)
        fprintf(self->file, "\\begin{tabular}[t]{r|*{%zu}{r}}\n", columns);
    write_between(self, PAIR("", ""), PAIR("<table>\n<tr><th>", ""), title);
    for (size_t a = 0; a < columns; a++)
        fprintf(self->file, self->is_latex ? " & %zu" : "<th>%zu", a);
    put(self, " \\\\ \\hline\n", "\n");
    for (size_t first = 0; first < size; first += columns) {
        put(self, "", "<tr><th>");
        for (size_t k = 0, stride = size; k + 1 < over.arity; k++) {
            stride /= label_count(model, over.variables[k]);
            fprintf(self->file, "%s%zu", k ? " " : "",
                    first / stride % label_count(model, over.variables[k]));
        }
        write_row(self, entries + first, columns, least);
    }
    put(self, "\\end{tabular}\\hspace{1.5em}\n", "</table>\n");
}
