/* Models for tests, and the obvious way to evaluate them. */
#include "support.h"

size_t case_count(size_t usual) {
    const char *asked = getenv("LPMAP_TEST_CASES");
    return asked ? strtoul(asked, NULL, 10) : usual;
}

lpmap_model *model_from_costs(const char *uai_text) {
    lpmap_model *model;
    assert_ok(lpmap_read_model(put_file("costs.uai", uai_text),
                               &(lpmap_read_options){.values = LPMAP_VALUES_COST}, &model, NULL,
                               &test_error));
    return model;
}

lpmap_model *model_from_file(const char *path) {
    lpmap_model *model;
    assert_ok(lpmap_read_model(path, NULL, &model, NULL, &test_error));
    return model;
}

lpmap_model *seeded_case(uint64_t seed, size_t index) {
    lpmap_model *model;
    assert_ok(lpmap_generate_case(seed, index, LPMAP_TWISTS_ALL, &model, NULL, &test_error));
    return model;
}

lpmap_model *recipe_model(lpmap_graph_family graph, lpmap_cost_family costs, size_t size,
                          size_t labels, uint64_t seed) {
    lpmap_recipe recipe = lpmap_recipe_defaults();
    recipe.graph = graph;
    recipe.costs = costs;
    recipe.nodes = recipe.rows = recipe.columns = size;
    recipe.labels = labels;
    recipe.seed = seed;
    lpmap_model *model;
    assert_ok(lpmap_generate(&recipe, &model, &test_error));
    return model;
}

/* Counts through the labels of `scope`, or of all variables if it is NULL. */
static bool next_labels(const lpmap_model *model, size_t count, const size_t *scope,
                        size_t *labels) {
    while (count-- > 0) {
        if (++labels[count] < lpmap_label_count(model, scope ? scope[count] : count))
            return true;
        labels[count] = 0;
    }
    return false;
}

static void assert_same_bits(double a, double b) {
    assert_memory_equal(&a, &b, sizeof a);
}

void assert_same_model(const lpmap_model *a, const lpmap_model *b) {
    assert_int_equal(lpmap_variable_count(a), lpmap_variable_count(b));
    assert_int_equal(lpmap_factor_count(a), lpmap_factor_count(b));
    assert_same_bits(lpmap_constant(a), lpmap_constant(b));
    for (size_t i = 0; i < lpmap_variable_count(a); i++) {
        assert_int_equal(lpmap_label_count(a, i), lpmap_label_count(b, i));
        assert_memory_equal(lpmap_unary_costs(a, i), lpmap_unary_costs(b, i),
                            lpmap_label_count(a, i) * sizeof(double));
    }
    for (size_t f = 0; f < lpmap_factor_count(a); f++) {
        const size_t arity = lpmap_factor_arity(a, f);
        size_t labels[LPMAP_MAX_ARITY] = {0};
        assert_int_equal(lpmap_find_factor(b, arity, lpmap_factor_scope(a, f)), f);
        do
            assert_same_bits(lpmap_factor_cost(a, f, labels), lpmap_factor_cost(b, f, labels));
        while (next_labels(a, arity, lpmap_factor_scope(a, f), labels));
    }
}

double naive_energy(const lpmap_model *model, const size_t *labeling) {
    long double energy = lpmap_constant(model);
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        energy += lpmap_unary_costs(model, i)[labeling[i]];
    for (size_t f = 0; f < lpmap_factor_count(model) && energy < INFINITY; f++) {
        size_t labels[LPMAP_MAX_ARITY];
        for (size_t k = 0; k < lpmap_factor_arity(model, f); k++)
            labels[k] = labeling[lpmap_factor_scope(model, f)[k]];
        const double cost = lpmap_factor_cost(model, f, labels);
        if (isinf(cost)) /* long doubles are very slow on infinities */
            return INFINITY;
        energy += cost;
    }
    return (double)energy;
}

double naive_optimum(const lpmap_model *model) {
    size_t labeling[64] = {0};
    double best = INFINITY;
    assert_true(lpmap_variable_count(model) <= COUNT_OF(labeling));
    do
        best = fmin(best, naive_energy(model, labeling));
    while (next_labels(model, lpmap_variable_count(model), NULL, labeling));
    return best;
}

static long double naive_factor_minimum(const lpmap_model *model, size_t f, const double *phi) {
    const size_t arity = lpmap_factor_arity(model, f), *scope = lpmap_factor_scope(model, f);
    size_t labels[LPMAP_MAX_ARITY] = {0};
    long double least = INFINITY;
    do {
        long double cost = lpmap_factor_cost(model, f, labels);
        for (size_t k = 0; k < arity; k++)
            cost -= lpmap_label_is_dead(model, scope[k], labels[k])
                        ? -INFINITY
                        : phi[lpmap_factor_link(model, f, k)->offset + labels[k]];
        least = fminl(least, cost);
    } while (next_labels(model, arity, scope, labels));
    return least;
}

double naive_bound(const lpmap_model *model, const double *phi) {
    long double bound = lpmap_constant(model);
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        long double least = INFINITY;
        for (size_t a = 0; a < lpmap_label_count(model, i); a++) {
            long double cost = lpmap_unary_costs(model, i)[a];
            for (size_t k = 0; k < lpmap_degree(model, i); k++)
                cost += phi[lpmap_variable_link(model, i, k)->offset + a];
            least = lpmap_label_is_dead(model, i, a) ? least : fminl(least, cost);
        }
        bound += least;
    }
    for (size_t f = 0; f < lpmap_factor_count(model); f++)
        bound += naive_factor_minimum(model, f, phi);
    return (double)bound;
}

static double add_finite(double total, double cost) {
    return isfinite(cost) ? total + fabs(cost) : total;
}

double naive_magnitude(const lpmap_model *model) {
    double total = 0;
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        for (size_t a = 0; a < lpmap_label_count(model, i); a++)
            total = add_finite(total, lpmap_unary_costs(model, i)[a]);
    for (size_t f = 0; f < lpmap_factor_count(model); f++) {
        size_t labels[LPMAP_MAX_ARITY] = {0};
        do
            total = add_finite(total, lpmap_factor_cost(model, f, labels));
        while (
            next_labels(model, lpmap_factor_arity(model, f), lpmap_factor_scope(model, f), labels));
    }
    return total;
}

double lp_optimum_of(const lpmap_model *model) {
    lpmap_lp_solution lp;
    assert_ok(lpmap_solve_lp(model, NULL, &lp, &test_error));
    lpmap_lp_solution_free(&lp);
    return lp.optimum;
}
