#include "lp/warm/pdhg.h"

#include "base/sum.h"

#include <lpmap/base.h>

#include <string.h>

#define LARGEST_COST 1e12 /* so that no square overflows a float's sum */

#define AT(one, array, field, variable)                                                            \
    ((one)->array[(one)->place[variable] / LANES].field[(one)->place[variable] % LANES])

static size_t places(const pdhg_iterate *one) {
    return one->slice_count * LANES;
}

/* A stable sort by the count of nonzeros, which keeps neighbours near each other. */
static bool assign_places(pdhg_iterate *one, size_t size, const size_t *nonzeros, pool *memory) {
    size_t most = 0, taking_part = 0, *next_place;
    for (size_t k = 0; k < size; k++) {
        most = max_size(most, nonzeros[k]);
        taking_part += nonzeros[k] > 0;
    }
    *one = (pdhg_iterate){.slice_count = (taking_part + LANES - 1) / LANES};
    POOL_ARRAY(memory, next_place, most + 2);
    POOL_ARRAY(memory, one->slices, one->slice_count);
    POOL_ARRAY(memory, one->last, one->slice_count);
    POOL_ARRAY(memory, one->step, one->slice_count);
    POOL_ARRAY(memory, one->place, size);
    POOL_ARRAY(memory, one->first, one->slice_count + 1);
    POOL_ARRAY(memory, one->shown, 2 * places(one) + 1);
    if (memory->failed)
        return false;
    for (size_t k = 0; k < size; k++)
        next_place[nonzeros[k] + 1] += nonzeros[k] > 0;
    for (size_t count = 0; count < most; count++)
        next_place[count + 1] += next_place[count];
    for (size_t k = 0; k < size; k++) {
        one->place[k] = nonzeros[k] > 0 ? next_place[nonzeros[k]]++ : LPMAP_NONE;
        if (nonzeros[k] == 0)
            continue;
        size_t *length = &one->first[one->place[k] / LANES + 1];
        *length = max_size(*length, nonzeros[k] * LANES);
    }
    for (size_t k = 0; k < one->slice_count; k++) {
        one->step[k] = LANES / (float)one->first[k + 1];
        one->first[k + 1] += one->first[k];
    }
    return POOL_ARRAY(memory, one->sources, one->first[one->slice_count]) != NULL;
}

static bool takes_part(const pdhg_iterate *one, size_t variable) {
    return one->place[variable] != LPMAP_NONE;
}

static void clear_sources(pdhg_iterate *one, const pdhg_iterate *other) {
    for (size_t at = 0; at < one->first[one->slice_count]; at++)
        one->sources[at] = (uint32_t)(2 * places(other));
}

static void set_source(pdhg_iterate *one, size_t variable, size_t k, const pdhg_iterate *other,
                       size_t source, bool negated) {
    const size_t place = one->place[variable];
    one->sources[one->first[place / LANES] + k * LANES + place % LANES] =
        (uint32_t)(other->place[source] + (negated ? places(other) : 0));
}

/* The primal's gradient is cost - A'y, and the dual's is Ax - b. */
static void connect(pdhg_iterate *primal, pdhg_iterate *dual, const sparse_lp *lp,
                    size_t *row_nonzeros, double *activity) {
    clear_sources(primal, dual);
    clear_sources(dual, primal);
    for (size_t column = lp->columns; column-- > 0;)
        for (size_t at = lp->first[column];
             at < lp->first[column + 1] && takes_part(primal, column); at++) {
            const size_t row = lp->row[at];
            const double coefficient = sparse_coefficient(lp, column, at);
            set_source(primal, column, at - lp->first[column], dual, row, coefficient > 0);
            set_source(dual, row, --row_nonzeros[row], primal, column, coefficient < 0);
            activity[row] += coefficient * lp->primal[column];
        }
}

static void count_nonzeros(const sparse_lp *lp, double screening_cost, size_t *by_column,
                           size_t *by_row) {
    for (size_t column = 0; column < lp->columns; column++)
        if (lp->primal[column] > 0 || lp->cost[column] < screening_cost)
            for (size_t at = lp->first[column]; at < lp->first[column + 1]; at++) {
                by_column[column]++;
                by_row[lp->row[at]]++;
            }
}

