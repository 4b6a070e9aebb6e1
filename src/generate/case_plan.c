#include "generate/case_plan.h"

#include "generate/classes.h"
#include "generate/families.h"

#define MOST_LABELINGS 3e5 /* so that enumeration finds MAP at once */

double power_of_ten(case_plan *plan, int least, int most) {
    double power = 1;
    const int exponent = least + (int)between(plan, 0, (size_t)(most - least));
    for (int k = 0; k < exponent || k < -exponent; k++)
        power *= 10;
    return exponent < 0 ? 1 / power : power;
}

/* One twist by turn, with a turn for none, and each of the others now and then. */
static void choose_twists(case_plan *plan) {
    const case_order *order = plan->order;
    plan->twists = 1U << order->turn % (LPMAP_TWIST_COUNT + 1);
    for (unsigned k = 0; k < LPMAP_TWIST_COUNT; k++)
        if (random_chance(&plan->random, 1U << k == LPMAP_TWIST_VECTOR_WIDTHS ? 0.02 : 0.12))
            plan->twists |= 1U << k;
    plan->twists &= order->allowed & class_twists(&order->within);
    if (order->cycle > 0)
        plan->twists &= ~(unsigned)(LPMAP_TWIST_ONE_LABEL | LPMAP_TWIST_HIGH_DEGREE |
                                    LPMAP_TWIST_VECTOR_WIDTHS | LPMAP_TWIST_HIGHER_ORDER);
    if (has_twist(plan, LPMAP_TWIST_VECTOR_WIDTHS) && class_has_edge_rule(&order->within))
        plan->twists &= ~(unsigned)(LPMAP_TWIST_HIGH_DEGREE | LPMAP_TWIST_ISOLATED);
    plan->scale = 1;
    if (has_twist(plan, LPMAP_TWIST_MIXED_SCALES))
        plan->scales = (scaling)between(plan, SCALE_ALL, SCALING_COUNT - 1);
    if (plan->scales == SCALE_ALL)
        plan->scale = power_of_ten(plan, -9, 9);
}

static void choose_families(case_plan *plan) {
    static const lpmap_cost_family frustrating[] = {LPMAP_COSTS_DENSE,
                                                    LPMAP_COSTS_POTTS,
                                                    LPMAP_COSTS_SPIN_GLASS,
                                                    LPMAP_COSTS_DENSE,
                                                    LPMAP_COSTS_SPIN_GLASS,
                                                    LPMAP_COSTS_TRUNCATED_LINEAR,
                                                    LPMAP_COSTS_TRUNCATED_QUADRATIC};
    const case_order *order = plan->order;
    lpmap_recipe *recipe = &plan->recipe;
    const size_t costs_turn = order->turn % (LPMAP_COSTS_SUBMODULAR + 1);
    const size_t first_graph = order->leans_loose ? LPMAP_GRAPH_GRID : LPMAP_GRAPH_CHAIN;
    recipe->graph =
        (lpmap_graph_family)(first_graph + order->turn % (LPMAP_GRAPH_RANDOM + 1 - first_graph));
    recipe->costs = order->leans_loose ? frustrating[costs_turn] : (lpmap_cost_family)costs_turn;
    /* Only dense tables show a transposition. */
    if (random_chance(&plan->random, 0.3) || order->cycle > 0 ||
        (costs_are_binary(recipe->costs) && order->within.labels > 2))
        recipe->costs = LPMAP_COSTS_DENSE;
    if (order->within.has_graph)
        recipe->graph = order->within.graph;
    if (order->within.has_costs)
        recipe->costs = order->within.costs;
}

static double labeling_count(size_t labels, size_t nodes) {
    double count = 1;
    while (nodes-- > 0)
        count *= (double)labels;
    return count;
}

