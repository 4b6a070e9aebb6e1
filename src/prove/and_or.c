#include "prove/and_or.h"

#include "base/hash_index.h"
#include "base/random.h"
#include "prove/moves.h"
#include "prove/recovery.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORK_PER_NODE = 100,
    WORK_PER_VARIABLE = 3,
    WORK_PER_LOOK_UP = 60,
    CHECK_WORK_PER_GROUP = 300,
    CHECK_WORK_PER_MEMBER = 12
};

/* A kept bound, as limbs: these three, and then the number. */
enum { KEPT_NODE, KEPT_BORDER, KEPT_IS_EXACT, KEPT_HEAD };

/* What a subtree needs while it is searched. Its value is the least sum of its tables. */
typedef struct frame {
    limb *costs; /* of its own tables, by label */
    size_t *order;
    limb *limit, *value,
        *sum; /* a value under the limit is exact, and any other is a lower bound */
} frame;

typedef struct search {
    const problem *state;
    const pseudo_tree *shape;
    size_t width, work_limit;
    script proof;
    frame *frames;
    size_t *labels;
    limb *kept;
    size_t kept_capacity, most_kept, useful_kept;
    hash_index kept_by_key;
    bool is_cut;
} search;

static frame *frame_of(const search *self, const subtree *node) {
    return &self->frames[node - self->shape->nodes];
}

/* Fills in the costs of the variable's labels, and their order. */
static void rank_labels(const search *self, const subtree *node) {
    const unknown *variables = self->state->variables;
    const size_t width = self->width, count = variables[node->variable].count;
    const frame *own = frame_of(self, node);
    memset(own->costs, 0, count * width * sizeof(limb));
    self->labels[node->variable] = 0;
    for (size_t t = 0; t < node->table_count; t++) {
        const scope over = node->tables[t]->over;
        size_t entry = 0, stride = 0;
        for (size_t k = 0; k < over.arity; k++) {
            const size_t i = over.variables[k];
            entry = entry * variables[i].count + self->labels[i];
            stride = i == node->variable ? 1 : stride * variables[i].count;
        }
        for (size_t a = 0; a < count; a++)
            fixed_add(width, own->costs + a * width,
                      node->tables[t]->costs + (entry + a * stride) * width);
        self->state->owner->work += WORK_PER_VARIABLE * (over.arity + 2 * count);
    }
    for (size_t a = 0; a < count; a++) {
        size_t at = a;
        for (; at > 0 &&
               fixed_less(width, own->costs + a * width, own->costs + own->order[at - 1] * width);
             at--)
            own->order[at] = own->order[at - 1];
        own->order[at] = a;
    }
    self->state->owner->work += WORK_PER_NODE + count * count / 4;
}

/* ---- Kept bounds ---- */

typedef struct kept_key {
    const search *owner;
    limb node, border;
} kept_key;

static limb *kept_at(const search *self, size_t item) {
    return self->kept + item * (KEPT_HEAD + self->width);
}

static bool has_key(const void *key, size_t item) {
    const kept_key *wanted = key;
    const limb *kept = kept_at(wanted->owner, item);
    return kept[KEPT_NODE] == wanted->node && kept[KEPT_BORDER] == wanted->border;
}

/* A new one has the bound 0. LPMAP_NONE if there is no room. */
static size_t find_kept(search *self, const subtree *node) {
    kept_key key = {self, node->group, 0};
    for (size_t k = 0; k < node->border_count; k++)
        key.border = key.border * self->state->variables[node->border[k]].count +
                     self->labels[node->border[k]];
    self->state->owner->work += WORK_PER_LOOK_UP + WORK_PER_VARIABLE * node->border_count;
    const uint64_t hash = scramble(scramble(key.node) + key.border);
    const size_t found = hash_index_find(&self->kept_by_key, hash, has_key, &key),
                 next = self->kept_by_key.count;
    if (found != LPMAP_NONE || next == self->most_kept)
        return found;
    if (!prover_needs(self->state->owner, RESERVE(self->kept, self->kept_capacity,
                                                  (next + 1) * (KEPT_HEAD + self->width)) &&
                                              hash_index_add(&self->kept_by_key, hash, next)))
        return LPMAP_NONE;
    limb *kept = memset(kept_at(self, next), 0, (KEPT_HEAD + self->width) * sizeof(limb));
    kept[KEPT_NODE] = key.node;
    kept[KEPT_BORDER] = key.border;
    return next;
}

