#include "verify/campaign/draw.h"

#include "base/error.h"
#include "generate/cases.h"
#include "generate/classes.h"
#include "model/model.h"
#include "solvers/builtin.h"

#include <math.h>

enum {
    MISSES_AT_ONE_TURN = 4,
    MOST_MISSES = 20000,
    /* After this many, a mixed campaign takes any model: the solver may take no loose one. */
    MOST_MISSES_IF_MIXED = 200,
    MOST_LOOSE_DECLINED = 24,
    MIX_PERIOD =
        9, /* four of which are loose; the turns of families and twists have other periods */
    SHORTEST_CYCLE = 3,
    CYCLE_LENGTHS = 6
};

/* A gap of this part of a typical cost is the same on every machine, and plain to every solver. */
#define CLEAR_GAP 1e-4

static const char *const kind_names[] = {"mixed", "loose", "tight", "stalling"};

lpmap_status check_kind(const lpmap_campaign_options *options, lpmap_error *error) {
    TRY(check_class(&options->within, error));
    if ((unsigned)options->only > LPMAP_CASES_STALLING)
        return FAIL(error, LPMAP_ERROR_INPUT, "the kind of the cases is out of range");
    if (options->only == LPMAP_CASES_LOOSE && !class_may_be_loose(&options->within))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "this class has no loose case: the LP of a forest or of a submodular model is "
                    "tight");
    if (options->only == LPMAP_CASES_STALLING && !class_may_stall(&options->within))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "this class has no stalling case: on a forest, a binary or a submodular model "
                    "every fixed point is at the LP");
    return LPMAP_OK;
}

lpmap_case_kind kind_of_draw(const lpmap_campaign_options *options, case_draw draw) {
    if (options->only != LPMAP_CASES_MIXED)
        return options->only;
    const bool has_given_up =
        draw.misses >= MOST_MISSES_IF_MIXED || draw.declined >= MOST_LOOSE_DECLINED;
    return draw.number % MIX_PERIOD % 2 == 1 && !is_reserved_turn(draw.number) && !has_given_up &&
                   class_may_be_loose(&options->within)
               ? LPMAP_CASES_LOOSE
               : LPMAP_CASES_MIXED;
}

/* Some loose cases are a single cycle, and the lengths take turns. */
static size_t cycle_of(const lpmap_campaign_options *options, case_draw draw) {
    const bool is_mixed = options->only == LPMAP_CASES_MIXED;
    const size_t period = is_mixed ? MIX_PERIOD : 3;
    if (options->within.has_graph || class_has_edge_rule(&options->within) ||
        draw.number % period != 1 || draw.declined > 1)
        return 0;
    return SHORTEST_CYCLE + draw.number / period % CYCLE_LENGTHS;
}

lpmap_status draw_model(const lpmap_campaign_options *options, case_draw draw, lpmap_model **model,
                        lpmap_error *error) {
    const lpmap_case_kind kind = kind_of_draw(options, draw);
    const size_t turns_passed = draw.declined + draw.misses / MISSES_AT_ONE_TURN;
    const case_order order = {.seed = options->seed,
                              .index = draw.number,
                              .attempt = draw.declined * MOST_MISSES + draw.misses,
                              .turn = draw.number + TURNS_TO_OTHER_FAMILIES * turns_passed,
                              .allowed = LPMAP_TWISTS_FINITE_PAIRWISE | options->with,
                              .within = options->within,
                              .cycle = kind == LPMAP_CASES_LOOSE ? cycle_of(options, draw) : 0,
                              .leans_loose =
                                  kind == LPMAP_CASES_LOOSE || kind == LPMAP_CASES_STALLING};
    return draw_case(&order, model, NULL, error);
}

lpmap_status note_miss(const lpmap_campaign_options *options, case_draw *draw, lpmap_error *error) {
    if (++draw->misses < MOST_MISSES)
        return LPMAP_OK;
    return FAIL(error, LPMAP_ERROR_LIMIT, "case %zu: none of %d models of this class is %s",
                draw->number, MOST_MISSES, kind_names[options->only]);
}

bool is_loose(const lpmap_model *model, const lpmap_truth *truth) {
    return truth->lp.status == LPMAP_LP_OPTIMAL &&
           (truth->map == INFINITY || truth->looseness > CLEAR_GAP * model->typical_cost);
}

static lpmap_status all_stall(const lpmap_model *model, const lpmap_truth *truth, bool *answer,
                              lpmap_error *error) {
    const lpmap_solve_options options = {.discard_phi = true, .no_local_search = true};
    const lpmap_summary *kind = &truth->summary;
    *answer = truth->lp.status == LPMAP_LP_OPTIMAL && !kind->forest && !kind->binary_pairwise &&
              !kind->submodular;
    for (size_t k = 0; *answer && lpmap_solver_at(k); k++) {
        if (!is_coordinate_ascent(lpmap_solver_at(k)))
            continue;
        lpmap_solution end;
        TRY(lpmap_solve(model, lpmap_solver_at(k), &options, &end, error));
        const double clear = CLEAR_GAP * model->typical_cost + 1e-9 * fabs(end.bound);
        *answer = end.stop == LPMAP_STOP_STALLED && truth->lp.lower - end.bound > clear;
        lpmap_solution_free(&end);
    }
    return LPMAP_OK;
}

lpmap_status is_of_kind(const lpmap_model *model, const lpmap_truth *truth, lpmap_case_kind kind,
                        bool *answer, lpmap_error *error) {
    if (kind == LPMAP_CASES_STALLING)
        return all_stall(model, truth, answer, error);
    *answer = kind == LPMAP_CASES_MIXED ||
              (kind == LPMAP_CASES_LOOSE ? is_loose(model, truth) : truth->looseness == 0);
    return LPMAP_OK;
}
