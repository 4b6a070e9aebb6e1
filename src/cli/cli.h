/* What the commands share. The command line uses the library's public headers alone. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <lpmap/lpmap.h>

#include "cli/options.h"
#include "cli/outputs.h"

extern const command train_command, predict_command, dataset_command;
extern const command info_command, solve_command, lp_command, export_command, explain_command,
    exercise_command, verify_command, generate_command, campaign_command, compare_command,
    convert_command, certify_command, check_command;

/* ---- The model that a command reads ---- */

typedef struct model_input {
    bool for_proof; /* set by the command: the costs are the file's times 10^notes.decimals */
    const char **certificate; /* likewise: gets a second operand, unless it is NULL */
    const char *path;
    const char *evidence;
    int values;  /* an index into `value_names`, or -1 */
    int format;  /* an index into `format_names`, or -1 */
    int dialect; /* an index into the dialects after LPMAP_DIALECT_AUTO, or -1 */
    bool json;
    lpmap_model *model;
    lpmap_read_notes notes;
} model_input;

/* Parses the arguments, with `own` options beside the shared ones, and reads the model. */
bool open_model(const command *self, char **arguments, const option *own, model_input *input,
                exit_code *code);

option format_option(int *choice);
option values_option(int *choice);
option dialect_option(int *choice);

/* Frees the model, and returns `code`. */
exit_code close_model(model_input *input, exit_code code);

/* The name of a format is at `format - LPMAP_FORMAT_UAI`. */
extern const char *const format_names[];

/* "prob", "log" and "cost". The choice -1 is LPMAP_VALUES_AUTO. */
extern const char *const value_names[];
lpmap_values values_at(int choice);
const char *values_name(lpmap_values values);

/* Each in the order of its enum. */
extern const char *const graph_names[], *const cost_names[];

/* For a command that has found the model infeasible: says if that may come from a wrong reading. */
void doubt_infeasible(const model_input *input);

const char *why_infeasible(const lpmap_model *model);

/* An energy that is not under the model's upper bound is reported as infinite. */
double energy_or_infinity(const lpmap_model *model, double energy);

/* The file and how it was read, the model's size and kind, and why it is infeasible if it is. */
void print_model_heading(const model_input *input, const lpmap_summary *summary);

/* Those of the built-in solvers, as a list that lasts until the next call. */
const char *solver_names(const char *after_default);

/* The built-in solver, or NULL after a complaint. */
const lpmap_solver *find_solver(const char *name);

/* For --single: the solver's form in single precision, or with a note the solver itself. `model`
 * may be NULL. */
const lpmap_solver *in_single_precision(const lpmap_solver *solver, const lpmap_model *model);

/* Whether any variable or label has a name. */
bool has_names(const lpmap_model *model);

/* ---- Long work ---- */

/* Shows progress if standard error is a terminal, and turns Ctrl-C and SIGTERM into a request to
 * stop. */
lpmap_monitor begin_progress(void);
void end_progress(void);
bool was_interrupted(void);
double seconds_now(void);

/* ---- Text ---- */

/* A line with a left column of names. */
void print_field(const char *name, const char *format, ...) __attribute__((format(printf, 2, 3)));
void print_indented(const char *lines);

/* The labels, each after a space; and the same as a field. */
void print_labels(const lpmap_model *model, const size_t *labeling);
void print_labeling(const lpmap_model *model, const size_t *labeling);

/* What it pays to the named functions: as fields, and as an array to be freed, or NULL. */
void print_payments(const lpmap_model *model, const size_t *labeling);
double *function_costs(const lpmap_model *model, const size_t *labeling);

/* The number stands in for a name that is NULL. */
void print_name(const char *name, size_t number);

/* In any letter case. `path` may be NULL. */
bool has_suffix(const char *path, const char *suffix);

typedef lpmap_status labeling_writer(const lpmap_model *model, const size_t *labeling,
                                     const char *path, lpmap_error *error);

/* `labeling` may be NULL. Returns `code` unless the write fails; the result should be printed even
 * then, since it may have taken long to find. */
exit_code save_labeling(labeling_writer *write, const lpmap_model *model, const size_t *labeling,
                        bool is_final, const char *path, exit_code code);

/* For a file that maximises: the value in its own sense, as a field such as "cut". */
void print_objective(const lpmap_model *model, double energy);

/* " node 1, edge 1-2 and 7 more": at most `most` of the `count` terms are read. */
void print_terms(const lpmap_model *model, const size_t *terms, size_t count, size_t most);

/* Which variable ran out of labels, and through which terms; nothing if none did. */
void print_conflict(const lpmap_model *model);

/* "s" unless the count is 1. */
const char *plural(size_t count);

#endif
