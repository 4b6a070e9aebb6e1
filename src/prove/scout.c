#include "prove/scout.h"

#include "prove/annealing.h"
#include "prove/neighbourhood.h"
#include "prove/recovery.h"
#include "prove/settle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORK_PER_LINK = 1 << 10, FIRST_SIZE = 8, LEAST_SOLVING_WORK = 1 << 21 };

struct scout {
    prover *owner;
    script unused_proof;
    problem *ground; /* without the variables that are cheap to eliminate */
    landscape land;
    size_t *labels;
    double energy;
    index_set chosen;
    double size; /* of a neighbourhood */
    size_t turns, annealing_work, solving_work;
    rng random;
};

scout *scout_new(prover *owner, uint64_t seed) {
    scout *self = prover_allocate(owner, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (scout){owner, .energy = INFINITY, .size = FIRST_SIZE, .random = {seed}};
    problem *whole = problem_from_model(owner, &self->unused_proof);
    if (whole && simplify(whole))
        self->ground = problem_copy(whole, &self->unused_proof);
    problem_free(whole);
    script_free(&self->unused_proof);
    if (self->ground && landscape_init(&self->land, self->ground)) {
        POOL_ARRAY(&self->land.memory, self->labels, self->land.variable_count);
        index_set_init(&self->chosen, &self->land.memory, self->land.variable_count);
        prover_needs(owner, !self->land.memory.failed);
    }
    return self;
}

void scout_free(scout *self) {
    if (!self)
        return;
    problem_free(self->ground);
    pool_free(&self->land.memory);
    free(self);
}

/* What the prover's best labeling costs above the ground's bound. */
static double best_energy(const scout *self) {
    const prover *owner = self->owner;
    if (owner->found == 0)
        return INFINITY;
    fixed energy;
    fixed_copy(owner->scale.width, energy.limbs, owner->energies);
    fixed_subtract(owner->scale.width, energy.limbs, self->ground->bound.limbs);
    return fixed_to_double(&owner->scale, energy.limbs);
}

static void return_to_best(scout *self) {
    for (size_t i = 0; self->owner->found > 0 && i < self->land.variable_count; i++) {
        const unknown *variable = &self->ground->variables[i];
        const size_t *place = bsearch(&self->owner->best[variable->name], variable->labels,
                                      variable->count, sizeof(size_t), compare_sizes);
        self->labels[i] = place ? (size_t)(place - variable->labels) : 0;
    }
}

static void report(scout *self) {
    self->energy = land_energy(&self->land, self->labels);
    self->owner->work += 8 * self->land.term_count;
    if (self->energy < best_energy(self) * (1 - 0x1p-45))
        trail_offer(self->ground, self->labels);
}

/* Runs grow longer, and every other one starts afresh, whatever the best labeling is. */
static void anneal_once(scout *self) {
    const landscape *land = &self->land;
    const size_t start = self->owner->work, links = land->first_link[land->variable_count];
    const bool is_fresh = self->turns % 2 == 0;
    if (!is_fresh)
        return_to_best(self);
    annealing_run run = {self->labels,
                         INFINITY,
                         2 * best_energy(self) + self->owner->model->typical_cost,
                         self->owner->found == 0 ? 0.5 * random_unit(&self->random)
                         : is_fresh              ? 1
                                                 : 0.3 + 0.5 * random_unit(&self->random),
                         max_size(WORK_PER_LINK * links, self->annealing_work / 3),
                         &self->random};
    run_annealing(land, self->owner, &run);
    report(self);
    self->annealing_work += self->owner->work - start;
    self->turns++;
}

/* The size follows what can be solved with the work that each is given. */
static void solve_once(scout *self) {
    const size_t start = self->owner->work;
    index_set_empty(&self->chosen);
    draw_neighbourhood(&self->land, self->labels, (size_t)self->size, &self->random, &self->chosen);
    const size_t work = LEAST_SOLVING_WORK + self->solving_work / 128;
    const bool is_solved =
        solve_neighbourhood(&self->land, self->owner, &self->chosen, self->labels, work);
    self->size = fmin(fmax(self->size * (!is_solved                             ? 0.75
                                         : self->owner->work - start < work / 2 ? 1.5
                                                                                : 1.1),
                           2),
                      (double)self->land.variable_count);
    report(self);
    self->solving_work += self->owner->work - start;
}

bool scout_take_turn(scout *self) {
    if (!self || !self->labels || self->owner->out_of_memory)
        return false;
    if (self->solving_work >= self->annealing_work) {
        anneal_once(self);
        return true;
    }
    if (self->turns % 2 == 0 && self->energy > best_energy(self) * (1 + 0x1p-40))
        return_to_best(self);
    if (self->owner->found == 0)
        self->solving_work = self->annealing_work;
    else
        solve_once(self);
    return true;
}
