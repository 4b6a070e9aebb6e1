/* Diffusion with a soft minimum in place of the minimum. At a temperature T it climbs D_T, which is
 * smooth and so has no corner to stall in, and whose maximum tends to the LP's as T falls. T falls
 * whenever D_T has nearly stopped rising. D need not rise, so the run keeps the best phi so far. */
#include "solvers/builtin.h"
#include "solvers/rounding.h"
#include "solvers/smooth_sweep.h"

enum {
    SWEEPS = 8,
    ROUNDING_INTERVAL = 4,
    MAX_DESCENT_SWEEPS = 4,
    MAX_ITERATIONS_AT_ONE_TEMPERATURE = 150
};
#define FIRST_TEMPERATURE 0.25 /* of a typical cost */
#define LAST_TEMPERATURE 1e-13 /* of a fine cost */
#define COOLING 0.4
#define FIRST_SETTLED 6e-4      /* an iteration's gain in D_T, as a fraction of D - D_T */
#define SETTLED_COOLING 0.9     /* the colder, the slower phi moves, and the longer it is given */
#define LAST_GAIN 2e-5          /* in D from one temperature to the next, relative */
#define LAST_SOFTNESS 1e-3      /* D - D_T, relative */
#define LONGEST_EXTRAPOLATION 4 /* in temperatures; D_T is near a parabola for no further */

/* The bounds leave out the model's constant, which would only cost them digits. */
typedef struct annealing {
    soft_dual dual;
    double temperature, hottest;
    double settled;
    size_t iterations_here; /* at this temperature */
    double streak;          /* of sweeps that raised D_T, which sets the momentum */
    double floor;           /* the sum of the tables' minima */
    double best, best_when_warmer;
    wide_sum shown; /* `best` in full, so that one huge term hides no fall in the others */
} annealing;

static double sum_of_minima(lpmap_run *run) {
    const lpmap_model *model = lpmap_run_model(run);
    double *minima = lpmap_run_allocate(run, model->table_count, sizeof *minima), sum = 0;
    for (size_t t = 0; minima && t < model->table_count; t++)
        minima[t] = least_of(model->tables[t]->values, model->tables[t]->value_count);
    for (size_t f = 0; minima && f < model->factor_count; f++)
        sum += minima[model->factors[f].table];
    for (size_t i = 0; i < model->variable_count; i++)
        sum += least_of(lpmap_unary_costs(model, i), label_count(model, i));
    return sum;
}

static void heat(annealing *state, double temperature) {
    state->temperature = state->hottest = greater(temperature, DBL_MIN);
    state->settled = FIRST_SETTLED;
    state->iterations_here = 0;
    state->best_when_warmer = -INFINITY;
}

static void *start(lpmap_run *run) {
    const lpmap_model *model = lpmap_run_model(run);
    annealing *state = lpmap_run_allocate(run, 1, sizeof *state);
    if (!state || !soft_dual_init(&state->dual, run))
        return NULL;
    run->leaves_fixed_points = true;
    state->floor = sum_of_minima(run);
    state->shown = run_sum_minima(run);
    state->best = sum_value(state->shown);
    heat(state, FIRST_TEMPERATURE * model->typical_cost);
    return state;
}

/* Sweeps with Nesterov's momentum, which is cut back when D_T falls. `gain` gets the change in D_T
 * from the first sweep to the last. Returns false if the run was stopped. */
static bool climb(annealing *state, stage *work, soft_bounds *last, double *gain) {
    soft_bounds first;
    for (size_t sweep = 1; sweep <= SWEEPS; sweep++) {
        soft_extrapolate(&state->dual, state->streak / (state->streak + 3),
                         LONGEST_EXTRAPOLATION * state->temperature);
        soft_bounds *measured = sweep == 1 ? &first : sweep == SWEEPS ? last : NULL;
        if (!soft_sweep(&state->dual, state->temperature, measured, work))
            return false;
        state->streak++;
    }
    *gain = sum_difference(last->soft, first.soft);
    if (*gain < 0)
        state->streak /= 8;
    return true;
}

