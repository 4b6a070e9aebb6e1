/* The judge: no alarm on sound solvers, and for each check a case in which it fails. */
#include "support/verdicts.h"

/* Nodes 0 and 1 want the labels 0 and 1, and the edge wants them equal. D(0) = 0, and MAP = 1. */
#define PAIR "MARKOV 2 2 2 3  1 0  1 1  2 0 1  2 0 2  2 1 0  4 0 5 5 0"

static lpmap_model *model;
static lpmap_truth truth;
static lpmap_judge *judge;
static lpmap_verdict verdict;

static void forget(void) {
    lpmap_verdict_free(&verdict);
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
    model = NULL;
}

static void take(lpmap_model *next) {
    forget();
    model = next;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
}

static void open_case(const char *uai_text, lpmap_traits traits) {
    take(model_from_costs(uai_text));
    assert_ok(lpmap_judge_new(model, &truth, &traits, &judge, &test_error));
}

static void claim(lpmap_record_kind kind, double value) {
    lpmap_judge_see(judge, &(lpmap_record){.kind = kind, .value = value, .term = LPMAP_NONE});
}

static void step(void) {
    claim(LPMAP_RECORD_STEP, 0);
}

static void set_phi(size_t variable, double first, double second) {
    lpmap_judge_see(judge, &(lpmap_record){.kind = LPMAP_RECORD_PHI,
                                           .link = lpmap_variable_link(model, variable, 0),
                                           .values = (double[]){first, second}});
}

static void show_labeling(size_t first, size_t second) {
    lpmap_judge_see(judge, &(lpmap_record){.kind = LPMAP_RECORD_LABELING,
                                           .labeling = (size_t[]){first, second}});
}

/* Two sound steps, after which D(phi) = 1. */
static void solve_pair(void) {
    set_phi(0, 0, -2);
    step();
    set_phi(1, 0, 2);
    step();
}

static void close_case(void) {
    assert_ok(lpmap_judge_finish(judge, &verdict, &test_error));
}

static void assert_passed(void) {
    assert_all_confirmed(&verdict);
}

static void assert_no_alarm(void) {
    if (verdict.violation_count > 0)
        fail_msg("%s: %s", verdict.name, verdict.violations[0].message);
}

static void assert_failed(lpmap_check check, size_t at_step, const char *place, const char *words) {
    assert_false(lpmap_verdict_passed(&verdict));
    for (size_t k = 0; k < verdict.violation_count; k++) {
        const lpmap_violation *violation = &verdict.violations[k];
        if (violation->check != check)
            continue;
        assert_int_equal(violation->step, at_step);
        assert_string_equal(
            violation->term == LPMAP_NONE ? "" : lpmap_name_term(model, violation->term).text,
            place);
        assert_contains(violation->message, words);
        return;
    }
    fail_msg("%s did not fail", lpmap_check_name(check));
}

static void verify_with(const lpmap_solver *solver, lpmap_solve_options options) {
    lpmap_verdict_free(&verdict);
    assert_ok(lpmap_verify(model, &truth, solver, &options, &verdict, &test_error));
}

TEST(built_in_solvers_raise_no_alarm_and_optimal_means_optimal) {
    size_t outcomes[LPMAP_OUTCOME_INFEASIBLE + 1] = {0};
    for (size_t index = 0; index < case_count(400); index++) {
        take(seeded_case(9, index));
        for (size_t k = 0; lpmap_solver_at(k); k++) {
            const lpmap_solver *solver = lpmap_solver_at(k);
            if (solver->refuses && solver->refuses(model))
                continue;
            verify_with(solver, (lpmap_solve_options){.iterations = index % 8 ? 200 : 2});
            if (verdict.violation_count > 0)
                print_error("# case %zu\n", index);
            assert_no_alarm();
            outcomes[verdict.outcome]++;
            if (truth.map_known && (verdict.outcome == LPMAP_OUTCOME_OPTIMAL ||
                                    verdict.outcome == LPMAP_OUTCOME_INFEASIBLE))
                assert_near(verdict.energy, truth.map,
                            1e-13 * (fabs(truth.map) + truth.summary.typical_cost));
            if (truth.summary.forest || truth.summary.submodular || truth.summary.binary_pairwise)
                assert_int_not_equal(verdict.outcome, LPMAP_OUTCOME_STALLED);
        }
    }
    for (size_t k = 0; k < COUNT_OF(outcomes); k++)
        assert_true(outcomes[k] > 0);
    forget();
}

