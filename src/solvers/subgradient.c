/* Dual decomposition into forests. Each is minimised exactly, and a variable's shares then move so
 * that the forests come to agree on it: Polyak's step, towards a level that adapts itself. */
#include "model/entries.h"
#include "solvers/builtin.h"
#include "solvers/forests.h"
#include "solvers/own_books.h"

#include <stdlib.h>
#include <string.h>

/* Of the last direction, which is kept, so that the path does not zigzag along a ridge. */
#define MOMENTUM 0.8

/* The level lies above the best bound. Its lead grows with each new best, and else shrinks. */
#define LEAD_GROWTH 1.05
#define LEAD_DECAY 0.96

/* A huge cost is never shared out in full, so that rounding cannot leave its node in debt. */
#define HUGE_SLACK 0x1p16 /* of a typical cost */
#define HUGE_SHARE (1 - 0x1p-40)

typedef struct decomposition {
    forest_cover cover;
    const double *least_costs;
    wide_sum first_bound;
    double best_gain, lead; /* over D(0), and of the level over that */
    wide_sum *left;         /* by label: what no forest has */
    double *votes;          /* by label: the part of the forests that choose it */
    size_t *labeling;
} decomposition;

#define FOR_EACH_COPY(node, part, cover)                                                           \
    for (const forest *part = (cover)->forests; part < (cover)->forests + (cover)->count; part++)  \
        for (const forest_node *node = part->nodes; node < part->nodes + part->node_count; node++)

static void share_out_evenly(const lpmap_model *model, const decomposition *self,
                             const forest_node *node) {
    const size_t i = node->variable;
    for (size_t a = 0; a < label_count(model, i); a++) {
        const double slack = lpmap_unary_costs(model, i)[a] - self->least_costs[i];
        const double shared = slack > HUGE_SLACK * model->typical_cost ? HUGE_SHARE * slack : slack;
        node->share[a] =
            dead_labels(model, i)[a] ? INFINITY : shared / (double)self->cover.copies[i];
    }
}

static void show_factors(lpmap_run *run, const forest *part) {
    const lpmap_model *model = run->model;
    for (size_t k = 0; k < part->link_count; k++) {
        const size_t factor = part->links[k]->factor, term = factor_term(model, factor);
        double *costs = allocate(term_size(model, term), sizeof *costs);
        run->memory.failed |= !costs;
        if (!costs)
            return;
        for (size_t entry = 0; entry < term_size(model, term); entry++)
            costs[entry] = term_cost(model, term, entry);
        lpmap_show_part(run, part->name,
                        (lpmap_scope){factor_arity(model, factor), factor_scope(model, factor)},
                        true, costs);
        free(costs);
    }
}

static void *start(lpmap_run *run) {
    const lpmap_model *model = run->model;
    decomposition *self = lpmap_run_allocate(run, 1, sizeof *self);
    if (!self)
        return NULL;
    cover_with_forests(run, &self->cover);
    self->least_costs = find_least_costs(run, &self->first_bound);
    self->best_gain = -INFINITY;
    self->lead = (double)model->variable_count * model->typical_cost / 4;
    POOL_ARRAY(&run->memory, self->left, total_labels(model));
    POOL_ARRAY(&run->memory, self->votes, total_labels(model));
    POOL_ARRAY(&run->memory, self->labeling, model->variable_count);
    if (run->memory.failed)
        return NULL;
    FOR_EACH_COPY (node, part, &self->cover)
        share_out_evenly(model, self, node);
    for (size_t k = 0; k < self->cover.count && run->watcher.see; k++)
        show_factors(run, &self->cover.forests[k]);
    run->keeps_own_books = true;
    return self;
}

/* The minima of what is left in the nodes: the rounding of the shares, or all of a node that is in
 * no forest. `magnitude` gets a bound on the shares that a labeling of ordinary cost selects. */
