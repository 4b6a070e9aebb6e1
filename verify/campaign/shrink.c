#include "verify/campaign/shrink.h"

#include "generate/classes.h"
#include "model/model.h"
#include "verify/campaign/edit.h"

/* Beyond these sizes, trying every single one takes too long. */
enum { MAX_VARIABLES_TO_MERGE = 16, MAX_ENTRIES_TO_ZERO = 48 };

bool still_fails(shrinker *state, const lpmap_model *model) {
    state->job.model = model;
    state->work->progress.iteration++;
    if (state->trials->busy > 0 ||
        trial_pool_start(state->trials, &state->job, &state->error) != LPMAP_OK)
        return false;
    const trial_slot *slot = trial_pool_wait(state->trials, state->work);
    const lpmap_violation *found = slot ? &slot->result->violations[state->violation.check] : NULL;
    if (!found || found->count == 0 ||
        violation_is_hang(found) != violation_is_hang(&state->violation))
        return false;
    if (found->like_rounding && !state->violation.like_rounding)
        return false; /* a plain fault must not shrink into one that is blamed on precision */
    state->violation = *found;
    return true;
}

static bool may_go_on(const shrinker *state) {
    return state->error.status == LPMAP_OK && !state->work->interrupted &&
           stage_seconds(state->work) < state->deadline;
}

static bool try_edit(shrinker *state, model_edit edit) {
    lpmap_model *edited = NULL;
    if (may_go_on(state)) /* an edit that the builder refuses is only a miss */
        edit_model(state->model, edit, &edited, NULL);
    const bool kept =
        edited && is_in_class(&state->job.options->within, edited) && still_fails(state, edited);
    lpmap_model_free(kept ? state->model : edited);
    if (kept)
        state->model = edited;
    return kept;
}

static size_t item_count(const lpmap_model *model, model_edit edit) {
    switch (edit.kind) {
    case EDIT_DROP_FACTORS:
        return model->factor_count;
    case EDIT_DROP_LABELS:
        return edit.detail == LPMAP_NONE ? lpmap_summarize(model).min_labels
                                         : label_count(model, edit.detail);
    case EDIT_ROUND_TERMS:
        return term_count(model);
    case EDIT_ZERO_ENTRIES:
        return term_size(model, edit.detail);
    default:
        return model->variable_count;
    }
}

/* Tries the edit on runs of items, long ones first, leaving at least `kept` items. It goes from the
 * end, so a removal renumbers nothing that is still to come. */
static bool try_runs(shrinker *state, edit_kind kind, size_t detail, size_t kept) {
    model_edit edit = {.kind = kind, .detail = detail};
    bool progress = false;
    for (size_t length = item_count(state->model, edit); length > 0 && may_go_on(state);
         length = length > 1 ? (length + 1) / 2 : 0)
        for (size_t end = item_count(state->model, edit); end > 0 && may_go_on(state);
             end = edit.first) {
            edit.count = min_size(length, end);
            edit.first = end - edit.count;
            if (edit.count + kept <= item_count(state->model, edit))
                progress |= try_edit(state, edit);
        }
    return progress;
}

static bool merge_some_variable(shrinker *state) {
    const size_t count = state->model->variable_count;
    for (size_t merged = 1; merged < count && count <= MAX_VARIABLES_TO_MERGE; merged++)
        for (size_t into = 0; into < merged; into++)
            if (try_edit(state, (model_edit){EDIT_MERGE_VARIABLE, merged, 1, into}))
                return true;
    return false;
}

/* Within the class of grids, a run of variables can only be rows. */
static bool drop_some_column(shrinker *state) {
    const lpmap_model_class *within = &state->job.options->within;
    const size_t count = state->model->variable_count;
    if (!within->has_graph || within->graph != LPMAP_GRAPH_GRID)
        return false;
    for (size_t width = 2; width < count; width++)
        if (count % width == 0 &&
            (try_edit(state, (model_edit){EDIT_DROP_COLUMN, width - 1, 1, width}) ||
             try_edit(state, (model_edit){EDIT_DROP_COLUMN, 0, 1, width})))
            return true;
    return false;
}

static bool reduce_structure(shrinker *state) {
    bool progress = try_runs(state, EDIT_DROP_VARIABLES, 0, 1);
    progress |= try_runs(state, EDIT_DROP_FACTORS, 0, 0);
    for (size_t i = 0; i < state->model->variable_count; i++)
        progress |= try_runs(state, EDIT_DROP_LABELS, i, 1);
    return progress || drop_some_column(state) ||
           try_runs(state, EDIT_DROP_LABELS, LPMAP_NONE, 1) ||
           try_runs(state, EDIT_FIX_VARIABLES, 0, 1) ||
           try_runs(state, EDIT_FIX_VARIABLES, LPMAP_MAX_LABELS, 1) || merge_some_variable(state);
}

static bool simplify_costs(shrinker *state) {
    static const size_t digits[] = {0, 1, 2, 4};
    bool progress = false;
    for (size_t k = 0; k < sizeof digits / sizeof *digits; k++)
        progress |= try_runs(state, EDIT_ROUND_TERMS, digits[k], 0);
    return progress;
}

lpmap_status shrink(shrinker *state) {
    try_edit(state, (model_edit){.kind = EDIT_DROP_CONSTANT});
    while (reduce_structure(state))
        continue;
    while (simplify_costs(state) && reduce_structure(state))
        while (reduce_structure(state))
            continue;
    if (model_entry_count(state->model) <= MAX_ENTRIES_TO_ZERO)
        for (size_t term = 0; term < term_count(state->model); term++)
            try_runs(state, EDIT_ZERO_ENTRIES, term, 1);
    return state->error.status;
}
