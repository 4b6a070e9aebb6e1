/* The quick ways to the local LP's optimum. Each only proposes a mu and a phi: the check of the
 * whole LP decides, and if it refuses them the next way is tried. */
#include <lpmap/solver.h>

#include "lp/warm/binary.h"
#include "lp/warm/rounds.h"
#include "model/error.h"

#include <stdlib.h>
#include <string.h>

enum { NATIVE_ITERATIONS = 30 };

typedef struct proposal {
    lp_request *request;
    double *phi;
    support mu;
    size_t *labeling; /* a finite one, or NULL */
} proposal;

static bool proves_optimal(acceptor *check, const support *mu, const slacks *view) {
    return mu->count > 0 && answer_is_acceptable(check, mu, view) &&
           gap_resolves_optimum(mu, view) && gap_is_rounding(mu, view);
}

/* A mu on nothing but least costs is allowed no gap at all, and phi = 0 leaves it none. */
static lpmap_status judge(proposal *offer, acceptor *check, slacks *view,
                          lpmap_lp_solution *solution, lpmap_error *error) {
    const support *mu = &offer->mu;
    const bool is_usable = isfinite(sum_value(view->bound));
    if (!is_usable || (mu->count > 0 && weighted_slack(mu, &check->unmoved) == 0)) {
        memset(offer->phi, 0, view->model->phi_size * sizeof *offer->phi);
        slacks_update(view, offer->phi);
    }
    if (proves_optimal(check, mu, view))
        solution->status = LPMAP_LP_OPTIMAL;
    else if (offer->labeling)
        solution->upper = greater(slacks_bound(view), lpmap_energy(view->model, offer->labeling));
    return take_answer(view, solution->status == LPMAP_LP_OPTIMAL ? mu : NULL, solution, error);
}

/* Makes the proposal the solution: optimal if it passes, and otherwise a pair of bounds. */
static lpmap_status submit(proposal *offer, const char *route, lpmap_lp_solution *solution,
                           lpmap_error *error) {
    const lpmap_model *model = offer->request->model;
    acceptor check;
    slacks view = {0};
    lpmap_status status = acceptor_init(&check, model, offer->mu.count, error);
    if (status == LPMAP_OK)
        status = slacks_init(&view, model, offer->phi, 0, error);
    if (status == LPMAP_OK)
        status = judge(offer, &check, &view, solution, error);
    solution->route = route;
    offer->mu.count = 0;
    slacks_free(&view);
    acceptor_free(&check);
    return status;
}

static bool relay_progress(void *context, const lpmap_progress *progress) {
    stage *work = context;
    work->progress.bound = progress->bound;
    return stage_continues(work);
}

/* Proposes TRW-S's phi, and its labeling too if the two meet. */
static lpmap_status run_native_solver(proposal *offer, lpmap_error *error) {
    const lpmap_model *model = offer->request->model;
    const lpmap_solve_options options = {.iterations = NATIVE_ITERATIONS,
                                         .monitor = {relay_progress, &offer->request->work}};
    lpmap_solution native;
    TRY(lpmap_solve(model, lpmap_solver_named("trws"), &options, &native, error));
    memcpy(offer->phi, native.phi, model->phi_size * sizeof *offer->phi);
    if (isfinite(native.energy)) {
        offer->labeling = native.labeling;
        native.labeling = NULL;
    }
    bool fits = true;
    if (native.stop == LPMAP_STOP_GAP_CLOSED && offer->labeling)
        for (size_t term = 0; term < term_count(model); term++)
            fits = fits &&
                   support_add(&offer->mu,
                               (lpmap_weight){term, term_entry(model, term, offer->labeling), 1});
    lpmap_solution_free(&native);
    return fits ? LPMAP_OK : FAIL_MEMORY(error);
}

static bool is_open(const proposal *offer, const lpmap_lp_solution *solution) {
    return solution->status == LPMAP_LP_LIMIT && stage_continues(&offer->request->work);
}

static lpmap_status propose(proposal *offer, lpmap_lp_solution *solution, lpmap_error *error) {
    lp_request *request = offer->request;
    const lpmap_model *model = request->model;
    const char *route = "restricted";
    if (request->warm_start) {
        if (check_phi(model, request->warm_start, largest_useful_phi(model), NULL) == LPMAP_OK)
            memcpy(offer->phi, request->warm_start, model->phi_size * sizeof *offer->phi);
    } else if (suits_flow(model)) {
        route = "flow";
        TRY(solve_by_flow(model, &request->work, offer->phi, &offer->mu, error));
    } else {
        TRY(run_native_solver(offer, error));
    }
    if (offer->mu.count > 0)
        TRY(submit(offer, route, solution, error));
    if (is_open(offer, solution))
        TRY(solve_restricted(request, offer->labeling, offer->phi, &offer->mu, error));
    return solution->status == LPMAP_LP_LIMIT ? submit(offer, "restricted", solution, error)
                                              : LPMAP_OK;
}

lpmap_status solve_warm_lp(lp_request *request, lpmap_lp_solution *solution, lpmap_error *error) {
    proposal offer = {.request = request,
                      .phi = allocate(request->model->phi_size, sizeof *offer.phi)};
    const lpmap_status status = offer.phi ? propose(&offer, solution, error) : FAIL_MEMORY(error);
    free(offer.phi);
    free(offer.mu.weights);
    free(offer.labeling);
    return status;
}
