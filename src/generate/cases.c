/* Small models with the traits that break solvers: the costs for a plan. */
#include "generate/cases.h"

#include "base/error.h"
#include "generate/classes.h"
#include "generate/families.h"
#include "model/builder.h"

#include <math.h>

enum { MOST_ENTRIES_OF_A_FACTOR = 33 * 33, SPECIAL_PERIOD = 23 };

/* The size of the unary costs that leave frustrated edges in charge. */
#define FAINT 0.125

typedef struct case_maker {
    case_plan plan;
    lpmap_builder *builder;
    double costs[LPMAP_MAX_CASE_LABELS * LPMAP_MAX_CASE_LABELS];
} case_maker;

static double draw_scale(case_plan *plan) {
    return plan->scales == SCALE_BY_TERM ? power_of_ten(plan, -6, 6) : plan->scale;
}

static lpmap_status add_twisted(case_maker *maker, size_t arity, const size_t *scope, size_t size,
                                lpmap_error *error) {
    case_plan *plan = &maker->plan;
    rng *random = &plan->random;
    const double scale = draw_scale(plan);
    const bool is_far = plan->scales == SCALE_OFFSETS && random_chance(random, 0.2);
    const double offset = is_far ? power_of_ten(plan, 3, 9) : 0;
    const double forbidden =
        has_twist(plan, LPMAP_TWIST_FORBIDDEN) ? 0.1 * (double)between(plan, 0, 3) : 0;
    const size_t outlier = plan->scales == SCALE_OUTLIERS ? random_below(random, 4 * size) : size;
    double *costs = maker->costs;
    for (size_t k = 0; k < size; k++) {
        double cost = has_twist(plan, LPMAP_TWIST_TIES) ? floor(2 * costs[k]) : costs[k];
        cost = (cost - (has_twist(plan, LPMAP_TWIST_NEGATIVE) ? 1 : 0)) * scale + offset;
        if (k == outlier)
            cost = power_of_ten(plan, 6, 12);
        costs[k] = size > 1 && random_chance(random, forbidden) ? INFINITY : cost;
    }
    return lpmap_builder_add_costs(maker->builder, arity, scope, costs, error);
}

/* With only those twists that keep the rule of the class. */
static lpmap_status add_by_rule(case_maker *maker, const size_t *scope, size_t size,
                                lpmap_error *error) {
    case_plan *plan = &maker->plan;
    const bool has_ties =
        has_twist(plan, LPMAP_TWIST_TIES) && plan->recipe.costs != LPMAP_COSTS_SUBMODULAR;
    const double scale = draw_scale(plan);
    for (size_t k = 0; k < size; k++)
        maker->costs[k] = scale * (has_ties ? trunc(2 * maker->costs[k]) : maker->costs[k]);
    return lpmap_builder_add_costs(maker->builder, 2, scope, maker->costs, error);
}

static void draw_uniform(case_maker *maker, size_t size, double most) {
    for (size_t k = 0; k < size; k++)
        maker->costs[k] = most * random_unit(&maker->plan.random);
}

static lpmap_status add_uniform(case_maker *maker, size_t arity, const size_t *scope, size_t size,
                                lpmap_error *error) {
    draw_uniform(maker, size, 1);
    return add_twisted(maker, arity, scope, size, error);
}

/* Edges that all attract are frustrated only by nodes that cannot agree: each likes two labels. */
static lpmap_status add_unary(case_maker *maker, size_t variable, lpmap_error *error) {
    case_plan *plan = &maker->plan;
    const size_t labels = plan->labels[variable];
    draw_uniform(maker, labels, plan->order->leans_loose ? FAINT : 1);
    if (plan->order->leans_loose && costs_are_shared(plan->recipe.costs) && labels > 2) {
        const size_t liked = between(plan, 0, labels - 1);
        const size_t other = (liked + between(plan, 1, labels - 1)) % labels;
        for (size_t a = 0; a < labels; a++)
            maker->costs[a] += a == liked || a == other ? 0 : 4 * plan->recipe.coupling;
    }
    return add_twisted(maker, 1, &variable, labels, error);
}

/* Each edge of a cycle wants equal labels, but for the one that closes it, which wants a shift. */
static void draw_cycle_edge(case_maker *maker, size_t rows, size_t columns, bool closes) {
    const size_t shared = min_size(rows, columns);
    const double strength = 1 + maker->plan.recipe.coupling * random_unit(&maker->plan.random);
    draw_uniform(maker, rows * columns, FAINT);
    for (size_t a = 0; a < rows; a++)
        for (size_t b = 0; b < columns; b++)
            maker->costs[a * columns + b] +=
                a < shared && b == (a + closes) % shared ? 0 : strength;
}

