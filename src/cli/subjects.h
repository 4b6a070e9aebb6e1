/* The options that say which solvers are judged, and what they declare. */
#ifndef CLI_SUBJECTS_H
#define CLI_SUBJECTS_H

#include "cli/cli.h"

enum { SUBJECT_OPTION_ROWS = 9, MAX_SUBJECTS = 4 * MAX_REPEATS };

typedef struct subject_options {
    text_list names, plugins, commands, traces, requirements;
    int values, monotone, relaxation;
    double precision;
    lpmap_requirements required;       /* once the subjects are listed */
    option table[SUBJECT_OPTION_ROWS]; /* for all of the above but the traces */
} subject_options;

void init_subject_options(subject_options *given);

option proof_time_option(double *seconds);
option no_local_search_option(bool *flag);

/* Lists what was named, in `subjects`. False after a complaint. */
bool list_subjects(subject_options *given, lpmap_subject *subjects, size_t *count);

/* The same, and it complains of a solver that cannot take the model: now, not after the LP. */
bool choose_subjects(subject_options *given, const lpmap_model *model, lpmap_subject *subjects,
                     size_t *count);

/* The built-in solvers that take the model, but for those that run on request. Returns their
 * number. */
size_t list_suitable_solvers(const subject_options *given, const lpmap_model *model,
                             lpmap_subject *subjects);

/* How many of the paths are "-"; and of the model, its evidence and the traces. */
size_t count_dashes(const text_list *paths);
size_t readers_of_standard_input(const model_input *input, const subject_options *given);

#endif