static double minimise_nodes(const lpmap_model *model, decomposition *self, double *magnitude) {
    for (size_t i = 0; i < model->variable_count; i++)
        FOR_EACH_ENTRY (label, model, i) {
            self->left[model->first_label[i] + label->index] = (wide_sum){label->cost, 0};
            sum_add(&self->left[model->first_label[i] + label->index], -self->least_costs[i]);
        }
    *magnitude = 0;
    FOR_EACH_COPY (node, part, &self->cover) {
        double most_negative = 0;
        FOR_EACH_ENTRY (label, model, node->variable) {
            sum_add(&self->left[model->first_label[node->variable] + label->index],
                    -node->share[label->index]);
            most_negative = lesser(most_negative, node->share[label->index]);
        }
        *magnitude -= 2 * most_negative;
    }
    double minima = 0;
    for (size_t i = 0; i < model->variable_count; i++) {
        double least = INFINITY;
        FOR_EACH_ENTRY (label, model, i)
            if (sum_value(self->left[model->first_label[i] + label->index]) < least) {
                least = sum_value(self->left[model->first_label[i] + label->index]);
                self->labeling[i] = label->index;
            }
        minima += least;
    }
    return minima;
}

/* The forests take turns at having the last word on the labeling. */
static double minimise_forests(lpmap_run *run, decomposition *self) {
    const forest_cover *cover = &self->cover;
    FOR_EACH_COPY (node, part, cover)
        if (run->watcher.see)
            lpmap_show_part(run, part->name, (lpmap_scope){1, &node->variable}, false, node->share);
    double minima = 0;
    for (size_t k = 0; k < cover->count; k++)
        minima += minimise_forest(run->model, cover,
                                  &cover->forests[(lpmap_run_iteration(run) + k) % cover->count],
                                  self->least_costs, self->labeling);
    lpmap_offer_labeling(run, self->labeling);
    return minima;
}

/* The subgradient is a forest's choice less the mean of all. Returns its square. */
static double turn_directions(const lpmap_model *model, decomposition *self) {
    double square = 0;
    memset(self->votes, 0, total_labels(model) * sizeof *self->votes);
    FOR_EACH_COPY (node, part, &self->cover)
        self->votes[model->first_label[node->variable] + node->label]++;
    FOR_EACH_COPY (node, part, &self->cover)
        for (size_t a = 0; a < label_count(model, node->variable); a++) {
            const double mean = self->votes[model->first_label[node->variable] + a] /
                                (double)self->cover.copies[node->variable];
            const double subgradient = (a == node->label) - mean;
            node->direction[a] = MOMENTUM * node->direction[a] + subgradient;
            square += subgradient * subgradient;
        }
    return square;
}

static double slack_of_best(const lpmap_run *run, const decomposition *self, double gain) {
    wide_sum slack = {-gain, 0};
    for (size_t term = 0; term < term_count(run->model); term++) {
        sum_add(&slack, term_cost(run->model, term, term_entry(run->model, term, run->best)));
        sum_add(&slack, -self->least_costs[term]);
    }
    return sum_value(slack);
}

static void step_towards_level(lpmap_run *run, decomposition *self, double gain, double slack) {
    self->lead *= gain > self->best_gain ? LEAD_GROWTH : LEAD_DECAY;
    self->best_gain = greater(gain, self->best_gain);
    self->lead = lesser(self->lead, 2 * (slack + gain - self->best_gain) + ROUNDOFF * fabs(gain));
    const double square = turn_directions(run->model, self);
    if (square == 0) {
        lpmap_end_run(run);
        return;
    }
    const double size = (1 - MOMENTUM) * (self->best_gain + self->lead - gain) / square;
    FOR_EACH_COPY (node, part, &self->cover)
        for (size_t a = 0; a < label_count(run->model, node->variable); a++)
            node->share[a] += size * node->direction[a];
}

static void iterate(lpmap_run *run, void *state) {
    decomposition *self = state;
    double magnitude;
    double gain = minimise_nodes(run->model, self, &magnitude);
    gain += minimise_forests(run, self);
    wide_sum bound = self->first_bound;
    sum_add(&bound, gain);
    claim_own_bound(run, bound);
    if (gain > self->best_gain)
        lpmap_claim_lower(run, sum_value(bound));
    const double slack = slack_of_best(run, self, gain);
    claim_if_no_slack(run, slack,
                      (double)term_count(run->model) * ROUNDOFF * (magnitude + fabs(gain)));
    step_towards_level(run, self, gain, slack);
}

const lpmap_solver subgradient_solver = {.name = "subgradient",
                                         .traits = {.not_monotone = true},
                                         .refuses = refuse_for_own_books,
                                         .start = start,
                                         .iterate = iterate,
                                         .runs_on_request = true,
                                         .has_regions = true};
