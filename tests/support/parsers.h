/* Every parser of ours, fed any bytes through the public API. libFuzzer drives these with new
 * inputs, and test_fuzz with the saved ones, so they do not use cmocka. */
#ifndef TESTS_PARSERS_H
#define TESTS_PARSERS_H

#include <lpmap/lpmap.h>

typedef struct parse_result {
    bool accepted;
    const char *fault; /* the property that does not hold, or NULL */
} parse_result;

typedef struct parser_target {
    const char *name;
    const char *file; /* what the input is saved as, since the suffix chooses the parser */
    parse_result (*parse)(const char *path);
} parser_target;

/* Ends with a zeroed row. */
extern const parser_target parser_targets[];

/* Leaves a few files in the working directory. */
parse_result feed_parser(const parser_target *target, const void *bytes, size_t size);

#endif
