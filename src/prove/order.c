#include "prove/order.h"

#include "base/random.h"

#include <math.h>
#include <string.h>

/* Past this many neighbours a variable is far from its turn, and its fill is only estimated. */
enum { WORD_BITS = 64, MOST_NEIGHBOURS_COUNTED = 64 };

typedef struct graph {
    const problem *source;
    size_t words;   /* in a row */
    uint64_t *rows; /* a variable is its own neighbour */
    double *fill;   /* INFINITY once eliminated */
    size_t *neighbours, *others;
    rng random;
} graph;

static uint64_t *row_of(const graph *self, size_t variable) {
    return self->rows + variable * self->words;
}

static uint64_t bit_of(size_t variable) {
    return (uint64_t)1 << variable % WORD_BITS;
}

static size_t list_row(const graph *self, size_t variable, size_t *list) {
    size_t count = 0;
    for (size_t w = 0; w < self->words; w++)
        for (uint64_t bits = row_of(self, variable)[w]; bits; bits &= bits - 1)
            list[count++] = w * WORD_BITS + (size_t)__builtin_ctzll(bits);
    return count;
}

static void measure_fill(graph *self, size_t variable) {
    const size_t count = list_row(self, variable, self->others);
    size_t missing = count > MOST_NEIGHBOURS_COUNTED ? count * count / 2 : 0;
    for (size_t a = 0; count <= MOST_NEIGHBOURS_COUNTED && a < count; a++) {
        const uint64_t *row = row_of(self, self->others[a]);
        for (size_t b = 0; b < a; b++)
            missing += !(row[self->others[b] / WORD_BITS] & bit_of(self->others[b]));
    }
    self->fill[variable] = (double)missing + random_unit(&self->random);
    self->source->owner->work += self->words + count * min_size(count, MOST_NEIGHBOURS_COUNTED);
}

/* Returns the size of the variable's table. */
static double remove_variable(graph *self, size_t variable) {
    const size_t count = list_row(self, variable, self->neighbours);
    const size_t stale = self->source->variable_count; /* the spare row */
    const bool adds_edges = self->fill[variable] >= 1;
    uint64_t *clique = row_of(self, variable);
    clique[variable / WORD_BITS] &= ~bit_of(variable);
    memcpy(row_of(self, stale), clique, self->words * sizeof *clique);
    double size = 1;
    for (size_t k = 0; k < count; k++) {
        uint64_t *row = row_of(self, self->neighbours[k]);
        row[variable / WORD_BITS] &= ~bit_of(variable);
        for (size_t w = 0; adds_edges && w < self->words; w++) {
            row[w] |= clique[w];
            row_of(self, stale)[w] |= row[w];
        }
        size *= (double)self->source->variables[self->neighbours[k]].count;
    }
    for (size_t k = list_row(self, stale, self->neighbours); k-- > 0;)
        measure_fill(self, self->neighbours[k]);
    self->fill[variable] = INFINITY;
    return fmin(size, 1e300);
}

static double fill_order(graph *self, elimination_step *order) {
    const problem *source = self->source;
    FOR_EACH_TERM (item, source) {
        const scope over = item->term->over;
        for (size_t a = 0; a < over.arity; a++)
            for (size_t b = 0; b < over.arity; b++)
                row_of(self, over.variables[a])[over.variables[b] / WORD_BITS] |=
                    bit_of(over.variables[b]);
    }
    for (size_t i = 0; i < source->variable_count; i++)
        measure_fill(self, i);
    double entries = 0;
    for (size_t step = 0; step < source->variable_count; step++) {
        if (!prover_continues(source->owner))
            return INFINITY;
        size_t next = 0;
        for (size_t i = 1; i < source->variable_count; i++)
            next = self->fill[i] < self->fill[next] ? i : next;
        source->owner->work += source->variable_count;
        order[step] = (elimination_step){next, remove_variable(self, next)};
        entries += order[step].size;
    }
    return entries;
}

double order_by_fill(const problem *self, uint64_t seed, elimination_step *order) {
    const size_t count = self->variable_count;
    graph fill_in = {.source = self, .words = count / WORD_BITS + 1, .random = {seed}};
    pool memory = {0};
    POOL_ARRAY(&memory, fill_in.rows, (count + 1) * fill_in.words);
    POOL_ARRAY(&memory, fill_in.fill, count);
    POOL_ARRAY(&memory, fill_in.neighbours, count);
    POOL_ARRAY(&memory, fill_in.others, count);
    const double entries =
        prover_needs(self->owner, !memory.failed) ? fill_order(&fill_in, order) : INFINITY;
    pool_free(&memory);
    return entries;
}