/* With many labels there are few nodes, though enough for a cycle. */
static void fit_size_to_labels(lpmap_recipe *recipe, size_t labels) {
    while (recipe->nodes > 3 && labeling_count(labels, recipe->nodes) > MOST_LABELINGS)
        recipe->nodes--;
    if (labeling_count(labels, recipe->rows * recipe->columns) > MOST_LABELINGS)
        recipe->rows = 2;
    if (labeling_count(labels, recipe->rows * recipe->columns) > MOST_LABELINGS)
        recipe->columns = 2;
}

static void choose_size(case_plan *plan) {
    lpmap_recipe *recipe = &plan->recipe;
    const bool wide = has_twist(plan, LPMAP_TWIST_VECTOR_WIDTHS);
    recipe->coupling = 0.5 * (double)between(plan, 1, 6);
    recipe->truncation = (double)between(plan, 1, 4);
    recipe->density = wide ? 1 : 0.5;
    recipe->nodes = wide ? between(plan, 2, 3) : between(plan, 3, 7);
    recipe->rows = wide ? 1 : between(plan, 2, 3);
    recipe->columns = between(plan, 2, 3);
    if (has_twist(plan, LPMAP_TWIST_HIGH_DEGREE)) {
        recipe->nodes = between(plan, 5, wide ? 5 : recipe->graph >= LPMAP_GRAPH_COMPLETE ? 7 : 13);
        recipe->rows = 2;
        recipe->columns = 3;
    }
    if (plan->order->cycle > 0) { /* a chain, which one more edge closes */
        recipe->graph = LPMAP_GRAPH_CHAIN;
        recipe->nodes = plan->order->cycle;
    }
    if (plan->order->within.labels > 4)
        fit_size_to_labels(recipe, plan->order->within.labels);
    plan->nodes = recipe_node_count(recipe) + has_twist(plan, LPMAP_TWIST_ISOLATED);
}

static void widen_labels(case_plan *plan) {
    static const size_t around_widths[] = {9, 33, 7, 17, 8, 15, 32, 31, 16, 5};
    const size_t round = plan->order->turn / (LPMAP_TWIST_COUNT + 1); /* they take turns too */
    const bool are_equal = class_has_edge_rule(&plan->order->within);
    for (size_t i = 0; i < (are_equal ? plan->nodes : 2); i++)
        plan->labels[i] = around_widths[round % 10];
    if (!are_equal &&
        (has_twist(plan, LPMAP_TWIST_UNEQUAL_LABELS) || random_chance(&plan->random, 0.3)))
        plan->labels[1] = around_widths[between(plan, 0, 9)];
}

static void choose_labels(case_plan *plan) {
    const bool wide = has_twist(plan, LPMAP_TWIST_VECTOR_WIDTHS);
    const size_t most = plan->nodes > 7 ? 3 : 4;
    /* With two labels, attractive costs are submodular. */
    const size_t least = plan->order->leans_loose && costs_are_shared(plan->recipe.costs) ? 3 : 2;
    size_t common = costs_are_binary(plan->recipe.costs) ? 2 : between(plan, least, most);
    if (plan->order->within.labels > 0)
        common = plan->order->within.labels;
    for (size_t i = 0; i < plan->nodes; i++)
        plan->labels[i] =
            has_twist(plan, LPMAP_TWIST_UNEQUAL_LABELS) ? 2 + (i + common) % (most - 1) : common;
    if (wide)
        widen_labels(plan);
    if (has_twist(plan, LPMAP_TWIST_ONE_LABEL))
        plan->labels[between(plan, wide, plan->nodes - 1)] = 1;
}

/* Half of the cases keep the recipe's order, in which a chain is a chain. */
static void choose_numbering(case_plan *plan) {
    const bool shuffled = random_chance(&plan->random, 0.5) && !plan->order->within.has_graph;
    for (size_t node = 0; node < plan->nodes; node++) {
        const size_t other = shuffled ? between(plan, 0, node) : node;
        plan->number[node] = plan->number[other];
        plan->number[other] = node;
    }
}

void plan_case(case_plan *plan) {
    plan->recipe = lpmap_recipe_defaults();
    choose_twists(plan);
    choose_families(plan);
    choose_size(plan);
    choose_labels(plan);
    choose_numbering(plan);
}
