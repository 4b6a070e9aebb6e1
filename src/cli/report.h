/* What `verify` found, and its two forms. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/json.h"

typedef struct judged_solver {
    const char *name;
    lpmap_verdict verdict;
} judged_solver;

typedef struct verify_report {
    const model_input *input;
    const char *kernels;
    lpmap_truth truth;
    judged_solver solvers[MAX_REPEATS];
    size_t count;
} verify_report;

exit_code report_exit_code(const verify_report *report);
json_t *report_as_json(const verify_report *report);
void print_report(const verify_report *report);

#endif
