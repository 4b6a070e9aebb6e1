/* Diffusion, TRW-S and MPLP, and what goes wrong in their steps. */
#include "faulty.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Diffusion ---- */

static void take_all_messages(lpmap_run *run, double *messages) {
    const lpmap_model *model = lpmap_run_model(run);
    for (size_t f = 0; f < lpmap_factor_count(model); f++)
        for (size_t k = 0; k < 2; k++) {
            const lpmap_link *link = lpmap_factor_link(model, f, k);
            faulty_message(run, link, messages + link->offset);
        }
}

static double diffusion_weight(const lpmap_run *run, size_t k, size_t degree) {
    if (makes(run, NEGATIVE_WEIGHT) && degree > 1)
        return k == 0 ? 1 - 0.6 * (double)(degree - 1) : 0.6;
    if (makes(run, WRONG_AT_DEGREE_4) && degree == 4)
        return 1.0 / 3;
    return (makes(run, WEIGHTS_OVER_ONE) ? 1.05 : 1) / (double)degree;
}

static void diffusion_step(lpmap_run *run, size_t i, double *messages) {
    const lpmap_model *model = lpmap_run_model(run);
    const size_t degree = lpmap_degree(model, i);
    double weights[MOST_LINKS], held[MOST_LABELS];
    if (makes(run, CRASH_AT_HIGH_DEGREE) && degree > 3)
        abort();
    for (size_t k = 0; k < degree; k++) {
        const lpmap_link *link = lpmap_variable_link(model, i, k);
        if (!makes(run, STALE_MESSAGE))
            faulty_message(run, link, messages + link->offset);
        lpmap_add_phi(run, link, makes(run, MESSAGE_SUBTRACTED) ? -1 : 1, messages + link->offset);
        weights[k] = diffusion_weight(run, k, degree);
    }
    lpmap_end_step(run, "diffusion I", i);
    memcpy(held, lpmap_node_costs(run, i), lpmap_label_count(model, i) * sizeof *held);
    lpmap_distribute(run, i, weights);
    lpmap_claim_costs(run, i, makes(run, STALE_HELD_COSTS) ? held : lpmap_node_costs(run, i));
}

void faulty_diffusion(lpmap_run *run, void *state) {
    (void)state;
    double messages[MOST_PHI];
    if (makes(run, STALE_MESSAGE))
        take_all_messages(run, messages);
    for (size_t i = 0; i < lpmap_variable_count(lpmap_run_model(run)); i++)
        diffusion_step(run, i, messages);
}

/* ---- TRW-S ---- */

static double trws_step(lpmap_run *run, size_t i, bool forward) {
    const lpmap_model *model = lpmap_run_model(run);
    const size_t degree = lpmap_degree(model, i);
    double weights[MOST_LINKS], message[MOST_LABELS], sends = 0;
    for (size_t k = 0; k < degree; k++) {
        const lpmap_link *link = lpmap_variable_link(model, i, k);
        weights[k] = (link->position == 0) == forward;
        sends += weights[k];
        if (weights[k] == 0) {
            faulty_message(run, link, message);
            lpmap_add_phi(run, link, 1, message);
        }
    }
    lpmap_end_step(run, "TRW-S I", i);
    for (size_t k = 0; k < degree; k++)
        weights[k] /= fmax((double)degree - sends, makes(run, WRONG_GAMMA) ? 1 : sends);
    return lpmap_distribute(run, i, weights);
}

/* The bound is the sum of the nodes' minima, which holds only if each message empties its edge. */
void faulty_trws(lpmap_run *run, void *state) {
    (void)state;
    const size_t count = lpmap_variable_count(lpmap_run_model(run));
    double bound = lpmap_constant(lpmap_run_model(run));
    for (size_t i = 0; i < count; i++)
        trws_step(run, i, true);
    for (size_t i = count; i-- > 0;)
        bound += trws_step(run, i, false);
    lpmap_claim_bound(run, bound);
}

/* ---- MPLP ---- */

static void mplp_step(lpmap_run *run, size_t f, double before_sweep[][MOST_LABELS]) {
    const lpmap_model *model = lpmap_run_model(run);
    const size_t arity = lpmap_factor_arity(model, f), term = lpmap_variable_count(model) + f;
    const double shares = makes(run, HALF_ON_LARGER_FACTORS) ? 2 : (double)arity;
    double messages[MOST_NODES][MOST_LABELS];
    for (size_t k = 0; k < arity; k++) {
        const lpmap_link *link = lpmap_factor_link(model, f, k);
        lpmap_add_phi(run, link, -1,
                      makes(run, JACOBI_MPLP) ? before_sweep[link->variable]
                                              : lpmap_node_costs(run, link->variable));
    }
    lpmap_end_step(run, "MPLP I and II", term);
    for (size_t k = 0; k < arity; k++)
        lpmap_message(run, lpmap_factor_link(model, f, k), messages[k]);
    for (size_t k = 0; k < arity; k++)
        lpmap_add_phi(run, lpmap_factor_link(model, f, k),
                      makes(run, MISSING_HALF) ? 1 : 1 / shares, messages[k]);
    lpmap_end_step(run, "MPLP III", term);
}

void faulty_mplp(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    double before_sweep[MOST_NODES][MOST_LABELS];
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        memcpy(before_sweep[i], lpmap_node_costs(run, i),
               lpmap_label_count(model, i) * sizeof(double));
    for (size_t f = 0; f < lpmap_factor_count(model); f++)
        mplp_step(run, f, before_sweep);
}
