#include "prove/prover.h"

#include "model/upper_bound.h"

#include <gmp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WORK_BETWEEN_REPORTS = 1 << 18 };

/* Writing included. It is an estimate: a check that overruns is cut short, at a loss in the bound.
 */
#define SECONDS_TO_CHECK_A_BYTE 1e-7
#define SECONDS_A_UNIT_OF_WORK 1.5e-9
#define USUAL_MEMORY ((size_t)200 << 20)

/* Makes `divisor` divide every difference between finite costs, in multiples of the finest bit. */
static void divide_differences(const fixed_scale *scale, const double *costs, size_t count,
                               mpz_t divisor) {
    mpz_t first, other;
    mpz_inits(first, other, NULL);
    bool has_first = false;
    for (size_t k = 0; k < count && mpz_cmp_ui(divisor, 1) != 0; k++) {
        if (isinf(costs[k]))
            continue;
        const int bit = costs[k] == 0 ? scale->finest_bit : lowest_bit_of(costs[k]);
        mpz_set_d(other, ldexp(costs[k], -bit));
        mpz_mul_2exp(other, other, (mp_bitcnt_t)(bit - scale->finest_bit));
        if (!has_first)
            mpz_set(first, other);
        has_first = true;
        mpz_sub(other, other, first);
        mpz_gcd(divisor, divisor, other);
    }
    mpz_clears(first, other, NULL);
}

/* As docs/certificates.md defines it, but one unit in place of 0. */
static fixed granularity_of(const lpmap_model *model, const fixed_scale *scale) {
    mpz_t divisor;
    mpz_init(divisor);
    for (size_t i = 0; i < model->variable_count; i++)
        divide_differences(scale, lpmap_unary_costs(model, i), label_count(model, i), divisor);
    for (size_t t = 0; t < model->table_count; t++)
        divide_differences(scale, model->tables[t]->values, model->tables[t]->value_count, divisor);
    mpz_mul_2exp(divisor, divisor, (mp_bitcnt_t)(scale->finest_bit - scale->unit));
    fixed result = {{1}};
    mpz_export(result.limbs, NULL, -1, sizeof(limb), 0, 0, divisor);
    mpz_clear(divisor);
    return result;
}

/* A bound that reaches the model's upper bound needs no labeling. It is rounded up to the grid of
 * the costs, and kept within their range, so that the scale can hold it. */
static void aim_at_upper_bound(prover *self) {
    const lpmap_model *model = self->model;
    if (!lpmap_bound_may_bind(model))
        return;
    const int bit = self->scale.finest_bit;
    const double lowest =
        -2 * (fabs(model->constant) + (double)term_count(model) * model->largest_cost);
    const long double cutoff = fmaxl(exact_cutoff(model), lowest);
    const double near = (double)cutoff, above = near < cutoff ? nextafter(near, INFINITY) : near;
    const double goal = ldexp(ceil(ldexp(above, -bit)), bit);
    fixed_from_double(&self->scale, isfinite(goal) ? goal : INFINITY, self->goal.limbs);
}

bool prover_init(prover *self, const lpmap_model *model, size_t wanted, stage clock) {
    *self = (prover){model,
                     .wanted = wanted,
                     .memory = USUAL_MEMORY,
                     .scale = fixed_scale_of(model),
                     .proved = -INFINITY,
                     .clock = clock};
    self->most_branches = self->most_work = SIZE_MAX;
    self->dominance_credit = 2 * total_labels(model);
    self->granularity = granularity_of(model, &self->scale);
    fixed_set_infinite(self->scale.width, self->goal.limbs);
    aim_at_upper_bound(self);
    self->best =
        prover_allocate(self, max_size(wanted, 1) * model->variable_count, sizeof *self->best);
    self->energies = prover_allocate(self, max_size(wanted, 1) * self->scale.width, sizeof(limb));
    self->candidate = prover_allocate(self, model->variable_count, sizeof *self->candidate);
    script_add(&self->proof, RECORD_LEAF);
    return prover_needs(self, !self->proof.failed);
}

void prover_free(prover *self) {
    free(self->best);
    free(self->energies);
    free(self->candidate);
    script_free(&self->preferences);
    free(self->scratch);
    script_free(&self->proof);
}

static double seconds_to_check(const script *proof) {
    return SECONDS_TO_CHECK_A_BYTE * (double)proof->size +
           SECONDS_A_UNIT_OF_WORK * (double)proof->check_work;
}

size_t prover_affords(const prover *self, size_t work) {
    const double seconds_left = self->clock.time_limit - self->clock.progress.seconds;
    return self->clock.time_limit > 0
               ? (size_t)fmin((double)work, fmax(0, seconds_left) / SECONDS_A_UNIT_OF_WORK)
               : work;
}

bool prover_continues(prover *self) {
    if (self->complete || self->out_of_memory || self->branches >= self->most_branches ||
        self->work >= self->most_work || self->clock.timed_out || self->clock.interrupted)
        return false;
    if (self->work < self->next_report)
        return true;
    self->next_report = self->work + WORK_BETWEEN_REPORTS;
    const double check =
        fmax(seconds_to_check(&self->proof), SECONDS_TO_CHECK_A_BYTE * (double)self->growing_bytes);
    if (stage_continues(&self->clock) && self->clock.time_limit > 0)
        self->clock.timed_out = self->clock.progress.seconds + check >= self->clock.time_limit;
    if (self->lane)
        self->meet_partner(self);
    return !self->clock.timed_out && !self->clock.interrupted;
}

