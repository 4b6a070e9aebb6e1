/* The published loop for  min over lambda of { max_y [T(y) - lambda . y] + MAP(lambda * f + l) }.
 * It holds h = f * MAP(f + l) fixed, takes primal-dual steps towards y = h and lambda = g(h), and
 * solves one more MAP at the mean of the iterates. */
#include "learn/inference.h"

#include <math.h>
#include <string.h>

enum { MAX_PROX_STEPS = 10 };
#define PROX_TOLERANCE 1e-4

typedef struct saddle {
    size_t member;
    double *h, *y, *y_before, *lambda, *extrapolated;
    double objective; /* of the prox step */
} saddle;

static lpmap_status begin_saddle(inference *how, example_batch *batch, saddle *point, pool *memory,
                                 lpmap_error *error) {
    const size_t width = batch->width, member = point->member;
    POOL_ARRAY(memory, point->h, width);
    POOL_ARRAY(memory, point->y, width);
    POOL_ARRAY(memory, point->y_before, width);
    POOL_ARRAY(memory, point->lambda, width);
    POOL_ARRAY(memory, point->extrapolated, width);
    if (memory->failed)
        return FAIL_MEMORY(error);
    TRY(inner_map(how, batch, member, NULL, batch->candidate, error));
    select_potentials(batch, member, batch->candidate, point->h);
    /* The way from any other start stays in the means, and with a lift it swamps the scores. */
    if (is_lifted(batch->predictor))
        memcpy(point->y, point->h, width * sizeof *point->y);
    else if (batch->training)
        select_potentials(batch, member, truth_of(batch, member), point->y);
    else
        memcpy(point->y, batch->predictor->start, width * sizeof *point->y);
    for (size_t slot = 0; slot < width; slot++)
        point->lambda[slot] = point->extrapolated[slot] = 1;
    memset(slots_of(batch, batch->y, member), 0, width * sizeof *batch->y);
    memset(slots_of(batch, batch->lambda, member), 0, width * sizeof *batch->lambda);
    return LPMAP_OK;
}

/* Moves y unless the objective has settled, and returns whether it did. */
static bool improve_prox(saddle *point, size_t width, double alpha, double value, const double *g) {
    double objective = value;
    for (size_t slot = 0; slot < width; slot++) {
        const double moved = point->y[slot] - point->y_before[slot];
        objective -= point->extrapolated[slot] * point->y[slot] + moved * moved * (0.5 / alpha);
    }
    if (fabs(objective - point->objective) < PROX_TOLERANCE)
        return false;
    point->objective = objective;
    for (size_t slot = 0; slot < width; slot++)
        point->y[slot] = point->y_before[slot] + alpha * (g[slot] - point->extrapolated[slot]);
    return true;
}

/* It moves the points that have settled to the back. */
static void take_prox_steps(example_batch *batch, saddle *points, double alpha) {
    for (size_t row = 0; row < batch->count; row++) {
        memcpy(points[row].y_before, points[row].y, batch->width * sizeof *points->y);
        points[row].objective = -INFINITY;
    }
    for (size_t step = 0, active = batch->count; step < MAX_PROX_STEPS && active > 0; step++) {
        for (size_t row = 0; row < active; row++)
            top_load(&batch->top, row, batch, points[row].member, points[row].y);
        top_forward(&batch->top, batch->predictor, active);
        top_backward(&batch->top, batch->predictor, NULL, NULL, true);
        size_t going_on = 0;
        for (size_t row = 0; row < active; row++) {
            top_slopes(&batch->top, row, batch, batch->scratch);
            if (!improve_prox(&points[row], batch->width, alpha, batch->top.values[row],
                              batch->scratch))
                continue;
            const saddle moved = points[row];
            points[row] = points[going_on];
            points[going_on++] = moved;
        }
        active = going_on;
    }
}

static void take_dual_step(example_batch *batch, saddle *point, double alpha, double share) {
    double *mean_y = slots_of(batch, batch->y, point->member);
    double *mean_lambda = slots_of(batch, batch->lambda, point->member);
    for (size_t slot = 0; slot < batch->width; slot++) {
        const double next = point->lambda[slot] - alpha * (point->h[slot] - point->y[slot]);
        point->extrapolated[slot] = 2 * next - point->lambda[slot];
        point->lambda[slot] = next;
        mean_y[slot] += share * point->y[slot];
        mean_lambda[slot] += share * next;
    }
}

lpmap_status infer_by_saddle(inference *how, example_batch *batch, pool *memory,
                             lpmap_error *error) {
    const size_t steps = how->options.steps;
    saddle *points = pool_allocate(memory, batch->count, sizeof *points);
    if (!points)
        return FAIL_MEMORY(error);
    for (size_t member = 0; member < batch->count; member++) {
        points[member].member = member;
        TRY(begin_saddle(how, batch, &points[member], memory, error));
    }
    for (size_t step = 0; step < steps; step++) {
        take_prox_steps(batch, points, how->options.step_size);
        for (size_t row = 0; row < batch->count; row++)
            take_dual_step(batch, &points[row], how->options.step_size, 1 / (double)steps);
    }
    for (size_t member = 0; member < batch->count; member++)
        TRY(inner_map(how, batch, member, slots_of(batch, batch->lambda, member),
                      labeling_of(batch, member), error));
    return LPMAP_OK;
}
