#include "prove/dive.h"

#include "prove/recovery.h"
#include "prove/soft_arcs.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_LABELS_TO_HALVE = 10, WORK_PER_ENTRY = 256 };
#define UNLIMITED 0x1p36 /* in units: over any finite sum, and under a forbidden entry */

/* The first node has the labels from `first` to `last`. */
typedef struct choice {
    size_t variable, first, last;
    arcs_mark before;
} choice;

typedef struct descent {
    soft_arcs arcs;
    script proof;
    double *term_weights, *weights;
    choice *path; /* those whose first node is open */
    size_t depth;
    size_t last_conflict; /* a variable, which is tried again until it succeeds */
    size_t *labels;
    double aim; /* the rise of the bound, unless the goal is nearer */
} descent;

static void follow_goal(descent *self) {
    const double rise = fmin(self->aim, problem_gap(self->arcs.source) * (1 + 0x1p-48));
    self->arcs.limit = fmin(ceil(rise / self->arcs.unit), UNLIMITED);
}

static double urgency_of(const descent *self, size_t variable) {
    const soft_arcs *arcs = &self->arcs;
    const domain *own = &arcs->domains[variable];
    double weight = self->weights[arcs->source->variables[variable].name], most = 0;
    FOR_EACH_LAND_LINK (link, &arcs->land, variable)
        weight += arcs_is_active(arcs, link->term) ? self->term_weights[link->term] : 0;
    for (size_t k = 0; k < own->count; k++)
        most = own->costs[own->labels[k]] > most ? own->costs[own->labels[k]] : most;
    arcs->source->owner->work += 4 * arcs->source->variables[variable].degree + own->count;
    return (weight + most / arcs->limit) / (double)own->count;
}

/* LPMAP_NONE if every variable has one label. */
static size_t choose_variable(const descent *self) {
    if (self->last_conflict != LPMAP_NONE && self->arcs.domains[self->last_conflict].count > 1)
        return self->last_conflict;
    size_t best = LPMAP_NONE;
    double most = -1;
    for (size_t i = 0; i < self->arcs.land.variable_count; i++) {
        const double urgency = self->arcs.domains[i].count > 1 ? urgency_of(self, i) : -1;
        best = urgency > most ? i : best;
        most = fmax(urgency, most);
    }
    return best;
}

/* Neighbouring labels tend to be alike, so many are split into a lower and an upper half. */
static choice choose_labels(const descent *self, size_t variable) {
    const domain *own = &self->arcs.domains[variable];
    size_t best = domain_has(own, own->best) ? own->best : own->labels[0], middle = 0;
    for (size_t k = 0; k < own->count; k++)
        best = own->costs[own->labels[k]] < own->costs[best] ? own->labels[k] : best;
    if (own->count < FEWEST_LABELS_TO_HALVE)
        return (choice){variable, best, best, arcs_now(&self->arcs)};
    for (size_t below = 0; below < own->count / 2; middle++)
        below += domain_has(own, middle);
    return (choice){variable, best < middle ? 0 : middle,
                    (best < middle ? middle : land_labels(&self->arcs.land, variable)) - 1,
                    arcs_now(&self->arcs)};
}

/* The checker's bound here is the labeling's exact energy, so the leaf is closed after the offer.
 */
static void offer_labeling(descent *self) {
    for (size_t i = 0; i < self->arcs.land.variable_count; i++)
        self->labels[i] = self->arcs.domains[i].labels[0];
    trail_offer(self->arcs.source, self->labels);
}

static void note_conflict(descent *self, size_t chosen) {
    const land_term *culprit = &self->arcs.land.terms[self->arcs.culprit];
    self->term_weights[self->arcs.culprit]++;
    for (size_t k = 0; k < culprit->arity; k++)
        self->weights[self->arcs.source->variables[culprit->variables[k]].name] += 0.125;
    if (chosen != LPMAP_NONE)
        self->last_conflict = chosen;
}

