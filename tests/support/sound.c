#include "sound.h"

#include <math.h>
#include <stdlib.h>

uint64_t test_seed(void) {
    const char *asked = getenv("LPMAP_TEST_SEED");
    return asked ? strtoull(asked, NULL, 10) : 1;
}

double least_value(const double *values, size_t count) {
    double least = INFINITY;
    for (size_t k = 0; k < count; k++)
        least = fmin(least, values[k]);
    return least;
}

static size_t first_least(const double *values, size_t count) {
    size_t best = 0;
    for (size_t k = 1; k < count; k++)
        best = values[k] < values[best] ? k : best;
    return best;
}

/* ---- Steps on a variable ---- */

static void distribute_equally(lpmap_run *run, size_t variable, double weight) {
    double weights[MOST_LINKS];
    for (size_t k = 0; k < MOST_LINKS; k++)
        weights[k] = weight;
    lpmap_distribute(run, variable, weights);
}

static void diffuse(lpmap_run *run, size_t variable, double total, double extra_shares) {
    const double shares = (double)lpmap_degree(lpmap_run_model(run), variable) + extra_shares;
    lpmap_collect(run, variable, NULL);
    distribute_equally(run, variable, total / fmax(1, shares));
}

/* Omega may sum to less than 1: the rest of the slack stays with the variable. */
static void half_weights(lpmap_run *run, void *state) {
    (void)state;
    for (size_t i = 0; i < lpmap_variable_count(lpmap_run_model(run)); i++)
        diffuse(run, i, 0.5, 0);
}

/* Likewise, with 1 / (degree + 1). */
static void share_for_the_node(lpmap_run *run, void *state) {
    (void)state;
    for (size_t i = 0; i < lpmap_variable_count(lpmap_run_model(run)); i++)
        diffuse(run, i, 1, 1);
}

/* Each step is monotone by itself, so any order is, even one that repeats and skips variables. */
static void random_order(lpmap_run *run, void *state) {
    (void)state;
    const size_t count = lpmap_variable_count(lpmap_run_model(run));
    uint64_t random = lpmap_run_iteration(run);
    for (size_t visit = 0; visit < count; visit++) {
        random = (random + 1) * UINT64_C(6364136223846793005);
        diffuse(run, (random >> 33) % count, 1, 0);
    }
}

/* D is concave, so a part of a step that does not lower it does not lower it either. */
static void damped(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    double message[MOST_LABELS];
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        for (size_t k = 0; k < lpmap_degree(model, i); k++) {
            lpmap_message(run, lpmap_variable_link(model, i, k), message);
            lpmap_add_phi(run, lpmap_variable_link(model, i, k), 0.3, message);
        }
        lpmap_end_step(run, "damped I", i);
        distribute_equally(run, i, 1 / fmax(1, (double)lpmap_degree(model, i)));
    }
}

/* Each factor gets 1 / degree of what the last one left: unequal weights that sum to under 1. */
static void sequential_sends(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        const size_t degree = lpmap_degree(model, i);
        lpmap_collect(run, i, NULL);
        for (size_t k = 0; k < degree; k++) {
            double weights[MOST_LINKS] = {0};
            weights[k] = 1 / (double)degree;
            lpmap_distribute(run, i, weights);
        }
    }
}

/* A labeling is owed to be good only by a solver that says so. */
void sweep_and_round_with_theta(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    size_t labeling[MOST_NODES];
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        diffuse(run, i, 1, 0);
        labeling[i] = first_least(lpmap_unary_costs(model, i), lpmap_label_count(model, i));
    }
    lpmap_offer_labeling(run, labeling);
}

/* ---- Steps on a factor ---- */

/* Each message is that of the table as it is by then, so each half is a damped step of its own. */
static void mplp_in_turn(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    double message[MOST_LABELS];
    for (size_t f = 0; f < lpmap_factor_count(model); f++) {
        const size_t arity = lpmap_factor_arity(model, f), term = lpmap_variable_count(model) + f;
        for (size_t k = 0; k < arity; k++) {
            const lpmap_link *link = lpmap_factor_link(model, f, k);
            lpmap_add_phi(run, link, -1, lpmap_node_costs(run, link->variable));
        }
        lpmap_end_step(run, "MPLP I and II", term);
        for (size_t k = 0; k < arity; k++) {
            lpmap_message(run, lpmap_factor_link(model, f, k), message);
            lpmap_add_phi(run, lpmap_factor_link(model, f, k), 1 / (double)arity, message);
        }
        lpmap_end_step(run, "MPLP III", term);
    }
}

/* Where a variable and a factor disagree, each one's favourite label becomes dearer to it. */
void subgradient_sweep(lpmap_run *run, void *state) {
    (void)state;
    const lpmap_model *model = lpmap_run_model(run);
    const double length =
        lpmap_summarize(model).typical_cost / (1 + (double)lpmap_run_iteration(run));
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        const size_t labels = lpmap_label_count(model, i);
        const size_t favourite = first_least(lpmap_node_costs(run, i), labels);
        for (size_t k = 0; k < lpmap_degree(model, i); k++) {
            double message[MOST_LABELS], direction[MOST_LABELS] = {0};
            lpmap_message(run, lpmap_variable_link(model, i, k), message);
            direction[favourite] += 1;
            direction[first_least(message, labels)] -= 1;
            lpmap_add_phi(run, lpmap_variable_link(model, i, k), length, direction);
        }
        lpmap_end_step(run, "subgradient", i);
    }
}

/* ---- The collection ---- */

#define ANY_MODEL (LPMAP_TWIST_FORBIDDEN | LPMAP_TWIST_HIGHER_ORDER)
#define OWN_DIFFUSION(...)                                                                         \
    .start = own_diffusion_start, .iterate = own_diffusion_sweep,                                  \
    .parameters = &(const own_style) {                                                             \
        .bound_factor = 1, __VA_ARGS__                                                             \
    }

const sound_solver sound_solvers[] = {
    {{"damped", .iterate = damped}, ANY_MODEL, "diffusion"},
    {{"half-weights", .iterate = half_weights}, ANY_MODEL, "diffusion"},
    {{"share-for-the-node", .iterate = share_for_the_node}, ANY_MODEL, "diffusion"},
    {{"sequential-sends", .iterate = sequential_sends}, ANY_MODEL, "diffusion"},
    {{"random-order", .iterate = random_order}, ANY_MODEL, "diffusion"},
    {{"mplp-in-turn", .iterate = mplp_in_turn}, ANY_MODEL, "mplp"},
    {{"subgradient", {.not_monotone = true}, .iterate = subgradient_sweep}, ANY_MODEL, "diffusion"},
    {{"rounds-with-theta", .iterate = sweep_and_round_with_theta}, ANY_MODEL, NULL},
    {{"single-precision", {.precision = 1e-6}, OWN_DIFFUSION(.in_floats = true, .shows_phi = true)},
     0,
     NULL},
    {{"bounds-only", OWN_DIFFUSION(.shows_phi = false)}, 0, NULL},
    {{"float-bounds-only", {.precision = 1e-6}, OWN_DIFFUSION(.in_floats = true)}, 0, NULL},
};

const size_t sound_solver_count = sizeof sound_solvers / sizeof *sound_solvers;
