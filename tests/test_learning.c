/* Training, weights files, prediction and the audit, on the synthetic data. */
#include "support/support.h"

#include "learn/audit.h"

/* Writes TASK.train and TASK.test. */
static void synthesize(const char *task, size_t count) {
    assert_int_equal(shell("lpmap dataset %s --count %zu -o %s.train && "
                           "lpmap dataset %s --count %zu --seed 1 -o %s.test",
                           task, count, task, task, count, task)
                         .code,
                     0);
}

static outcome train(const char *task, const char *options) {
    return shell("lpmap train --task %s --data %s.train --rate 0.01 --decay 0.01 %s", task, task,
                 options);
}

static double predicted(const char *arguments, const char *group, const char *key) {
    json_t *object = json_of(shell("lpmap predict %s --json", arguments), 0);
    const double value = number_at(group ? json_object_get(object, group) : object, key);
    return value;
}

static void assert_complaint(outcome result, const char *message) {
    assert_int_equal(result.code, 2);
    assert_contains(result.err, message);
}

TEST(edges_help_to_read_words) {
    synthesize("words", 200);
    assert_int_equal(train("words", "--model unary --epochs 8 -o unary").code, 0);
    const outcome result =
        train("words", "--model deepstruct --epochs 4 --order 2 --from unary -o chain");
    assert_contains(result.err, "deepstruct: rate 0.01, decay 0.01, best at epoch");
    const double alone = predicted("unary --data words.test", "metrics", "word_accuracy");
    assert_true(alone > 0.3);
    assert_true(predicted("chain --data words.test", "metrics", "word_accuracy") > alone + 0.15);

    shell("head -2 words.test | sed '2s/\\t3\\t/\\t-1\\t/' > short; cat words.test short > mixed");
    assert_near(predicted("chain --data mixed", NULL, "examples"), 201, 0);
    assert_complaint(shell("lpmap train --task words --data mixed --model nltop -o x"),
                     "word 200 has 2 letters");
    assert_int_equal(strlen(shell("lpmap predict chain --data short -o -").out), strlen("0\tab\n"));
}

TEST(every_kind_learns_every_task) {
    static const struct {
        const char *task, *metric;
        size_t count;
        double least; /* well above what a constant answer gets */
    } cases[] = {{"multilabel", "f1", 100, 0.58},
                 {"tagging", "label_accuracy", 100, 0.78},
                 {"segmentation", "mean_iou", 20, 0.65}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *task = cases[k].task;
        synthesize(task, cases[k].count);
        for (size_t kind = 0; lpmap_kind_names[kind]; kind++) {
            const char *stage = kind == 0   ? "--epochs 15 --hidden 24"
                                : kind == 1 ? "--epochs 1 --from unary"
                                            : "--epochs 1 --from deepstruct";
            const char *name = lpmap_kind_names[kind];
            assert_int_equal(train(task, formatted("--model %s -o %s %s", name, name, stage)).code,
                             0);
            const double found =
                predicted(formatted("%s --data %s.test", name, task), "metrics", cases[k].metric);
            if (!(found > cases[k].least))
                fail_msg("%s has %s %g on %s", name, cases[k].metric, found, task);
        }
    }
}

TEST(an_oracle_learns_to_use_the_truth) {
    static const char *const tasks[] = {"words", "multilabel", "tagging"};
    for (size_t k = 0; k < COUNT_OF(tasks); k++) {
        synthesize(tasks[k], 200);
        assert_int_equal(train(tasks[k], "--model oracle --hidden 8 --epochs 4 -o w").code, 0);
        assert_true(
            predicted(formatted("w --data %s.test", tasks[k]), "metrics", "label_accuracy") > 0.97);
    }
}

enum { LETTERS = 5, LIT = 4 };

/* Each lit pixel of a letter's own is nine times the evidence of an unlit one. */
static size_t read_evidence(const char *line, double evidence[LETTERS]) {
    char letter;
    int length;
    assert_int_equal(sscanf(line, "%*d %c %*d %*d %*d %*d%n", &letter, &length), 1);
    for (size_t a = 0; a < LETTERS; a++) {
        evidence[a] = 1;
        for (size_t k = 0; k < LIT; k++)
            evidence[a] *= line[(size_t)length + 2 * (a * LIT + k) + 1] == '1' ? 9 : 1;
    }
    return (size_t)(letter - 'a');
}

