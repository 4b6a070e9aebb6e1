/* Small models with the traits that break solvers. */
#include "base/error.h"
#include "generate/families.h"
#include "model/builder.h"

#include <math.h>

enum { MAX_NODES = 16, MAX_ENTRIES = 33 * 33, SPECIAL_PERIOD = 23 };

typedef enum scaling {
    SCALE_NONE,
    SCALE_ALL,      /* every cost is tiny, or every cost is large */
    SCALE_BY_TERM,  /* each table has a scale of its own */
    SCALE_OUTLIERS, /* a few entries are huge */
    SCALE_OFFSETS,  /* a few tables are far from zero */
    SCALING_COUNT
} scaling;

typedef struct case_plan {
    rng random;
    lpmap_recipe recipe;
    unsigned twists;
    scaling scales;
    double scale;
    size_t nodes;             /* with the isolated one, which comes last in the recipe's order */
    size_t number[MAX_NODES]; /* the variable that each of the recipe's nodes becomes */
    size_t labels[MAX_NODES]; /* by variable */
    lpmap_builder *builder;
    double costs[MAX_ENTRIES];
} case_plan;

static bool has(const case_plan *plan, lpmap_twist twist) {
    return (plan->twists & twist) != 0;
}

static size_t between(case_plan *plan, size_t least, size_t most) {
    return least + random_below(&plan->random, most - least + 1);
}

static double power_of_ten(case_plan *plan, int least, int most) {
    double power = 1;
    const int exponent = least + (int)between(plan, 0, (size_t)(most - least));
    for (int k = 0; k < exponent || k < -exponent; k++)
        power *= 10;
    return exponent < 0 ? 1 / power : power;
}

/* One twist by turn, with a turn for none, and each of the others now and then. */
static void choose_twists(case_plan *plan, size_t index, unsigned allowed) {
    plan->twists = 1U << index % (LPMAP_TWIST_COUNT + 1);
    for (unsigned k = 0; k < LPMAP_TWIST_COUNT; k++)
        if (random_chance(&plan->random, 1U << k == LPMAP_TWIST_VECTOR_WIDTHS ? 0.02 : 0.12))
            plan->twists |= 1U << k;
    plan->twists &= allowed & LPMAP_TWISTS_ALL;
    if (has(plan, LPMAP_TWIST_MIXED_SCALES))
        plan->scales = (scaling)between(plan, SCALE_ALL, SCALING_COUNT - 1);
    if (plan->scales == SCALE_ALL)
        plan->scale = power_of_ten(plan, -9, 9);
}

static void choose_recipe(case_plan *plan, size_t index) {
    lpmap_recipe *recipe = &plan->recipe;
    const bool wide = has(plan, LPMAP_TWIST_VECTOR_WIDTHS);
    *recipe = lpmap_recipe_defaults();
    recipe->graph = (lpmap_graph_family)(index % (LPMAP_GRAPH_RANDOM + 1));
    recipe->costs = (lpmap_cost_family)(index % (LPMAP_COSTS_SUBMODULAR + 1));
    if (random_chance(&plan->random, 0.3)) /* only dense tables show a transposition */
        recipe->costs = LPMAP_COSTS_DENSE;
    recipe->coupling = 0.5 * (double)between(plan, 1, 6);
    recipe->truncation = (double)between(plan, 1, 4);
    recipe->density = wide ? 1 : 0.5;
    recipe->nodes = wide ? between(plan, 2, 3) : between(plan, 3, 7);
    recipe->rows = wide ? 1 : between(plan, 2, 3);
    recipe->columns = between(plan, 2, 3);
    if (has(plan, LPMAP_TWIST_HIGH_DEGREE)) {
        recipe->nodes = between(plan, 5, wide ? 5 : recipe->graph >= LPMAP_GRAPH_COMPLETE ? 7 : 13);
        recipe->rows = 2;
        recipe->columns = 3;
    }
    plan->nodes = recipe_node_count(recipe) + has(plan, LPMAP_TWIST_ISOLATED);
}

static void choose_labels(case_plan *plan, size_t index) {
    static const size_t around_widths[] = {9, 33, 7, 17, 8, 15, 32, 31, 16, 5};
    const bool binary =
        plan->recipe.costs == LPMAP_COSTS_ISING || plan->recipe.costs == LPMAP_COSTS_SPIN_GLASS;
    const size_t most = plan->nodes > 7 ? 3 : 4;
    const size_t common = binary ? 2 : between(plan, 2, most);
    for (size_t i = 0; i < plan->nodes; i++)
        plan->labels[i] =
            has(plan, LPMAP_TWIST_UNEQUAL_LABELS) ? 2 + (i + common) % (most - 1) : common;
    if (has(plan, LPMAP_TWIST_VECTOR_WIDTHS)) {
        const size_t round = index / (LPMAP_TWIST_COUNT + 1); /* the counts take turns too */
        plan->labels[0] = plan->labels[1] = around_widths[round % 10];
        if (has(plan, LPMAP_TWIST_UNEQUAL_LABELS) || random_chance(&plan->random, 0.3))
            plan->labels[1] = around_widths[between(plan, 0, 9)];
    }
    if (has(plan, LPMAP_TWIST_ONE_LABEL))
        plan->labels[between(plan, has(plan, LPMAP_TWIST_VECTOR_WIDTHS), plan->nodes - 1)] = 1;
}

