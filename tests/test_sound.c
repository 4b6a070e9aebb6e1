/* The verifier's own proof, second half: no sound solver raises an alarm, and a slow one shows as
 * slow. */
#include "support/kinds.h"
#include "support/support.h"

typedef struct test_case {
    size_t index;
    unsigned twists;
    lpmap_model *model;
    lpmap_truth truth;
} test_case;

static size_t runs, inconclusive;

/* Prints each alarm and goes on, so that a long run shows them all. */
static size_t alarms(const test_case *trial, const lpmap_solver *solver) {
    if (solver->refuses && solver->refuses(trial->model))
        return 0;
    lpmap_verdict verdict;
    assert_ok(lpmap_verify(trial->model, &trial->truth, solver,
                           &(lpmap_solve_options){.iterations = 200}, &verdict, &test_error));
    const bool failed = verdict.violation_count > 0;
    if (failed)
        print_message("# %s, case %zu: %s\n", solver->name, trial->index,
                      verdict.violations[0].message);
    runs++;
    inconclusive += !verdict.complete;
    lpmap_verdict_free(&verdict);
    return failed;
}

/* A case of `lpmap campaign --seed S --with forbidden,higher-order`, with its LP solved once. */
static size_t alarms_in_case(uint64_t seed, size_t index) {
    size_t raised = 0;
    test_case trial = {.index = index};
    assert_ok(lpmap_generate_case(seed, index, LPMAP_TWISTS_ALL, &trial.model, &trial.twists,
                                  &test_error));
    assert_ok(lpmap_find_truth(trial.model, NULL, &trial.truth, &test_error));
    for (size_t k = 0; lpmap_solver_at(k); k++)
        raised += alarms(&trial, lpmap_solver_at(k));
    for (size_t k = 0; k < sound_solver_count; k++)
        if (!(trial.twists & ~(LPMAP_TWISTS_FINITE_PAIRWISE | sound_solvers[k].with)))
            raised += alarms(&trial, &sound_solvers[k].solver);
    lpmap_truth_free(&trial.truth);
    lpmap_model_free(trial.model);
    return raised;
}

TEST(no_built_in_or_sound_solver_raises_an_alarm) {
    size_t raised = 0;
    for (size_t index = 0; index < case_count(200); index++)
        raised += alarms_in_case(test_seed(), index);
    print_message("# %zu of %zu runs are inconclusive\n", inconclusive, runs);
    assert_int_equal(raised, 0);
    assert_true(100 * inconclusive < runs);
}

static void assert_no_failure(const lpmap_campaign *campaign) {
    for (size_t k = 0; k < campaign->failure_count; k++)
        print_message("# %s, case %zu: %s\n", campaign->name, campaign->failures[k].first_case,
                      campaign->failures[k].violation.message);
    assert_int_equal(campaign->failure_count, 0);
}

TEST(no_sound_solver_of_a_new_kind_raises_an_alarm) {
    for (size_t k = 0; k < sound_kind_count; k++) {
        const lpmap_campaign_options options = {.subject.solver = &sound_kinds[k],
                                                .cases = case_count(100),
                                                .seed = test_seed(),
                                                .iterations = 20};
        lpmap_campaign campaign;
        assert_ok(lpmap_run_campaign(&options, &campaign, &test_error));
        print_message("# %s: %zu of %zu cases are inconclusive\n", campaign.name,
                      campaign.inconclusive, campaign.cases);
        assert_no_failure(&campaign);
        assert_true(lpmap_campaign_passed(&campaign));
        lpmap_campaign_free(&campaign);
    }
}

/* In these a huge message passes through a variable within one step. */
TEST(the_rounding_of_a_hidden_message_is_no_alarm) {
    assert_int_equal(alarms_in_case(1, 7915), 0);
    assert_int_equal(alarms_in_case(1, 8381), 0);
    assert_int_equal(alarms_in_case(1, 18085), 0);
    assert_int_equal(alarms_in_case(1, 33122), 0);
    assert_int_equal(alarms_in_case(1, 36251), 0);
}

TEST(smooth_shows_no_fall_that_a_huge_term_hides_from_its_total) {
    assert_int_equal(alarms_in_case(1, 19454), 0);
}

static const lpmap_standing *standing_of(const lpmap_campaign *campaign, const char *name) {
    size_t k = 0;
    while (k + 1 < campaign->standing_count && strcmp(campaign->standings[k].name, name) != 0)
        k++;
    assert_string_equal(campaign->standings[k].name, name);
    return &campaign->standings[k];
}

static lpmap_campaign passed_campaign(const lpmap_solver *solver, unsigned with) {
    const lpmap_campaign_options options = {
        .subject.solver = solver, .cases = 40, .seed = 1, .with = with};
    lpmap_campaign campaign;
    assert_ok(lpmap_run_campaign(&options, &campaign, &test_error));
    assert_true(lpmap_campaign_passed(&campaign));
    assert_string_equal(campaign.standings[0].name, solver->name);
    return campaign;
}

TEST(the_slower_ones_pass_and_show_in_the_comparison) {
    for (size_t k = 0; k < sound_solver_count; k++) {
        const sound_solver *sound = &sound_solvers[k];
        if (!sound->slower_than)
            continue;
        lpmap_campaign campaign = passed_campaign(&sound->solver, sound->with);
        const lpmap_standing *own = campaign.standings;
        const lpmap_standing *peer = standing_of(&campaign, sound->slower_than);
        print_message("# %s: %g updates of phi to the LP, %s %g\n", own->name, own->median_updates,
                      peer->name, peer->median_updates);
        assert_true(own->median_updates > peer->median_updates);
        lpmap_campaign_free(&campaign);
    }
}

TEST(a_solver_without_phi_is_compared_by_its_bounds) {
    const lpmap_solver solver = {"bounds-only", .start = own_diffusion_start,
                                 .iterate = own_diffusion_sweep,
                                 .parameters = &(own_style){.bound_factor = 1}};
    lpmap_campaign campaign = passed_campaign(&solver, 0);
    assert_near(campaign.standings[0].reached, standing_of(&campaign, "diffusion")->reached, 0.05);
    assert_true(isnan(campaign.standings[0].median_updates));
    assert_string_equal(campaign.skip_reasons[LPMAP_CHECK_CLAIMED_BOUND],
                        "the solver shows no phi");
    lpmap_campaign_free(&campaign);
}

RUN_TESTS(T(no_built_in_or_sound_solver_raises_an_alarm),
          T(no_sound_solver_of_a_new_kind_raises_an_alarm),
          T(the_rounding_of_a_hidden_message_is_no_alarm),
          T(smooth_shows_no_fall_that_a_huge_term_hides_from_its_total),
          T(the_slower_ones_pass_and_show_in_the_comparison),
          T(a_solver_without_phi_is_compared_by_its_bounds))