bool prover_has_room_for(prover *self, const script *growing) {
    self->growing_bytes = growing->size;
    return growing->size <= MAX_SCRIPT_BYTES;
}

bool prover_needs(prover *self, bool allocated) {
    self->out_of_memory |= !allocated;
    return allocated && !self->out_of_memory;
}

void *prover_allocate(prover *self, size_t count, size_t size) {
    void *memory = allocate(count, size);
    self->out_of_memory |= !memory;
    return memory;
}

void *prover_scratch(prover *self, size_t bytes) {
    if (bytes <= self->scratch_size && self->scratch)
        return self->scratch;
    free(self->scratch);
    self->scratch_size = bytes + bytes / 4;
    return self->scratch = prover_allocate(self, self->scratch_size, 1);
}

static fixed energy_of(prover *self, const size_t *labeling) {
    const lpmap_model *model = self->model;
    fixed energy = {{0}}, cost = {{0}};
    fixed_from_double(&self->scale, model->constant, energy.limbs);
    for (size_t t = 0; t < term_count(model); t++) {
        fixed_from_double(&self->scale, term_cost(model, t, term_entry(model, t, labeling)),
                          cost.limbs);
        fixed_add(self->scale.width, energy.limbs, cost.limbs);
    }
    self->work += 16 * term_count(model);
    return energy;
}

/* The place that a labeling would take: that of one with the same own labels, else the last. */
static size_t rival_of(prover *self, const size_t *labeling) {
    const size_t bytes = own_variable_count(self->model) * sizeof *labeling;
    size_t rank = 0;
    while (rank < self->found && rank + 1 < self->wanted &&
           memcmp(prover_labeling(self, rank), labeling, bytes) != 0)
        rank++;
    self->work += 16 * rank;
    return rank;
}

static void aim_under(prover *self, const limb *energy) {
    const size_t width = self->scale.width;
    fixed goal = {{1}};
    fixed_add(width, goal.limbs, energy);
    fixed_subtract(width, goal.limbs, self->granularity.limbs);
    INVARIANT(!fixed_less(width, energy, goal.limbs));
    if (fixed_less(width, goal.limbs, self->goal.limbs))
        self->goal = goal;
}

void prover_offer_labeling(prover *self, const size_t *labeling) {
    const size_t width = self->scale.width, length = self->model->variable_count;
    const fixed energy = energy_of(self, labeling);
    size_t rank = rival_of(self, labeling);
    if (fixed_is_infinite(width, energy.limbs) ||
        (rank < self->found && !fixed_less(width, energy.limbs, self->energies + rank * width)))
        return;
    self->found += rank == self->found;
    for (; rank > 0 && fixed_less(width, energy.limbs, self->energies + (rank - 1) * width);
         rank--) {
        memcpy(self->best + rank * length, self->best + (rank - 1) * length,
               length * sizeof *labeling);
        fixed_copy(width, self->energies + rank * width, self->energies + (rank - 1) * width);
    }
    memcpy(self->best + rank * length, labeling, length * sizeof *labeling);
    fixed_copy(width, self->energies + rank * width, energy.limbs);
    if (self->found >= self->wanted)
        aim_under(self, self->energies + (self->found - 1) * width);
    self->improvements++;
    self->clock.progress.energy = fixed_to_double(&self->scale, self->energies);
}

void prover_follow_preferences(prover *self) {
    script_reader list = {.proof = &self->preferences};
    size_t *labeling = self->candidate;
    if (self->found == 0 || self->preferences.failed)
        return;
    memcpy(labeling, self->best, self->model->variable_count * sizeof *labeling);
    while (list.position < self->preferences.size && !list.failed) {
        const size_t variable = script_read(&list), better = script_read(&list),
                     worse = script_read(&list);
        labeling[variable] =
            labeling[variable] == worse && !list.failed ? better : labeling[variable];
    }
    const fixed energy = energy_of(self, labeling);
    if (!fixed_less(self->scale.width, self->energies, energy.limbs)) {
        self->found = 0;
        prover_offer_labeling(self, labeling);
    }
}

void prover_show_bound(prover *self, double bound) {
    lpmap_progress *progress = &self->clock.progress;
    progress->bound = fmin(fmax(progress->bound, bound), progress->energy);
}

void prover_offer_proof(prover *self, script *proof, double bound, bool complete) {
    if (prover_needs(self, !proof->failed) && !self->complete &&
        (complete || bound > self->proved)) {
        const script worse = self->proof;
        self->proof = *proof;
        *proof = worse;
        self->proved = bound;
        self->complete = complete;
        prover_show_bound(self, complete ? INFINITY : bound);
    }
    script_free(proof);
}

const size_t *prover_labeling(const prover *self, size_t rank) {
    return rank < self->found ? self->best + rank * self->model->variable_count : NULL;
}
