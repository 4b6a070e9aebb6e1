#include "prove/tree.h"

#include "prove/ascent.h"
#include "prove/branching.h"
#include "prove/frontier.h"
#include "prove/settle.h"

#include <math.h>
#include <stdlib.h>

enum { SWEEPS = 20 };
#define LEAST_SHARE 0.02 /* of the gap, for a sweep to gain */
#define LEAST_GAIN 0.01  /* of the gap, for messages to be worth their place in the proof */

/* Its records are bytes `begin` to `end` of the tree's log. The last is its branch, if any. */
typedef struct tree_node {
    size_t begin, end;
    size_t first_child; /* the second follows it; 0 for a leaf */
} tree_node;

struct tree {
    prover *owner;
    script log;
    tree_node *nodes;
    size_t node_count, node_capacity;
    frontier open;
    open_node diving; /* the next one, if it has a problem */
    experience past;
    bool *promising;
};

tree *tree_new(const problem *root) {
    prover *owner = root->owner;
    tree *self = prover_allocate(owner, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (tree){.owner = owner, .past.last_failure = LPMAP_NONE};
    self->past.failures = prover_allocate(owner, owner->model->variable_count, sizeof(double));
    self->promising = prover_allocate(owner, owner->model->max_labels, sizeof(bool));
    self->open.heap_bytes = owner->memory / 16;
    self->diving =
        (open_node){problem_fork(root, owner, &self->log), 0, LPMAP_NONE, problem_bound(root)};
    if (!prover_needs(owner, RESERVE(self->nodes, self->node_capacity, 1))) {
        tree_finish(self);
        return NULL;
    }
    self->nodes[self->node_count++] = (tree_node){0, self->log.size, 0};
    return self;
}

/* Returns whether the problem is still open. */
static bool bound_node(problem *node, bool forward) {
    if (!settle(node))
        return false;
    relaxation messages;
    if (relaxation_init(&messages, node)) {
        ascend(&messages, SWEEPS, LEAST_SHARE);
        if (relaxation_gain(&messages) < problem_gap(node))
            offer_rounding(&messages, forward);
        relaxation_commit(&messages, LEAST_GAIN * lesser(messages.scale, problem_gap(node)));
    }
    relaxation_free(&messages);
    return settle(node);
}

/* The promising labels are the second node, which the checker enters without keeping a copy. */
static void branch(tree *self, open_node *parent) {
    prover *owner = self->owner;
    problem *dive = problem_copy(parent->state, &self->log);
    problem *other = dive ? problem_copy(dive, &self->log) : NULL;
    const size_t variable = other ? choose_branch(dive, &self->past, self->promising) : LPMAP_NONE;
    if (!prover_needs(owner, RESERVE(self->nodes, self->node_capacity, self->node_count + 2)) ||
        !other) {
        problem_free(dive);
        problem_free(other);
        return;
    }
    const size_t first = self->node_count, name = dive->variables[variable].name;
    record_branch(dive, variable, self->promising, false);
    keep_labels(other, variable, self->promising, false);
    keep_labels(dive, variable, self->promising, true);
    self->nodes[parent->index].first_child = first;
    self->nodes[first] = self->nodes[first + 1] = (tree_node){0};
    self->node_count += 2;
    prover_needs(owner,
                 frontier_add(&self->open, (open_node){other, first, name, problem_bound(other)}));
    problem_free(parent->state);
    *parent = (open_node){dive, first + 1, name, problem_bound(dive)};
}

static void learn(experience *past, size_t branched_on, bool closed) {
    if (branched_on == LPMAP_NONE)
        return;
    past->failures[branched_on] += closed;
    if (closed)
        past->last_failure = branched_on;
    else if (past->last_failure == branched_on)
        past->last_failure = LPMAP_NONE;
}

static void expand(tree *self) {
    open_node *next = &self->diving;
    INVARIANT(next->state && next->index < self->node_count);
    const size_t index = next->index;
    if (index > 0)
        self->nodes[index].begin = self->log.size;
    const bool was_open = !problem_is_closed(next->state);
    const bool open = was_open && bound_node(next->state, index % 4 < 2);
    next->bound = problem_bound(next->state);
    if (was_open)
        learn(&self->past, next->branched_on, !open);
    if (open) {
        branch(self, next);
    } else if (problem_is_closed(next->state)) {
        problem_free(next->state);
        next->state = NULL;
    }
    self->nodes[index].end = self->log.size;
}

static bool is_complete(const tree *self) {
    return !self->diving.state && frontier_is_empty(&self->open);
}

bool tree_grow(tree *self, size_t work_limit) {
    prover *owner = self->owner;
    while (!is_complete(self) && owner->work < work_limit && prover_continues(owner)) {
        if (!prover_has_room_for(owner, &self->log) || self->open.bytes > owner->memory / 4)
            return false;
        if (!self->diving.state) {
            prover_show_bound(owner, frontier_bound(&self->open));
            self->diving = frontier_take(&self->open);
        }
        expand(self);
    }
    return !is_complete(self);
}

double tree_bound(const tree *self) {
    return fmin(frontier_bound(&self->open), self->diving.state ? self->diving.bound : INFINITY);
}

static void write_depth_first(const tree *self, script *proof) {
    size_t *pending = prover_scratch(self->owner, self->node_count * sizeof *pending), count = 0;
    if (pending)
        pending[count++] = 0;
    while (count > 0) {
        const tree_node *node = &self->nodes[pending[--count]];
        script_append(proof, &self->log, node->begin, node->end);
        if (node->first_child == 0) {
            script_add(proof, RECORD_LEAF);
        } else {
            pending[count++] = node->first_child + 1;
            pending[count++] = node->first_child;
        }
    }
}

void tree_finish(tree *self) {
    if (!self)
        return;
    prover *owner = self->owner;
    const bool complete = is_complete(self);
    const double bound = tree_bound(self);
    problem_free(self->diving.state);
    frontier_free(&self->open);
    if (prover_needs(owner, !self->log.failed) && !owner->complete &&
        (complete || bound > owner->proved)) {
        script proof = {0};
        write_depth_first(self, &proof);
        prover_offer_proof(owner, &proof, bound, complete);
    }
    script_free(&self->log);
    free(self->nodes);
    free(self->past.failures);
    free(self->promising);
    free(self);
}
