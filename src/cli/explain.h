/* `explain` in the terminal. */
#ifndef CLI_EXPLAIN_H
#define CLI_EXPLAIN_H

#include "cli/report.h"

#include <lpmap/history.h>

/* Enough digits to check a table by hand, and a bound. */
#define ENTRY "%.6g"
#define TOTAL "%.10g"

/* "[1 5 0; 4 2 6]", where a semicolon ends a row. */
void print_entries(const double *entries, size_t count, size_t columns);

/* " = 1 + 0 - 2": the constant and every table's minimum. Nothing unless the model is tiny. */
void print_minima(const lpmap_model *model, const double *phi);

/* Of a tiny model: phi, and then theta, mu and theta^phi side by side. */
void print_tables(const lpmap_explanation *whole, const lpmap_account *account, const char *source);

/* The chosen steps, and each at which a check failed. */
void print_steps(const lpmap_explanation *whole, size_t solver, size_t first, size_t count);

/* The chain of bounds, where the gap sits, and the conclusion. */
void print_account(const lpmap_model *model, const lpmap_account *account);

#endif
