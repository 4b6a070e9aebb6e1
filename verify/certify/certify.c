/* From a model to a checked file. The search says nothing itself: the verdict is the checker's. */
#include <lpmap/certify.h>
#include <lpmap/io.h>

#include "base/temporary.h"
#include "base/workers.h"
#include "base/write_signals.h"
#include "io/compression.h"
#include "io/output.h"
#include "io/source.h"
#include "prove/portfolio.h"
#include "prove/recital.h"
#include "verify/certify/resume.h"
#include "verify/proof/vipr.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* A search is worth nothing unchecked, so the check may go on for a little after a stop. */
#define GRACE_SECONDS 1.0
#define GRACE_SHARE 0.1 /* of the time limit */

typedef struct certification {
    const lpmap_model *model;
    lpmap_certify_options options;
    lpmap_certify_result *result;
    double deadline; /* in seconds of checking */
    bool is_interrupted, is_unfinished;
} certification;

/* Shows the bounds on the scale of the model's file. */
static bool report_scaled(void *context, const lpmap_progress *progress) {
    const lpmap_certify_options *options = context;
    lpmap_progress scaled = *progress;
    scaled.bound /= pow(10, (double)options->decimals);
    scaled.energy /= pow(10, (double)options->decimals);
    return !options->monitor.report || options->monitor.report(options->monitor.context, &scaled);
}

static lpmap_certify_stop stop_of(const prover *search) {
    if (search->complete)
        return LPMAP_CERTIFY_FINISHED;
    if (search->clock.interrupted)
        return LPMAP_CERTIFY_INTERRUPTED;
    if (search->out_of_memory)
        return LPMAP_CERTIFY_MEMORY;
    return search->clock.timed_out ? LPMAP_CERTIFY_TIME : LPMAP_CERTIFY_SIZE;
}

static bool has_time_to_check(void *context, const lpmap_progress *progress) {
    certification *job = context;
    if (!job->is_interrupted && !report_scaled(&job->options, progress)) {
        job->is_interrupted = true;
        job->deadline = fmin(job->deadline, progress->seconds + 2 * GRACE_SECONDS);
    }
    if (progress->seconds < job->deadline)
        return true;
    job->is_unfinished = true;
    job->result->stop = job->is_interrupted ? LPMAP_CERTIFY_INTERRUPTED : LPMAP_CERTIFY_TIME;
    return false;
}

static void describe_origin(const certification *job, char *line, size_t size) {
    const char *words = job->options.source;
    snprintf(line, size, "%s%s%s", digest_of(job->model).text, words ? " " : "",
             words ? words : "");
    for (char *next = line; *next; next++)
        if ((unsigned char)*next < ' ' || *next == '#')
            *next = '?';
}

/* The text also goes to `copy`, unless that is NULL. */
static lpmap_status write_and_check(certification *job, const prover *search, FILE *copy,
                                    lpmap_error *error) {
    const lpmap_certify_options *options = &job->options;
    lpmap_certify_result *result = job->result;
    const double limit = options->time_limit, left = fmax(0, limit - result->search_seconds);
    job->deadline = limit > 0 ? left + fmax(GRACE_SECONDS, GRACE_SHARE * limit) : INFINITY;
    stage clock = stage_begin("checking", 0, (lpmap_monitor){has_time_to_check, job});
    recital text = {search, &clock, copy, .batch = 1 << 14};
    checker proof = {job->model, options->decimals, .verdict = &result->verdict,
                     .certificate = {"the certificate", recital_read, &text}};
    char origin[LPMAP_MESSAGE_SIZE];
    describe_origin(job, origin, sizeof origin);
    lpmap_status status = recital_begin(&text, origin, error);
    if (status == LPMAP_OK)
        status = options->vipr_path
                     ? check_for_vipr(&proof, options->vipr_path, &job->is_unfinished, error)
                     : check_with_bound(&proof, error);
    result->bytes = text.bytes;
    result->check_seconds = stage_seconds(&clock);
    recital_free(&text);
    return status;
}

static lpmap_status run_search(certification *job, prover *search, lpmap_error *error) {
    const lpmap_certify_options *options = &job->options;
    search->model_terms_only = options->model_terms_only || options->vipr_path;
    if (options->vipr_path)
        search->most_branches =
            LPMAP_CERTIFY_MAX_VIPR_ENTRIES / (model_entry_count(job->model) + 1);
    if (options->memory_limit)
        search->memory = options->memory_limit;
    if (options->labeling)
        prover_offer_labeling(search, options->labeling);
    if (options->resume)
        TRY(resume_from(search, options->resume, options->decimals, error));
    if (!search->complete)
        run_portfolio(search);
    job->result->stop = stop_of(search);
    job->result->search_seconds = stage_seconds(&search->clock);
    job->is_unfinished = !search->complete;
    return LPMAP_OK;
}

/* Whether the file that is there proves no more than the new one. One that cannot be checked within
 * a moment is taken for finished work, and so is a list, which two bounds do not describe. */
