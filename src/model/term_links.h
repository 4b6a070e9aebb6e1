/* The one walk over the links of a term. It defines the reparametrization,
 *
 *     theta^phi(entry) = theta(entry) + the sum over the walk of sign * phi[place of the entry],
 *
 * and with it the LP: each place of phi is a row, in which the entry's column has -sign. */
#ifndef MODEL_TERM_LINKS_H
#define MODEL_TERM_LINKS_H

#include "model/model.h"

typedef struct term_link {
    const lpmap_link *link;
    double sign;     /* 1 at a node, which gains phi, and -1 at a factor */
    size_t position; /* of the link's variable in the term */

    const lpmap_model *model;
    size_t next, end; /* in the model's `links` for a node, else in its `scope_links` */
} term_link;

static inline term_link term_links_begin(const lpmap_model *model, size_t term) {
    if (term_is_node(model, term))
        return (term_link){NULL, 1, 0, model, model->first_link[term], model->first_link[term + 1]};
    const size_t factor = term_factor(model, term), first = model->factors[factor].first;
    return (term_link){NULL, -1, 0, model, first, first + factor_arity(model, factor)};
}

static inline bool term_links_next(term_link *at) {
    if (at->next == at->end)
        return false;
    const bool is_node = at->sign > 0;
    const lpmap_link *links = all_links(at->model);
    at->link = links + (is_node ? at->next : at->model->scope_links[at->next]);
    at->position = is_node ? 0 : at->link->position;
    at->next++;
    return true;
}

#define FOR_EACH_TERM_LINK(at, model, term)                                                        \
    for (term_link at = term_links_begin((model), (term)); term_links_next(&(at));)

/* Where phi holds the link's value for the entry with these labels. */
static inline size_t phi_place(term_link at, const size_t *labels) {
    INVARIANT(labels[at.position] < label_count(at.model, at.link->variable));
    return at.link->offset + labels[at.position];
}

#endif