TEST(a_sound_record_passes_with_its_gap_split) {
    open_case(PAIR, (lpmap_traits){0});
    solve_pair();
    claim(LPMAP_RECORD_BOUND, 1);
    show_labeling(1, 0);
    claim(LPMAP_RECORD_ENERGY, 8);
    close_case();
    assert_passed();
    assert_int_equal(verdict.outcome, LPMAP_OUTCOME_LP_OPTIMAL);
    assert_near(verdict.labeling_gap.total, 7, 0);
    assert_near(verdict.labeling_gap.on_factors, 7, 0);
    assert_true(verdict.labeling_gap.carriers == 1 && verdict.labeling_gap.terms[0] == 2);
    assert_near(verdict.lp_gap.total, 0, 0);
    forget();
}

TEST(claimed_bound_fails_either_way) {
    static const double claims[] = {1 + 1e-12, 1 - 1e-12, NAN, INFINITY};
    for (size_t k = 0; k < COUNT_OF(claims); k++) {
        open_case(PAIR, (lpmap_traits){0});
        solve_pair();
        claim(LPMAP_RECORD_BOUND, claims[k]);
        close_case();
        assert_failed(LPMAP_CHECK_CLAIMED_BOUND, 3, "", "claimed bound");
    }
    forget();
}

TEST(claimed_energy_fails) {
    open_case(PAIR, (lpmap_traits){0});
    show_labeling(0, 0);
    claim(LPMAP_RECORD_ENERGY, 1 - 1e-12);
    close_case();
    assert_failed(LPMAP_CHECK_CLAIMED_ENERGY, 1, "", "the labeling's is 1");
    open_case(PAIR, (lpmap_traits){0});
    show_labeling(0, 2);
    close_case();
    assert_failed(LPMAP_CHECK_CLAIMED_ENERGY, 1, "node 1", "label 2");
    forget();
}

TEST(weak_duality_fails_on_each_side) {
    open_case(PAIR, (lpmap_traits){0});
    claim(LPMAP_RECORD_BOUND, 1 + 1e-9);
    close_case();
    assert_failed(LPMAP_CHECK_WEAK_DUALITY, 1, "", "above the LP optimum");
    open_case(PAIR, (lpmap_traits){0});
    truth.lp.lower = 1.5;
    show_labeling(0, 0);
    close_case();
    assert_failed(LPMAP_CHECK_WEAK_DUALITY, 1, "", "under the LP optimum");
    open_case(PAIR, (lpmap_traits){0});
    truth.lp.upper = 0.5;
    solve_pair();
    close_case();
    assert_failed(LPMAP_CHECK_WEAK_DUALITY, 2, "", "the bound 1 is above");
    forget();
}

TEST(reparametrization_fails) {
    open_case(PAIR, (lpmap_traits){0});
    solve_pair();
    lpmap_judge_see(
        judge, &(lpmap_record){.kind = LPMAP_RECORD_COSTS, .term = 1, .values = (double[]){1, 2}});
    lpmap_judge_see(judge, &(lpmap_record){.kind = LPMAP_RECORD_COSTS,
                                           .term = 2,
                                           .values = (double[]){0, 3, 7, 1e-9}});
    close_case();
    assert_failed(LPMAP_CHECK_REPARAMETRIZATION, 3, "edge 0-1", "entry 3");
    open_case(PAIR, (lpmap_traits){0});
    set_phi(1, 0, NAN);
    close_case();
    assert_failed(LPMAP_CHECK_REPARAMETRIZATION, 1, "edge 0-1", "label 1");
    forget();
}

TEST(monotone_fails_unless_declared) {
    for (int declared = 0; declared < 2; declared++) {
        open_case(PAIR, (lpmap_traits){.not_monotone = declared});
        solve_pair();
        set_phi(0, 0, -2 - 1e-11);
        step();
        close_case();
        if (declared)
            assert_passed();
        else
            assert_failed(LPMAP_CHECK_MONOTONE, 3, "node 0", "from 1 to 0.99999999999");
    }
    open_case(PAIR, (lpmap_traits){0});
    claim(LPMAP_RECORD_BOUND, 0.5);
    step();
    claim(LPMAP_RECORD_BOUND, 0.25);
    close_case();
    assert_failed(LPMAP_CHECK_MONOTONE, 2, "", "from 0.5 to 0.25");
    forget();
}

