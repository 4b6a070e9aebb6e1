/* Runs out of memory at each allocation in turn, and out of disk at many places. Makefile.am has
 * the linker send the library's calls through the wrappers here, which works under ASan too.
 * Allocations inside other libraries, such as GLPK, are not seen, but for a few handles. */
#include "support/support.h"

#include "lp/export/answer.h"

#include <lpmap/history.h>

#include <lpmap/learn.h>

#include <archive.h>
#include <errno.h>
#include <glob.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <zlib.h>

/* ---- Counting, failing and remembering allocations ---- */

static struct {
    size_t countdown; /* the allocation that fails, from 1; 0 for none */
    bool watching;
    void *live[4096];
    size_t live_count;
} heap;
static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;

static bool must_fail(void) {
    pthread_mutex_lock(&heap_lock);
    const bool fails = heap.countdown > 0 && --heap.countdown == 0;
    pthread_mutex_unlock(&heap_lock);
    if (fails)
        errno = ENOMEM;
    return fails;
}

static void *remember(void *block) {
    pthread_mutex_lock(&heap_lock);
    if (heap.watching && block && heap.live_count < COUNT_OF(heap.live))
        heap.live[heap.live_count++] = block;
    pthread_mutex_unlock(&heap_lock);
    return block;
}

static void forget(const void *block) {
    pthread_mutex_lock(&heap_lock);
    for (size_t k = 0; k < heap.live_count; k++)
        if (heap.live[k] == block)
            heap.live[k] = heap.live[--heap.live_count];
    pthread_mutex_unlock(&heap_lock);
}

/* NOLINTBEGIN: the linker chooses these names, and a parameter list takes no parentheses. */
#define WRAP(type, name, parameters, result)                                                       \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return must_fail() ? NULL : (result);                                                      \
    }

WRAP(void *, malloc, (size_t size), remember(__real_malloc(size)))
WRAP(void *, calloc, (size_t count, size_t size), remember(__real_calloc(count, size)))
WRAP(char *, strdup, (const char *text), remember(__real_strdup(text)))
WRAP(void *, reallocarray, (void *old, size_t count, size_t size),
     (forget(old), remember(__real_reallocarray(old, count, size))))
WRAP(locale_t, newlocale, (int mask, const char *name, locale_t base),
     __real_newlocale(mask, name, base))
WRAP(gzFile, gzdopen, (int descriptor, const char *mode), __real_gzdopen(descriptor, mode))
WRAP(struct archive *, archive_read_new, (void), __real_archive_read_new())

void __real_free(void *block);
void __wrap_free(void *block) {
    forget(block);
    __real_free(block);
}
/* NOLINTEND */

/* ---- The main paths. Each gives a number that shows whether its result is the usual one. ---- */

typedef struct job {
    lpmap_status (*run)(const struct job *self, double *result);
    const char *name; /* of a file or a solver */
    const lpmap_model *model;
    const lpmap_truth *truth;
    lpmap_read_options reading;
    lpmap_lp_options lp;
    lpmap_task task;
} job;

static lpmap_status measure_and_free(lpmap_status status, lpmap_model *const *model,
                                     double *result) {
    if (status == LPMAP_OK) {
        const lpmap_summary summary = lpmap_summarize(*model);
        *result = (double)(summary.entries + summary.dead_labels) + summary.typical_cost +
                  (lpmap_variable_name(*model, 0) != NULL);
        lpmap_model_free(*model);
    }
    return status;
}

static lpmap_status read_model(const job *self, double *result) {
    lpmap_model *model;
    return measure_and_free(lpmap_read_model(self->name, &self->reading, &model, NULL, &test_error),
                            &model, result);
}

static lpmap_status read_solution(const job *self, double *result) {
    lpmap_model *model;
    pool memory = {0};
    lp_answer answer = {0};
    lpmap_status status =
        lpmap_read_model(source_path("instances/pair.LG"), NULL, &model, NULL, &test_error);
    if (status != LPMAP_OK)
        return status;
    status = read_lp_answer(model, self->name, &memory, &answer, &test_error);
    *result = answer.violation;
    pool_free(&memory);
    lpmap_model_free(model);
    return status;
}