/* ---- The search. It recurs as deep as the pseudo tree is high. ---- */

static void branch(search *self, const subtree *node);

static void record_group(search *self, record_kind kind, const subtree *node) {
    script_add(&self->proof, kind);
    script_add_list(&self->proof, &node->group, 1);
    self->proof.check_work += CHECK_WORK_PER_GROUP + CHECK_WORK_PER_MEMBER * node->size;
}

/* Sets the value of a subtree that is a group. A value of 0 is known without a proof. */
static void solve_group(search *self, const subtree *node) {
    const frame *own = frame_of(self, node);
    const size_t item = node->is_kept ? find_kept(self, node) : LPMAP_NONE;
    limb *kept = item == LPMAP_NONE ? NULL : kept_at(self, item);
    if (kept && (kept[KEPT_IS_EXACT] || !fixed_less(self->width, kept + KEPT_HEAD, own->limit))) {
        fixed_copy(self->width, own->value, kept + KEPT_HEAD);
        if (!fixed_is_zero(self->width, own->value))
            record_group(self, RECORD_REUSE, node);
        return;
    }
    const size_t size = self->proof.size, check_work = self->proof.check_work,
                 useful = self->useful_kept;
    record_group(self, kept ? RECORD_PROVE_AND_KEEP : RECORD_PROVE, node);
    branch(self, node);
    if (fixed_is_zero(self->width, own->value) && useful == self->useful_kept) {
        script_take_back(&self->proof, size);
        self->proof.check_work = check_work;
    }
    if (!kept)
        return;
    kept = kept_at(self, item);
    kept[KEPT_IS_EXACT] = fixed_less(self->width, own->value, own->limit);
    fixed_copy(self->width, kept + KEPT_HEAD, own->value);
    self->useful_kept += !fixed_is_zero(self->width, own->value);
}

/* Adds the children's values to the node's sum until that reaches its limit, and ends in a leaf. */
static void add_children(search *self, const subtree *node) {
    const frame *own = frame_of(self, node);
    for (const subtree *child = node->first_child;
         child && !self->is_cut && fixed_less(self->width, own->sum, own->limit);
         child = child->next_sibling) {
        const frame *below = frame_of(self, child);
        fixed_copy(self->width, below->limit, own->limit);
        fixed_subtract(self->width, below->limit, own->sum);
        (child->group == LPMAP_NONE ? branch : solve_group)(self, child);
        fixed_add(self->width, own->sum, below->value);
        if (child->group == LPMAP_NONE)
            return;
    }
    script_add(&self->proof, RECORD_LEAF);
}

/* Sets the subtree's value, with a whole tree as the proof. Its limit is as it was afterwards. */
static void branch(search *self, const subtree *node) {
    prover *owner = self->state->owner;
    const unknown *variable = &self->state->variables[node->variable];
    const size_t width = self->width;
    const frame *own = frame_of(self, node);
    limb *given_limit = own->sum + width;
    self->is_cut |= owner->work + self->proof.check_work >= self->work_limit ||
                    !prover_continues(owner) || self->proof.size > MAX_SCRIPT_BYTES;
    rank_labels(self, node);
    fixed_copy(width, given_limit, own->limit);
    fixed_set_infinite(width, own->value);
    for (size_t rank = 0; rank < variable->count; rank++) {
        const size_t label = self->labels[node->variable] = own->order[rank];
        const bool is_hopeless = !fixed_less(width, own->costs + label * width, own->limit);
        if (rank + 1 < variable->count && (!is_hopeless || node->table_count > 1))
            script_add_branch(&self->proof, variable->name, &variable->labels[label], 1);
        fixed_copy(width, own->sum, own->costs + label * width);
        self->proof.check_work += node->check_work;
        add_children(self, node);
        if (fixed_less(width, own->sum, own->value))
            fixed_copy(width, own->value, own->sum);
        if (fixed_less(width, own->value, own->limit))
            fixed_copy(width, own->limit, own->value);
        if (is_hopeless && node->table_count == 1) /* one leaf has served for the rest */
            break;
    }
    fixed_copy(width, own->limit, given_limit);
}

