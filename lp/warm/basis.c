/* Sparse Gaussian elimination, column by column, that passes over the dependent ones. */
#include "lp/warm/basis.h"

#include "base/memory.h"
#include "base/sum.h"

#include <stdlib.h>

#define LEAST_PIVOT 1e-5
#define PIVOT_THRESHOLD 0.1 /* of the column's largest */
#define NOISE 1e-11

/* Past this many multipliers for each nonzero of the matrix, the simplex is the cheaper way. */
enum { MAX_FILL = 64, COLUMNS_PER_REPORT = 1024 };

typedef struct multiplier {
    uint32_t row;
    double value;
} multiplier;

typedef struct candidate {
    int tier;
    double weight;
    size_t column;
} candidate;

typedef struct elimination {
    const sparse_lp *lp;
    size_t steps;
    size_t *step_of_row, *row_of_step;
    size_t *first_multiplier; /* per step and one more */
    multiplier *multipliers;
    size_t capacity;
    size_t *uses; /* by row: a bound on the columns to come that will have it */

    /* The column being reduced. */
    double *value;
    bool *listed;
    size_t *open_rows, open_count; /* those without a pivot */
    size_t *heap, heap_size;       /* the steps yet to apply, earliest first */
} elimination;

static void push_step(elimination *state, size_t step) {
    size_t at = state->heap_size++;
    for (; at > 0 && state->heap[(at - 1) / 2] > step; at = (at - 1) / 2)
        state->heap[at] = state->heap[(at - 1) / 2];
    state->heap[at] = step;
}

static size_t pop_step(elimination *state) {
    size_t *heap = state->heap;
    const size_t earliest = heap[0], last = heap[--state->heap_size];
    size_t at = 0;
    for (size_t child = 1; child < state->heap_size; at = child, child = 2 * at + 1) {
        child += child + 1 < state->heap_size && heap[child + 1] < heap[child];
        if (last <= heap[child])
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return earliest;
}

static void add_to_row(elimination *state, size_t row, double amount) {
    if (!state->listed[row]) {
        state->listed[row] = true;
        state->value[row] = 0;
        if (state->step_of_row[row] == LPMAP_NONE)
            state->open_rows[state->open_count++] = row;
        else
            push_step(state, state->step_of_row[row]);
    }
    state->value[row] += amount;
}

static void reduce(elimination *state, size_t column) {
    const sparse_lp *lp = state->lp;
    state->open_count = 0;
    for (size_t at = lp->first[column]; at < lp->first[column + 1]; at++) {
        add_to_row(state, lp->row[at], sparse_coefficient(lp, column, at));
        state->uses[lp->row[at]]--;
    }
    while (state->heap_size > 0) {
        const size_t step = pop_step(state), row = state->row_of_step[step];
        const double value = state->value[row];
        state->listed[row] = false;
        if (fabs(value) > NOISE)
            for (size_t k = state->first_multiplier[step]; k < state->first_multiplier[step + 1];
                 k++)
                add_to_row(state, state->multipliers[k].row, -value * state->multipliers[k].value);
    }
    for (size_t k = 0; k < state->open_count; k++)
        state->listed[state->open_rows[k]] = false;
}

/* The least used of the rows that are large enough, since it makes the least fill. */
static size_t choose_pivot(const elimination *state) {
    double largest = 0;
    for (size_t k = 0; k < state->open_count; k++)
        largest = greater(largest, fabs(state->value[state->open_rows[k]]));
    size_t pivot = LPMAP_NONE;
    for (size_t k = 0; k < state->open_count && largest > LEAST_PIVOT; k++) {
        const size_t row = state->open_rows[k];
        if (fabs(state->value[row]) >= PIVOT_THRESHOLD * largest &&
            (pivot == LPMAP_NONE || state->uses[row] < state->uses[pivot]))
            pivot = row;
    }
    return pivot;
}

static bool add_step(elimination *state, size_t pivot) {
    size_t count = state->first_multiplier[state->steps];
    if (!RESERVE(state->multipliers, state->capacity, count + state->open_count))
        return false;
    for (size_t k = 0; k < state->open_count; k++) {
        const size_t row = state->open_rows[k];
        if (row != pivot && fabs(state->value[row]) > NOISE) {
            state->multipliers[count++] =
                (multiplier){(uint32_t)row, state->value[row] / state->value[pivot]};
            state->uses[row] = min_size(state->uses[row] + state->uses[pivot], UINT32_MAX);
        }
    }
    state->step_of_row[pivot] = state->steps;
    state->row_of_step[state->steps++] = pivot;
    state->first_multiplier[state->steps] = count;
    return true;
}

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    if (a->tier != b->tier)
        return a->tier - b->tier;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->column < b->column ? -1 : 1;
}

/* Entries go before labels, since an entry fills no row outside its factor. */
static size_t list_candidates(elimination *state, double tie, candidate *list) {
    const sparse_lp *lp = state->lp;
    size_t count = 0;
    for (size_t column = 0; column < lp->columns; column++) {
        const bool is_label = column < lp->label_columns;
        const bool is_used = lp->primal[column] > 0;
        if (!is_used && !(fabs(lp->cost[column]) <= tie))
            continue;
        list[count++] =
            (candidate){(is_used ? 0 : 2) + is_label, is_label ? 0 : lp->primal[column], column};
        for (size_t at = lp->first[column]; at < lp->first[column + 1]; at++)
            state->uses[lp->row[at]]++;
    }
    qsort(list, count, sizeof *list, compare_candidates);
    return count;
}

static bool eliminate(elimination *state, const candidate *list, size_t count, stage *work,
                      size_t *pivot_column) {
    const size_t most_multipliers = MAX_FILL * state->lp->first[state->lp->columns];
    for (size_t k = 0; k < count && state->first_multiplier[state->steps] < most_multipliers; k++) {
        if ((k + 1) % COLUMNS_PER_REPORT == 0 && !stage_continues(work))
            break;
        reduce(state, list[k].column);
        const size_t pivot = choose_pivot(state);
        if (pivot == LPMAP_NONE)
            continue;
        if (!add_step(state, pivot))
            return false;
        pivot_column[pivot] = list[k].column;
    }
    return true;
}

bool choose_basis(const sparse_lp *lp, double tie, stage *work, size_t *pivot_column) {
    pool memory = {0};
    elimination state = {.lp = lp};
    candidate *list;
    POOL_ARRAY(&memory, list, lp->columns);
    POOL_ARRAY(&memory, state.step_of_row, lp->rows);
    POOL_ARRAY(&memory, state.row_of_step, lp->rows);
    POOL_ARRAY(&memory, state.first_multiplier, lp->rows + 1);
    POOL_ARRAY(&memory, state.uses, lp->rows);
    POOL_ARRAY(&memory, state.value, lp->rows);
    POOL_ARRAY(&memory, state.listed, lp->rows);
    POOL_ARRAY(&memory, state.open_rows, lp->rows);
    POOL_ARRAY(&memory, state.heap, lp->rows);
    state.multipliers = allocate(state.capacity = lp->rows, sizeof *state.multipliers);
    memory.failed |= !state.multipliers;
    for (size_t row = 0; row < lp->rows && !memory.failed; row++)
        state.step_of_row[row] = pivot_column[row] = LPMAP_NONE;
    const bool fits = !memory.failed && eliminate(&state, list, list_candidates(&state, tie, list),
                                                  work, pivot_column);
    free(state.multipliers);
    pool_free(&memory);
    return fits;
}
