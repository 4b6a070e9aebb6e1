#include "prove/root.h"

#include <lpmap/solver.h>

#include "model/upper_bound.h"
#include "prove/ascent.h"
#include "prove/dominance.h"
#include "prove/settle.h"

#include <math.h>

enum { WARM_ITERATIONS = 1000, SWEEPS = 100, MOST_ROUNDS = 40, COOLINGS = 8 };
enum { SPREADING_ROUNDS = 3, SPREADING_SWEEPS = 30 };
#define WARM_PRECISION 0x1p-24 /* of a fine cost */
#define LEAST_SHARE 1e-3       /* of the gap, for a sweep to gain */
#define QUICK_NARROWING 0.7    /* the gap after a round, as a share of the gap before */
#define FIRST_TEMPERATURE 1.0  /* as a multiple of the gap's share for one term */
#define COOLING 0.5
#define FROZEN 1e-9 /* a temperature at which soft minima are minima, as a share of the gap */

static bool hear_solver(void *context, const lpmap_progress *progress) {
    prover *owner = context;
    owner->clock.progress.bound = progress->bound;
    owner->clock.progress.energy = progress->energy;
    return stage_continues(&owner->clock);
}

static void move_phi(problem *self, double *phi) {
    const lpmap_model *model = self->owner->model;
    const double largest = 0x1p20 * model->largest_cost;
    for (const lpmap_link *link = all_links(model); link < all_links(model) + model->link_count;
         link++) {
        double *numbers = phi + link->offset;
        const size_t labels = label_count(model, link->variable);
        for (size_t a = 0; a < labels; a++)
            if (dead_labels(model, link->variable)[a] || !(fabs(numbers[a]) <= largest))
                numbers[a] = 0;
        round_numbers(self, numbers, labels, WARM_PRECISION * model->fine_cost);
        scope over = EMPTY_SCOPE;
        for (; over.arity < factor_arity(model, link->factor); over.arity++)
            over.variables[over.arity] = factor_scope(model, link->factor)[over.arity];
        move_numbers(self, problem_find_term(self, over), self->variables[link->variable].unary,
                     numbers);
    }
    FOR_EACH_TERM (item, self)
        problem_normalize(self, item->term);
}

problem *warm_problem(prover *owner, script *proof) {
    const lpmap_solve_options options = {
        .iterations = WARM_ITERATIONS, .polishes_once = true, .monitor = {hear_solver, owner}};
    const lpmap_model costs = without_upper_bound(owner->model);
    lpmap_solution warm;
    if (!prover_needs(owner, lpmap_solve(&costs, lpmap_default_solver(), &options, &warm, NULL) ==
                                 LPMAP_OK))
        return NULL;
    owner->clock.progress.bound = -INFINITY;
    owner->clock.progress.energy =
        owner->found ? fixed_to_double(&owner->scale, owner->energies) : INFINITY;
    if (warm.labeling)
        prover_offer_labeling(owner, warm.labeling);
    problem *self = problem_from_model(owner, proof);
    if (self && warm.phi && !problem_is_closed(self) && !owner->model->infeasible)
        move_phi(self, warm.phi);
    lpmap_solution_free(&warm);
    return self;
}

static void finish_round(relaxation *messages) {
    ascend(messages, SWEEPS, LEAST_SHARE);
    offer_rounding(messages, true);
    offer_rounding(messages, false);
    relaxation_commit(messages, 0);
    prover_show_bound(messages->exact->owner, problem_bound(messages->exact));
}

void spread_slack(problem *self) {
    for (size_t round = 0; round < SPREADING_ROUNDS && !problem_is_closed(self); round++) {
        relaxation messages;
        if (relaxation_init(&messages, self)) {
            ascend_softly(&messages, SPREADING_SWEEPS, FROZEN * messages.scale);
            offer_rounding(&messages, true);
            relaxation_commit(&messages, 0);
        }
        relaxation_free(&messages);
    }
}

static bool is_binary_and_loose(const problem *self) {
    for (size_t i = 0; i < self->variable_count; i++)
        if (self->variables[i].count > 2)
            return false;
    const double gap = problem_gap(self);
    return isfinite(gap) && gap > self->owner->model->typical_cost;
}

/* Soft messages leave slack on every label that the LP's optima avoid. */
static void decide_by_roof_duality(problem *self) {
    relaxation messages;
    if (relaxation_init(&messages, self)) {
        const double temperature = self->owner->model->typical_cost / 16;
        ascend_softly(&messages, SPREADING_SWEEPS, temperature);
        ascend_softly(&messages, SPREADING_SWEEPS, temperature / 64);
        relaxation_commit(&messages, -INFINITY);
    }
    relaxation_free(&messages);
    fix_persistent(self);
}

void decide_variables(problem *self) {
    self->is_whole = true;
    if (settle(self) && is_binary_and_loose(self)) {
        offer_as_leaf(self);
        decide_by_roof_duality(self);
        settle(self);
    }
    self->is_whole = false;
}

void narrow_gap(problem *self) {
    double last_gap = INFINITY;
    for (size_t round = 0; round < MOST_ROUNDS && settle(self); round++) {
        const double gap = problem_gap(self);
        if (round > 0 && !(gap < QUICK_NARROWING * last_gap))
            return;
        last_gap = gap;
        relaxation messages;
        if (relaxation_init(&messages, self))
            finish_round(&messages);
        relaxation_free(&messages);
    }
}

void anneal(problem *self, size_t sweeps, triangle_list *wanted) {
    relaxation messages;
    if (relaxation_init(&messages, self)) {
        double temperature = FIRST_TEMPERATURE * messages.scale / (double)self->term_count;
        for (size_t step = 0; step < COOLINGS && prover_continues(self->owner); step++) {
            ascend_softly(&messages, sweeps, temperature);
            offer_rounding(&messages, step % 2 == 0);
            if (relaxation_gain(&messages) > problem_gap(self))
                break;
            if (wanted && step >= COOLINGS / 4 && step % 2 == 1)
                find_broken_cycles(&messages, temperature, wanted);
            temperature *= COOLING;
        }
        finish_round(&messages);
    }
    relaxation_free(&messages);
    narrow_gap(self);
}

void offer_as_leaf(const problem *self) {
    const bool complete = problem_is_closed(self);
    if (!complete && problem_bound(self) <= self->owner->proved)
        return;
    script proof = {0};
    script_append(&proof, self->proof, 0, self->proof->size);
    script_add(&proof, RECORD_LEAF);
    prover_offer_proof(self->owner, &proof, problem_bound(self), complete);
}
