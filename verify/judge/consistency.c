#include "verify/judge/consistency.h"

#include "base/error.h"
#include "model/contenders.h"
#include "verify/judge/minima.h"

#include <string.h>

typedef struct sieve {
    const ledger *book;
    slack_measure measure;
    double epsilon;
    double largest_support; /* the most slack that an entry was relied on with */
    size_t emptied;
    bool *gone, *gone_for_good, *supported; /* by label */
    size_t *pending, pending_count;         /* a stack of terms to look at again */
    bool *is_pending;                       /* by term */
} sieve;

static void look_again(sieve *state, size_t term) {
    if (!state->is_pending[term])
        state->pending[state->pending_count++] = term;
    state->is_pending[term] = true;
}

static bool is_news(bool *const *supported, size_t arity, const entry_cursor *entry) {
    for (size_t k = 0; k < arity; k++)
        if (!supported[k][entry->labels[k]])
            return true;
    return false;
}

static void mark_supports(sieve *state, size_t term) {
    const lpmap_model *model = state->book->model;
    bool *supported[LPMAP_MAX_ARITY];
    const size_t arity = term_arity(model, term);
    for (size_t k = 0; k < arity; k++)
        supported[k] = state->supported + model->first_label[term_variable(model, term, k)];
    FOR_EACH_CONTENDER (entry, model, term, state->gone, state->book->phi) {
        if (!is_news(supported, arity, entry))
            continue;
        const slack_amount slack = slack_of_labels(state->book, term, entry->labels, entry->cost);
        const double size = state->measure == SLACK_AS_IT_IS ? slack.value : slack.unexplained;
        if (size > state->epsilon)
            continue;
        state->largest_support = greater(state->largest_support, size);
        for (size_t k = 0; k < arity; k++)
            supported[k][entry->labels[k]] = true;
    }
}

static void drop_unsupported(sieve *state, size_t variable, size_t term) {
    const lpmap_model *model = state->book->model;
    bool lost_one = false, kept_one = false;
    for (size_t at = model->first_label[variable]; at < model->first_label[variable + 1]; at++) {
        lost_one |= !state->gone[at] && !state->supported[at];
        kept_one |= state->supported[at];
        state->gone[at] = !state->supported[at];
        state->supported[at] = false;
    }
    if (!kept_one && state->emptied == LPMAP_NONE)
        state->emptied = variable;
    if (lost_one)
        FOR_EACH_LINK (link, model, variable)
            if (factor_term(model, link->factor) != term)
                look_again(state, factor_term(model, link->factor));
}

/* What goes at an epsilon that holds goes at every smaller one too, and is not looked at again. */
static bool holds_at(sieve *state, double epsilon) {
    const lpmap_model *model = state->book->model;
    state->epsilon = epsilon;
    state->largest_support = 0;
    state->emptied = LPMAP_NONE;
    memcpy(state->gone, state->gone_for_good, total_labels(model) * sizeof *state->gone);
    for (size_t term = term_count(model); term-- > 0;)
        look_again(state, term);
    while (state->pending_count > 0) {
        const size_t term = state->pending[--state->pending_count];
        state->is_pending[term] = false;
        if (state->emptied != LPMAP_NONE)
            continue;
        mark_supports(state, term);
        for (size_t k = 0; k < term_arity(model, term); k++)
            drop_unsupported(state, term_variable(model, term, k), term);
    }
    if (state->emptied == LPMAP_NONE)
        memcpy(state->gone_for_good, state->gone, total_labels(model) * sizeof *state->gone);
    return state->emptied == LPMAP_NONE;
}

/* Halves the interval of exponents. At an infinite epsilon every live label has its supports. */
static void narrow(sieve *state, double least, consistency *found) {
    const bool holds_already = holds_at(state, least);
    found->emptied = state->emptied;
    found->epsilon = holds_already ? least : DBL_MAX;
    double fails = greater(least, DBL_TRUE_MIN);
    INVARIANT(least >= 0);
    while (found->epsilon > greater(fails * EPSILON_RESOLUTION, DBL_MIN)) {
        const double between = sqrt(fails) * sqrt(found->epsilon);
        if (holds_at(state, between))
            found->epsilon = state->largest_support;
        else
            fails = between;
    }
}

lpmap_status find_consistency(const ledger *book, slack_measure measure, double least,
                              consistency *found, lpmap_error *error) {
    const lpmap_model *model = book->model;
    pool memory = {0};
    sieve state = {.book = book, .measure = measure};
    POOL_ARRAY(&memory, state.gone, total_labels(model));
    POOL_ARRAY(&memory, state.gone_for_good, total_labels(model));
    POOL_ARRAY(&memory, state.supported, total_labels(model));
    POOL_ARRAY(&memory, state.pending, term_count(model));
    POOL_ARRAY(&memory, state.is_pending, term_count(model));
    if (!memory.failed) {
        memcpy(state.gone_for_good, model->dead, total_labels(model) * sizeof *model->dead);
        narrow(&state, least, found);
        for (size_t i = 0; found->greatest && i < model->variable_count; i++)
            FOR_EACH_ENTRY_WITHIN (entry, model, i, state.gone_for_good)
                found->greatest[i] = entry->index;
    }
    pool_free(&memory);
    return memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}
