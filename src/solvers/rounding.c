#include "solvers/rounding.h"

#include "model/random.h"

#include <string.h>

enum { MAX_LOCAL_SWEEPS = 10 };
#define NOISE_OVER_GAP 16

/* The first of the cheapest labels that are not excluded. */
static size_t argmin(const double *scores, const bool *excluded, size_t labels) {
    size_t best = LPMAP_NONE;
    for (size_t a = 0; a < labels; a++)
        if (!excluded[a] && (best == LPMAP_NONE || scores[a] < scores[best]))
            best = a;
    return best;
}

static void start_scores(lpmap_run *run, size_t variable) {
    memcpy(run->scores, lpmap_node_costs(run, variable),
           label_count(run->model, variable) * sizeof *run->scores);
}

static void add_factor_scores(lpmap_run *run, const lpmap_link *link, const bool *excluded) {
    factor_minima(run, link, excluded, run->minima);
    for (size_t a = 0; a < label_count(run->model, link->variable); a++)
        run->scores[a] += run->minima[a] - run->phi[link->offset + a];
}

size_t cheapest_label(lpmap_run *run, size_t variable, const bool *excluded) {
    const lpmap_model *model = run->model;
    start_scores(run, variable);
    FOR_EACH_LINK (link, model, variable)
        add_factor_scores(run, link, excluded);
    return argmin(run->scores, excluded + model->first_label[variable],
                  label_count(model, variable));
}

/* Keeps the link's other variables to their labels in `partial`, or frees them again if it is NULL.
 * Returns whether any has a label. */
static bool pin_others(lpmap_run *run, const lpmap_link *link, const size_t *partial) {
    const lpmap_model *model = run->model;
    bool pinned = false;
    for (size_t k = 0; k < factor_arity(model, link->factor); k++) {
        const size_t other = factor_scope(model, link->factor)[k],
                     first = model->first_label[other];
        const bool pin = k != link->position && partial && partial[other] != LPMAP_NONE;
        for (size_t a = 0; a < label_count(model, other); a++)
            run->excluded[first + a] = pin ? a != partial[other] : model->dead[first + a];
        pinned |= pin;
    }
    return pinned;
}

/* Given one end of an edge, its theta^phi is one row or column, up to a constant. */
static void add_edge_scores(lpmap_run *run, const lpmap_link *link, size_t other_label) {
    const cost_table *table = factor_table(run->model, link->factor);
    const double *phi = run->phi + link->offset;
    for (size_t a = 0; a < table->shape[link->position]; a++)
        run->scores[a] += (link->position == 0 ? table_row(table, a)[other_label]
                                               : table_row(table, other_label)[a]) -
                          phi[a];
}

/* With `look_ahead`, factors in which nothing has a label yet count too. */
static size_t round_variable(lpmap_run *run, size_t variable, const size_t *partial,
                             bool look_ahead) {
    const lpmap_model *model = run->model;
    start_scores(run, variable);
    FOR_EACH_LINK (link, model, variable) {
        if (factor_arity(model, link->factor) > 2) {
            if (pin_others(run, link, partial) || look_ahead)
                add_factor_scores(run, link, run->excluded);
            pin_others(run, link, NULL);
            continue;
        }
        const size_t other_label = partial[factor_scope(model, link->factor)[1 - link->position]];
        if (other_label != LPMAP_NONE)
            add_edge_scores(run, link, other_label);
        else if (look_ahead)
            add_factor_scores(run, link, model->dead);
    }
    return argmin(run->scores, dead_labels(model, variable), label_count(model, variable));
}

size_t lpmap_round_variable(lpmap_run *run, size_t variable, const size_t *partial) {
    return round_variable(run, variable, partial, false);
}

void clear_labeling(const lpmap_model *model, size_t *labeling) {
    for (size_t i = 0; i < model->variable_count; i++)
        labeling[i] = LPMAP_NONE;
}

void round_in_order(lpmap_run *run) {
    clear_labeling(run->model, run->labeling);
    for (size_t i = 0; i < run->model->variable_count; i++)
        run->labeling[i] = round_variable(run, i, run->labeling, true);
    lpmap_offer_labeling(run, run->labeling);
}

/* Gives each variable its cheapest label, with up to `noise` added to each. With every other
 * variable labelled phi cancels, and the scores are true energy differences. */
static bool sweep_locally(lpmap_run *run, double noise, rng *random) {
    bool changed = false;
    for (size_t i = 0; i < run->model->variable_count; i++) {
        const size_t labels = label_count(run->model, i);
        round_variable(run, i, run->labeling, false);
        for (size_t a = 0; noise > 0 && a < labels; a++)
            run->scores[a] += noise * random_unit(random);
        const size_t label = argmin(run->scores, dead_labels(run->model, i), labels);
        if (run->scores[label] < run->scores[run->labeling[i]]) {
            run->labeling[i] = label;
            changed = true;
        }
    }
    return changed;
}

void improve_locally(lpmap_run *run, size_t noisy_sweeps) {
    const lpmap_model *model = run->model;
    const double gap = (run->best_energy - run->bound) / (double)model->variable_count;
    const double noise =
        NOISE_OVER_GAP * lesser(gap, (double)model->max_degree * model->typical_cost);
    rng random = {1};
    memcpy(run->labeling, run->best, model->variable_count * sizeof *run->best);
    for (size_t left = noisy_sweeps; left > 0; left--)
        sweep_locally(run, noise * (double)left / (double)noisy_sweeps, &random);
    for (size_t sweep = 0; sweep < MAX_LOCAL_SWEEPS && sweep_locally(run, 0, &random);)
        sweep++;
    lpmap_offer_labeling(run, run->labeling);
}
