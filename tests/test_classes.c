/* Campaigns on cases of one kind or one class. */
#include "support/support.h"

#include "verify/campaign/draw.h"

static lpmap_campaign passed(lpmap_campaign_options options) {
    lpmap_campaign campaign;
    options.subject.solver =
        options.subject.solver ? options.subject.solver : lpmap_default_solver();
    options.iterations = 5;
    assert_ok(lpmap_run_campaign(&options, &campaign, &test_error));
    assert_true(lpmap_campaign_passed(&campaign));
    lpmap_campaign counts = campaign;
    lpmap_campaign_free(&campaign);
    return counts;
}

TEST(a_third_of_the_cases_are_loose_unless_all_or_none_are_asked_for) {
    for (uint64_t seed = 1; seed <= 2; seed++)
        assert_in_range(passed((lpmap_campaign_options){.seed = seed}).loose, 34, 60);
    assert_int_equal(passed((lpmap_campaign_options){.cases = 20, .only = LPMAP_CASES_LOOSE}).loose,
                     20);
    assert_int_equal(passed((lpmap_campaign_options){.cases = 20, .only = LPMAP_CASES_TIGHT}).loose,
                     0);
}

TEST(the_mix_has_a_cycle_of_each_length) {
    unsigned lengths = 0;
    for (size_t number = 0; number < 100; number++) {
        lpmap_model *model;
        assert_ok(draw_model(&(lpmap_campaign_options){0}, (case_draw){.number = number}, &model,
                             &test_error));
        const lpmap_summary summary = lpmap_summarize(model);
        if (summary.max_degree == 2 && !summary.forest && summary.variables <= 9 &&
            naive_optimum(model) > lp_optimum_of(model))
            lengths |= 1U << summary.factors;
        lpmap_model_free(model);
    }
    assert_int_equal(lengths, 0x1f8);
}

TEST(no_ascent_reaches_the_lp_of_a_stalling_case) {
    const json_t *report = json_of(shell("lpmap campaign --solver mplp --only stalling --cases 5 "
                                         "--require reaches-lp --no-shrink --json"),
                                   1);
    const json_t *failure = json_array_get(json_object_get(report, "failures"), 0);
    assert_near(number_at(failure, "count"), 5, 0);
    assert_contains(shell("%s", text_at(failure, "replay")).out, "FAILED reaches-lp");
}

TEST(a_kind_that_the_class_cannot_have_is_refused) {
    assert_contains(shell("lpmap campaign --solver trws --only loose --graph tree").err,
                    "no loose case");
    assert_contains(shell("lpmap campaign --solver trws --only stalling --labels 2").err,
                    "no stalling");
    assert_int_equal(shell("lpmap campaign --solver trws --costs ising --labels 3").code, 2);
}

static const char *refuse_all_but_potts(const lpmap_model *model) {
    for (size_t f = 0; f < lpmap_factor_count(model); f++) {
        const size_t *ends = lpmap_factor_scope(model, f),
                     labels = lpmap_label_count(model, ends[0]);
        if (labels < 2 || labels != lpmap_label_count(model, ends[1]))
            return "the label counts differ";
        const double weight = lpmap_factor_cost(model, f, (size_t[]){0, 1});
        for (size_t k = 0; k < labels * labels; k++)
            if (lpmap_factor_cost(model, f, (size_t[]){k / labels, k % labels}) !=
                (k / labels == k % labels ? 0 : weight))
                return "it is no Potts model";
    }
    return NULL;
}

static void sweep(lpmap_run *run, void *state) {
    (void)state;
    for (size_t f = 0; f < lpmap_factor_count(lpmap_run_model(run)); f++)
        lpmap_mplp_step(run, f);
}

static const lpmap_solver potts = {"potts", .refuses = refuse_all_but_potts, .iterate = sweep};
static const lpmap_model_class potts_class = {.has_costs = true, .costs = LPMAP_COSTS_POTTS};

TEST(a_solver_for_one_class_is_judged_on_every_case) {
    const lpmap_campaign of_class =
        passed((lpmap_campaign_options){.subject.solver = &potts, .within = potts_class});
    assert_int_equal(of_class.unsuited, 0);
    assert_in_range(of_class.loose, 30, 100);
    const lpmap_campaign drawn_again =
        passed((lpmap_campaign_options){.subject.solver = &potts, .cases = 30});
    assert_true(drawn_again.unsuited > 30);
    assert_int_equal(drawn_again.cases - drawn_again.unsuited, 30);
    const lpmap_campaign alone =
        passed((lpmap_campaign_options){.subject.solver = &potts, .cases = 30, .jobs = 1});
    assert_int_equal(alone.unsuited, drawn_again.unsuited);
}

TEST(a_program_declines_with_unsuited) {
    put_file("small.sh",
             "echo lpmap-trace 2\n[ $(sed -n 2p $1) -le 4 ] || echo unsuited too large\n"
             "echo lower -1e30\necho end\n");
    const json_t *report =
        json_of(shell("lpmap campaign --exec 'sh small.sh {}' --cases 8 --json"), 0);
    assert_near(number_at(report, "judged"), 8, 0);
    assert_true(number_at(report, "unsuited") > 0);
    assert_contains(text_at(report, "caveat"), "useless");
    json_of(shell("lpmap campaign --exec 'echo lpmap-trace 2; echo unsuited' --cases 1 --json"), 3);
}

static void claim_too_much(lpmap_run *run, void *state) {
    sweep(run, state);
    if (!lpmap_summarize(lpmap_run_model(run)).forest)
        lpmap_claim_bound(run, 1e30);
}

TEST(shrinking_stays_inside_the_class_or_is_left_out) {
    const lpmap_solver faulty = {"faulty", .iterate = claim_too_much};
    lpmap_campaign_options options = {
        .subject.solver = &faulty, .cases = 1, .seed = 1, .iterations = 1, .within = potts_class};
    options.within.has_graph = true;
    options.within.graph = LPMAP_GRAPH_GRID;
    options.within.labels = 3;
    for (int round = 0; round < 2; round++) {
        options.no_shrinking = round == 1;
        lpmap_campaign campaign;
        assert_ok(lpmap_run_campaign(&options, &campaign, &test_error));
        lpmap_model *model = model_from_file(campaign.failures[0].model);
        assert_null(refuse_all_but_potts(model));
        assert_int_equal(lpmap_summarize(model).min_labels, 3);
        assert_true(campaign.failures[0].original_variables > 4);
        assert_int_equal(lpmap_variable_count(model),
                         options.no_shrinking ? campaign.failures[0].original_variables : 4);
        lpmap_model_free(model);
        lpmap_campaign_free(&campaign);
    }
}

RUN_TESTS(T(a_third_of_the_cases_are_loose_unless_all_or_none_are_asked_for),
          T(the_mix_has_a_cycle_of_each_length), T(no_ascent_reaches_the_lp_of_a_stalling_case),
          T(a_kind_that_the_class_cannot_have_is_refused),
          T(a_solver_for_one_class_is_judged_on_every_case), T(a_program_declines_with_unsuited),
          T(shrinking_stays_inside_the_class_or_is_left_out))
