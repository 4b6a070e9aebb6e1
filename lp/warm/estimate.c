/* The primal-dual hybrid gradient method, reflected, pulled towards an anchor (Halpern's
 * iteration), and restarted. Unlike coordinate ascent it does not stall, and it yields a primal. */
#include "lp/warm/estimate.h"

#include "model/memory.h"
#include "model/sum.h"

#include <string.h>

enum { CHECK_INTERVAL = 20 };
#define STEP 0.99
#define SUFFICIENT_DECAY 0.2
#define NECESSARY_DECAY 0.8
#define LONGEST_EPOCH 0.4 /* of all iterations so far */

/* The primal or the dual. */
typedef struct side {
    size_t size;
    double *point, *anchor;
    double *next; /* one plain step from `point` */
    double *step;
} side;

typedef struct iteration {
    const sparse_lp *lp;
    side primal, dual;
    double *activity; /* by row: A times the reflected primal */
} iteration;

/* Returns the reflected value. */
static inline double move_column(const side *x, size_t column, double reduced_cost, double pull) {
    const double old = x->point[column];
    const double next = greater(old - x->step[column] * reduced_cost, 0);
    const double reflected = 2 * next - old;
    x->next[column] = next;
    x->point[column] = reflected + pull * (x->anchor[column] - reflected);
    return reflected;
}

static void move_primal(const iteration *state, double pull) {
    const sparse_lp *lp = state->lp;
    const side x = state->primal;
    const double *restrict y = state->dual.point;
    double *restrict activity = state->activity;
    for (size_t column = 0; column < lp->label_columns; column++) {
        const uint32_t *row = lp->row + lp->first[column], *end = lp->row + lp->first[column + 1];
        double reduced_cost = lp->cost[column] - y[*row];
        for (const uint32_t *other = row + 1; other < end; other++)
            reduced_cost += y[*other];
        const double value = move_column(&x, column, reduced_cost, pull);
        activity[*row] += value;
        while (++row < end)
            activity[*row] -= value;
    }
    for (size_t column = lp->label_columns; column < lp->columns; column++) {
        const uint32_t *row = lp->row + lp->first[column], *end = lp->row + lp->first[column + 1];
        double reduced_cost = lp->cost[column] - y[row[0]] - y[row[1]];
        for (const uint32_t *other = row + 2; other < end; other++)
            reduced_cost -= y[*other];
        const double value = move_column(&x, column, reduced_cost, pull);
        activity[row[0]] += value;
        activity[row[1]] += value;
        for (row += 2; row < end; row++)
            activity[*row] += value;
    }
}

static void move_dual(const iteration *state, double pull) {
    const side y = state->dual;
    for (size_t row = 0; row < y.size; row++) {
        const double move = -y.step[row] * state->activity[row];
        const double reflected = y.point[row] + 2 * move;
        y.next[row] = y.point[row] + move;
        y.point[row] = reflected + pull * (y.anchor[row] - reflected);
        state->activity[row] = row < state->lp->unit_rows ? -1 : 0;
    }
}

/* The squared distance of `next` from `from`, in the method's own norm. `largest` gets the greatest
 * gradient that a single step of that length would mean. */
static double squared_move(const side *one, const double *from, double *largest) {
    double sum = 0;
    *largest = 0;
    for (size_t k = 0; k < one->size; k++) {
        const double move = one->next[k] - from[k], gradient = move / one->step[k];
        sum += move * gradient;
        *largest = greater(*largest, fabs(gradient));
    }
    return sum;
}

/* Steps of one over the nonzeros of each row and column make the method converge. */
static void set_steps(iteration *state, double balance) {
    const sparse_lp *lp = state->lp;
    memset(state->dual.step, 0, lp->rows * sizeof *state->dual.step);
    for (size_t column = 0; column < lp->columns; column++) {
        state->primal.step[column] =
            STEP / balance / (double)(lp->first[column + 1] - lp->first[column]);
        for (size_t at = lp->first[column]; at < lp->first[column + 1]; at++)
            state->dual.step[lp->row[at]]++;
    }
    for (size_t row = 0; row < lp->rows; row++)
        state->dual.step[row] = STEP * balance / state->dual.step[row];
}