TEST(slackness_fails) {
    open_case(PAIR, (lpmap_traits){0});
    solve_pair();
    show_labeling(1, 1);
    claim(LPMAP_RECORD_OPTIMAL, 0);
    close_case();
    assert_failed(LPMAP_CHECK_SLACKNESS, 3, "node 1", "slack of 1");
    assert_int_not_equal(verdict.outcome, LPMAP_OUTCOME_OPTIMAL);
    forget();
}

TEST(lp_slackness_fails) {
    open_case(PAIR, (lpmap_traits){0});
    truth.lp.mu[1].entry = 1; /* no longer in the polytope */
    solve_pair();
    close_case();
    assert_failed(LPMAP_CHECK_LP_SLACKNESS, 2, "node 1", "slack under the LP's mu is 1");
    forget();
}

TEST(converged_fails) {
    open_case(PAIR, (lpmap_traits){0});
    set_phi(0, 0, -2);
    step();
    claim(LPMAP_RECORD_CONVERGED, NAN);
    close_case();
    assert_failed(LPMAP_CHECK_CONVERGED, 1, "node 0", "the least that holds is 1");
    forget();
}

TEST(fixed_point_fails) {
    open_case(PAIR, (lpmap_traits){0});
    truth.lp.lower = truth.lp.optimum = truth.lp.upper = 1.001;
    solve_pair();
    close_case();
    assert_failed(LPMAP_CHECK_FIXED_POINT, 2, "", "forest");
    forget();
}

static void offer_ones(lpmap_run *run, void *state) {
    (void)state;
    lpmap_offer_labeling(run, (size_t[]){1, 1});
}

TEST(optimal_labeling_fails) {
    take(model_from_costs(PAIR));
    lpmap_solver careless = {.name = "careless", .iterate = offer_ones};
    verify_with(&careless, (lpmap_solve_options){.iterations = 1});
    assert_passed();
    careless.is_exact_on = lpmap_solver_named("dp")->is_exact_on;
    verify_with(&careless, (lpmap_solve_options){.iterations = 1});
    assert_failed(LPMAP_CHECK_OPTIMAL_LABELING, 1, "node 0", "its energy is 2 and the optimum 1");
    open_case(PAIR, (lpmap_traits){0});
    truth.lp.labeling[0] = 1;
    solve_pair();
    close_case();
    assert_failed(LPMAP_CHECK_OPTIMAL_LABELING, 2, "", "greatest labels of mu");
    forget();
}

TEST(a_huge_cost_hides_no_error_and_tiny_costs_do_not_pass_everything) {
    for (int sign = -1; sign <= 1; sign += 2) {
        open_case("MARKOV 2 2 2 3  1 0  1 1  2 0 1  2 0 2  2 1 0  4 0 1e15 5 0", (lpmap_traits){0});
        solve_pair();
        claim(LPMAP_RECORD_BOUND, 1 + sign * 1e-9);
        close_case();
        assert_failed(LPMAP_CHECK_CLAIMED_BOUND, 3, "", "D(phi) is 1:");
    }
    open_case("MARKOV 2 2 2 3  1 0  1 1  2 0 1  2 0 2e-30  2 1e-30 0  4 0 5e-30 5e-30 0",
              (lpmap_traits){0});
    set_phi(0, 0, -2.001e-30);
    close_case();
    assert_failed(LPMAP_CHECK_MONOTONE, 1, "node 0", "fell by 1e-33");
    forget();
}

TEST(a_huge_phi_buys_no_tolerance) {
    open_case(PAIR, (lpmap_traits){0});
    set_phi(0, 1e20, 1e20);
    claim(LPMAP_RECORD_START, 0);
    claim(LPMAP_RECORD_BOUND, 2);
    show_labeling(1, 1);
    close_case();
    assert_failed(LPMAP_CHECK_WEAK_DUALITY, 1, "", "above the LP");
    assert_int_not_equal(verdict.outcome, LPMAP_OUTCOME_OPTIMAL);
    forget();
}

