/* A warm start may change how fast the LP is solved, never its answer. */
#include "support/support.h"

#include "model/random.h"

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
        if (warm.integral || summary.submodular)
            assert_near(naive_energy(model, warm.labeling), cold->optimum, tolerance);
    } else if (cold->phi) {
        assert_true(naive_bound(model, warm.phi) > naive_magnitude(model) / 1024);
    }
    const bool was_warm = warm.status == LPMAP_LP_INFEASIBLE ||
                          strcmp(warm.route, "restricted") == 0 || strcmp(warm.route, "flow") == 0;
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
    const size_t cases = case_count(300);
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
    const size_t cases = case_count(600) / 25;
    for (size_t index = 0; index < cases; index++) {
        const flavour kind = {.variables = 30,
                              .labels = 3 + index / 12 % 2,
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

RUN_TESTS(T(any_start_gives_the_cold_answer_on_small_models_of_every_kind),
          T(any_start_gives_the_cold_answer_where_pieces_are_large),
          T(a_flow_gives_the_cold_answer_on_binary_models))
