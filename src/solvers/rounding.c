#include "solvers/rounding.h"

#include "base/random.h"

#include <string.h>

enum { MAX_LOCAL_SWEEPS = 10 };
enum { PHI_PER_ITERATION_BETWEEN_ROUNDINGS = 4096, MAX_ROUNDING_INTERVAL = 100 };
#define NOISE_OVER_GAP 16

size_t rounding_interval(const lpmap_model *model) {
    return min_size(1 + model->phi_size / PHI_PER_ITERATION_BETWEEN_ROUNDINGS,
                    MAX_ROUNDING_INTERVAL);
}

bool is_milestone(size_t iteration) {
    const size_t digit = iteration % 10 == 0 ? iteration / 10 : iteration;
    return digit == 1 || digit == 2 || digit == 5 || iteration % MAX_ROUNDING_INTERVAL == 0;
}

/* The first of the cheapest labels that are not excluded. There must be one. */
static size_t argmin(const double *scores, const bool *excluded, size_t labels) {
    size_t best = 0;
    while (excluded[best])
        best++;
    double least = scores[best];
    for (size_t a = best + 1; a < labels; a++) {
        const double score = excluded[a] ? INFINITY : scores[a];
        best = score < least ? a : best;
        least = lesser(score, least);
    }
    return best;
}

/* Scores are the unary costs plus one vector for each factor, in which no phi has to cancel. */
static void start_scores(lpmap_run *run, size_t variable) {
    memcpy(run->scores, run->model->unary + run->model->first_label[variable],
           label_count(run->model, variable) * sizeof *run->scores);
}

static void add_scores(double *restrict scores, const double *restrict added, ptrdiff_t stride,
                       size_t labels) {
    for (size_t a = 0; a < labels; a++)
        scores[a] += added[(ptrdiff_t)a * stride];
}

static void add_factor_scores(lpmap_run *run, const lpmap_link *link, const bool *excluded) {
    factor_minima(run, link, excluded, run->minima);
    add_scores(run->scores, run->minima, 1, label_count(run->model, link->variable));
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

/* Adds the factor's costs given the labels in `partial`, unless none of its others has one. */
static bool add_given_scores(lpmap_run *run, const lpmap_link *link, const size_t *partial) {
    const cost_table *table = factor_table(run->model, link->factor);
    if (table->arity > 2) {
        const bool pinned = pin_others(run, link, partial);
        if (pinned)
            add_factor_scores(run, link, run->excluded);
        pin_others(run, link, NULL);
        return pinned;
    }
    const size_t other = partial[factor_scope(run->model, link->factor)[1 - link->position]];
    if (other == LPMAP_NONE)
        return false;
    if (link->position == 0)
        add_scores(run->scores, table_row(table, 0) + other, table->row_stride, table->rows);
    else
        add_scores(run->scores, table_row(table, other), 1, table->columns);
    return true;
}

/* A factor in which nothing has a label yet adds its phi, or with `look_ahead` its message too. */
static size_t round_variable(lpmap_run *run, size_t variable, const size_t *partial,
                             bool look_ahead) {
    const lpmap_model *model = run->model;
    const size_t labels = label_count(model, variable);
    start_scores(run, variable);
    FOR_EACH_LINK (link, model, variable) {
        if (add_given_scores(run, link, partial))
            continue;
        if (look_ahead)
            add_factor_scores(run, link, model->dead);
        else
            add_scores(run->scores,
                       run->stored.read ? run->stored.read(run->stored.state, link->factor)
                                        : run->phi + link->offset,
                       1, labels);
    }
    return argmin(run->scores, dead_labels(model, variable), labels);
}

size_t lpmap_round_variable(lpmap_run *run, size_t variable, const size_t *partial) {
    return round_variable(run, variable, partial, false);
}

void clear_labeling(const lpmap_model *model, size_t *labeling) {
    for (size_t i = 0; i < model->variable_count; i++)
        labeling[i] = LPMAP_NONE;
}

static void round_all(lpmap_run *run, bool forward, bool look_ahead) {
    const size_t count = run->model->variable_count;
    clear_labeling(run->model, run->labeling);
    for (size_t visited = 0; visited < count; visited++) {
        const size_t i = forward ? visited : count - 1 - visited;
        run->labeling[i] = round_variable(run, i, run->labeling, look_ahead);
    }
    lpmap_offer_labeling(run, run->labeling);
}

void round_along(lpmap_run *run, bool forward) {
    round_all(run, forward, false);
}

void round_in_order(lpmap_run *run) {
    round_all(run, true, true);
}

static void unsettle_neighbours(lpmap_run *run, size_t variable) {
    FOR_EACH_LINK (link, run->model, variable)
        for (size_t k = 0; k < factor_arity(run->model, link->factor); k++)
            run->settled[factor_scope(run->model, link->factor)[k]] = false;
}

/* Gives each variable its cheapest label, with up to `noise` added to each. With every other
 * variable labelled, the scores differ as the energies do. */
static bool sweep_locally(lpmap_run *run, double noise, rng *random) {
    bool changed = false;
    for (size_t i = 0; i < run->model->variable_count; i++) {
        if (run->settled[i])
            continue;
        const size_t labels = label_count(run->model, i);
        size_t label = round_variable(run, i, run->labeling, false);
        if (noise > 0) {
            for (size_t a = 0; a < labels; a++)
                run->scores[a] += noise * random_unit(random);
            label = argmin(run->scores, dead_labels(run->model, i), labels);
        }
        if (run->scores[label] < run->scores[run->labeling[i]]) {
            run->labeling[i] = label;
            changed = true;
            if (!(noise > 0))
                unsettle_neighbours(run, i);
        }
        run->settled[i] = !(noise > 0);
    }
    return changed;
}

void improve_locally(lpmap_run *run, const size_t *start, size_t noisy_sweeps) {
    const lpmap_model *model = run->model;
    const double gap = (run->best_energy - run->bound) / (double)model->variable_count;
    const double noise =
        NOISE_OVER_GAP * lesser(gap, (double)model->max_degree * model->typical_cost);
    rng random = {1};
    memset(run->settled, 0, model->variable_count * sizeof *run->settled);
    memcpy(run->labeling, start, model->variable_count * sizeof *start);
    if (model->added_count > 0 &&
        lpmap_complete_labeling(model, run->labeling, NULL) == LPMAP_ERROR_MEMORY)
        run->memory.failed = true;
    for (size_t left = noisy_sweeps; left > 0; left--)
        sweep_locally(run, noise * (double)left / (double)noisy_sweeps, &random);
    for (size_t sweep = 0; sweep < MAX_LOCAL_SWEEPS && sweep_locally(run, 0, &random);)
        sweep++;
    run_keep_labeling(run, run->labeling);
}
