#include "prove/landscape.h"

/* Where the next term's arrays go. */
typedef struct room {
    size_t *numbers;
    double *costs;
    size_t *next_link; /* by variable */
} room;

static void add_term(landscape *self, const problem *source, const table *term, room *next) {
    const size_t arity = term->over.arity;
    size_t *variables = next->numbers, *strides = variables + arity;
    for (size_t k = arity, stride = 1; k-- > 0; stride *= source->variables[variables[k]].count) {
        variables[k] = term->over.variables[k];
        strides[k] = stride;
        self->links[next->next_link[variables[k]]++] = (land_link){self->term_count, stride};
    }
    for (size_t e = 0; e < term->size; e++)
        next->costs[e] =
            fixed_to_double(&source->owner->scale, term->costs + e * problem_width(source));
    self->terms[self->term_count++] =
        (land_term){arity, term->size, variables, strides, next->costs, term};
    next->numbers += 2 * arity;
    next->costs += term->size;
}

bool landscape_init(landscape *self, const problem *source) {
    const size_t count = source->variable_count;
    *self = (landscape){.variable_count = count};
    size_t links = 0;
    for (size_t i = 0; i < count; i++)
        links += source->variables[i].degree;
    room next;
    POOL_ARRAY(&self->memory, next.numbers, 2 * links);
    POOL_ARRAY(&self->memory, next.costs, source->entries);
    POOL_ARRAY(&self->memory, next.next_link, count);
    POOL_ARRAY(&self->memory, self->first_label, count + 1);
    POOL_ARRAY(&self->memory, self->first_link, count + 1);
    POOL_ARRAY(&self->memory, self->terms, source->term_count);
    POOL_ARRAY(&self->memory, self->links, links);
    if (!prover_needs(source->owner, !self->memory.failed))
        return false;
    for (size_t i = 0; i < count; i++) {
        self->first_label[i + 1] = self->first_label[i] + source->variables[i].count;
        self->first_link[i + 1] = self->first_link[i] + source->variables[i].degree;
        next.next_link[i] = self->first_link[i];
        add_term(self, source, source->variables[i].unary, &next);
    }
    FOR_EACH_TERM (item, source)
        if (item->term->over.arity > 1)
            add_term(self, source, item->term, &next);
    source->owner->work += 4 * source->entries;
    return true;
}

size_t land_entry(const land_term *term, const size_t *labels) {
    size_t entry = 0;
    for (size_t k = 0; k < term->arity; k++)
        entry += labels[term->variables[k]] * term->strides[k];
    return entry;
}

double land_energy(const landscape *self, const size_t *labels) {
    double energy = 0;
    for (const land_term *term = self->terms; term < self->terms + self->term_count; term++)
        energy += term->costs[land_entry(term, labels)];
    return energy;
}
