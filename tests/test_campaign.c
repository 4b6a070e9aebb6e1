/* The campaign itself: its cases, its options, its reports, and what it leaves behind. */
#include "support/faulty.h"
#include "support/support.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Commands for --exec, quoted for the shell. The first shows only a bound that is always true. */
#define SAYS(records) "'printf \"lpmap-trace 1\\n" records "\\nstep\\n\"'"
#define MODEST SAYS("bound -1e200")
#define BOASTFUL SAYS("bound 1e20")

/* Also prints a checksum of each model that it is given. */
#define LOGGING(log) "'cksum < {} >> " log "; '" MODEST

static const json_t *first_failure(const json_t *report) {
    return json_array_get(json_object_get(report, "failures"), 0);
}

static void assert_quiet(outcome result) {
    assert_string_equal(result.err, "");
    assert_int_equal(result.code, 0);
}

/* Diffusion with weights that sum to 1.5. */
static void build_faulty_plugin(const char *quoted_name) {
    put_file("over.c", "#include <lpmap/lpmap.h>\n"
                       "static void sweep(lpmap_run *run, void *state) {\n"
                       "    const lpmap_model *model = lpmap_run_model(run);\n"
                       "    for (size_t i = 0; i < lpmap_variable_count(model); i++) {\n"
                       "        double weights[64] = {1.5};\n"
                       "        lpmap_diffusion_step(run, i, NULL, weights);\n"
                       "    }\n"
                       "}\n"
                       "static const lpmap_solver over = {.name = \"over\", .iterate = sweep};\n"
                       "LPMAP_PLUGIN(over);\n");
    assert_quiet(
        shell("${CC:-cc} -shared -fPIC -I'%s' over.c -o %s", source_path("src"), quoted_name));
}

/* ---- The cases ---- */

TEST(any_hundred_cases_have_every_twist) {
    for (uint64_t seed = 0; seed < 10; seed++) {
        unsigned seen = 0;
        uint64_t label_counts = 0;
        for (size_t index = 37 * seed; index < 37 * seed + 100; index++) {
            lpmap_model *model;
            unsigned used;
            assert_ok(
                lpmap_generate_case(seed, index, LPMAP_TWISTS_ALL, &model, &used, &test_error));
            seen |= used;
            for (size_t i = 0; i < lpmap_variable_count(model); i++)
                if (lpmap_degree(model, i) > 0)
                    label_counts |= UINT64_C(1) << lpmap_label_count(model, i);
            lpmap_model_free(model);
        }
        assert_int_equal(seen, LPMAP_TWISTS_ALL);
        assert_true(__builtin_popcountll(label_counts >> 5) >= 7);
    }
}

TEST(jobs_change_nothing) {
    json_t *reports[2];
    for (size_t k = 0; k < 2; k++) {
        reports[k] = json_of(
            shell("lpmap campaign --solver mplp --cases 30 --jobs %zu --json", 1 + 4 * k), 0);
        assert_int_equal(json_object_del(reports[k], "seconds"), 0);
    }
    assert_int_equal(json_array_size(json_object_get(reports[0], "comparison")), 4);
    assert_true(json_equal(reports[0], reports[1]));
}

TEST(jobs_change_no_failure) {
    lpmap_campaign runs[2];
    for (size_t k = 0; k < 2; k++) {
        const lpmap_campaign_options options = {.subject.solver =
                                                    faulty_solver_named("WRONG_GAMMA"),
                                                .cases = 20,
                                                .iterations = 5,
                                                .jobs = 1 + 4 * k,
                                                .output = k ? "five/jobs" : "one/job"};
        assert_ok(lpmap_run_campaign(&options, &runs[k], &test_error));
        assert_true(runs[k].failure_count > 0);
        assert_int_equal(runs[k].standing_count, 0);
        assert_int_equal(runs[k].failures[0].cases, runs[0].failures[0].cases);
    }
    assert_quiet(shell("diff -r one/job five/jobs >&2"));
    lpmap_campaign_free(&runs[0]);
    lpmap_campaign_free(&runs[1]);
}

TEST(the_shards_together_are_the_whole_campaign) {
    json_of(shell("lpmap campaign --exec %s --cases 14 --seed 5 --json", LOGGING("whole")), 0);
    for (int first = 0; first <= 1; first++) {
        double cases = 0;
        put_file("parts", "");
        for (int shard = first; shard < first + 3; shard++)
            cases += number_at(
                json_of(shell("lpmap campaign --exec %s --cases 14 --seed 5 --shard %d/3 --json",
                              LOGGING("parts"), shard),
                        0),
                "cases");
        assert_near(cases, 14, 0);
        assert_string_equal(shell("sort parts").out, shell("sort -u whole").out);
    }
    json_of(shell("lpmap campaign --exec %s --cases 14 --seed 6 --json", LOGGING("other")), 0);
    assert_string_equal(shell("sort whole other | uniq -d").out, "");
}

