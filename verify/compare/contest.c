#include "verify/compare/contest.h"

#include <lpmap/dual.h>

#include "base/memory.h"
#include "base/stage.h"
#include "verify/compare/entrant.h"
#include "verify/compare/entry.h"

#include <math.h>
#include <stdlib.h>

typedef struct arena {
    const lpmap_compare_options *options;
    lpmap_monitor monitor;
    lpmap_contest *contest;
    lpmap_model *model;
    lpmap_truth truth;
    lpmap_verdict *verdicts; /* those that were reached */
    size_t *owners;          /* the entry of each */
    size_t verdict_count;
} arena;

static void announce(const arena *all, const char *work) {
    stage begun = stage_begin(work, 0, all->monitor);
    stage_continues(&begun);
}

static void enter(arena *all, size_t k) {
    const lpmap_subject *subject = &all->options->subjects[k];
    lpmap_verdict verdicts[VERDICTS_EACH] = {0};
    const entrant who = {all->options, all->model, &all->truth, subject, &all->contest->entries[k],
                         verdicts};
    lpmap_error cause;
    announce(all, subject_title(subject));
    const lpmap_status status = subject->solver || subject->plugin ? enter_solver(&who, &cause)
                                                                   : enter_command(&who, &cause);
    if (status != LPMAP_OK)
        entry_object(who.entry,
                     status == LPMAP_ERROR_UNSUITED ? LPMAP_ENTRY_UNSUITED : LPMAP_ENTRY_ERROR,
                     "%s", cause.message);
    for (size_t v = 0; v < VERDICTS_EACH; v++)
        if (verdicts[v].docket) {
            all->owners[all->verdict_count] = k;
            all->verdicts[all->verdict_count++] = verdicts[v];
        }
}

/* An energy that is not under the file's upper bound counts as infinite. And rounding may have left
 * a bound that passed a last digit above the energy. */
static void tidy(const lpmap_model *model, lpmap_entry *entry) {
    const double ceiling = entry->status == LPMAP_ENTRY_PASSED ? entry->end.energy : INFINITY;
    for (lpmap_curve_point *at = entry->points; at < entry->points + entry->point_count; at++) {
        at->bound = fmin(at->bound, ceiling);
        at->energy = lpmap_is_under_bound(model, at->energy) ? at->energy : INFINITY;
        entry->end = *at;
    }
}

static void conclude(const arena *all) {
    lpmap_contest *contest = all->contest;
    for (size_t v = 0; v < all->verdict_count; v++)
        entry_heed(&contest->entries[all->owners[v]], &all->verdicts[v]);
    for (size_t k = 0; k < all->options->subject_count; k++)
        tidy(all->model, &contest->entries[k]);
    contest->lp = all->truth.lp.optimum;
    contest->map = all->truth.map_known ? all->truth.map : NAN;
    if (lpmap_has_no_solution(all->model, &all->truth))
        contest->map = INFINITY;
}

static lpmap_status hold(arena *all, lpmap_error *error) {
    const lpmap_compare_options *options = all->options;
    if (!all->verdicts || !all->owners)
        return FAIL_MEMORY(error);
    announce(all, "reading");
    TRY(lpmap_read_model(all->contest->model, &options->reading, &all->model, NULL, error));
    TRY(lpmap_dual_bound(all->model, NULL, &all->contest->first_bound, error));
    announce(all, "LP");
    TRY(lpmap_find_truth(all->model, &(lpmap_lp_options){.time_limit = options->lp_seconds},
                         &all->truth, error));
    all->truth.pooled = true;
    for (size_t k = 0; k < options->subject_count; k++)
        enter(all, k);
    announce(all, "MAP");
    const lpmap_evidence_options evidence = {.proof_seconds = options->proof_seconds,
                                             .wants_map = true};
    TRY(lpmap_pool_evidence(all->model, &all->truth, all->verdicts, all->verdict_count, &evidence,
                            error));
    conclude(all);
    return LPMAP_OK;
}

void hold_contest(const lpmap_compare_options *options, lpmap_monitor monitor,
                  lpmap_contest *contest) {
    const size_t most = VERDICTS_EACH * options->subject_count;
    arena all = {options, monitor, contest, .verdicts = allocate(most, sizeof *all.verdicts),
                 .owners = allocate(most, sizeof *all.owners)};
    lpmap_error cause;
    if (hold(&all, &cause) != LPMAP_OK)
        for (size_t k = 0; k < options->subject_count; k++)
            entry_object(&contest->entries[k], LPMAP_ENTRY_ERROR, "%s", cause.message);
    for (size_t v = 0; v < all.verdict_count; v++)
        lpmap_verdict_free(&all.verdicts[v]);
    free(all.verdicts);
    free(all.owners);
    lpmap_truth_free(&all.truth);
    lpmap_model_free(all.model);
}
