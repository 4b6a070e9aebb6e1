/* A warm start may change how fast the LP is solved, never its answer. */
#include "support/support.h"

#include "base/random.h"
#include "model/slack.h"

static lpmap_lp_solution solved(const lpmap_model *model, lpmap_lp_options options) {
    lpmap_lp_solution lp;
    assert_ok(lpmap_solve_lp(model, &options, &lp, &test_error));
    assert_string_equal(lp.reason, "");
    return lp;
}

/* mu's objective, after checking its order and every row, through the public accessors alone. */
static double checked_objective(const lpmap_model *model, const lpmap_lp_solution *lp) {
    const size_t variables = lpmap_variable_count(model);
    double *miss = calloc(lpmap_phi_size(model) + variables + 1, sizeof *miss);
    double *node_sum = miss + lpmap_phi_size(model), objective = lpmap_constant(model);
    for (const lpmap_weight *at = lp->mu; at < lp->mu + lp->mu_count; at++) {
        assert_true(at->weight > 0);
        assert_true(at == lp->mu || at[-1].term < at->term ||
                    (at[-1].term == at->term && at[-1].entry < at->entry));
        if (at->term < variables) {
            node_sum[at->term] += at->weight;
            objective += at->weight * lpmap_unary_costs(model, at->term)[at->entry];
            for (size_t k = 0; k < lpmap_degree(model, at->term); k++)
                miss[lpmap_variable_link(model, at->term, k)->offset + at->entry] -= at->weight;
            continue;
        }
        const size_t factor = at->term - variables;
        size_t labels[LPMAP_MAX_ARITY], rest = at->entry;
        for (size_t k = lpmap_factor_arity(model, factor); k-- > 0;) {
            const lpmap_link *link = lpmap_factor_link(model, factor, k);
            labels[k] = rest % lpmap_label_count(model, link->variable);
            rest /= lpmap_label_count(model, link->variable);
            miss[link->offset + labels[k]] += at->weight;
        }
        objective += at->weight * lpmap_factor_cost(model, factor, labels);
    }
    for (size_t k = 0; k < lpmap_phi_size(model) + variables; k++)
        assert_near(miss[k], k >= lpmap_phi_size(model), 1e-9);
    free(miss);
    return objective;
}

static bool proves_infeasible(const lpmap_model *model, const double *phi) {
    double magnitude;
    return naive_bound(model, phi) >
           lpmap_constant(model) + model_energy_ceiling(model, &magnitude);
}

/* As `verify` asks of the LP's labeling, before it takes its energy for MAP. */
static bool has_zero_slack(const lpmap_model *model, const lpmap_lp_solution *lp) {
    slacks view;
    assert_ok(slacks_init(&view, model, lp->phi, 0, &test_error));
    const bool proved = slacks_prove_optimal(&view, lp->labeling);
    slacks_free(&view);
    return proved;
}

/* Returns false if an optimum needed the whole LP. */
static bool agrees_with_cold(const lpmap_model *model, const lpmap_lp_solution *cold,
                             lpmap_lp_options options) {
    lpmap_lp_solution warm = solved(model, options);
    const lpmap_summary summary = lpmap_summarize(model);
    assert_int_equal(warm.status, cold->status);
    assert_int_equal(warm.columns, cold->columns);
    if (warm.status == LPMAP_LP_OPTIMAL) {
        const double tolerance = 1e-11 * (fabs(cold->optimum) + 100 * summary.typical_cost);
        assert_near(warm.optimum, cold->optimum, tolerance);
        assert_near(warm.lower, cold->optimum, tolerance);
        assert_near(naive_bound(model, warm.phi), cold->optimum, tolerance);
        assert_near(checked_objective(model, &warm), cold->optimum, tolerance);
        assert_true(warm.integral || !summary.forest);
        if (warm.integral)
            assert_true(has_zero_slack(model, &warm) || !has_zero_slack(model, cold));
        if (warm.integral || summary.submodular)
            assert_near(naive_energy(model, warm.labeling), cold->optimum, tolerance);
    } else if (cold->phi) {
        assert_true(proves_infeasible(model, warm.phi));
    }
    const bool was_warm = warm.status == LPMAP_LP_INFEASIBLE ||
                          strcmp(warm.route, "restricted") == 0 ||
                          strcmp(warm.route, "closed-gap") == 0 || strcmp(warm.route, "flow") == 0;
    lpmap_lp_solution_free(&warm);
    return was_warm;
}

