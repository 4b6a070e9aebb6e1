#include "prove/tighten.h"

#include "prove/ascent.h"
#include "solvers/cycles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_CYCLE = 4, SEARCH_WORK_PER_ENTRY = 256 };
#define TROUBLE_WEIGHT 0.01 /* beside a gain that is certain */

typedef struct cycle {
    size_t length;
    size_t variables[LONGEST_CYCLE]; /* in the order of the cycle, the least first */
    size_t size;                     /* of its new terms */
    size_t chord; /* the position from which one splits it into triangles, or LPMAP_NONE */
    size_t found;
    double promise; /* for each of those entries */
} cycle;

typedef struct finder {
    problem *exact;
    relaxation costs;
    double *trouble; /* by variable: the slack of a good labeling in its terms */
    size_t size_limit, work_limit;
    neighbour_graph graph;
    cycle *cycles;
    size_t cycle_count, cycle_capacity;
} finder;

static bool list_neighbours(finder *self) {
    for (size_t i = 0; i < self->exact->variable_count; i++) {
        FOR_EACH_TERM_OF (item, self->exact, i)
            if (!add_neighbours(&self->graph, item->term->over.arity, item->term->over.variables))
                return false;
        close_neighbours(&self->graph);
    }
    return true;
}

static scope edge_of(const cycle *loop, size_t k, size_t *pair) {
    const size_t a = loop->variables[k], b = loop->variables[(k + 1) % loop->length];
    pair[0] = min_size(a, b);
    pair[1] = max_size(a, b);
    return (scope){2, pair};
}

static scope scope_of(const cycle *loop, size_t *variables) {
    for (size_t k = 0; k < loop->length; k++)
        variables[k] = loop->variables[k];
    qsort(variables, loop->length, sizeof *variables, compare_sizes);
    return (scope){loop->length, variables};
}

static size_t count_wholes(const problem *exact, scope part) {
    size_t count = 0;
    FOR_EACH_TERM_OF (item, exact, part.variables[0])
        count += scope_contains(item->term->over, part);
    exact->owner->work += 4 * exact->variables[part.variables[0]].degree;
    return count;
}

/* The least sum of the cycle's pair terms, which joining them would add to the bound at once. */
static double least_around(const finder *self, const cycle *loop, scope over) {
    const problem *exact = self->exact;
    const size_t size = scope_size(exact, over);
    double *sums = prover_scratch(exact->owner, 2 * size * sizeof *sums), least = INFINITY;
    for (size_t k = 0; sums && k < size; k++)
        sums[k] = 0;
    for (size_t k = 0, pair[2]; sums && k < loop->length; k++) {
        const table *edge = problem_find_term(exact, edge_of(loop, k, pair));
        if (!edge)
            continue;
        const double *costs = self->costs.regions[edge->mark].costs;
        const projection view = project(exact, over, edge->over, (uint32_t *)(sums + size));
        for (size_t r = 0; r < view.rows; r++)
            for (size_t c = 0; c < view.columns; c++)
                sums[view.row_offsets[r] + view.column_offsets[c]] += costs[c];
    }
    for (size_t k = 0; sums && k < size; k++)
        least = lesser(sums[k], least);
    exact->owner->work += 6 * size + 128;
    return least;
}

/* Two triangles bound a cycle of four as well as one table does, and with many labels are smaller.
 */
static void choose_chord(const problem *exact, cycle *loop) {
    const size_t whole = loop->size;
    for (size_t k = 0; loop->length == LONGEST_CYCLE && k < 2; k++) {
        const size_t left = exact->variables[loop->variables[k + 1]].count;
        const size_t right = exact->variables[loop->variables[(k + 3) % LONGEST_CYCLE]].count;
        const size_t size = whole / left + whole / right + whole / left / right;
        if (size < loop->size) {
            loop->size = size;
            loop->chord = k;
        }
    }
}

