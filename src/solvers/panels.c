#include "solvers/panels.h"

/* Of one column of the grid. */
typedef struct column_place {
    const panel *cells;
    size_t lane, column;
} column_place;

/* A node's numbers in one array of a panel: the first is at `index`, and the rest a vector apart.
 */
typedef struct strand {
    void *array;
    size_t index;
} strand;

static void put(const paneled_grid *grid, strand at, size_t k, double cost) {
    const size_t index = at.index + k * grid->lanes;
    if (grid->costs.in_shorts)
        ((int16_t *)at.array)[index] = (int16_t)(cost * grid->costs.scale);
    else
        ((float *)at.array)[index] = (float)(cost * grid->costs.scale);
}

static double get(const paneled_grid *grid, strand at, size_t k) {
    const size_t index = at.index + k * grid->lanes;
    return grid->costs.in_shorts ? (double)((const int16_t *)at.array)[index]
                                 : (double)((const float *)at.array)[index];
}

/* Where a node or one of its edges lies. */
typedef struct spot {
    const panel_edges *edges;
    size_t cell, lane;
} spot;

static strand strand_of(const paneled_grid *grid, void *array, spot at, size_t count) {
    return (strand){array, at.cell * count * grid->lanes + at.lane};
}

/* With `before`, the edge to the left or above; else the one to the right or below. */
static spot edge_spot(const paneled_grid *grid, size_t row, size_t column, size_t edge,
                      bool before) {
    const column_place *place = &grid->places[column];
    const panel *cells = place->cells;
    const size_t step = row + place->lane, cell = step * cells->columns + place->column;
    return edge == EDGE_ACROSS
               ? (spot){&cells->across, cell + step + !before, place->lane}
               : (spot){&cells->down, cell + (before ? 0 : cells->columns), place->lane};
}

/* ---- Setting up ---- */

static void *allocate_cells(const paneled_grid *grid, size_t count, pool *memory) {
    const size_t size = grid->costs.in_shorts ? sizeof(int16_t) : sizeof(float);
    return pool_allocate_vectors(memory, count * grid->lanes, size);
}

static panel_edges allocate_edges(const paneled_grid *grid, size_t count, pool *memory) {
    panel_edges edges = {allocate_cells(grid, count * grid->model->max_labels, memory),
                         allocate_cells(grid, count, memory), NULL};
    edges.caps =
        grid->costs.form == EDGES_LINEAR ? allocate_cells(grid, count, memory) : edges.slopes;
    return edges;
}

static void allocate_panels(paneled_grid *grid, size_t columns, pool *memory) {
    const size_t steps = grid->costs.rows + grid->lanes - 1, labels = grid->model->max_labels;
    for (size_t p = 0; p < grid->panel_count; p++)
        grid->panels[p] =
            (panel){.form = grid->costs.form,
                    .steps = steps,
                    .columns = columns,
                    .labels = labels,
                    .reach = grid->costs.reach,
                    .unary = allocate_cells(grid, steps * columns * labels, memory),
                    .across = allocate_edges(grid, steps * (columns + 1), memory),
                    .down = allocate_edges(grid, (steps + 1) * columns, memory),
                    .labeling = allocate_cells(grid, (steps + 2) * (columns + 2), memory),
                    .left = p > 0 ? &grid->panels[p - 1] : NULL,
                    .right = p + 1 < grid->panel_count ? &grid->panels[p + 1] : NULL};
    for (size_t column = 0; column < grid->costs.columns; column++) {
        const size_t band = column / columns;
        grid->places[column] =
            (column_place){&grid->panels[band / grid->lanes], band % grid->lanes, column % columns};
    }
}

static void find_later_edges(paneled_grid *grid) {
    for (size_t f = 0; f < grid->model->factor_count; f++) {
        const size_t *ends = factor_scope(grid->model, f);
        grid->later_edges[ends[0]][ends[1] == ends[0] + 1 ? EDGE_ACROSS : EDGE_DOWN] =
            (uint32_t)f + 1;
    }
}

static edge_costs costs_of_edge(const paneled_grid *grid, size_t variable, size_t edge) {
    const size_t factor = grid->later_edges[variable][edge];
    return factor > 0 ? split_table(factor_table(grid->model, factor - 1)) : (edge_costs){0};
}

static void put_edge(const paneled_grid *grid, spot at, edge_costs costs) {
    put(grid, strand_of(grid, at.edges->caps, at, 1), 0, costs.cap);
    put(grid, strand_of(grid, at.edges->slopes, at, 1), 0, costs.slope);
}

/* Each end sets its own side, since an edge between two bands is kept in both. `tilts` has, by
 * column, what the edges so far add to the second label of the next node there. */
