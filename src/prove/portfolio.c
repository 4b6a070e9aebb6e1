#include "prove/portfolio.h"

#include "prove/buckets.h"
#include "prove/root.h"
#include "prove/settle.h"
#include "prove/tighten.h"
#include "prove/tree.h"

#include <math.h>

enum {
    LEAST_BUDGET = 1 << 20,
    FIRST_BUDGET_PER_ENTRY = 256,
    FAR_BEHIND = 4, /* a tree with this many times the least gap gets this small a share */
    WORK_PER_ANNEALED_ENTRY = 200, /* for one sweep at each temperature */
    FEWEST_SWEEPS = 8,
    AMPLE_SWEEPS = 40,
    MOST_SWEEPS = 1000,
    LEAST_ALLOWANCE = 1 << 12,
    MOST_TIGHTENED_ENTRIES = 1 << 22
};
#define MOST_BUDGET ((size_t)1 << 34)
#define TIGHT_ENOUGH 0.7 /* to search from: its gap as a share of the plain problem's */

/* A problem without branches, and the searches that start from it. */
typedef struct base {
    script proof;
    problem *root;
    tree *search;
    bool tree_is_spent, buckets_are_spent;
} base;

/* Tightening makes every node dearer, so the plain problem is searched as well. */
typedef struct portfolio {
    prover *owner;
    base plain, tight;
    size_t round, budget;
    bool tightening_is_spent;
} portfolio;

/* Catches up with the best labeling, and returns whether there is more to prove. */
static bool refresh(const base *line) {
    settle(line->root);
    offer_as_leaf(line->root);
    return prover_continues(line->root->owner);
}

static void end_tree(base *line) {
    tree_finish(line->search);
    line->search = NULL;
}

static size_t share_of(const portfolio *self, const tree *search) {
    const lpmap_progress *best = &self->owner->clock.progress;
    const bool lags = best->energy - tree_bound(search) > FAR_BEHIND * (best->energy - best->bound);
    return lags ? self->budget / FAR_BEHIND : self->budget;
}

static void give_tree_a_turn(const portfolio *self, base *line) {
    if (line->tree_is_spent || !refresh(line))
        return;
    if (line->search && problem_bound(line->root) > tree_bound(line->search))
        end_tree(line);
    if (!line->search)
        line->search = tree_new(line->root);
    self->owner->clock.progress.stage = "branching";
    if (!line->search ||
        !tree_grow(line->search, self->owner->work + share_of(self, line->search))) {
        end_tree(line);
        line->tree_is_spent = true;
    }
}

/* Each try starts afresh, so they are made half as often, and twice as long. */
static void give_buckets_a_turn(const portfolio *self, base *line) {
    if (line->buckets_are_spent || self->round % 2 == 1 || !refresh(line))
        return;
    self->owner->clock.progress.stage = "eliminating";
    line->buckets_are_spent =
        !try_buckets(line->root, 2 * self->budget) || self->budget == MOST_BUDGET;
}

/* While sweeps are scarce the problem grows only every other turn, so that they catch up. */
static void give_tightening_a_turn(portfolio *self) {
    if (self->tightening_is_spent || !refresh(&self->tight))
        return;
    self->owner->clock.progress.stage = "tightening";
    problem *root = self->tight.root;
    const size_t affordable = self->budget / WORK_PER_ANNEALED_ENTRY;
    const size_t allowance = max_size(root->entries, LEAST_ALLOWANCE);
    const size_t grown = root->entries + allowance;
    if (!self->owner->model_terms_only && grown <= MOST_TIGHTENED_ENTRIES &&
        (self->round % 2 == 0 || affordable >= AMPLE_SWEEPS * grown))
        tighten(root, allowance);
    anneal(root, min_size(max_size(affordable / root->entries, FEWEST_SWEEPS), MOST_SWEEPS));
    offer_as_leaf(root);
    self->tightening_is_spent =
        self->budget == MOST_BUDGET || self->tight.proof.size > MAX_SCRIPT_CELLS;
}

/* Returns whether either search can go on. */
static bool search_from(const portfolio *self, base *line) {
    give_tree_a_turn(self, line);
    give_buckets_a_turn(self, line);
    return !line->tree_is_spent || !line->buckets_are_spent;
}

/* Returns whether any method can go on. */
static bool play_round(portfolio *self) {
    bool goes_on = search_from(self, &self->plain);
    give_tightening_a_turn(self);
    if (problem_gap(self->tight.root) < TIGHT_ENOUGH * problem_gap(self->plain.root))
        goes_on |= search_from(self, &self->tight);
    self->round++;
    self->budget = min_size(2 * self->budget, MOST_BUDGET);
    return goes_on || !self->tightening_is_spent;
}

static void free_base(base *line) {
    end_tree(line);
    problem_free(line->root);
    script_free(&line->proof);
}

void run_portfolio(prover *owner) {
    portfolio self = {.owner = owner};
    base *plain = &self.plain, *tight = &self.tight;
    plain->buckets_are_spent = tight->buckets_are_spent = owner->model_terms_only;
    plain->root = warm_problem(owner, &plain->proof);
    if (plain->root && owner->model_terms_only) /* viprchk pays dearly for each pruning */
        spread_slack(plain->root);
    if (plain->root)
        narrow_gap(plain->root);
    if (plain->root && refresh(plain)) {
        script_add_cells(&tight->proof, plain->proof.cells, plain->proof.size);
        tight->root = problem_copy(plain->root, &tight->proof);
        self.budget =
            min_size(LEAST_BUDGET + FIRST_BUDGET_PER_ENTRY * plain->root->entries, MOST_BUDGET);
    }
    bool goes_on = plain->root && tight->root;
    while (goes_on && prover_continues(owner))
        goes_on = play_round(&self);
    free_base(plain);
    free_base(tight);
}