TEST(a_bound_that_keeps_dead_labels_may_be_lower_but_only_so_much) {
    static const double claims[] = {3, -4, -4.001};
    for (size_t k = 0; k < COUNT_OF(claims); k++) {
        open_case("MARKOV 2 2 2 2  1 0  2 0 1  2 0 inf  4 3 3 -4 5", (lpmap_traits){0});
        set_phi(1, 0, 0);
        claim(LPMAP_RECORD_BOUND, claims[k]);
        close_case();
        assert_int_equal(lpmap_verdict_passed(&verdict), k < 2);
    }
    forget();
}

TEST(a_warm_start_is_no_step_down) {
    take(recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_DENSE, 3, 3, 1));
    double phi[72];
    for (size_t k = 0; k < COUNT_OF(phi); k++)
        phi[k] = (double)(k * k % 17) * 100;
    verify_with(lpmap_solver_named("mplp"), (lpmap_solve_options){.warm_start = phi});
    assert_passed();
    lpmap_verdict_free(&verdict);
    phi[7] = 1e12;
    assert_refused(lpmap_verify(model, &truth, lpmap_solver_named("mplp"),
                                &(lpmap_solve_options){.warm_start = phi}, &verdict, &test_error),
                   LPMAP_ERROR_INPUT, "the limit is");
    forget();
}

TEST(without_the_lp_nothing_passes) {
    forget();
    model = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_DENSE, 8, 4, 1);
    assert_ok(
        lpmap_find_truth(model, &(lpmap_lp_options){.time_limit = 1e-9}, &truth, &test_error));
    verify_with(lpmap_solver_named("trws"), (lpmap_solve_options){.iterations = 5});
    assert_true(verdict.violation_count == 0 && !lpmap_verdict_passed(&verdict));
    assert_contains(verdict.skipped[LPMAP_CHECK_WEAK_DUALITY], "LP");
    assert_null(verdict.skipped[LPMAP_CHECK_MONOTONE]);
    forget();
}

static lpmap_model *shifted(const char *name, double constant, double offset) {
    lpmap_model *plain = model_from_file(source_path(name)), *made;
    lpmap_builder *builder;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    assert_ok(lpmap_builder_add_costs(builder, 0, NULL, &constant, &test_error));
    const size_t labels = lpmap_label_count(plain, 0);
    assert_ok(lpmap_builder_add_variables(builder, lpmap_variable_count(plain), labels, NULL));
    for (size_t i = 0; i < lpmap_variable_count(plain); i++)
        assert_ok(lpmap_builder_add_costs(builder, 1, &i, lpmap_unary_costs(plain, i), NULL));
    for (size_t f = 0; f < lpmap_factor_count(plain); f++) {
        double costs[9];
        for (size_t k = 0; k < labels * labels; k++)
            costs[k] = offset + lpmap_factor_cost(plain, f, (size_t[]){k / labels, k % labels});
        assert_ok(lpmap_builder_add_costs(builder, 2, lpmap_factor_scope(plain, f), costs, NULL));
    }
    assert_ok(lpmap_builder_finish(builder, &made, &test_error));
    lpmap_model_free(plain);
    return made;
}

TEST(neither_a_constant_nor_offsets_make_a_loose_lp_look_tight) {
    static const double shifts[][2] = {{0, 0}, {1e15, 0}, {1e18, 0}, {0, 1e14}, {-3e14, 1e14}};
    for (size_t k = 0; k < COUNT_OF(shifts); k++) {
        take(shifted("instances/triangle.LG", shifts[k][0], shifts[k][1]));
        assert_near(truth.looseness, 1, 1e-9);
        verify_with(lpmap_solver_named("trws"), (lpmap_solve_options){0});
        assert_passed();
        assert_int_equal(verdict.outcome, LPMAP_OUTCOME_LP_OPTIMAL);
        take(shifted("instances/stall.LG", shifts[k][0], shifts[k][1]));
        verify_with(lpmap_solver_named("mplp"), (lpmap_solve_options){.iterations = 500});
        assert_passed();
        assert_in_range(verdict.outcome, LPMAP_OUTCOME_STALLED, LPMAP_OUTCOME_UNCONVERGED);
    }
    forget();
}

TEST(a_constant_does_not_excuse_a_wrong_labeling) {
    open_case("MARKOV 2 2 2 3  0  1 0  2 0 1  1 1e18  2 0 1  4 0 5 5 0", (lpmap_traits){0});
    show_labeling(1, 1);
    claim(LPMAP_RECORD_EXACT, 0);
    close_case();
    assert_failed(LPMAP_CHECK_OPTIMAL_LABELING, 1, "node 0", "exact");
    forget();
}

