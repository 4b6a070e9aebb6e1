#include "prove/annealing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NOISES = 1024, STAGES = 32, SWEEPS_BETWEEN_FADINGS = 8, SAMPLES = 256 };
#define FADING 0.97
#define RISE 1.01

typedef struct walk {
    const landscape *land;
    prover *owner;
    annealing_run *run;
    size_t *labels, *entries; /* by variable, and by term */
    double *scores;           /* by label: its terms' costs, given the other labels */
    double *penalties;        /* by term */
    size_t *broken, *places;  /* the terms whose entry is forbidden, and each one's place there */
    size_t broken_count;
    size_t *choices;
    double energy; /* of the other terms */
    double least_penalty;
    double noises[NOISES]; /* exponentially distributed */
} walk;

/* Adds to the scores of a term's variables, but for `skipped`, what they would be at `entry` with
 * the new penalty, less what they would be at `old_entry` with the old one. */
static void rescore(walk *self, size_t t, size_t skipped, size_t entry, double penalty) {
    const land_term *term = &self->land->terms[t];
    const double ceiling = self->run->ceiling, old_penalty = self->penalties[t];
    for (size_t k = 0; k < term->arity; k++) {
        const size_t i = term->variables[k], stride = term->strides[k],
                     labels = land_labels(self->land, i);
        if (i == skipped)
            continue;
        const double *now = term->costs + entry - self->labels[i] * stride;
        const double *before = term->costs + self->entries[t] - self->labels[i] * stride;
        double *scores = self->scores + self->land->first_label[i];
        for (size_t a = 0; a < labels; a++)
            scores[a] += (now[a * stride] < ceiling ? now[a * stride] : penalty) -
                         (before[a * stride] < ceiling ? before[a * stride] : old_penalty);
        self->owner->work += 24 + 3 * labels;
    }
    self->penalties[t] = penalty;
}

static void count_term(walk *self, size_t t, bool is_added) {
    const double cost = self->land->terms[t].costs[self->entries[t]];
    if (cost < self->run->ceiling) {
        self->energy += is_added ? cost : -cost;
    } else if (is_added) {
        self->places[t] = self->broken_count;
        self->broken[self->broken_count++] = t;
    } else {
        const size_t last = self->broken[--self->broken_count];
        self->broken[self->places[t]] = last;
        self->places[last] = self->places[t];
    }
}

/* From scratch, which also rids the sums of their roundings. */
static void score_all(walk *self) {
    const landscape *land = self->land;
    memset(self->scores, 0, land->first_label[land->variable_count] * sizeof *self->scores);
    self->energy = 0;
    self->broken_count = 0;
    for (size_t t = 0; t < land->term_count; t++) {
        self->entries[t] = land_entry(&land->terms[t], self->labels);
        count_term(self, t, true);
    }
    for (size_t i = 0; i < land->variable_count; i++)
        FOR_EACH_LAND_LINK (link, land, i) {
            const double *costs = land->terms[link->term].costs + self->entries[link->term] -
                                  self->labels[i] * link->stride;
            for (size_t a = 0; a < land_labels(land, i); a++)
                self->scores[land->first_label[i] + a] +=
                    costs[a * link->stride] < self->run->ceiling ? costs[a * link->stride]
                                                                 : self->penalties[link->term];
            self->owner->work += 12 + 2 * land_labels(land, i);
        }
}

static void change_label(walk *self, size_t variable, size_t label) {
    FOR_EACH_LAND_LINK (link, self->land, variable) {
        const size_t t = link->term,
                     entry = self->entries[t] + (label - self->labels[variable]) * link->stride;
        rescore(self, t, variable, entry, self->penalties[t]);
        count_term(self, t, false);
        self->entries[t] = entry;
        count_term(self, t, true);
    }
    self->labels[variable] = label;
}

/* Slice sampling: any label will do that is worse by no more than a random amount. */
static void visit(walk *self, size_t variable, double temperature) {
    const double *scores = self->scores + self->land->first_label[variable];
    const uint64_t bits = random_bits(self->run->random);
    const double most = scores[self->labels[variable]] + temperature * self->noises[bits % NOISES];
    size_t count = 0;
    for (size_t a = 0; a < land_labels(self->land, variable); a++) {
        self->choices[count] = a;
        count += scores[a] <= most;
    }
    const size_t label = self->choices[(bits >> 32) * count >> 32];
    if (count > 1 && label != self->labels[variable])
        change_label(self, variable, label);
}