static lpmap_status build_hamiltonian(const job *self, double *result) {
    lpmap_graph graph;
    lpmap_model *model;
    lpmap_status status = lpmap_read_edge_list(self->name, &graph, NULL, &test_error);
    if (status != LPMAP_OK)
        return status;
    status = lpmap_generate_hamiltonian(&graph, &model, &test_error);
    lpmap_graph_free(&graph);
    return measure_and_free(status, &model, result);
}

static lpmap_status build_stereo(const job *self, double *result) {
    lpmap_image image;
    lpmap_model *model;
    lpmap_status status = lpmap_read_png(self->name, &image, &test_error);
    if (status != LPMAP_OK)
        return status;
    status = lpmap_generate_stereo(&image, &image, &(lpmap_image_options){.labels = 2}, &model,
                                   &test_error);
    lpmap_image_free(&image);
    return measure_and_free(status, &model, result);
}

static lpmap_status solve(const job *self, double *result) {
    lpmap_solution solution;
    const lpmap_status status =
        lpmap_solve(self->model, lpmap_solver_named(self->name),
                    &(lpmap_solve_options){.iterations = 5}, &solution, &test_error);
    if (status == LPMAP_OK) {
        *result = solution.bound + solution.energy;
        lpmap_solution_free(&solution);
    }
    return status;
}

static lpmap_status find_truth(const job *self, double *result) {
    lpmap_truth truth;
    const lpmap_status status = lpmap_find_truth(self->model, &self->lp, &truth, &test_error);
    if (status == LPMAP_OK) {
        *result = truth.lp.optimum + truth.map;
        lpmap_truth_free(&truth);
    }
    return status;
}

static lpmap_status solve_lp(const job *self, double *result) {
    lpmap_lp_solution lp;
    const lpmap_status status = lpmap_solve_lp(self->model, &self->lp, &lp, &test_error);
    if (status == LPMAP_OK) {
        *result = lp.optimum;
        lpmap_lp_solution_free(&lp);
    }
    return status;
}

/* `name` is a solver, or else a trace. */
static lpmap_status verify(const job *self, double *result) {
    const lpmap_solver *solver = lpmap_solver_named(self->name);
    const lpmap_subject subject = {.solver = solver, .trace = solver ? NULL : self->name};
    lpmap_verdict verdict;
    const lpmap_status status =
        lpmap_verify_subject(self->model, self->truth, &subject,
                             &(lpmap_solve_options){.iterations = 5}, NULL, &verdict, &test_error);
    if (status == LPMAP_OK) {
        *result = verdict.bound + 1000 * (double)verdict.violation_count + 100 * verdict.outcome;
        lpmap_verdict_free(&verdict);
    }
    return status;
}

static lpmap_status assess(const job *self, double *result) {
    size_t labeling[16];
    lpmap_assessment found;
    lpmap_status status = lpmap_read_labeling(self->model, self->name, labeling, NULL, &test_error);
    if (status == LPMAP_OK)
        status = lpmap_assess_labeling(self->model, self->truth, labeling, &found, &test_error);
    if (status == LPMAP_OK)
        *result = found.gap.total + found.quality;
    return status;
}

/* A proof with seed-elimination's new term cannot be written for viprchk. */
static lpmap_status check_proof(const job *self, double *result) {
    lpmap_proof_verdict verdict;
    const lpmap_status status =
        strstr(self->name, "elimination")
            ? lpmap_check_certificate(self->model, 0, self->name, &verdict, &test_error)
            : lpmap_write_vipr(self->model, 0, self->name, "out.vipr", &verdict, &test_error);
    if (status == LPMAP_OK) {
        *result = verdict.lower + 100 * verdict.status;
        lpmap_proof_verdict_free(&verdict);
    }
    return status;
}

