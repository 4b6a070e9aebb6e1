/* The links between variables and factors, sorted by variable. */
#include "model/model.h"

void count_links(lpmap_model *model) {
    for (size_t k = 0; k < model->link_count; k++)
        model->first_link[model->scopes[k] + 1]++;
    for (size_t i = 0; i < model->variable_count; i++) {
        model->phi_size += model->first_link[i + 1] * label_count(model, i);
        model->first_link[i + 1] += model->first_link[i];
    }
}

/* Until the offsets are set, that of a variable's first link counts the links placed so far. */
static void place_link(const lpmap_model *model, size_t factor, size_t position) {
    const size_t variable = factor_scope(model, factor)[position];
    const size_t first = model->first_link[variable];
    const size_t number = first + model->links[first].offset++;
    model->links[number].variable = variable;
    model->links[number].factor = factor;
    model->links[number].position = position;
    model->scope_links[model->factors[factor].first + position] = (uint32_t)number;
}

static void place_links(const lpmap_model *model) {
    for (size_t f = 0; f < model->factor_count; f++)
        for (size_t position = 1; position < factor_arity(model, f); position++)
            place_link(model, f, position);
    for (size_t f = 0; f < model->factor_count; f++)
        place_link(model, f, 0);
    for (size_t k = 0, offset = 0; k < model->link_count; k++) {
        model->links[k].offset = offset;
        offset += label_count(model, model->links[k].variable);
    }
}

void write_links(const lpmap_model *model) {
    link_gate *gate = model->gate;
    pthread_mutex_lock(&gate->opening);
    if (!atomic_load(&gate->is_open))
        place_links(model);
    atomic_store(&gate->is_open, true);
    pthread_mutex_unlock(&gate->opening);
}