static lpmap_status add_edge(void *context, size_t from, size_t to, lpmap_error *error) {
    case_maker *maker = context;
    case_plan *plan = &maker->plan;
    const size_t scope[] = {plan->number[from], plan->number[to]};
    const size_t rows = plan->labels[scope[0]], columns = plan->labels[scope[1]];
    if (plan->order->cycle > 0)
        draw_cycle_edge(maker, rows, columns, to > from + 1);
    else
        draw_costs(&plan->recipe, &plan->random, rows, columns, maker->costs);
    return class_has_edge_rule(&plan->order->within)
               ? add_by_rule(maker, scope, rows * columns, error)
               : add_twisted(maker, 2, scope, rows * columns, error);
}

/* Over nodes that follow each other in the recipe's order, as many as a table has room for. */
static lpmap_status add_larger_factor(case_maker *maker, lpmap_error *error) {
    case_plan *plan = &maker->plan;
    const size_t joined = recipe_node_count(&plan->recipe), first = between(plan, 0, joined - 1);
    const size_t wanted = min_size(between(plan, 3, 4), joined);
    size_t scope[MAX_CASE_NODES], arity = 0, size = 1;
    for (size_t k = 0; k < joined && arity < wanted; k++) {
        const size_t variable = plan->number[(first + k) % joined];
        if (size * plan->labels[variable] <= MOST_ENTRIES_OF_A_FACTOR) {
            size *= plan->labels[variable];
            scope[arity++] = variable;
        }
    }
    return add_uniform(maker, arity, scope, size, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    case_maker *maker = context;
    case_plan *plan = &maker->plan;
    const size_t joined = recipe_node_count(&plan->recipe);
    maker->builder = builder;
    for (size_t i = 0; i < plan->nodes; i++) {
        TRY(lpmap_builder_add_variables(builder, 1, plan->labels[i], error));
        TRY(add_unary(maker, i, error));
    }
    TRY(visit_edges(&plan->recipe, &plan->random, add_edge, maker, error));
    if (plan->order->cycle > 0)
        TRY(add_edge(maker, 0, joined - 1, error));
    for (size_t k = 1; has_twist(plan, LPMAP_TWIST_HIGH_DEGREE) && k < joined; k++)
        TRY(add_edge(maker, 0, k, error));
    for (size_t k = has_twist(plan, LPMAP_TWIST_HIGHER_ORDER) ? between(plan, 1, 2) : 0; k > 0; k--)
        TRY(add_larger_factor(maker, error));
    return random_chance(&plan->random, 0.1) ? add_uniform(maker, 0, NULL, 1, error) : LPMAP_OK;
}

static lpmap_status make_hamiltonian(case_plan *plan, lpmap_model **model, lpmap_error *error) {
    lpmap_edge edges[MAX_CASE_NODES];
    lpmap_graph graph = {.vertex_count = between(plan, 4, 5), .edges = edges};
    for (size_t to = 1; to < graph.vertex_count; to++)
        for (size_t from = 0; from < to; from++)
            if (random_chance(&plan->random, 0.7))
                edges[graph.edge_count++] = (lpmap_edge){from, to};
    return lpmap_generate_hamiltonian(&graph, model, error);
}

static lpmap_status make_special(case_plan *plan, lpmap_model **model, lpmap_error *error) {
    if (plan->order->turn / SPECIAL_PERIOD % 2 == 1)
        plan->twists = plan->order->allowed & LPMAP_TWIST_FORBIDDEN;
    return plan->twists ? make_hamiltonian(plan, model, error)
                        : lpmap_generate_frustrated_cycle(between(plan, 3, 8), model, error);
}

static bool is_special_turn(size_t turn) {
    return turn % SPECIAL_PERIOD == SPECIAL_PERIOD - 1;
}

bool is_reserved_turn(size_t turn) {
    return is_special_turn(turn) ||
           1U << turn % (LPMAP_TWIST_COUNT + 1) == LPMAP_TWIST_VECTOR_WIDTHS;
}

lpmap_status draw_case(const case_order *order, lpmap_model **model, unsigned *used,
                       lpmap_error *error) {
    const lpmap_model_class *within = &order->within;
    const uint64_t first = scramble(scramble(order->seed) + order->index);
    case_maker maker;
    maker.plan = (case_plan){.order = order,
                             .random = {order->attempt ? scramble(first + order->attempt) : first}};
    lpmap_status status;
    if (is_special_turn(order->turn) && !order->leans_loose && !within->has_graph &&
        !within->has_costs && within->labels == 0) {
        status = make_special(&maker.plan, model, error);
    } else {
        plan_case(&maker.plan);
        status = build_model(fill, &maker, model, error);
    }
    if (used)
        *used = maker.plan.twists;
    return status;
}

lpmap_status lpmap_generate_case(uint64_t seed, size_t index, unsigned allowed, lpmap_model **model,
                                 unsigned *used, lpmap_error *error) {
    const case_order order = {.seed = seed, .index = index, .turn = index, .allowed = allowed};
    return draw_case(&order, model, used, error);
}