/* Returns whether the tree is complete. */
static bool descend(descent *self, size_t work_limit) {
    soft_arcs *arcs = &self->arcs;
    prover *owner = arcs->source->owner;
    size_t chosen = LPMAP_NONE; /* the variable of this node's branch, if it is a first node */
    while (owner->work + self->proof.check_work < work_limit &&
           self->proof.size <= MAX_SCRIPT_BYTES && prover_continues(owner)) {
        follow_goal(self);
        const bool is_open = arcs_propagate(arcs);
        if (!is_open)
            note_conflict(self, chosen);
        else if (chosen == self->last_conflict)
            self->last_conflict = LPMAP_NONE;
        chosen = is_open ? choose_variable(self) : LPMAP_NONE;
        if (chosen != LPMAP_NONE) {
            const choice *next = &self->path[self->depth];
            self->path[self->depth++] = choose_labels(self, chosen);
            arcs_record_branch(arcs, chosen, next->first, next->last);
            arcs_restrict(arcs, chosen, next->first, next->last, true);
            owner->branches++;
            continue;
        }
        if (is_open)
            offer_labeling(self);
        script_add(&self->proof, RECORD_LEAF);
        if (self->depth == 0)
            return true;
        const choice *done = &self->path[--self->depth];
        arcs_undo(arcs, done->before);
        arcs_restrict(arcs, done->variable, done->first, done->last, false);
    }
    return false;
}

/* Without a labeling, any finite sum must stay under the limit, so the unit follows the costs. */
static bool prepare(descent *self, const problem *root) {
    const lpmap_model *model = root->owner->model;
    const double gap = fmin(self->aim, problem_gap(root));
    if (!arcs_init(&self->arcs, root,
                   isfinite(gap) ? gap : (1 + model->largest_cost) * (double)term_count(model)))
        return false;
    landscape *land = &self->arcs.land;
    POOL_ARRAY(&land->memory, self->term_weights, land->term_count);
    POOL_ARRAY(&land->memory, self->path, land->first_label[land->variable_count]);
    POOL_ARRAY(&land->memory, self->labels, land->variable_count);
    if (!prover_needs(root->owner, !land->memory.failed))
        return false;
    for (size_t t = 0; t < land->term_count; t++)
        self->term_weights[t] = 1;
    for (size_t i = 0; i < land->variable_count; i++)
        index_set_add(&self->arcs.shrunk, i);
    self->arcs.proof = &self->proof;
    script_append(&self->proof, root->proof, 0, root->proof->size);
    return true;
}

/* Where the gap is infinite, a bound over every finite energy closes it. */
static void offer_proof(descent *self, const problem *root) {
    const double rise = self->arcs.limit * self->arcs.unit, gap = problem_gap(root);
    prover_offer_proof(root->owner, &self->proof, problem_bound(root) + fmin(rise, gap),
                       isinf(gap) || rise >= gap * (1 + 0x1p-48));
}

static bool search_once(diver *self, const problem *root) {
    prover *owner = root->owner;
    if (!self->weights) {
        self->weights = prover_allocate(owner, owner->model->variable_count, sizeof *self->weights);
        self->bound = problem_bound(root);
    }
    const double gap = problem_gap(root);
    if (self->gap == 0 || (isinf(self->gap) && isfinite(gap)))
        self->pace = ladder_begin(root, -INFINITY);
    self->gap = gap;
    if (owner->is_nested) /* only a labeling is wanted */
        self->pace.step = 2 * gap;
    descent search = {.weights = self->weights,
                      .last_conflict = LPMAP_NONE,
                      .aim = self->pace.rise + self->pace.step};
    const size_t start = owner->work,
                 allowed = prover_affords(owner, max_size(ladder_work_allowed(&self->pace),
                                                          WORK_PER_ENTRY * root->entries));
    const bool has_reached =
        self->weights && prepare(&search, root) && descend(&search, start + allowed);
    const size_t work = owner->work - start + search.proof.check_work;
    owner->check_work += search.proof.check_work;
    if (has_reached) {
        self->bound = problem_bound(root) + search.arcs.limit * search.arcs.unit;
        offer_proof(&search, root);
    }
    ladder_climb(&self->pace, has_reached, work, gap);
    script_free(&search.proof);
    arcs_free(&search.arcs);
    return has_reached || work >= allowed; /* or else it met the limit on a proof's size */
}

bool dive(diver *self, const problem *root) {
    problem *compact = problem_copy(root, root->proof);
    const bool goes_on = compact && search_once(self, compact);
    problem_free(compact);
    return goes_on;
}

void diver_free(diver *self) {
    free(self->weights);
}
