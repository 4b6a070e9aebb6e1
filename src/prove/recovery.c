#include "prove/recovery.h"

#include "prove/trail.h"

#include <string.h>

size_t *trail_add(problem *self, size_t variable, scope given) {
    size_t cells = scope_size(self, given);
    for (size_t k = 0; k < given.arity; k++)
        cells += 2 + self->variables[given.variables[k]].count;
    trail *step = prover_allocate(self->owner, 1, sizeof *step + cells * sizeof(size_t));
    if (!step)
        return NULL;
    step->earlier = self->trail;
    step->references = 1;
    step->name = self->variables[variable].name;
    step->arity = given.arity;
    self->trail = step;
    size_t *cell = step->cells;
    for (size_t k = 0; k < given.arity; k++) {
        const unknown *other = &self->variables[given.variables[k]];
        *cell++ = other->name;
        *cell++ = other->count;
        cell = mempcpy(cell, other->labels, other->count * sizeof *cell);
    }
    return cell;
}

void trail_offer(const problem *self, const size_t *labels) {
    size_t *labeling = self->owner->candidate;
    if (self->owner->out_of_memory)
        return;
    for (size_t i = 0; i < self->variable_count; i++)
        if (self->variables[i].count > 0)
            labeling[self->variables[i].name] = self->variables[i].labels[labels[i]];
    trail_follow(self->trail, labeling);
    prover_offer_labeling(self->owner, labeling);
}
