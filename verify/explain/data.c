/* An explanation as the data of a page. The scripts lay these numbers out; only the by-hand
 * mode computes tables and bounds of its own. */
#include "verify/explain/data.h"

#include "model/model.h"

#include <math.h>

static json_t *carriers_data(const lpmap_model *model, const lpmap_gap *gap) {
    json_t *list = json_array();
    for (size_t k = 0; k < min_size(gap->carriers, LPMAP_GAP_PLACES); k++)
        list = json_with_item(list, json_pack("[oo]", data_term_name(model, gap->terms[k]),
                                              data_number(gap->slacks[k])));
    return list;
}

static json_t *account_data(const lpmap_model *model, const lpmap_account *account) {
    const lpmap_chain *chain = &account->chain;
    return JSON_OBJECT({"bound", data_number(chain->bound)}, {"lp", data_number(chain->lp)},
                       {"map", data_number(chain->map)}, {"energy", data_number(chain->energy)},
                       {"dualGap", data_number(chain->dual_gap)},
                       {"integralityGap", data_number(chain->integrality_gap)},
                       {"roundingGap", data_number(chain->rounding_gap)},
                       {"slack", data_number(account->gap.total)},
                       {"carriers", json_size(account->gap.carriers)},
                       {"largest", carriers_data(model, &account->gap)},
                       {"conclusion", data_text(account->conclusion, SIZE_MAX)});
}

static json_t *shape_data(const lpmap_model *model, size_t term) {
    json_t *shape = json_array();
    for (size_t k = 0; k < term_arity(model, term); k++)
        shape = json_with_item(shape, json_size(label_count(model, term_variable(model, term, k))));
    return shape;
}

/* ---- A tiny model's tables ---- */

/* With every digit, so that a bound that is worked out from them is the judge's. */
static json_t *exact_costs(const double *costs, const double *live, size_t size) {
    json_t *list = json_array();
    for (size_t k = 0; k < size; k++)
        list = json_with_item(list, data_exact_number(isinf(live[k]) ? INFINITY : costs[k]));
    return list;
}

static json_t *term_data(const lpmap_explanation *whole, size_t term) {
    const lpmap_model *model = whole->model;
    const size_t size = term_size(model, term);
    double costs[LPMAP_TINY_ENTRIES], start[LPMAP_TINY_ENTRIES], moved[LPMAP_TINY_ENTRIES];
    double mu[LPMAP_TINY_ENTRIES] = {0};
    lpmap_read_table(model, term, NULL, costs);
    for (size_t k = 0; k < whole->mu_count; k++)
        if (whole->mu[k].term == term)
            mu[whole->mu[k].entry] = whole->mu[k].weight;
    lpmap_reparametrize(model, NULL, term, start);
    lpmap_reparametrize(model, whole->best.phi, term, moved);
    json_t *scope = json_array();
    for (size_t k = 0; k < term_arity(model, term); k++)
        scope = json_with_item(scope, json_size(term_variable(model, term, k)));
    return JSON_OBJECT({"name", data_term_name(model, term)}, {"scope", scope},
                       {"shape", shape_data(model, term)}, {"costs", data_numbers(costs, size)},
                       {"start", data_numbers(start, size)},
                       {"exact", exact_costs(costs, start, size)},
                       {"mu", data_numbers(whole->mu ? mu : NULL, size)},
                       {"moved", data_numbers(whole->best.phi ? moved : NULL, size)});
}

static json_t *label_names(const lpmap_model *model, size_t variable) {
    json_t *names = json_array();
    for (size_t a = 0; a < label_count(model, variable); a++)
        names = json_with_item(names, data_name(lpmap_label_name(model, variable, a), a));
    return names;
}

static json_t *link_data(const lpmap_model *model, const lpmap_link *link, const double *phi) {
    double values[LPMAP_TINY_LABELS] = {0};
    for (size_t a = 0; phi && a < label_count(model, link->variable); a++)
        if (!dead_labels(model, link->variable)[a])
            values[a] = phi[link->offset + a];
    return JSON_OBJECT({"node", json_size(link->variable)},
                       {"factor", json_size(factor_term(model, link->factor))},
                       {"phi", data_numbers(values, label_count(model, link->variable))});
}

static json_t *tables_data(const lpmap_explanation *whole) {
    const lpmap_model *model = whole->model;
    if (!lpmap_is_tiny(model))
        return json_null();
    json_t *terms = json_array(), *labels = json_array(), *links = json_array();
    for (size_t term = 0; term < term_count(model); term++)
        terms = json_with_item(terms, term_data(whole, term));
    for (size_t i = 0; i < model->variable_count; i++)
        labels = json_with_item(labels, label_names(model, i));
    for (size_t k = 0; k < model->link_count; k++)
        links = json_with_item(links, link_data(model, link_at(model, k), whole->best.phi));
    return JSON_OBJECT({"terms", terms}, {"labels", labels}, {"links", links},
                       {"labeling", json_sizes(whole->best.labeling, model->variable_count)});
}

/* ---- Runs ---- */

static json_t *move_data(const lpmap_model *model, const lpmap_move *move) {
    const size_t labels = label_count(model, move->link->variable);
    return JSON_OBJECT({"node", json_size(move->link->variable)},
                       {"factor", json_size(factor_term(model, move->link->factor))},
                       {"amount", data_numbers(move->amount, labels)},
                       {"phi", data_numbers(move->phi, labels)});
}

