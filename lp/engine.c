#include "lp/engine.h"

#include <lpmap/lp.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/sum.h"
#include "lp/rational.h"

#include <glpk.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { REPORT_MILLISECONDS = 100, COLUMNS_PER_REPORT = 1 << 16 };

/* Noise in place of a zero would be ruinous next to a huge cost. */
#define PRIMAL_NOISE 1e-11

struct engine {
    glp_prob *problem;
    int *indices; /* one column, counted from 1 as GLPK wants it */
    double *values;
    bool has_basis;
    rational_answer *exact; /* the last answer, if it was not the simplex's */
    engine_job *job;
    void *context;
    stage *work;
    char *failure;
    jmp_buf escape;
};

static void escape(void *context) {
    engine *glpk = context;
    longjmp(glpk->escape, 1);
}

static void continue_or_escape(engine *glpk) {
    if (!stage_continues(glpk->work))
        escape(glpk);
}

/* The simplex has no callback, but it prints its progress, and its errors come this way too. */
static int hear_output(void *context, const char *text) {
    engine *glpk = context;
    if (!glp_at_error())
        continue_or_escape(glpk);
    else if (!glpk->failure[0])
        snprintf(glpk->failure, ENGINE_FAILURE_SIZE, "%.*s", (int)strcspn(text, "\n"), text);
    return 1;
}

/* GLPK keeps its hooks and problems by thread, and recovers only by freeing them all. */
static void *run_job(void *context) {
    engine *glpk = context;
    if (glp_init_env() > 1) {
        snprintf(glpk->failure, ENGINE_FAILURE_SIZE, "it could not start");
        return NULL;
    }
    if (setjmp(glpk->escape) == 0) {
        glp_term_hook(hear_output, glpk);
        glp_error_hook(escape, glpk);
        glpk->problem = glp_create_prob();
        glpk->job(glpk, glpk->context);
    }
    rational_answer_free(glpk->exact);
    glp_free_env();
    return NULL;
}

lpmap_status engine_run(engine_job *job, void *context, stage *work,
                        char failure[ENGINE_FAILURE_SIZE], lpmap_error *error) {
    engine glpk = {.job = job, .context = context, .work = work, .failure = failure};
    failure[0] = '\0';
    pthread_t thread;
    const int number = pthread_create(&thread, NULL, run_job, &glpk);
    if (number != 0)
        return FAIL_SYSTEM(error, number, "GLPK", "cannot start a thread");
    pthread_join(thread, NULL);
    return LPMAP_OK;
}

static double usable_memory(void) {
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit cap;
    const bool capped = getrlimit(RLIMIT_AS, &cap) == 0 && (double)cap.rlim_cur < installed;
    return capped ? (double)cap.rlim_cur : installed;
}

lpmap_status engine_check_memory(size_t columns, double bytes, lpmap_error *error) {
    if (bytes > usable_memory())
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "the LP has %zu columns and needs about %.0f MB, but only %.0f MB can be used",
                    columns, bytes / 1e6, usable_memory() / 1e6);
    return LPMAP_OK;
}

lpmap_status engine_check_size(size_t rows, size_t columns, size_t nonzeros, lpmap_error *error) {
    if (columns > LPMAP_MAX_LP_COLUMNS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "the LP has %zu columns, past the limit of %zu",
                    columns, LPMAP_MAX_LP_COLUMNS);
    /* GLPK's linked matrix, and the simplex's two packed copies of it. */
    return engine_check_memory(
        columns, 400.0 * (double)rows + 220.0 * (double)columns + 85.0 * (double)nonzeros, error);
}

void engine_add_rows(engine *glpk, size_t count, size_t unit_rows) {
    glp_add_rows(glpk->problem, (int)count);
    for (size_t row = 0; row < count; row++)
        glp_set_row_bnds(glpk->problem, (int)row + 1, GLP_FX, row < unit_rows, row < unit_rows);
    glpk->indices = glp_alloc((int)count + 1, sizeof *glpk->indices);
    glpk->values = glp_alloc((int)count + 1, sizeof *glpk->values);
}

/* From `indices` and `values`. */
static void append_column(engine *glpk, size_t count) {
    const int column = glp_add_cols(glpk->problem, 1);
    glp_set_col_bnds(glpk->problem, column, GLP_LO, 0, 0);
    glp_set_mat_col(glpk->problem, column, (int)count, glpk->indices, glpk->values);
    if (column % COLUMNS_PER_REPORT == 0)
        continue_or_escape(glpk);
}

void engine_add_column(engine *glpk, size_t count, const size_t *rows, const double *coefficients) {
    for (size_t k = 0; k < count; k++) {
        glpk->indices[k + 1] = (int)rows[k] + 1;
        glpk->values[k + 1] = coefficients[k];
    }
    append_column(glpk, count);
}

static void load_column(void *glpk, const lp_column *column) {
    engine_add_column(glpk, column->count, column->rows, column->coefficients);
}

