#include "verify/proof/check_state.h"

#include "base/error.h"
#include "verify/proof/check_view.h"

#include <stdlib.h>
#include <string.h>

typedef struct gone_label {
    size_t variable, label;
    size_t since;      /* the open leaves by then; LPMAP_NONE if an optimum may have it even so */
    size_t gone_until; /* of its variable, before */
} gone_label;

typedef struct saved_table {
    size_t term, depth;
    check_table table;
} saved_table;

typedef struct open_branch {
    size_t saved_count, gone_count; /* before it */
    size_t variable, other_count;   /* its other labels are the next ones in `gone` */
    path_facts path;
} open_branch;

/* ---- Tables ---- */

lpmap_status state_claim_bytes(check_state *state, uint64_t bytes) {
    if (state->table_bytes + bytes > LPMAP_PROOF_MAX_BYTES)
        return FAIL(state->error, LPMAP_ERROR_LIMIT,
                    "the terms, at %zu bytes an entry, are past the limit of %d GiB",
                    state->format.width * sizeof(word), (int)(LPMAP_PROOF_MAX_BYTES >> 30));
    state->table_bytes += bytes;
    return LPMAP_OK;
}

/* Its entries are not set. */
static lpmap_status new_table(check_state *state, const size_t *scope, size_t arity,
                              check_table *table) {
    uint64_t size = 1;
    for (size_t k = 0; k < arity && size <= LPMAP_PROOF_MAX_ENTRIES; k++)
        size *= state->left_count[scope[k]];
    if (size > LPMAP_PROOF_MAX_ENTRIES)
        return FAIL(state->error, LPMAP_ERROR_LIMIT,
                    "a term over %zu variables is past the limit of %zu entries", arity,
                    LPMAP_PROOF_MAX_ENTRIES);
    const size_t entry_bytes = state->format.width * sizeof(word);
    TRY(state_claim_bytes(state, size * entry_bytes));
    *table =
        (check_table){reallocarray(NULL, size + 1, entry_bytes), size, state->gone_count, false};
    return table->entries ? LPMAP_OK : FAIL_MEMORY(state->error);
}

static void free_table(check_state *state, check_table *table) {
    state->table_bytes -= table->size * state->format.width * sizeof(word);
    free(table->entries);
    *table = (check_table){0};
}

/* Sets places[e] to the entry of a table over `set` that agrees with entry e of the term. */
static lpmap_status find_places(check_state *state, const check_term *term, const size_t *set,
                                size_t set_arity) {
    if (!RESERVE(state->places, state->place_capacity, term->table.size))
        return FAIL_MEMORY(state->error);
    uint32_t *places = state->places;
    places[0] = 0;
    for (size_t k = term->arity, done = 1, stride = 1; k-- > 0;) {
        const size_t variable = state->scopes[term->first + k];
        const size_t labels = state->left_count[variable];
        const bool in_set = set_arity > 0 && set[set_arity - 1] == variable;
        const uint32_t step = in_set ? (uint32_t)stride : 0;
        for (size_t e = done; e < done * labels; e++)
            places[e] = places[e - done] + step;
        done *= labels;
        stride *= in_set ? labels : 1;
        set_arity -= in_set;
    }
    return LPMAP_OK;
}

/* Calls a loop with the usual width as a constant, for the compiler to unroll. */
#define AT_WIDTH(width, loop, ...) ((width) == 2 ? loop(__VA_ARGS__, 2) : loop(__VA_ARGS__, width))
#define LOOP static inline __attribute__((always_inline))

/* With no `places`, every entry counts towards one minimum. */
LOOP void take_minima(check_table minima, check_table table, const uint32_t *places, size_t width) {
    for (size_t e = 0; e < minima.size; e++)
        exact_set_infinite(minima.entries + e * width, width);
    for (size_t e = 0; e < table.size; e++) {
        word *least = minima.entries + (places ? places[e] * width : 0);
        if (exact_is_less(table.entries + e * width, least, width))
            exact_copy(least, table.entries + e * width, width);
    }
}

