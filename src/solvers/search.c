/* Rounding with propagation and backtracking. */
#include "solvers/rounding.h"

#include <stdlib.h>

typedef struct choice {
    size_t variable, label;
    size_t trail_size; /* before it was made */
    size_t scanned;    /* the variables before this one had no choice left */
} choice;

typedef struct search {
    domains *live;
    choice *choices;
    size_t depth;
    size_t scanned;
    size_t last_conflict; /* tried first while it has a choice, which finds the real cause sooner */
} search;

static size_t next_variable(search *state) {
    const domains *live = state->live;
    if (state->last_conflict != LPMAP_NONE && live->remaining[state->last_conflict] > 1)
        return state->last_conflict;
    while (state->scanned < live->model->variable_count && live->remaining[state->scanned] == 1)
        state->scanned++;
    return state->scanned < live->model->variable_count ? state->scanned : LPMAP_NONE;
}

/* Takes back choices until ruling one out leaves the domains consistent. */
static bool backtrack(search *state) {
    while (state->depth > 0) {
        const choice last = state->choices[--state->depth];
        domains_undo(state->live, last.trail_size);
        state->scanned = last.scanned;
        if (domains_exclude(state->live, last.variable, last.label))
            return true;
    }
    return false;
}

static bool narrow_to_one_labeling(lpmap_run *run, search *state, size_t work_limit) {
    domains *live = state->live;
    size_t wasted = 0; /* counts from the first failure, so a search without any always finishes */
    for (size_t variable = next_variable(state); variable != LPMAP_NONE;
         variable = next_variable(state)) {
        const size_t label = cheapest_label(run, variable, live->removed), work = live->work;
        state->choices[state->depth++] =
            (choice){variable, label, live->trail_size, state->scanned};
        if (domains_assign(live, variable, label)) {
            wasted += wasted > 0 ? live->work - work : 0;
            continue;
        }
        state->last_conflict = variable;
        if (!backtrack(state))
            return false;
        wasted += live->work - work;
        if (wasted > work_limit)
            return false;
    }
    return true;
}

void search_within(lpmap_run *run, domains *live, size_t work_limit) {
    search state = {.live = live, .last_conflict = LPMAP_NONE};
    state.choices = allocate(run->model->variable_count, sizeof *state.choices);
    if (!state.choices) {
        run->memory.failed = true;
        return;
    }
    if (narrow_to_one_labeling(run, &state, work_limit)) {
        domains_greatest_labels(live, run->labeling);
        lpmap_offer_labeling(run, run->labeling);
    }
    free(state.choices);
}
