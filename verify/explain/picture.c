/* The picture of a model: its labeling, its fractional variables, and where the slack sits. */
#include <lpmap/image.h>

#include "model/model.h"
#include "model/regions.h"
#include "verify/explain/data.h"
#include "verify/explain/layout.h"

#include <math.h>

/* The most that a drawn graph has. */
enum { MOST_GRID_SIDE = 20, MOST_WEIGHTS = 4, MOST_REGIONS = 24 };

enum { MOST_CELLS_A_SIDE = 160 };

typedef struct grid {
    size_t rows, columns;
} grid;

/* Steps over a variable's weights in mu, and returns how many it has. */
static size_t take_weights(const lpmap_explanation *whole, size_t variable, size_t *next) {
    const size_t first = *next;
    while (*next < whole->mu_count && whole->mu[*next].term == variable)
        ++*next;
    return *next - first;
}

static json_t *slack_of(const lpmap_account *best, size_t term) {
    return data_number(best->slack ? best->slack[term] : 0);
}

static json_t *node_data(const lpmap_explanation *whole, size_t i, size_t *next_weight) {
    const lpmap_model *model = whole->model;
    const size_t *labeling = whole->best.labeling;
    const size_t first = *next_weight, support = take_weights(whole, i, next_weight);
    json_t *mu = json_array();
    for (size_t k = first; support > 1 && k < first + min_size(support, MOST_WEIGHTS); k++)
        mu = json_with_item(
            mu, json_pack("[oo]", json_size(whole->mu[k].entry), data_number(whole->mu[k].weight)));
    return JSON_OBJECT(
        {"name", data_name(lpmap_variable_name(model, i), i)},
        {"label", labeling ? json_size(labeling[i]) : json_null()},
        {"labelName",
         labeling ? data_name(lpmap_label_name(model, i, labeling[i]), labeling[i]) : json_null()},
        {"support", json_size(support)}, {"mu", mu}, {"slack", slack_of(&whole->best, i)});
}

static json_t *placed(json_t *object, point at) {
    return json_with_key(object, "at",
                         json_pack("[ff]", round(1e4 * at.x) / 1e4, round(1e4 * at.y) / 1e4));
}

static json_t *graph_data(const lpmap_explanation *whole, grid shape) {
    const lpmap_model *model = whole->model;
    pool memory = {0};
    const point *points = lay_out(model, &memory);
    json_t *nodes = points ? json_array() : NULL, *factors = json_array();
    for (size_t i = 0, next_weight = 0; points && i < model->variable_count; i++)
        nodes = json_with_item(nodes, placed(node_data(whole, i, &next_weight), points[i]));
    for (size_t f = 0; points && f < model->factor_count; f++) {
        json_t *factor =
            JSON_OBJECT({"scope", json_sizes(factor_scope(model, f), factor_arity(model, f))},
                        {"slack", slack_of(&whole->best, factor_term(model, f))});
        factors = json_with_item(factors, placed(factor, points[factor_term(model, f)]));
    }
    pool_free(&memory);
    return JSON_OBJECT({"kind", json_text("graph")}, {"columns", json_size(shape.columns)},
                       {"nodes", nodes}, {"factors", factors});
}

static json_t *region_data(const lpmap_relaxation *links, size_t index) {
    const region *own = &links->regions[index];
    json_t *scopes = json_array();
    if (!own->part_name)
        scopes = json_with_item(scopes, json_sizes(own->over.variables, own->over.arity));
    FOR_EACH_LINK_DOWN (link, own)
        if (own->part_name)
            scopes = json_with_item(scopes, json_sizes(links->regions[link->term].over.variables,
                                                       links->regions[link->term].over.arity));
    return JSON_OBJECT({"name", data_text(name_region(links, index).text, SIZE_MAX)},
                       {"isPart", json_boolean(own->part_name)}, {"scopes", scopes});
}

json_t *relaxation_data(const lpmap_model *model, const lpmap_own_lp *own) {
    if (!own->links || own->clusters + own->parts == 0)
        return json_null();
    json_t *regions = json_array();
    for (size_t k = term_count(model);
         model->link_count <= MOST_DRAWN_LINKS && k < own->links->region_count &&
         k < term_count(model) + MOST_REGIONS;
         k++)
        regions = json_with_item(regions, region_data(own->links, k));
    return JSON_OBJECT({"clusters", json_size(own->clusters)}, {"parts", json_size(own->parts)},
                       {"lp", data_number(own->lp.optimum)}, {"regions", regions});
}

/* A square block of variables. */
typedef struct cell {
    double label; /* of the first */
    double fractional, slack;
} cell;

/* A factor's slack is shared among its variables, so the cells sum to the gap. */
static double slack_around(const lpmap_model *model, const double *slack, size_t variable) {
    double total = slack[variable];
    FOR_EACH_LINK (link, model, variable)
        total +=
            slack[factor_term(model, link->factor)] / (double)factor_arity(model, link->factor);
    return total;
}

static void fill_cells(const lpmap_explanation *whole, size_t columns, size_t block, cell *cells) {
    const lpmap_account *best = &whole->best;
    const size_t across = (columns + block - 1) / block;
    for (size_t i = 0, next_weight = 0; i < whole->model->variable_count; i++) {
        const size_t row = i / columns, column = i % columns;
        cell *place = &cells[row / block * across + column / block];
        if (best->labeling && row % block == 0 && column % block == 0)
            place->label = (double)best->labeling[i];
        place->fractional += take_weights(whole, i, &next_weight) > 1;
        place->slack += best->slack ? slack_around(whole->model, best->slack, i) : 0;
    }
}

static json_t *map_data(const lpmap_explanation *whole, grid shape) {
    const size_t count = whole->model->variable_count;
    const bool is_grid = shape.rows > 1;
    if (!is_grid) {
        shape.columns = max_size(1, (size_t)ceil(sqrt((double)count)));
        shape.rows = (count + shape.columns - 1) / shape.columns;
    }
    const size_t block = 1 + (max_size(shape.rows, shape.columns) - 1) / MOST_CELLS_A_SIDE;
    const size_t across = (shape.columns + block - 1) / block;
    const size_t size = across * ((shape.rows + block - 1) / block);
    pool memory = {0};
    cell *cells = pool_allocate(&memory, size, sizeof *cells);
    if (!cells)
        return NULL;
    for (size_t k = 0; k < size; k++)
        cells[k].label = NAN;
    fill_cells(whole, shape.columns, block, cells);
    json_t *list = json_array();
    for (size_t k = 0; k < size; k++)
        list = json_with_item(list, json_pack("[ooo]", data_number(cells[k].label),
                                              json_size((size_t)cells[k].fractional),
                                              data_number(cells[k].slack)));
    pool_free(&memory);
    return JSON_OBJECT({"kind", json_text("map")}, {"isGrid", json_boolean(is_grid)},
                       {"rows", json_size(shape.rows)}, {"columns", json_size(shape.columns)},
                       {"block", json_size(block)}, {"across", json_size(across)}, {"cells", list});
}

json_t *picture_data(const lpmap_explanation *whole) {
    const lpmap_model *model = whole->model;
    grid shape = {0, 0};
    lpmap_grid_shape(model, &shape.rows, &shape.columns, NULL);
    const bool is_large_grid =
        shape.rows > 1 && max_size(shape.rows, shape.columns) > MOST_GRID_SIDE;
    return is_large_grid || model->variable_count > MOST_DRAWN_NODES ||
                   model->link_count > MOST_DRAWN_LINKS
               ? map_data(whole, shape)
               : graph_data(whole, shape);
}
