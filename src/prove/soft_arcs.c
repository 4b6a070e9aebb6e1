/* The state, its undoing, and its part in the proof. arc_consistency.c decides what moves. */
#include "prove/soft_arcs.h"

#include "base/sum.h"

#include <math.h>
#include <stdlib.h>

enum { RANGE_BITS = 22, WORK_PER_NUMBER = 15, CHECK_WORK_PER_MOVE = 500, CHECK_WORK_PER_ENTRY = 5 };
#define MOST_UNITS 0x1p40

typedef struct old_cost {
    double *place, value;
} old_cost;

static bool lay_out_domains(soft_arcs *self) {
    landscape *land = &self->land;
    const size_t total = land->first_label[land->variable_count];
    size_t *numbers = pool_allocate(&land->memory, 2 * total, sizeof *numbers);
    POOL_ARRAY(&land->memory, self->domains, land->variable_count);
    for (size_t i = 0; i < land->variable_count && !land->memory.failed; i++) {
        size_t *labels = numbers + land->first_label[i];
        self->domains[i] =
            (domain){labels, labels + total, land_labels(land, i), land->terms[i].costs, 0};
        for (size_t a = 0; a < land_labels(land, i); a++)
            labels[a] = labels[total + a] = a;
    }
    return POOL_ARRAY(&land->memory, self->losers, total) != NULL;
}

static bool lay_out_arcs(soft_arcs *self) {
    landscape *land = &self->land;
    size_t total = 0, count = 0;
    for (size_t i = 0; i < land->variable_count; i++)
        total += land_labels(land, i) * (land->first_link[i + 1] - land->first_link[i]);
    double *numbers = pool_allocate(&land->memory, 2 * total, sizeof *numbers);
    size_t *supports = pool_allocate(&land->memory, total, sizeof *supports);
    POOL_ARRAY(&land->memory, self->arcs, land->first_link[land->variable_count]);
    POOL_ARRAY(&land->memory, self->unsaid_arcs, land->first_link[land->variable_count]);
    POOL_ARRAY(&land->memory, self->first_arc, land->term_count);
    for (size_t t = land->variable_count; t < land->term_count && !land->memory.failed; t++) {
        self->first_arc[t] = count;
        for (size_t k = 0; k < land->terms[t].arity; k++) {
            const size_t variable = land->terms[t].variables[k],
                         labels = land_labels(land, variable);
            self->arcs[count++] = (arc){t, variable, numbers, numbers + labels, supports, false};
            numbers += 2 * labels;
            supports += labels;
        }
    }
    return !land->memory.failed;
}

/* A double that is a whole number of units may have been rounded up to that. */
static void count_in_units(const soft_arcs *self, const land_term *term) {
    const fixed_scale *scale = &self->source->owner->scale;
    limb exact[MAX_LIMBS];
    for (size_t e = 0; e < term->size; e++) {
        const double near = lesser(term->costs[e] / self->unit, MOST_UNITS);
        double units = floor(near);
        if (units > 0 && units < MOST_UNITS && near - units < 0x1p-8) {
            fixed_from_double(scale, units * self->unit, exact);
            units -= fixed_less(scale->width, term->exact->costs + e * scale->width, exact);
        }
        term->costs[e] = units == MOST_UNITS ? units - 1 : units;
        self->may_forbid[term - self->land.terms] |= units > 1 << RANGE_BITS;
    }
    self->source->owner->work += 8 * term->size;
}

bool arcs_init(soft_arcs *self, const problem *source, double range) {
    prover *owner = source->owner;
    *self = (soft_arcs){
        source, .unit = fmax(ldexp(1, ilogb(range) - RANGE_BITS), owner->scale.limb_values[0])};
    landscape *land = &self->land;
    if (!landscape_init(land, source) ||
        !prover_needs(owner, POOL_ARRAY(&land->memory, self->may_forbid, land->term_count) != NULL))
        return false;
    for (const land_term *term = land->terms; term < land->terms + land->term_count; term++)
        count_in_units(self, term);
    const size_t most = max_size(MOST_COMBINATIONS, owner->model->max_labels);
    POOL_ARRAY(&land->memory, self->minima, most);
    POOL_ARRAY(&land->memory, self->addends, most);
    POOL_ARRAY(&land->memory, self->offsets, most);
    POOL_ARRAY(&land->memory, self->listed, most);
    index_set_init(&self->shrunk, &land->memory, land->variable_count);
    index_set_init(&self->narrowed, &land->memory, land->variable_count);
    index_set_init(&self->raised, &land->memory, land->variable_count);
    index_set_init(&self->unsupported, &land->memory, land->variable_count);
    return prover_needs(owner, lay_out_domains(self) && lay_out_arcs(self));
}

void arcs_free(soft_arcs *self) {
    pool_free(&self->land.memory);
    free(self->old_costs);
}

/* ---- Changes, and their undoing ---- */

static void add_to(soft_arcs *self, double *place, double amount) {
    if (self->old_cost_count == self->old_cost_capacity &&
        !prover_needs(self->source->owner,
                      RESERVE(self->old_costs, self->old_cost_capacity, self->old_cost_count + 1)))
        return;
    self->old_costs[self->old_cost_count++] = (old_cost){place, *place};
    *place += amount;
}

void arcs_move(soft_arcs *self, arc *along, size_t label, double amount) {
    add_to(self, &along->moved[label], amount);
    add_to(self, &self->domains[along->variable].costs[label], amount);
    along->unsaid[label] += amount;
    if (!along->is_unsaid)
        self->unsaid_arcs[self->unsaid_count++] = (size_t)(along - self->arcs);
    along->is_unsaid = true;
    self->source->owner->work += WORK_PER_NUMBER;
}

