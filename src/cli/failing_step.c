#include "cli/failing_step.h"

#include <lpmap/history.h>

#include "cli/explain.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ENTRIES = 120, MOST_TERMS = 16, MOST_PHI = MOST_ENTRIES * MOST_TERMS };

/* phi on both sides of one step of a trace. */
typedef struct step_view {
    const lpmap_model *model;
    size_t steps_left;
    bool has_regions; /* clusters or parts, so phi does not tell the costs */
    double before[MOST_PHI], after[MOST_PHI];
} step_view;

static bool follow(void *context, const lpmap_record *record) {
    step_view *view = context;
    view->has_regions |= view->steps_left > 0 && (record->kind == LPMAP_RECORD_CLUSTER_PHI ||
                                                  record->kind == LPMAP_RECORD_PART);
    if (view->steps_left > 0 && record->kind == LPMAP_RECORD_PHI)
        memcpy(view->after + record->link->offset, record->values,
               lpmap_label_count(view->model, record->link->variable) * sizeof(double));
    if (view->steps_left > 0 && record->kind == LPMAP_RECORD_STEP && --view->steps_left > 0)
        memcpy(view->before, view->after, lpmap_phi_size(view->model) * sizeof(double));
    return view->steps_left > 0;
}

static bool follow_trace(const char *path, step_view *view) {
    lpmap_truth truth;
    lpmap_verdict verdict;
    if (lpmap_find_truth(view->model, NULL, &truth, NULL) != LPMAP_OK)
        return false;
    truth.pooled = true; /* only phi is wanted, so nothing is searched for */
    const lpmap_solve_options options = {.watcher = {follow, view}};
    const lpmap_status status = lpmap_verify_subject(
        view->model, &truth, &(lpmap_subject){.trace = path}, &options, NULL, &verdict, NULL);
    lpmap_verdict_free(&verdict);
    lpmap_truth_free(&truth);
    return status == LPMAP_OK && !view->has_regions;
}

/* theta^phi of a term, with INFINITY on dead labels. */
typedef struct term_table {
    size_t size, columns;
    double costs[MOST_ENTRIES];
} term_table;

static term_table table_of(const lpmap_model *model, const double *phi, size_t term) {
    term_table table = {lpmap_table_size(model, term), lpmap_table_columns(model, term), {0}};
    lpmap_reparametrize(model, phi, term, table.costs);
    return table;
}

static void print_table(const char *name, const char *when, const term_table *table) {
    double least = INFINITY;
    printf("    %-13s%-7s[", name, when);
    for (size_t k = 0; k < table->size; k++) {
        const char *separator = k % table->columns == 0 ? "; " : " ";
        printf("%s%.9g", k == 0 ? "" : separator, table->costs[k] + 0.0);
        least = fmin(least, table->costs[k]);
    }
    printf("]  min %.9g\n", least + 0.0);
}

static void print_costs(const step_view *view) {
    if (lpmap_constant(view->model) != 0)
        printf("    %-20s%.9g\n", "constant", lpmap_constant(view->model));
    for (size_t term = 0; term < lpmap_term_count(view->model); term++) {
        const term_table before = table_of(view->model, view->before, term);
        const term_table after = table_of(view->model, view->after, term);
        bool changed = false;
        for (size_t k = 0; k < before.size; k++)
            changed |= before.costs[k] != after.costs[k];
        print_table(lpmap_name_term(view->model, term).text, changed ? "before" : "", &before);
        if (changed)
            print_table("", "after", &after);
    }
}

void print_failing_step(const lpmap_failure *failure) {
    lpmap_model *model;
    if (failure->variables + failure->factors > MOST_TERMS ||
        lpmap_read_model(failure->model, NULL, &model, NULL, NULL) != LPMAP_OK)
        return;
    step_view view = {.model = model, .steps_left = failure->violation.step};
    if (lpmap_summarize(model).entries <= MOST_ENTRIES) {
        const bool followed = failure->trace && failure->violation.check != LPMAP_CHECK_RUNS &&
                              follow_trace(failure->trace, &view);
        if (!followed)
            view = (step_view){.model = model};
        puts(followed ? "  The costs theta^phi at that step:" : "  The model's costs:");
        print_costs(&view);
    }
    lpmap_model_free(model);
}
