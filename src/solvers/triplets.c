#include "solvers/triplets.h"

#include "solvers/cycles.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_CYCLES_A_ROUND = 8,
    FACTORS_A_CYCLE = 16, /* a round may add one for so many */
    SEARCH_WORK_AN_ENTRY = 256,
    CLUSTER_ENTRIES_AN_ENTRY = 32,
    LEAST_CLUSTER_ENTRIES = 1 << 17
};

typedef struct short_cycle {
    size_t length, variables[4];
    double gain;
    size_t found;
} short_cycle;

typedef struct chooser {
    belief_book *book;
    const lpmap_model *model;
    double least_gain;
    size_t room, most_entries; /* for cycles in this round, and for all links */
    size_t work, work_limit;
    short_cycle *cycles;
    size_t count, capacity;
} chooser;

/* ---- Adding ---- */

static lpmap_scope ascending_scope(size_t *variables, size_t arity) {
    qsort(variables, arity, sizeof *variables, compare_sizes);
    return (lpmap_scope){arity, variables};
}

/* A pair is linked to its variables, and to the model's larger factors that have both. */
static size_t add_pair(belief_book *book, size_t a, size_t b) {
    const lpmap_model *model = book->run->model;
    const size_t pair = beliefs_region(book, ascending_scope((size_t[]){a, b}, 2));
    beliefs_link(book, a, pair);
    beliefs_link(book, b, pair);
    FOR_EACH_LINK (link, model, a) {
        const size_t arity = factor_arity(model, link->factor);
        if (arity > 2 &&
            bsearch(&b, factor_scope(model, link->factor), arity, sizeof b, compare_sizes))
            beliefs_link(book, pair, factor_term(model, link->factor));
    }
    return pair;
}

static double fan_entries(const lpmap_model *model, size_t length, const size_t *variables) {
    double entries = 0;
    for (size_t k = 1; k + 1 < length; k++)
        entries += (double)label_count(model, variables[0]) *
                   (double)label_count(model, variables[k]) *
                   (double)label_count(model, variables[k + 1]);
    return entries;
}

static void add_fan(void *context, size_t length, const size_t *variables) {
    chooser *self = context;
    belief_book *book = self->book;
    const size_t links = book->graph->link_count;
    if ((double)book->graph->entries + fan_entries(self->model, length, variables) >
        (double)self->most_entries)
        return;
    for (size_t k = 1; k + 1 < length; k++) {
        size_t corners[] = {variables[0], variables[k], variables[k + 1]};
        const size_t triplet = beliefs_region(book, ascending_scope(corners, 3));
        for (size_t side = 0; side < 3; side++)
            beliefs_link(book, add_pair(book, corners[side], corners[(side + 1) % 3]), triplet);
    }
    self->room -= book->graph->link_count > links;
}

static bool has_fan(const belief_book *book, size_t length, const size_t *variables) {
    for (size_t k = 1; k + 1 < length; k++) {
        size_t corners[] = {variables[0], variables[k], variables[k + 1]};
        const size_t triplet = regions_find_term(book->graph, ascending_scope(corners, 3));
        const size_t own_links = triplet < term_count(book->run->model) ? 3 : 0;
        if (triplet == LPMAP_NONE || book->graph->regions[triplet].down_count < own_links + 3)
            return false;
    }
    return true;
}

/* ---- Short cycles, by what they are sure to gain ---- */

/* Extends the cheapest paths that end at each label of `from`, by the slack of the edge to `to`. */
static void extend_paths(const belief_book *book, size_t from, size_t to, const double *paths,
                         double *longer) {
    const lpmap_model *model = book->run->model;
    const size_t pair = regions_find_term(book->graph, ascending_scope((size_t[]){from, to}, 2));
    const size_t rows = label_count(model, from), columns = label_count(model, to);
    const double *table = pair == LPMAP_NONE ? NULL : book->tables[pair];
    const double least = table ? least_of(table, rows * columns) : 0;
    for (size_t b = 0; b < columns; b++) {
        longer[b] = INFINITY;
        for (size_t a = 0; a < rows; a++) {
            const double slack =
                table ? table[from < to ? a * columns + b : b * rows + a] - least : 0;
            longer[b] = lesser(longer[b], paths[a] + slack);
        }
    }
}

/* The least sum of the slacks around the cycle. */
static double sure_gain(const belief_book *book, size_t length, const size_t *variables) {
    double *paths[] = {book->run->minima, book->run->scores}, gain = INFINITY;
    const size_t labels = label_count(book->run->model, variables[0]);
    for (size_t start = 0; start < labels && gain > 0; start++) {
        for (size_t a = 0; a < labels; a++)
            paths[0][a] = a == start ? 0 : INFINITY;
        for (size_t k = 0; k < length; k++)
            extend_paths(book, variables[k], variables[(k + 1) % length], paths[k % 2],
                         paths[1 - k % 2]);
        gain = lesser(gain, paths[length % 2][start]);
    }
    return gain;
}

