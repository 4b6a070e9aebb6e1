/* Draws small models until one has the property that an exercise asks for. */
#include <lpmap/history.h>
#include <lpmap/solver.h>

#include "base/error.h"
#include "base/random.h"
#include "model/builder.h"
#include "verify/teach/exercise.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DRAWS = 100000, LARGEST_NUMBER = 20 };
#define MARGIN 0.01 /* far over rounding, and far under any difference of simple fractions */

typedef struct draft {
    size_t nodes, labels[MOST_NODES];
    size_t edge_count, edges[MOST_EDGES][2];
    double unary[MOST_NODES][MOST_LABELS], pairwise[MOST_EDGES][MOST_LABELS * MOST_LABELS];
    const size_t *triplet; /* whose edges become one table, or NULL */
    const size_t *fixed;   /* a variable and its label, or NULL */
} draft;

int denominator_of(double number) {
    for (int denominator = 1; denominator <= LARGEST_DENOMINATOR; denominator++)
        if (fabs(number * denominator - round(number * denominator)) < 1e-9)
            return denominator;
    return 0;
}

bool next_in_order(const lpmap_model *model, size_t *labels) {
    for (size_t i = model->variable_count; i-- > 0; labels[i] = 0)
        if (++labels[i] < label_count(model, i))
            return true;
    return false;
}

/* ---- Drawing ---- */

static void join_all_but(draft *plan, size_t missing) {
    for (size_t i = 0, number = 0; i < plan->nodes; i++)
        for (size_t j = i + 1; j < plan->nodes; j++)
            if (number++ != missing) {
                plan->edges[plan->edge_count][0] = i;
                plan->edges[plan->edge_count++][1] = j;
            }
}

/* Every row and every column gets a 0, so the zeros are arc consistent. */
static void draw_consistent_edge(double *costs, size_t rows, size_t columns, rng *random) {
    const double other = (double)(2 + 2 * random_below(random, 3));
    const size_t row = random_below(random, rows), column = random_below(random, columns),
                 turn = random_below(random, 2);
    for (size_t k = 0; k < rows * columns; k++)
        costs[k] = other;
    for (size_t k = 0; k < max_size(rows, columns); k++)
        costs[(row + k) % rows * columns +
              (column + (turn ? k : MOST_LABELS * columns - k)) % columns] = 0;
}

static draft draw(lpmap_exercise_kind kind, rng *random) {
    const bool is_stall = kind == LPMAP_EXERCISE_STALL;
    draft plan = {.nodes = kind <= LPMAP_EXERCISE_LOOSE ? 3 : 4};
    join_all_but(&plan, plan.nodes == 4 ? random_below(random, MOST_EDGES) : LPMAP_NONE);
    for (size_t i = 0; i < plan.nodes; i++) {
        plan.labels[i] = is_stall ? 2 + random_chance(random, 0.7) : 2;
        if (!is_stall)
            plan.unary[i][random_below(random, 2)] = (double)random_below(random, 3);
    }
    for (size_t e = 0; e < plan.edge_count; e++) {
        const size_t dear = random_below(random, 2); /* to agree, or to differ */
        for (size_t k = 0; k < 4; k++)
            plan.pairwise[e][k] =
                (double)random_below(random, 3) +
                ((k == 1 || k == 2) == dear ? (double)(1 + random_below(random, 4)) : 0);
        if (is_stall)
            draw_consistent_edge(plan.pairwise[e], plan.labels[plan.edges[e][0]],
                                 plan.labels[plan.edges[e][1]], random);
    }
    return plan;
}

/* ---- Solving ---- */

static size_t place_in(const size_t *triplet, size_t variable) {
    for (size_t k = 0; triplet && k < 3; k++)
        if (triplet[k] == variable)
            return k;
    return LPMAP_NONE;
}

