/* Runs the models that have no results yet, and reports on all that have. */
#include <lpmap/campaign.h>

#include "base/memory.h"
#include "base/stage.h"
#include "base/temporary.h"
#include "io/model_list.h"
#include "io/output.h"
#include "verify/compare/contest.h"
#include "verify/compare/entry.h"
#include "verify/compare/fingerprint.h"
#include "verify/compare/ranking.h"
#include "verify/compare/reports.h"
#include "verify/compare/results.h"
#include "verify/compare/timed_run.h"
#include "verify/external/child.h"
#include "verify/external/subject_run.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_SECONDS 60.0
#define DEFAULT_CHECK_SECONDS 10.0

/* A child tells what it works on in notes of this size, which a pipe keeps whole. */
enum { NOTE_SIZE = 64 };

typedef struct organiser {
    lpmap_compare_options options;
    model_list models;
    uint64_t settings, *fingerprints; /* a model's is 0 until it is needed */
    stage work;
    size_t reused;
} organiser;

static bool is_in_shard(const lpmap_compare_options *options, size_t model) {
    return model % options->shard_count == options->shard;
}

static lpmap_path results_path(organiser *all, size_t model) {
    if (all->fingerprints[model] == 0)
        all->fingerprints[model] = fingerprint_of_model(all->settings, all->models.paths[model]);
    lpmap_path path;
    snprintf(path.text, sizeof path.text, "%s/results/%016" PRIx64 ".json", all->options.folder,
             all->fingerprints[model]);
    return path;
}

static bool load(organiser *all, size_t model, lpmap_contest *contest) {
    return load_results(results_path(all, model).text, all->models.paths[model],
                        all->options.subject_count, contest);
}

/* ---- One model, in a child ---- */

typedef struct assignment {
    organiser *all;
    size_t model;
    char scratch[PATH_MAX]; /* goes when the child does, however that ends */
    child process;
    char note[NOTE_SIZE + 1];
} assignment;

static bool pass_note(void *context, const lpmap_progress *progress) {
    (void)context;
    char note[NOTE_SIZE] = "";
    snprintf(note, sizeof note, "%s", progress->stage);
    return write(STDOUT_FILENO, note, sizeof note) > 0;
}

/* With `obstacle`, nothing is run, and that is the reason of every entry. */
static lpmap_status make_results(const assignment *job, const char *obstacle, lpmap_error *error) {
    const lpmap_compare_options *options = &job->all->options;
    lpmap_contest contest;
    TRY(contest_init(&contest, job->all->models.paths[job->model], options->subject_count, error));
    for (size_t k = 0; obstacle && k < options->subject_count; k++)
        entry_object(&contest.entries[k], LPMAP_ENTRY_ERROR, "the process for this model %s",
                     obstacle);
    if (!obstacle)
        hold_contest(options, (lpmap_monitor){pass_note, NULL}, &contest);
    const lpmap_status status = save_results(&contest, options->subject_count,
                                             results_path(job->all, job->model).text, error);
    contest_free(&contest, options->subject_count);
    return status;
}

static int work_in_child(void *context) {
    const assignment *job = context;
    setenv("TMPDIR", job->scratch, 1);
    return make_results(job, NULL, NULL) == LPMAP_OK ? 0 : 1;
}

static void report(organiser *all, size_t model, const char *note) {
    const char *path = all->models.paths[model], *slash = strrchr(path, '/');
    char text[256];
    snprintf(text, sizeof text, "%.100s (%zu of %zu), %s", slash ? slash + 1 : path, model + 1,
             all->models.count, note);
    all->work.progress.stage = text;
    stage_continues(&all->work);
    all->work.progress.stage = "";
}

static lpmap_status begin_model(organiser *all, size_t model, assignment *job, lpmap_error *error) {
    *job = (assignment){all, model, .note = "starting"};
    results_path(all, model); /* so that the child and this process agree on it */
    TRY(make_temporary_folder(job->scratch, error));
    return child_start(&job->process, work_in_child, job, job->scratch, error);
}

static lpmap_status end_model(assignment *job, lpmap_error *error) {
    char ending[128];
    child_stop(&job->process);
    describe_ending(job->process.wait_status, ending, sizeof ending);
    if (job->process.wait_status != 0)
        TRY(make_results(job, ending, error));
    job->all->work.progress.iteration++;
    report(job->all, job->model, "done");
    return LPMAP_OK;
}