LOOP bool add_function(check_table table, check_table function, const uint32_t *places,
                       bool subtract, size_t width) {
    bool fits = true;
    for (size_t e = 0; e < table.size; e++)
        fits &= exact_add(table.entries + e * width, function.entries + places[e] * width, subtract,
                          width);
    return fits;
}

lpmap_status state_overflow(const check_state *state) {
    return FAIL(state->error, LPMAP_ERROR_LIMIT, "a sum is past the limit of 2^%d in magnitude",
                exact_limit_exponent(state->format));
}

/* ---- Terms ---- */

static uint64_t scope_hash(const check_scope *scope) {
    return hash_bytes(0, scope->variables, scope->arity * sizeof *scope->variables);
}

typedef struct term_key {
    const check_state *state;
    const check_scope *scope;
} term_key;

static bool has_scope(const void *key, size_t item) {
    const term_key *wanted = key;
    const check_term *term = &wanted->state->terms[item];
    return term->arity == wanted->scope->arity &&
           memcmp(wanted->state->scopes + term->first, wanted->scope->variables,
                  term->arity * sizeof(size_t)) == 0;
}

size_t state_find_term(const check_state *state, const check_scope *scope) {
    return hash_index_find(&state->terms_by_scope, scope_hash(scope), has_scope,
                           &(term_key){state, scope});
}

/* Adds a term that is all zero. */
static lpmap_status add_term(check_state *state, const check_scope *scope, size_t *t) {
    const size_t width = state->format.width, end = state->scopes_size + scope->arity;
    *t = state->term_count;
    if (*t >= UINT32_MAX - 1 || !RESERVE(state->terms, state->term_capacity, *t + 1) ||
        !RESERVE(state->least, state->least_capacity, (*t + 1) * width) ||
        !RESERVE(state->scopes, state->scopes_capacity, end + 1) ||
        !RESERVE(state->mentions, state->mention_capacity, end + 1) ||
        !hash_index_add(&state->terms_by_scope, scope_hash(scope), *t))
        return FAIL_MEMORY(state->error);
    state->terms[state->term_count++] = (check_term){state->scopes_size, scope->arity, .depth = 0};
    memset(state->least + *t * width, 0, width * sizeof(word));
    for (size_t k = 0; k < scope->arity; k++) {
        const size_t variable = scope->variables[k], at = state->scopes_size++;
        state->scopes[at] = variable;
        state->mentions[at] = (check_mention){.term = *t};
    }
    return LPMAP_OK;
}

static void list_mentions(check_state *state, size_t t) {
    const check_term *term = &state->terms[t];
    for (size_t at = term->first; at < term->first + term->arity; at++) {
        if (state->mentions[at].is_listed)
            continue;
        state->mentions[at] = (check_mention){t, state->last_mention[state->scopes[at]], true};
        state->last_mention[state->scopes[at]] = at;
    }
}

static void note_change(check_state *state, size_t t) {
    if (state->terms[t].changed)
        return;
    state->terms[t].changed = true;
    state->terms[t].changed_before = state->last_changed;
    state->last_changed = t;
}

/* Gives the term the table, and keeps the old one if an open branch must have it back. */
static lpmap_status replace_table(check_state *state, size_t t, check_table table) {
    check_term *term = &state->terms[t];
    if (term->depth == state->depth) {
        free_table(state, &term->table);
    } else if (RESERVE(state->saved, state->saved_capacity, state->saved_count + 1)) {
        state->saved[state->saved_count++] = (saved_table){t, term->depth, term->table};
    } else {
        free_table(state, &table);
        return FAIL_MEMORY(state->error);
    }
    term->table = table;
    term->depth = state->depth;
    note_change(state, t);
    return LPMAP_OK;
}

/* Gives the term a table of the labels left, which this node may change. */
static lpmap_status renew_table(check_state *state, size_t t) {
    check_term *term = &state->terms[t];
    const bool is_whole = term->table.entries && view_is_whole(state, term);
    note_change(state, t);
    if (is_whole && term->depth == state->depth) {
        term->table.knows_least = false;
        return LPMAP_OK;
    }
    check_table copy;
    TRY(new_table(state, state->scopes + term->first, term->arity, &copy));
    const size_t bytes = copy.size * state->format.width * sizeof(word);
    if (!term->table.entries) {
        memset(copy.entries, 0, bytes);
        list_mentions(state, t);
    } else if (is_whole) {
        memcpy(copy.entries, term->table.entries, bytes);
    } else {
        view_copy(state, term, copy.entries);
    }
    return replace_table(state, t, copy);
}

