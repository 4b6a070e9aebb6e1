#include "solvers/levels.h"

/* So many nodes of a grid are independent. More would scatter the reads of the model's costs. */
enum { STRIP_ROWS = 8 };

static size_t strip_size(const lpmap_model *model) {
    size_t longest_edge = 1;
    for (size_t f = 0; f < model->factor_count; f++)
        longest_edge =
            max_size(longest_edge, factor_scope(model, f)[1] - factor_scope(model, f)[0]);
    return (STRIP_ROWS * longest_edge + BLOCK_NODES - 1) / BLOCK_NODES * BLOCK_NODES;
}

/* A node's level is one more than that of its earlier neighbours in the strip. */
static void find_levels(const lpmap_model *model, size_t first, size_t count, uint32_t *levels) {
    for (size_t k = 0; k < count; k++) {
        levels[k] = 0;
        FOR_EACH_LINK (link, model, first + k) {
            if (link->position == 0)
                break;
            const size_t earlier = factor_scope(model, link->factor)[0];
            if (earlier >= first && levels[earlier - first] >= levels[k])
                levels[k] = levels[earlier - first] + 1;
        }
    }
}

void sort_by_level(const uint32_t *levels, size_t count, uint32_t *starts, uint32_t *sorted) {
    for (size_t level = 0; level <= count; level++)
        starts[level] = 0;
    for (size_t k = 0; k < count; k++)
        starts[levels[k] + 1]++;
    for (size_t level = 0; starts[level] < count; level++)
        starts[level + 1] += starts[level];
    for (size_t k = 0; k < count; k++)
        sorted[starts[levels[k]]++] = (uint32_t)k;
}

static void sort_strip(size_t first, size_t count, const uint32_t *levels, uint32_t *starts,
                       node_order order) {
    uint32_t *sorted = order.variables + first;
    sort_by_level(levels, count, starts, sorted);
    for (size_t k = 0; k < count; k++)
        order.starts_level[first + k] = k == 0 || levels[sorted[k]] != levels[sorted[k - 1]];
    for (size_t k = 0; k < count; k++)
        sorted[k] += (uint32_t)first;
}

node_order order_by_level(const lpmap_model *model, pool *memory) {
    node_order order = {.strip = strip_size(model)};
    const size_t nodes = model->variable_count, longest = min_size(order.strip, nodes);
    uint32_t *levels, *starts;
    POOL_ARRAY(memory, order.variables, nodes);
    POOL_ARRAY(memory, order.starts_level, nodes);
    POOL_ARRAY(memory, levels, longest);
    POOL_ARRAY(memory, starts, longest + 1);
    for (size_t first = 0; first < nodes && !memory->failed; first += order.strip) {
        const size_t count = min_size(order.strip, nodes - first);
        find_levels(model, first, count, levels);
        sort_strip(first, count, levels, starts, order);
    }
    return order;
}