TEST(with_decides_what_an_outside_solver_is_given) {
    /* Line 4 has the number of factors, and each of the next starts with an arity. */
    static const char *const solver = "'awk -f look.awk {} >> given; '";
    put_file("look.awk", "/inf/ { print \"forbidden\" }\n"
                         "NR == 4 { factors = $1 }\n"
                         "NR > 4 && NR <= 4 + factors && $1 > 2 { print \"larger\" }\n");
    static const char *const calls[][2] = {
        {"", ""},
        {"--with forbidden", "forbidden\n"},
        {"--with Higher_Order", "larger\n"},
        {"--with forbidden,higher-order", "forbidden\nlarger\n"}};
    for (size_t k = 0; k < COUNT_OF(calls); k++) {
        put_file("given", "");
        json_of(
            shell("lpmap campaign --exec %s%s --cases 11 %s --json", solver, MODEST, calls[k][0]),
            0);
        assert_string_equal(shell("sort -u given").out, calls[k][1]);
    }
}

/* The claim is off by a thousandth with two variables, and by a billionth with one. */
TEST(shrinking_does_not_turn_a_fault_into_rounding) {
    shell("mkdir two");
    put_file("two/m.LG", "MARKOV 2 1 1 0");
    put_file("off.awk", "NR == 2 { print \"lpmap-trace 1\\nbound\", ($1 > 1 ? 1e-3 : 1e-9) }\n");
    const json_t *failure = first_failure(
        json_of(shell("lpmap campaign --exec 'awk -f off.awk {}' --models two --json"), 1));
    assert_near(number_at(failure, "found"), 1e-3, 0);
    assert_null(strstr(text_at(failure, "message"), "precision"));
}

TEST(a_folder_of_models_can_be_the_cases) {
    assert_quiet(shell("mkdir -p mine/sub.LG && cd mine && touch notes.txt .hidden.LG && "
                       "cp '%s' b.LG && gzip < '%s' > 'a a.LG.gz' && cp '%s' c.LG",
                       source_path("instances/triangle.LG"), source_path("instances/chain.LG"),
                       source_path("instances/empty-polytope.LG")));
    json_t *report = json_of(shell("lpmap campaign --solver trws --models mine --json"), 0);
    assert_near(number_at(report, "cases"), 3, 0);
    assert_near(number_at(report, "unsuited"), 0, 0);
    report = json_of(shell("lpmap campaign --solver dp --models mine --cases 2 --json"), 0);
    assert_near(number_at(report, "cases"), 2, 0);
    assert_near(number_at(report, "unsuited"), 1, 0);
    report = json_of(shell("lpmap campaign --exec %s --models mine --json", BOASTFUL), 1);
    assert_near(number_at(report, "unsuited"), 1, 0);
    assert_string_equal(text_at(first_failure(report), "source"), "mine/a a.LG.gz");
    put_file("mine/d.uai", "MARKOV\n1\n2\n1\n1 0\n2\n0.5 x\n");
    const outcome unreadable = shell("lpmap campaign --solver trws --models mine");
    assert_int_equal(unreadable.code, 2);
    assert_contains(unreadable.err, "mine/d.uai:7:");
}

/* ---- Reports ---- */

TEST(exit_codes_and_json_tell_the_result) {
    json_t *report = json_of(shell("lpmap campaign --solver trws -o unused --json"), 0);
    assert_true(json_is_true(json_object_get(report, "passed")));
    assert_near(number_at(report, "cases"), 100, 0);
    assert_true(json_is_array(json_object_get(report, "failures")));
    assert_null(first_failure(report));
    assert_int_not_equal(access("unused", F_OK), 0);

    report = json_of(shell("lpmap campaign --exec %s --cases 3 --json", BOASTFUL), 1);
    assert_true(json_is_false(json_object_get(report, "passed")));
    assert_string_equal(text_at(first_failure(report), "check"), "weak-duality");
    assert_string_equal(text_at(first_failure(report), "model"),
                        "lpmap-failures/weak-duality-0.LG");
    assert_near(number_at(first_failure(report), "variables"), 1, 0);
    assert_near(number_at(first_failure(report), "count"), 3, 0);

    report = json_of(shell("lpmap campaign --solver trws --cases 2 --shard 3/4 --json"), 3);
    assert_true(json_is_null(json_object_get(report, "passed")));
}

