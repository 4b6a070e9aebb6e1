#include "prove/portfolio.h"

#include "prove/deepening.h"
#include "prove/dive.h"
#include "prove/lanes.h"
#include "prove/root.h"
#include "prove/scout.h"
#include "prove/settle.h"
#include "prove/tighten.h"
#include "prove/tree.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_BUDGET = 1 << 20,
    FIRST_BUDGET_PER_ENTRY = 256,
    WORK_ALONE = 1 << 23,          /* before a second core is worth starting */
    WORK_PER_ANNEALED_ENTRY = 200, /* for one sweep at each temperature */
    FEWEST_SWEEPS = 8,
    AMPLE_SWEEPS = 40,
    MOST_SWEEPS = 1000,
    TURNS_OF_SHORT_CYCLES = 3,
    LEAST_ALLOWANCE = 1 << 12,
    BYTES_PER_TIGHTENED_ENTRY = 256
};
#define TIGHT_ENOUGH 0.7 /* to search from: its gap as a share of the plain problem's */
#define LEAST_SHARE 0.04

/* Tightening makes every node dearer, so the plain problem is searched as well. */
typedef enum method {
    SCOUTING,
    DIVING,
    PLAIN_TREE,
    BUCKETS,
    TIGHTENING,
    TIGHT_TREE,
    METHOD_COUNT
} method;

/* A problem without branches. */
typedef struct base {
    script proof;
    problem *root;
} base;

typedef struct portfolio {
    prover *owner;
    base plain, tight;
    uint64_t seed; /* 0 on the first core, which does most of the scouting */
    size_t budget; /* of a method's first turn */
    size_t spent[METHOD_COUNT];
    bool is_on[METHOD_COUNT];
    tree *trees[METHOD_COUNT];
    deepening buckets;
    diver depth_first;
    triangle_list broken; /* for the next turn of tightening */
    scout *labeler;
    size_t scouting_that_paid, tightening_turns;
} portfolio;

/* Catches up with the best labeling, and returns whether there is more to prove. */
static bool refresh(const base *line) {
    settle(line->root);
    offer_as_leaf(line->root);
    return prover_continues(line->root->owner);
}

static void end_tree(portfolio *self, method which) {
    tree_finish(self->trees[which]);
    self->trees[which] = NULL;
}

static bool is_tight_enough(const portfolio *self) {
    return self->tight.root &&
           problem_gap(self->tight.root) < TIGHT_ENOUGH * problem_gap(self->plain.root);
}

static const base *base_for_buckets(const portfolio *self) {
    return is_tight_enough(self) ? &self->tight : &self->plain;
}

/* INFINITY before its first turn. */
static double bound_of(const portfolio *self, method which) {
    if (which == BUCKETS)
        return self->buckets.allowance
                   ? fmax(self->buckets.bound, problem_bound(base_for_buckets(self)->root))
                   : INFINITY;
    if (which == DIVING)
        return self->depth_first.weights ? self->depth_first.bound : INFINITY;
    if (which == TIGHTENING)
        return self->tight.root ? problem_bound(self->tight.root) : INFINITY;
    return self->trees[which] ? tree_bound(self->trees[which]) : INFINITY;
}

/* ---- Turns. Each returns whether its method can go on. ---- */

static bool grow_tree(portfolio *self, method which) {
    const base *line = which == TIGHT_TREE ? &self->tight : &self->plain;
    tree **search = &self->trees[which];
    if (!*search || problem_bound(line->root) > tree_bound(*search)) {
        end_tree(self, which);
        *search = refresh(line) ? tree_new(line->root) : NULL;
    }
    if (*search && tree_grow(*search, self->owner->work + self->budget + self->spent[which] / 8))
        return true;
    end_tree(self, which);
    return false;
}

static bool use_buckets(portfolio *self) {
    const base *line = base_for_buckets(self);
    if (refresh(line) && deepen(&self->buckets, line->root))
        return true;
    deepening_free(&self->buckets);
    return false;
}

