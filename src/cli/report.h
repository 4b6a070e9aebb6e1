/* What `verify` found, and its two forms. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/json.h"
#include "cli/subjects.h"

#define DEFAULT_LP_SECONDS 60.0

/* A file of --labeling. */
typedef struct judged_answer {
    const char *path;
    size_t *labeling;
    lpmap_assessment assessment;
} judged_answer;

typedef struct verify_report {
    const model_input *input;
    const char *kernels;
    lpmap_truth truth;
    lpmap_verdict *verdicts;
    size_t count;
    judged_answer answers[MAX_REPEATS];
    size_t answer_count;
} verify_report;

static inline double best_energy_in(const verify_report *report) {
    return lpmap_best_energy(report->input->model, &report->truth);
}

exit_code report_exit_code(const verify_report *report);
json_t *report_as_json(const verify_report *report);
void print_report(const verify_report *report);

/* What was refuted, or else what is undecided. */
void print_violations(const lpmap_verdict *verdict);

json_t *json_answer(const verify_report *report, const judged_answer *answer);
void print_answer(const verify_report *report, const judged_answer *answer, int digits);

/* Adds to the last line which labelings are optimal, and which are not, with a better one. */
void print_answers_in_brief(const verify_report *report, int digits);

/* true, false, or null where a claim is undecided. */
json_t *json_passed(bool failed, bool complete);
json_t *json_caveat(lpmap_caveat caveat);

/* `verdict` is NULL unless the gap is a solver's. */
json_t *json_gap(const lpmap_model *model, const lpmap_verdict *verdict, const lpmap_gap *split);

/* This serves `campaign` too. */
void print_skipped(const char *whom, const char *const *reasons);

#endif
