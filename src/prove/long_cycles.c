/* A cycle's ends must differ across an even number of its edges. So in the graph with two copies of
 * each variable, where a change of copy costs the chance that the ends agree, and staying costs the
 * chance that they differ, no path between a variable's two copies may be shorter than 1. */
#include "prove/long_cycles.h"

#include "base/index_set.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_CYCLE = 24, MOST_REACHED = 512, LARGEST_TRIANGLE = 512 };
#define BROKEN 0.9      /* a length under this */
#define STEP_COST 0.004 /* so that short cycles are preferred */

typedef struct cycle {
    double length;
    size_t count;
    size_t variables[LONGEST_CYCLE];
} cycle;

typedef struct separator {
    const relaxation *costs;
    size_t *sides;     /* by variable: its cheapest label */
    double *differing; /* by region: the chance that a pair's ends differ */
    index_set reached; /* copies */
    double *distances;
    size_t *previous, *open;
    cycle *cycles;
    size_t cycle_count;
} separator;

static size_t cheapest_entry(const region *part) {
    size_t best = 0;
    for (size_t e = 1; e < part->term->size; e++)
        best = part->costs[e] < part->costs[best] ? e : best;
    return best;
}

static double chance_of_differing(const separator *self, const region *pair, double temperature) {
    const size_t *ends = pair->term->over.variables,
                 columns = self->costs->exact->variables[ends[1]].count;
    const double least = pair->costs[cheapest_entry(pair)];
    double sums[2] = {0, 0};
    for (size_t e = 0; e < pair->term->size; e++)
        sums[(e / columns == self->sides[ends[0]]) != (e % columns == self->sides[ends[1]])] +=
            exp((least - pair->costs[e]) / temperature);
    self->costs->exact->owner->work += 24 * pair->term->size;
    return sums[1] / (sums[0] + sums[1]);
}

static void weigh_edges(const separator *self, double temperature) {
    const relaxation *costs = self->costs;
    for (size_t arity = 1; arity <= 2; arity++)
        for (const region *part = costs->regions; part < costs->regions + costs->region_count;
             part++) {
            if (arity == 1 && part->term->over.arity == 1)
                self->sides[part->term->over.variables[0]] = cheapest_entry(part);
            if (arity == 2 && part->term->over.arity == 2)
                self->differing[part->term->mark] = chance_of_differing(self, part, temperature);
        }
}

static void reach(separator *self, size_t copy, size_t from, double distance, size_t *open_count) {
    if (distance >= BROKEN || (self->reached.contains[copy] && distance >= self->distances[copy]))
        return;
    if (index_set_add(&self->reached, copy))
        self->open[(*open_count)++] = copy;
    self->distances[copy] = distance;
    self->previous[copy] = from;
}

static size_t take_nearest(const separator *self, size_t *open_count) {
    size_t best = 0;
    for (size_t k = 1; k < *open_count; k++)
        best = self->distances[self->open[k]] < self->distances[self->open[best]] ? k : best;
    const size_t copy = self->open[best];
    self->open[best] = self->open[--*open_count];
    self->costs->exact->owner->work += *open_count;
    return copy;
}

/* Dijkstra's search. Returns whether the start's other copy was reached. */
static bool find_path(separator *self, size_t start) {
    const problem *exact = self->costs->exact;
    size_t open_count = 0;
    index_set_empty(&self->reached);
    reach(self, 2 * start, LPMAP_NONE, 0, &open_count);
    for (size_t steps = 0; open_count > 0 && steps < MOST_REACHED; steps++) {
        const size_t copy = take_nearest(self, &open_count);
        if (copy == 2 * start + 1)
            return true;
        FOR_EACH_TERM_OF (item, exact, copy / 2) {
            const scope over = item->term->over;
            if (over.arity != 2)
                continue;
            const size_t other = 2 * over.variables[over.variables[0] == copy / 2] + copy % 2;
            const double chance = self->differing[item->term->mark],
                         so_far = self->distances[copy] + STEP_COST;
            reach(self, other, copy, so_far + chance, &open_count);
            reach(self, other ^ 1, copy, so_far + 1 - chance, &open_count);
        }
        exact->owner->work += 12 * exact->variables[copy / 2].degree;
    }
    return false;
}

