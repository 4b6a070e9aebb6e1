#include "prove/problem.h"

#include "prove/trail.h"

#include <stdlib.h>
#include <string.h>

enum { WORK_PER_TERM = 64 };

/* One block holds the term, its scope and its costs. */
static table *add_term(problem *self, scope over) {
    const size_t size = scope_size(self, over);
    const size_t head = sizeof(table) + over.arity * (sizeof(membership) + sizeof(size_t));
    table *term = prover_allocate(self->owner, 1, head + size * problem_width(self) * sizeof(limb));
    if (!term)
        return NULL;
    term->over = (scope){over.arity, (size_t *)(term->memberships + over.arity)};
    term->size = size;
    term->costs = (limb *)(term->over.variables + over.arity);
    for (size_t k = 0; k < over.arity; k++) {
        unknown *variable = &self->variables[over.variables[k]];
        membership *item = &term->memberships[k];
        term->over.variables[k] = over.variables[k];
        *item = (membership){term, variable->terms, &variable->terms};
        if (item->next)
            item->next->link_to_this = &item->next;
        variable->terms = item;
        variable->degree++;
        if (over.arity == 1)
            variable->unary = term;
    }
    self->term_count++;
    self->entries += size;
    self->owner->work += size + WORK_PER_TERM;
    return term;
}

table *problem_detach(problem *self, table *term) {
    for (size_t k = 0; k < term->over.arity; k++) {
        const membership *item = &term->memberships[k];
        unknown *variable = &self->variables[term->over.variables[k]];
        *item->link_to_this = item->next;
        if (item->next)
            item->next->link_to_this = item->link_to_this;
        variable->degree--;
        if (variable->unary == term)
            variable->unary = NULL;
    }
    self->term_count--;
    self->entries -= term->size;
    return term;
}

table *problem_find_term(const problem *self, scope over) {
    size_t rarest = over.variables[0];
    if (over.arity == 1)
        return self->variables[rarest].unary;
    for (size_t k = 1; k < over.arity; k++)
        if (self->variables[over.variables[k]].degree < self->variables[rarest].degree)
            rarest = over.variables[k];
    self->owner->work += self->variables[rarest].degree;
    FOR_EACH_TERM_OF (item, self, rarest)
        if (item->term->over.arity == over.arity && scope_contains(item->term->over, over))
            return item->term;
    return NULL;
}

table *problem_term(problem *self, scope over) {
    table *term = problem_find_term(self, over);
    return term ? term : add_term(self, over);
}

void problem_normalize(problem *self, table *term) {
    const size_t width = problem_width(self);
    limb *const end = term->costs + term->size * width;
    const limb *least = term->costs;
    for (const limb *cost = least + width; cost < end; cost += width)
        least = fixed_less(width, cost, least) ? cost : least;
    self->owner->work += 2 * term->size;
    if (fixed_is_zero(width, least))
        return;
    limb taken[MAX_LIMBS];
    fixed_copy(width, taken, least);
    fixed_add(width, self->bound.limbs, taken);
    for (limb *cost = term->costs; cost < end; cost += width)
        fixed_subtract(width, cost, taken);
}

static problem *problem_new(prover *owner, script *proof, size_t variables, size_t labels) {
    problem *self = prover_allocate(
        owner, 1, sizeof *self + variables * sizeof(unknown) + labels * sizeof(size_t));
    if (!self)
        return NULL;
    self->owner = owner;
    self->proof = proof;
    self->variable_count = self->variables_left = variables;
    self->queue_head = LPMAP_NONE;
    self->labels = (size_t *)(self->variables + variables);
    return self;
}

static bool load_term(problem *self, size_t index) {
    const lpmap_model *model = self->owner->model;
    size_t variables[LPMAP_MAX_ARITY];
    const scope over = {term_arity(model, index), variables};
    for (size_t k = 0; k < over.arity; k++)
        variables[k] = term_variable(model, index, k);
    table *term = add_term(self, over);
    if (!term)
        return false;
    for (size_t entry = 0; entry < term->size; entry++)
        fixed_from_double(&self->owner->scale, term_cost(model, index, entry),
                          term->costs + entry * problem_width(self));
    problem_normalize(self, term);
    return true;
}

