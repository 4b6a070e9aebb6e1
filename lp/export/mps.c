/* Free MPS. */
#include "lp/export/writers.h"

static void write_rows(FILE *file, const program *lp) {
    fprintf(file, "ROWS\n N %s\n", objective_name(lp));
    FOR_EACH_LINE (constraint, constraints_of(lp)) {
        if (!is_dual(lp))
            write_pairing(file, "*", lp, constraint);
        write_name(file, is_dual(lp) ? " L " : " E ", lp, constraint);
        fputc('\n', file);
    }
    if (lp->has_cap)
        fputs(" L " CAP_NAME "\n", file);
}

static void write_cost(FILE *file, const program *lp, const line *variable, const char *row) {
    write_name(file, " ", lp, variable);
    fprintf(file, " %s", row);
    write_number(file, " ", is_dual(lp) ? 0.0 - variable->value : variable->value);
    fputc('\n', file);
}

/* The cost is written even if it is 0, since a column exists only by having an entry. */
static void write_column(FILE *file, const program *lp, const line *variable) {
    const nonzero *entries = variables_of(lp)->nonzeros + variable->first;
    if (is_dual(lp))
        write_pairing(file, "*", lp, variable);
    write_cost(file, lp, variable, objective_name(lp));
    if (lp->has_cap && variable->value != 0)
        write_cost(file, lp, variable, CAP_NAME);
    for (size_t k = 0; k < variable->count; k++) {
        write_name(file, " ", lp, variable);
        write_name(file, " ", lp, &constraints_of(lp)->lines[entries[k].crossing]);
        fputs(entries[k].coefficient < 0 ? " -1\n" : " 1\n", file);
    }
}

static void write_columns(FILE *file, const program *lp) {
    fputs("COLUMNS\n", file);
    if (is_integer(lp))
        fputs(" begin 'MARKER' 'INTORG'\n", file);
    FOR_EACH_LINE (variable, variables_of(lp))
        write_column(file, lp, variable);
    if (is_integer(lp))
        fputs(" end 'MARKER' 'INTEND'\n", file);
}

static void write_right_hand_sides(FILE *file, const program *lp) {
    fputs("RHS\n", file);
    FOR_EACH_LINE (constraint, constraints_of(lp))
        if (constraint->value != 0) {
            write_name(file, " rhs ", lp, constraint);
            write_number(file, " ", constraint->value);
            fputc('\n', file);
        }
    if (lp->has_cap)
        fprintf(file, " rhs " CAP_NAME " %s\n", format_number(energy_cutoff(lp->model)).text);
}

static void write_bounds(FILE *file, const program *lp) {
    fputs("BOUNDS\n", file);
    FOR_EACH_LINE (variable, variables_of(lp)) {
        const char *kind = !is_dual(lp) ? "UP" : variable->is_implied ? "FX" : "FR";
        fprintf(file, " %s bounds", kind);
        write_name(file, " ", lp, variable);
        fputs(!is_dual(lp) ? " 1\n" : variable->is_implied ? " 0\n" : "\n", file);
    }
}

void write_mps(FILE *file, const program *lp) {
    write_heading(file, "*", lp);
    write_key(file, "*", lp);
    if (is_dual(lp))
        fputs("* NEGATED: the dual maximises, which MPS cannot say to every solver. This file\n"
              "* minimises minus its objective, so the optimum here is minus the LP's.\n",
              file);
    fputs("NAME lpmap FREE\n", file); /* the last word keeps Clp from looking for fixed columns */
    write_rows(file, lp);
    write_columns(file, lp);
    write_right_hand_sides(file, lp);
    if (is_dual(lp) || is_integer(lp))
        write_bounds(file, lp);
    fputs("ENDATA\n", file);
}
