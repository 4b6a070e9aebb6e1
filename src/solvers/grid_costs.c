#include "solvers/grid_costs.h"

#include <lpmap/image.h>

#include "base/sum.h"

/* On a smaller grid, most lanes would be idle. */
enum { LEAST_SIDE = 16 };

/* Where the greatest cap is over so many typical costs, those would lose their digits. */
enum { MOST_TYPICAL_COSTS_IN_A_CAP = 1024 };

/* In 16 bits the least slope must keep so many steps, or the ascent stalls early. */
enum { LEAST_SHORT_SLOPE = 128 };

static bool is_binary(const cost_table *table) {
    return table->rows == 2;
}

edge_costs split_table(const cost_table *table) {
    const double *first = table_row(table, 0), *second = table_row(table, 1);
    if (!is_binary(table))
        return (edge_costs){
            first[0], first[1] - first[0], first[table->columns - 1] - first[0], {0}};
    const double slope = ((first[1] - first[0]) + (second[0] - second[1])) / 2;
    return (edge_costs){
        first[0], slope, fabs(slope), {second[0] - first[0] - slope, first[1] - first[0] - slope}};
}

/* To the precision of a float, since a file's decimals are not quite in a line. */
static bool is_truncated_linear(const cost_table *table, edge_costs costs) {
    if (!table_has_diagonals(table) || !(costs.slope >= 0 && costs.cap >= costs.slope))
        return false;
    for (size_t k = 0; k < table->value_count; k++) {
        const double distance = fabs((double)k - (double)(table->rows - 1));
        const double error =
            table->values[k] - costs.offset - lesser(costs.slope * distance, costs.cap);
        if (!(fabs(error) <= FLT_EPSILON / 4 * costs.cap))
            return false;
    }
    return true;
}

static bool has_grid_shape(const lpmap_model *model, grid_costs *grid) {
    const size_t count = model->variable_count;
    return model->max_arity == 2 && model->max_labels > 1 && model->dead_count == 0 &&
           total_labels(model) == count * model->max_labels &&
           lpmap_grid_shape(model, &grid->rows, &grid->columns, NULL) == LPMAP_OK &&
           model->factor_count == 2 * count - grid->rows - grid->columns &&
           min_size(grid->rows, grid->columns) >= LEAST_SIDE;
}

static bool are_whole(const double *costs, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (!(fabs(costs[k]) <= INT32_MAX) || costs[k] != (double)(int32_t)costs[k])
            return false;
    return true;
}

static double power_of_two_under(double number) {
    return ldexp(1, ilogb(number));
}

typedef struct slope_range {
    double least, greatest; /* of those that are not 0 */
    bool are_whole;
} slope_range;

static bool add_table(grid_costs *grid, slope_range *slopes, const cost_table *table) {
    const edge_costs costs = split_table(table);
    if (table_has_forbidden(table) || (!is_binary(table) && !is_truncated_linear(table, costs)))
        return false;
    grid->greatest_cap = greater(grid->greatest_cap, costs.cap);
    if (is_binary(table) || costs.slope == 0)
        return is_binary(table) || costs.cap == 0;
    if (costs.cap > costs.slope)
        grid->form = EDGES_LINEAR;
    grid->reach =
        max_size(grid->reach, (size_t)lesser(ceil(costs.cap / costs.slope), (double)table->rows));
    *slopes =
        (slope_range){lesser(slopes->least, costs.slope), greater(slopes->greatest, costs.slope),
                      slopes->are_whole && are_whole(table->values, table->value_count)};
    return true;
}

bool describe_grid(const lpmap_model *model, bool allow_shorts, grid_costs *grid) {
    *grid = (grid_costs){.form = model->max_labels == 2 ? EDGES_BINARY : EDGES_POTTS, .reach = 1};
    slope_range slopes = {INFINITY, 0, true};
    if (!has_grid_shape(model, grid))
        return false;
    for (size_t t = 0; t < model->table_count; t++)
        if (!add_table(grid, &slopes, model->tables[t]))
            return false;
    if (!(grid->greatest_cap > 1e-250 &&
          grid->greatest_cap <= MOST_TYPICAL_COSTS_IN_A_CAP * model->typical_cost))
        return false;
    const double greatest =
        greater(grid->greatest_cap, (double)grid->reach * slopes.greatest / CAPS_IN_UNARY);
    const double short_scale = power_of_two_under(MOST_SHORT_CAP / greatest);
    grid->in_shorts = allow_shorts && grid->form != EDGES_BINARY && slopes.are_whole &&
                      model->max_labels <= INT16_MAX && short_scale >= 1 &&
                      short_scale * slopes.least >= LEAST_SHORT_SLOPE &&
                      are_whole(model->unary, total_labels(model));
    grid->scale =
        grid->in_shorts ? short_scale : power_of_two_under(MOST_FLOAT_CAP / grid->greatest_cap);
    return true;
}
