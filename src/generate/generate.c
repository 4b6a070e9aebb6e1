/* Turns a recipe into a model. */
#include "base/error.h"
#include "generate/families.h"
#include "model/builder.h"

#include <math.h>
#include <stdlib.h>

/* Pairs that a random graph may try, and entries that a model may draw. */
#define MAX_DRAWS 1e9

typedef struct generator {
    lpmap_recipe recipe;
    lpmap_builder *builder;
    rng random;
    double *costs; /* room for one table */
    size_t shared_table;
} generator;

lpmap_recipe lpmap_recipe_defaults(void) {
    return (lpmap_recipe){.graph = LPMAP_GRAPH_GRID,
                          .costs = LPMAP_COSTS_DENSE,
                          .nodes = 10,
                          .rows = 4,
                          .columns = 4,
                          .density = 0.3,
                          .coupling = 1,
                          .truncation = 2,
                          .seed = 1};
}

static lpmap_status check_values(const lpmap_recipe *recipe, lpmap_error *error) {
    if (recipe->graph > LPMAP_GRAPH_RANDOM || recipe->costs > LPMAP_COSTS_SUBMODULAR)
        return FAIL(error, LPMAP_ERROR_INPUT, "the recipe names no known family");
    if (costs_are_binary(recipe->costs) && recipe->labels != 2)
        return FAIL(error, LPMAP_ERROR_INPUT, "Ising and spin glass models have 2 labels, not %zu",
                    recipe->labels);
    if (!(recipe->density >= 0 && recipe->density <= 1))
        return FAIL(error, LPMAP_ERROR_INPUT, "the density must be from 0 to 1, not %g",
                    recipe->density);
    if (!isfinite(recipe->coupling) || !(recipe->truncation >= 0))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "the coupling must be finite, and the truncation at least 0");
    if (recipe->coupling < 0 &&
        (recipe->costs == LPMAP_COSTS_SUBMODULAR || recipe->costs == LPMAP_COSTS_ISING))
        return FAIL(error, LPMAP_ERROR_INPUT, "these costs need a coupling of at least 0, not %g",
                    recipe->coupling);
    return LPMAP_OK;
}

static lpmap_status check_limit(const char *what, double count, double limit, lpmap_error *error) {
    if (count > limit)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%.15g %s are past the limit of %.15g", count, what,
                    limit);
    return LPMAP_OK;
}

static lpmap_status check_size(const lpmap_recipe *recipe, lpmap_error *error) {
    const bool grid = recipe->graph == LPMAP_GRAPH_GRID;
    const double nodes =
        grid ? (double)recipe->rows * (double)recipe->columns : (double)recipe->nodes;
    const double pairs = recipe->graph >= LPMAP_GRAPH_COMPLETE ? nodes * (nodes - 1) / 2
                         : grid ? 2 * nodes - (double)recipe->rows - (double)recipe->columns
                                : nodes - 1;
    const double edges = recipe->graph == LPMAP_GRAPH_RANDOM ? pairs * recipe->density : pairs;
    const double entries = (double)recipe->labels * (double)recipe->labels;
    if (nodes == 0)
        return FAIL(error, LPMAP_ERROR_INPUT, "a model needs at least one node");
    TRY(check_limit("variables", nodes, (double)LPMAP_MAX_VARIABLES, error));
    TRY(check_limit("labels in all", nodes * (double)recipe->labels, (double)LPMAP_MAX_TOTAL_LABELS,
                    error));
    TRY(check_limit("pairs of nodes", pairs, MAX_DRAWS, error));
    TRY(check_limit("edges", edges, (double)LPMAP_MAX_FACTORS, error));
    TRY(check_limit("entries of one table", entries, (double)LPMAP_MAX_TABLE, error));
    return costs_are_shared(recipe->costs)
               ? LPMAP_OK
               : check_limit("entries of all distinct tables", edges * entries,
                             (double)LPMAP_MAX_STORED, error);
}

static lpmap_status add_edge(void *context, size_t from, size_t to, lpmap_error *error) {
    generator *maker = context;
    const size_t scope[] = {from, to}, labels = maker->recipe.labels;
    if (costs_are_shared(maker->recipe.costs))
        return lpmap_builder_add_factor(maker->builder, scope, maker->shared_table, error);
    draw_costs(&maker->recipe, &maker->random, labels, labels, maker->costs);
    return lpmap_builder_add_costs(maker->builder, 2, scope, maker->costs, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    generator *maker = context;
    const size_t nodes = recipe_node_count(&maker->recipe), labels = maker->recipe.labels;
    maker->builder = builder;
    TRY(lpmap_builder_add_variables(builder, nodes, labels, error));
    for (size_t i = 0; i < nodes; i++) {
        for (size_t a = 0; a < labels; a++)
            maker->costs[a] = random_unit(&maker->random);
        TRY(lpmap_builder_add_costs(builder, 1, &i, maker->costs, error));
    }
    if (costs_are_shared(maker->recipe.costs)) {
        draw_costs(&maker->recipe, &maker->random, labels, labels, maker->costs);
        TRY(lpmap_builder_add_table(builder, 2, (size_t[]){labels, labels}, maker->costs,
                                    &maker->shared_table, error));
    }
    return visit_edges(&maker->recipe, &maker->random, add_edge, maker, error);
}

lpmap_status lpmap_generate(const lpmap_recipe *recipe, lpmap_model **model, lpmap_error *error) {
    generator maker = {.recipe = *recipe, .random = {scramble(recipe->seed)}};
    *model = NULL;
    if (recipe->labels == 0)
        maker.recipe.labels = costs_are_binary(recipe->costs) ? 2 : 3;
    TRY(check_values(&maker.recipe, error));
    TRY(check_size(&maker.recipe, error));
    maker.costs = allocate(maker.recipe.labels * maker.recipe.labels, sizeof *maker.costs);
    if (!maker.costs)
        return FAIL_MEMORY(error);
    const lpmap_status status = build_model(fill, &maker, model, error);
    free(maker.costs);
    return status;
}
