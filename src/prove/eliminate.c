#include "prove/eliminate.h"

#include "prove/moves.h"
#include "prove/recovery.h"

#include <stdlib.h>

/* Larger tables are joined only if the variable's own terms are as large. */
enum { CHEAP_TABLE = 1 << 17 };

static table *smallest_within(const problem *self, size_t variable, scope over,
                              const table *other_than) {
    table *smallest = NULL;
    FOR_EACH_TERM_OF (item, self, variable)
        if (item->term != other_than && (!smallest || item->term->size < smallest->size) &&
            scope_contains(over, item->term->over))
            smallest = item->term;
    self->owner->work += 4 * self->variables[variable].degree;
    return smallest;
}

static void absorb(problem *self, table *source, table *target) {
    if (source == target)
        return;
    scope emptied = EMPTY_SCOPE;
    scope_extend(self, &emptied, source->over, source->size);
    move_all(self, source, target);
    record_drop(self, emptied); /* or the checker would keep its infinite entries */
}

/* The sum grows a term at a time, so that small terms are added to small tables. */
table *join_terms(problem *self, size_t variable, scope over) {
    table *sum = smallest_within(self, variable, over, NULL), *next;
    scope joined = EMPTY_SCOPE;
    scope_extend(self, &joined, sum->over, LPMAP_MAX_TABLE);
    while ((next = smallest_within(self, variable, over, sum))) {
        scope_extend(self, &joined, next->over, LPMAP_MAX_TABLE);
        table *larger = problem_term(self, joined);
        if (!larger)
            return NULL;
        absorb(self, sum, larger);
        absorb(self, next, larger);
        sum = larger;
    }
    return sum;
}

static scope scope_without(const problem *self, scope room, const table *term, size_t variable) {
    scope_extend(self, &room, term->over, LPMAP_MAX_TABLE);
    scope_remove(&room, variable);
    return room;
}

table *minimize_out(problem *self, table *term, size_t variable) {
    const scope rest = scope_without(self, EMPTY_SCOPE, term, variable);
    table *message = rest.arity > 0 ? problem_term(self, rest) : NULL;
    if (message)
        move_min(self, term, message);
    problem_enqueue(self, rest);
    return problem_detach(self, term);
}

static void mark_gone(problem *self, size_t variable) {
    self->variables[variable].count = 0;
    self->variables_left--;
}

static scope open_variables(const problem *self, scope room, const table *term) {
    for (size_t k = 0; k < term->over.arity; k++)
        if (self->variables[term->over.variables[k]].count > 1)
            room.variables[room.arity++] = term->over.variables[k];
    return room;
}

/* Moves a term that has fixed variables into the term over its other ones. */
static void fold(problem *self, table *term, scope open) {
    problem_enqueue(self, term->over);
    table *target = open.arity > 0 ? problem_term(self, open) : NULL;
    if (target && !self->owner->model_terms_only)
        absorb(self, term, target);
    else if (target)
        move_all(self, term, target);
    else
        free(problem_detach(self, term));
}

void fix_variable(problem *self, size_t variable) {
    const unknown *single = &self->variables[variable];
    const scope room = EMPTY_SCOPE;
    for (const membership *item = single->terms, *next; item; item = next) {
        next = item->next;
        const scope open = open_variables(self, room, item->term);
        if (item->term != single->unary && (open.arity < 2 || !self->owner->model_terms_only))
            fold(self, item->term, open);
    }
    size_t *label = single->degree == 1 ? trail_add(self, variable, room) : NULL;
    if (!label)
        return;
    *label = single->labels[0];
    free(problem_detach(self, single->unary));
    mark_gone(self, variable);
}

/* Notes the variable's best label for each labeling of the term's other variables. */
static void remember_choices(problem *self, const table *term, size_t variable) {
    const size_t width = problem_width(self);
    const scope rest = scope_without(self, EMPTY_SCOPE, term, variable);
    const unknown *gone = &self->variables[variable];
    size_t *choices = trail_add(self, variable, rest);
    uint32_t *room =
        prover_scratch(self->owner, (term->size / gone->count + gone->count) * sizeof *room);
    if (!choices || !room)
        return;
    const projection view = project(self, term->over, rest, room);
    for (size_t c = 0; c < view.columns; c++) {
        const limb *column = term->costs + view.column_offsets[c] * width;
        size_t best = 0;
        for (size_t a = 1; a < view.rows; a++)
            if (fixed_less(width, column + view.row_offsets[a] * width,
                           column + view.row_offsets[best] * width))
                best = a;
        choices[c] = gone->labels[best];
    }
    self->owner->work += 2 * term->size;
}

/* Fills in the variable and its neighbours. A table over three or more must be a clear saving,
 * because messages through it are weaker than tightening could make those through its parts. */
static bool is_cheap(const problem *self, size_t variable, scope *around) {
    size_t entries = 0;
    FOR_EACH_TERM_OF (item, self, variable)
        entries += item->term->size;
    const size_t labels = self->variables[variable].count;
    const size_t limit = min_size(labels * entries, max_size(entries, CHEAP_TABLE));
    FOR_EACH_TERM_OF (item, self, variable)
        if (!scope_extend(self, around, item->term->over, limit))
            return false;
    return around->arity <= 3 || 2 * scope_size(self, *around) <= labels * entries;
}

bool eliminate_if_cheap(problem *self, size_t variable) {
    scope around = EMPTY_SCOPE;
    if (self->owner->model_terms_only && self->variables[variable].degree > 1)
        return false;
    table *sum = is_cheap(self, variable, &around) ? join_terms(self, variable, around) : NULL;
    if (!sum)
        return false;
    remember_choices(self, sum, variable);
    free(minimize_out(self, sum, variable));
    if (around.arity > 1)
        record_drop(self, around);
    mark_gone(self, variable);
    return true;
}
