/* What reports call a variable, a label and a term. */
#include "base/text.h"
#include "model/model.h"

#include <stdio.h>
#include <string.h>

const char *lpmap_variable_name(const lpmap_model *model, size_t variable) {
    return name_at(&model->variable_names, variable);
}

const char *lpmap_label_name(const lpmap_model *model, size_t variable, size_t label) {
    return name_at(&model->label_names, model->first_label[variable] + label);
}

static void append_variable(lpmap_term_name *name, char separator, const lpmap_model *model,
                            size_t variable) {
    enum { MOST_SHOWN = 40 };
    const char *own = lpmap_variable_name(model, variable);
    const size_t length = strlen(name->text), room = sizeof name->text - length;
    const int shown = own ? (int)length_within(own, MOST_SHOWN) : 0;
    if (own)
        snprintf(name->text + length, room, "%c%.*s%s", separator, shown, own,
                 own[shown] ? "..." : "");
    else
        snprintf(name->text + length, room, "%c%zu", separator, variable);
}

lpmap_term_name name_scope(const lpmap_model *model, const char *kind, lpmap_scope over) {
    lpmap_term_name name;
    snprintf(name.text, sizeof name.text, "%s", kind);
    for (size_t k = 0; k < over.arity; k++) {
        const size_t length = strlen(name.text);
        append_variable(&name, k ? '-' : ' ', model, over.variables[k]);
        if (strlen(name.text) + sizeof "-..." > sizeof name.text) {
            memcpy(name.text + length, "-...", sizeof "-...");
            break;
        }
    }
    return name;
}

lpmap_term_name lpmap_name_term(const lpmap_model *model, size_t term) {
    if (term >= term_count(model))
        return (lpmap_term_name){"a cluster or part"};
    if (term_is_node(model, term))
        return name_scope(model, "node", (lpmap_scope){1, &term});
    const lpmap_scope over = {term_arity(model, term),
                              factor_scope(model, term_factor(model, term))};
    return name_scope(model, over.arity > 2 ? "factor" : "edge", over);
}
