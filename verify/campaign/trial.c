#include "verify/campaign/trial.h"

#include "base/error.h"
#include "generate/classes.h"
#include "model/model.h"
#include "model/upper_bound.h"
#include "solvers/builtin.h"
#include "verify/judge/optimality.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_DECLINED = 300 }; /* for one case; each may cost the start of a program */

lpmap_status trial_load(const trial *job, lpmap_model **model, lpmap_error *error) {
    if (!job->path)
        return draw_model(job->options, job->draw, model, error);
    TRY(lpmap_read_model(job->path, NULL, model, NULL, error));
    **model = without_upper_bound(*model); /* a case is costs alone, which can be shrunk */
    return LPMAP_OK;
}

void trial_fail(trial_result *result, bool hangs, const char *what_the_solver_did) {
    lpmap_violation *violation = &result->violations[LPMAP_CHECK_RUNS];
    *violation = (lpmap_violation){.check = LPMAP_CHECK_RUNS,
                                   .step = 1,
                                   .term = LPMAP_NONE,
                                   .count = 1,
                                   .expected = NAN,
                                   .found = hangs ? INFINITY : NAN};
    result->claims[LPMAP_CHECK_RUNS].state = LPMAP_CLAIM_REFUTED;
    snprintf(violation->message, sizeof violation->message, "the solver %s", what_the_solver_did);
}

static bool goes_on(void *result, const lpmap_progress *progress) {
    (void)progress;
    return !((trial_result *)result)->stop;
}

/* A command or a function is not asked to make sense of a variable with no live label. */
static bool may_be_offered(const lpmap_campaign_options *options, const lpmap_model *model) {
    const lpmap_summary summary = lpmap_summarize(model);
    const unsigned needed = (summary.forbidden_entries > 0 ? LPMAP_TWIST_FORBIDDEN : 0U) |
                            (summary.max_arity > 2 ? LPMAP_TWIST_HIGHER_ORDER : 0U);
    return !(needed & ~options->with) &&
           !(summary.infeasible && (options->subject.command || options->subject.function.solve)) &&
           is_in_class(&options->within, model);
}

static void add_score(const lpmap_model *model, const lpmap_truth *truth,
                      const lpmap_verdict *verdict, trial_result *result) {
    score *next = &result->scores[result->score_count++];
    *next = (score){.steps_to_lp = verdict->steps_to_lp,
                    .updates_to_lp = verdict->updates_to_lp,
                    .shortfall = verdict->shortfall,
                    .hides_phi = isnan(verdict->epsilon),
                    .has_labeling = verdict->labeling != NULL,
                    .optimal = verdict->labeling && equals_map(model, truth, verdict->labeling)};
    memcpy(next->name, verdict->name, sizeof next->name);
}

static lpmap_status compare(const trial *job, const lpmap_model *model, const lpmap_truth *truth,
                            const lpmap_solve_options *options, trial_result *result) {
    for (size_t k = 0; lpmap_solver_at(k) && result->score_count < LPMAP_MAX_STANDINGS; k++) {
        const lpmap_solver *peer = lpmap_solver_at(k);
        if (!is_coordinate_ascent(peer) || peer == job->options->subject.solver)
            continue;
        lpmap_verdict verdict;
        TRY(lpmap_verify(model, truth, peer, options, &verdict, &result->error));
        add_score(model, truth, &verdict, result);
        lpmap_verdict_free(&verdict);
    }
    return LPMAP_OK;
}

static void note_verdict(const trial *job, const lpmap_truth *truth, const lpmap_verdict *verdict,
                         trial_result *result) {
    for (size_t k = 0; k < verdict->violation_count; k++)
        result->violations[verdict->violations[k].check] = verdict->violations[k];
    memcpy(result->claims, verdict->claims, sizeof result->claims);
    memcpy(result->skipped, verdict->skipped, sizeof result->skipped);
    const bool was_stopped = verdict->claims[LPMAP_CHECK_RUNS].need == LPMAP_NEEDS_TIME;
    if (was_stopped && !job->options->models && verdict->seconds >= job->time_limit)
        trial_fail(result, true,
                   "does not end: it was still making steps on a tiny model at the time limit; if "
                   "it is only slow, raise the time limit");
    result->reached_limit = was_stopped || truth->lp.status == LPMAP_LP_LIMIT;
    result->map_known = truth->map_labeling != NULL;
    result->caveat = verdict->caveat;
    result->solver_seconds = verdict->seconds;
}

