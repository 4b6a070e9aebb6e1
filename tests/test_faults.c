/* The verifier's own proof, first half: every fault is caught, shrunk, and caught again. */
#include "support/kinds.h"
#include "support/support.h"

enum { MOST_SHRUNK_VARIABLES = 5 };

/* Few iterations keep the test quick, and only make a fault harder to catch. */
static lpmap_campaign_options options_for(const lpmap_solver *solver, unsigned with) {
    const bool hangs = solver == faulty_solver_named("HANG_ON_TIES");
    return (lpmap_campaign_options){.subject.solver = solver,
                                    .seed = test_seed(),
                                    .with = with,
                                    .iterations = 10,
                                    .time_limit = hangs ? 0.4 : 0,
                                    .output = solver->name};
}

static const lpmap_failure *find_failure(const lpmap_campaign *campaign, lpmap_check check) {
    for (size_t k = 0; k < campaign->failure_count; k++)
        if (campaign->failures[k].violation.check == check)
            return &campaign->failures[k];
    return NULL;
}

/* Most faults show in the first ten of the hundred cases, which saves running the rest. */
static const lpmap_failure *catch_fault(const faulty_solver *faulty, lpmap_campaign_options options,
                                        lpmap_campaign *campaign) {
    for (options.cases = 10; options.cases <= 100; options.cases *= 10) {
        assert_ok(lpmap_run_campaign(&options, campaign, &test_error));
        if (find_failure(campaign, faulty->caught_by))
            return find_failure(campaign, faulty->caught_by);
        lpmap_campaign_free(campaign);
    }
    fail_msg("%s (%s) did not fail %s", faulty->solver.name, faulty->what,
             lpmap_check_name(faulty->caught_by));
    abort();
}

static void assert_fails_again(const lpmap_subject *subject, const lpmap_failure *failure) {
    lpmap_model *model = model_from_file(failure->model);
    lpmap_truth truth;
    lpmap_verdict verdict;
    assert_int_equal(lpmap_variable_count(model), failure->variables);
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    assert_ok(lpmap_verify_subject(model, &truth, subject, &(lpmap_solve_options){.iterations = 10},
                                   NULL, &verdict, &test_error));
    const char *message = "no failure of this check";
    for (size_t k = 0; k < verdict.violation_count; k++)
        if (verdict.violations[k].check == failure->violation.check)
            message = formatted("step %zu: %s", verdict.violations[k].step,
                                verdict.violations[k].message);
    assert_string_equal(formatted("%s, %s", failure->model, message),
                        formatted("%s, step %zu: %s", failure->model, failure->violation.step,
                                  failure->violation.message));
    lpmap_verdict_free(&verdict);
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
}

/* A solver that takes its process along is tried again in a child, and leaves no trace. */
static void assert_dies_again(const faulty_solver *faulty, const lpmap_failure *failure) {
    lpmap_campaign_options options = options_for(&faulty->solver, faulty->with);
    lpmap_campaign again;
    options.models = options.output;
    options.output = "again";
    const lpmap_failure *repeated = catch_fault(faulty, options, &again);
    assert_string_equal(repeated->source, failure->model);
    assert_string_equal(repeated->violation.message, failure->violation.message);
    assert_null(failure->trace);
    assert_null(failure->replay);
    lpmap_campaign_free(&again);
}

static void is_caught_shrunk_and_caught_again(void **state) {
    const faulty_solver *faulty = *state;
    const lpmap_campaign_options options = options_for(&faulty->solver, faulty->with);
    lpmap_campaign campaign;
    const lpmap_failure *failure = catch_fault(faulty, options, &campaign);
    print_message("# %s: %zu of %zu cases, first case %zu, %zu variables\n", faulty->solver.name,
                  failure->cases, campaign.cases, failure->first_case, failure->variables);
    assert_false(lpmap_campaign_passed(&campaign));
    assert_in_range(failure->variables, 1, MOST_SHRUNK_VARIABLES);
    if (faulty->caught_by == LPMAP_CHECK_RUNS) {
        assert_dies_again(faulty, failure);
    } else {
        assert_fails_again(&options.subject, failure);
        assert_non_null(failure->trace);
        assert_fails_again(&(lpmap_subject){.trace = failure->trace}, failure);
    }
    lpmap_campaign_free(&campaign);
}

/* So it is the one fault that is caught, and not the code around it. */
TEST(the_base_solvers_pass_without_a_fault) {
    static const fault none = NO_FAULT;
    static const struct {
        lpmap_solver solver;
        unsigned with;
    } bases[] = {
        {{"diffusion", .iterate = faulty_diffusion, .parameters = &none}, LPMAP_TWIST_FORBIDDEN},
        {{"trws", .iterate = faulty_trws, .parameters = &none}, 0},
        {{"mplp", .iterate = faulty_mplp, .parameters = &none}, LPMAP_TWIST_HIGHER_ORDER},
        {{"claims", .iterate = faulty_claims, .parameters = &none}, 0}};
    for (size_t k = 0; k < COUNT_OF(bases); k++) {
        const lpmap_campaign_options options = options_for(&bases[k].solver, bases[k].with);
        lpmap_campaign campaign;
        assert_ok(lpmap_run_campaign(&options, &campaign, &test_error));
        if (campaign.failure_count > 0)
            fail_msg("%s: %s", campaign.failures[0].model, campaign.failures[0].violation.message);
        assert_true(lpmap_campaign_passed(&campaign));
        lpmap_campaign_free(&campaign);
    }
}

/* One test for each row of the two tables. */
int main(void) {
    const size_t count = faulty_solver_count + faulty_kind_count;
    struct CMUnitTest *tests = calloc(count + 1, sizeof *tests);
    if (!tests)
        return 1;
    tests[0] = (struct CMUnitTest)T(the_base_solvers_pass_without_a_fault);
    for (size_t k = 0; k < count; k++) {
        const faulty_solver *faulty =
            k < faulty_solver_count ? &faulty_solvers[k] : &faulty_kinds[k - faulty_solver_count];
        tests[k + 1] = (struct CMUnitTest){.name = faulty->solver.name,
                                           .test_func = is_caught_shrunk_and_caught_again,
                                           .initial_state = (void *)faulty};
    }
    const int failed =
        _cmocka_run_group_tests("faults", tests, count + 1, enter_scratch, leave_scratch);
    free(tests);
    return failed;
}
