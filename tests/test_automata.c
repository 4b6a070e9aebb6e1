/* Each function without a table, against the table that its definition gives. */
#include "support/support.h"

enum { LENGTH = 5, LABELS = 3, ENTRIES = 243, STATES = 3, WAYS = 14 };
typedef enum rule_kind { CLAUSE, SUM, AUTOMATON, ALL_DIFFERENT, KIND_COUNT } rule_kind;

typedef struct rule {
    rule_kind kind;
    size_t scope[LENGTH], wanted[LENGTH];
    int64_t weights[LENGTH * LABELS];
    lpmap_sum_rule sum;
    double starts[STATES], ends[STATES];
    lpmap_transition ways[WAYS];
} rule;

static size_t draw(uint64_t *random, size_t count) {
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*random >> 33) % count;
}

static double draw_cost(uint64_t *random) {
    return draw(random, 4) == 0 ? INFINITY : (double)draw(random, 6);
}

static void draw_rule(rule *drawn, rule_kind kind, uint64_t *random) {
    *drawn = (rule){.kind = kind};
    for (size_t k = 0; k < LENGTH; k++) {
        const size_t other = draw(random, k + 1);
        drawn->scope[k] = drawn->scope[other];
        drawn->scope[other] = k;
        drawn->wanted[k] = draw(random, LABELS);
    }
    for (size_t k = 0; k < COUNT_OF(drawn->weights); k++)
        drawn->weights[k] = (int64_t)draw(random, 6) - 2;
    drawn->sum.weights = drawn->weights;
    drawn->sum.least = (int64_t)draw(random, 8) - 2;
    drawn->sum.most = drawn->sum.least + (int64_t)draw(random, 4);
    drawn->sum.penalty = (lpmap_penalty)draw(random, 4);
    drawn->sum.cost = draw_cost(random);
    drawn->sum.is_inverted = draw(random, 6) == 0;
    for (size_t s = 0; s < STATES; s++) {
        drawn->starts[s] = draw_cost(random);
        drawn->ends[s] = draw_cost(random);
    }
    for (lpmap_transition *way = drawn->ways; way < drawn->ways + WAYS; way++) {
        way->from = draw(random, STATES);
        way->label = draw(random, LABELS);
        way->to = draw(random, STATES);
        way->cost = draw_cost(random);
    }
}

static double penalty_for(const lpmap_sum_rule *sum, int64_t miss) {
    const double d = (double)miss, times[] = {1, d, d * d, d * (d + 1) / 2};
    return miss <= 0 ? 0 : times[sum->penalty] * sum->cost;
}

static double cheapest_path(const rule *of, const size_t *labels, size_t position, size_t state) {
    if (position == LENGTH)
        return of->ends[state];
    double least = INFINITY;
    for (const lpmap_transition *way = of->ways; way < of->ways + WAYS; way++)
        if (way->from == state && way->label == labels[position])
            least = fmin(least, way->cost + cheapest_path(of, labels, position + 1, way->to));
    return least;
}

static double cost_by_definition(const rule *of, const size_t *labels) {
    int64_t total = 0, uses[LABELS] = {0};
    bool holds = false;
    for (size_t k = 0; k < LENGTH; k++) {
        total += of->weights[k * LABELS + labels[k]];
        uses[labels[k]]++;
        holds |= labels[k] == of->wanted[k];
    }
    const int64_t miss = total < of->sum.least ? of->sum.least - total : total - of->sum.most;
    if (of->kind == CLAUSE || (of->kind == SUM && of->sum.is_inverted))
        return (of->kind == CLAUSE ? holds : miss > 0) ? 0 : of->sum.cost;
    if (of->kind == SUM)
        return penalty_for(&of->sum, miss);
    double path = INFINITY, clashes = 0;
    for (size_t s = 0; s < STATES; s++)
        path = fmin(path, of->starts[s] + cheapest_path(of, labels, 0, s));
    for (size_t a = 0; a < LABELS; a++)
        clashes += penalty_for(&of->sum, uses[a] - 1);
    return of->kind == AUTOMATON ? path : clashes;
}

static void labels_of(size_t entry, size_t *labels) {
    for (size_t k = LENGTH; k-- > 0; entry /= LABELS)
        labels[k] = entry % LABELS;
}

static lpmap_status add_as_table(lpmap_builder *builder, const rule *of) {
    double costs[ENTRIES];
    size_t labels[LENGTH];
    for (size_t entry = 0; entry < ENTRIES; entry++) {
        labels_of(entry, labels);
        costs[entry] = cost_by_definition(of, labels);
    }
    return lpmap_builder_add_costs(builder, LENGTH, of->scope, costs, &test_error);
}

