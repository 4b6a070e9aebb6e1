/* One writer for each format, and the words that they share. */
#ifndef LP_EXPORT_WRITERS_H
#define LP_EXPORT_WRITERS_H

#include "io/output.h"
#include "lp/export/program.h"

typedef void program_writer(FILE *file, const program *lp);

program_writer write_cplex, write_mps, write_mathprog, write_latex;

/* What the problem is, as a phrase without a full stop. */
const char *problem_title(const program *lp);

/* "energy", or "lower_bound": "bound" is a keyword to Clp. */
const char *objective_name(const program *lp);

/* Writes `before` and the line's name in this problem. Returns the name's length. */
size_t write_name(FILE *file, const char *before, const program *lp, const line *named);

/* The rest write whole lines that start with `comment`. */

/* The title, and the names that had to change. */
void write_heading(FILE *file, const char *comment, const program *lp);

/* What each kind of row and column is. */
void write_key(FILE *file, const char *comment, const program *lp);

/* Pairs a row of the primal with its dual variable. */
void write_pairing(FILE *file, const char *comment, const program *lp, const line *row);

#endif