static void put_edges(paneled_grid *grid, size_t row, size_t column, double *tilts, double *tilt) {
    const size_t variable = row * grid->costs.columns + column;
    *tilt = tilts[column];
    tilts[column] = 0;
    for (size_t edge = EDGE_ACROSS; edge <= EDGE_DOWN; edge++) {
        if (grid->later_edges[variable][edge] == 0)
            continue;
        const edge_costs costs = costs_of_edge(grid, variable, edge);
        put_edge(grid, edge_spot(grid, row, column, edge, false), costs);
        if (edge == EDGE_ACROSS && grid->places[column + 1].column == 0)
            put_edge(grid, edge_spot(grid, row, column + 1, edge, true), costs);
        sum_add(&grid->set_aside, costs.offset);
        *tilt += costs.tilts[0];
        tilts[column + (edge == EDGE_ACROSS)] += costs.tilts[1];
    }
}

static void put_unary(paneled_grid *grid, size_t row, size_t column, double tilt) {
    const size_t labels = grid->model->max_labels;
    const double *costs = lpmap_unary_costs(grid->model, row * grid->costs.columns + column);
    const double tilted[] = {costs[0], costs[1] + tilt};
    const double ceiling = CAPS_IN_UNARY * grid->costs.greatest_cap;
    costs = labels == 2 ? tilted : costs;
    double least = costs[0];
    for (size_t a = 1; a < labels; a++)
        least = lesser(costs[a], least);
    const strand to = strand_of(grid, grid->places[column].cells->unary,
                                edge_spot(grid, row, column, EDGE_DOWN, true), labels);
    for (size_t a = 0; a < labels; a++)
        put(grid, to, a, lesser(costs[a] - least, ceiling));
    sum_add(&grid->set_aside, least);
}

static size_t divide_up(size_t count, size_t size) {
    return (count + size - 1) / size;
}

void lay_out_panels(paneled_grid *grid, size_t threads, pool *memory) {
    const size_t width = grid->costs.columns;
    double *tilts;
    grid->panel_count = threads * divide_up(width, threads * grid->lanes * MOST_PANEL_COLUMNS);
    POOL_ARRAY(memory, grid->panels, grid->panel_count);
    POOL_ARRAY(memory, grid->places, width);
    POOL_ARRAY(memory, grid->later_edges, grid->model->variable_count);
    POOL_ARRAY(memory, tilts, width);
    if (!memory->failed)
        allocate_panels(grid, divide_up(width, grid->panel_count * grid->lanes), memory);
    if (memory->failed)
        return;
    find_later_edges(grid);
    grid->set_aside = (wide_sum){grid->model->constant, 0};
    for (size_t row = 0; row < grid->costs.rows; row++)
        for (size_t column = 0; column < width; column++) {
            double tilt;
            put_edges(grid, row, column, tilts, &tilt);
            put_unary(grid, row, column, tilt);
        }
}

/* ---- Reading and writing ---- */

static strand message_strand(const paneled_grid *grid, size_t variable, size_t edge) {
    const size_t width = grid->costs.columns;
    const spot at = edge_spot(grid, variable / width, variable % width, edge, false);
    return strand_of(grid, at.edges->messages, at, grid->model->max_labels);
}

static double tilt_of(const paneled_grid *grid, size_t variable, size_t edge) {
    return grid->costs.form == EDGES_BINARY ? costs_of_edge(grid, variable, edge).tilts[0] : 0;
}

void read_panel_message(const paneled_grid *grid, size_t variable, size_t edge, double *message) {
    const strand from = message_strand(grid, variable, edge);
    const double unit = 1 / grid->costs.scale;
    for (size_t a = 0; a < grid->model->max_labels; a++)
        message[a] = unit * get(grid, from, a);
    message[1] += tilt_of(grid, variable, edge);
}

void write_panel_message(paneled_grid *grid, size_t variable, size_t edge, const double *message) {
    const size_t labels = grid->model->max_labels;
    const double untilted[] = {message[0], message[1] - tilt_of(grid, variable, edge)};
    message = labels == 2 ? untilted : message;
    double least = message[0];
    for (size_t a = 1; a < labels; a++)
        least = lesser(message[a], least);
    for (size_t a = 0; a < labels; a++)
        put(grid, message_strand(grid, variable, edge), a,
            lesser(message[a] - least, grid->costs.greatest_cap));
}

void read_panel_labels(const paneled_grid *grid, size_t *labeling) {
    for (size_t row = 0; row < grid->costs.rows; row++)
        for (size_t column = 0; column < grid->costs.columns; column++) {
            const column_place *place = &grid->places[column];
            const size_t cell =
                (row + place->lane + 1) * (place->cells->columns + 2) + place->column + 1;
            *labeling++ = (size_t)(int32_t)get(
                grid, (strand){place->cells->labeling, cell * grid->lanes + place->lane}, 0);
        }
}