/* An error may pass, as a full disk does, so a model that had one is tried again. */
static bool is_done(organiser *all, size_t model) {
    lpmap_contest contest;
    if (all->options.fresh || !load(all, model, &contest))
        return false;
    bool has_error = false;
    for (size_t k = 0; k < all->options.subject_count; k++)
        has_error |= contest.entries[k].status == LPMAP_ENTRY_ERROR;
    contest_free(&contest, all->options.subject_count);
    return !has_error;
}

/* This process has one thread, since a child would inherit the locks that others hold. */
typedef struct workshop {
    assignment *jobs;
    size_t busy, next_model;
} workshop;

static lpmap_status fill_places(organiser *all, workshop *shop, lpmap_error *error) {
    while (shop->busy < all->options.jobs && shop->next_model < all->models.count &&
           !all->work.interrupted) {
        const size_t model = shop->next_model;
        shop->next_model += all->options.shard_count;
        report(all, model, "starting");
        if (is_done(all, model)) {
            all->reused++;
            continue;
        }
        TRY(begin_model(all, model, &shop->jobs[shop->busy], error));
        shop->busy++;
    }
    return LPMAP_OK;
}

static lpmap_status look_after(workshop *shop, lpmap_error *error) {
    enum { WAIT_MILLISECONDS = 50 };
    const int patience = (int)max_size(1, WAIT_MILLISECONDS / shop->busy);
    report(shop->jobs[0].all, shop->jobs[0].model, shop->jobs[0].note);
    for (size_t k = shop->busy, size; k-- > 0;) {
        assignment *job = &shop->jobs[k];
        if (!child_stirs(&job->process, patience) ||
            child_read(&job->process, job->note, NOTE_SIZE, &size) ||
            !child_has_ended(&job->process))
            continue;
        const lpmap_status status = end_model(job, error);
        *job = shop->jobs[--shop->busy];
        TRY(status);
    }
    return LPMAP_OK;
}

static lpmap_status run_models(organiser *all, lpmap_error *error) {
    workshop shop = {allocate(all->options.jobs, sizeof *shop.jobs),
                     .next_model = all->options.shard};
    lpmap_status status = shop.jobs ? fill_places(all, &shop, error) : FAIL_MEMORY(error);
    while (status == LPMAP_OK && shop.busy > 0 && !all->work.interrupted) {
        status = look_after(&shop, error);
        if (status == LPMAP_OK)
            status = fill_places(all, &shop, error);
    }
    while (shop.busy > 0)
        child_stop(&shop.jobs[--shop.busy].process);
    free(shop.jobs);
    return status;
}

/* ---- All of them ---- */

static lpmap_status check_subject(const lpmap_subject *subject, lpmap_error *error) {
    if (subject->trace || !is_of_one_kind(subject))
        return FAIL(
            error, LPMAP_ERROR_INPUT,
            "a subject of a comparison is one of a solver, a plug-in, a command and a function");
    if (subject->solver && (!subject->solver->name || !subject->solver->iterate))
        return FAIL(error, LPMAP_ERROR_INPUT, "a solver needs a name and an iterate function");
    return subject->plugin ? check_plugin(subject->plugin, error) : LPMAP_OK;
}

static double or_default(double seconds, double usual) {
    return seconds > 0 ? seconds : usual;
}

static lpmap_status fill_in_defaults(lpmap_compare_options *options, lpmap_error *error) {
    if (options->model_count == 0 || options->subject_count == 0 || !options->folder ||
        !options->folder[0])
        return FAIL(error, LPMAP_ERROR_INPUT, "a comparison needs a model, a solver and a folder");
    options->shard_count = max_size(1, options->shard_count);
    if (options->shard >= options->shard_count)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no shard %zu among %zu, counted from 0",
                    options->shard, options->shard_count);
    if (options->iterations == 0)
        options->iterations = options->time_limit > 0 ? SIZE_MAX : LPMAP_DEFAULT_ITERATIONS;
    options->time_limit = or_default(options->time_limit, DEFAULT_SECONDS);
    options->lp_seconds = or_default(options->lp_seconds, DEFAULT_SECONDS);
    options->check_seconds = or_default(options->check_seconds, DEFAULT_CHECK_SECONDS);
    options->proof_seconds = or_default(options->proof_seconds, LPMAP_DEFAULT_PROOF_SECONDS);
    options->jobs = min_size(max_size(options->jobs, 1), LPMAP_MAX_JOBS);
    options->threads = max_size(options->threads, 1);
    options->reading.evidence = NULL;
    options->reading.whole_units = false;
    return LPMAP_OK;
}