static void anchor_at_next(side *one, double step_factor) {
    for (size_t k = 0; k < one->size; k++) {
        one->point[k] = one->anchor[k] = one->next[k];
        one->step[k] *= step_factor;
    }
}

/* Shifts the balance halfway to where both sides would have come equally far. */
static void restart(iteration *state, estimate *run) {
    double unused;
    const double ratio = squared_move(&state->dual, state->dual.anchor, &unused) /
                         squared_move(&state->primal, state->primal.anchor, &unused);
    const double factor = isnormal(ratio) ? lesser(greater(sqrt(sqrt(ratio)), 0.25), 4) : 1;
    const double balance =
        lesser(greater(run->balance * factor, 1e-5 * run->cost_scale), 1e3 * run->cost_scale);
    anchor_at_next(&state->primal, run->balance / balance);
    anchor_at_next(&state->dual, balance / run->balance);
    run->balance = balance;
}

/* One iteration that also measures its own length, which is 0 only at an optimum. */
static double measured_iteration(iteration *state, estimate *run, double pull, double *scratch) {
    double *old_dual = scratch + state->primal.size, row_error, cost_error;
    memcpy(scratch, state->primal.point, state->primal.size * sizeof *scratch);
    memcpy(old_dual, state->dual.point, state->dual.size * sizeof *scratch);
    move_primal(state, pull);
    move_dual(state, pull);
    const double squared = squared_move(&state->primal, scratch, &cost_error) +
                           squared_move(&state->dual, old_dual, &row_error);
    run->error = greater(row_error, cost_error / run->cost_scale);
    return sqrt(squared);
}

static void iterate(iteration *state, estimate *run, stage *work, double *scratch) {
    double first_length = 0, last_length = 0;
    for (size_t done = 1, age = 0; done <= run->iterations; done++) {
        const double pull = 1 / (double)(++age + 1);
        if (age > 1 && done % CHECK_INTERVAL != 0 && done < run->iterations) {
            move_primal(state, pull);
            move_dual(state, pull);
            continue;
        }
        const double length = measured_iteration(state, run, pull, scratch);
        if (run->error <= run->goal || !stage_continues(work))
            return;
        if (age == 1) {
            first_length = length;
        } else if (length <= SUFFICIENT_DECAY * first_length ||
                   (length <= NECESSARY_DECAY * first_length && length > last_length) ||
                   (double)age >= LONGEST_EPOCH * (double)(done + run->iterations)) {
            restart(state, run);
            age = 0;
        }
        last_length = length;
    }
}

static void allocate_side(side *one, size_t size, double *answer, pool *memory) {
    one->size = size;
    one->next = answer;
    POOL_ARRAY(memory, one->point, size);
    POOL_ARRAY(memory, one->anchor, size);
    POOL_ARRAY(memory, one->step, size);
}

bool estimate_optimum(sparse_lp *lp, estimate *run, stage *work) {
    pool memory = {0};
    iteration state = {.lp = lp};
    double *scratch;
    allocate_side(&state.primal, lp->columns, lp->primal, &memory);
    allocate_side(&state.dual, lp->rows, lp->dual, &memory);
    POOL_ARRAY(&memory, state.activity, lp->rows);
    POOL_ARRAY(&memory, scratch, lp->columns + lp->rows);
    const bool fits = !memory.failed;
    if (fits) {
        for (size_t row = 0; row < lp->rows; row++) {
            lp->dual[row] = 0;
            state.activity[row] = row < lp->unit_rows ? -1 : 0;
        }
        set_steps(&state, run->balance);
        anchor_at_next(&state.primal, 1);
        anchor_at_next(&state.dual, 1);
        iterate(&state, run, work, scratch);
        restart(&state, run);
    }
    pool_free(&memory);
    return fits;
}