lpmap_status state_refresh_term(check_state *state, size_t term) {
    return view_is_whole(state, &state->terms[term]) ? LPMAP_OK : renew_table(state, term);
}

static lpmap_status open_term(check_state *state, const check_scope *scope, size_t *t) {
    *t = state_find_term(state, scope);
    if (*t == LPMAP_NONE)
        TRY(add_term(state, scope, t));
    return renew_table(state, *t);
}

/* ---- The rule for moving costs ---- */

lpmap_status state_new_function(check_state *state, const check_scope *set) {
    free_table(state, &state->function);
    return new_table(state, set->variables, set->arity, &state->function);
}

lpmap_status state_move(check_state *state, const check_scope *source, const check_scope *target,
                        const check_scope *set, bool use_min) {
    const size_t width = state->format.width;
    size_t from, to;
    state->path.first_group = state->path.group_end;
    TRY(open_term(state, source, &from));
    TRY(open_term(state, target, &to));
    TRY(find_places(state, &state->terms[from], set->variables, set->arity));
    if (use_min) {
        TRY(state_new_function(state, set));
        AT_WIDTH(width, take_minima, state->function, state->terms[from].table, state->places);
    }
    if (!AT_WIDTH(width, add_function, state->terms[from].table, state->function, state->places,
                  true))
        return state_overflow(state);
    TRY(find_places(state, &state->terms[to], set->variables, set->arity));
    if (!AT_WIDTH(width, add_function, state->terms[to].table, state->function, state->places,
                  false))
        return state_overflow(state);
    return LPMAP_OK;
}

static void find_least(check_state *state, size_t t, word *least) {
    const size_t width = state->format.width;
    check_table *table = &state->terms[t].table;
    if (!table->entries) {
        memset(least, 0, width * sizeof *least);
        return;
    }
    word *kept = table->entries + table->size * width;
    if (!table->knows_least)
        AT_WIDTH(width, take_minima, ((check_table){kept, .size = 1}), *table, NULL);
    table->knows_least = true;
    if (view_is_whole(state, &state->terms[t]))
        exact_copy(least, kept, width);
    else
        view_least(state, &state->terms[t], kept, least);
}

lpmap_status state_clear_term(check_state *state, size_t term) {
    return replace_table(state, term, (check_table){0});
}

lpmap_status state_add_constant(check_state *state, const word *number) {
    const size_t constant = term_count(state->model);
    TRY(renew_table(state, constant));
    return exact_add(state->terms[constant].table.entries, number, false, state->format.width)
               ? LPMAP_OK
               : state_overflow(state);
}

lpmap_status state_drop(check_state *state, const check_scope *scope) {
    const size_t t = state_find_term(state, scope);
    state->path.first_group = state->path.group_end;
    if (t == LPMAP_NONE)
        return LPMAP_OK;
    word least[EXACT_MAX_WIDTH];
    if (!state->path.is_lossy)
        TRY(state_refresh_term(state, t));
    find_least(state, t, least);
    const size_t width = state->format.width;
    const check_table table = state->terms[t].table;
    const size_t count = exact_is_infinite(least, width) ? 0 : table.size;
    for (size_t e = 0; e < count && !state->path.is_lossy; e++)
        state->path.is_lossy = exact_is_less(least, table.entries + e * width, width);
    TRY(state_add_constant(state, least));
    return state_clear_term(state, t);
}

/* ---- The rule for branching ---- */

static void note_new_labels(check_state *state, size_t variable) {
    state->rankings[variable].is_known = false;
    for (size_t *link = &state->last_mention[variable]; *link != LPMAP_NONE;) {
        check_mention *mention = &state->mentions[*link];
        const check_term *term = &state->terms[mention->term];
        if (term->table.entries)
            note_change(state, mention->term);
        mention->is_listed = term->table.entries || term->depth > 0;
        if (mention->is_listed)
            link = &mention->earlier;
        else
            *link = mention->earlier;
    }
}