static void adapt_penalties(walk *self, size_t sweep) {
    const double most = 0x1p20 * self->least_penalty;
    for (size_t k = 0; k < self->broken_count; k++) {
        const size_t t = self->broken[k];
        rescore(self, t, LPMAP_NONE, self->entries[t],
                fmin(most, RISE * self->penalties[t] + self->least_penalty / 4));
    }
    for (size_t t = 0; sweep % SWEEPS_BETWEEN_FADINGS == 0 && t < self->land->term_count; t++)
        if (self->penalties[t] > self->least_penalty && random_bits(self->run->random) % 4 == 0)
            rescore(self, t, LPMAP_NONE, self->entries[t],
                    fmax(self->least_penalty, FADING * self->penalties[t]));
}

static void sweep(walk *self, size_t number, double temperature) {
    const landscape *land = self->land;
    for (size_t i = 0; i < land->variable_count; i++)
        visit(self, i, temperature);
    self->owner->work += 8 * land->variable_count + land->first_label[land->variable_count] +
                         land->term_count / SWEEPS_BETWEEN_FADINGS;
    if (self->broken_count == 0 && self->energy < self->run->energy) {
        self->run->energy = self->energy;
        memcpy(self->run->labels, self->labels, land->variable_count * sizeof *self->labels);
    }
    adapt_penalties(self, number);
}

static int compare_doubles(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* A low and a high cost of changing one label at random. */
static void sample_steps(walk *self, double *low, double *high) {
    double steps[SAMPLES];
    size_t count = 0;
    for (size_t k = 0; k < SAMPLES; k++) {
        const size_t i = random_below(self->run->random, self->land->variable_count);
        const double *scores = self->scores + self->land->first_label[i];
        steps[count] = fabs(scores[random_below(self->run->random, land_labels(self->land, i))] -
                            scores[self->labels[i]]);
        count += steps[count] > 1e-9 * self->least_penalty;
    }
    qsort(steps, count, sizeof *steps, compare_doubles);
    *low = fmin(count ? steps[count / 16] : INFINITY, self->owner->model->fine_cost);
    *high = fmax(count ? steps[count / 2] : 0, *low);
}

static void cool(walk *self) {
    prover *owner = self->owner;
    double low, high;
    score_all(self);
    sample_steps(self, &low, &high);
    const double coldest = low / 24, hottest = coldest * pow(high / 2 / coldest, self->run->heat);
    const size_t start = owner->work, enough = start + self->run->work;
    for (size_t number = 0, rescorings = 0; owner->work < enough && prover_continues(owner);
         number++) {
        const double done = (double)(owner->work - start) / (double)self->run->work;
        sweep(self, number, hottest * pow(coldest / hottest, done));
        if (number > SAMPLES * (rescorings + 1) && done * STAGES > (double)rescorings++)
            score_all(self);
    }
}

void run_annealing(const landscape *land, prover *owner, annealing_run *run) {
    pool memory = {0};
    walk self = {land, owner, run, .least_penalty = owner->model->typical_cost};
    POOL_ARRAY(&memory, self.labels, land->variable_count);
    POOL_ARRAY(&memory, self.scores, land->first_label[land->variable_count]);
    POOL_ARRAY(&memory, self.entries, land->term_count);
    POOL_ARRAY(&memory, self.penalties, land->term_count);
    POOL_ARRAY(&memory, self.broken, land->term_count);
    POOL_ARRAY(&memory, self.places, land->term_count);
    POOL_ARRAY(&memory, self.choices, owner->model->max_labels + 1);
    if (prover_needs(owner, !memory.failed)) {
        memcpy(self.labels, run->labels, land->variable_count * sizeof *self.labels);
        for (size_t t = 0; t < land->term_count; t++)
            self.penalties[t] = self.least_penalty;
        for (size_t k = 0; k < NOISES; k++)
            self.noises[k] = -log(((double)k + 0.5) / NOISES);
        cool(&self);
    }
    pool_free(&memory);
}