enum { ZERO, NOISE, HUGE_NOISE, NOT_NUMBERS, OPTIMAL, START_KINDS };

static double *start_of_kind(const lpmap_model *model, const lpmap_lp_solution *cold, int kind,
                             rng *random) {
    static const double broken[] = {NAN, INFINITY, -INFINITY, 1e308, 0, 1};
    const double typical = lpmap_summarize(model).typical_cost;
    double *phi = calloc(lpmap_phi_size(model) + 1, sizeof *phi);
    for (size_t k = 0; k < lpmap_phi_size(model); k++) {
        const double noise = typical * (2 * random_unit(random) - 1);
        phi[k] = kind == NOISE                  ? 3 * noise
                 : kind == HUGE_NOISE           ? 1e15 * noise
                 : kind == NOT_NUMBERS          ? broken[random_below(random, COUNT_OF(broken))]
                 : kind == OPTIMAL && cold->phi ? cold->phi[k]
                                                : 0;
    }
    return phi;
}

/* Returns how many of its starts spared GLPK the whole LP. */
static size_t try_every_start(const lpmap_model *model, rng *random) {
    lpmap_lp_solution cold = solved(model, (lpmap_lp_options){.cold = true});
    size_t warm = 0;
    agrees_with_cold(model, &cold, (lpmap_lp_options){0});
    for (int kind = 0; kind < START_KINDS; kind++) {
        double *phi = start_of_kind(model, &cold, kind, random);
        warm += agrees_with_cold(model, &cold, (lpmap_lp_options){.warm_start = phi});
        free(phi);
    }
    lpmap_lp_solution_free(&cold);
    return warm;
}

TEST(any_start_gives_the_cold_answer_on_small_models_of_every_kind) {
    rng random = {1};
    size_t warm = 0;
    const size_t cases = case_count(200);
    for (size_t index = 0; index < cases; index++) {
        lpmap_model *model = seeded_case(11, index);
        warm += try_every_start(model, &random);
        lpmap_model_free(model);
    }
    assert_true(warm > cases * START_KINDS * 9 / 10);
}

typedef struct flavour {
    size_t variables, labels, arity, factors;
    double forbidden; /* the chance of an entry */
    bool ties, mixed_scales;
} flavour;

static void add_random_costs(lpmap_builder *builder, flavour kind, size_t arity,
                             const size_t *scope, rng *random) {
    double costs[256];
    const double scale = kind.mixed_scales ? pow(10, (double)random_below(random, 13) - 6) : 1;
    for (size_t k = 0; k < (size_t)pow((double)kind.labels, (double)arity); k++) {
        costs[k] =
            scale * (kind.ties ? (double)random_below(random, 3) : 2 * random_unit(random) - 1);
        if (random_unit(random) < (arity > 1 ? kind.forbidden : kind.forbidden / 4))
            costs[k] = INFINITY;
    }
    assert_ok(lpmap_builder_add_costs(builder, arity, scope, costs, &test_error));
}

