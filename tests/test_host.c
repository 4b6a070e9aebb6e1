/* The library as a guest: it neither trips over the state of its host program, nor changes it. */
#include "support/support.h"

#include "learn/products.h"

#include <cblas.h>
#include <mpfr.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static void iterate_in_parallel(lpmap_run *run, void *state) {
    (void)state;
    size_t label = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(2) reduction(* : label)
#endif
    label *= 2;
    size_t *labeling =
        lpmap_run_allocate(run, lpmap_variable_count(lpmap_run_model(run)) + 1, sizeof label);
    labeling[0] = label;
    lpmap_offer_labeling(run, labeling);
    lpmap_end_run(run);
}

TEST(a_solver_may_use_openmp_after_its_host_has) {
    const lpmap_solver solver = {"parallel", .iterate = iterate_in_parallel};
    lpmap_model *model = model_from_costs("MARKOV 1 2 1 1 0 2 0 1");
    lpmap_solution solution;
    assert_ok(lpmap_solve(model, &solver, NULL, &solution, &test_error));
    lpmap_solution_free(&solution);
    lpmap_model_free(model);
    lpmap_campaign campaign;
    assert_ok(lpmap_run_campaign(
        &(lpmap_campaign_options){.subject.solver = &solver, .cases = 2, .time_limit = 5},
        &campaign, &test_error));
    assert_true(lpmap_campaign_passed(&campaign));
    lpmap_campaign_free(&campaign);
}

typedef struct hearings {
    const lpmap_model *model;
    const lpmap_truth *truth;
    const char *command;
    size_t count, passed;
} hearings;

static void *hear_many(void *context) {
    hearings *job = context;
    for (size_t k = 0; k < job->count; k++) {
        lpmap_verdict verdict;
        lpmap_verify_subject(job->model, job->truth, &(lpmap_subject){.command = job->command},
                             &(lpmap_solve_options){.time_limit = 20}, NULL, &verdict,
                             &(lpmap_error){0});
        job->passed += lpmap_verdict_passed(&verdict);
        lpmap_verdict_free(&verdict);
    }
    return NULL;
}

/* The second solver ends only once the first has been heard to its end. */
TEST(two_threads_verify_at_once) {
    lpmap_model *model = model_from_costs("MARKOV 1 2 1 1 0 2 0 1");
    lpmap_truth truth;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    for (size_t round = 0; round < 10; round++) {
        unlink("done");
        hearings quick = {model, &truth, "printf 'lpmap-trace 1\\nbound 0\\n'", 3, 0};
        hearings slow = {
            model, &truth,
            "until test -e done; do sleep 0.01; done; printf 'lpmap-trace 1\\nbound 0\\n'", 1, 0};
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, hear_many, &slow), 0);
        hear_many(&quick);
        put_file("done", "");
        pthread_join(thread, NULL);
        assert_int_equal(quick.passed + slow.passed, 4);
    }
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
}

TEST(overlapping_calls_leave_the_count_of_blas_threads) {
    openblas_set_num_threads(2);
    const int hosts = openblas_get_num_threads();
    const int first = blas_hold_to_one_thread(), second = blas_hold_to_one_thread();
    blas_restore_threads(first);
    blas_restore_threads(second);
    assert_int_equal(openblas_get_num_threads(), hosts);
}

TEST(the_hosts_mpfr_range_and_ours_stay_apart) {
    const mpfr_exp_t least = mpfr_get_emin(), greatest = mpfr_get_emax();
    mpfr_set_emin(-4);
    mpfr_set_emax(4);
    lpmap_model *model = model_from_file(put_file("tiny.uai", "MARKOV 1 1 1 1 0 1 1e-400"));
    lpmap_certify_result result;
    assert_ok(lpmap_certify(model, NULL, &result, &test_error));
    assert_int_equal(mpfr_get_emax(), 4);
    mpfr_set_emin(least);
    mpfr_set_emax(greatest);
    assert_near(result.verdict.upper, 400 * log(10), 1e-9);
    lpmap_proof_verdict_free(&result.verdict);
    lpmap_model_free(model);
}

TEST(a_closed_pipe_and_a_limit_on_file_size_are_errors) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_DENSE, 6, 3, 1);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_refused(
        lpmap_write_model(model, formatted("/dev/fd/%d", ends[1]), LPMAP_VALUES_LOG, &test_error),
        LPMAP_ERROR_SYSTEM, "Broken pipe");
    close(ends[1]);

    put_file("old.LG", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    lpmap_certify_result result;
    const lpmap_status statuses[] = {
        lpmap_write_model(model, "old.LG", LPMAP_VALUES_AUTO, &test_error),
        lpmap_certify(model, &(lpmap_certify_options){.path = "old.LG"}, &result, &test_error),
        lpmap_certify(model, &(lpmap_certify_options){.vipr_path = "old.LG"}, &result,
                      &test_error)};
    setrlimit(RLIMIT_FSIZE, &usual);
    for (size_t k = 0; k < COUNT_OF(statuses); k++)
        assert_int_equal(statuses[k], LPMAP_ERROR_SYSTEM);
    assert_string_equal(file_text("old.LG"), "old");
    assert_string_equal(shell("ls -A | grep lpmap-").out, "");
    lpmap_model_free(model);
}

TEST(the_rational_simplex_needs_little_memory) {
    if (shell("ulimit -v 200000; lpmap --version").code != 0)
        skip(); /* as under a sanitizer */
    const json_t *lp =
        json_of(shell("lpmap generate grid --size 12x12 --labels 4 -o g.LG > /dev/null; "
                      "ulimit -v 200000; lpmap lp g.LG --exact --json"),
                0);
    assert_true(json_is_true(json_object_get(lp, "exact")));
}

RUN_TESTS(T(a_solver_may_use_openmp_after_its_host_has), T(two_threads_verify_at_once),
          T(overlapping_calls_leave_the_count_of_blas_threads),
          T(the_hosts_mpfr_range_and_ours_stay_apart),
          T(a_closed_pipe_and_a_limit_on_file_size_are_errors),
          T(the_rational_simplex_needs_little_memory))