static void consider(void *context, size_t length, const size_t *in_order) {
    finder *self = context;
    cycle loop = {.length = length};
    size_t variables[LONGEST_CYCLE];
    memcpy(loop.variables, in_order, length * sizeof *in_order);
    const scope over = scope_of(&loop, variables);
    scope within_limit = {0, (size_t[LONGEST_CYCLE]){0}};
    if (!scope_extend(self->exact, &within_limit, over, self->size_limit) ||
        count_wholes(self->exact, over) > 0)
        return;
    loop.size = scope_size(self->exact, over);
    loop.chord = LPMAP_NONE;
    choose_chord(self->exact, &loop);
    double trouble = 0;
    for (size_t k = 0; k < loop.length; k++)
        trouble += self->trouble[loop.variables[k]];
    loop.promise = (least_around(self, &loop, over) + TROUBLE_WEIGHT * trouble) / (double)loop.size;
    loop.found = self->cycle_count;
    if (prover_needs(self->exact->owner,
                     RESERVE(self->cycles, self->cycle_capacity, self->cycle_count + 1)))
        self->cycles[self->cycle_count++] = loop;
}

static bool has_work_left(void *context) {
    const finder *self = context;
    return self->exact->owner->work <= self->work_limit && prover_continues(self->exact->owner);
}

static int compare_cycles(const void *first, const void *second) {
    const cycle *a = first, *b = second;
    if (a->promise != b->promise)
        return a->promise > b->promise ? -1 : 1;
    return a->size != b->size ? compare_sizes(&a->size, &b->size)
                              : compare_sizes(&a->found, &b->found);
}

static void add_shared_pairs(const finder *self, size_t most_entries) {
    for (size_t a = 0; a < self->exact->variable_count; a++)
        FOR_EACH_NEIGHBOUR (b, &self->graph, a) {
            const scope pair = {2, (size_t[]){a, *b}};
            if (a < *b && self->exact->entries < most_entries &&
                count_wholes(self->exact, pair) > 1)
                problem_term(self->exact, pair);
        }
}

static void add_ring(problem *exact, const cycle *loop) {
    size_t variables[LONGEST_CYCLE];
    problem_term(exact, scope_of(loop, variables));
    for (size_t k = 0; k < loop->length; k++)
        problem_term(exact, edge_of(loop, k, variables));
}

static void add_cycles(finder *self, size_t most_entries) {
    if (self->cycle_count > 0)
        qsort(self->cycles, self->cycle_count, sizeof *self->cycles, compare_cycles);
    for (size_t c = 0; c < self->cycle_count && self->exact->entries < most_entries; c++) {
        const cycle *loop = &self->cycles[c];
        if (loop->chord == LPMAP_NONE) {
            add_ring(self->exact, loop);
            continue;
        }
        const size_t from = loop->variables[loop->chord], to = loop->variables[loop->chord + 2];
        for (size_t k = 1 - loop->chord; k < LONGEST_CYCLE; k += 2)
            add_ring(self->exact, &(cycle){3, {from, loop->variables[k], to}, .size = 0});
    }
}

static bool locate_trouble(finder *self, pool *memory) {
    const problem *exact = self->exact;
    const size_t *labels = round_costs(&self->costs, true, memory);
    if (!labels)
        return false;
    FOR_EACH_TERM (item, exact) {
        const scope over = item->term->over;
        const double *costs = self->costs.regions[item->term->mark].costs;
        for (size_t k = 0; k < over.arity; k++)
            self->trouble[over.variables[k]] += costs[scope_entry(exact, over, labels)];
    }
    return true;
}

void tighten(problem *self, size_t allowance) {
    prover *owner = self->owner;
    const size_t most_entries = self->entries + allowance;
    finder search = {.exact = self,
                     .size_limit = allowance / 4,
                     .work_limit = owner->work + SEARCH_WORK_PER_ENTRY * most_entries};
    pool memory = {0};
    POOL_ARRAY(&memory, search.graph.first, self->variable_count + 1);
    POOL_ARRAY(&memory, search.trouble, self->variable_count);
    if (relaxation_init(&search.costs, self) && locate_trouble(&search, &memory) &&
        prover_needs(owner, list_neighbours(&search))) {
        find_short_cycles(&search.graph,
                          &(cycle_search){consider, has_work_left, &search, &owner->work});
        add_shared_pairs(&search, most_entries);
        add_cycles(&search, most_entries);
    }
    relaxation_free(&search.costs);
    pool_free(&memory);
    free(search.graph.neighbours);
    free(search.cycles);
}