static lpmap_status certify(const job *self, double *result) {
    lpmap_certify_result found;
    const lpmap_certify_options options = {.path = self->name};
    const lpmap_status status = lpmap_certify(self->model, &options, &found, &test_error);
    if (status == LPMAP_OK) {
        *result = found.verdict.upper + 100 * found.verdict.status;
        assert_true(found.verdict.status != LPMAP_PROOF_REJECTED);
        assert_true(found.verdict.lower <= naive_optimum(self->model) + 1e-9);
        lpmap_proof_verdict_free(&found.verdict);
    }
    if (status == LPMAP_OK && found.stop == LPMAP_CERTIFY_MEMORY) { /* with the bounds so far */
        test_error = (lpmap_error){LPMAP_ERROR_MEMORY, "out of memory"};
        return test_error.status;
    }
    return status;
}

static lpmap_status write_explained(const job *self) {
    const lpmap_subject trws = {.solver = lpmap_solver_named("trws")};
    lpmap_truth truth;
    lpmap_explanation *whole = NULL;
    lpmap_status status = lpmap_find_truth(self->model, NULL, &truth, &test_error);
    if (status == LPMAP_OK)
        status = lpmap_explain(self->model, &truth, &trws, 1, NULL, &whole, &test_error);
    if (status == LPMAP_OK)
        status = lpmap_write_page(whole, "title", self->name, &test_error);
    lpmap_explanation_free(whole);
    lpmap_truth_free(&truth);
    return status;
}

static lpmap_status write_any(const job *self, double *result) {
    static const size_t zeros[256];
    *result = 0;
    if (strstr(self->name, ".sol") || strstr(self->name, ".MPE"))
        return lpmap_write_labeling(self->model, zeros, self->name, &test_error);
    if (strstr(self->name, ".html"))
        return write_explained(self);
    if (strstr(self->name, ".png"))
        return lpmap_write_labeling_png(self->model, zeros, self->name, &test_error);
    if (strstr(self->name, ".exact"))
        return lpmap_write_exact_model(self->model, 0, self->name, &test_error);
    if (!strstr(self->name, ".trace"))
        return lpmap_write_model(self->model, self->name, LPMAP_VALUES_AUTO, &test_error);
    lpmap_solution solution;
    const lpmap_status status = lpmap_solve_with_trace(self->model, lpmap_solver_named("trws"),
                                                       &(lpmap_solve_options){.iterations = 1},
                                                       self->name, &solution, &test_error);
    if (status == LPMAP_OK)
        lpmap_solution_free(&solution);
    return status;
}

/* ---- Memory ---- */

