/* What the leaves of the main tree show, given the labelings that the certificate lists. */
#include "verify/proof/check_tokens.h"

#include <stdlib.h>
#include <string.h>

const size_t *listed_labeling(const checker *proof, size_t rank) {
    return proof->listed.labelings + rank * proof->model->variable_count;
}

/* Labelings that differ only in added variables are the same to a user. */
static size_t own_bytes(const checker *proof) {
    return own_variable_count(proof->model) * sizeof(size_t);
}

typedef struct labeling_key {
    const checker *proof;
    const size_t *labels;
} labeling_key;

static bool has_labels(const void *key, size_t rank) {
    const labeling_key *wanted = key;
    return memcmp(listed_labeling(wanted->proof, rank), wanted->labels, own_bytes(wanted->proof)) ==
           0;
}

static size_t find_listed(const checker *proof, const size_t *labels) {
    return hash_index_find(&proof->listed.by_labels, hash_bytes(0, labels, own_bytes(proof)),
                           has_labels, &(labeling_key){proof, labels});
}

lpmap_status list_labeling(checker *proof) {
    listing *listed = &proof->listed;
    const size_t *labels = listed_labeling(proof, listed->count);
    if (find_listed(proof, labels) != LPMAP_NONE)
        return REJECT(proof, "this labeling is listed twice");
    if (!hash_index_add(&listed->by_labels, hash_bytes(0, labels, own_bytes(proof)), listed->count))
        return FAIL_MEMORY(proof->text->error);
    listed->count++;
    return LPMAP_OK;
}

/* A bound closes a labeling if it leaves no room for a better one. */
static lpmap_status find_closing_bounds(checker *proof) {
    listing *listed = &proof->listed;
    const exact_format format = proof->state.format;
    if (listed->closing_bounds || listed->count == 0)
        return LPMAP_OK;
    listed->closing_bounds = allocate(listed->count * format.width, sizeof(word));
    listed->at_leaf = allocate(proof->model->variable_count, sizeof *listed->at_leaf);
    if (!listed->closing_bounds || !listed->at_leaf)
        return FAIL_MEMORY(proof->text->error);
    mpz_t slack, bound;
    mpz_inits(slack, bound, NULL);
    find_granularity(slack, proof->model, format);
    mpz_sub_ui(slack, slack, mpz_sgn(slack) > 0);
    bool fits = true, ascends = true;
    for (size_t k = 0; k < listed->count; k++) {
        word *own = listed->closing_bounds + k * format.width;
        find_energy(bound, proof->model, listed_labeling(proof, k), format);
        mpz_sub(bound, bound, slack);
        fits &= exact_set_integer(own, bound, format);
        ascends &= k == 0 || !exact_is_less(own, own - format.width, format.width);
    }
    mpz_clears(slack, bound, NULL);
    if (!fits)
        return state_overflow(&proof->state);
    return ascends ? LPMAP_OK : REJECT(proof, "the labelings are not listed by rising energy");
}

bool closes(const checker *proof, const word *bound, size_t rank) {
    const size_t width = proof->state.format.width;
    return exact_is_infinite(bound, width) ||
           (rank < proof->listed.count &&
            !exact_is_less(bound, proof->listed.closing_bounds + rank * width, width));
}

/* Whether the leaf is one listed labeling, whose added variables can do no better than listed. */
static bool is_listed(const checker *proof, const word *bound) {
    for (size_t i = 0; i < own_variable_count(proof->model); i++) {
        if (proof->state.left_count[i] > 1)
            return false;
        proof->listed.at_leaf[i] = state_first_label(&proof->state, i);
    }
    return closes(proof, bound, find_listed(proof, proof->listed.at_leaf));
}

lpmap_status take_leaf(checker *proof) {
    check_state *state = &proof->state;
    const word *bound = state->bound.finite;
    TRY(state_update_total(state));
    TRY(find_closing_bounds(proof));
    if (state->bound.infinite_count > 0)
        return LPMAP_OK;
    state->open_leaves += !closes(proof, bound, 0);
    if (exact_is_less(bound, proof->lower, state->format.width) &&
        !(proof->listed.wanted && proof->listed.count && is_listed(proof, bound)))
        exact_copy(proof->lower, bound, state->format.width);
    return LPMAP_OK;
}

lpmap_status finish_leaves(checker *proof) {
    state_count_missed_leaves(&proof->state);
    return find_closing_bounds(proof);
}

/* The first labeling is optimal, or else some open leaf has one that is. */
size_t decided_label(const checker *proof, size_t variable) {
    const check_state *state = &proof->state;
    const size_t *missed = state->open_leaves_missed + proof->model->first_label[variable];
    const size_t label = listed_labeling(proof, 0)[variable];
    for (size_t a = 0; a < label_count(proof->model, variable); a++)
        if (a != label && missed[a] < state->open_leaves)
            return LPMAP_NONE;
    return label;
}

void listing_free(listing *listed) {
    free(listed->labelings);
    free(listed->closing_bounds);
    free(listed->at_leaf);
    hash_index_free(&listed->by_labels);
}
