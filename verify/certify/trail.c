#include "verify/certify/trail.h"

#include <stdlib.h>
#include <string.h>

struct trail {
    trail *earlier;
    size_t references;
    size_t name, arity;
    /* For each given variable its name, its number of labels and those labels. Then the table. */
    size_t cells[];
};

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

trail *trail_share(trail *steps) {
    if (steps)
        steps->references++;
    return steps;
}

void trail_release(trail *steps) {
    while (steps && --steps->references == 0) {
        trail *earlier = steps->earlier;
        free(steps);
        steps = earlier;
    }
}

static void take_step(const trail *step, size_t *labeling) {
    const size_t *cell = step->cells;
    size_t entry = 0;
    for (size_t k = 0; k < step->arity; k++) {
        const size_t label = labeling[*cell++], count = *cell++;
        size_t position = 0;
        while (cell[position] != label)
            position++;
        entry = entry * count + position;
        cell += count;
    }
    labeling[step->name] = cell[entry];
}

void trail_offer(const problem *self, const size_t *labels) {
    size_t *labeling = self->owner->candidate;
    if (self->owner->out_of_memory)
        return;
    for (size_t i = 0; i < self->variable_count; i++)
        if (self->variables[i].count > 0)
            labeling[self->variables[i].name] = self->variables[i].labels[labels[i]];
    for (const trail *step = self->trail; step; step = step->earlier)
        take_step(step, labeling);
    prover_offer_labeling(self->owner, labeling);
}
