#include "prove/problem.h"

#include <string.h>

bool scope_contains(scope whole, scope part) {
    size_t found = 0;
    for (size_t k = 0; k < whole.arity && found < part.arity; k++)
        found += whole.variables[k] == part.variables[found];
    return found == part.arity;
}

size_t scope_size(const problem *self, scope over) {
    size_t size = 1;
    for (size_t k = 0; k < over.arity; k++)
        size *= self->variables[over.variables[k]].count;
    return size;
}

bool scope_extend(const problem *self, scope *over, scope added, size_t limit) {
    size_t merged[LPMAP_MAX_ARITY], arity = 0, size = 1;
    for (size_t a = 0, b = 0; a < over->arity || b < added.arity;) {
        const size_t own = a < over->arity ? over->variables[a] : LPMAP_NONE;
        const size_t other = b < added.arity ? added.variables[b] : LPMAP_NONE;
        const size_t next = min_size(own, other);
        size *= self->variables[next].count;
        if (size > limit || arity == LPMAP_MAX_ARITY)
            return false;
        merged[arity++] = next;
        a += own == next;
        b += other == next;
    }
    memcpy(over->variables, merged, arity * sizeof *merged);
    over->arity = arity;
    return true;
}

void scope_remove(scope *over, size_t variable) {
    size_t kept = 0;
    for (size_t k = 0; k < over->arity; k++)
        if (over->variables[k] != variable)
            over->variables[kept++] = over->variables[k];
    over->arity = kept;
}

size_t scope_entry(const problem *self, scope over, const size_t *labels) {
    size_t entry = 0;
    for (size_t k = 0; k < over.arity; k++)
        entry = entry * self->variables[over.variables[k]].count + labels[over.variables[k]];
    return entry;
}
