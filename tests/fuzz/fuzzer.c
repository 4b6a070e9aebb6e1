/* libFuzzer's entry. LPMAP_FUZZ_TARGET names the parser; run.sh sets it. */
#include "tests/support/parsers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = getenv("LPMAP_FUZZ_TARGET");
    const parser_target *target = parser_targets;
    while (target->name && !(name && strcmp(target->name, name) == 0))
        target++;
    const char *fault =
        target->name ? feed_parser(target, bytes, size).fault : "LPMAP_FUZZ_TARGET names no parser";
    if (fault) {
        fprintf(stderr, "%s\n", fault);
        abort();
    }
    return 0;
}
