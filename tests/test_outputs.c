/* No command destroys an input or finished work. The commands and their outputs come from the help
 * texts, which the option tables make, so a new one fails here until it has a row. */
#include "support/support.h"

#include <sys/stat.h>
#include <unistd.h>

#define LEARN "--task words --model unary --data words.tsv --epochs 1 --quiet"

typedef struct call {
    const char *command, *arguments;
    const char *inputs; /* the files that those arguments name */
    const char *stop;   /* options that end it early; NULL if nothing can */
} call;

static const call calls[] = {
    {"verify", "grid.LG", "", NULL},
    {"campaign", "--solver trws --models cases", "cases cases/grid.LG", NULL},
    {"compare", "cases --solver trws", "cases cases/grid.LG", NULL},
    {"solve", "grid.LG --evidence e.evid", "grid.LG e.evid", "--time-limit 1e-9"},
    {"lp", "grid.LG", "", NULL},
    {"certify", "grid.LG --evidence e.evid", "grid.LG e.evid", "--time-limit 1e-9"},
    {"check", "grid.LG grid.cert", "grid.LG grid.cert", NULL},
    {"export", "grid.LG --to lp", "grid.LG", NULL},
    {"explain", "grid.LG --trace grid.trace", "grid.LG grid.trace", "--time-limit 1e-9"},
    {"exercise", "tight", "", NULL},
    {"info", "grid.LG", "", NULL},
    {"generate", "hamiltonian --edges edges.txt --to lg", "edges.txt", NULL},
    {"convert", "grid.LG --to lg", "grid.LG", NULL},
    {"train", LEARN, "words.tsv", "--time-limit 1e-9"},
    {"predict", "unary.weights --data words.tsv", "unary.weights words.tsv", "--time-limit 1e-9"},
    {"dataset", "words --count 5", "", NULL}};

static void assert_ran(const char *command) {
    const outcome result = shell("%s", command);
    if (result.code != 0)
        fail_msg("%s: %s", command, result.err);
}

static void make_inputs(void) {
    if (access("grid.LG", F_OK) == 0)
        return;
    put_file("e.evid", "1 0 1");
    put_file("edges.txt", "0 1\n1 2\n2 0\n");
    assert_ran("lpmap generate grid --size 5x5 --labels 4 --seed 3 -o grid.LG && mkdir cases && "
               "cp grid.LG cases && lpmap certify grid.LG --vipr /dev/null -o grid.cert && "
               "lpmap solve grid.LG --iterations 2 --write-trace grid.trace && "
               "lpmap dataset words --count 300 -o words.tsv && lpmap train " LEARN
               " -o unary.weights");
}

static const call *call_of(const char *command) {
    for (size_t k = 0; k < COUNT_OF(calls); k++)
        if (strcmp(calls[k].command, command) == 0)
            return &calls[k];
    fail_msg("the command %s has no row", command);
    return NULL;
}

typedef struct words {
    char items[32][32];
    size_t count;
} words;

static words split(const char *text) {
    words found = {0};
    for (int length; sscanf(text, "%31s%n", found.items[found.count], &length) == 1; text += length)
        found.count++;
    return found;
}

static words outputs_of(const char *command, const char *placeholders) {
    return split(shell("lpmap %s --help | sed -n '/^Outputs:/,/^$/p' | grep -E -- '--[a-z-]+ (%s)' "
                       "| grep -Eo -- '^ *(-., )?--[a-z-]+' | grep -Eo -- '--.*'",
                       command, placeholders)
                     .out);
}

typedef void output_test(const call *row, const char *option);

static void for_each_output(const char *placeholders, output_test *test) {
    make_inputs();
    const words commands =
        split(shell("lpmap --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\).*/\\1/p'").out);
    assert_int_equal(commands.count, COUNT_OF(calls));
    for (size_t c = 0; c < commands.count; c++) {
        const words options = outputs_of(commands.items[c], placeholders);
        for (size_t k = 0; k < options.count; k++)
            test(call_of(commands.items[c]), options.items[k]);
    }
}

#define ANY "[A-Z]"
#define FILES "FILE|PATH|WEIGHTS"

static outcome run_into(const call *row, const char *option, const char *rest) {
    return shell("lpmap %s %s %s %s", row->command, row->arguments, option, rest);
}

static const char *checksums(void) {
    return shell("find . -type f ! -name '*.out' ! -name '*.err' ! -name '.*' | sort | xargs cksum")
        .out;
}

static void spares_inputs(const call *row, const char *option) {
    const words inputs = split(row->inputs);
    for (size_t k = 0; k < inputs.count; k++) {
        shell("rm -f link; ln -s %s link", inputs.items[k]);
        const char *before = checksums();
        assert_contains(run_into(row, option, formatted("./%s", inputs.items[k])).err,
                        "would overwrite the input");
        assert_int_equal(run_into(row, option, "link").code, 2);
        assert_string_equal(checksums(), before);
    }
    const words others = outputs_of(row->command, ANY);
    for (size_t k = 0; k < others.count; k++)
        if (strcmp(others.items[k], option) != 0)
            assert_contains(run_into(row, option, formatted("new %s ./new", others.items[k])).err,
                            "would both write to");
}

TEST(no_output_may_be_an_input_or_another_output) {
    for_each_output(ANY, spares_inputs);
    assert_contains(shell("lpmap certify - --values log -o grid.LG < grid.LG").err,
                    "would overwrite");
    assert_contains(shell("lpmap train " LEARN " --from unary.weights -o unary.weights").err,
                    "would overwrite");
    assert_contains(
        shell("lpmap explain grid.LG --exec 'sh \"%s\" {}' -o s.sh", put_file("s.sh", "true")).err,
        "would overwrite");
    assert_ran("lpmap dataset words -o words && lpmap dataset words -o words");
    assert_ran("lpmap certify grid.LG -o /dev/null --vipr /dev/null --json > /dev/null");
}