bool iterates_init(pdhg_iterate *primal, pdhg_iterate *dual, const sparse_lp *lp, double cost_scale,
                   double screening_cost, pool *memory) {
    size_t *column_nonzeros, *row_nonzeros;
    double *activity;
    POOL_ARRAY(memory, column_nonzeros, lp->columns);
    POOL_ARRAY(memory, row_nonzeros, lp->rows);
    POOL_ARRAY(memory, activity, lp->rows);
    if (memory->failed)
        return false;
    count_nonzeros(lp, screening_cost, column_nonzeros, row_nonzeros);
    if (!assign_places(primal, lp->columns, column_nonzeros, memory) ||
        !assign_places(dual, lp->rows, row_nonzeros, memory) ||
        !POOL_ARRAY(memory, primal->lowest, places(primal)))
        return false;
    connect(primal, dual, lp, row_nonzeros, activity);
    for (size_t column = 0; column < lp->columns; column++)
        if (takes_part(primal, column)) {
            AT(primal, slices, constant, column) =
                (float)greater(lesser(lp->cost[column] / cost_scale, LARGEST_COST), -LARGEST_COST);
            primal->lowest[primal->place[column]] = (float)-lp->primal[column];
        }
    for (size_t row = 0; row < lp->rows; row++)
        if (takes_part(dual, row))
            AT(dual, slices, constant, row) = (float)(activity[row] - (row < lp->unit_rows));
    return true;
}

#define INLINE __attribute__((always_inline)) static inline

/* Every loop over the lanes is simple enough for the compiler to vectorise. */
INLINE void advance_slices(pdhg_iterate one, const float *restrict values, float pull,
                           bool is_primal, bool keeps_step) {
    const uint32_t *source = one.sources;
    for (size_t k = 0; k < one.slice_count; k++) {
        slice *at = &one.slices[k];
        float *shown = one.shown + k * LANES, *negated = shown + places(&one);
        float gradient[LANES];
        memcpy(gradient, at->constant, sizeof gradient);
        for (; source < one.sources + one.first[k + 1]; source += LANES)
#pragma GCC unroll 8
            for (size_t lane = 0; lane < LANES; lane++)
                gradient[lane] += values[source[lane]];
        const float step = one.step[k];
        INDEPENDENT_ROUNDS
        for (size_t lane = 0; lane < LANES; lane++) {
            float next = at->point[lane] - step * gradient[lane];
            if (is_primal)
                next = next > one.lowest[k * LANES + lane] ? next : one.lowest[k * LANES + lane];
            const float move = next - at->point[lane], reflected = next + move;
            if (keeps_step) {
                one.last[k].next[lane] = next;
                one.last[k].move[lane] = move;
            }
            const float pulled = reflected + pull * (at->anchor[lane] - reflected);
            at->point[lane] = pulled;
            shown[lane] = is_primal ? reflected : pulled;
            negated[lane] = is_primal ? -reflected : -pulled;
        }
    }
}

void iterate_advance(pdhg_iterate *one, const pdhg_iterate *other, float pull, bool keeps_step) {
    if (keeps_step)
        advance_slices(*one, other->shown, pull, one->lowest != NULL, true);
    else if (one->lowest)
        advance_slices(*one, other->shown, pull, true, false);
    else
        advance_slices(*one, other->shown, pull, false, false);
}

void iterate_restart(pdhg_iterate *one, float step_factor) {
    for (size_t k = 0; k < one->slice_count; k++) {
        one->step[k] *= step_factor;
        for (size_t lane = 0; lane < LANES; lane++) {
            const float next = one->last[k].next[lane];
            one->slices[k].point[lane] = one->slices[k].anchor[lane] = next;
            one->shown[k * LANES + lane] = next;
            one->shown[places(one) + k * LANES + lane] = -next;
        }
    }
}

void iterates_read(const pdhg_iterate *primal, const pdhg_iterate *dual, double cost_scale,
                   sparse_lp *lp) {
    for (size_t column = 0; column < lp->columns; column++)
        if (takes_part(primal, column) &&
            AT(primal, last, next, column) > primal->lowest[primal->place[column]])
            lp->primal[column] = greater(lp->primal[column] + AT(primal, last, next, column), 0);
        else
            lp->primal[column] = 0;
    for (size_t row = 0; row < lp->rows; row++)
        lp->dual[row] = takes_part(dual, row) ? cost_scale * AT(dual, last, next, row) : 0;
}
