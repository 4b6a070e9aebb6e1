#include "cli/report.h"

#include <math.h>

json_t *json_passed(bool failed, bool complete) {
    return failed || complete ? json_boolean(!failed) : json_null();
}

/* Only a verdict knows the names of its clusters and parts. */
static json_t *place(const lpmap_model *model, const lpmap_verdict *verdict, size_t term) {
    if (term == LPMAP_NONE)
        return json_null();
    return json_text(
        (verdict ? lpmap_name_place(verdict, term) : lpmap_name_term(model, term)).text);
}

static json_t *violations(const lpmap_model *model, const lpmap_verdict *verdict) {
    json_t *list = json_array();
    for (size_t k = 0; k < verdict->violation_count; k++) {
        const lpmap_violation *violation = &verdict->violations[k];
        list = json_with_item(list,
                              JSON_OBJECT({"check", json_text(lpmap_check_name(violation->check))},
                                          {"step", json_size(violation->step)},
                                          {"message", json_text(violation->message)},
                                          {"place", place(model, verdict, violation->term)},
                                          {"expected", json_number(violation->expected)},
                                          {"found", json_number(violation->found)},
                                          {"count", json_size(violation->count)}));
    }
    return list;
}

json_t *json_gap(const lpmap_model *model, const lpmap_verdict *verdict, const lpmap_gap *split) {
    json_t *largest = json_array();
    for (size_t k = 0; k < split->carriers && k < LPMAP_GAP_PLACES; k++)
        largest =
            json_with_item(largest, JSON_OBJECT({"place", place(model, verdict, split->terms[k])},
                                                {"slack", json_number(split->slacks[k])}));
    return JSON_OBJECT({"total", json_number(split->total)},
                       {"nodes", json_number(split->on_nodes)},
                       {"factors", json_number(split->on_factors)},
                       {"carriers", json_size(split->carriers)}, {"largest", largest});
}

static json_t *skip_reasons(const lpmap_verdict *verdict) {
    json_t *reasons = json_object();
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        if (verdict->skipped[check])
            reasons = json_with_key(reasons, lpmap_check_name(check),
                                    json_string(verdict->skipped[check]));
    return reasons;
}

static json_t *claim_as_json(lpmap_check check, const lpmap_claim *claim) {
    const bool is_open = claim->state == LPMAP_CLAIM_UNDECIDED;
    return JSON_OBJECT({"claim", json_text(lpmap_check_name(check))},
                       {"state", json_text(lpmap_claim_state_name(claim->state))},
                       {"reason", json_text(claim->reason)},
                       {"step", claim->step > 0 ? json_size(claim->step) : json_null()},
                       {"remedy", json_text(is_open ? lpmap_need_text(claim->need) : NULL)});
}

static json_t *claims(const lpmap_verdict *verdict) {
    json_t *list = json_array();
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        if (verdict->claims[check].state != LPMAP_CLAIM_NOT_MADE)
            list = json_with_item(list, claim_as_json(check, &verdict->claims[check]));
    return list;
}

static json_t *relaxation(const lpmap_own_lp *own) {
    const bool is_unsolved = own->lp.status == LPMAP_LP_LIMIT;
    return JSON_OBJECT({"status", json_text(lpmap_lp_status_name(own->lp.status))},
                       {"optimum", json_number(own->lp.optimum)},
                       {"clusters", json_size(own->clusters)}, {"parts", json_size(own->parts)},
                       {"reason", json_text(is_unsolved ? own->lp.reason : NULL)});
}

json_t *json_caveat(lpmap_caveat caveat) {
    return json_text(caveat == LPMAP_CAVEAT_NONE ? NULL : lpmap_caveat_text(caveat));
}

static json_t *solver(const lpmap_model *model, const lpmap_verdict *verdict) {
    return JSON_OBJECT(
        {"name", json_text(verdict->name)},
        {"passed", json_passed(verdict->violation_count > 0, verdict->complete)},
        {"outcome", json_text(lpmap_outcome_name(verdict->outcome))},
        {"bound", json_number(verdict->bound)},
        {"energy", json_number(energy_or_infinity(model, verdict->energy))},
        {"objective",
         json_number(lpmap_objective(model, energy_or_infinity(model, verdict->energy)))},
        {"labeling", json_labeling(model, verdict->labeling)}, {"claims", claims(verdict)},
        {"violations", violations(model, verdict)}, {"skipped", skip_reasons(verdict)},
        {"epsilon", json_number(verdict->epsilon)},
        {"labeling_gap", json_gap(model, verdict, &verdict->labeling_gap)},
        {"lp_gap", json_gap(model, verdict, &verdict->lp_gap)},
        {"steps", json_size(verdict->steps)}, {"iterations", json_size(verdict->iterations)},
        {"seconds", json_number(verdict->seconds)},
        {"own_seconds", json_number(verdict->own_seconds)},
        {"relaxation", relaxation(&verdict->relaxation)},
        {"unsuited", json_boolean(verdict->unsuited)}, {"caveat", json_caveat(verdict->caveat)},
        {"stderr", json_text(verdict->error_output)});
}

static json_t *skipped_by_any(const verify_report *report) {
    json_t *names = json_array();
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++) {
        bool skipped = false;
        for (size_t k = 0; k < report->count; k++)
            skipped |= report->verdicts[k].skipped[check] != NULL;
        if (skipped)
            names = json_with_item(names, json_string(lpmap_check_name(check)));
    }
    return names;
}

json_t *report_as_json(const verify_report *report) {
    const lpmap_model *model = report->input->model;
    const exit_code code = report_exit_code(report);
    const bool has_none = lpmap_has_no_solution(model, &report->truth);
    json_t *solvers = json_array();
    for (size_t k = 0; k < report->count; k++)
        solvers = json_with_item(solvers, solver(model, &report->verdicts[k]));
    json_t *answers = json_array();
    for (size_t k = 0; k < report->answer_count; k++)
        answers = json_with_item(answers, json_answer(report, &report->answers[k]));
    return JSON_OBJECT(
        {"passed", json_passed(code == EXIT_CHECK_FAILED, code != EXIT_LIMIT)},
        {"skipped", skipped_by_any(report)}, {"lp", json_lp(model, &report->truth.lp)},
        {"map", json_number(has_none ? INFINITY : report->truth.map)},
        {"objective", json_number(lpmap_objective(model, has_none ? INFINITY : report->truth.map))},
        {"map_source", json_text(report->truth.map_source)}, {"solvers", solvers},
        {"labelings", answers}, {"kernels", json_text(report->kernels)},
        {"values", json_text(values_name(report->input->notes.values))});
}