/* Of a tiny model, the page has every name and shape already, and the tables before. */
static json_t *change_data(const lpmap_model *model, const lpmap_change *change, bool tiny) {
    const size_t term = change->term, size = term_size(model, term);
    if (tiny)
        return JSON_OBJECT({"term", json_size(term)}, {"after", data_numbers(change->after, size)});
    return JSON_OBJECT({"term", json_size(term)}, {"name", data_term_name(model, term)},
                       {"shape", shape_data(model, term)},
                       {"least", json_pack("[oo]", data_number(change->least_before),
                                           data_number(change->least_after))},
                       {"before", data_numbers(change->before, size)},
                       {"after", data_numbers(change->after, size)});
}

static json_t *frame_data(const lpmap_model *model, const lpmap_frame *frame, bool brief) {
    const bool tiny = lpmap_is_tiny(model);
    json_t *moves = json_array(), *changes = json_array();
    for (size_t k = 0; !brief && k < frame->move_count; k++)
        moves = json_with_item(moves, move_data(model, &frame->moves[k]));
    for (size_t k = 0; !brief && k < frame->change_count; k++)
        changes = json_with_item(changes, change_data(model, &frame->changes[k], tiny));
    return JSON_OBJECT(
        {"first", json_size(frame->first_step)}, {"last", json_size(frame->last_step)},
        {"note", data_text(brief ? "" : frame->note, SIZE_MAX)},
        {"bound", data_number(frame->bound)}, {"claim", data_number(frame->claim)},
        {"energy", data_number(frame->energy)},
        {"x", json_sizes(frame->labeling, model->variable_count)},
        {"changed", json_size(frame->changed_terms)}, {"moves", moves}, {"changes", changes});
}

static json_t *violations_data(const lpmap_verdict *verdict) {
    json_t *list = json_array();
    for (size_t k = 0; k < verdict->violation_count; k++) {
        const lpmap_violation *violation = &verdict->violations[k];
        list = json_with_item(list,
                              JSON_OBJECT({"check", json_text(lpmap_check_name(violation->check))},
                                          {"step", json_size(violation->step)},
                                          {"message", data_text(violation->message, SIZE_MAX)}));
    }
    return list;
}

/* Brief frames do not build on each other, so they can be thinned. */
static json_t *frames_data(const lpmap_model *model, const lpmap_history *history, bool brief) {
    enum { MOST_BRIEF_FRAMES = 500 };
    const size_t stride = brief ? 1 + history->frame_count / MOST_BRIEF_FRAMES : 1;
    json_t *frames = json_array();
    for (size_t k = 0; k < history->frame_count; k++)
        if (k % stride == 0 || k + 1 == history->frame_count)
            frames = json_with_item(frames, frame_data(model, &history->frames[k], brief));
    return frames;
}

static json_t *run_data(const lpmap_explanation *whole, size_t k, bool brief) {
    const lpmap_verdict *verdict = &whole->verdicts[k];
    const lpmap_history *history = &whole->histories[k];
    return JSON_OBJECT(
        {"name", data_text(verdict->name, SIZE_MAX)},
        {"outcome", json_text(lpmap_outcome_name(verdict->outcome))},
        {"complete", json_boolean(verdict->complete)}, {"violations", violations_data(verdict)},
        {"claimed", json_boolean(history->bound_is_claimed)},
        {"regions", json_size(history->regions_from)}, {"brief", json_boolean(brief)},
        {"relaxation", relaxation_data(whole->model, &verdict->relaxation)},
        {"ending", account_data(whole->model, &history->ending)},
        {"frames", frames_data(whole->model, history, brief)});
}

json_t *page_data(const lpmap_explanation *whole, const char *title, const bool *brief) {
    const lpmap_summary *summary = &whole->truth->summary;
    json_t *runs = json_array();
    for (size_t k = 0; k < whole->count; k++)
        runs = json_with_item(runs, run_data(whole, k, brief[k]));
    return JSON_OBJECT(
        {"title", data_text(title, SIZE_MAX)}, {"variables", json_size(summary->variables)},
        {"factors", json_size(summary->factors)}, {"fewestLabels", json_size(summary->min_labels)},
        {"mostLabels", json_size(summary->max_labels)}, {"arity", json_size(summary->max_arity)},
        {"constant", data_exact_number(whole->model->constant)},
        {"deadLabels", json_size(summary->dead_labels)},
        {"added", json_size(whole->model->added_count)},
        {"reading", data_text(whole->reading, SIZE_MAX)},
        {"solution", data_text(whole->solution_report, SIZE_MAX)},
        {"lpStatus", json_text(lpmap_lp_status_name(whole->truth->lp.status))},
        {"lpSource", json_text(lpmap_lp_source(&whole->truth->lp))},
        {"fractional", json_size(whole->fractional)},
        {"phiSource", data_text(whole->phi_source, SIZE_MAX)},
        {"best", account_data(whole->model, &whole->best)}, {"picture", picture_data(whole)},
        {"tables", tables_data(whole)}, {"runs", runs}, {"step", json_size(whole->step)});
}
