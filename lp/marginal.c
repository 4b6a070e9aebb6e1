/* The LP over the marginal polytope: a weight for each finite labeling, and one row that sums them
 * to 1. GLPK solves until no column has a negative reduced cost in wide arithmetic. The columns
 * that such sums cannot tell from its answer are then priced exactly. */
#include "base/error.h"
#include "lp/routes.h"
#include "model/enumerate.h"

#include <string.h>

enum { MAX_ROUNDS = 80 };

typedef struct marginal_job {
    const lp_request *request;
    wide_sum *energies; /* by column */
    size_t count;
    size_t chosen; /* the basic column */
    bool accepted;
    const char *route;
    size_t *labeling;
    double blur; /* the most by which a wide energy can be off */
} marginal_job;

static void note_energy(void *context, const size_t *labeling, wide_sum energy) {
    (void)labeling;
    marginal_job *job = context;
    job->energies[job->count++] = energy;
}

static void note_chosen_labeling(void *context, const size_t *labeling, wide_sum energy) {
    (void)energy;
    marginal_job *job = context;
    if (job->count++ == job->chosen)
        memcpy(job->labeling, labeling, job->request->model->variable_count * sizeof *labeling);
}

static double reduced_cost(const marginal_job *job, size_t column) {
    return sum_difference(job->energies[column], job->energies[job->chosen]);
}

static void price_exactly(void *context, const size_t *labeling, wide_sum energy) {
    (void)energy;
    marginal_job *job = context;
    const lpmap_model *model = job->request->model;
    if (reduced_cost(job, job->count++) <= 2 * job->blur &&
        energy_difference(model, labeling, job->labeling, NULL) < 0)
        memcpy(job->labeling, labeling, model->variable_count * sizeof *labeling);
}

static double least_reduced_cost(const marginal_job *job) {
    double least = 0;
    for (size_t column = 0; column < job->count; column++)
        least = lesser(least, reduced_cost(job, column));
    return least;
}

/* Integers on the scale of what can still be gained, so that both simplex methods take them. */
static void set_costs(engine *glpk, const marginal_job *job) {
    const double gain = greater(-least_reduced_cost(job), DBL_MIN);
    for (size_t column = 0; column < job->count; column++)
        engine_set_cost(glpk, column,
                        ceil(lesser(reduced_cost(job, column), gain) / gain * 0x1p40));
}

static void run_glpk(engine *glpk, void *context) {
    marginal_job *job = context;
    engine_add_rows(glpk, 1, 1);
    for (size_t column = 0; column < job->count; column++)
        engine_add_column(glpk, 1, &(size_t){0}, &(double){1});
    for (size_t round = 0; round < MAX_ROUNDS && !job->accepted; round++) {
        set_costs(glpk, job);
        job->route = job->request->exact ? "exact" : round == 0 ? "simplex" : "rescaled";
        if (engine_simplex(glpk) != ENGINE_OPTIMAL ||
            (job->request->exact && engine_exact(glpk) != ENGINE_OPTIMAL))
            return;
        for (size_t column = 0; column < job->count; column++)
            if (engine_primal(glpk, column) > 0.5)
                job->chosen = column;
        job->accepted = least_reduced_cost(job) >= -2 * job->blur;
    }
}

static bool was_cut_short(const lp_request *request) {
    return request->work.timed_out || request->work.interrupted;
}

static lpmap_status visit_again(lp_request *request, labeling_visitor *visit, marginal_job *job,
                                lpmap_error *error) {
    job->count = 0;
    return enumerate_labelings(request->model, &request->work, visit, job, error);
}

static lpmap_status solve(lp_request *request, marginal_job *job, lpmap_lp_solution *solution,
                          lpmap_error *error) {
    TRY(enumerate_labelings(request->model, &request->work, note_energy, job, error));
    if (was_cut_short(request))
        return LPMAP_OK;
    solution->rows = 1;
    solution->columns = job->count;
    if (job->count == 0) {
        solution->status = LPMAP_LP_INFEASIBLE;
        solution->route = "enumeration";
        return LPMAP_OK;
    }
    double magnitude;
    model_energy_ceiling(request->model, &magnitude);
    job->blur = wide_sum_error(term_count(request->model), magnitude);
    TRY(engine_run(run_glpk, job, &request->work, request->failure, error));
    if (!job->accepted)
        return LPMAP_OK;
    solution->route = job->route;
    TRY(visit_again(request, note_chosen_labeling, job, error));
    TRY(visit_again(request, price_exactly, job, error));
    return was_cut_short(request)
               ? LPMAP_OK
               : set_integral_optimum(request->model, job->labeling, solution, error);
}

lpmap_status solve_marginal_lp(lp_request *request, lpmap_lp_solution *solution,
                               lpmap_error *error) {
    const double labelings = model_labeling_count(request->model);
    if (labelings > (double)LPMAP_MAX_MARGINAL_LABELINGS)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "the marginal polytope has a column for each of %s%.3g labelings, past the "
                    "limit of %zu",
                    isinf(labelings) ? "over " : "", lesser(labelings, 1e308),
                    LPMAP_MAX_MARGINAL_LABELINGS);
    pool memory = {0};
    marginal_job job = {.request = request};
    POOL_ARRAY(&memory, job.energies, (size_t)labelings);
    POOL_ARRAY(&memory, job.labeling, request->model->variable_count);
    const lpmap_status status =
        memory.failed ? FAIL_MEMORY(error) : solve(request, &job, solution, error);
    pool_free(&memory);
    return status;
}