/* While sweeps are scarce the problem grows only every other turn, so that they catch up. */
static bool tighten_more(portfolio *self) {
    if (!self->tight.root)
        self->tight.root = problem_fork(self->plain.root, self->owner, &self->tight.proof);
    problem *root = self->tight.root;
    if (!root || !refresh(&self->tight))
        return false;
    const size_t affordable =
        (self->budget + self->spent[TIGHTENING] * 2 / 3) / WORK_PER_ANNEALED_ENTRY;
    const size_t allowance = max_size(root->entries, LEAST_ALLOWANCE);
    const size_t grown = root->entries + allowance;
    const bool may_grow =
        !self->owner->model_terms_only && grown <= self->owner->memory / BYTES_PER_TIGHTENED_ENTRY;
    const size_t turn = self->tightening_turns++;
    if (may_grow && self->broken.count > 0)
        add_triangles(root, &self->broken, grown);
    else if (may_grow && (turn % 2 == 0 || affordable >= AMPLE_SWEEPS * grown))
        tighten(root, allowance);
    const bool seeks_long_cycles = may_grow && turn + 1 >= TURNS_OF_SHORT_CYCLES;
    self->broken.count = 0;
    anneal(root, min_size(max_size(affordable / root->entries, FEWEST_SWEEPS), MOST_SWEEPS),
           seeks_long_cycles ? &self->broken : NULL);
    offer_as_leaf(root);
    return self->tight.proof.size <= MAX_SCRIPT_BYTES / 8;
}

static bool scout_more(portfolio *self) {
    const size_t improvements = self->owner->improvements;
    if (!self->labeler)
        self->labeler = scout_new(self->owner, self->seed);
    const bool goes_on = scout_take_turn(self->labeler);
    if (self->owner->improvements > improvements)
        self->scouting_that_paid = self->spent[SCOUTING];
    return goes_on && (self->owner->improvements == improvements || refresh(&self->plain));
}

static void take_turn(portfolio *self, method which) {
    static const char *const stages[METHOD_COUNT] = {"improving",   "diving",     "branching",
                                                     "eliminating", "tightening", "branching"};
    prover *owner = self->owner;
    const size_t start = owner->work + owner->check_work;
    owner->clock.progress.stage = stages[which];
    self->is_on[which] = which == SCOUTING ? scout_more(self)
                         : which == DIVING
                             ? refresh(&self->plain) && dive(&self->depth_first, self->plain.root)
                         : which == BUCKETS    ? use_buckets(self)
                         : which == TIGHTENING ? tighten_more(self)
                                               : grow_tree(self, which);
    self->spent[which] += owner->work + owner->check_work - start + 1;
}

/* ---- Whose turn it is ---- */

/* Methods share the work by how far each has narrowed the gap, and the scout by its last gain. */
static double share_of(const portfolio *self, method which) {
    const lpmap_progress *best = &self->owner->clock.progress;
    const double spent = (double)self->spent[which] + 1;
    if (which == SCOUTING)
        return self->owner->found == 0
                   ? 4
                   : fmin(1, (self->seed ? 1 : 4) * LEAST_SHARE +
                                 (double)(4 * self->scouting_that_paid +
                                          (self->seed ? 16 : 1) * self->budget) /
                                     spent);
    const double bound = bound_of(self, which);
    if (!isfinite(best->energy) || !(bound < best->bound))
        return 1;
    return fmax(pow((best->energy - best->bound) / (best->energy - bound), 3), LEAST_SHARE);
}

/* METHOD_COUNT if no method that proves anything is left. */
static method next_method(const portfolio *self) {
    method next = METHOD_COUNT;
    double least = INFINITY;
    bool can_prove = false;
    for (method which = 0; which < METHOD_COUNT; which++) {
        if (!self->is_on[which] || (which == TIGHT_TREE && !is_tight_enough(self)))
            continue;
        const double due = (double)self->spent[which] / share_of(self, which);
        can_prove |= which != SCOUTING;
        if (due < least) {
            least = due;
            next = which;
        }
    }
    return can_prove || has_busy_partner(self->owner) ? next : METHOD_COUNT;
}

