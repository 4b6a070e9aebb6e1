#include "generate/classes.h"

#include "base/error.h"
#include "base/sum.h"
#include "generate/families.h"
#include "model/model.h"

size_t class_labels(const lpmap_model_class *within) {
    return within->has_costs && costs_are_binary(within->costs) ? 2 : within->labels;
}

bool class_has_edge_rule(const lpmap_model_class *within) {
    return within->has_costs && within->costs != LPMAP_COSTS_DENSE;
}

lpmap_status check_class(const lpmap_model_class *within, lpmap_error *error) {
    if ((unsigned)within->graph > LPMAP_GRAPH_RANDOM ||
        (unsigned)within->costs > LPMAP_COSTS_SUBMODULAR)
        return FAIL(error, LPMAP_ERROR_INPUT, "the class names no known family");
    if (within->labels > LPMAP_MAX_CASE_LABELS)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu labels are past a case's limit of %zu",
                    within->labels, LPMAP_MAX_CASE_LABELS);
    if (within->labels > 0 && within->labels != class_labels(within))
        return FAIL(error, LPMAP_ERROR_INPUT, "Ising and spin glass models have 2 labels, not %zu",
                    within->labels);
    return LPMAP_OK;
}

bool class_may_be_loose(const lpmap_model_class *within) {
    const size_t labels = class_labels(within);
    if (labels == 1 || (within->has_graph && within->graph <= LPMAP_GRAPH_TREE))
        return false;
    if (!class_has_edge_rule(within) || within->costs == LPMAP_COSTS_SPIN_GLASS)
        return true;
    return labels != 2 && within->costs != LPMAP_COSTS_SUBMODULAR;
}

bool class_may_stall(const lpmap_model_class *within) {
    return class_may_be_loose(within) && class_labels(within) != 2;
}

unsigned class_twists(const lpmap_model_class *within) {
    const unsigned uneven = LPMAP_TWIST_ONE_LABEL | LPMAP_TWIST_UNEQUAL_LABELS;
    unsigned barred = class_labels(within) > 0 ? uneven | LPMAP_TWIST_VECTOR_WIDTHS : 0;
    if (class_has_edge_rule(within))
        barred |= uneven;
    if (within->has_costs || within->has_graph)
        barred |= LPMAP_TWIST_HIGHER_ORDER;
    if (within->has_graph && within->graph != LPMAP_GRAPH_RANDOM)
        barred |= LPMAP_TWIST_ISOLATED | LPMAP_TWIST_HIGH_DEGREE;
    return LPMAP_TWISTS_ALL & ~barred;
}

/* ---- Membership ---- */

static bool is_grid_of_width(const lpmap_model *model, size_t columns) {
    const size_t nodes = model->variable_count;
    if (nodes % columns != 0 || model->factor_count != 2 * nodes - nodes / columns - columns)
        return false;
    for (size_t f = 0; f < model->factor_count; f++) {
        const size_t from = factor_scope(model, f)[0], to = factor_scope(model, f)[1];
        if (to != from + columns && (to != from + 1 || to % columns == 0))
            return false;
    }
    return true;
}

static bool has_graph(const lpmap_model *model, lpmap_graph_family graph) {
    const size_t nodes = model->variable_count, edges = model->factor_count;
    switch (graph) {
    case LPMAP_GRAPH_CHAIN:
        return edges + 1 == nodes && model_is_chain(model);
    case LPMAP_GRAPH_TREE:
        return edges + 1 == nodes && model->forest;
    case LPMAP_GRAPH_GRID:
        for (size_t columns = 1; columns <= nodes; columns++)
            if (is_grid_of_width(model, columns))
                return true;
        return false;
    case LPMAP_GRAPH_COMPLETE:
        return 2 * edges == nodes * (nodes - 1);
    default:
        return true;
    }
}

/* The first row tells the coupling, and where a truncated cost levels off. */
static double cost_by_rule(lpmap_cost_family costs, const cost_table *table, double distance) {
    const double *first = table_row(table, 0);
    const double weight = first[table->columns > 1], most = first[table->columns - 1];
    if (costs == LPMAP_COSTS_SPIN_GLASS)
        return distance > 0 ? weight : -weight;
    if (costs == LPMAP_COSTS_TRUNCATED_QUADRATIC)
        distance *= distance;
    else if (costs != LPMAP_COSTS_TRUNCATED_LINEAR)
        distance = distance > 0;
    return weight >= 0 ? lesser(weight * distance, most) : NAN;
}

static bool follows_rule(lpmap_cost_family costs, const cost_table *table) {
    for (size_t a = 0; a < table->rows; a++)
        for (size_t b = 0; b < table->columns; b++) {
            const double wanted = cost_by_rule(costs, table, fabs((double)a - (double)b));
            if (!(fabs(table_row(table, a)[b] - wanted) <= 16 * ROUNDOFF * fabs(wanted)))
                return false;
        }
    return true;
}

static bool has_costs(const lpmap_model *model, lpmap_cost_family costs) {
    if (costs == LPMAP_COSTS_SUBMODULAR)
        return model->infeasible || model_is_submodular(model);
    for (size_t f = 0; f < model->factor_count; f++)
        if (!follows_rule(costs, factor_table(model, f)))
            return false;
    return true;
}

bool is_in_class(const lpmap_model_class *within, const lpmap_model *model) {
    const bool has_rule = class_has_edge_rule(within);
    const size_t labels = class_labels(within) > 0 ? class_labels(within) : model->max_labels;
    for (size_t i = 0; (has_rule || within->labels > 0) && i < model->variable_count; i++)
        if (label_count(model, i) != labels)
            return false;
    if ((within->has_graph || within->has_costs) && model->max_arity > 2)
        return false;
    return (!within->has_graph || has_graph(model, within->graph)) &&
           (!has_rule || has_costs(model, within->costs));
}