/* ---- The optimum's labels ---- */

/* Gives the variable a label with which the subtree has the value that its frame holds. */
static void choose_label(search *self, const subtree *node) {
    const size_t width = self->width;
    const frame *own = frame_of(self, node);
    rank_labels(self, node);
    fixed_copy(width, own->limit, own->value);
    fixed_add(width, own->limit, (fixed){{1}}.limbs);
    for (size_t rank = 0; rank < self->state->variables[node->variable].count; rank++) {
        const size_t label = self->labels[node->variable] = own->order[rank];
        fixed_copy(width, own->sum, own->costs + label * width);
        add_children(self, node);
        if (!node->matters || fixed_less(width, own->sum, own->limit))
            return;
    }
}

/* From the top down, each choice leaves the exact values of the subtrees under it. */
static void offer_optimum(search *self) {
    self->work_limit = SIZE_MAX;
    for (size_t step = self->shape->count; step-- > 0 && !self->is_cut;) {
        choose_label(self, &self->shape->nodes[step]);
        script_take_back(&self->proof, self->proof.spilled);
    }
    if (!self->is_cut)
        trail_offer(self->state, self->labels);
}

static bool prepare(search *self, pool *memory) {
    const size_t count = self->shape->count, width = self->width;
    POOL_ARRAY(memory, self->frames, count + 1);
    POOL_ARRAY(memory, self->labels, count);
    for (size_t k = 0; k <= count && !memory->failed; k++) {
        const size_t labels =
            k < count ? self->state->variables[self->shape->nodes[k].variable].count : 0;
        limb *numbers = pool_allocate(memory, (4 + labels) * width, sizeof *numbers);
        if (numbers)
            self->frames[k] =
                (frame){numbers + 4 * width, pool_allocate(memory, labels, sizeof(size_t)), numbers,
                        numbers + width, numbers + 2 * width};
    }
    return prover_needs(self->state->owner, !memory->failed);
}

static void run(search *self, double rise) {
    const problem *state = self->state;
    prover *owner = state->owner;
    const subtree *top = &self->shape->nodes[self->shape->count];
    const frame *own = frame_of(self, top);
    fixed_copy(self->width, own->limit, problem_exact_gap(state).limbs);
    if (rise < problem_gap(state)) {
        round_numbers(state, &rise, 1, 0);
        fixed_from_double(&owner->scale, rise, own->limit);
    }
    script_append(&self->proof, state->proof, 0, state->proof->size);
    add_children(self, top);
    owner->check_work += self->proof.check_work;
    if (self->is_cut)
        return;
    script whole = self->proof;
    self->proof = (script){0};
    if (fixed_less(self->width, own->sum, own->limit))
        offer_optimum(self);
    fixed_add(self->width, own->sum, state->bound.limbs);
    prover_offer_proof(owner, &whole, fixed_to_double(&owner->scale, own->sum),
                       !fixed_less(self->width, own->sum, owner->goal.limbs));
}

bool search_and_or(const buckets *tables, const pseudo_tree *shape, double rise,
                   size_t work_limit) {
    search self = {tables->state, shape, problem_width(tables->state), .work_limit = work_limit};
    self.most_kept =
        tables->state->owner->memory / 4 / ((KEPT_HEAD + self.width + 3) * sizeof(limb));
    pool memory = {0};
    const bool is_ready = prepare(&self, &memory);
    if (is_ready)
        run(&self, rise);
    pool_free(&memory);
    script_free(&self.proof);
    free(self.kept);
    hash_index_free(&self.kept_by_key);
    return is_ready && !self.is_cut;
}
