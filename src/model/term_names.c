/* What reports call a variable, a label, a term and a function. */
#include "base/text.h"
#include "model/model.h"

#include <math.h>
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

static void append_functions(lpmap_term_name *name, const lpmap_model *model, piece_span pieces) {
    for (const function_piece *piece = pieces.first; piece != pieces.end; piece++) {
        const char *own = lpmap_function_name(model, piece->function);
        const size_t length = strlen(name->text), room = sizeof name->text - length;
        const size_t shown = length_within(own, room - min_size(room, sizeof " (...)"));
        if (room < sizeof " (...)")
            return;
        snprintf(name->text + length, room, "%s%.*s%s", piece == pieces.first ? " (" : ", ",
                 (int)shown, own,
                 own[shown]                ? "...)"
                 : piece + 1 == pieces.end ? ")"
                                           : "");
        if (own[shown])
            return;
    }
}

/* A part of an automaton goes by its function, and by the variable that it reads. */
static lpmap_term_name name_step(const lpmap_model *model, size_t term) {
    enum { MOST_SHOWN = 50 };
    const bool is_state = term_is_node(model, term);
    if (is_state)
        term = factor_term(model, lpmap_variable_link(model, term, 0)->factor);
    const piece_span pieces = pieces_of(model, term);
    const char *own = pieces.first != pieces.end
                          ? lpmap_function_name(model, pieces.first->function)
                          : "an automaton";
    lpmap_term_name name;
    snprintf(name.text, sizeof name.text, "%.*s %s variable", (int)length_within(own, MOST_SHOWN),
             own, is_state ? "after" : "at");
    append_variable(&name, ' ', model, term_variable(model, term, 0));
    return name;
}

lpmap_term_name lpmap_name_term(const lpmap_model *model, size_t term) {
    if (term >= term_count(model))
        return (lpmap_term_name){"a cluster or part"};
    const size_t arity = term_arity(model, term);
    if (term_variable(model, term, arity - 1) >= own_variable_count(model))
        return name_step(model, term);
    const lpmap_scope over = {arity,
                              arity > 1 ? factor_scope(model, term_factor(model, term)) : &term};
    lpmap_term_name name = name_scope(model,
                                      arity > 2   ? "factor"
                                      : arity > 1 ? "edge"
                                                  : "node",
                                      over);
    append_functions(&name, model, pieces_of(model, term));
    return name;
}

double lpmap_objective(const lpmap_model *model, double energy) {
    return model->maximized ? 0.0 - energy : energy;
}

const char *lpmap_maximized(const lpmap_model *model) {
    return model->maximized;
}

size_t lpmap_function_count(const lpmap_model *model) {
    return model->functions.count;
}

const char *lpmap_function_name(const lpmap_model *model, size_t function) {
    return model->functions.text + model->functions.name_starts[function];
}

void lpmap_function_costs(const lpmap_model *model, const size_t *labeling, double *costs) {
    const function_list *list = &model->functions;
    for (size_t k = 0; k < list->count; k++)
        costs[k] = 0;
    for (size_t k = 0; k < list->piece_count; k++) {
        const function_piece *piece = &list->pieces[k];
        const size_t entry =
            piece->table->arity > 0 ? term_entry(model, piece_term(model, piece), labeling) : 0;
        costs[piece->function] += table_entry(piece->table, entry);
    }
    for (size_t k = 0; k < list->count; k++)
        costs[k] /= pow(10, (double)model->decimals);
}
