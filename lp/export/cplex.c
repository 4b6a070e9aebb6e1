/* The CPLEX LP format. */
#include "lp/export/writers.h"

#include <math.h>
#include <string.h>

enum { LINE_WIDTH = 100, NUMBER_WIDTH = 20 };

/* A sum being written, on lines short enough for every reader. */
typedef struct sum_writer {
    FILE *file;
    const program *lp;
    size_t width, terms;
} sum_writer;

static void write_term(sum_writer *sum, double coefficient, const line *variable) {
    if (sum->width > LINE_WIDTH - NUMBER_WIDTH) {
        fputs("\n  ", sum->file);
        sum->width = 0;
    }
    fputs(coefficient < 0 ? " -" : sum->terms > 0 ? " +" : "", sum->file);
    if (fabs(coefficient) != 1) {
        write_number(sum->file, " ", fabs(coefficient));
        sum->width += NUMBER_WIDTH;
    }
    sum->width += strlen(" + ") + write_name(sum->file, " ", sum->lp, variable);
    sum->terms++;
}

/* The format has no empty sum. */
static void end_sum(sum_writer *sum) {
    if (sum->terms == 0)
        write_term(sum, 0, variables_of(sum->lp)->lines);
}

/* The primal's has its zero costs too, so that readers number the columns as lpmap does. */
static void write_costs(FILE *file, const program *lp) {
    sum_writer sum = {.file = file, .lp = lp};
    FOR_EACH_LINE (variable, variables_of(lp))
        if (variable->value != 0 || !is_dual(lp))
            write_term(&sum, variable->value, variable);
    end_sum(&sum);
}

static void write_objective(FILE *file, const program *lp) {
    fprintf(file, "\n%s\n %s:", is_dual(lp) ? "Maximize" : "Minimize", objective_name(lp));
    write_costs(file, lp);
    fputc('\n', file);
}

static void write_cap(FILE *file, const program *lp) {
    fputs(" " CAP_NAME ":", file);
    write_costs(file, lp);
    write_number(file, " <= ", energy_cutoff(lp->model));
    fputc('\n', file);
}

static void write_constraint(FILE *file, const program *lp, const line *constraint) {
    const nonzero *entries = constraints_of(lp)->nonzeros + constraint->first;
    if (!is_dual(lp))
        write_pairing(file, " \\", lp, constraint);
    sum_writer sum = {.file = file, .lp = lp, .width = write_name(file, " ", lp, constraint)};
    fputc(':', file);
    for (size_t k = 0; k < constraint->count; k++)
        write_term(&sum, entries[k].coefficient, &variables_of(lp)->lines[entries[k].crossing]);
    end_sum(&sum);
    write_number(file, is_dual(lp) ? " <= " : " = ", constraint->value);
    fputc('\n', file);
}

static void write_domains(FILE *file, const program *lp) {
    fputs(is_dual(lp) ? "\nBounds\n" : "\nBinaries\n", file);
    FOR_EACH_LINE (variable, variables_of(lp)) {
        write_pairing(file, " \\", lp, variable);
        write_name(file, " ", lp, variable);
        fputs(!is_dual(lp) ? "\n" : variable->is_implied ? " = 0\n" : " free\n", file);
    }
}

void write_cplex(FILE *file, const program *lp) {
    write_heading(file, "\\", lp);
    write_key(file, "\\", lp);
    write_objective(file, lp);
    fputs("\nSubject To\n", file);
    FOR_EACH_LINE (constraint, constraints_of(lp))
        write_constraint(file, lp, constraint);
    if (lp->has_cap)
        write_cap(file, lp);
    if (is_dual(lp) || is_integer(lp))
        write_domains(file, lp);
    fputs("\nEnd\n", file);
}