static void play(portfolio *self, size_t work_limit) {
    for (method next; self->owner->work < work_limit && prover_continues(self->owner) &&
                      (next = next_method(self)) != METHOD_COUNT;)
        take_turn(self, next);
}

static void finish(portfolio *self) {
    for (method which = 0; which < METHOD_COUNT; which++)
        end_tree(self, which);
    deepening_free(&self->buckets);
    diver_free(&self->depth_first);
    scout_free(self->labeler);
    free(self->broken.variables);
    problem_free(self->plain.root);
    problem_free(self->tight.root);
    script_free(&self->plain.proof);
    script_free(&self->tight.proof);
    *self = (portfolio){.owner = self->owner};
}

static void play_to_the_end(prover *owner, void *context) {
    (void)owner;
    play(context, SIZE_MAX);
    finish(context);
}

/* The second core scouts and searches the plain problem, afresh. */
static void play_on_two_cores(portfolio *self) {
    prover *owner = self->owner, partner;
    stage clock = owner->clock;
    clock.monitor = (lpmap_monitor){0};
    portfolio other = {&partner, .seed = 1, .budget = self->budget};
    end_tree(self, PLAIN_TREE);
    if (prover_needs(owner, prover_init(&partner, owner->model, 0, clock))) {
        partner.memory = owner->memory;
        partner.search = owner->search;
        partner.resumed = owner->resumed;
        if (owner->found > 0)
            prover_offer_labeling(&partner, owner->best);
        other.plain.root = problem_fork(self->plain.root, &partner, &other.plain.proof);
    }
    other.is_on[SCOUTING] = other.is_on[DIVING] = other.is_on[PLAIN_TREE] = true;
    self->is_on[PLAIN_TREE] = self->is_on[DIVING] = false;
    if (!other.plain.root || !run_lanes(owner, &partner, play_to_the_end, (void *[]){self, &other}))
        owner->out_of_memory = true;
    finish(&other);
    prover_free(&partner);
}

static bool prepare_root(portfolio *self) {
    prover *owner = self->owner;
    problem *root = self->plain.root =
        (owner->is_nested ? problem_from_model : warm_problem)(owner, &self->plain.proof);
    if (!root)
        return false;
    if (owner->model_terms_only) /* viprchk pays dearly for each pruning */
        spread_slack(root);
    else if (!owner->wanted && !owner->is_nested)
        decide_variables(root);
    if (!owner->is_nested)
        narrow_gap(root);
    self->budget = (owner->is_nested ? LEAST_BUDGET / 16 : LEAST_BUDGET) +
                   FIRST_BUDGET_PER_ENTRY * root->entries;
    return refresh(&self->plain);
}

void run_portfolio(prover *owner) {
    portfolio self = {.owner = owner};
    const bool takes_two = !owner->wanted && !owner->is_nested && !owner->model_terms_only;
    owner->search = run_portfolio;
    self.is_on[PLAIN_TREE] = !owner->is_nested;
    self.is_on[DIVING] = !owner->model_terms_only;
    self.is_on[BUCKETS] = !owner->model_terms_only;
    self.is_on[TIGHTENING] = self.is_on[TIGHT_TREE] = !owner->is_nested;
    if (prepare_root(&self)) {
        play(&self, owner->work + (self.budget < WORK_ALONE / 4 ? WORK_ALONE : 0));
        self.is_on[SCOUTING] = !owner->is_nested;
        if (takes_two && prover_continues(owner))
            play_on_two_cores(&self);
        else
            play(&self, SIZE_MAX);
    }
    finish(&self);
    if (!owner->complete)
        prover_follow_preferences(owner);
}