void engine_load_polytope(engine *glpk, const polytope *lp) {
    engine_add_rows(glpk, lp->rows, lp->unit_rows);
    polytope_visit_columns(lp, load_column, glpk);
}

void engine_load(engine *glpk, const sparse_lp *lp, const size_t *pivot_column) {
    if (glpk->indices) {
        glp_erase_prob(glpk->problem);
        glp_free(glpk->indices);
        glp_free(glpk->values);
    }
    engine_add_rows(glpk, lp->rows, lp->unit_rows);
    for (size_t column = 0; column < lp->columns; column++) {
        size_t count = 0;
        for (size_t at = lp->first[column]; at < lp->first[column + 1]; at++) {
            glpk->indices[++count] = (int)lp->row[at] + 1;
            glpk->values[count] = sparse_coefficient(lp, column, at);
        }
        append_column(glpk, count);
    }
    for (size_t row = 0; row < lp->rows; row++)
        if (pivot_column[row] != LPMAP_NONE) {
            glp_set_row_stat(glpk->problem, (int)row + 1, GLP_NS);
            glp_set_col_stat(glpk->problem, (int)pivot_column[row] + 1, GLP_BS);
        }
    glpk->has_basis = true;
}

void engine_set_cost(engine *glpk, size_t column, double cost) {
    glp_set_obj_coef(glpk->problem, (int)column + 1, cost);
}

static engine_answer answer_of(int status, int primal_status) {
    if (status == GLP_OPT)
        return ENGINE_OPTIMAL;
    return primal_status == GLP_NOFEAS ? ENGINE_INFEASIBLE : ENGINE_GAVE_UP;
}

static void forget_exact_answer(engine *glpk) {
    rational_answer_free(glpk->exact);
    glpk->exact = NULL;
}

engine_answer engine_simplex(engine *glpk) {
    forget_exact_answer(glpk);
    /* Every row is an equation, so GLPK's default basis would have to be pivoted out row by row. */
    if (!glpk->has_basis)
        glp_adv_basis(glpk->problem, 0);
    glpk->has_basis = true;
    glp_smcp settings;
    glp_init_smcp(&settings);
    settings.msg_lev = GLP_MSG_ON;
    settings.out_frq = REPORT_MILLISECONDS;
    settings.tol_bnd = 1e-9;
    /* Far more than an LP needs, unless the simplex is going round in circles. */
    settings.it_lim =
        (int)min_size(1000000000, 10000 + 500 * (size_t)glp_get_num_rows(glpk->problem));
    int code = glp_simplex(glpk->problem, &settings);
    if (code == GLP_ESING || code == GLP_ECOND) { /* the basis that it was given */
        glp_adv_basis(glpk->problem, 0);
        code = glp_simplex(glpk->problem, &settings);
    }
    return code == 0 ? answer_of(glp_get_status(glpk->problem), glp_get_prim_stat(glpk->problem))
                     : ENGINE_GAVE_UP;
}

engine_answer engine_exact(engine *glpk) {
    forget_exact_answer(glpk);
    continue_or_escape(glpk);
    glpk->exact = solve_rationally(glpk->problem, glpk->work);
    if (glpk->exact && glpk->exact->is_complete)
        return answer_of(glpk->exact->status, glpk->exact->primal_status);
    continue_or_escape(glpk);
    snprintf(glpk->failure, ENGINE_FAILURE_SIZE, "its rational simplex ran out of memory");
    escape(glpk);
    return ENGINE_GAVE_UP;
}

double engine_primal(const engine *glpk, size_t column) {
    const double value = glpk->exact ? glpk->exact->lines[glpk->exact->rows + column].value
                                     : glp_get_col_prim(glpk->problem, (int)column + 1);
    const double round_value = nearbyint(value * 1024) / 1024;
    return fabs(value - round_value) < PRIMAL_NOISE ? round_value : value;
}

double engine_dual(const engine *glpk, size_t row) {
    return glpk->exact ? glpk->exact->lines[row].value
                       : glp_get_row_dual(glpk->problem, (int)row + 1);
}

double engine_round_cap(double cap) {
    return ldexp(1, ilogb(lesser(greater(cap, 0x1p-1000), 0x1p1000)) + 1);
}

engine_answer engine_solve_capped(engine *glpk, sparse_lp *lp, double cap) {
    cap = engine_round_cap(cap);
    for (size_t column = 0; column < lp->columns; column++)
        engine_set_cost(glpk, column, lesser(lp->cost[column], cap) / cap * ENGINE_LARGEST_COST);
    const engine_answer answer = engine_simplex(glpk);
    if (answer != ENGINE_OPTIMAL)
        return answer;
    for (size_t column = 0; column < lp->columns; column++)
        lp->primal[column] = greater(engine_primal(glpk, column), 0);
    for (size_t row = 0; row < lp->rows; row++)
        lp->dual[row] = engine_dual(glpk, row) * (cap / ENGINE_LARGEST_COST);
    return answer;
}