TEST(stand_ins_for_infinity_do_not_loosen_a_claim_of_convergence) {
    open_case("MARKOV 2 2 2 3  1 0  1 1  2 0 1  2 0 1e12  2 1 0  4 0 1e12 1e12 0",
              (lpmap_traits){0});
    set_phi(0, 0, 0);
    claim(LPMAP_RECORD_CONVERGED, NAN);
    close_case();
    assert_int_equal(verdict.violations[0].check, LPMAP_CHECK_CONVERGED);
    forget();
}

TEST(labelings_refute_claims_where_map_is_unknown) {
    take(recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SPIN_GLASS, 8, 2, 1));
    assert_false(truth.map_known);
    assert_ok(lpmap_judge_new(model, &truth, &(lpmap_traits){.tighter = true}, &judge, NULL));
    claim(LPMAP_RECORD_BOUND, lpmap_energy(model, truth.lp.labeling) + 1e-3);
    close_case();
    assert_failed(LPMAP_CHECK_WEAK_DUALITY, 1, "", "the LP's labeling");
    lpmap_verdict_free(&verdict);
    assert_ok(lpmap_judge_new(model, &truth, NULL, &judge, NULL));
    lpmap_judge_see(judge,
                    &(lpmap_record){.kind = LPMAP_RECORD_LABELING, .labeling = truth.lp.labeling});
    claim(LPMAP_RECORD_OPTIMAL, 0);
    close_case();
    assert_int_equal(verdict.violations[0].check, LPMAP_CHECK_OPTIMAL_LABELING);
    assert_contains(verdict.violations[0].message, "local search");
    forget();
}

TEST(huge_costs_that_cancel_or_abound_make_nothing_optimal) {
    static const char *const texts[] = {
        "MARKOV 2 3 2 2  1 0  2 0 1  3 0 0.7 -1e30  6 1 1 -1e30 1e30 1e30 1e30",
        "MARKOV 3 3 3 3 5  1 0  1 1  1 2  2 0 1  2 1 2  3 0 0.7 -1e30  3 1e30 1e30 1e30  3 1e30 0 0"
        "  9 0 0.9 0.5 -1e30 0.3 0.2 0.8 1e30 0  9 -1e30 1e30 0 1e30 0 1e99 0 0.8 1e99"};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        take(model_from_costs(texts[k]));
        assert_near(truth.lp.optimum, truth.map, 1e-9);
        for (size_t s = 0; s < 4; s++) {
            verify_with(lpmap_solver_at(s), (lpmap_solve_options){.iterations = 50});
            assert_passed();
            assert_true(verdict.outcome != LPMAP_OUTCOME_OPTIMAL || verdict.energy == truth.map);
        }
    }
    forget();
}

TEST(an_exact_solver_that_ran_out_of_time_has_not_passed) {
    take(recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_ISING, 5, 2, 1));
    verify_with(lpmap_solver_named("brute"), (lpmap_solve_options){.time_limit = 1e-9});
    assert_true(verdict.violation_count == 0 && !lpmap_verdict_passed(&verdict));
    forget();
}

RUN_TESTS(T(huge_costs_that_cancel_or_abound_make_nothing_optimal),
          T(neither_a_constant_nor_offsets_make_a_loose_lp_look_tight),
          T(a_constant_does_not_excuse_a_wrong_labeling),
          T(stand_ins_for_infinity_do_not_loosen_a_claim_of_convergence),
          T(labelings_refute_claims_where_map_is_unknown),
          T(an_exact_solver_that_ran_out_of_time_has_not_passed),
          T(built_in_solvers_raise_no_alarm_and_optimal_means_optimal),
          T(a_sound_record_passes_with_its_gap_split), T(claimed_bound_fails_either_way),
          T(claimed_energy_fails), T(weak_duality_fails_on_each_side), T(reparametrization_fails),
          T(monotone_fails_unless_declared), T(slackness_fails), T(lp_slackness_fails),
          T(converged_fails), T(fixed_point_fails), T(optimal_labeling_fails),
          T(a_huge_cost_hides_no_error_and_tiny_costs_do_not_pass_everything),
          T(a_huge_phi_buys_no_tolerance),
          T(a_bound_that_keeps_dead_labels_may_be_lower_but_only_so_much),
          T(a_warm_start_is_no_step_down), T(without_the_lp_nothing_passes))