TEST(wrong_calls_get_exit_2_and_a_reason) {
    static const char *const calls[][2] = {
        {"", "exactly one"},
        {"--solver trws --solver mplp", "exactly one"},
        {"--solver trws --shard 5/4", "I at most N"},
        {"--solver trws --shard 0/0", "I/N"},
        {"--solver trws --shard 2", "I/N"},
        {"--solver trws --cases 0", "--cases"},
        {"--solver trws --with loops", "not 'loops'"},
        {"--solver trws --models nowhere", "nowhere: cannot list"},
        {"--solver trws --models empty", "no model file"},
        {"--solver trws -o ''", "empty name"},
        {"--solver trws --cases 1 --junit nowhere/j.xml", "nowhere/j.xml"},
        {"--plugin plain", "cannot load the plug-in"},
        {"--exec false --cases 1 -o plain/failures", "plain/failures: cannot create"}};
    assert_quiet(shell("mkdir empty && touch plain"));
    for (size_t k = 0; k < COUNT_OF(calls); k++) {
        const outcome result = shell("lpmap campaign %s", calls[k][0]);
        assert_contains(result.err, calls[k][1]);
        assert_int_equal(result.code, 2);
    }
}

static void assert_replays(const char *arguments) {
    const json_t *failure = first_failure(json_of(shell("lpmap campaign %s --json", arguments), 1));
    const outcome replayed = shell("%s", text_at(failure, "replay"));
    assert_int_equal(replayed.code, 1);
    assert_contains(replayed.out, formatted("FAILED %s at step %g", text_at(failure, "check"),
                                            number_at(failure, "step")));
    assert_contains(replayed.out, text_at(failure, "message"));
}

TEST(the_printed_command_replays_the_failure) {
    build_faulty_plugin("\"it's \\$HOME.so\"");
    assert_replays("--plugin \"it's \\$HOME.so\" --cases 2 -o 'a \"b\"; `c`/d\\e/'");
    assert_replays("--exec " BOASTFUL " --cases 1 --output=-dash");
    assert_replays("--exec " SAYS("bound -1\\nstep\\nbound -2") " --cases 1 --exec-values prob "
                                                                "--precision 1e-6");
}

/* Node 0 gives 1.5 times its slack s to the edge, and is left with -s/2. */
TEST(the_failing_step_is_shown_before_and_after) {
    build_faulty_plugin("over.so");
    assert_quiet(shell("mkdir pair"));
    put_file("pair/m.LG", "MARKOV\n2\n2 1\n2\n1 0\n2 0 1\n2\n0 -4\n2\n0 0\n");
    const outcome result = shell("lpmap campaign --plugin over.so --models pair");
    assert_int_equal(result.code, 1);
    assert_contains(result.out, "FAILED monotone in 1 case, first in pair/m.LG");
    assert_contains(result.out, "At step 2:\n    the bound fell by 2 in diffusion II at node 0");
    assert_contains(result.out, "    node 0       before [0 4]  min 0\n"
                                "                 after  [0 -2]  min -2\n"
                                "    node 1              [0]  min 0\n"
                                "    edge 0-1     before [0; 0]  min 0\n"
                                "                 after  [0; 6]  min 0\n");
}

static void do_nothing(lpmap_run *run, void *state) {
    (void)run, (void)state;
}

TEST(a_solver_that_gets_nowhere_has_no_median) {
    const lpmap_solver idle = {"idle", .iterate = do_nothing};
    const lpmap_campaign_options options = {.subject.solver = &idle, .cases = 10};
    lpmap_campaign campaign;
    assert_ok(lpmap_run_campaign(&options, &campaign, &test_error));
    assert_true(lpmap_campaign_passed(&campaign));
    assert_near(campaign.standings[0].reached, 0, 0.2);
    assert_near(campaign.standings[0].mean_shortfall, 1, 0.2);
    assert_near(campaign.standings[0].median_steps, INFINITY, 0);
    assert_true(isfinite(campaign.standings[1].median_steps));
    lpmap_campaign_free(&campaign);
}

/* Python's XML parser is the judge of what is well formed. */
static const char *from_junit(const char *expression) {
    const outcome result = shell("python3 -c 'import xml.etree.ElementTree as xml\n"
                                 "suite = xml.parse(\"junit.xml\").getroot()\nprint(ascii(%s))'",
                                 expression);
    if (result.code == 127)
        skip();
    assert_quiet(result);
    return result.out;
}

