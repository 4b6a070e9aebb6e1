#include "verify/proof/check_groups.h"

#include "base/error.h"

#include <stdlib.h>

#define REJECT(state, ...) FAIL((state)->error, LPMAP_ERROR_INPUT, __VA_ARGS__)

typedef struct number_list {
    size_t *items;
    size_t count, capacity;
} number_list;

typedef struct group {
    number_list variables, label_counts; /* as they were at the declaration */
    number_list terms;
    number_list border; /* the terms' other variables, if they had several labels left */
    word *kept;         /* for each bound, the border's labels as one word, and then the bound */
    size_t kept_capacity;
    hash_index kept_by_border;
} group;

typedef struct open_group {
    size_t number, depth;
    bool keeps;
    word border;
    least_sum outside;           /* of the other terms */
    word lower[EXACT_MAX_WIDTH]; /* the least bound of its leaves so far */
} open_group;

static lpmap_status append(check_state *state, number_list *list, size_t item) {
    TRY(state_claim_bytes(state, sizeof item));
    if (!RESERVE(list->items, list->capacity, list->count + 1))
        return FAIL_MEMORY(state->error);
    list->items[list->count++] = item;
    return LPMAP_OK;
}

static size_t kept_bytes(const check_state *state) {
    return (3 + state->format.width) * sizeof(word);
}

static void free_group(group *self) {
    void *arrays[] = {self->variables.items, self->label_counts.items, self->terms.items,
                      self->border.items, self->kept};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        free(arrays[k]);
    hash_index_free(&self->kept_by_border);
}

void groups_free(check_groups *all) {
    while (all->count > 0)
        free_group(&all->declared[--all->count]);
    free(all->declared);
    free(all->open);
    free(all->nesting);
}

/* ---- Declaring ---- */

static void forget_other_paths(check_groups *all, check_state *state) {
    while (all->count > state->path.group_end) {
        group *old = &all->declared[--all->count];
        state->table_bytes -=
            old->kept_by_border.count * kept_bytes(state) +
            sizeof(size_t) * (2 * old->variables.count + old->terms.count + old->border.count);
        free_group(old);
    }
}

/* Each term is taken at the first of its variables that is inside. */
static lpmap_status include_term(check_groups *all, check_state *state, group *self, size_t at) {
    const size_t inside = 2 * all->declarations, on_border = inside + 1;
    const check_term *term = &state->terms[state->mentions[at].term];
    for (size_t earlier = term->first; earlier < at; earlier++)
        if (all->marks[state->scopes[earlier]] == inside)
            return LPMAP_OK;
    for (size_t k = 0; k < term->arity; k++) {
        const size_t other = state->scopes[term->first + k];
        if (all->marks[other] < inside && state->left_count[other] > 1) {
            all->marks[other] = on_border;
            TRY(append(state, &self->border, other));
        }
    }
    return append(state, &self->terms, state->mentions[at].term);
}

lpmap_status groups_declare(check_groups *all, check_state *state, const size_t *variables,
                            size_t count) {
    forget_other_paths(all, state);
    if (!all->nesting)
        all->nesting = allocate(2 * state->model->variable_count, sizeof *all->nesting);
    if (!all->nesting || !RESERVE(all->declared, all->capacity, all->count + 1))
        return FAIL_MEMORY(state->error);
    all->marks = all->nesting + state->model->variable_count;
    all->declarations++;
    group *self = &all->declared[all->count++];
    *self = (group){0};
    state->path.group_end = all->count;
    for (size_t k = 0; k < count; k++) {
        if (state->left_count[variables[k]] == 1)
            return REJECT(state, "variable %zu has one label left, so it is in no group",
                          variables[k]);
        all->marks[variables[k]] = 2 * all->declarations;
        TRY(append(state, &self->variables, variables[k]));
        TRY(append(state, &self->label_counts, state->left_count[variables[k]]));
    }
    for (size_t k = 0; k < count; k++)
        FOR_EACH_MENTION (at, state, variables[k])
            if (state->terms[state->mentions[at].term].table.entries)
                TRY(include_term(all, state, self, at));
    return LPMAP_OK;
}

/* ---- Using ---- */

/* The group must be as it was declared, and every variable of its border have one label. */
static lpmap_status find_ready(const check_groups *all, const check_state *state, size_t number,
                               group **found) {
    if (number >= state->path.group_end - state->path.first_group)
        return REJECT(state, "group %zu has not been declared since the last move or drop", number);
    group *self = *found = &all->declared[state->path.first_group + number];
    for (size_t k = 0; k < self->variables.count; k++) {
        const size_t variable = self->variables.items[k];
        if (state->is_counted[variable])
            return REJECT(state, "the group shares variable %zu with one that has been counted",
                          variable);
        if (!groups_allow(all, variable))
            return REJECT(state, "variable %zu is outside the group that is being proved",
                          variable);
        if (state->left_count[variable] != self->label_counts.items[k])
            return REJECT(state, "variable %zu has lost labels since the group was declared",
                          variable);
    }
    for (size_t k = 0; k < self->border.count; k++)
        if (state->left_count[self->border.items[k]] > 1)
            return REJECT(state, "the group shares variable %zu, which has several labels left",
                          self->border.items[k]);
    return LPMAP_OK;
}

static lpmap_status number_border(const check_state *state, const group *self, word *number) {
    word labelings = 1;
    *number = 0;
    for (size_t k = 0; k < self->border.count; k++) {
        const size_t variable = self->border.items[k], labels = label_count(state->model, variable);
        if (__builtin_mul_overflow(labelings, labels, &labelings))
            return FAIL(state->error, LPMAP_ERROR_LIMIT,
                        "the labelings of a border are past the limit of 2^64");
        *number = *number * labels + state_first_label(state, variable);
    }
    return LPMAP_OK;
}