/* A path that meets a variable twice has the broken cycle between those two places. */
static void keep_cycle(separator *self, size_t start) {
    cycle *loop = &self->cycles[self->cycle_count];
    *loop = (cycle){self->distances[2 * start + 1], 0, {0}};
    for (size_t copy = 2 * start + 1; copy != 2 * start; copy = self->previous[copy]) {
        for (size_t k = 0; k < loop->count; k++)
            if (loop->variables[k] == copy / 2)
                return;
        if (loop->count == LONGEST_CYCLE)
            return;
        loop->variables[loop->count++] = copy / 2;
    }
    self->cycle_count += loop->count > 2;
}

static int compare_cycles(const void *first, const void *second) {
    const cycle *a = first, *b = second;
    return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                  : compare_sizes(a->variables, b->variables);
}

/* Cuts off one corner after another, those whose chord exists first. */
static void triangulate(const problem *exact, cycle loop, triangle_list *found) {
    for (size_t corner = 0; loop.count > 2; loop.count--) {
        size_t *ring = loop.variables;
        corner = (corner + 1) % loop.count;
        for (size_t k = 0; k < loop.count; k++) {
            const size_t a = ring[(k + loop.count - 1) % loop.count],
                         b = ring[(k + 1) % loop.count];
            if (problem_find_term(exact, (scope){2, (size_t[]){min_size(a, b), max_size(a, b)}}))
                corner = k;
        }
        if (!prover_needs(exact->owner,
                          RESERVE(found->variables, found->capacity, 3 * found->count + 3)))
            return;
        for (size_t k = 0; k < 3; k++)
            found->variables[3 * found->count + k] =
                ring[(corner + loop.count - 1 + k) % loop.count];
        qsort(found->variables + 3 * found->count++, 3, sizeof(size_t), compare_sizes);
        for (size_t k = corner; k + 1 < loop.count; k++)
            ring[k] = ring[k + 1];
    }
}

void find_broken_cycles(const relaxation *costs, double temperature, triangle_list *found) {
    const problem *exact = costs->exact;
    const size_t count = exact->variable_count;
    pool memory = {0};
    separator self = {.costs = costs};
    POOL_ARRAY(&memory, self.sides, count);
    POOL_ARRAY(&memory, self.differing, costs->region_count);
    POOL_ARRAY(&memory, self.distances, 2 * count);
    POOL_ARRAY(&memory, self.previous, 2 * count);
    POOL_ARRAY(&memory, self.open, 2 * count);
    POOL_ARRAY(&memory, self.cycles, exact->variables_left + 1);
    index_set_init(&self.reached, &memory, 2 * count);
    if (prover_needs(exact->owner, !memory.failed) && temperature > 0) {
        weigh_edges(&self, temperature);
        for (size_t i = 0; i < count && prover_continues(exact->owner); i++)
            if (exact->variables[i].count > 1 && find_path(&self, i))
                keep_cycle(&self, i);
        qsort(self.cycles, self.cycle_count, sizeof *self.cycles, compare_cycles);
        for (size_t k = 0; k < self.cycle_count; k++)
            triangulate(exact, self.cycles[k], found);
    }
    pool_free(&memory);
}

void add_triangles(problem *self, triangle_list *list, size_t most_entries) {
    for (size_t k = 0; k < list->count && self->entries < most_entries; k++) {
        size_t *corners = list->variables + 3 * k;
        const size_t size = scope_size(self, (scope){3, corners});
        if (size == 0 || size > LARGEST_TRIANGLE)
            continue;
        problem_term(self, (scope){3, corners});
        problem_term(self, (scope){2, corners});
        problem_term(self, (scope){2, corners + 1});
        problem_term(self, (scope){2, (size_t[]){corners[0], corners[2]}});
    }
    list->count = 0;
}
