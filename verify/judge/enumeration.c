#include "verify/judge/enumeration.h"

#include "base/error.h"
#include "base/sum.h"
#include "model/entries.h"

#include <string.h>

/* Labelings times terms added for each: about a quarter of a second. It also bounds the variables
 * that have a choice. */
enum { MOST_CHOICES = 24, LEAVES_PER_REPORT = 1 << 16 };
#define MOST_WORK ((double)(1 << MOST_CHOICES))

bool is_enumerable(const lpmap_model *model) {
    return !model->infeasible &&
           model_labeling_count(model) * (double)(model->max_degree + 1) <= MOST_WORK;
}

/* The costs of the terms in which some variable has a choice; the others are alike for all. */
typedef struct subtotal {
    wide_sum energy;
    double magnitude;
} subtotal;

typedef struct search {
    const lpmap_model *model;
    stage *work;
    size_t choices[MOST_CHOICES], choice_count; /* those variables, ascending */
    size_t *last_choice;                        /* by factor: the last of them in its scope */
    size_t *labeling, *best;
    subtotal least;
    bool found;
    size_t leaves;
} search;

static void add_term(const search *state, size_t term, subtotal *total) {
    const double cost =
        term_cost(state->model, term, term_entry(state->model, term, state->labeling));
    sum_add(&total->energy, cost);
    total->magnitude += fabs(cost);
}

/* Wide sums are exact while they lose less than the last digit of the smallest cost. */
static bool is_better(const search *state, subtotal total) {
    const lpmap_model *model = state->model;
    const double difference = sum_difference(total.energy, state->least.energy);
    const double doubt =
        wide_sum_error(term_count(model), total.magnitude + state->least.magnitude);
    if (fabs(difference) > 2 * doubt || doubt < ROUNDOFF / 4 * model->finest_cost)
        return difference < 0;
    return energy_difference(model, state->labeling, state->best, NULL) < 0;
}

static void visit_leaf(search *state, subtotal total) {
    if (++state->leaves % LEAVES_PER_REPORT == 0)
        stage_continues(state->work);
    if (state->found && !is_better(state, total))
        return;
    memcpy(state->best, state->labeling, state->model->variable_count * sizeof *state->best);
    state->least = total;
    state->found = true;
}

static void descend(search *state, size_t depth, subtotal above) {
    const lpmap_model *model = state->model;
    if (depth == state->choice_count) {
        visit_leaf(state, above);
        return;
    }
    const size_t variable = state->choices[depth];
    for (size_t a = 0; a < label_count(model, variable) && !state->work->interrupted; a++) {
        if (dead_labels(model, variable)[a])
            continue;
        subtotal total = above;
        state->labeling[variable] = a;
        add_term(state, variable, &total);
        FOR_EACH_LINK (link, model, variable)
            if (state->last_choice[link->factor] == variable)
                add_term(state, factor_term(model, link->factor), &total);
        if (isfinite(total.energy.high))
            descend(state, depth + 1, total);
    }
}

static void list_choices(search *state) {
    for (size_t i = 0; i < state->model->variable_count; i++) {
        size_t live = 0;
        FOR_EACH_ENTRY (entry, state->model, i) {
            state->labeling[i] = entry->index;
            live++;
        }
        if (live == 1)
            continue;
        state->choices[state->choice_count++] = i;
        FOR_EACH_LINK (link, state->model, i)
            state->last_choice[link->factor] = i;
    }
}

lpmap_status find_least_labeling(const lpmap_model *model, stage *work, size_t *best, bool *found,
                                 lpmap_error *error) {
    pool memory = {0};
    search state = {.model = model, .work = work};
    state.best = best;
    POOL_ARRAY(&memory, state.labeling, model->variable_count);
    POOL_ARRAY(&memory, state.last_choice, model->factor_count);
    if (!memory.failed) {
        list_choices(&state);
        descend(&state, 0, (subtotal){0});
    }
    *found = state.found;
    pool_free(&memory);
    return memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}
