#include "prove/pseudo_tree.h"

#include "base/index_set.h"
#include "prove/moves.h"

#include <math.h>
#include <stdlib.h>

enum { CHECK_WORK_PER_TABLE = 70, CHECK_WORK_PER_VARIABLE = 8 };
enum { SMALLEST_KEPT = 3, MOST_BORDER_BITS = 63, MOST_KEPT_MEMBERS = 1 << 18 };

static void adopt(subtree *parent, subtree *child) {
    subtree **place = &parent->first_child;
    while (*place && (*place)->size < child->size)
        place = &(*place)->next_sibling;
    child->next_sibling = *place;
    child->parent = parent;
    *place = child;
    parent->size += child->size;
}

/* A variable matters if it was split, or has a child that matters. */
static void hang_up(pseudo_tree *self, subtree *node, const size_t *positions, index_set *border) {
    node->matters = node->table_count > 1 || node->first_child;
    if (!node->matters)
        return;
    for (size_t t = 0; t < node->table_count; t++)
        for (size_t k = 0; k < node->tables[t]->over.arity; k++)
            self->nodes[positions[node->tables[t]->over.variables[k]]].check_work +=
                CHECK_WORK_PER_TABLE + CHECK_WORK_PER_VARIABLE * node->tables[t]->over.arity;
    index_set_empty(border);
    index_set_add(border, node->variable);
    for (size_t t = 0; t < node->table_count; t++)
        for (size_t k = 0; k < node->tables[t]->over.arity; k++)
            index_set_add(border, node->tables[t]->over.variables[k]);
    for (const subtree *child = node->first_child; child; child = child->next_sibling)
        for (size_t k = 0; k < child->border_count; k++)
            index_set_add(border, child->border[k]);
    if (!POOL_ARRAY(&self->memory, node->border, border->count))
        return;
    size_t parent = self->count;
    for (size_t k = 1; k < border->count; k++) {
        node->border[node->border_count++] = border->items[k];
        parent = min_size(parent, positions[border->items[k]]);
    }
    adopt(&self->nodes[parent], node);
}

/* A border that is the parent's and the parent itself is met only once. */
static bool is_worth_keeping(const problem *state, const subtree *node) {
    double bits = 0;
    for (size_t k = 0; k < node->border_count; k++)
        bits +=
            log2((double)label_count(state->owner->model, state->variables[node->border[k]].name));
    return node->size >= SMALLEST_KEPT && node->border_count > 0 &&
           node->border_count <= node->parent->border_count && bits <= MOST_BORDER_BITS;
}

static void declare_group(const problem *state, const subtree *top, size_t *names) {
    size_t count = 0;
    for (const subtree *node = top; count < top->size;) {
        names[count++] = state->variables[node->variable].name;
        if (node->first_child) {
            node = node->first_child;
            continue;
        }
        while (node != top && !node->next_sibling)
            node = node->parent;
        node = node->next_sibling;
    }
    qsort(names, count, sizeof *names, compare_sizes);
    script_add(state->proof, RECORD_GROUP);
    script_add_list(state->proof, names, count);
    state->owner->work += 32 * count;
}

static void record_groups(pseudo_tree *self, const problem *state, size_t *scratch) {
    subtree *const end = self->nodes + self->count;
    for (const subtree *node = self->nodes; node < end; node++)
        for (size_t t = 0; !node->matters && t < node->table_count; t++)
            record_drop(state, node->tables[t]->over);
    size_t groups = 0, members = 0;
    for (subtree *node = self->nodes; node < end; node++) {
        node->is_kept =
            node->matters && members < MOST_KEPT_MEMBERS && is_worth_keeping(state, node);
        if (!node->is_kept && !node->next_sibling)
            continue;
        node->group = groups++;
        members += node->size;
        declare_group(state, node, scratch);
    }
}

bool pseudo_tree_build(pseudo_tree *self, const buckets *tables) {
    const size_t count = tables->state->variable_count;
    *self = (pseudo_tree){.count = count};
    size_t *positions = pool_allocate(&self->memory, count, sizeof *positions);
    index_set border;
    index_set_init(&border, &self->memory, count);
    POOL_ARRAY(&self->memory, self->nodes, count + 1);
    for (size_t step = 0; step < count && !self->memory.failed; step++) {
        const size_t first = tables->first_table[step];
        self->nodes[step] =
            (subtree){tables->order[step].variable, tables->tables + first,
                      tables->first_table[step + 1] - first, .size = 1, .group = LPMAP_NONE};
        positions[tables->order[step].variable] = step;
    }
    for (size_t step = 0; step < count && !self->memory.failed; step++)
        hang_up(self, &self->nodes[step], positions, &border);
    if (!self->memory.failed)
        record_groups(self, tables->state, positions);
    return prover_needs(tables->state->owner, !self->memory.failed);
}
