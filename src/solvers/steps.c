/* The two elementary steps of block-coordinate ascent: on a node, and on a factor. */
#include "solvers/run.h"

void lpmap_collect(lpmap_run *run, size_t variable, const bool *receive) {
    const lpmap_model *model = run->model;
    const bool *dead = dead_labels(model, variable);
    for (size_t k = 0; k < lpmap_degree(model, variable); k++) {
        if (receive && !receive[k])
            continue;
        /* phi + message is the factor's minimum without phi, so phi is simply replaced. */
        const lpmap_link *link = lpmap_variable_link(model, variable, k);
        factor_minima(run, link, model->dead, run->minima);
        for (size_t a = 0; a < label_count(model, variable); a++)
            run->phi[link->offset + a] = dead[a] ? 0 : run->minima[a];
        run_phi_changed(run, link);
    }
    run_refresh_node(run, variable);
    lpmap_end_step(run, "diffusion I", variable);
}

#define HUGE_SLACK 0x1p16 /* of a typical cost */

/* Once a huge slack has been given away in full, its rounding can pass for the variable's minimum.
 * So the variable keeps as much of it as that rounding could be. A fast path has no such rule, and
 * its bits must be matched. */
static double slack_to_give(const lpmap_run *run, size_t variable, double slack) {
    if (slack <= HUGE_SLACK * run->model->typical_cost || run->solver->has_fast_path)
        return slack;
    return slack * (1 - (double)(lpmap_degree(run->model, variable) + 6) * ROUNDOFF);
}

double lpmap_distribute(lpmap_run *run, size_t variable, const double *weights) {
    const lpmap_model *model = run->model;
    const double *costs = lpmap_node_costs(run, variable);
    const double least = least_of(costs, label_count(model, variable));
    double *slack = run->scores;
    for (size_t a = 0; a < label_count(model, variable); a++)
        slack[a] = slack_to_give(run, variable, costs[a] - least);
    for (size_t k = 0; k < lpmap_degree(model, variable); k++)
        if (weights[k] != 0)
            lpmap_add_phi(run, lpmap_variable_link(model, variable, k), -weights[k], slack);
    lpmap_end_step(run, "diffusion II", variable);
    return least;
}

void lpmap_diffusion_step(lpmap_run *run, size_t variable, const bool *receive,
                          const double *weights) {
    lpmap_collect(run, variable, receive);
    lpmap_distribute(run, variable, weights);
}

void lpmap_mplp_step(lpmap_run *run, size_t factor) {
    const lpmap_model *model = run->model;
    const size_t arity = factor_arity(model, factor), term = factor_term(model, factor);
    for (size_t k = 0; k < arity; k++) {
        const lpmap_link *link = factor_link(model, factor, k);
        lpmap_add_phi(run, link, -1, lpmap_node_costs(run, link->variable));
        lpmap_end_step(run, k == 0 ? "MPLP I" : "MPLP II", term);
    }
    /* All messages come from the same table, before any is applied. */
    const size_t *shape = factor_table(model, factor)->shape;
    for (size_t k = 0, at = 0; k < arity; at += shape[k++])
        lpmap_message(run, factor_link(model, factor, k), run->factor_messages + at);
    for (size_t k = 0, at = 0; k < arity; at += shape[k++])
        lpmap_add_phi(run, factor_link(model, factor, k), 1 / (double)arity,
                      run->factor_messages + at);
    lpmap_end_step(run, "MPLP III", term);
}

void lpmap_mplp_plus_step(lpmap_run *run, size_t factor) {
    lpmap_mplp_step(run, factor);
    for (size_t k = factor_arity(run->model, factor); k-- > 0;) {
        const lpmap_link *link = factor_link(run->model, factor, k);
        lpmap_message(run, link, run->minima);
        lpmap_add_phi(run, link, 1, run->minima);
        lpmap_end_step(run, "MPLP++ IV", factor_term(run->model, factor));
    }
}
