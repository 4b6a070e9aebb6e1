#include "solvers/sweep_layout.h"

enum { LEAST_BLOCKS_FOR_A_LANE = 4 };

static size_t message_vectors(const lpmap_model *model, size_t factor, size_t width) {
    const cost_table *table = factor_table(model, factor);
    return (max_size(table->rows, table->columns) - 1) / width + 1;
}

/* Messages lie in the order in which a forward pass writes them. */
static void place_nodes(sweep_layout *layout, const lpmap_model *model, size_t width) {
    uint32_t next = 0;
    for (size_t place = 0; place < model->variable_count; place++) {
        const size_t i = layout->variables[place];
        sweep_node *node = &layout->nodes[place];
        *node = (sweep_node){.first_label = (uint32_t)model->first_label[i],
                             .labels = label_count(model, i) & 0xffffff,
                             .first_link = next,
                             .first_later_link = next};
        FOR_EACH_LINK (link, model, i) {
            if (link->position == 0) {
                layout->message_of[link->factor] = (uint32_t)layout->vectors;
                layout->vectors += message_vectors(model, link->factor, width);
            } else {
                node->first_later_link++;
            }
            layout->links[next++] =
                (sweep_link){layout->message_of[link->factor], model->factors[link->factor].table};
        }
    }
    layout->nodes[model->variable_count].first_link = next;
}

static void form_groups(sweep_node *nodes, node_order order, size_t count) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && end - first < MAX_GROUP && end % BLOCK_NODES != 0 &&
               !order.starts_level[end])
            end++;
        for (size_t place = first; place < end; place++)
            nodes[place].group_size = (uint8_t)(end - first);
    }
}

/* Strips follow each other like a staircase. Without them, a wide level spans several blocks. */
static team *form_team(const lpmap_model *model, node_order order, size_t threads, pool *memory) {
    const size_t blocks = block_count(model);
    const size_t lanes = useful_threads(model, min_size(threads, blocks / LEAST_BLOCKS_FOR_A_LANE));
    const bool has_strips = 2 * order.strip <= model->variable_count;
    team *crew = team_new(blocks, lanes, has_strips ? order.strip / BLOCK_NODES : 1, memory);
    uint32_t *block_of;
    if (!crew || lanes == 1 || !POOL_ARRAY(memory, block_of, model->variable_count))
        return crew;
    for (size_t place = 0; place < model->variable_count; place++)
        block_of[order.variables[place]] = (uint32_t)(place / BLOCK_NODES);
    for (size_t f = 0; f < model->factor_count; f++)
        team_order(crew, block_of[factor_scope(model, f)[0]], block_of[factor_scope(model, f)[1]]);
    return crew;
}

sweep_layout lay_out_sweep(const lpmap_model *model, size_t width, size_t threads, pool *memory) {
    const node_order order = order_by_level(model, memory);
    sweep_layout layout = {.variables = order.variables};
    layout.nodes = pool_allocate_vectors(memory, model->variable_count + 2 * (size_t)LOOK_AHEAD,
                                         sizeof *layout.nodes);
    layout.links = pool_allocate_vectors(memory, model->link_count + 1, sizeof *layout.links);
    POOL_ARRAY(memory, layout.message_of, model->factor_count);
    if (memory->failed)
        return layout;
    layout.nodes += LOOK_AHEAD;
    place_nodes(&layout, model, width);
    form_groups(layout.nodes, order, model->variable_count);
    layout.crew = form_team(model, order, threads, memory);
    return layout;
}
