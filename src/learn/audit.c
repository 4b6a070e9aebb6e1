#include "learn/audit.h"

#include "model/model.h"

#include <math.h>
#include <string.h>

/* The ceiling is the LP's optimum or, for a solver that is tighter, the best energy known. */
static bool overstates_bound(const lpmap_model *model, const lpmap_truth *truth,
                             const lpmap_solver *solver, const lpmap_solution *solution) {
    double magnitude;
    double ceiling = energy_and_magnitude(model, solution->labeling, &magnitude);
    if (truth->map_known)
        ceiling = fmin(ceiling, truth->map);
    if (!solver->traits.tighter)
        ceiling = fmin(ceiling, truth->lp.upper);
    magnitude += (double)term_count(model) * model->typical_cost;
    return !(solution->bound <= ceiling + (1e-9 + solver->traits.precision) * magnitude);
}

lpmap_status audit_map(const lpmap_model *model, const lpmap_solver *solver,
                       const lpmap_solution *solution, const lpmap_lp_options *options,
                       lpmap_audit *audit, lpmap_error *error) {
    lpmap_truth truth;
    lpmap_assessment found;
    TRY(lpmap_find_truth(model, options, &truth, error));
    const lpmap_status status =
        lpmap_assess_labeling(model, &truth, solution->labeling, &found, error);
    if (status == LPMAP_OK) {
        const bool lp_is_tight = truth.lp.status == LPMAP_LP_OPTIMAL && !(truth.looseness > 0);
        const bool beaten = found.quality == LPMAP_QUALITY_SUBOPTIMAL;
        if (found.quality == LPMAP_QUALITY_OPTIMAL)
            ++*(lp_is_tight ? &audit->proved_optimal : &audit->enumerated_optimal);
        else
            ++*(beaten ? &audit->suboptimal : &audit->undecided);
        audit->false_claims += (beaten && solution->stop == LPMAP_STOP_GAP_CLOSED) ||
                               overstates_bound(model, &truth, solver, solution);
    }
    lpmap_truth_free(&truth);
    return status;
}

bool can_enumerate(const slot_graph *graph, size_t max_labelings) {
    for (size_t i = 0; i < graph->nodes && max_labelings > 0; i++)
        max_labelings /= graph->labels;
    return max_labelings > 0;
}

/* Returns false after the last one. */
static bool next_labeling(const slot_graph *graph, size_t *labeling) {
    for (size_t i = 0; i < graph->nodes; i++) {
        if (++labeling[i] < graph->labels)
            return true;
        labeling[i] = 0;
    }
    return false;
}

double best_true_score(top_pass *top, size_t rows, const example_batch *batch, size_t member) {
    const slot_graph *graph = &batch->graphs[member];
    double best = -INFINITY;
    memset(batch->candidate, 0, graph->nodes * sizeof *batch->candidate);
    for (bool more = true; more;) {
        size_t filled = 0;
        for (; more && filled < rows; more = next_labeling(graph, batch->candidate))
            top_load_labeling(top, filled++, batch, member, batch->candidate);
        top_forward(top, batch->predictor, filled);
        for (size_t row = 0; row < filled; row++)
            best = fmax(best, top->values[row]);
    }
    return best;
}

/* The tolerance covers sums that OpenBLAS orders differently for one row and for many. */
void audit_answer(example_batch *batch, size_t member, double best_score, lpmap_audit *audit) {
    top_load_labeling(&batch->top, 0, batch, member, labeling_of(batch, member));
    top_forward(&batch->top, batch->predictor, 1);
    const double tolerance =
        1e-12 * (fabs(best_score) + batch->predictor->top_gain * (double)mark_count(batch->graphs));
    audit->enumerated++;
    audit->found_best += batch->top.values[0] >= best_score - tolerance;
}
