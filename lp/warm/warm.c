/* The quick ways to the local LP's optimum. Each only proposes a mu and a phi: the check of the
 * whole LP decides, and if it refuses them the next way is tried. */
#include "base/error.h"
#include "lp/warm/binary.h"
#include "lp/warm/halves.h"
#include "lp/warm/native.h"
#include "lp/warm/rounds.h"

#include <stdlib.h>

enum { SMALL_LP_ROWS = 2000, SMALL_LP_COLUMNS = 100000 };

typedef struct proposal {
    lp_request *request;
    lpmap_lp_solution *solution;
    double *phi;
    support mu;            /* empty if there is none */
    lpmap_solution native; /* zeroed unless TRW-S has run */
    acceptor check;
    slacks view;
} proposal;

static const size_t *finite_labeling(const proposal *offer) {
    return isfinite(offer->native.energy) ? offer->native.labeling : NULL;
}

static void set_phi(proposal *offer, const double *phi) {
    for (size_t k = 0; k < offer->request->model->phi_size; k++)
        offer->phi[k] = phi ? phi[k] : 0;
}

/* Where huge costs are paid, their rounding alone can be more than negligible. The whole LP may do
 * a little better, and is left to try if it is small. */
static bool is_sharp(const proposal *offer) {
    return gap_is_negligible(&offer->mu, &offer->view) ||
           ((offer->solution->rows > SMALL_LP_ROWS ||
             offer->solution->columns > SMALL_LP_COLUMNS) &&
            weighted_slack(&offer->mu, &offer->view) <=
                16 * ROUNDOFF * weighted_slack(&offer->mu, &offer->check.unmoved));
}

static lpmap_lp_status verdict(proposal *offer) {
    const support *mu = &offer->mu;
    if (!isfinite(sum_value(offer->view.bound)))
        return LPMAP_LP_LIMIT;
    if (mu->count == 0)
        return !finite_labeling(offer) && slacks_prove_infeasible(&offer->view)
                   ? LPMAP_LP_INFEASIBLE
                   : LPMAP_LP_LIMIT;
    return answer_is_acceptable(&offer->check, mu, &offer->view) &&
                   gap_resolves_optimum(mu, &offer->view) && is_sharp(offer)
               ? LPMAP_LP_OPTIMAL
               : LPMAP_LP_LIMIT;
}

/* The proposal becomes the solution if it passes. Otherwise its phi may still raise the bound. */
static lpmap_status submit(proposal *offer, const char *route, lpmap_error *error) {
    lpmap_lp_solution *solution = offer->solution;
    const lpmap_model *model = offer->request->model;
    const bool has_mu = offer->mu.count > 0;
    lpmap_status status =
        has_mu ? acceptor_init(&offer->check, model, offer->mu.count, error) : LPMAP_OK;
    /* A mu on nothing but least costs is allowed no gap at all, and phi = 0 leaves it none. */
    if (status == LPMAP_OK && has_mu && weighted_slack(&offer->mu, &offer->check.unmoved) == 0)
        set_phi(offer, NULL);
    if (status == LPMAP_OK)
        status = slacks_init(&offer->view, model, offer->phi, 0, error);
    if (status == LPMAP_OK) {
        solution->status = verdict(offer);
        solution->route = route;
        const double bound = slacks_bound(&offer->view);
        if (solution->status != LPMAP_LP_LIMIT || (isfinite(bound) && bound > solution->lower))
            status =
                take_answer(&offer->view, solution->status == LPMAP_LP_OPTIMAL ? &offer->mu : NULL,
                            solution, error);
    }
    offer->mu.count = 0;
    slacks_free(&offer->view);
    acceptor_free(&offer->check);
    return status;
}

static bool is_open(const proposal *offer) {
    return offer->solution->status == LPMAP_LP_LIMIT;
}

static lpmap_status try_halves(proposal *offer, lpmap_error *error) {
    if (!guess_halves(offer->request->model, offer->native.bound, &offer->mu))
        return FAIL_MEMORY(error);
    if (offer->mu.count == 0)
        return LPMAP_OK;
    TRY(submit(offer, "closed-gap", error));
    set_phi(offer, offer->native.phi);
    return LPMAP_OK;
}

/* TRW-S gives the start, and the whole answer if its bound meets its labeling. */
static lpmap_status start_natively(proposal *offer, lpmap_error *error) {
    const lpmap_model *model = offer->request->model;
    TRY(solve_natively(model, &offer->request->work, &offer->native, error));
    set_phi(offer, offer->native.phi);
    if (offer->native.stop == LPMAP_STOP_INFEASIBLE)
        return submit(offer, "closed-gap", error);
    const size_t *labeling = finite_labeling(offer);
    if (offer->native.stop != LPMAP_STOP_GAP_CLOSED || !labeling)
        return try_halves(offer, error);
    for (size_t term = 0; term < term_count(model); term++)
        if (!support_add(&offer->mu, (lpmap_weight){term, term_entry(model, term, labeling), 1}))
            return FAIL_MEMORY(error);
    return submit(offer, "closed-gap", error);
}

static lpmap_status start(proposal *offer, lpmap_error *error) {
    lp_request *request = offer->request;
    const lpmap_model *model = request->model;
    if (request->warm_start) {
        if (check_phi(model, request->warm_start, largest_useful_phi(model), NULL) == LPMAP_OK)
            set_phi(offer, request->warm_start);
        return LPMAP_OK;
    }
    if (!suits_flow(model))
        return start_natively(offer, error);
    TRY(solve_by_flow(model, &request->work, offer->phi, &offer->mu, error));
    return submit(offer, "flow", error);
}

/* Rounds that were cut short can leave a worse phi than the one they began with. */
static lpmap_status fall_back_on_native(proposal *offer, lpmap_error *error) {
    lpmap_lp_solution *solution = offer->solution;
    if (offer->native.bound > solution->lower) {
        set_phi(offer, offer->native.phi);
        TRY(submit(offer, "closed-gap", error));
    }
    solution->upper = greater(solution->lower, offer->native.energy);
    return LPMAP_OK;
}

static lpmap_status propose(proposal *offer, lpmap_error *error) {
    TRY(start(offer, error));
    if (is_open(offer) && stage_continues(&offer->request->work)) {
        TRY(solve_restricted(offer->request, &offer->native, offer->phi, &offer->mu, error));
        TRY(submit(offer, offer->request->glpk_solved_a_piece ? "restricted" : "closed-gap",
                   error));
    }
    return is_open(offer) && offer->native.phi ? fall_back_on_native(offer, error) : LPMAP_OK;
}

/* What is needed before any piece: copies of phi, slacks, mu, and a flow's network. */
static double bytes_needed(const lpmap_model *model) {
    return 36.0 * (double)model->phi_size + 64.0 * (double)total_labels(model) +
           250.0 * (double)term_count(model);
}

lpmap_status solve_warm_lp(lp_request *request, lpmap_lp_solution *solution, lpmap_error *error) {
    TRY(engine_check_memory(solution->columns, bytes_needed(request->model), error));
    proposal offer = {.request = request,
                      .solution = solution,
                      .phi = allocate(request->model->phi_size, sizeof *offer.phi)};
    const lpmap_status status = offer.phi ? propose(&offer, error) : FAIL_MEMORY(error);
    free(offer.phi);
    free(offer.mu.weights);
    lpmap_solution_free(&offer.native);
    return status;
}
