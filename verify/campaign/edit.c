#include "verify/campaign/edit.h"

#include "base/error.h"
#include "model/builder.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct editor {
    const lpmap_model *model;
    model_edit edit;
    size_t *labeling; /* of the old model, to read its entries with */
    double *costs;
    size_t cost_capacity;
    bool changed_a_cost;
} editor;

static bool is_covered(const editor *tool, edit_kind kind, size_t item) {
    return tool->edit.kind == kind && item - tool->edit.first < tool->edit.count;
}

static bool is_removed(const editor *tool, size_t variable) {
    if (tool->edit.kind == EDIT_DROP_COLUMN)
        return variable % tool->edit.detail == tool->edit.first;
    return is_covered(tool, EDIT_DROP_VARIABLES, variable) ||
           is_covered(tool, EDIT_FIX_VARIABLES, variable) ||
           is_covered(tool, EDIT_MERGE_VARIABLE, variable);
}

/* The new variable that decides an old one's label, or LPMAP_NONE. */
static size_t successor(const editor *tool, size_t variable) {
    if (is_covered(tool, EDIT_MERGE_VARIABLE, variable))
        variable = tool->edit.detail;
    if (is_removed(tool, variable))
        return LPMAP_NONE;
    if (tool->edit.kind == EDIT_DROP_COLUMN)
        return variable - variable / tool->edit.detail -
               (variable % tool->edit.detail > tool->edit.first);
    return variable > tool->edit.first && is_removed(tool, tool->edit.first)
               ? variable - tool->edit.count
               : variable;
}

static bool loses_labels(const editor *tool, size_t variable) {
    return tool->edit.kind == EDIT_DROP_LABELS &&
           (variable == tool->edit.detail || tool->edit.detail == LPMAP_NONE);
}

static size_t old_label(const editor *tool, size_t variable, size_t label) {
    if (loses_labels(tool, variable) && label >= tool->edit.first)
        label += tool->edit.count;
    return min_size(label, label_count(tool->model, variable) - 1);
}

static double edited_cost(editor *tool, size_t term) {
    const size_t entry = term_entry(tool->model, term, tool->labeling);
    const double cost = term_cost(tool->model, term, entry);
    double edited = cost;
    if (is_covered(tool, EDIT_ZERO_ENTRIES, entry) && term == tool->edit.detail)
        edited = 0;
    if (is_covered(tool, EDIT_ROUND_TERMS, term)) {
        char digits[40] = "0";
        if (tool->edit.detail > 0)
            snprintf(digits, sizeof digits, "%.*g", (int)min_size(tool->edit.detail, 17), cost);
        edited = strtod(digits, NULL);
    }
    tool->changed_a_cost |= edited != cost;
    return edited;
}

/* The new scope of a term, and where each old variable stands in it (LPMAP_NONE if nowhere). */
typedef struct new_scope {
    size_t old_arity, arity, size;
    size_t variables[LPMAP_MAX_ARITY], place[LPMAP_MAX_ARITY];
} new_scope;

static void find_scope(const editor *tool, const lpmap_model *built, size_t term,
                       new_scope *scope) {
    scope->arity = 0;
    scope->size = 1;
    scope->old_arity = term_arity(tool->model, term);
    for (size_t k = 0; k < scope->old_arity; k++) {
        const size_t variable = successor(tool, term_variable(tool->model, term, k));
        size_t place = 0;
        while (place < scope->arity && scope->variables[place] != variable)
            place++;
        scope->place[k] = variable == LPMAP_NONE ? LPMAP_NONE : place;
        if (scope->place[k] == scope->arity) {
            scope->variables[scope->arity++] = variable;
            scope->size *= label_count(built, variable);
        }
    }
}

static void select_entry(editor *tool, const lpmap_model *built, size_t term,
                         const new_scope *scope, size_t entry) {
    size_t labels[LPMAP_MAX_ARITY];
    for (size_t k = scope->arity; k-- > 0; entry /= label_count(built, scope->variables[k]))
        labels[k] = entry % label_count(built, scope->variables[k]);
    for (size_t k = 0; k < scope->old_arity; k++) {
        const size_t variable = term_variable(tool->model, term, k);
        const size_t label =
            scope->place[k] < scope->arity ? labels[scope->place[k]] : tool->edit.detail;
        tool->labeling[variable] = old_label(tool, variable, label);
    }
}

static lpmap_status copy_term(editor *tool, lpmap_builder *builder, size_t term,
                              lpmap_error *error) {
    const lpmap_model *model = tool->model, *built = builder_model(builder);
    new_scope scope;
    find_scope(tool, built, term, &scope);
    const bool is_factor = !term_is_node(model, term);
    if (scope.arity == 0 ||
        (is_factor && is_covered(tool, EDIT_DROP_FACTORS, term_factor(model, term))) ||
        (is_factor && scope.arity == 1 &&
         (tool->edit.kind == EDIT_DROP_VARIABLES || tool->edit.kind == EDIT_DROP_COLUMN)))
        return LPMAP_OK;
    if (!RESERVE(tool->costs, tool->cost_capacity, scope.size))
        return FAIL_MEMORY(error);
    for (size_t entry = 0; entry < scope.size; entry++) {
        select_entry(tool, built, term, &scope, entry);
        tool->costs[entry] = edited_cost(tool, term);
    }
    return lpmap_builder_add_costs(builder, scope.arity, scope.variables, tool->costs, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    editor *tool = context;
    const lpmap_model *model = tool->model;
    for (size_t i = 0; i < model->variable_count; i++)
        if (!is_removed(tool, i))
            TRY(lpmap_builder_add_variables(
                builder, 1, label_count(model, i) - (loses_labels(tool, i) ? tool->edit.count : 0),
                error));
    for (size_t term = 0; term < term_count(model); term++)
        TRY(copy_term(tool, builder, term, error));
    if (tool->edit.kind != EDIT_DROP_CONSTANT)
        return lpmap_builder_add_costs(builder, 0, NULL, &model->constant, error);
    tool->changed_a_cost = model->constant != 0;
    return LPMAP_OK;
}

lpmap_status edit_model(const lpmap_model *model, model_edit edit, lpmap_model **edited,
                        lpmap_error *error) {
    editor tool = {.model = model, .edit = edit};
    tool.labeling = allocate(model->variable_count, sizeof *tool.labeling);
    *edited = NULL;
    const lpmap_status status =
        tool.labeling ? build_model(fill, &tool, edited, error) : FAIL_MEMORY(error);
    if (*edited && !tool.changed_a_cost && total_labels(*edited) == total_labels(model) &&
        (*edited)->factor_count == model->factor_count) {
        lpmap_model_free(*edited);
        *edited = NULL;
    }
    free(tool.labeling);
    free(tool.costs);
    return status;
}
