/* Replays the fuzzers' seeds, and the inputs that once broke a parser, whole and cut short. */
#include "support/parsers.h"
#include "support/support.h"

#include <glob.h>

static void replay(const parser_target *target, const char *path) {
    char bytes[4096];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    assert_true(size < sizeof bytes);
    /* A seed that is refused would keep the fuzzer out of the parser's depths. */
    if (strstr(path, "/seed-") && !feed_parser(target, bytes, size).accepted)
        fail_msg("%s is refused", path);
    for (size_t cut = 0; cut <= size; cut += 1 + cut / 2) {
        const parse_result result = feed_parser(target, bytes, size - cut);
        if (result.fault)
            fail_msg("%s, less its last %zu bytes: %s", path, cut, result.fault);
    }
}

TEST(saved_inputs_are_read_or_refused_cleanly) {
    for (const parser_target *target = parser_targets; target->name; target++) {
        glob_t found;
        assert_int_equal(
            glob(source_path(formatted("tests/fuzz/inputs/%s/*", target->name)), 0, NULL, &found),
            0);
        for (size_t k = 0; k < found.gl_pathc; k++)
            replay(target, found.gl_pathv[k]);
        globfree(&found);
    }
}

RUN_TESTS(T(saved_inputs_are_read_or_refused_cleanly))
