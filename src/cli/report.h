/* What `verify` found, and its two forms. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/json.h"
#include "cli/subjects.h"

typedef struct verify_report {
    const model_input *input;
    const char *kernels;
    lpmap_truth truth;
    lpmap_verdict *verdicts;
    size_t count;
} verify_report;

exit_code report_exit_code(const verify_report *report);
json_t *report_as_json(const verify_report *report);
void print_report(const verify_report *report);

/* These serve `campaign` too. */
void print_skipped(const char *whom, const char *const *reasons);
void print_conclusion(exit_code code);

#endif