problem *problem_from_model(prover *owner, script *proof) {
    const lpmap_model *model = owner->model;
    problem *self = problem_new(owner, proof, model->variable_count, total_labels(model));
    if (!self)
        return NULL;
    fixed_from_double(&owner->scale, model->constant, self->bound.limbs);
    for (size_t i = 0; i < model->variable_count; i++) {
        self->variables[i] = (unknown){.name = i,
                                       .count = label_count(model, i),
                                       .labels = self->labels + model->first_label[i]};
        for (size_t a = 0; a < label_count(model, i); a++)
            self->variables[i].labels[a] = a;
    }
    for (size_t index = 0; index < term_count(model); index++)
        if (!load_term(self, index)) {
            problem_free(self);
            return NULL;
        }
    return self;
}

static bool copy_terms(const problem *self, problem *copy, const size_t *new_numbers) {
    size_t variables[LPMAP_MAX_ARITY];
    FOR_EACH_TERM (item, self) {
        const table *term = item->term;
        for (size_t k = 0; k < term->over.arity; k++)
            variables[k] = new_numbers[term->over.variables[k]];
        table *twin = add_term(copy, (scope){term->over.arity, variables});
        if (!twin)
            return false;
        memcpy(twin->costs, term->costs, term->size * problem_width(self) * sizeof(limb));
    }
    return true;
}

static problem *copy_for(const problem *self, prover *owner, script *proof) {
    size_t labels = 0;
    for (size_t i = 0; i < self->variable_count; i++)
        labels += self->variables[i].count;
    size_t *new_numbers = prover_scratch(owner, self->variable_count * sizeof *new_numbers);
    problem *copy = new_numbers ? problem_new(owner, proof, self->variables_left, labels) : NULL;
    if (!copy)
        return NULL;
    copy->bound = self->bound;
    copy->trail = trail_share(self->trail);
    size_t *room = copy->labels;
    for (size_t i = 0, next = 0; i < self->variable_count; i++) {
        const unknown *old = &self->variables[i];
        if (old->count == 0)
            continue;
        new_numbers[i] = next;
        copy->variables[next++] = (unknown){.name = old->name, .count = old->count, .labels = room};
        room = mempcpy(room, old->labels, old->count * sizeof *room);
    }
    if (copy_terms(self, copy, new_numbers))
        return copy;
    problem_free(copy);
    return NULL;
}

problem *problem_copy(const problem *self, script *proof) {
    return copy_for(self, self->owner, proof);
}

problem *problem_fork(const problem *self, prover *owner, script *proof) {
    script_append(proof, self->proof, 0, self->proof->size);
    return copy_for(self, owner, proof);
}

void problem_free(problem *self) {
    if (!self)
        return;
    for (size_t i = 0; i < self->variable_count; i++)
        for (membership *item = self->variables[i].terms, *next; item; item = next) {
            next = item->next;
            free(problem_detach(self, item->term));
        }
    trail_release(self->trail);
    free(self);
}

size_t problem_bytes(const problem *self) {
    return sizeof *self + self->variable_count * sizeof(unknown) +
           self->term_count * (sizeof(table) + 3 * sizeof(membership)) +
           self->entries * problem_width(self) * sizeof(limb);
}

bool problem_is_closed(const problem *self) {
    return !fixed_less(problem_width(self), self->bound.limbs, self->owner->goal.limbs);
}

double problem_bound(const problem *self) {
    return fixed_to_double(&self->owner->scale, self->bound.limbs);
}

fixed problem_exact_gap(const problem *self) {
    if (problem_is_closed(self))
        return (fixed){{0}};
    fixed gap = self->owner->goal;
    fixed_subtract(problem_width(self), gap.limbs, self->bound.limbs);
    return gap;
}

double problem_gap(const problem *self) {
    const fixed gap = problem_exact_gap(self);
    return fixed_to_double(&self->owner->scale, gap.limbs);
}

void problem_enqueue(problem *self, scope changed) {
    for (size_t k = 0; k < changed.arity; k++) {
        const size_t i = changed.variables[k];
        if (self->variables[i].queued)
            continue;
        self->variables[i].queued = true;
        self->variables[i].next_queued = LPMAP_NONE;
        if (self->queue_head == LPMAP_NONE)
            self->queue_head = i;
        else
            self->variables[self->queue_tail].next_queued = i;
        self->queue_tail = i;
    }
}

void problem_enqueue_all(problem *self) {
    for (size_t i = 0; i < self->variable_count; i++)
        problem_enqueue(self, (scope){1, &i});
}

size_t problem_dequeue(problem *self) {
    while (self->queue_head != LPMAP_NONE) {
        const size_t i = self->queue_head;
        self->variables[i].queued = false;
        self->queue_head = self->variables[i].next_queued;
        if (self->variables[i].count > 0)
            return i;
    }
    return LPMAP_NONE;
}
