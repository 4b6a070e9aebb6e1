/* The model families. */
#include "support/support.h"

static lpmap_summary summary_of(lpmap_graph_family graph, lpmap_cost_family costs, size_t size,
                                size_t labels) {
    lpmap_model *model = recipe_model(graph, costs, size, labels, 7);
    const lpmap_summary summary = lpmap_summarize(model);
    lpmap_model_free(model);
    return summary;
}

TEST(graphs_have_their_shapes) {
    assert_true(summary_of(LPMAP_GRAPH_CHAIN, LPMAP_COSTS_DENSE, 9, 0).chain);
    const lpmap_summary tree = summary_of(LPMAP_GRAPH_TREE, LPMAP_COSTS_DENSE, 30, 0);
    assert_true(tree.forest && !tree.chain && tree.factors == 29);
    assert_int_equal(summary_of(LPMAP_GRAPH_GRID, LPMAP_COSTS_DENSE, 5, 0).factors, 40);
    assert_int_equal(summary_of(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_DENSE, 9, 0).factors, 36);
    assert_in_range(summary_of(LPMAP_GRAPH_RANDOM, LPMAP_COSTS_DENSE, 100, 0).factors, 1350, 1620);
}

static double edge_cost(lpmap_cost_family costs, size_t a, size_t b) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_CHAIN, costs, 2, 0, 1);
    const double cost = lpmap_factor_cost(model, 0, (size_t[]){a, b});
    lpmap_model_free(model);
    return cost;
}

TEST(costs_have_their_forms) {
    assert_near(edge_cost(LPMAP_COSTS_POTTS, 0, 2), 1, 0);
    assert_near(edge_cost(LPMAP_COSTS_POTTS, 1, 1), 0, 0);
    assert_near(edge_cost(LPMAP_COSTS_TRUNCATED_LINEAR, 2, 1), 1, 0);
    assert_near(edge_cost(LPMAP_COSTS_TRUNCATED_QUADRATIC, 0, 2), 2, 0);
    assert_near(edge_cost(LPMAP_COSTS_SPIN_GLASS, 0, 1), -edge_cost(LPMAP_COSTS_SPIN_GLASS, 1, 1),
                0);
    assert_int_equal(summary_of(LPMAP_GRAPH_GRID, LPMAP_COSTS_POTTS, 5, 4).tables, 1);
    assert_true(summary_of(LPMAP_GRAPH_GRID, LPMAP_COSTS_ISING, 5, 0).submodular);
    assert_true(summary_of(LPMAP_GRAPH_GRID, LPMAP_COSTS_SUBMODULAR, 5, 9).submodular);
    assert_false(summary_of(LPMAP_GRAPH_GRID, LPMAP_COSTS_SPIN_GLASS, 5, 0).submodular);
}

TEST(a_seed_fixes_the_model) {
    lpmap_model *models[] = {recipe_model(LPMAP_GRAPH_RANDOM, LPMAP_COSTS_DENSE, 8, 3, 5),
                             recipe_model(LPMAP_GRAPH_RANDOM, LPMAP_COSTS_DENSE, 8, 3, 5),
                             recipe_model(LPMAP_GRAPH_RANDOM, LPMAP_COSTS_DENSE, 8, 3, 6)};
    assert_same_model(models[0], models[1]);
    assert_true(lpmap_unary_costs(models[0], 0)[0] != lpmap_unary_costs(models[2], 0)[0]);
    for (size_t k = 0; k < 3; k++)
        lpmap_model_free(models[k]);
}

TEST(a_square_with_a_diagonal_has_one_hamiltonian_cycle) {
    lpmap_edge edges[] = {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}, {1, 1}};
    lpmap_model *model;
    assert_ok(
        lpmap_generate_hamiltonian(&(lpmap_graph){4, COUNT_OF(edges), edges}, &model, &test_error));
    size_t finite = 0;
    for (size_t x = 0; x < 256; x++)
        finite += lpmap_energy(model, (size_t[]){x & 3, x >> 2 & 3, x >> 4 & 3, x >> 6}) == 0;
    assert_int_equal(finite, 4 * 2); /* starts times directions */
    lpmap_model_free(model);
}

TEST(impossible_recipes_are_refused) {
    lpmap_model *model;
    lpmap_recipe recipe = lpmap_recipe_defaults();
    recipe.rows = recipe.columns = (size_t)1 << 32;
    assert_refused(lpmap_generate(&recipe, &model, &test_error), LPMAP_ERROR_LIMIT, "variables");
    recipe.costs = LPMAP_COSTS_ISING;
    recipe.labels = 3;
    assert_refused(lpmap_generate(&recipe, &model, &test_error), LPMAP_ERROR_INPUT, "2 labels");
    assert_refused(lpmap_generate_frustrated_cycle(2, &model, &test_error), LPMAP_ERROR_INPUT,
                   "3 nodes");
}

/* The twists that can be seen in the model itself. */
static unsigned visible_twists(const lpmap_model *model) {
    const lpmap_summary summary = lpmap_summarize(model);
    unsigned seen = (summary.min_labels == 1 ? LPMAP_TWIST_ONE_LABEL : 0) |
                    (summary.min_labels < summary.max_labels ? LPMAP_TWIST_UNEQUAL_LABELS : 0) |
                    (summary.max_degree >= 6 ? LPMAP_TWIST_HIGH_DEGREE : 0) |
                    (summary.max_labels >= 15 ? LPMAP_TWIST_VECTOR_WIDTHS : 0) |
                    (summary.forbidden_entries ? LPMAP_TWIST_FORBIDDEN : 0) |
                    (summary.max_arity > 2 ? LPMAP_TWIST_HIGHER_ORDER : 0) |
                    (naive_magnitude(model) > 1e6 ? LPMAP_TWIST_MIXED_SCALES : 0);
    for (size_t i = 0; i < summary.variables; i++) {
        const double *costs = lpmap_unary_costs(model, i);
        seen |= (lpmap_degree(model, i) == 0 ? LPMAP_TWIST_ISOLATED : 0) |
                (costs[0] < 0 ? LPMAP_TWIST_NEGATIVE : 0) |
                (lpmap_label_count(model, i) > 1 && costs[0] == costs[1] && costs[0] != 0 &&
                         isfinite(costs[0])
                     ? LPMAP_TWIST_TIES
                     : 0);
    }
    return seen;
}

TEST(a_hundred_cases_have_every_allowed_twist_and_no_other) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        const unsigned allowed = seed % 2 ? LPMAP_TWISTS_ALL : LPMAP_TWISTS_FINITE_PAIRWISE;
        unsigned seen = 0;
        for (size_t index = 0; index < 100; index++) {
            lpmap_model *model;
            assert_ok(lpmap_generate_case(seed, index, allowed, &model, NULL, &test_error));
            seen |= visible_twists(model);
            lpmap_model_free(model);
        }
        assert_int_equal(seen, allowed);
    }
}

RUN_TESTS(T(graphs_have_their_shapes), T(costs_have_their_forms), T(a_seed_fixes_the_model),
          T(a_square_with_a_diagonal_has_one_hamiltonian_cycle), T(impossible_recipes_are_refused),
          T(a_hundred_cases_have_every_allowed_twist_and_no_other))