static void consider(void *context, size_t length, const size_t *variables) {
    chooser *self = context;
    const double entries = fan_entries(self->model, length, variables);
    if ((double)self->book->graph->entries + entries > (double)self->most_entries ||
        has_fan(self->book, length, variables))
        return;
    self->work += (size_t)entries;
    if (!RESERVE(self->cycles, self->capacity, self->count + 1)) {
        self->book->run->memory.failed = true;
        return;
    }
    short_cycle *loop = &self->cycles[self->count];
    *loop = (short_cycle){length, {0}, sure_gain(self->book, length, variables), self->count++};
    memcpy(loop->variables, variables, length * sizeof *variables);
}

static bool goes_on(void *context) {
    const chooser *self = context;
    return self->room > 0 && self->work <= self->work_limit && !self->book->run->memory.failed;
}

static int greatest_gain_first(const void *first, const void *second) {
    const short_cycle *a = first, *b = second;
    return a->gain != b->gain ? ascending(&b->gain, &a->gain) : compare_sizes(&a->found, &b->found);
}

static bool list_short_cycles(chooser *self) {
    const lpmap_model *model = self->model;
    neighbour_graph graph = {.first = allocate(model->variable_count + 1, sizeof *graph.first)};
    bool fits = graph.first != NULL;
    for (size_t i = 0; fits && i < model->variable_count; i++) {
        FOR_EACH_LINK (link, model, i)
            fits &= add_neighbours(&graph, factor_arity(model, link->factor),
                                   factor_scope(model, link->factor));
        close_neighbours(&graph);
    }
    if (fits)
        find_short_cycles(&graph, &(cycle_search){consider, goes_on, self, &self->work});
    if (self->count > 0)
        qsort(self->cycles, self->count, sizeof *self->cycles, greatest_gain_first);
    free(graph.first);
    free(graph.neighbours);
    return fits;
}

static void add_short_cycles(chooser *self, double least_gain) {
    for (size_t k = 0; k < self->count && self->room > 0 && self->cycles[k].gain > least_gain; k++)
        add_fan(self, self->cycles[k].length, self->cycles[k].variables);
}

/* ---- Frustrated cycles. The best labeling's label is one side, and the rest the other. ---- */

static double weight_of_pair(const belief_book *book, size_t pair) {
    const lpmap_scope over = book->graph->regions[pair].over;
    const size_t *best = book->run->best;
    double least[] = {INFINITY, INFINITY}; /* on like sides, and on unlike ones */
    FOR_EACH_CELL (at, book->run->model, over) {
        const size_t side = (at->labels[0] == best[over.variables[0]]) !=
                            (at->labels[1] == best[over.variables[1]]);
        least[side] = lesser(least[side], book->tables[pair][at->index]);
    }
    return least[1] - least[0];
}

static bool add_frustrated_cycles(chooser *self) {
    const lpmap_relaxation *graph = self->book->graph;
    signed_edge *edges = allocate(graph->region_count, sizeof *edges);
    size_t count = 0;
    for (size_t index = 0; edges && index < graph->region_count; index++) {
        const lpmap_scope over = graph->regions[index].over;
        const double weight = over.arity == 2 ? weight_of_pair(self->book, index) : 0;
        if (fabs(weight) > self->least_gain)
            edges[count++] = (signed_edge){{over.variables[0], over.variables[1]}, weight};
    }
    self->work = 0;
    const bool fits =
        edges && find_frustrated_cycles(self->model->variable_count, edges, count,
                                        &(cycle_search){add_fan, goes_on, self, &self->work});
    free(edges);
    return fits;
}

size_t add_triplets(belief_book *book, double least_gain, bool at_a_standstill) {
    const lpmap_model *model = book->run->model;
    const size_t entries = model_entry_count(model), links = book->graph->link_count;
    const size_t room = max_size(LEAST_CYCLES_A_ROUND, model->factor_count / FACTORS_A_CYCLE);
    chooser self = {.book = book,
                    .model = model,
                    .least_gain = least_gain,
                    .room = room,
                    .most_entries =
                        min_size(CLUSTER_ENTRIES_AN_ENTRY * entries + LEAST_CLUSTER_ENTRIES,
                                 LPMAP_MAX_CLUSTER)};
    self.work_limit = SEARCH_WORK_AN_ENTRY * entries + self.most_entries;
    bool fits = list_short_cycles(&self);
    add_short_cycles(&self, least_gain);
    if (self.room > room / 2)
        fits &= add_frustrated_cycles(&self);
    if (self.room == room && at_a_standstill)
        add_short_cycles(&self, -INFINITY);
    free(self.cycles);
    book->run->memory.failed |= !fits;
    return book->graph->link_count - links;
}
