#include "generate/families.h"

#include "base/error.h"

size_t recipe_node_count(const lpmap_recipe *recipe) {
    return recipe->graph == LPMAP_GRAPH_GRID ? recipe->rows * recipe->columns : recipe->nodes;
}

lpmap_status visit_edges(const lpmap_recipe *recipe, rng *random, edge_visitor *visit,
                         void *context, lpmap_error *error) {
    for (size_t node = 1; node < recipe_node_count(recipe); node++) {
        switch (recipe->graph) {
        case LPMAP_GRAPH_CHAIN:
            TRY(visit(context, node - 1, node, error));
            break;
        case LPMAP_GRAPH_TREE:
            TRY(visit(context, random_below(random, node), node, error));
            break;
        case LPMAP_GRAPH_GRID:
            if (node >= recipe->columns)
                TRY(visit(context, node - recipe->columns, node, error));
            if (node % recipe->columns > 0)
                TRY(visit(context, node - 1, node, error));
            break;
        case LPMAP_GRAPH_COMPLETE:
        case LPMAP_GRAPH_RANDOM:
            for (size_t earlier = 0; earlier < node; earlier++)
                if (recipe->graph == LPMAP_GRAPH_COMPLETE || random_chance(random, recipe->density))
                    TRY(visit(context, earlier, node, error));
            break;
        }
    }
    return LPMAP_OK;
}