/* The share of letters that Bayes' rule gets right, which nothing beats on average. */
static double best_accuracy(const char *text) {
    double right = 0, count = 0;
    for (; *text; count += LETTERS) {
        double evidence[LETTERS][LETTERS], belief[LETTERS][LETTERS] = {{0}};
        size_t truth[LETTERS];
        for (size_t i = 0; i < LETTERS; i++, text = strchr(text, '\n') + 1)
            truth[i] = read_evidence(text, evidence[i]);
        for (size_t word = 0; word < (size_t)LETTERS * LETTERS; word++) {
            double weight = 1;
            for (size_t i = 0; i < LETTERS; i++)
                weight *= evidence[i][(word + i * (word / LETTERS)) % LETTERS];
            for (size_t i = 0; i < LETTERS; i++)
                belief[i][(word + i * (word / LETTERS)) % LETTERS] += weight;
        }
        for (size_t i = 0; i < LETTERS; i++) {
            size_t best = 0;
            for (size_t a = 1; a < LETTERS; a++)
                best = belief[i][a] > belief[i][best] ? a : best;
            right += best == truth[i];
        }
    }
    return right / count;
}

static double read_progressions(const char *kind, const char *options) {
    assert_int_equal(shell("lpmap train --task words --data progressions.train --rate 0.01 --decay "
                           "0.3 --model %s -o %s %s",
                           kind, kind, options)
                         .code,
                     0);
    return predicted(formatted("%s --data progressions.test", kind), "metrics", "label_accuracy");
}

TEST(only_a_nonlinear_top_learns_a_rule_that_no_edge_can_express) {
    synthesize("progressions", 400);
    const double best = best_accuracy(file_text("progressions.test"));
    const double sum = read_progressions("deepstruct", "--epochs 6 --hidden 32");
    const double halfway = (sum + best) / 2;
    assert_true(best > 0.94 && sum > 0.7);
    assert_true(read_progressions("lineartop", "--epochs 3 --from deepstruct") < halfway);
    assert_true(read_progressions("nltop", "--epochs 3 --from deepstruct") > halfway);
}

/* Release 0.1.0 trained these, and wrote the predictions. */
TEST(weights_of_version_1_predict_what_they_did) {
    for (const char *const *task = lpmap_task_names; *task; task++) {
        const char *stored = source_path(formatted("tests/stored/%s", *task));
        synthesize(*task, 24);
        assert_string_equal(
            shell("lpmap predict '%s.weights.gz' --data %s.train --limit 12 -o -", stored, *task)
                .out,
            file_text(formatted("%s.predictions", stored)));
    }
}