static lpmap_status prepare(organiser *all, lpmap_error *error) {
    const lpmap_compare_options *options = &all->options;
    TRY(fill_in_defaults(&all->options, error));
    for (size_t k = 0; k < options->model_count; k++)
        TRY(model_list_add(&all->models, options->models[k], error));
    for (size_t k = 0; k < options->subject_count; k++)
        TRY(check_subject(&options->subjects[k], error));
    all->settings = fingerprint_of_settings(options);
    all->fingerprints = allocate(all->models.count, sizeof *all->fingerprints);
    if (!all->fingerprints)
        return FAIL_MEMORY(error);
    TRY(make_folders(path_in(options->folder, "results").text, error));
    TRY(lpmap_check_output(results_path(all, 0).text, error));
    return check_reports(options->folder, error);
}

static lpmap_status gather(organiser *all, lpmap_comparison *comparison, lpmap_error *error) {
    *comparison =
        (lpmap_comparison){.solver_count = all->options.subject_count,
                           .contests = allocate(all->models.count, sizeof *comparison->contests),
                           .reused = all->reused,
                           .interrupted = all->work.interrupted};
    if (!comparison->contests)
        return FAIL_MEMORY(error);
    for (size_t model = 0; model < all->models.count; model++)
        if (load(all, model, &comparison->contests[comparison->contest_count]))
            comparison->contest_count++;
        else if (is_in_shard(&all->options, model) && !all->work.interrupted)
            return FAIL(error, LPMAP_ERROR_SYSTEM, "%s: cannot read the results of %s",
                        results_path(all, model).text, all->models.paths[model]);
    comparison->missing = all->models.count - comparison->contest_count;
    rank_entries(comparison);
    name_models(comparison);
    return name_solvers(all->options.subjects, comparison, error);
}

/* Shards that end together take turns, so the last one to write has seen all the results. */
static lpmap_status report_on_all(organiser *all, lpmap_comparison *comparison,
                                  lpmap_error *error) {
    const int lock = lock_reports(all->options.folder);
    lpmap_status status = gather(all, comparison, error);
    if (status == LPMAP_OK)
        status = write_reports(&all->options, comparison, error);
    unlock_reports(lock);
    return status;
}

lpmap_status lpmap_compare(const lpmap_compare_options *options, lpmap_comparison *comparison,
                           lpmap_error *error) {
    *comparison = (lpmap_comparison){0};
    organiser all = {.options = *options, .work = stage_begin("", 0, options->monitor)};
    lpmap_status status = prepare(&all, error);
    if (status == LPMAP_OK)
        status = run_models(&all, error);
    if (status == LPMAP_OK)
        status = report_on_all(&all, comparison, error);
    model_list_free(&all.models);
    free(all.fingerprints);
    if (status != LPMAP_OK)
        lpmap_comparison_free(comparison);
    return status;
}

bool lpmap_comparison_passed(const lpmap_comparison *comparison) {
    const size_t *tally = comparison->tally;
    return !comparison->interrupted && tally[LPMAP_ENTRY_PASSED] > 0 &&
           tally[LPMAP_ENTRY_PASSED] + tally[LPMAP_ENTRY_UNSUITED] ==
               comparison->contest_count * comparison->solver_count;
}

void lpmap_comparison_free(lpmap_comparison *comparison) {
    for (size_t m = 0; m < comparison->contest_count; m++)
        contest_free(&comparison->contests[m], comparison->solver_count);
    for (size_t k = 0; comparison->solvers && k < comparison->solver_count; k++)
        free(comparison->solvers[k]);
    free(comparison->contests);
    free(comparison->solvers);
    *comparison = (lpmap_comparison){0};
}