/* Half of the cases keep the recipe's order, in which a chain is a chain. */
static void choose_numbering(case_plan *plan) {
    const bool shuffled = random_chance(&plan->random, 0.5);
    for (size_t node = 0; node < plan->nodes; node++) {
        const size_t other = shuffled ? between(plan, 0, node) : node;
        plan->number[node] = plan->number[other];
        plan->number[other] = node;
    }
}

static lpmap_status add_twisted(case_plan *plan, size_t arity, const size_t *scope, size_t size,
                                lpmap_error *error) {
    rng *random = &plan->random;
    const double scale = plan->scales == SCALE_BY_TERM ? power_of_ten(plan, -6, 6) : plan->scale;
    const bool is_far = plan->scales == SCALE_OFFSETS && random_chance(random, 0.2);
    const double offset = is_far ? power_of_ten(plan, 3, 9) : 0;
    const double forbidden =
        has(plan, LPMAP_TWIST_FORBIDDEN) ? 0.1 * (double)between(plan, 0, 3) : 0;
    const size_t outlier = plan->scales == SCALE_OUTLIERS ? random_below(random, 4 * size) : size;
    for (size_t k = 0; k < size; k++) {
        double cost = has(plan, LPMAP_TWIST_TIES) ? floor(2 * plan->costs[k]) : plan->costs[k];
        cost = (cost - (has(plan, LPMAP_TWIST_NEGATIVE) ? 1 : 0)) * scale + offset;
        if (k == outlier)
            cost = power_of_ten(plan, 6, 12);
        plan->costs[k] = size > 1 && random_chance(random, forbidden) ? INFINITY : cost;
    }
    return lpmap_builder_add_costs(plan->builder, arity, scope, plan->costs, error);
}

static lpmap_status add_uniform(case_plan *plan, size_t arity, const size_t *scope, size_t size,
                                lpmap_error *error) {
    for (size_t k = 0; k < size; k++)
        plan->costs[k] = random_unit(&plan->random);
    return add_twisted(plan, arity, scope, size, error);
}

static lpmap_status add_edge(void *context, size_t from, size_t to, lpmap_error *error) {
    case_plan *plan = context;
    const size_t scope[] = {plan->number[from], plan->number[to]};
    const size_t rows = plan->labels[scope[0]], columns = plan->labels[scope[1]];
    draw_costs(&plan->recipe, &plan->random, rows, columns, plan->costs);
    return add_twisted(plan, 2, scope, rows * columns, error);
}

/* Over nodes that follow each other in the recipe's order, as many as a table has room for. */
static lpmap_status add_larger_factor(case_plan *plan, lpmap_error *error) {
    const size_t joined = recipe_node_count(&plan->recipe), first = between(plan, 0, joined - 1);
    const size_t wanted = min_size(between(plan, 3, 4), joined);
    size_t scope[MAX_NODES], arity = 0, size = 1;
    for (size_t k = 0; k < joined && arity < wanted; k++) {
        const size_t variable = plan->number[(first + k) % joined];
        if (size * plan->labels[variable] <= MAX_ENTRIES) {
            size *= plan->labels[variable];
            scope[arity++] = variable;
        }
    }
    return add_uniform(plan, arity, scope, size, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    case_plan *plan = context;
    plan->builder = builder;
    for (size_t i = 0; i < plan->nodes; i++) {
        TRY(lpmap_builder_add_variables(builder, 1, plan->labels[i], error));
        TRY(add_uniform(plan, 1, &i, plan->labels[i], error));
    }
    TRY(visit_edges(&plan->recipe, &plan->random, add_edge, plan, error));
    for (size_t k = 1; has(plan, LPMAP_TWIST_HIGH_DEGREE) && k < recipe_node_count(&plan->recipe);
         k++)
        TRY(add_edge(plan, 0, k, error));
    for (size_t k = has(plan, LPMAP_TWIST_HIGHER_ORDER) ? between(plan, 1, 2) : 0; k > 0; k--)
        TRY(add_larger_factor(plan, error));
    return random_chance(&plan->random, 0.1) ? add_uniform(plan, 0, NULL, 1, error) : LPMAP_OK;
}

static lpmap_status make_hamiltonian(case_plan *plan, lpmap_model **model, lpmap_error *error) {
    lpmap_edge edges[MAX_NODES];
    lpmap_graph graph = {.vertex_count = between(plan, 4, 5), .edges = edges};
    for (size_t to = 1; to < graph.vertex_count; to++)
        for (size_t from = 0; from < to; from++)
            if (random_chance(&plan->random, 0.7))
                edges[graph.edge_count++] = (lpmap_edge){from, to};
    return lpmap_generate_hamiltonian(&graph, model, error);
}

lpmap_status lpmap_generate_case(uint64_t seed, size_t index, unsigned allowed, lpmap_model **model,
                                 unsigned *used, lpmap_error *error) {
    case_plan plan = {.random = {scramble(scramble(seed) + index)}, .scale = 1};
    const bool is_special = index % SPECIAL_PERIOD == SPECIAL_PERIOD - 1;
    if (!is_special)
        choose_twists(&plan, index, allowed);
    else if (index / SPECIAL_PERIOD % 2 == 1)
        plan.twists = allowed & LPMAP_TWIST_FORBIDDEN;
    if (used)
        *used = plan.twists;
    if (is_special)
        return plan.twists ? make_hamiltonian(&plan, model, error)
                           : lpmap_generate_frustrated_cycle(between(&plan, 3, 8), model, error);
    choose_recipe(&plan, index);
    choose_labels(&plan, index);
    choose_numbering(&plan);
    return build_model(fill, &plan, model, error);
}