TEST(a_nonlinear_top_starts_as_the_sum) {
    static const char *const cases[][2] = {{"words", ""},
                                           {"multilabel", ""},
                                           {"multilabel", "--sigmoid-top"},
                                           {"tagging", "--transform"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *task = cases[k][0];
        synthesize(task, 40);
        assert_int_equal(train(task, "--model deepstruct --epochs 3 -o sum").code, 0);
        shell("rm -f top");
        assert_int_equal(
            train(task,
                  formatted("--model oracle --from sum --time-limit 1e-9 -o top %s", cases[k][1]))
                .code,
            3);
        assert_string_equal(shell("lpmap predict top --data %s.test -o -", task).out,
                            shell("lpmap predict sum --data %s.test -o -", task).out);
    }
}

TEST(training_repeats_from_its_seed_and_from_a_stage) {
    synthesize("tagging", 40);
    const char *const runs[] = {"nltop --transform -o a", "unary -o u",
                                "nltop --transform --from u -o b",
                                "nltop --transform --seed 1 -o c"};
    for (size_t k = 0; k < COUNT_OF(runs); k++)
        assert_int_equal(train("tagging", formatted("--epochs 2 --model %s", runs[k])).code, 0);
    assert_int_equal(shell("cmp a b").code, 0);
    assert_int_equal(shell("cmp a c").code, 1);
    assert_complaint(train("tagging", "--model deepstruct --from a -o x"), "no stage before");
    assert_int_equal(train("tagging", "--epochs 1 --model unary -o u").code, 0);
    assert_complaint(train("tagging", "--model nltop --hidden 7 --from u -o x"),
                     "--hidden differs from how the weights of --from were trained");
}

TEST(choices_are_made_on_the_validation_data) {
    synthesize("multilabel", 60);
    const outcome result = shell("lpmap train --task multilabel --data multilabel.train --model "
                                 "deepstruct --epochs 3 --validation-examples 40-59 -o w --json");
    json_t *object = json_of(result, 0);
    assert_near(number_at(object, "examples"), 40, 0);
    const double kept =
        number_at(json_array_get(json_object_get(object, "stages"), 1), "validation");
    assert_near(
        predicted("w --data multilabel.train --examples 40-59 --iterations 10", "metrics", "f1"),
        kept, 0);
    for (const char *at = result.err; (at = strstr(at, "validation ")); at++)
        assert_true(strtod(at + strlen("validation "), NULL) <= kept + 1e-4);

    assert_int_equal(train("multilabel", "--model nltop -o w --time-limit 1e-9").code, 3);
    assert_near(predicted("w --data multilabel.test", NULL, "examples"), 60, 0);
    assert_int_equal(
        shell("lpmap predict w --data multilabel.test --verify --time-limit 1e-9").code, 3);
}

TEST(each_inference_method_is_audited) {
    synthesize("multilabel", 60);
    assert_int_equal(
        train("multilabel", "--model nltop --epochs 2 --inference saddle --steps 5 -o w").code, 0);
    const char *const call = "w --data multilabel.test --limit 8 --verify";
    assert_near(predicted(call, "audit", "inner_maps"), 16, 0); /* the saddle-point loop's two */
    assert_true(predicted(formatted("%s --inference relinearise", call), "audit", "found_best") >
                4);
    assert_near(predicted(formatted("%s --inference spen", call), "audit", "enumerated"), 40, 0);
    assert_true(predicted(formatted("%s --inference spen", call), "metrics", "f1") > 0.5);
    assert_near(predicted(formatted("%s --max-labelings 63", call), "audit", "enumerated"), 0, 0);

    /* The last model of an example is the one whose optimum is the answer. */
    const outcome answer =
        shell("lpmap predict w --data multilabel.test --examples 7 --solver brute "
              "--save-models out/mrf -o -");
    lpmap_model *model = model_from_file("out/mrf/example-7-map-1.LG");
    size_t labeling[6];
    for (size_t i = 0; i < COUNT_OF(labeling); i++)
        labeling[i] = (size_t)(answer.out[2 + i] - '0');
    assert_near(lpmap_energy(model, labeling), naive_optimum(model), 1e-12);
    lpmap_model_free(model);
    assert_int_equal(shell("lpmap verify out/mrf/example-7-map-0.LG --solver trws").code, 0);
}

static lpmap_audit audit_of(const char *costs, lpmap_solution solution) {
    lpmap_model *model = model_from_costs(costs);
    lpmap_audit audit = {0};
    assert_ok(audit_map(model, lpmap_solver_named("trws"), &solution, NULL, &audit, &test_error));
    lpmap_model_free(model);
    return audit;
}

TEST(the_audit_credits_the_lp_only_with_what_it_proves) {
    const char *tight = "MARKOV 2 2 2 1 2 0 1 4 1 2 3 4";
    const char *frustrated = "MARKOV 3 2 2 2 3 2 0 1 2 1 2 2 0 2 4 1 0 0 1 4 1 0 0 1 4 1 0 0 1";
    size_t zeros[] = {0, 0, 0}, mixed[] = {0, 1, 0};
    const lpmap_stop closed = LPMAP_STOP_GAP_CLOSED, stalled = LPMAP_STOP_STALLED;
    const lpmap_audit found[] = {
        audit_of(tight, (lpmap_solution){closed, 1, .labeling = zeros}),
        audit_of(tight, (lpmap_solution){stalled, 1, .labeling = mixed}),
        audit_of(tight, (lpmap_solution){closed, 1, .labeling = mixed}),
        audit_of(frustrated, (lpmap_solution){stalled, 0, .labeling = mixed}),
        audit_of(frustrated, (lpmap_solution){stalled, 0.5, .labeling = mixed})};
    const lpmap_audit expected[] = {{.proved_optimal = 1},
                                    {.suboptimal = 1},
                                    {.suboptimal = 1, .false_claims = 1},
                                    {.enumerated_optimal = 1},
                                    {.enumerated_optimal = 1, .false_claims = 1}};
    assert_memory_equal(found, expected, sizeof found);
}

static size_t read_bytes(const char *path, unsigned char *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    assert_true(size < capacity);
    return size;
}

static lpmap_status read_as_weights(const unsigned char *bytes, size_t size) {
    FILE *file = fopen("changed", "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    fclose(file);
    lpmap_predictor *predictor;
    const lpmap_status status = lpmap_read_weights("changed", &predictor, &test_error);
    lpmap_predictor_free(predictor);
    return status;
}

TEST(weights_read_back_exactly_and_damage_is_refused) {
    synthesize("tagging", 20);
    assert_int_equal(train("tagging", "--model nltop --epochs 1 --hidden 2 -o w").code, 0);
    lpmap_predictor *predictor;
    assert_ok(lpmap_read_weights("w", &predictor, &test_error));
    assert_ok(lpmap_write_weights(predictor, "copy.gz", &test_error));
    lpmap_predictor_free(predictor);
    assert_int_equal(shell("gzip -dc copy.gz | cmp - w").code, 0);

    static unsigned char bytes[1 << 18];
    const size_t size = read_bytes("w", bytes, sizeof bytes);
    for (size_t at = 0; at < size; at += 1 + at / 8) {
        assert_refused(read_as_weights(bytes, at), LPMAP_ERROR_INPUT, "changed: ");
        bytes[size - 1 - at] ^= 4;
        assert_refused(read_as_weights(bytes, size), LPMAP_ERROR_INPUT, "changed: ");
        bytes[size - 1 - at] ^= 4;
    }
    assert_ok(read_as_weights(bytes, size));
    assert_refused(read_as_weights(bytes, size + 1), LPMAP_ERROR_INPUT, "damaged");
    bytes[strlen("lpmap-weights ")] = '2';
    assert_refused(read_as_weights(bytes, size), LPMAP_ERROR_INPUT, "not of version 1");

    assert_complaint(shell("ulimit -f 1; lpmap train --task tagging --data tagging.train "
                           "--model unary --epochs 1 --quiet -o w"),
                     "w: cannot write");
    assert_int_equal(shell("gzip -dc copy.gz | cmp - w").code, 0);
}

TEST(wrong_calls_are_refused_before_any_work) {
    synthesize("words", 10);
    synthesize("tagging", 10);
    assert_complaint(train("words", "--model unary"), "needs -o");
    assert_complaint(train("words", "--model unary -o no/folder"), "no/folder: cannot create");
    assert_complaint(train("words", "--model nltop --inference spen -o x"), "binary labels");
    assert_complaint(train("words", "--model unary --inference saddle -o x"), "needs one MAP");
    assert_complaint(train("words", "--model nltop --transform -o x"), "tagging");
    assert_complaint(train("words", "--model unary --limit 1 -o x"), "one example");
    assert_complaint(shell("lpmap predict words.train --data words.test"), "not a weights file");
    assert_int_equal(train("tagging", "--model unary --epochs 1 -o w").code, 0);
    assert_complaint(shell("sed '27s/,/,,x/' tagging.test > bad; lpmap predict w --data bad"),
                     "bad:27: a feature must be a number");
}

RUN_TESTS(T(edges_help_to_read_words), T(every_kind_learns_every_task),
          T(an_oracle_learns_to_use_the_truth),
          T(only_a_nonlinear_top_learns_a_rule_that_no_edge_can_express),
          T(weights_of_version_1_predict_what_they_did), T(a_nonlinear_top_starts_as_the_sum),
          T(training_repeats_from_its_seed_and_from_a_stage),
          T(choices_are_made_on_the_validation_data), T(each_inference_method_is_audited),
          T(the_audit_credits_the_lp_only_with_what_it_proves),
          T(weights_read_back_exactly_and_damage_is_refused),
          T(wrong_calls_are_refused_before_any_work))
