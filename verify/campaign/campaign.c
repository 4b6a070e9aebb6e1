/* Runs the cases, and keeps the first failure of each check. */
#include "base/error.h"
#include "base/memory.h"
#include "base/sum.h"
#include "base/workers.h"
#include "io/model_list.h"
#include "verify/campaign/failure.h"
#include "verify/campaign/standings.h"
#include "verify/judge/rulings.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CASES = 100, DEFAULT_ITERATIONS = 200, CASES_PER_INCONCLUSIVE = 10 };
#define DEFAULT_CASE_SECONDS 10.0

typedef struct campaigner {
    lpmap_campaign_options options;
    lpmap_campaign *result;
    model_list models;
    lpmap_failure failures[LPMAP_CHECK_COUNT]; /* by check, until they are documented */
    case_draw failing_draws[LPMAP_CHECK_COUNT];
    size_t caveats[LPMAP_CAVEAT_COUNT];
    standings table;
    /* Texts are those of the lowest case, not of the one that happened to end first. */
    size_t name_case, reason_cases[LPMAP_CHECK_COUNT];
    bool has_failed;
    double slowest_seconds; /* of a solver that ended */
    stage work;
} campaigner;

static lpmap_status fill_in_defaults(lpmap_campaign_options *options, lpmap_error *error) {
    if (options->subject.trace)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "a campaign needs a solver that it can run, not a trace");
    if (options->output && !options->output[0])
        return FAIL(error, LPMAP_ERROR_INPUT, "the folder for failures has an empty name");
    options->shard_count = max_size(1, options->shard_count);
    if (options->shard >= options->shard_count)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no shard %zu among %zu, counted from 0",
                    options->shard, options->shard_count);
    if (options->cases == 0)
        options->cases = options->models ? SIZE_MAX : DEFAULT_CASES;
    if (options->iterations == 0 && !options->models)
        options->iterations = DEFAULT_ITERATIONS;
    if (options->time_limit == 0)
        options->time_limit = options->models ? LPMAP_DEFAULT_CHILD_SECONDS : DEFAULT_CASE_SECONDS;
    options->jobs = min_size(options->jobs ? options->jobs : processor_count(), LPMAP_MAX_JOBS);
    options->output = options->output ? options->output : "lpmap-failures";
    options->program = options->program ? options->program : "lpmap";
    return check_kind(options, error);
}

static lpmap_status list_models(campaigner *state, lpmap_error *error) {
    TRY(model_list_add_folder(&state->models, state->options.models, error));
    state->options.cases = min_size(state->options.cases, state->models.count);
    return LPMAP_OK;
}

static trial trial_of_case(const campaigner *state, case_draw draw) {
    return (trial){.options = &state->options,
                   .draw = draw,
                   .path = state->models.paths ? state->models.paths[draw.number] : NULL,
                   .time_limit = state->options.time_limit};
}

static void note_check(campaigner *state, size_t number, const trial_result *trial_end,
                       size_t check) {
    lpmap_failure *failure = &state->failures[check];
    if (trial_end->skipped[check] &&
        (state->result->skipped[check]++ == 0 || number < state->reason_cases[check])) {
        state->reason_cases[check] = number;
        state->result->skip_reasons[check] = trial_end->skipped[check];
    }
    state->has_failed |= trial_end->violations[check].count > 0;
    if (trial_end->violations[check].count > 0 &&
        (failure->cases++ == 0 || number < failure->first_case)) {
        failure->first_case = number;
        state->failing_draws[check] = trial_end->draw;
        failure->violation = trial_end->violations[check];
    }
}

static void note_claims(lpmap_campaign *result, size_t number, const lpmap_claim *claims) {
    const lpmap_claim_state worst = worst_state(claims);
    result->inconclusive += worst == LPMAP_CLAIM_UNDECIDED;
    for (size_t check = 0; check < LPMAP_CHECK_COUNT && worst != LPMAP_CLAIM_REFUTED; check++) {
        lpmap_claim_tally *cases = &result->claims[check];
        cases->confirmed += claims[check].state == LPMAP_CLAIM_CONFIRMED;
        if (claims[check].state == LPMAP_CLAIM_UNDECIDED &&
            (cases->undecided++ == 0 || number < cases->first_case)) {
            cases->first_case = number;
            cases->first = claims[check];
        }
    }
}

