/* The only code that calls GLPK: minimise c.x subject to Ax = b and x >= 0, counted from 0.
 *
 * A GLPK error or an interruption leaves the job by a long jump. So a job owns nothing: all that it
 * allocates must hang on its context, for the caller to free. */
#ifndef LP_ENGINE_H
#define LP_ENGINE_H

#include "base/stage.h"
#include "lp/polytope.h"
#include "lp/sparse.h"

enum { ENGINE_FAILURE_SIZE = 200 };

/* GLPK's tolerances suit costs of about this size. */
#define ENGINE_LARGEST_COST 512.0

typedef struct engine engine;
typedef void engine_job(engine *glpk, void *context);

/* What GLPK says. None of it is proof. */
typedef enum engine_answer { ENGINE_OPTIMAL, ENGINE_INFEASIBLE, ENGINE_GAVE_UP } engine_answer;

/* `failure` gets GLPK's words if it raised an error, and is empty otherwise. */
lpmap_status engine_run(engine_job *job, void *context, stage *work,
                        char failure[ENGINE_FAILURE_SIZE], lpmap_error *error);

/* Each refuses an LP that this machine's memory would not hold. */
lpmap_status engine_check_memory(size_t columns, double bytes, lpmap_error *error);
lpmap_status engine_check_size(size_t rows, size_t columns, size_t nonzeros, lpmap_error *error);

/* b is 1 in the first `unit_rows` rows, and 0 in the others. */
void engine_add_rows(engine *glpk, size_t count, size_t unit_rows);
void engine_add_column(engine *glpk, size_t count, const size_t *rows, const double *coefficients);
void engine_set_cost(engine *glpk, size_t column, double cost);

/* Into an empty problem, with all costs at 0. */
void engine_load_polytope(engine *glpk, const polytope *lp);

/* Each starts from the basis that the last one left. The rational simplex needs integer costs. */
engine_answer engine_simplex(engine *glpk);
engine_answer engine_exact(engine *glpk);

/* The next power of two, which scales costs without rounding. */
double engine_round_cap(double cap);

/* Replaces the problem. The basis has `pivot_column[row]` for each row, or else the row itself. */
void engine_load(engine *glpk, const sparse_lp *lp, const size_t *pivot_column);

/* Solves the loaded LP with its costs cut off at `cap`, and sets its primal and dual if optimal. */
engine_answer engine_solve_capped(engine *glpk, sparse_lp *lp, double cap);

/* A value within rounding of a multiple of 2^-10 comes back as that multiple. */
double engine_primal(const engine *glpk, size_t column);
double engine_dual(const engine *glpk, size_t row);

#endif