static lpmap_model *random_model(flavour kind, rng *random) {
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, kind.variables, kind.labels, &test_error));
    for (size_t i = 0; i < kind.variables; i++)
        add_random_costs(builder, kind, 1, &i, random);
    for (size_t f = 0; f < kind.factors; f++) {
        size_t scope[4] = {random_below(random, kind.variables)};
        const size_t arity = 2 + random_below(random, kind.arity - 1);
        for (size_t k = 1; k < arity; k++)
            scope[k] = (scope[k - 1] + 1 + random_below(random, 4)) % kind.variables;
        add_random_costs(builder, kind, arity, scope, random);
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

TEST(any_start_gives_the_cold_answer_where_pieces_are_large) {
    rng random = {2};
    size_t warm = 0;
    const size_t cases = case_count(300) / 25;
    for (size_t index = 0; index < cases; index++) {
        const flavour kind = {.variables = 30,
                              .labels = 3 + (index % 7 == 2),
                              .arity = 2 + index % 2,
                              .factors = 110 - 40 * (index % 2),
                              .forbidden = 0.15 * (double)(index / 2 % 3),
                              .ties = index / 6 % 2,
                              .mixed_scales = index % 5 == 4};
        lpmap_model *model = random_model(kind, &random);
        warm += try_every_start(model, &random);
        lpmap_model_free(model);
    }
    assert_true(warm >= cases * START_KINDS * 3 / 4);
}

TEST(a_flow_gives_the_cold_answer_on_binary_models) {
    rng random = {3};
    size_t flows = 0;
    const size_t cases = case_count(120);
    for (size_t index = 0; index < cases; index++) {
        const flavour kind = {.variables = 50,
                              .labels = 2,
                              .arity = 2,
                              .factors = 40 + 30 * (index % 4),
                              .forbidden = 0.03 * (double)(index % 3),
                              .ties = index / 4 % 2,
                              .mixed_scales = index % 5 == 4};
        lpmap_model *model = random_model(kind, &random);
        lpmap_lp_solution cold = solved(model, (lpmap_lp_options){.cold = true});
        lpmap_lp_solution flow = solved(model, (lpmap_lp_options){0});
        agrees_with_cold(model, &cold, (lpmap_lp_options){0});
        flows += strcmp(flow.route, "flow") == 0;
        for (size_t k = 0; k < flow.mu_count; k++)
            assert_true(flow.mu[k].weight == 0.5 || flow.mu[k].weight == 1);
        lpmap_lp_solution_free(&cold);
        lpmap_lp_solution_free(&flow);
        lpmap_model_free(model);
    }
    assert_true(flows > cases * 3 / 4);
}

/* A grid with its pieces large, in which an entry is `huge` by a chance of a quarter. */
static lpmap_model *grid_with_huge_costs(double huge, double offset) {
    lpmap_model *grid = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_DENSE, 9, 4, 1), *model;
    lpmap_builder *builder;
    rng random = {4};
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, 81, 4, &test_error));
    for (size_t f = 0; f < lpmap_factor_count(grid); f++) {
        double costs[16];
        for (size_t k = 0; k < 16; k++)
            costs[k] = (f == 0 ? offset : 0) +
                       (random_chance(&random, 0.25) ? huge : (double)random_below(&random, 1024));
        assert_ok(
            lpmap_builder_add_costs(builder, 2, lpmap_factor_scope(grid, f), costs, &test_error));
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    lpmap_model_free(grid);
    return model;
}

static double restricted_optimum(double huge, double offset) {
    lpmap_model *model = grid_with_huge_costs(huge, offset);
    lpmap_lp_solution lp = solved(model, (lpmap_lp_options){0});
    assert_string_equal(lp.route, "restricted");
    lpmap_lp_solution_free(&lp);
    lpmap_model_free(model);
    return lp.optimum;
}

TEST(unused_huge_costs_and_offsets_do_not_need_the_whole_lp) {
    const double forbidden = restricted_optimum(INFINITY, 0);
    assert_near(restricted_optimum(1e9, 0), forbidden, 1e-9);
    assert_near(restricted_optimum(1e30, 0), forbidden, 1e-9);
    assert_near(restricted_optimum(INFINITY, 0x1p40) - 0x1p40, forbidden, 0x1p-11);
}

/* A chain of equal variables, two of which differ, makes each mu a half. But of three of them,
 * exactly one is 1. */