static size_t count_files(const char *pattern) {
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void assert_old_file_is_whole(const char *path) {
    assert_string_equal(file_text(path), "old");
    assert_int_equal(count_files(".lpmap-*"), 0);
}

/* Returns whether the job came as far as its n-th allocation. */
static bool survives_failure(const job *work, size_t n, double usual) {
    double result = NAN;
    if (work->run == write_any)
        put_file(work->name, "old");
    test_error = (lpmap_error){0};
    heap.live_count = 0;
    heap.watching = true;
    heap.countdown = n;
    const lpmap_status status = work->run(work, &result);
    const bool reached = heap.countdown == 0;
    heap.watching = false;
    heap.countdown = 0;
    if (heap.live_count > 0)
        fail_msg("%s leaks %zu blocks if allocation %zu fails", work->name, heap.live_count, n);
    if (status == LPMAP_OK) {
        assert_near(result, usual, 1e-9);
        return reached;
    }
    if (status != LPMAP_ERROR_MEMORY || !strstr(test_error.message, "out of memory"))
        fail_msg("%s, allocation %zu: status %d, \"%s\"", work->name, n, status,
                 test_error.message);
    if (work->run == write_any)
        assert_old_file_is_whole(work->name);
    return reached;
}

static void fail_each_allocation(job work) {
    double usual = NAN;
    assert_ok(work.run(&work, &usual));
    const size_t descriptors = count_files("/proc/self/fd/*");
    size_t n = 1;
    while (survives_failure(&work, n, usual))
        n++;
    assert_true(n > 1);
    assert_int_equal(count_files("/proc/self/fd/*"), descriptors);
}

static const char *instance(const char *name) {
    return source_path(formatted("instances/%s", name));
}

TEST(reading_and_building_survive_each_failed_allocation) {
    static const char *const seeds[][2] = {
        {"uai/seed-mixed", "m.uai"},      {"uai/seed-potts", "m.LG"},
        {"wcsp/seed-shared", "m.wcsp"},   {"cfn/seed-json", "m.cfn"},
        {"cfn/seed-bare", "m.cfn"},       {"fg/seed-gaps", "m.fg"},
        {"wcnf/seed-header", "m.wcnf"},   {"qpbo/seed-spins", "m.qpbo"},
        {"maxcut/seed-triangle", "m.mc"}, {"bif/seed-rows", "m.bif"},
        {"dd/seed-three", "m.dd"},        {"ad3/seed-logic", "m.fg"},
        {"wcsp/seed-globals", "m.wcsp"},  {"cfn/seed-globals", "m.cfn"},
        {"uai/seed-commented", "c.uai"}};
    for (size_t k = 0; k < COUNT_OF(seeds); k++) {
        shell("cat '%s/%s' > %s", source_path("tests/fuzz/inputs"), seeds[k][0], seeds[k][1]);
        fail_each_allocation((job){read_model, .name = seeds[k][1]});
    }
    shell("gzip -k m.uai");
    fail_each_allocation((job){read_model, .name = "m.uai.gz"});
    fail_each_allocation((job){read_model, .name = instance("alarm.uai"),
                               .reading.evidence = instance("alarm.evid")});
    fail_each_allocation((job){read_model, .name = put_file("no.uai", "MARKOV 1 1 1 1 0 1 0")});
    fail_each_allocation((job){read_model, .name = "m.bif",
                               .reading.evidence = put_file("by-name", "lawn=wet rain=no")});
    put_file("pair.answer", "1 mu(x0.1) 1 0\n2 agree(x0.0,x1) 0 2\n");
    fail_each_allocation((job){read_solution, .name = "pair.answer"});
    fail_each_allocation((job){build_hamiltonian, .name = instance("cube.edges")});
    shell("lpmap generate grid -o grid.LG; lpmap solve grid.LG --write-png grid.png");
    fail_each_allocation((job){build_stereo, .name = "grid.png"});
}

TEST(reading_hdf5_survives_each_failed_allocation) {
#ifndef HAVE_HDF5
    skip();
#endif
    fail_each_allocation(
        (job){read_model, .name = shared_path("instances/opengm/toyCRFfile.hdf5")});
}

TEST(solving_and_judging_survive_each_failed_allocation) {
    static const char *const files[] = {"chain.LG", "triangle.LG",   "alarm.uai",
                                        "big-m.LG", "submodular.LG", "empty-polytope.LG"};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        lpmap_model *model = model_from_file(instance(files[k]));
        lpmap_truth truth;
        assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
        fail_each_allocation((job){find_truth, .name = files[k], .model = model});
        fail_each_allocation((job){solve_lp, .name = "cold", .model = model, .lp.cold = true});
        fail_each_allocation((job){solve_lp, .name = "exact", .model = model, .lp.exact = true});
        for (size_t s = 0; lpmap_solver_at(s); s++) {
            const lpmap_solver *solver = lpmap_solver_at(s);
            if (solver->refuses && solver->refuses(model))
                continue;
            fail_each_allocation((job){solve, .name = solver->name, .model = model});
            fail_each_allocation((job){verify, solver->name, .model = model, .truth = &truth});
        }
        lpmap_truth_free(&truth);
        lpmap_model_free(model);
    }
}

/* Large enough for a flow, and for a piece that is estimated. */
TEST(a_warm_lp_survives_each_failed_allocation) {
    lpmap_model *binary = recipe_model(LPMAP_GRAPH_GRID, LPMAP_COSTS_SPIN_GLASS, 5, 2, 1);
    lpmap_model *dense = recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_DENSE, 13, 4, 1);
    fail_each_allocation((job){solve_lp, .name = "flow", .model = binary});
    fail_each_allocation((job){solve_lp, .name = "restricted", .model = dense});
    lpmap_model_free(binary);
    lpmap_model_free(dense);
}