typedef struct border_key {
    const word *kept;
    size_t stride;
    word border;
} border_key;

static bool has_border(const void *key, size_t item) {
    const border_key *wanted = key;
    return wanted->kept[item * wanted->stride] == wanted->border;
}

static word *find_kept(const group *self, word border, size_t width) {
    const size_t item =
        hash_index_find(&self->kept_by_border, hash_bytes(0, &border, sizeof border), has_border,
                        &(border_key){self->kept, width + 1, border});
    return item == LPMAP_NONE ? NULL : self->kept + item * (width + 1) + 1;
}

/* Of two bounds under one border, the greater stays. */
static lpmap_status keep(check_state *state, group *self, word border, const word *bound) {
    const size_t width = state->format.width, count = self->kept_by_border.count;
    word *place = find_kept(self, border, width);
    if (place && !exact_is_less(place, bound, width))
        return LPMAP_OK;
    if (!place) {
        TRY(state_claim_bytes(state, kept_bytes(state)));
        if (!RESERVE(self->kept, self->kept_capacity, (count + 1) * (width + 1)) ||
            !hash_index_add(&self->kept_by_border, hash_bytes(0, &border, sizeof border), count))
            return FAIL_MEMORY(state->error);
        place = self->kept + count * (width + 1);
        *place++ = border;
    }
    exact_copy(place, bound, width);
    return LPMAP_OK;
}

/* Takes the least entries of the group's terms out of a sum. */
static lpmap_status take_out(check_state *state, const group *self, least_sum *sum) {
    const size_t width = state->format.width;
    bool fits = true;
    for (size_t k = 0; k < self->terms.count; k++) {
        const word *least = state->least + self->terms.items[k] * width;
        if (exact_is_infinite(least, width))
            sum->infinite_count--;
        else
            fits &= exact_add(sum->finite, least, true, width);
    }
    return fits ? LPMAP_OK : state_overflow(state);
}

/* The terms stay, but their least entries can change no more: their variables are counted or have
 * one label. So it is enough to add to the constant what the bound is above those entries. */
static lpmap_status replace_by_bound(check_state *state, const group *self, const word *bound) {
    least_sum rise;
    exact_copy(rise.finite, bound, state->format.width);
    rise.infinite_count = self->terms.count;
    TRY(state_update_bound(state));
    TRY(take_out(state, self, &rise));
    state->path.is_lossy = true;
    for (size_t k = 0; k < self->variables.count; k++) {
        state->is_counted[self->variables.items[k]] = true;
        state->counted[state->path.counted_count++] = self->variables.items[k];
    }
    return state_add_constant(state, rise.finite);
}

lpmap_status groups_reuse(check_groups *all, check_state *state, size_t number) {
    group *self;
    word border;
    TRY(find_ready(all, state, number, &self));
    TRY(number_border(state, self, &border));
    const word *bound = find_kept(self, border, state->format.width);
    if (!bound)
        return REJECT(state, "no bound of group %zu was kept under these labels of its border",
                      number);
    return replace_by_bound(state, self, bound);
}

/* Inside, the constant starts at 0 and is the group's. No other term outside can change. */
static lpmap_status measure_outside(check_state *state, const group *self, least_sum *outside) {
    TRY(state_clear_term(state, term_count(state->model)));
    TRY(state_update_bound(state));
    exact_copy(outside->finite, state->bound.finite, state->format.width);
    outside->infinite_count = state->bound.infinite_count;
    return take_out(state, self, outside);
}

lpmap_status groups_prove(check_groups *all, check_state *state, size_t number, bool keeps) {
    group *self;
    TRY(find_ready(all, state, number, &self));
    if (!RESERVE(all->open, all->open_capacity, all->open_count + 1))
        return FAIL_MEMORY(state->error);
    TRY(state_enter(state));
    open_group *proof = &all->open[all->open_count++];
    *proof = (open_group){state->path.first_group + number, state->depth, .keeps = keeps};
    exact_set_infinite(proof->lower, state->format.width);
    for (size_t k = 0; k < self->variables.count; k++)
        all->nesting[self->variables.items[k]]++;
    if (keeps)
        TRY(number_border(state, self, &proof->border));
    return measure_outside(state, self, &proof->outside);
}

static lpmap_status conclude(check_groups *all, check_state *state) {
    const open_group *proof = &all->open[--all->open_count];
    group *self = &all->declared[proof->number];
    state_leave(state);
    for (size_t k = 0; k < self->variables.count; k++)
        all->nesting[self->variables.items[k]]--;
    if (proof->keeps)
        TRY(keep(state, self, proof->border, proof->lower));
    return replace_by_bound(state, self, proof->lower);
}

lpmap_status groups_take_leaf(check_groups *all, check_state *state) {
    const size_t width = state->format.width;
    open_group *proof = &all->open[all->open_count - 1];
    word bound[EXACT_MAX_WIDTH];
    TRY(state_update_bound(state));
    exact_copy(bound, state->bound.finite, width);
    if (!exact_add(bound, proof->outside.finite, true, width))
        return state_overflow(state);
    if (state->bound.infinite_count == proof->outside.infinite_count &&
        exact_is_less(bound, proof->lower, width))
        exact_copy(proof->lower, bound, width);
    if (state->depth == proof->depth)
        return conclude(all, state);
    state_next_node(state);
    return LPMAP_OK;
}