/* Where the LP is very fractional, a rounding is poor until single labels have been changed. */
static void round_and_descend(lpmap_run *run) {
    round_in_order(run);
    bool changed = run->searches_locally;
    for (size_t sweep = 0; changed && sweep < MAX_DESCENT_SWEEPS; sweep++) {
        changed = false;
        for (size_t i = 0; i < run->model->variable_count; i++) {
            const size_t label = lpmap_round_variable(run, i, run->labeling);
            changed |= label != run->labeling[i];
            run->labeling[i] = label;
        }
    }
    lpmap_offer_labeling(run, run->labeling);
}

/* A phi that is not the best may still round best, so the run borrows it. */
static void show(lpmap_run *run, annealing *state, wide_sum bound, bool rounds) {
    if (sum_difference(bound, state->shown) >= 0) {
        state->shown = bound;
        state->best = sum_value(bound);
        soft_dual_copy_to(&state->dual, run);
        if (rounds)
            round_and_descend(run);
    } else if (rounds) {
        soft_dual_exchange(&state->dual, run);
        round_and_descend(run);
        soft_dual_exchange(&state->dual, run);
    }
}

/* What "relative" refers to: the least of the bound, of its rise, and of what costs of the typical
 * size add up to. A gap that is closing makes it smaller still, so that the run sees it close. */
static double scale_of(const annealing *state, double gap) {
    const lpmap_model *model = state->dual.model;
    const double size = lesser(fabs(state->best), state->best - state->floor);
    return lesser(greater(size, model->fine_cost),
                  lesser((double)term_count(model) * model->typical_cost, 100 * gap));
}

/* Returns false if the last cooling gained so little that more is not worth it. */
static bool cool(annealing *state, double softness, double gap) {
    const double scale = scale_of(state, gap), noise = 4 * DBL_EPSILON * fabs(state->best);
    const double coldest = greater(LAST_TEMPERATURE * state->dual.model->fine_cost, DBL_MIN);
    const bool worthwhile = softness > LAST_SOFTNESS * scale + noise ||
                            state->best - state->best_when_warmer > LAST_GAIN * scale + noise;
    state->temperature = greater(lesser(COOLING * state->temperature, gap), coldest);
    state->settled *= SETTLED_COOLING;
    state->iterations_here = 0;
    state->best_when_warmer = state->best;
    return worthwhile && state->temperature > coldest;
}

static void iterate(lpmap_run *run, void *memory) {
    annealing *state = memory;
    const lpmap_model *model = lpmap_run_model(run);
    const double terms = (double)term_count(model);
    double gain;
    soft_bounds bounds;
    if (!climb(state, &run->work, &bounds, &gain))
        return;
    const double bound = sum_value(bounds.hard),
                 softness = sum_difference(bounds.hard, bounds.soft);
    const double noise = SOFT_PRECISION * terms * state->temperature + DBL_EPSILON * fabs(bound);
    const bool settled = fabs(gain) <= state->settled * softness + noise ||
                         ++state->iterations_here == MAX_ITERATIONS_AT_ONE_TEMPERATURE;
    show(run, state, bounds.hard, settled || lpmap_run_iteration(run) % ROUNDING_INTERVAL == 0);

    const double rise = state->best - state->floor;
    const double gap =
        run->best_energy - model->constant - state->best + DBL_EPSILON * fabs(model->constant);
    if (rise > 16 * terms * state->hottest) /* costs far above the typical ones are in play */
        heat(state, rise / 16);
    else if (settled && !cool(state, softness, greater(gap, 0)))
        lpmap_end_run(run);
}

const lpmap_solver smooth_solver = {.name = "smooth",
                                    .start = start,
                                    .iterate = iterate,
                                    .forbids_huge_costs = true,
                                    .hides_sweeps = true};