static lpmap_status add_as_rule(lpmap_builder *builder, const rule *of) {
    const lpmap_scope scope = {LENGTH, of->scope};
    const lpmap_automaton machine = {STATES, of->starts, of->ends, of->ways, WAYS};
    if (of->kind == CLAUSE)
        return lpmap_builder_add_clause(builder, scope, of->wanted, of->sum.cost, &test_error);
    if (of->kind == ALL_DIFFERENT)
        return lpmap_builder_add_all_different(builder, scope, of->sum.penalty, of->sum.cost,
                                               &test_error);
    return of->kind == SUM ? lpmap_builder_add_sum(builder, scope, &of->sum, &test_error)
                           : lpmap_builder_add_automaton(builder, scope, &machine, &test_error);
}

/* The rule on a cycle of random tables, so that the LP is often fractional. */
static lpmap_model *build(const rule *of, lpmap_status (*add)(lpmap_builder *, const rule *),
                          uint64_t random) {
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_variables(builder, LENGTH, LABELS, &test_error));
    assert_ok(add(builder, of));
    for (size_t i = 0; i < LENGTH; i++) {
        double costs[LABELS * LABELS];
        for (size_t k = 0; k < COUNT_OF(costs); k++)
            costs[k] = (double)draw(&random, 5);
        assert_ok(lpmap_builder_add_costs(builder, 2, (size_t[]){i, (i + 1) % LENGTH}, costs,
                                          &test_error));
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

static void assert_same_energies(const lpmap_model *table, const lpmap_model *chain) {
    size_t labeling[64];
    assert_true(lpmap_variable_count(chain) <= COUNT_OF(labeling));
    assert_int_equal(lpmap_own_variable_count(chain), LENGTH);
    for (size_t entry = 0; entry < ENTRIES; entry++) {
        labels_of(entry, labeling);
        assert_ok(lpmap_complete_labeling(chain, labeling, &test_error));
        assert_near(naive_energy(chain, labeling), naive_energy(table, labeling), 0);
    }
}

TEST(a_rule_has_the_energies_and_the_lp_of_its_table) {
    size_t loose = 0;
    for (uint64_t seed = 0; seed < case_count(200); seed++) {
        uint64_t random = seed;
        rule drawn;
        draw_rule(&drawn, (rule_kind)(seed % KIND_COUNT), &random);
        lpmap_model *table = build(&drawn, add_as_table, random),
                    *chain = build(&drawn, add_as_rule, random);
        assert_same_energies(table, chain);
        const double lp = lp_optimum_of(table), map = naive_optimum(table);
        if (drawn.kind == ALL_DIFFERENT)
            assert_true(lp_optimum_of(chain) <= lp + 1e-7);
        else
            assert_near(lp_optimum_of(chain), lp, 1e-7);
        loose += lp < map - 1e-6;
        lpmap_certify_result proof;
        assert_ok(lpmap_certify(chain, NULL, &proof, &test_error));
        assert_near(proof.verdict.upper, map, 0);
        lpmap_proof_verdict_free(&proof.verdict);
        lpmap_model_free(table);
        lpmap_model_free(chain);
    }
    assert_true(loose >= case_count(200) / 10);
}

TEST(a_long_clause_takes_linear_room_and_a_huge_knapsack_is_refused) {
    json_t *info = json_of(
        shell("(printf 'h '; seq 20000; echo 0) > long.wcnf; lpmap info long.wcnf --json"), 0);
    assert_near(number_at(info, "variables"), 20000, 0);
    assert_true(number_at(info, "entries") < 15 * 20000);
    const outcome huge = shell("awk 'BEGIN { srand(1); print \"k 60 2 1 9\"; for (i = 0; i < 60; "
                               "i++) printf \"2 \"; printf \"60 \"; "
                               "for (i = 0; i < 60; i++) printf \"%%d \", i; printf \"%%s\", \"-1 "
                               "knapsack 15000000000 \"; "
                               "for (i = 0; i < 60; i++) printf \"%%d \", 1e9 * rand() }' > "
                               "huge.wcsp; lpmap info huge.wcsp");
    assert_int_equal(huge.code, 2);
    assert_contains(huge.err, "use smaller weights");
}

RUN_TESTS(T(a_rule_has_the_energies_and_the_lp_of_its_table),
          T(a_long_clause_takes_linear_room_and_a_huge_knapsack_is_refused))
