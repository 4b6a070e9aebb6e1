/* What a solver says of numbers that it keeps itself. Each call becomes one record. */
#include "solvers/records.h"
#include "solvers/run.h"

void lpmap_claim_bound(lpmap_run *run, double bound) {
    run->bound = bound;
    run->bound_is_current = true;
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_BOUND, .value = bound});
}

void lpmap_claim_costs(lpmap_run *run, size_t term, const double *costs) {
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_COSTS, .term = term, .values = costs});
}

void lpmap_claim_converged(lpmap_run *run, double epsilon) {
    run->claims_converged = true;
    run->claimed_epsilon = epsilon;
}

void lpmap_claim_bp_converged(lpmap_run *run, double epsilon) {
    run->claims_bp_converged = true;
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_BP_CONVERGED, .value = epsilon});
}

void lpmap_claim_optimal(lpmap_run *run) {
    run->claims_optimal = true;
}

void lpmap_claim_lower(lpmap_run *run, double bound) {
    run->lower = greater(bound, run->lower);
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_LOWER, .value = bound});
}

void lpmap_claim_lp_optimal(lpmap_run *run, double part) {
    if (!run->bound_is_current && !run->keeps_own_books)
        lpmap_claim_bound(run, run_compute_bound(run));
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_LP_OPTIMAL, .epsilon = part});
}

void lpmap_claim_primal(lpmap_run *run, double value, double epsilon) {
    run_report(run,
               (lpmap_record){.kind = LPMAP_RECORD_PRIMAL, .value = value, .epsilon = epsilon});
}

void lpmap_claim_local_optimum(lpmap_run *run, const size_t *labeling) {
    lpmap_offer_labeling(run, labeling);
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_LABELING, .labeling = labeling});
    run_report(run, (lpmap_record){.kind = LPMAP_RECORD_LOCAL_OPTIMUM});
    run->best_is_unreported = run->has_labeling; /* later claims are about the best one */
}

/* The first mistake is the one that is reported. */
static bool is_proper(lpmap_run *run, const lpmap_record *record) {
    return run->misuse.status == LPMAP_OK &&
           check_record(run->model, record, &run->misuse) == LPMAP_OK;
}

void lpmap_claim_excluded(lpmap_run *run, size_t variable, size_t count, const size_t *labels) {
    const lpmap_record record = {
        .kind = LPMAP_RECORD_EXCLUDE, .term = variable, .labels = labels, .label_count = count};
    if (count > 0 && is_proper(run, &record))
        run_report(run, record);
}

static void show(lpmap_run *run, lpmap_record record) {
    run->keeps_own_books = true;
    run->bound_is_current = false;
    if (is_proper(run, &record))
        run_report(run, record);
}

void lpmap_show_phi(lpmap_run *run, lpmap_scope term, lpmap_scope holder, const double *values) {
    const lpmap_record record = {
        .kind = LPMAP_RECORD_CLUSTER_PHI, .scope = term, .holder = holder, .values = values};
    const lpmap_link *own = model_link_of(run->model, &record);
    if (own)
        lpmap_set_phi(run, own, values);
    else
        show(run, record);
}

void lpmap_show_part(lpmap_run *run, const char *name, lpmap_scope term, bool fixed,
                     const double *costs) {
    show(run, (lpmap_record){.kind = LPMAP_RECORD_PART,
                             .part = name,
                             .scope = term,
                             .fixed = fixed,
                             .values = costs});
}

void lpmap_show_mu(lpmap_run *run, lpmap_scope term, const double *weights) {
    show(run, (lpmap_record){.kind = LPMAP_RECORD_MU, .scope = term, .values = weights});
}
