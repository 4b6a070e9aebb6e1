/* Recognises the sets of links whose LP is the local one. On a forest the local polytope is exact,
 * so a part without a cycle asks no more of its factors than their own links would. */
#include "base/error.h"
#include "base/sum.h"
#include "lp/linked.h"
#include "model/cliques.h"

static bool has_all_own_links(const lpmap_relaxation *graph, size_t until, size_t factor) {
    const lpmap_model *model = graph->model;
    for (size_t k = 0; k < factor_arity(model, factor); k++) {
        const size_t serial = graph->serial[factor_link(model, factor, k) - all_links(model)];
        if (serial == 0 || serial > until)
            return false;
    }
    return true;
}

/* Whether the part has all that matters of the factor's costs, the forbidden ones too. */
static bool leaves_flat(const lpmap_relaxation *graph, const region_link *link) {
    double left = NAN;
    for (size_t entry = 0; entry < graph->regions[link->term].size; entry++) {
        const double cost = region_cost(graph, link->term, entry);
        if (isinf(cost) != isinf(link->held[entry]))
            return false;
        if (isinf(cost))
            continue;
        wide_sum rest = {cost, 0};
        sum_add(&rest, -link->held[entry]);
        if (rest.low != 0 || (!isnan(left) && rest.high != left))
            return false;
        left = rest.high;
    }
    return true;
}

static bool is_covered(const lpmap_relaxation *graph, size_t until, size_t factor) {
    const region_link *fixed = NULL;
    size_t links = 0;
    if (graph->regions)
        FOR_EACH_LINK_UP (link, &graph->regions[factor_term(graph->model, factor)]) {
            links += link->serial <= until;
            fixed = link->serial <= until && link->fixed ? link : fixed;
        }
    if (fixed)
        return links == 1 && leaves_flat(graph, fixed);
    return links > 0 || has_all_own_links(graph, until, factor);
}

static lpmap_status is_tied_forest(const lpmap_relaxation *graph, size_t until, size_t part,
                                   bool *is_such, lpmap_error *error) {
    clique_tree tree;
    const lpmap_status status = plan_elimination(graph, part, until, &tree, error);
    size_t tied = 0;
    for (size_t k = 0; status == LPMAP_OK && k < tree.link_count; k++)
        tied += term_is_node(graph->model, tree.links[k]->term) && !tree.links[k]->fixed;
    *is_such = status == LPMAP_OK && tree.is_forest && tied == tree.count;
    clique_tree_free(&tree);
    return status == LPMAP_ERROR_LIMIT ? LPMAP_OK : status;
}

lpmap_status has_local_optimum(const lpmap_relaxation *graph, size_t until, bool *is_local,
                               lpmap_error *error) {
    const lpmap_model *model = graph->model;
    *is_local = true;
    if (until == 0)
        return LPMAP_OK;
    for (size_t k = 0; *is_local && k < graph->link_count && graph->links[k]->serial <= until; k++)
        *is_local = graph->links[k]->term < term_count(model) &&
                    region_is_part(graph, graph->links[k]->holder);
    for (size_t f = 0; *is_local && f < model->factor_count; f++)
        *is_local = is_covered(graph, until, f);
    for (size_t index = term_count(model); *is_local && index < graph->region_count; index++)
        if (region_is_part(graph, index))
            TRY(is_tied_forest(graph, until, index, is_local, error));
    return LPMAP_OK;
}
