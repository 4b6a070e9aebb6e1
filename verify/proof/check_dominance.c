#include "verify/proof/check_dominance.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

/* Where a preference acts in one table. */
typedef struct replacement {
    size_t stride, labels;
    size_t worse, better; /* among the labels left */
} replacement;

typedef struct claim {
    check_state *state;
    const preference *list;
    size_t count;
} claim;

static size_t rank_of(const check_state *state, size_t variable, size_t label) {
    size_t rank = 0;
    for (size_t a = 0; a < label; a++)
        rank += state_has_label(state, variable, a);
    return rank;
}

/* Returns how many of the term's variables are listed. That of mention `at` comes first. */
static size_t find_replacements(const claim *self, size_t at, replacement *found) {
    const check_state *state = self->state;
    const check_term *term = &state->terms[state->mentions[at].term];
    size_t count = 1;
    for (size_t k = term->first + term->arity, stride = 1; k-- > term->first;) {
        const size_t variable = state->scopes[k], labels = state->left_count[variable];
        const preference *listed =
            bsearch(&variable, self->list, self->count, sizeof *listed, compare_sizes);
        if (listed)
            found[k == at ? 0 : count++] =
                (replacement){stride, labels, rank_of(state, variable, listed->worse),
                              rank_of(state, variable, listed->better)};
        stride *= labels;
    }
    return count;
}

static size_t replaced_entry(size_t entry, const replacement *list, size_t count) {
    for (const replacement *next = list; next < list + count; next++)
        if (next == list || entry / next->stride % next->labels == next->worse)
            entry = entry - next->worse * next->stride + next->better * next->stride;
    return entry;
}

/* The least that the replacement saves in one term, where the variable has its worse label. A term
 * with several listed variables is counted by each, so none of them may count a saving in it. */
static lpmap_status least_saving(const claim *self, size_t at, word *least) {
    const check_state *state = self->state;
    const size_t width = state->format.width;
    const check_table table = state->terms[state->mentions[at].term].table;
    replacement list[LPMAP_PROOF_MAX_ARITY] = {{1, 1, 0, 0}};
    const size_t count = find_replacements(self, at, list);
    word saving[EXACT_MAX_WIDTH];
    exact_set_cost(least, count > 1 ? 0 : INFINITY, state->format);
    for (size_t run = list->worse * list->stride; run < table.size;
         run += list->labels * list->stride)
        for (size_t e = run; e < run + list->stride; e++) {
            const word *after = table.entries + replaced_entry(e, list, count) * width;
            exact_copy(saving, table.entries + e * width, width);
            if (exact_is_infinite(after, width) && !exact_is_infinite(saving, width))
                return FAIL(
                    state->error, LPMAP_ERROR_INPUT,
                    "the preferred label of variable %zu is forbidden where the other is not",
                    state->scopes[at]);
            if (!exact_add(saving, after, true, width))
                return state_overflow(state);
            if (exact_is_less(saving, least, width))
                exact_copy(least, saving, width);
        }
    return LPMAP_OK;
}

static lpmap_status check_preference(const claim *self, const preference *own) {
    check_state *state = self->state;
    word sum[EXACT_MAX_WIDTH] = {0}, saving[EXACT_MAX_WIDTH];
    FOR_EACH_MENTION (at, state, own->variable) {
        if (!state->terms[state->mentions[at].term].table.entries)
            continue;
        TRY(state_refresh_term(state, state->mentions[at].term));
        TRY(least_saving(self, at, saving));
        if (!exact_add(sum, saving, false, state->format.width))
            return state_overflow(state);
    }
    if ((int64_t)sum[state->format.width - 1] < 0)
        return FAIL(state->error, LPMAP_ERROR_INPUT,
                    "label %zu of variable %zu may be cheaper than label %zu", own->worse,
                    own->variable, own->better);
    return LPMAP_OK;
}

lpmap_status state_prefer(check_state *state, const preference *list, size_t count) {
    for (size_t k = 0; k < count; k++)
        TRY(check_preference(&(claim){state, list, count}, &list[k]));
    for (size_t k = 0; k < count; k++)
        state_remove_label(state, list[k].variable, list[k].worse);
    return LPMAP_OK;
}