/* Above all, a violation must not be lost for want of room to record it. */
TEST(outside_answers_survive_each_failed_allocation) {
    lpmap_model *model = model_from_file(instance("triangle.LG"));
    lpmap_truth truth;
    assert_ok(lpmap_find_truth(model, NULL, &truth, &test_error));
    put_file("wrong.trace",
             "lpmap-trace 1\nphi 0 1 : 0 -1\nbound 9\nlabeling 0 0 0\nenergy -4\nstep");
    fail_each_allocation((job){verify, "wrong.trace", .model = model, .truth = &truth});
    fail_each_allocation(
        (job){assess, put_file("a.sol", "0 1 0"), .model = model, .truth = &truth});
    fail_each_allocation(
        (job){solve_lp, "marginal", .model = model, .lp.polytope = LPMAP_POLYTOPE_MARGINAL});
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
}

static const char *const outputs[] = {"out.LG",     "out.uai",  "out.wcsp",  "out.cfn",
                                      "out.sol",    "out.MPE",  "out.trace", "out.png",
                                      "out.sol.gz", "out.html", "out.exact"};

/* Its costs are whole numbers, which every format holds. */
static lpmap_model *model_to_write(void) {
    return model_from_costs("MARKOV 3 2 3 2 3 1 0 2 0 1 2 1 2 2 0 1 6 0 1 2 3 inf 1 6 1 0 0 2 1 0");
}

TEST(checking_proofs_survives_each_failed_allocation) {
    lpmap_model *model = model_to_write();
    const char *folder = source_path("tests/fuzz/inputs/certificate");
    fail_each_allocation((job){check_proof, formatted("%s/seed-branches", folder), .model = model});
    fail_each_allocation(
        (job){check_proof, formatted("%s/seed-elimination", folder), .model = model});
    lpmap_model_free(model);
}

TEST(certifying_survives_each_failed_allocation) {
    lpmap_model *model = recipe_model(LPMAP_GRAPH_COMPLETE, LPMAP_COSTS_SPIN_GLASS, 6, 2, 1);
    fail_each_allocation((job){certify, "out.cert", .model = model});
    lpmap_model_free(model);
}

TEST(writing_survives_each_failed_allocation) {
    lpmap_model *model = model_to_write();
    for (size_t k = 0; k < COUNT_OF(outputs); k++)
        fail_each_allocation((job){write_any, outputs[k], .model = model});
    lpmap_model_free(model);
}

static lpmap_status read_dataset(const job *self, double *result) {
    lpmap_dataset *data;
    const lpmap_status status =
        lpmap_read_dataset(self->task, self->name, NULL, &data, &test_error);
    *result = data ? (double)lpmap_example_count(data) : NAN;
    lpmap_dataset_free(data);
    return status;
}

static lpmap_status learn_and_predict(const job *self, double *result) {
    const lpmap_train_options brief = {LPMAP_KIND_NLTOP, .hidden = 2, .pairs = 1,
                                       .epochs = 1,      .rate = 0.1, .decay = -1};
    const lpmap_predict_options saddle = {.inference = {LPMAP_INFERENCE_SADDLE, .steps = 1}};
    lpmap_dataset *data;
    lpmap_predictor *trained = NULL, *read = NULL;
    lpmap_prediction found = {0};
    lpmap_status status = lpmap_read_dataset(self->task, self->name, NULL, &data, &test_error);
    if (status == LPMAP_OK)
        status = lpmap_train(data, &brief, &trained, NULL, &test_error);
    if (status == LPMAP_OK)
        status = lpmap_write_weights(trained, "weights", &test_error);
    if (status == LPMAP_OK)
        status = lpmap_read_weights("weights", &read, &test_error);
    if (status == LPMAP_OK)
        status = lpmap_predict(read, data, &saddle, &found, &test_error);
    *result = found.metrics.label_accuracy;
    lpmap_prediction_free(&found);
    lpmap_predictor_free(trained);
    lpmap_predictor_free(read);
    lpmap_dataset_free(data);
    return status;
}

