#include "prove/prover.h"

#include "model/upper_bound.h"

#include <gmp.h>
#include <math.h>
#include <stdlib.h>

enum { WORK_BETWEEN_REPORTS = 1 << 18 };

/* Writing included. It is an estimate: a check that overruns is cut short, at a loss in the bound.
 */
#define SECONDS_TO_CHECK_A_CELL 3e-7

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

bool prover_init(prover *self, const lpmap_model *model, stage clock) {
    *self = (prover){
        .model = model, .scale = fixed_scale_of(model), .proved = -INFINITY, .clock = clock};
    self->most_branches = SIZE_MAX;
    self->granularity = granularity_of(model, &self->scale);
    fixed_set_infinite(self->scale.width, self->upper.limbs);
    self->goal = self->upper;
    aim_at_upper_bound(self);
    self->best = prover_allocate(self, model->variable_count, sizeof *self->best);
    self->candidate = prover_allocate(self, model->variable_count, sizeof *self->candidate);
    script_add(&self->proof, RECORD_LEAF);
    return prover_needs(self, !self->proof.failed);
}

void prover_free(prover *self) {
    free(self->best);
    free(self->candidate);
    free(self->scratch);
    script_free(&self->proof);
}

bool prover_continues(prover *self) {
    if (self->complete || self->out_of_memory || self->branches >= self->most_branches ||
        self->clock.timed_out || self->clock.interrupted)
        return false;
    if (self->work < self->next_report)
        return true;
    self->next_report = self->work + WORK_BETWEEN_REPORTS;
    const double check =
        SECONDS_TO_CHECK_A_CELL * (double)max_size(self->proof.size, self->growing_cells);
    if (stage_continues(&self->clock) && self->clock.time_limit > 0)
        self->clock.timed_out = self->clock.progress.seconds + check >= self->clock.time_limit;
    return !self->clock.timed_out && !self->clock.interrupted;
}

bool prover_has_room_for(prover *self, const script *growing) {
    self->growing_cells = growing->size;
    return growing->size <= MAX_SCRIPT_CELLS;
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

void prover_offer_labeling(prover *self, const size_t *labeling) {
    const lpmap_model *model = self->model;
    const size_t width = self->scale.width;
    fixed energy = {{0}}, cost = {{0}};
    fixed_from_double(&self->scale, model->constant, energy.limbs);
    for (size_t t = 0; t < term_count(model); t++) {
        fixed_from_double(&self->scale, term_cost(model, t, term_entry(model, t, labeling)),
                          cost.limbs);
        fixed_add(width, energy.limbs, cost.limbs);
    }
    self->work += 16 * term_count(model);
    if (!fixed_less(width, energy.limbs, self->upper.limbs))
        return;
    for (size_t i = 0; i < model->variable_count; i++)
        self->best[i] = labeling[i];
    fixed goal = self->upper = energy;
    fixed_subtract(width, goal.limbs, self->granularity.limbs);
    fixed_add(width, goal.limbs, (fixed){{1}}.limbs);
    INVARIANT(!fixed_less(width, energy.limbs, goal.limbs));
    if (fixed_less(width, goal.limbs, self->goal.limbs))
        self->goal = goal;
    self->clock.progress.energy = fixed_to_double(&self->scale, energy.limbs);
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

const size_t *prover_labeling(const prover *self) {
    return fixed_is_infinite(self->scale.width, self->upper.limbs) ? NULL : self->best;
}