TEST(junit_is_well_formed_with_any_text) {
    static const char awkward[] =
        "<a b=\"c\">&amp;]]>\t\n\1\xff \xce\xb8\xef\xbf\xbf\xf0\x9f\x98\x80\xce";
    static const char parsed[] =
        "'<a b=\"c\">&amp;]]>\\t\\n\\ufffd\\ufffd \\u03b8\\ufffd\\U0001f600\\ufffd'\n";
    lpmap_failure failure = {.violation.check = LPMAP_CHECK_MONOTONE, .replay = (char *)awkward};
    lpmap_campaign campaign = {.cases = 1, .failure_count = 1, .failures = &failure};
    memcpy(campaign.name, awkward, sizeof awkward);
    memcpy(failure.violation.message, awkward, sizeof awkward);
    assert_ok(lpmap_write_junit(&campaign, "junit.xml", &test_error));
    assert_string_equal(from_junit("suite.get(\"name\").split(\" \", 2)[2]"), parsed);
    assert_string_equal(from_junit("suite.find(\"*/failure\").get(\"message\")"), parsed);
    assert_string_equal(from_junit("suite.find(\"*/failure\").text.split(\": \")[1]"), parsed);
}

TEST(junit_counts_what_it_holds) {
    static const char *const counts =
        "[(int(suite.get(key)), len(suite.findall(path))) for key, path in "
        "[(\"failures\", \"*/failure\"), (\"errors\", \"*/error\"), (\"skipped\", \"*/skipped\")]]";
    assert_int_equal(shell("lpmap campaign --solver trws --cases 3 --junit junit.xml").code, 0);
    assert_string_equal(from_junit(counts), "[(0, 0), (0, 0), (0, 0)]\n");
    assert_string_equal(from_junit("len(suite)"), formatted("%d\n", LPMAP_CHECK_COUNT));
    shell("lpmap campaign --exec 'printf \"<\\\\377&\" >&2; false' --cases 1 --junit junit.xml");
    assert_contains(from_junit(counts), "[(1, 1), (0, 0), ");
    shell("lpmap campaign --solver trws --cases 1 --shard 1/2 --junit junit.xml");
    assert_string_equal(from_junit(counts), "[(0, 0), (1, 1), (0, 0)]\n");
}

/* ---- What is left behind ---- */

/* Leaves a file and a process each time, and lists the process. */
#define UNTIDY "touch $TMPDIR/litter; sleep 600 >/dev/null 2>&1 & echo $! >> processes; "

static void assert_nothing_is_left(void) {
    assert_string_equal(shell("ls -A temporary").out, "");
    const char *processes = file_text("processes");
    assert_true(processes[0] != '\0');
    for (char *rest; *processes; processes = rest + 1) {
        assert_int_equal(kill((pid_t)strtol(processes, &rest, 10), 0), -1);
        assert_int_equal(errno, ESRCH);
    }
    put_file("processes", "");
}

TEST(no_process_or_file_is_left_behind) {
    static const char *const campaign = "mkdir -p temporary; TMPDIR=$PWD/temporary lpmap campaign";
    json_of(shell("%s --cases 4 --exec '" UNTIDY "'%s --json", campaign, MODEST), 0);
    assert_nothing_is_left();

    json_t *report = json_of(
        shell("%s --jobs 2 --time-limit 0.5 --exec '" UNTIDY "wait' -o hung --json", campaign), 1);
    assert_contains(text_at(first_failure(report), "message"), "hangs");
    assert_near(number_at(report, "cases"), 2, 0);
    assert_nothing_is_left();
    assert_string_equal(shell("ls -A hung").out, "runs-0.LG\nruns-0.trace\n");

    report = json_of(shell("%s --exec '" UNTIDY "wait' --json &\n"
                           "until [ -s processes ]; do sleep 0.02; done; kill -INT $!; wait $!",
                           campaign),
                     3);
    assert_true(json_is_true(json_object_get(report, "cut_short")));
    assert_nothing_is_left();
}

TEST(the_library_reaps_the_children_that_crash) {
    const lpmap_campaign_options options = {
        .subject.solver = faulty_solver_named("CRASH_AT_HIGH_DEGREE"), .cases = 10};
    lpmap_campaign campaign;
    assert_ok(lpmap_run_campaign(&options, &campaign, &test_error));
    assert_int_equal(campaign.cases, 10);
    assert_int_equal(campaign.failure_count, 1);
    assert_contains(campaign.failures[0].violation.message, "signal 6");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    lpmap_campaign_free(&campaign);
}

RUN_TESTS(T(any_hundred_cases_have_every_twist), T(jobs_change_nothing), T(jobs_change_no_failure),
          T(the_shards_together_are_the_whole_campaign),
          T(with_decides_what_an_outside_solver_is_given), T(a_folder_of_models_can_be_the_cases),
          T(shrinking_does_not_turn_a_fault_into_rounding), T(exit_codes_and_json_tell_the_result),
          T(wrong_calls_get_exit_2_and_a_reason), T(the_printed_command_replays_the_failure),
          T(the_failing_step_is_shown_before_and_after),
          T(a_solver_that_gets_nowhere_has_no_median), T(junit_is_well_formed_with_any_text),
          T(junit_counts_what_it_holds), T(no_process_or_file_is_left_behind),
          T(the_library_reaps_the_children_that_crash))