static lpmap_status add_edge(lpmap_builder *builder, const draft *plan, size_t edge,
                             lpmap_error *error) {
    const size_t first = place_in(plan->triplet, plan->edges[edge][0]),
                 second = place_in(plan->triplet, plan->edges[edge][1]);
    if (first == LPMAP_NONE || second == LPMAP_NONE)
        return lpmap_builder_add_costs(builder, 2, plan->edges[edge], plan->pairwise[edge], error);
    double costs[8];
    for (size_t k = 0; k < 8; k++)
        costs[k] = plan->pairwise[edge][2 * (k >> (2 - first) & 1) + (k >> (2 - second) & 1)];
    return lpmap_builder_add_costs(builder, 3, plan->triplet, costs, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    const draft *plan = context;
    for (size_t i = 0; i < plan->nodes; i++) {
        TRY(lpmap_builder_add_variables(builder, 1, plan->labels[i], error));
        TRY(lpmap_builder_add_costs(builder, 1, &i, plan->unary[i], error));
    }
    for (size_t e = 0; e < plan->edge_count; e++)
        TRY(add_edge(builder, plan, e, error));
    return plan->fixed ? lpmap_builder_fix(builder, plan->fixed[0], plan->fixed[1], error)
                       : LPMAP_OK;
}

static void free_solved(solved_model *self) {
    lpmap_lp_solution_free(&self->lp);
    lpmap_model_free(self->model);
    *self = (solved_model){0};
}

/* From no starting point the simplex ends at a vertex, whose numbers have few digits. */
static lpmap_status solve(draft plan, solved_model *result, lpmap_error *error) {
    free_solved(result);
    TRY(build_model(fill, &plan, &result->model, error));
    return lpmap_solve_lp(result->model, &(lpmap_lp_options){.cold = true}, &result->lp, error);
}

static bool suits_paper(const solved_model *self, int largest_denominator) {
    if (self->lp.status != LPMAP_LP_OPTIMAL || !self->lp.phi ||
        denominator_of(self->lp.optimum) == 0)
        return false;
    for (size_t k = 0; k < self->model->phi_size; k++) {
        const int denominator = denominator_of(self->lp.phi[k]);
        if (denominator == 0 || largest_denominator % denominator != 0 ||
            fabs(self->lp.phi[k]) > LARGEST_NUMBER)
            return false;
    }
    for (size_t k = 0; k < self->lp.mu_count; k++)
        if (denominator_of(self->lp.mu[k].weight) == 0)
            return false;
    return true;
}

/* Finds MAP by enumeration, and returns whether one labeling alone has it. */
static bool enumerate(lpmap_exercise *self) {
    const lpmap_model *model = self->whole.model;
    size_t labels[MOST_NODES] = {0}, ties = 0;
    self->map = INFINITY;
    do {
        const double energy = lpmap_energy(model, labels);
        ties = energy < self->map ? 1 : ties + (energy == self->map);
        for (size_t i = 0; energy < self->map && i < model->variable_count; i++)
            self->labeling[i] = labels[i];
        self->map = fmin(self->map, energy);
    } while (next_in_order(model, labels));
    return ties == 1;
}

/* ---- The properties ---- */

static lpmap_status try_stalling(const lpmap_exercise *self, bool *holds, lpmap_error *error) {
    *holds = self->whole.lp.optimum > MARGIN;
    for (const char *const *name = (const char *const[]){"trws", "mplp", "diffusion", NULL};
         *name && *holds; name++) {
        lpmap_solution found;
        TRY(lpmap_solve(self->whole.model, lpmap_solver_named(*name), NULL, &found, error));
        *holds = found.bound < MARGIN / 2;
        lpmap_solution_free(&found);
    }
    return LPMAP_OK;
}

/* The graph lacks one edge, and each of its ends makes a triplet with the two other variables. */
static lpmap_status try_triplets(lpmap_exercise *self, draft plan, bool *holds,
                                 lpmap_error *error) {
    size_t count = 0;
    for (size_t end = 0; end < MOST_NODES; end++) {
        if (self->whole.model->first_link[end + 1] - self->whole.model->first_link[end] == 3 ||
            count == 2)
            continue;
        for (size_t i = 0, k = 0; i < MOST_NODES; i++)
            if (i != end)
                self->triplets[count][k++] = i;
        plan.triplet = self->triplets[count];
        TRY(solve(plan, &self->steps[count++], error));
    }
    self->closing = self->steps[1].lp.optimum > self->steps[0].lp.optimum;
    const solved_model *better = &self->steps[self->closing], *worse = &self->steps[!self->closing];
    *holds = suits_paper(better, 1) && better->lp.optimum > self->map - MARGIN &&
             suits_paper(worse, 2) && worse->lp.optimum < self->map - MARGIN;
    return LPMAP_OK;
}

static lpmap_status try_branching(lpmap_exercise *self, draft plan, rng *random, bool *holds,
                                  lpmap_error *error) {
    self->variable = random_below(random, plan.nodes);
    *holds = true;
    for (size_t label = 0; label < 2 && *holds; label++) {
        plan.fixed = (size_t[]){self->variable, label};
        TRY(solve(plan, &self->steps[label], error));
        *holds = suits_paper(&self->steps[label], 1) &&
                 self->steps[label].lp.optimum > self->map - MARGIN;
    }
    return LPMAP_OK;
}

static lpmap_status try_one(lpmap_exercise *self, rng *random, bool *holds, lpmap_error *error) {
    const lpmap_exercise_kind kind = self->kind;
    const draft plan = draw(kind, random);
    TRY(solve(plan, &self->whole, error));
    self->bound_at_zero = 0;
    for (size_t term = 0; term < term_count(self->whole.model); term++)
        self->bound_at_zero += lpmap_reparametrize(self->whole.model, NULL, term, NULL);
    const bool is_unique = enumerate(self), is_loose = self->whole.lp.optimum < self->map - MARGIN;
    *holds =
        suits_paper(&self->whole, kind == LPMAP_EXERCISE_TIGHT ? 1 : 2) &&
        self->bound_at_zero < self->whole.lp.optimum - MARGIN &&
        (kind == LPMAP_EXERCISE_STALL || (is_unique && is_loose == (kind != LPMAP_EXERCISE_TIGHT)));
    if (kind == LPMAP_EXERCISE_TIGHT)
        *holds = *holds && self->whole.lp.integral;
    if (!*holds || kind <= LPMAP_EXERCISE_LOOSE)
        return LPMAP_OK;
    if (kind == LPMAP_EXERCISE_STALL)
        return try_stalling(self, holds, error);
    return kind == LPMAP_EXERCISE_TIGHTENING ? try_triplets(self, plan, holds, error)
                                             : try_branching(self, plan, random, holds, error);
}

static lpmap_status search(lpmap_exercise *self, lpmap_error *error) {
    rng random = {scramble(self->seed) + self->kind};
    bool holds = false;
    for (size_t draws = 0; draws < MOST_DRAWS && !holds; draws++)
        TRY(try_one(self, &random, &holds, error));
    return holds ? LPMAP_OK
                 : FAIL(error, LPMAP_ERROR_LIMIT, "none of %d models had the property", MOST_DRAWS);
}

lpmap_status lpmap_make_exercise(lpmap_exercise_kind kind, uint64_t seed, lpmap_exercise **exercise,
                                 lpmap_error *error) {
    *exercise = NULL;
    if ((unsigned)kind > LPMAP_EXERCISE_BRANCHING)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no kind of exercise %u", (unsigned)kind);
    lpmap_exercise *made = allocate(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->kind = kind;
    made->seed = seed;
    const lpmap_status status = search(made, error);
    if (status == LPMAP_OK)
        *exercise = made;
    else
        lpmap_exercise_free(made);
    return status;
}

void lpmap_exercise_free(lpmap_exercise *exercise) {
    if (!exercise)
        return;
    free_solved(&exercise->whole);
    free_solved(&exercise->steps[0]);
    free_solved(&exercise->steps[1]);
    free(exercise);
}

lpmap_exercise_facts lpmap_facts_of(const lpmap_exercise *exercise) {
    const size_t *triplet = exercise->triplets[exercise->closing];
    const double lp = exercise->whole.lp.optimum, denominator = denominator_of(lp);
    return (lpmap_exercise_facts){
        exercise->whole.model, exercise->bound_at_zero, round(lp * denominator) / denominator,
        exercise->map,         exercise->labeling,      {triplet[0], triplet[1], triplet[2]},
        exercise->variable};
}