static void remove_label(check_state *state, size_t variable, size_t label, size_t since) {
    const size_t place = state->model->first_label[variable] + label;
    state->is_gone[place] = true;
    state->gone_before[place] = state->gone_count;
    state->gone[state->gone_count++] =
        (gone_label){variable, label, since, state->gone_until[variable]};
    state->gone_until[variable] = state->gone_count;
    state->left_count[variable]--;
}

static void keep_labels(check_state *state, size_t variable, const size_t *labels, size_t count) {
    for (size_t a = 0, listed = 0; state->left_count[variable] > count; a++) {
        if (listed < count && labels[listed] == a)
            listed++;
        else if (state_has_label(state, variable, a))
            remove_label(state, variable, a, state->open_leaves);
    }
    note_new_labels(state, variable);
}

void state_remove_label(check_state *state, size_t variable, size_t label) {
    remove_label(state, variable, label, state->path.is_lossy ? LPMAP_NONE : state->open_leaves);
    note_new_labels(state, variable);
}

lpmap_status state_enter(check_state *state) {
    if (!RESERVE(state->branches, state->branch_capacity, state->depth + 1))
        return FAIL_MEMORY(state->error);
    state->branches[state->depth++] =
        (open_branch){state->saved_count, state->gone_count, .path = state->path};
    return LPMAP_OK;
}

lpmap_status state_branch(check_state *state, size_t variable, const size_t *labels, size_t count) {
    TRY(state_enter(state));
    state->branches[state->depth - 1].variable = variable;
    state->branches[state->depth - 1].other_count = state->left_count[variable] - count;
    keep_labels(state, variable, labels, count);
    return LPMAP_OK;
}

static void bring_labels_back(check_state *state, size_t gone_count) {
    while (state->gone_count > gone_count) {
        const gone_label back = state->gone[--state->gone_count];
        const size_t label = state->model->first_label[back.variable] + back.label;
        state->is_gone[label] = false;
        state->left_count[back.variable]++;
        state->gone_until[back.variable] = back.gone_until;
        if (state->gone_count == gone_count ||
            state->gone[state->gone_count - 1].variable != back.variable)
            note_new_labels(state, back.variable);
        if (back.since != LPMAP_NONE)
            state->open_leaves_missed[label] += state->open_leaves - back.since;
    }
}

void state_count_missed_leaves(check_state *state) {
    bring_labels_back(state, 0);
}

void state_leave(check_state *state) {
    const open_branch *branch = &state->branches[--state->depth];
    while (state->saved_count > branch->saved_count) {
        const saved_table *saved = &state->saved[--state->saved_count];
        check_term *term = &state->terms[saved->term];
        free_table(state, &term->table);
        term->table = saved->table;
        term->depth = saved->depth;
        note_change(state, saved->term);
    }
    bring_labels_back(state, branch->gone_count);
    while (state->path.counted_count > branch->path.counted_count)
        state->is_counted[state->counted[--state->path.counted_count]] = false;
    state->path = branch->path;
}

void state_next_node(check_state *state) {
    const open_branch branch = state->branches[state->depth - 1];
    for (size_t k = 0; k < branch.other_count; k++)
        state->labels[k] = state->gone[branch.gone_count + k].label;
    state_leave(state);
    keep_labels(state, branch.variable, state->labels, branch.other_count);
}

/* ---- The bound of a leaf ---- */

static bool count_least(check_state *state, const word *least, bool subtract) {
    least_sum *sum = &state->bound;
    if (!exact_is_infinite(least, state->format.width))
        return exact_add(sum->finite, least, subtract, state->format.width);
    sum->infinite_count = subtract ? sum->infinite_count - 1 : sum->infinite_count + 1;
    return true;
}