TEST(an_empty_polytope_is_proved_empty_from_any_start) {
    lpmap_builder *builder;
    lpmap_model *model;
    const size_t variables = 90;
    static const double equal[] = {0, INFINITY, INFINITY, 0},
                        unequal[] = {INFINITY, 0, 0, INFINITY};
    static const double one_of[] = {INFINITY, 0, 0, INFINITY, 0, INFINITY, INFINITY, INFINITY};
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, variables, 2, &test_error));
    for (size_t i = 0; i + 1 < variables; i++)
        assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){i, i + 1}, equal, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){0, 5}, unequal, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 3, (size_t[]){10, 40, 70}, one_of, &test_error));
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    assert_int_equal(lpmap_summarize(model).dead_labels, 0);
    lpmap_lp_solution lp = solved(model, (lpmap_lp_options){0});
    assert_int_equal(lp.status, LPMAP_LP_INFEASIBLE);
    try_every_start(model, &(rng){5});
    lpmap_lp_solution_free(&lp);
    lpmap_model_free(model);
}

static bool count_down(void *reports_left, const lpmap_progress *progress) {
    (void)progress;
    return (*(long *)reports_left)-- > 0;
}

TEST(an_interruption_at_any_point_leaves_true_bounds) {
    const lpmap_cost_family families[] = {LPMAP_COSTS_DENSE, LPMAP_COSTS_SPIN_GLASS};
    for (size_t k = 0; k < COUNT_OF(families); k++) {
        lpmap_model *model = recipe_model(LPMAP_GRAPH_GRID, families[k], 10, k ? 2 : 5, 1);
        lpmap_lp_solution whole = solved(model, (lpmap_lp_options){0}), lp;
        for (long reports = 0;; reports += 1 + reports / 8) {
            long left = reports;
            assert_ok(lpmap_solve_lp(model, &(lpmap_lp_options){.monitor = {count_down, &left}},
                                     &lp, &test_error));
            assert_true(lp.lower <= whole.optimum + 1e-12 && whole.optimum <= lp.upper + 1e-12);
            assert_near(naive_bound(model, lp.phi), lp.lower, 1e-11);
            lpmap_lp_solution_free(&lp);
            if (lp.status != LPMAP_LP_LIMIT)
                break;
            assert_contains(lp.reason, "interrupted");
        }
        assert_near(lp.optimum, whole.optimum, 0);
        lpmap_lp_solution_free(&whole);
        lpmap_model_free(model);
    }
}

/* On a cycle of three, labels that repel can all be avoided by halves, but by no two labels. */
TEST(interchangeable_labels_need_no_piece) {
    enum { LABELS = 40 };
    static double costs[LABELS * LABELS];
    for (size_t a = 0; a < LABELS; a++)
        costs[a * LABELS + a] = 1;
    for (size_t tilted = 0; tilted < 2; tilted++) {
        lpmap_builder *builder;
        lpmap_model *model;
        double unary[LABELS];
        for (size_t a = 0; a < LABELS; a++)
            unary[a] = a < 2 ? 0.25 * (double)(tilted * a) : 5;
        assert_ok(lpmap_builder_new(&builder, &test_error));
        assert_ok(lpmap_builder_add_variables(builder, 3, LABELS, &test_error));
        for (size_t i = 0; i < 3; i++) {
            assert_ok(lpmap_builder_add_costs(builder, 1, &i, unary, &test_error));
            assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){i, (i + 1) % 3}, costs,
                                              &test_error));
        }
        assert_ok(lpmap_builder_finish(builder, &model, &test_error));
        lpmap_lp_solution lp = solved(model, (lpmap_lp_options){0});
        assert_near(checked_objective(model, &lp), 0.375 * (double)tilted, 1e-12);
        assert_false(lp.integral);
        if (!tilted)
            assert_string_equal(lp.route, "closed-gap");
        lpmap_lp_solution_free(&lp);
        lpmap_model_free(model);
    }
}

RUN_TESTS(T(interchangeable_labels_need_no_piece),
          T(unused_huge_costs_and_offsets_do_not_need_the_whole_lp),
          T(an_empty_polytope_is_proved_empty_from_any_start),
          T(an_interruption_at_any_point_leaves_true_bounds),
          T(any_start_gives_the_cold_answer_on_small_models_of_every_kind),
          T(any_start_gives_the_cold_answer_where_pieces_are_large),
          T(a_flow_gives_the_cold_answer_on_binary_models))
