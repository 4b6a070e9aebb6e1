/* What the JSON of every command says of the model that it read. */
#include "cli/json.h"

#include <stdlib.h>

static json_t *term_names(const lpmap_model *model, const size_t *terms, size_t from, size_t to) {
    json_t *list = json_array();
    for (size_t k = from; k < to; k++)
        list = json_with_item(list, json_text(lpmap_name_term(model, terms[k]).text));
    return list;
}

json_t *json_conflict(const lpmap_model *model) {
    const lpmap_conflict *found = lpmap_model_conflict(model);
    if (!found)
        return json_null();
    const size_t variable = found->variable;
    return JSON_OBJECT(
        {"variable",
         variable >= lpmap_own_variable_count(model) ? json_null() : json_size(variable)},
        {"factors", term_names(model, found->terms, 0, found->direct_count)},
        {"earlier", term_names(model, found->terms, found->direct_count, found->term_count)});
}

static json_t *names(const lpmap_model *model) {
    if (!has_names(model))
        return json_null();
    json_t *variables = json_array(), *labels = json_array();
    for (size_t i = 0; i < lpmap_own_variable_count(model); i++) {
        json_t *own = json_array();
        for (size_t a = 0; a < lpmap_label_count(model, i); a++)
            own = json_with_item(own, json_text(lpmap_label_name(model, i, a)));
        labels = json_with_item(labels, own);
        variables = json_with_item(variables, json_text(lpmap_variable_name(model, i)));
    }
    return JSON_OBJECT({"variables", variables}, {"labels", labels});
}

static json_t *payments(const lpmap_model *model, const size_t *labeling) {
    if (!labeling || lpmap_function_count(model) == 0)
        return json_null();
    double *costs = function_costs(model, labeling);
    json_t *list = costs ? json_array() : NULL;
    for (size_t k = 0; costs && k < lpmap_function_count(model); k++)
        list = json_with_item(list, JSON_OBJECT({"name", json_text(lpmap_function_name(model, k))},
                                                {"cost", json_number(costs[k])}));
    free(costs);
    return list;
}

json_t *json_with_answer(json_t *object, const lpmap_model *model, double energy,
                         const size_t *labeling) {
    object = json_with_key(object, "objective", json_number(lpmap_objective(model, energy)));
    return json_with_key(object, "functions", payments(model, labeling));
}

exit_code print_model_json(const model_input *input, json_t *object, exit_code code) {
    object = json_with_key(object, "conflict", json_conflict(input->model));
    return print_json(json_with_key(object, "names", names(input->model)), code);
}
