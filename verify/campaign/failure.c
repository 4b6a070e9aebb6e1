#include "verify/campaign/failure.h"

#include "base/error.h"
#include "io/output.h"
#include "model/model.h"
#include "verify/campaign/replay.h"
#include "verify/campaign/shrink.h"
#include "verify/external/subject_run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TRIES_FOR_A_TRACE = 3 }; /* a solver with its own randomness does not fail every time */
#define SHRINK_SECONDS 60.0

/* Copy 1 is "monotone-0.LG", and copy 2 "monotone-0-2.LG". */
static char *path_for(const trial *job, const lpmap_failure *failure, size_t copy,
                      const char *suffix) {
    const char *folder = job->options->output;
    char number[32] = "";
    if (copy > 1)
        snprintf(number, sizeof number, "-%zu", copy);
    char *path; /* one that starts with a dash would be an option to the replay command */
    return asprintf(&path, "%s%s%s%s-%zu%s.%s", folder[0] == '-' ? "./" : "", folder,
                    folder[strlen(folder) - 1] == '/' ? "" : "/",
                    lpmap_check_name(failure->violation.check), failure->first_case, number,
                    suffix) < 0
               ? NULL
               : path;
}

/* An earlier campaign's failures keep their files. */
static lpmap_status choose_free_paths(const trial *job, lpmap_failure *failure, size_t *copy,
                                      lpmap_error *error) {
    for (*copy = 1;; ++*copy) {
        failure->model = path_for(job, failure, *copy, "LG");
        failure->trace = path_for(job, failure, *copy, "trace");
        if (!failure->model || !failure->trace)
            return FAIL_MEMORY(error);
        if (access(failure->model, F_OK) != 0 && access(failure->trace, F_OK) != 0)
            return LPMAP_OK;
        free(failure->model);
        free(failure->trace);
    }
}

static bool have_same_bytes(const char *first, const char *second) {
    FILE *one = first ? fopen(first, "re") : NULL, *other = second ? fopen(second, "re") : NULL;
    bool same = !one == !other;
    for (int byte = 0; same && one && byte != EOF; same = byte == getc(other))
        byte = getc(one);
    if (one)
        fclose(one);
    if (other)
        fclose(other);
    return same;
}

static void swap_for(char **path, char **earlier) {
    if (!*path)
        return;
    char *own = *path;
    unlink(own);
    *path = *earlier;
    *earlier = own;
}

/* The same campaign again leaves no second copy. */
static void prefer_equal_files(const trial *job, lpmap_failure *failure, size_t *copy) {
    for (size_t earlier = 1; earlier < *copy; earlier++) {
        char *model = path_for(job, failure, earlier, "LG");
        char *trace = path_for(job, failure, earlier, "trace");
        if (model && trace && have_same_bytes(model, failure->model) &&
            have_same_bytes(trace, failure->trace)) {
            swap_for(&failure->model, &model);
            swap_for(&failure->trace, &trace);
            *copy = earlier;
        }
        free(model);
        free(trace);
    }
}

static lpmap_status compose_commands(const trial *job, lpmap_failure *failure, size_t copy,
                                     lpmap_error *error) {
    if (is_private(&job->options->subject) && !failure->trace)
        return LPMAP_OK;
    TRY(compose_command(job, failure, NULL, &failure->replay, error));
    char *page = path_for(job, failure, copy, "html");
    const lpmap_status status =
        page ? compose_command(job, failure, page, &failure->explain, error) : FAIL_MEMORY(error);
    free(page);
    return status;
}

static void discard_trace(lpmap_failure *failure) {
    if (failure->trace)
        unlink(failure->trace);
    free(failure->trace);
    failure->trace = NULL;
}

static void save_trace(shrinker *state, lpmap_failure *failure) {
    const bool dies_with_trial =
        runs_in_caller(&state->job.options->subject) && state->violation.check == LPMAP_CHECK_RUNS;
    state->job.save_trace = failure->trace;
    for (size_t tries = 0;
         tries < TRIES_FOR_A_TRACE && !dies_with_trial && !state->work->interrupted; tries++)
        if (still_fails(state, state->model))
            return;
    discard_trace(failure);
}

/* Hangs are shrunk with little patience, which can mistake a slow run for one. */
static lpmap_status confirm_hang(shrinker *state, lpmap_failure *failure, lpmap_error *error) {
    state->job.time_limit = state->job.options->time_limit;
    state->job.save_trace = NULL;
    if (still_fails(state, state->model) || state->work->interrupted)
        return LPMAP_OK;
    lpmap_model *original;
    TRY(trial_load(&state->job, &original, error));
    lpmap_model_free(state->model);
    state->model = original;
    state->violation = failure->violation;
    discard_trace(failure);
    return LPMAP_OK;
}

static lpmap_status shrink_and_save(shrinker *state, lpmap_failure *failure, lpmap_error *error) {
    failure->original_variables = state->model->variable_count;
    size_t copy;
    TRY(choose_free_paths(&state->job, failure, &copy, error));
    TRY(make_folders(state->job.options->output, error));
    if (!state->job.options->no_shrinking && shrink(state) != LPMAP_OK)
        return FAIL(error, state->error.status, "%s", state->error.message);
    save_trace(state, failure);
    if (violation_is_hang(&state->violation))
        TRY(confirm_hang(state, failure, error));
    TRY(lpmap_write_model_as(state->model, failure->model, &(lpmap_write_options){.blur = true},
                             NULL, error));
    prefer_equal_files(&state->job, failure, &copy);
    failure->violation = state->violation;
    failure->variables = state->model->variable_count;
    failure->factors = state->model->factor_count;
    return compose_commands(&state->job, failure, copy, error);
}

lpmap_status document_failure(const trial *job, stage *work, lpmap_failure *failure,
                              lpmap_error *error) {
    trial_pool trials;
    shrinker state = {.job = *job,
                      .trials = &trials,
                      .work = work,
                      .violation = failure->violation,
                      .deadline = stage_seconds(work) + SHRINK_SECONDS};
    if (job->path) {
        failure->source = strdup(job->path);
        if (!failure->source)
            return FAIL_MEMORY(error);
    }
    TRY(trial_pool_init(&trials, 1, error));
    lpmap_status status = trial_load(job, &state.model, error);
    if (status == LPMAP_OK)
        status = shrink_and_save(&state, failure, error);
    trial_pool_free(&trials);
    lpmap_model_free(state.model);
    return status;
}
