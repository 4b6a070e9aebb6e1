/* The best labels of the added variables. They form chains in the order of their numbers, so this
 * is one pass of dynamic programming. Where no choice is finite, it forbids as few terms as it can.
 */
#include "base/error.h"
#include "model/model.h"

#include <math.h>

typedef struct score {
    size_t forbidden;
    double cost;
} score;

static score plus(score sum, double cost) {
    return isinf(cost) ? (score){sum.forbidden + 1, sum.cost}
                       : (score){sum.forbidden, sum.cost + cost};
}

static bool is_better(score a, score b) {
    return a.forbidden != b.forbidden ? a.forbidden < b.forbidden : a.cost < b.cost;
}

typedef struct walk {
    const lpmap_model *model;
    size_t *labeling;
    score *before, *now;
    size_t *back; /* by label of an added variable: the best label of the one before */
} walk;

/* Adds the factors that end with this variable: those that have the one before too, or the rest. */
static score add_factors(const walk *self, size_t variable, bool are_shared, score sum) {
    const lpmap_model *model = self->model;
    FOR_EACH_LINK (link, model, variable) {
        const size_t arity = factor_arity(model, link->factor),
                     term = factor_term(model, link->factor);
        if (link->position + 1 == arity && (factor_scope(model, link->factor)[arity - 2] >=
                                            own_variable_count(model)) == are_shared)
            sum = plus(sum, term_cost(model, term, term_entry(model, term, self->labeling)));
    }
    return sum;
}

static size_t *back_of(const walk *self, size_t variable) {
    const size_t *first = self->model->first_label;
    return self->back + first[variable] - first[own_variable_count(self->model)];
}

static void advance(walk *self, size_t variable) {
    const lpmap_model *model = self->model;
    const bool is_first = variable == own_variable_count(model);
    for (size_t b = 0; b < label_count(model, variable); b++) {
        score best = {is_first ? 0 : SIZE_MAX, 0};
        self->labeling[variable] = b;
        for (size_t a = 0; !is_first && a < label_count(model, variable - 1); a++) {
            self->labeling[variable - 1] = a;
            const score through = add_factors(self, variable, true, self->before[a]);
            if (is_better(through, best)) {
                best = through;
                back_of(self, variable)[b] = a;
            }
        }
        self->now[b] =
            plus(add_factors(self, variable, false, best), lpmap_unary_costs(model, variable)[b]);
    }
    score *done = self->now;
    self->now = self->before;
    self->before = done;
}

/* Only differences matter, and they keep their digits if the best is 0. */
static size_t rebase(score *scores, size_t count) {
    size_t best = 0;
    for (size_t a = 1; a < count; a++)
        best = is_better(scores[a], scores[best]) ? a : best;
    const double least = scores[best].cost;
    for (size_t a = 0; a < count; a++)
        scores[a].cost -= least;
    return best;
}

lpmap_status lpmap_complete_labeling(const lpmap_model *model, size_t *labeling,
                                     lpmap_error *error) {
    const size_t own = own_variable_count(model);
    for (size_t i = own; i < model->variable_count; i++)
        labeling[i] = 0;
    TRY(check_labeling_range(model, labeling, error));
    if (model->added_count == 0)
        return LPMAP_OK;
    pool memory = {0};
    walk self = {.model = model, .labeling = labeling};
    POOL_ARRAY(&memory, self.before, model->max_labels);
    POOL_ARRAY(&memory, self.now, model->max_labels);
    POOL_ARRAY(&memory, self.back, total_labels(model) - model->first_label[own]);
    const bool has_room = !memory.failed;
    size_t label = 0;
    for (size_t i = own; has_room && i < model->variable_count; i++) {
        advance(&self, i);
        label = rebase(self.before, label_count(model, i));
    }
    for (size_t i = model->variable_count; has_room && i-- > own; label = back_of(&self, i)[label])
        labeling[i] = label;
    pool_free(&memory);
    return has_room ? LPMAP_OK : FAIL_MEMORY(error);
}
