/* A LaTeX document with the primal and the dual side by side: each row beside its dual variable,
 * and each column beside its dual constraint. */
#include "lp/export/writers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TERMS_A_CELL = 24 }; /* a page can end between two cells, but not within one */

static const char preamble[] =
    "\\documentclass{article}\n"
    "\\usepackage[landscape,margin=15mm,includefoot]{geometry}\n"
    "\\usepackage{array,longtable}\n"
    "\\newcolumntype{M}{>{\\raggedright\\arraybackslash\\hangindent=2em$}p{0.47\\linewidth}<{$}}\n"
    "\\renewcommand{\\arraystretch}{1.3}\n"
    "\\begin{document}\n";

/* "x3" as x with the index 3, and any other tag upright. */
static void write_tag(FILE *file, const char *text, size_t length) {
    if (length > 1 && text[0] == 'x' && strspn(text + 1, "0123456789") == length - 1) {
        fprintf(file, "x_{%.*s}", (int)length - 1, text + 1);
        return;
    }
    fputs("\\mathrm{", file);
    for (const char *c = text; c < text + length; c++)
        if (*c == '~')
            fputs("{\\sim}", file);
        else
            fprintf(file, "%s%c", *c == '_' || *c == '#' ? "\\" : "", *c);
    fputc('}', file);
}

/* The variable that a line is, in the primal for a column and in the dual for a row. */
static void write_symbol(FILE *file, const program *lp, const line *variable) {
    static const char *const symbols[] = {[ROW_SUM] = "z",
                                          [ROW_AGREE] = "\\varphi",
                                          [ROW_LINK] = "\\varphi",
                                          [ROW_JOIN] = "\\psi",
                                          [COLUMN_CLIQUE] = "\\nu",
                                          [ROW_CONSTANT] = "z_{\\mathrm{constant}}",
                                          [COLUMN_MU] = "\\mu",
                                          [COLUMN_LABELING] = "p",
                                          [COLUMN_CONSTANT] = "\\mu_{\\mathrm{constant}}"};
    bool arrow_is_due = variable->kind == ROW_AGREE;
    fputs(symbols[variable->kind], file);
    for (const char *at = lp->places + variable->place; *at; at++) {
        const size_t length = strcspn(at, "(),.");
        if (length > 0)
            write_tag(file, at, length);
        at += length;
        if (*at == ',') {
            fputs(arrow_is_due ? "\\to " : ",\\penalty700 ", file);
            arrow_is_due = false;
        } else {
            fputs(*at == '.' ? "{=}" : *at == '(' ? "(" : ")", file);
        }
    }
}

static void write_value(FILE *file, double value) {
    const number_text number = format_number(value);
    const char *exponent = strchr(number.text, 'e');
    if (exponent)
        fprintf(file, "%.*s{\\cdot}10^{%ld}", (int)(exponent - number.text), number.text,
                strtol(exponent + 1, NULL, 10));
    else
        fputs(number.text, file);
}

static void write_term(FILE *file, const program *lp, bool is_first, double coefficient,
                       const line *variable) {
    fputs(coefficient < 0 ? "-" : is_first ? "" : "+", file);
    if (fabs(coefficient) != 1) {
        write_value(file, fabs(coefficient));
        fputs("\\,\\penalty900 ", file);
    }
    write_symbol(file, lp, variable);
    fputs("%\n", file);
}

/* One cell's worth of an objective, from line `*next` on. Returns whether any is left. */
static bool write_objective_part(FILE *file, const program *lp, const line_set *variables,
                                 size_t *next) {
    const bool is_first_cell = *next == 0;
    size_t terms = 0;
    for (; *next < variables->count; ++*next) {
        const line *variable = &variables->lines[*next];
        if (variable->value == 0)
            continue;
        if (terms == TERMS_A_CELL)
            return true;
        write_term(file, lp, is_first_cell && terms == 0, variable->value, variable);
        terms++;
    }
    fputs(is_first_cell && terms == 0 ? "0" : "", file);
    return false;
}

static void write_objectives(FILE *file, const program *lp) {
    size_t column = 0, row = 0;
    for (bool first = true, more = true; more; first = false) {
        fputs(first ? "\\min\\quad " : "\\qquad{}", file);
        more = write_objective_part(file, lp, &lp->columns, &column);
        fputs(first ? " & \\max\\quad " : " & \\qquad{}", file);
        more |= write_objective_part(file, lp, &lp->rows, &row);
        fputs("\\\\\n", file);
    }
}

/* `next_cell` leads to the cell below. */
static void write_constraint(FILE *file, const program *lp, bool of_primal, const line *constraint,
                             const char *next_cell) {
    const line_set *own = of_primal ? &lp->rows : &lp->columns;
    const line_set *variables = of_primal ? &lp->columns : &lp->rows;
    const nonzero *entries = own->nonzeros + constraint->first;
    size_t terms = 0;
    for (int sign = 1; sign >= -1; sign -= 2) /* what is added comes first */
        for (size_t k = 0; k < constraint->count; k++) {
            if (entries[k].coefficient * sign < 0)
                continue;
            if (terms > 0 && terms % TERMS_A_CELL == 0)
                fprintf(file, "%s\\qquad{}", next_cell);
            write_term(file, lp, terms++ == 0, entries[k].coefficient,
                       &variables->lines[entries[k].crossing]);
        }
    fprintf(file, "%s%s", terms == 0 ? "0" : "", of_primal ? " = " : " \\le ");
    write_value(file, constraint->value);
}

void write_latex(FILE *file, const program *lp) {
    write_heading(file, "%", lp);
    fprintf(file, "%s\\section*{%s}\n\\begin{longtable}{M|M}\n", preamble, problem_title(lp));
    fprintf(file, "\\textbf{Primal} & \\textbf{Dual%s}\\\\\n\\hline\n\\endhead\n",
            is_integer(lp) ? " of its relaxation" : "");
    write_objectives(file, lp);
    fputs("\\hline\n", file);
    FOR_EACH_LINE (row, &lp->rows) {
        write_constraint(file, lp, true, row, " & \\\\\n");
        fputs(" & ", file);
        write_symbol(file, lp, row);
        fputs("\\textrm{ free}\\\\\n", file);
    }
    fputs("\\hline\n", file);
    FOR_EACH_LINE (column, &lp->columns) {
        write_symbol(file, lp, column);
        fputs(is_integer(lp) ? " \\in \\{0,1\\} & " : " \\ge 0 & ", file);
        write_constraint(file, lp, false, column, "\\\\\n & ");
        fputs("\\\\\n", file);
    }
    fputs("\\end{longtable}\n", file);
    if (lp->has_cap)
        fprintf(file, "The primal's objective must also be under the upper bound, %s.\n",
                format_number(lpmap_upper_bound(lp->model)).text);
    fputs("\\end{document}\n", file);
}