static bool improves_on_old(const certification *job) {
    const char *path = job->options.path;
    if (strcmp(lpmap_path_for_unfinished(path).text, path) == 0)
        return true;
    stage moment = stage_begin("checking", GRACE_SECONDS, (lpmap_monitor){0});
    source *input;
    lpmap_error ignored;
    if (source_open(path, &moment, &input, &ignored) != LPMAP_OK)
        return false;
    lpmap_proof_verdict old;
    const lpmap_proof_verdict *fresh = &job->result->verdict;
    checker proof = {job->model, job->options.decimals, .verdict = &old,
                     .certificate = {path, source_read, input}};
    const bool improves = check_with_bound(&proof, &ignored) == LPMAP_OK &&
                          old.status == LPMAP_PROOF_BOUNDED && !old.lists_best &&
                          fresh->lower >= old.lower && fresh->upper <= old.upper;
    lpmap_proof_verdict_free(&old);
    source_close(input);
    return improves;
}

/* ---- Keeping the certificate. A second thread compresses it while it is checked. ---- */

typedef struct keeping {
    certification *job;
    const prover *search;
    growing_file draft;
    bool is_accepted;
    lpmap_status checked, written;
    lpmap_error check_error, write_error;
} keeping;

static void check_draft(keeping *self) {
    lpmap_certify_result *result = self->job->result;
    self->checked = write_and_check(self->job, self->search, self->draft.file, &self->check_error);
    if (self->checked == LPMAP_OK && fflush(self->draft.file) != 0)
        self->checked = FAIL_SYSTEM(&self->check_error, errno, "a temporary file", "cannot write");
    self->is_accepted = self->checked == LPMAP_OK && result->verdict.status != LPMAP_PROOF_REJECTED;
    result->written_beside = self->is_accepted && result->verdict.status == LPMAP_PROOF_BOUNDED &&
                             !improves_on_old(self->job);
    atomic_store(&self->draft.is_complete, true);
}

/* A failure here leaves the old file as it is. */
static lpmap_status copy_if_accepted(FILE *file, void *context, lpmap_error *error) {
    keeping *self = context;
    TRY(copy_growing_file(file, &self->draft, error));
    return self->is_accepted ? LPMAP_OK : FAIL(error, LPMAP_ERROR_INPUT, "it was not accepted");
}

static void check_or_keep(void *context, size_t task) {
    keeping *self = context;
    if (task == 0)
        check_draft(self);
    else if (!atomic_load(&self->draft.is_complete) || self->is_accepted)
        self->written = write_result(self->job->options.path, copy_if_accepted, self,
                                     &self->job->result->written_beside, &self->write_error);
}

static lpmap_status check_and_keep(certification *job, const prover *search, lpmap_error *error) {
    const char *path = job->options.path;
    keeping self = {.job = job, .search = search};
    TRY(open_temporary_file(&self.draft.file, error));
    do_tasks(2, length_without_compression(path) < strlen(path) ? 2 : 1, check_or_keep, &self);
    fclose(self.draft.file);
    const lpmap_status status = self.is_accepted ? self.written : self.checked;
    if (status == LPMAP_OK)
        return LPMAP_OK;
    lpmap_proof_verdict_free(&job->result->verdict);
    return FAIL(error, status, "%s",
                (self.is_accepted ? self.write_error : self.check_error).message);
}

/* ---- The whole job ---- */

static lpmap_status search_and_check(certification *job, lpmap_error *error) {
    lpmap_certify_options *options = &job->options;
    const stage clock =
        stage_begin("relaxing", options->time_limit, (lpmap_monitor){report_scaled, options});
    const sigset_t held = hold_write_signals();
    prover search;
    lpmap_status status = prover_init(&search, job->model, options->best, clock)
                              ? run_search(job, &search, error)
                              : FAIL_MEMORY(error);
    if (status == LPMAP_OK)
        status = options->path ? check_and_keep(job, &search, error)
                               : write_and_check(job, &search, NULL, error);
    prover_free(&search);
    release_write_signals(held);
    return status;
}

lpmap_status lpmap_certify(const lpmap_model *model, const lpmap_certify_options *options,
                           lpmap_certify_result *result, lpmap_error *error) {
    certification job = {model, options ? *options : (lpmap_certify_options){0}, .result = result};
    *result = (lpmap_certify_result){0};
    if (!(job.options.time_limit >= 0))
        return FAIL(error, LPMAP_ERROR_INPUT, "the time limit %g is not a number of seconds",
                    job.options.time_limit);
    if (model_entry_count(model) > LPMAP_CERTIFY_MAX_ENTRIES)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu entries are past the limit of %zu for a proof",
                    model_entry_count(model), LPMAP_CERTIFY_MAX_ENTRIES);
    if (job.options.best > LPMAP_PROOF_MAX_BEST)
        return FAIL(error, LPMAP_ERROR_LIMIT, "the %zu best labelings are past the limit of %zu",
                    job.options.best, LPMAP_PROOF_MAX_BEST);
    if (job.options.vipr_path && (job.options.best || job.options.resume))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "a proof for viprchk can neither list the best labelings nor be resumed");
    if (job.options.labeling)
        TRY(check_labeling_range(model, job.options.labeling, error));
    return search_and_check(&job, error);
}

const char *lpmap_certify_stop_name(lpmap_certify_stop stop) {
    static const char *const names[] = {"finished", "time-limit", "interrupted", "size-limit",
                                        "memory-limit"};
    return (size_t)stop < sizeof names / sizeof *names ? names[stop] : "unknown";
}