TEST(every_option_that_says_it_writes_is_listed_as_an_output) {
    for (size_t k = 0; k < COUNT_OF(calls); k++)
        assert_string_equal(
            shell("lpmap %s --help | sed -n '/^Options:/,$p' | grep -E -- '--[a-z-]+ "
                  "(FILE|DIR|PATH) .*(write|save |keep)|--(write|save|output)'",
                  calls[k].command)
                .out,
            "");
}

static void respects_what_is_there(const call *row, const char *option) {
    put_file("protected", "old");
    chmod("protected", 0444);
    assert_contains(run_into(row, option, "protected").err, "Permission denied");
    assert_string_equal(file_text("protected"), "old");
    unlink("protected");

    put_file("log", "old\n");
    const int code = run_into(row, option, "stdout >> log").code;
    assert_memory_equal(file_text("log"), "old\n", 4);
    assert_true(code == 2 || strlen(file_text("log")) > 4); /* binary files are refused */

    shell("rm -f pipe; mkfifo pipe");
    assert_int_equal(run_into(row, option, "pipe & cat pipe > piped; wait $!").code, 0);
    assert_ran("test -p pipe && test -s piped");
    assert_string_equal(shell("ls -A | grep lpmap-[0-9]").out, "");
}

TEST(a_protected_file_a_log_and_a_pipe_stay_what_they_are) {
    assert_ran("ln -s /dev/fd/1 stdout"); /* like /dev/stdout, but ours to lose */
    for_each_output(FILES, respects_what_is_there);
    put_file("log", "old\n");
    assert_ran("lpmap export grid.LG --to lp -o /dev/fd/5 5>> log");
    assert_contains(file_text("log"), "old\n\\ The LP");
}

static void keeps_finished_work(const call *row, const char *option) {
    const bool has_limit = shell("lpmap %s --help | grep -- --time-limit", row->command).code == 0;
    if (!has_limit || strcmp(row->command, "campaign") == 0) /* whose limit is for each case */
        return;
    shell("rm -f work*");
    assert_int_equal(run_into(row, option, "work.x").code, 0);
    assert_ran("cp work.x finished");
    const outcome stopped = run_into(row, option, formatted("work.x %s", row->stop));
    if (stopped.code != 3)
        fail_msg("%s %s was not stopped: %s", row->command, option, stopped.out);
    assert_contains(stopped.err, "work.partial.x");
    assert_ran("cmp work.x finished && test -e work.partial.x");
    assert_contains(run_into(row, option, formatted("work.x %s", row->stop)).err,
                    "work.partial-2.x");
}

TEST(a_stopped_run_writes_beside_finished_work) {
    for_each_output(FILES, keeps_finished_work);
    put_file("report.xml", "finished");
    const outcome stopped = shell("timeout --preserve-status 1 lpmap campaign --solver trws "
                                  "--cases 1000000 --junit report.xml");
    assert_int_equal(stopped.code, 3);
    assert_contains(stopped.out, "cut short");
    assert_string_equal(file_text("report.xml"), "finished");
    assert_contains(file_text("report.partial.xml"), "<testsuite");
}

TEST(a_campaign_keeps_the_failures_of_earlier_ones) {
    const char *campaign =
        "lpmap campaign --cases 1 --exec 'printf \"lpmap-trace 1\\nbound %d\\n\"' -o found";
    assert_int_equal(shell(campaign, 1000000000).code, 1);
    const char *first = file_text("found/weak-duality-0.trace");
    assert_contains(shell(campaign, 2000000000).out, "found/weak-duality-0-2.LG");
    assert_contains(shell(campaign, 1000000000).out, "found/weak-duality-0.LG");
    assert_string_equal(file_text("found/weak-duality-0.trace"), first);
    assert_string_equal(shell("ls found | wc -l").out, "4\n");
}

TEST(unsuited_cases_are_skipped_tests) {
    assert_ran("mkdir mixed && lpmap generate chain -o mixed/a.LG && for s in 1 2 3; do "
               "lpmap generate grid --seed $s -o mixed/g$s.LG; done && "
               "lpmap campaign --solver dp --models mixed --junit mixed.xml");
    assert_contains(file_text("mixed.xml"), "skipped=\"3\"");
    assert_string_equal(shell("grep -c '<skipped' mixed.xml").out, "3\n");
}

TEST(temporary_files_go_under_tmpdir_and_do_not_stay) {
    make_inputs();
    static const char *const commands[] = {
        "certify grid.LG -o c", "check grid.LG grid.cert --vipr v",
        "verify grid.LG --exec 'lpmap solve {} --write-trace -'"};
    mkdir("scratch", 0777);
    for (size_t k = 0; k < COUNT_OF(commands); k++) {
        assert_contains(shell("TMPDIR=absent lpmap %s", commands[k]).err, "absent: cannot create");
        assert_ran(
            formatted("TMPDIR=scratch lpmap %s && test -z \"$(ls -A scratch)\"", commands[k]));
    }
}

RUN_TESTS(T(no_output_may_be_an_input_or_another_output),
          T(every_option_that_says_it_writes_is_listed_as_an_output),
          T(a_protected_file_a_log_and_a_pipe_stay_what_they_are),
          T(a_stopped_run_writes_beside_finished_work),
          T(a_campaign_keeps_the_failures_of_earlier_ones), T(unsuited_cases_are_skipped_tests),
          T(temporary_files_go_under_tmpdir_and_do_not_stay))