TEST(learning_survives_each_failed_allocation) {
    shell("lpmap dataset words --count 2 -o words; lpmap dataset segmentation --count 1 -o images");
    put_file("tags.arff", "@attribute f real\n@attribute a {0,1}\n@attribute b {0,1}\n"
                          "@data\n1,0,1\n2,1,1\n");
    put_file("tags.xml", "<labels><label name='a'/><label name='b'/></labels>");
    fail_each_allocation((job){read_dataset, "words", .task = LPMAP_TASK_WORDS});
    fail_each_allocation((job){read_dataset, "images", .task = LPMAP_TASK_SEGMENTATION});
    fail_each_allocation((job){learn_and_predict, "tags.arff", .task = LPMAP_TASK_MULTILABEL});
}

/* ---- Disk. A limit on the size of files stands in for a disk that fills at that byte. ---- */

static lpmap_status write_within(const job *work, size_t bytes) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max});
    heap.live_count = 0;
    heap.watching = true;
    const lpmap_status status = work->run(work, &(double){0});
    heap.watching = false;
    setrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_DFL);
    assert_int_equal(heap.live_count, 0);
    return status;
}

TEST(a_full_disk_leaves_the_old_file_whole) {
    lpmap_model *model = model_to_write();
    for (size_t k = 0; k < COUNT_OF(outputs); k++) {
        const job work = {write_any, outputs[k], .model = model};
        assert_ok(write_within(&work, 1 << 20));
        struct stat whole;
        assert_int_equal(stat(work.name, &whole), 0);
        const size_t size = (size_t)whole.st_size;
        put_file(work.name, "old");
        for (size_t missing = 1; missing <= size; missing *= 2) {
            assert_refused(write_within(&work, size - missing), LPMAP_ERROR_SYSTEM,
                           formatted("%s: cannot write", work.name));
            assert_old_file_is_whole(work.name);
        }
    }
    lpmap_model_free(model);
}

TEST(commands_report_a_full_disk) {
    static const char *const commands[] = {"generate grid --size 30x30 -o", "convert grid.LG -o",
                                           "solve grid.LG --iterations 1 --write-labeling",
                                           "solve grid.LG --iterations 1 --write-trace"};
    shell("lpmap generate grid --size 30x30 -o grid.LG; ln -s /dev/full full.LG");
    for (size_t k = 0; k < COUNT_OF(commands); k++) {
        outcome result = shell("lpmap %s full.LG", commands[k]);
        assert_int_equal(result.code, 2);
        assert_contains(result.err, "full.LG: cannot write: No space left");
        put_file("out.LG", "old");
        result = shell("ulimit -f 1; lpmap %s out.LG > /dev/null", commands[k]);
        assert_int_equal(result.code, 2);
        assert_contains(result.err, "out.LG: cannot write");
        assert_old_file_is_whole("out.LG");
    }
}

/* The text is over the limit on a file's size, though what it compresses to is not. */
TEST(a_certificate_that_is_packed_during_its_check_is_whole_or_absent) {
    shell("lpmap generate chain --nodes 3000 -o m.LG; lpmap certify m.LG -o plain");
    assert_int_equal(shell("lpmap certify m.LG -o p.xz && xz -dc p.xz | cmp - plain").code, 0);
    put_file("p.xz", "old");
    const outcome cut =
        shell("ulimit -f $(($(wc -c < plain) / 1024 - 1)); lpmap certify m.LG -o p.xz > /dev/null");
    assert_int_equal(cut.code, 2);
    assert_contains(cut.err, "a temporary file: cannot write");
    assert_old_file_is_whole("p.xz");
}

RUN_TESTS(T(a_certificate_that_is_packed_during_its_check_is_whole_or_absent),
          T(reading_and_building_survive_each_failed_allocation),
          T(reading_hdf5_survives_each_failed_allocation),
          T(solving_and_judging_survive_each_failed_allocation),
          T(a_warm_lp_survives_each_failed_allocation),
          T(outside_answers_survive_each_failed_allocation),
          T(checking_proofs_survives_each_failed_allocation),
          T(certifying_survives_each_failed_allocation), T(writing_survives_each_failed_allocation),
          T(learning_survives_each_failed_allocation), T(a_full_disk_leaves_the_old_file_whole),
          T(commands_report_a_full_disk))
