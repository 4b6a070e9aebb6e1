/* What the two halves of the .cfn reader share. Each of their functions starts at the current
 * token, and ends on the last token of its part. */
#ifndef IO_CFN_READER_H
#define IO_CFN_READER_H

#include "io/cfn_sharing.h"
#include "io/globals.h"
#include "io/sparse.h"

/* Groups of names. The labels of variable i are group i. */
#define VARIABLES (LPMAP_NONE - 1)

typedef struct cfn_reader {
    scanner *text;
    lpmap_builder *builder;
    lpmap_read_notes *notes;
    reading *into;
    int depth;
    bool has_forbidding_cost; /* see CFN_FORBIDDEN_UNITS */
    long double bound;        /* on the scale of the costs */
    long finest_decimals;     /* of the bound and of any cost */
    /* In whole units, a cost too large to be exact is forbidden, if the bound turns out to allow
     * it. */
    long double least_huge_cost;
    size_t line_of_huge_cost, function_count;
    double least_cost; /* or 0 */
    dictionary names;
    entry_list listed;
    size_t *variables; /* of the current function, however many */
    size_t variable_capacity;
    double *costs;
    size_t costs_capacity;
    cfn_sharing shared;
} cfn_reader;

bool cfn_is_name(scanner *text);
lpmap_status cfn_advance(cfn_reader *reader);
lpmap_status cfn_skip_tag(cfn_reader *reader, const char *tag);

/* Passes a list's tag and bracket. */
lpmap_status cfn_enter(cfn_reader *reader, const char *tag, const char *what);

lpmap_status cfn_read_functions(cfn_reader *reader);

#endif