static lpmap_status update_terms(check_state *state, bool stops_at_infinity) {
    const size_t width = state->format.width;
    while (state->last_changed != LPMAP_NONE) {
        const size_t t = state->last_changed;
        word *least = state->least + t * width;
        if (!count_least(state, least, true))
            return state_overflow(state);
        find_least(state, t, least);
        if (!count_least(state, least, false))
            return state_overflow(state);
        state->terms[t].changed = false;
        state->last_changed = state->terms[t].changed_before;
        if (stops_at_infinity && exact_is_infinite(least, width))
            break;
    }
    return LPMAP_OK;
}

lpmap_status state_update_bound(check_state *state) {
    return update_terms(state, false);
}

lpmap_status state_update_total(check_state *state) {
    return update_terms(state, true);
}

/* ---- The start ---- */

bit_range bits_of_costs(const lpmap_model *model) {
    bit_range range = NO_BITS;
    bit_range_include(&range, &model->constant, 1);
    bit_range_include(&range, model->unary, total_labels(model));
    for (size_t k = 0; k < model->table_count; k++)
        bit_range_include(&range, model->tables[k]->values, model->tables[k]->value_count);
    return range;
}

/* Has room for a sum of 2^32 costs, and for numbers of 64 bits in the proof's unit. */
static exact_format choose_format(const lpmap_model *model, const int *unit) {
    bit_range range = bits_of_costs(model);
    range.highest += 32;
    if (unit && *unit < range.lowest)
        range.lowest = *unit;
    if (unit && *unit + 64 > range.highest)
        range.highest = *unit + 64;
    return exact_format_for(range);
}

/* The term after the model's last is its constant. */
static lpmap_status load_term(check_state *state, size_t t) {
    const lpmap_model *model = state->model;
    const bool is_constant = t == term_count(model);
    check_scope scope;
    scope.arity = is_constant ? 0 : term_arity(model, t);
    for (size_t k = 0; k < scope.arity; k++)
        scope.variables[k] = term_variable(model, t, k);
    TRY(open_term(state, &scope, &t));
    const check_table table = state->terms[t].table;
    for (size_t e = 0; e < table.size; e++)
        exact_set_cost(table.entries + e * state->format.width,
                       is_constant ? model->constant : term_cost(model, t, e), state->format);
    return LPMAP_OK;
}

lpmap_status state_init(check_state *state, const lpmap_model *model, const int *unit,
                        lpmap_error *error) {
    *state = (check_state){model, error, choose_format(model, unit), .last_changed = LPMAP_NONE};
    POOL_ARRAY(&state->memory, state->is_gone, total_labels(model));
    POOL_ARRAY(&state->memory, state->gone, total_labels(model));
    POOL_ARRAY(&state->memory, state->open_leaves_missed, total_labels(model));
    POOL_ARRAY(&state->memory, state->left_count, model->variable_count);
    POOL_ARRAY(&state->memory, state->last_mention, model->variable_count);
    POOL_ARRAY(&state->memory, state->labels, model->max_labels);
    POOL_ARRAY(&state->memory, state->ranks, total_labels(model) + 1);
    POOL_ARRAY(&state->memory, state->rankings, model->variable_count);
    POOL_ARRAY(&state->memory, state->is_counted, model->variable_count);
    POOL_ARRAY(&state->memory, state->counted, model->variable_count);
    POOL_ARRAY(&state->memory, state->gone_before, total_labels(model));
    POOL_ARRAY(&state->memory, state->gone_until, model->variable_count);
    if (state->memory.failed)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < model->variable_count; i++) {
        state->left_count[i] = label_count(model, i);
        state->last_mention[i] = LPMAP_NONE;
    }
    for (size_t t = 0; t <= term_count(model); t++)
        TRY(load_term(state, t));
    return LPMAP_OK;
}

void state_free(check_state *state) {
    for (size_t t = 0; t < state->term_count; t++)
        free(state->terms[t].table.entries);
    for (size_t k = 0; k < state->saved_count; k++)
        free(state->saved[k].table.entries);
    void *arrays[] = {state->terms,    state->scopes, state->mentions, state->least,
                      state->branches, state->saved,  state->places,   state->function.entries};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        free(arrays[k]);
    hash_index_free(&state->terms_by_scope);
    pool_free(&state->memory);
}
