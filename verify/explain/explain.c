/* Runs the solvers, and chooses the phi and the labeling that explain the model best. */
#include "base/error.h"
#include "verify/explain/account.h"
#include "verify/explain/recorder.h"
#include "verify/explain/solution.h"
#include "verify/judge/truth.h"

#include <stdlib.h>

/* Of all solvers' frames together. At about 20 bytes each, they fill half of a page. */
enum { NUMBERS_ON_A_PAGE = 140000 };

typedef struct owned_explanation {
    lpmap_explanation shown;
    lpmap_truth truth;
    pool kept;
} owned_explanation;

/* The first solver that ended with a proof, or LPMAP_NONE. */
static size_t find_prover(const lpmap_explanation *whole) {
    for (size_t k = 0; k < whole->count; k++)
        if (whole->verdicts[k].outcome == LPMAP_OUTCOME_OPTIMAL)
            return k;
    return LPMAP_NONE;
}

static const size_t *best_labeling(const lpmap_explanation *whole, const size_t *proved) {
    return proved && !whole->truth->map_known ? proved : whole->truth->best_labeling;
}

static void choose_phi(lpmap_explanation *whole) {
    const lpmap_lp_solution *lp = &whole->truth->lp;
    if (lp->status != LPMAP_LP_LIMIT) {
        whole->best.phi = whole->model->infeasible ? NULL : lp->phi;
        whole->phi_source = whole->best.phi ? "the LP" : NULL;
        return;
    }
    double highest = -INFINITY;
    for (size_t k = 0; k < whole->count; k++) {
        const lpmap_verdict *verdict = &whole->verdicts[k];
        const double rank = verdict->outcome == LPMAP_OUTCOME_OPTIMAL ? INFINITY : verdict->bound;
        if (whole->histories[k].ending.phi && rank > highest) {
            highest = rank;
            whole->best.phi = whole->histories[k].ending.phi;
            whole->phi_source = verdict->name;
        }
    }
}

static size_t count_fractional(const lpmap_explanation *whole) {
    const lpmap_weight *mu = whole->mu;
    size_t count = 0;
    for (size_t k = 1; k < whole->mu_count && term_is_node(whole->model, mu[k].term); k++)
        count += mu[k].term == mu[k - 1].term && (k == 1 || mu[k].term != mu[k - 2].term);
    return count;
}

static lpmap_status settle_accounts(lpmap_explanation *whole, const char *solution, pool *kept,
                                    lpmap_error *error) {
    const size_t prover = find_prover(whole);
    const size_t *proved = prover == LPMAP_NONE ? NULL : whole->verdicts[prover].labeling;
    whole->best.labeling = best_labeling(whole, proved);
    whole->mu = whole->truth->lp.mu;
    whole->mu_count = whole->truth->lp.mu_count;
    choose_phi(whole);
    if (solution)
        TRY(adopt_solution(whole, solution, kept, error));
    whole->fractional = count_fractional(whole);
    TRY(settle_account(whole, NULL, proved, kept, &whole->best, error));
    if (whole->best.optimal && !proved)
        proved = whole->best.labeling;
    for (size_t k = 0; k < whole->count; k++) {
        lpmap_account *ending = &whole->histories[k].ending;
        ending->labeling = whole->verdicts[k].labeling;
        TRY(settle_account(whole, &whole->verdicts[k], proved, kept, ending, error));
    }
    return LPMAP_OK;
}

lpmap_status lpmap_explain(const lpmap_model *model, const lpmap_truth *truth,
                           const lpmap_subject *subjects, size_t count,
                           const lpmap_explain_options *options, lpmap_explanation **explanation,
                           lpmap_error *error) {
    const lpmap_explain_options chosen = options ? *options : (lpmap_explain_options){0};
    *explanation = NULL;
    if (count > LPMAP_MAX_EXPLAINED_SOLVERS || chosen.steps > LPMAP_MAX_EXPLAINED_STEPS)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "an explanation holds at most %zu solvers, and %zu single steps of each",
                    LPMAP_MAX_EXPLAINED_SOLVERS, LPMAP_MAX_EXPLAINED_STEPS);
    owned_explanation *made = allocate(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    lpmap_explanation *whole = &made->shown;
    whole->model = model;
    whole->truth = &made->truth;
    whole->count = count;
    whole->step = chosen.step;
    whole->reading = chosen.reading;
    lpmap_status status = truth_borrow(model, truth, &made->truth, error);
    made->truth.pooled = true;
    for (size_t k = 0; k < count && status == LPMAP_OK; k++)
        status = record_subject(whole, &subjects[k], &chosen, NUMBERS_ON_A_PAGE / count,
                                &made->kept, &whole->verdicts[k], &whole->histories[k], error);
    const lpmap_evidence_options evidence = {.proof_seconds = chosen.proof_seconds,
                                             .monitor = chosen.solving.monitor};
    if (status == LPMAP_OK)
        status = lpmap_pool_evidence(model, &made->truth, whole->verdicts, count, &evidence, error);
    if (status == LPMAP_OK)
        status = settle_accounts(whole, chosen.solution, &made->kept, error);
    if (status == LPMAP_OK)
        *explanation = whole;
    else
        lpmap_explanation_free(whole);
    return status;
}

void lpmap_explanation_free(lpmap_explanation *explanation) {
    if (!explanation)
        return;
    for (size_t k = 0; k < explanation->count; k++) {
        lpmap_verdict_free(&explanation->verdicts[k]);
        free(explanation->histories[k].frames);
    }
    owned_explanation *owned = (owned_explanation *)explanation;
    truth_free_evidence(&owned->truth);
    pool_free(&owned->kept);
    free(explanation);
}