void arcs_normalize(soft_arcs *self, size_t variable) {
    const domain *own = &self->domains[variable];
    double least = INFINITY;
    for (size_t k = 0; k < own->count && least > 0; k++)
        least = own->costs[own->labels[k]] < least ? own->costs[own->labels[k]] : least;
    for (size_t k = 0; k < own->count && least > 0; k++)
        add_to(self, &own->costs[own->labels[k]], -least);
    self->bound += least;
}

static void remove_label(soft_arcs *self, size_t variable, size_t label) {
    domain *own = &self->domains[variable];
    const size_t place = own->places[label], last = own->labels[--own->count];
    own->labels[place] = last;
    own->places[last] = place;
    own->labels[own->count] = label;
    own->places[label] = own->count;
    self->losers[self->loss_count++] = variable;
    index_set_add(&self->shrunk, variable);
}

void arcs_restrict(soft_arcs *self, size_t variable, size_t first, size_t last, bool keeps_them) {
    const domain *own = &self->domains[variable];
    for (size_t k = own->count; k-- > 0;)
        if ((own->labels[k] >= first && own->labels[k] <= last) != keeps_them)
            remove_label(self, variable, own->labels[k]);
    arcs_normalize(self, variable);
}

arcs_mark arcs_now(const soft_arcs *self) {
    return (arcs_mark){self->old_cost_count, self->loss_count, self->bound};
}

void arcs_undo(soft_arcs *self, arcs_mark mark) {
    while (self->old_cost_count > mark.costs) {
        const old_cost *old = &self->old_costs[--self->old_cost_count];
        *old->place = old->value;
    }
    while (self->loss_count > mark.losses)
        self->domains[self->losers[--self->loss_count]].count++;
    self->bound = mark.bound;
    index_set_empty(&self->shrunk);
    index_set_empty(&self->narrowed);
    index_set_empty(&self->raised);
    index_set_empty(&self->unsupported);
}

bool arcs_is_active(const soft_arcs *self, size_t term) {
    const land_term *own = &self->land.terms[term];
    size_t open = 0;
    for (size_t k = 0; k < own->arity; k++)
        open += self->domains[own->variables[k]].count > 1;
    return open > 1;
}

/* ---- The proof. It gets only the net moves between two changes of the labels. ---- */

static void record_move(soft_arcs *self, const arc *along) {
    const land_term *term = &self->land.terms[along->term];
    const domain *own = &self->domains[along->variable];
    size_t entries = 1;
    script_add(self->proof, RECORD_MOVE);
    script_add(self->proof, term->arity);
    for (size_t k = 0; k < term->arity; k++) {
        script_add(self->proof, self->source->variables[term->variables[k]].name);
        entries *= self->domains[term->variables[k]].count;
    }
    script_add_list(self->proof, &self->source->variables[along->variable].name, 1);
    script_add(self->proof, own->count);
    for (size_t a = 0; a < land_labels(&self->land, along->variable); a++)
        if (domain_has(own, a)) {
            script_add_number(self->proof, along->unsaid[a] * self->unit);
            along->unsaid[a] = 0;
        }
    self->source->owner->work += WORK_PER_NUMBER * (own->count + term->arity + 4);
    self->proof->check_work += CHECK_WORK_PER_MOVE + CHECK_WORK_PER_ENTRY * entries;
}

void arcs_record_moves(soft_arcs *self) {
    while (self->unsaid_count > 0) {
        arc *along = &self->arcs[self->unsaid_arcs[--self->unsaid_count]];
        const domain *own = &self->domains[along->variable];
        size_t zeros = 0;
        while (zeros < own->count && along->unsaid[own->labels[zeros]] == 0)
            zeros++;
        if (zeros < own->count)
            record_move(self, along);
        along->is_unsaid = false;
    }
}

/* Lists the labels left from `first` to `last` that cost at least `least`, by their numbers here.
 */
static size_t list_labels(soft_arcs *self, size_t variable, size_t first, size_t last,
                          double least) {
    const domain *own = &self->domains[variable];
    size_t count = 0;
    for (size_t a = first; a <= last; a++)
        if (domain_has(own, a) && own->costs[a] >= least)
            self->listed[count++] = a;
    return count;
}

static void record_listed(soft_arcs *self, size_t variable, size_t count) {
    const unknown *named = &self->source->variables[variable];
    for (size_t k = 0; k < count; k++)
        self->offsets[k] = named->labels[self->listed[k]];
    script_add_branch(self->proof, named->name, self->offsets, count);
    self->proof->check_work += CHECK_WORK_PER_MOVE * (2 + named->degree) / 4;
}

void arcs_record_branch(soft_arcs *self, size_t variable, size_t first, size_t last) {
    record_listed(self, variable, list_labels(self, variable, first, last, 0));
}

void arcs_prune_listed(soft_arcs *self, size_t variable, size_t count) {
    record_listed(self, variable, count);
    script_add(self->proof, RECORD_LEAF);
    for (size_t k = 0; k < count; k++)
        remove_label(self, variable, self->listed[k]);
    arcs_normalize(self, variable);
}

bool arcs_prune(soft_arcs *self) {
    const double gap = self->limit - self->bound;
    for (size_t i = 0; i < self->land.variable_count; i++) {
        const domain *own = &self->domains[i];
        size_t cheap = own->count == 1;
        while (cheap < own->count && own->costs[own->labels[cheap]] < gap)
            cheap++;
        self->source->owner->work += 2 + cheap;
        if (cheap == own->count || self->bound >= self->limit)
            continue;
        arcs_prune_listed(self, i, list_labels(self, i, 0, land_labels(&self->land, i) - 1, gap));
    }
    return self->shrunk.count > 0;
}