static lpmap_status run_subject(const trial *job, const lpmap_model *model,
                                const lpmap_truth *truth, const lpmap_solve_options *options,
                                lpmap_verdict *verdict, trial_result *result) {
    result->solver_was_called = true;
    result->solver_began = stage_seconds(&job->clock);
    const lpmap_status status = lpmap_verify_subject(model, truth, &job->options->subject, options,
                                                     job->save_trace, verdict, &result->error);
    result->solver_began = 0;
    if (status != LPMAP_OK || !verdict->unsuited || verdict->violation_count > 0)
        return status;
    lpmap_verdict_free(verdict);
    return FAIL(&result->error, LPMAP_ERROR_UNSUITED, "the solver declines this model");
}

static lpmap_status judge(const trial *job, const lpmap_model *model, lpmap_truth *truth,
                          trial_result *result) {
    const lpmap_solve_options options = {.iterations = job->options->iterations,
                                         .time_limit = job->time_limit,
                                         .monitor = {goes_on, result}};
    const lpmap_evidence_options evidence = {.proof_seconds = job->options->proof_seconds,
                                             .monitor = options.monitor};
    lpmap_verdict verdict;
    truth->pooled = true; /* the time of the search is not the solver's */
    result->is_loose = is_loose(model, truth);
    TRY(run_subject(job, model, truth, &options, &verdict, result));
    const lpmap_status status =
        lpmap_pool_evidence(model, truth, &verdict, 1, &evidence, &result->error);
    note_verdict(job, truth, &verdict, result);
    add_score(model, truth, &verdict, result);
    const bool comparable = status == LPMAP_OK && job->compare && verdict.violation_count == 0 &&
                            !result->reached_limit && !isnan(verdict.shortfall);
    lpmap_verdict_free(&verdict);
    return comparable ? compare(job, model, truth, &options, result) : status;
}

/* The solver gets the model only if it `fits` the options, and is of this kind. */
static lpmap_status try_model(const trial *job, const lpmap_model *model, lpmap_case_kind kind,
                              bool *fits, trial_result *result) {
    const lpmap_lp_options options = {.time_limit = job->options->time_limit,
                                      .monitor = {goes_on, result}};
    lpmap_truth truth;
    *fits = may_be_offered(job->options, model);
    if (!*fits)
        return LPMAP_OK;
    TRY(lpmap_find_truth(model, &options, &truth, &result->error));
    lpmap_status status = is_of_kind(model, &truth, kind, fits, &result->error);
    if (status == LPMAP_OK && *fits)
        status = judge(job, model, &truth, result);
    lpmap_truth_free(&truth);
    return status;
}

static lpmap_status try_given_model(const trial *job, trial_result *result) {
    lpmap_model *own = NULL;
    bool fits = true;
    lpmap_status status = job->model ? LPMAP_OK : trial_load(job, &own, &result->error);
    if (status == LPMAP_OK)
        status = try_model(job, own ? own : job->model, job->options->only, &fits, result);
    lpmap_model_free(own);
    return fits ? status
                : FAIL(&result->error, LPMAP_ERROR_UNSUITED, "the solver does not take this model");
}

static lpmap_status try_next_draw(const trial *job, trial_result *result) {
    for (;;) {
        lpmap_model *model;
        bool fits;
        TRY(draw_model(job->options, result->draw, &model, &result->error));
        const lpmap_status status =
            try_model(job, model, kind_of_draw(job->options, result->draw), &fits, result);
        lpmap_model_free(model);
        if (status != LPMAP_OK || fits || result->stop)
            return status;
        TRY(note_miss(job->options, &result->draw, &result->error));
    }
}

static lpmap_status try_until_taken(const trial *job, trial_result *result) {
    lpmap_status status = try_next_draw(job, result);
    while (status == LPMAP_ERROR_UNSUITED && result->draw.declined + 1 < MOST_DECLINED &&
           !result->stop) {
        result->solver_was_called = false;
        result->draw.declined++;
        result->draw.misses = 0;
        status = try_next_draw(job, result);
    }
    return status;
}

void trial_run(const trial *job, trial_result *result) {
    result->draw = job->draw;
    result->error.status =
        job->model || job->path ? try_given_model(job, result) : try_until_taken(job, result);
    result->finished = true;
}