static lpmap_status note_trial(campaigner *state, const trial_slot *slot, lpmap_error *error) {
    const trial_result *trial_end = slot->result;
    lpmap_campaign *result = state->result;
    state->work.progress.iteration++;
    result->cases += 1 + trial_end->draw.declined;
    result->unsuited += trial_end->draw.declined;
    if (trial_end->error.status == LPMAP_ERROR_UNSUITED) {
        result->unsuited++;
        /* Hundreds of draws were declined, and none taken, so the other cases would fare alike. */
        result->cut_short |= trial_end->draw.declined > 0 && result->unsuited == result->cases &&
                             result->cases > state->options.jobs * trial_end->draw.declined;
        return LPMAP_OK;
    }
    if (trial_end->error.status != LPMAP_OK)
        return FAIL(error, trial_end->error.status, "%s", trial_end->error.message);
    for (size_t check = 0; check < LPMAP_CHECK_COUNT; check++)
        note_check(state, slot->job.draw.number, trial_end, check);
    result->loose += trial_end->is_loose;
    state->caveats[trial_end->caveat]++;
    note_claims(result, slot->job.draw.number, trial_end->claims);
    if (trial_end->score_count > 0 &&
        (!result->name[0] || slot->job.draw.number < state->name_case)) {
        state->name_case = slot->job.draw.number;
        memcpy(result->name, trial_end->scores[0].name, sizeof result->name);
    }
    if (violation_is_hang(&trial_end->violations[LPMAP_CHECK_RUNS]))
        result->cut_short = true; /* every further hang would cost the whole time limit again */
    else
        state->slowest_seconds = greater(state->slowest_seconds, trial_end->solver_seconds);
    result->incomplete +=
        trial_end->reached_limit && trial_end->violations[LPMAP_CHECK_RUNS].count == 0;
    return standings_add(&state->table, trial_end) ? LPMAP_OK : FAIL_MEMORY(error);
}

static lpmap_status run_cases(campaigner *state, trial_pool *trials, lpmap_error *error) {
    const lpmap_campaign_options *options = &state->options;
    for (size_t next = options->shard;;) {
        for (; next < options->cases && trials->busy < trials->size && !state->result->cut_short;
             next += options->shard_count) {
            trial job = trial_of_case(state, (case_draw){.number = next});
            job.compare = !state->has_failed;
            TRY(trial_pool_start(trials, &job, error));
        }
        const trial_slot *slot = trials->busy > 0 ? trial_pool_wait(trials, &state->work) : NULL;
        if (!slot)
            break;
        TRY(note_trial(state, slot, error));
    }
    state->result->cut_short |= state->work.interrupted;
    return LPMAP_OK;
}

static int commonest_first(const void *a, const void *b) {
    const lpmap_failure *first = a, *second = b;
    if (first->cases != second->cases)
        return first->cases > second->cases ? -1 : 1;
    return (int)first->violation.check - (int)second->violation.check;
}

static lpmap_status document_failures(campaigner *state, lpmap_error *error) {
    lpmap_campaign *result = state->result;
    result->failures = allocate(LPMAP_CHECK_COUNT, sizeof *result->failures);
    if (!result->failures)
        return FAIL_MEMORY(error);
    state->work.progress = (lpmap_progress){"shrinking", 0, 0, -INFINITY, INFINITY};
    qsort(state->failures, LPMAP_CHECK_COUNT, sizeof *state->failures, commonest_first);
    for (size_t k = 0; k < LPMAP_CHECK_COUNT && state->failures[k].cases > 0; k++) {
        lpmap_failure *failure = &result->failures[result->failure_count++];
        *failure = state->failures[k];
        trial job = trial_of_case(state, state->failing_draws[failure->violation.check]);
        if (violation_is_hang(&failure->violation)) /* each smaller hang is waited out */
            job.time_limit =
                lesser(job.time_limit, job.time_limit / 10 + 4 * state->slowest_seconds);
        TRY(document_failure(&job, &state->work, failure, error));
    }
    return LPMAP_OK;
}

static lpmap_status conduct(campaigner *state, lpmap_error *error) {
    TRY(fill_in_defaults(&state->options, error));
    if (state->options.models)
        TRY(list_models(state, error));
    trial_pool trials;
    TRY(trial_pool_init(&trials, state->options.jobs, error));
    const lpmap_status status = run_cases(state, &trials, error);
    trial_pool_free(&trials);
    return status == LPMAP_OK ? document_failures(state, error) : status;
}

lpmap_status lpmap_run_campaign(const lpmap_campaign_options *options, lpmap_campaign *campaign,
                                lpmap_error *error) {
    *campaign = (lpmap_campaign){0};
    campaigner state = {
        .options = *options, .result = campaign, .work = stage_begin("cases", 0, options->monitor)};
    const lpmap_status status = conduct(&state, error);
    standings_finish(&state.table, !state.has_failed, campaign);
    for (lpmap_caveat caveat = 0; caveat < LPMAP_CAVEAT_COUNT; caveat++)
        if (2 * state.caveats[caveat] > campaign->cases - campaign->unsuited)
            campaign->caveat = caveat;
    campaign->seconds = stage_seconds(&state.work);
    model_list_free(&state.models);
    if (status != LPMAP_OK)
        lpmap_campaign_free(campaign);
    return status;
}

bool lpmap_campaign_passed(const lpmap_campaign *campaign) {
    return campaign->failure_count == 0 && !campaign->cut_short && campaign->incomplete == 0 &&
           campaign->cases > campaign->unsuited &&
           campaign->inconclusive * CASES_PER_INCONCLUSIVE <= campaign->cases - campaign->unsuited;
}

void lpmap_campaign_free(lpmap_campaign *campaign) {
    for (size_t k = 0; k < campaign->failure_count; k++) {
        free(campaign->failures[k].source);
        free(campaign->failures[k].model);
        free(campaign->failures[k].trace);
        free(campaign->failures[k].replay);
        free(campaign->failures[k].explain);
    }
    free(campaign->failures);
    *campaign = (lpmap_campaign){0};
}
