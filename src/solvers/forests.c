#include "solvers/forests.h"

#include "base/partition.h"
#include "model/entries.h"

#include <stdio.h>
#include <string.h>

typedef struct planter {
    lpmap_run *run;
    forest_cover *cover;
    size_t *components;
    size_t *waiting, waiting_count; /* the factors that have no forest yet */
    size_t *members, member_count;  /* those of the forest that is being made */
    size_t *forest_of;              /* by factor, counted from 1; 0 once it has its place there */
    size_t *reached_by;             /* by variable: the last forest, counted from 1 */
} planter;

static bool closes_cycle(planter *self, size_t factor) {
    const size_t *scope = factor_scope(self->run->model, factor);
    for (size_t a = 0; a < factor_arity(self->run->model, factor); a++)
        for (size_t b = 0; b < a; b++)
            if (partition_root(self->components, scope[a]) ==
                partition_root(self->components, scope[b]))
                return true;
    return false;
}

/* Returns the most variables that the forest can have. */
static size_t choose_members(planter *self) {
    const lpmap_model *model = self->run->model;
    size_t left = 0, variables = 0;
    self->member_count = 0;
    for (size_t k = 0; k < self->waiting_count; k++) {
        const size_t factor = self->waiting[k], *scope = factor_scope(model, factor);
        if (closes_cycle(self, factor)) {
            self->waiting[left++] = factor;
            continue;
        }
        for (size_t position = 1; position < factor_arity(model, factor); position++)
            partition_join(self->components, scope[0], scope[position]);
        self->members[self->member_count++] = factor;
        self->forest_of[factor] = self->cover->count;
        variables += factor_arity(model, factor);
    }
    self->waiting_count = left;
    return min_size(variables, model->variable_count);
}

static void add_node(planter *self, forest *part, size_t variable, bool is_root) {
    part->nodes[part->node_count++] = (forest_node){
        .variable = variable,
        .share =
            lpmap_run_allocate(self->run, label_count(self->run->model, variable), sizeof(double)),
        .direction =
            lpmap_run_allocate(self->run, label_count(self->run->model, variable), sizeof(double)),
        .is_root = is_root};
    self->reached_by[variable] = self->cover->count;
    self->cover->copies[variable]++;
    self->components[variable] = variable; /* for the next forest */
}

static void grow_tree(planter *self, forest *part, size_t root) {
    const lpmap_model *model = self->run->model;
    size_t next = part->node_count;
    for (add_node(self, part, root, true); next < part->node_count; next++)
        FOR_EACH_LINK (link, model, part->nodes[next].variable) {
            if (self->forest_of[link->factor] != self->cover->count)
                continue;
            self->forest_of[link->factor] = 0;
            part->links[part->link_count++] = link;
            for (size_t k = 0; k < factor_arity(model, link->factor); k++)
                if (k != link->position)
                    add_node(self, part, factor_scope(model, link->factor)[k], false);
        }
}

static void plant_forest(planter *self) {
    forest *part = &self->cover->forests[self->cover->count++];
    snprintf(part->name, sizeof part->name, "forest%zu", self->cover->count - 1);
    part->nodes = lpmap_run_allocate(self->run, choose_members(self), sizeof *part->nodes);
    part->links = lpmap_run_allocate(self->run, self->member_count, sizeof(lpmap_link *));
    for (size_t k = 0; k < self->member_count && !self->run->memory.failed; k++) {
        const size_t first = factor_scope(self->run->model, self->members[k])[0];
        if (self->reached_by[first] != self->cover->count)
            grow_tree(self, part, first);
    }
}

void cover_with_forests(lpmap_run *run, forest_cover *cover) {
    const lpmap_model *model = run->model;
    pool *memory = &run->memory;
    planter self = {run, cover, partition_new(memory, model->variable_count),
                    .waiting_count = model->factor_count};
    POOL_ARRAY(memory, cover->forests,
               min_size(model->factor_count, model->max_arity * model->max_degree));
    POOL_ARRAY(memory, cover->copies, model->variable_count);
    POOL_ARRAY(memory, cover->subtree, total_labels(model));
    POOL_ARRAY(memory, cover->message, model->max_labels);
    POOL_ARRAY(memory, cover->best_entries, model->phi_size);
    POOL_ARRAY(memory, self.waiting, model->factor_count);
    POOL_ARRAY(memory, self.members, model->factor_count);
    POOL_ARRAY(memory, self.forest_of, model->factor_count);
    POOL_ARRAY(memory, self.reached_by, model->variable_count);
    if (memory->failed || !self.components)
        return;
    for (size_t f = 0; f < model->factor_count; f++)
        self.waiting[f] = f;
    while (self.waiting_count > 0 && !memory->failed)
        plant_forest(&self);
}

/* Adds the factor and the subtrees under it to the link's variable. */
static void pass_up(const lpmap_model *model, const forest_cover *cover, const lpmap_link *link,
                    double least_cost) {
    const size_t *scope = factor_scope(model, link->factor),
                 labels = label_count(model, link->variable);
    double *message = cover->message, *parent = cover->subtree + model->first_label[link->variable];
    for (size_t a = 0; a < labels; a++)
        message[a] = INFINITY;
    FOR_EACH_ENTRY (entry, model, factor_term(model, link->factor)) {
        double cost = entry->cost - least_cost;
        for (size_t k = 0; k < entry->arity; k++)
            cost += k == link->position
                        ? 0
                        : cover->subtree[model->first_label[scope[k]] + entry->labels[k]];
        if (cost < message[entry->labels[link->position]]) {
            message[entry->labels[link->position]] = cost;
            cover->best_entries[link->offset + entry->labels[link->position]] = entry->index;
        }
    }
    for (size_t a = 0; a < labels; a++)
        parent[a] += message[a];
}

static double label_root(const lpmap_model *model, const forest_cover *cover, size_t root,
                         size_t *labeling) {
    const double *costs = cover->subtree + model->first_label[root];
    labeling[root] = 0;
    for (size_t a = 1; a < label_count(model, root); a++)
        labeling[root] = costs[a] < costs[labeling[root]] ? a : labeling[root];
    return costs[labeling[root]];
}

double minimise_forest(const lpmap_model *model, const forest_cover *cover, const forest *part,
                       const double *least_costs, size_t *labeling) {
    forest_node *const end = part->nodes + part->node_count;
    for (const forest_node *node = part->nodes; node < end; node++)
        memcpy(cover->subtree + model->first_label[node->variable], node->share,
               label_count(model, node->variable) * sizeof *node->share);
    for (size_t k = part->link_count; k-- > 0;)
        pass_up(model, cover, part->links[k],
                least_costs[factor_term(model, part->links[k]->factor)]);
    double minimum = 0;
    for (const forest_node *node = part->nodes; node < end; node++)
        minimum += node->is_root ? label_root(model, cover, node->variable, labeling) : 0;
    for (size_t k = 0; k < part->link_count; k++) {
        const lpmap_link *link = part->links[k];
        size_t labels[LPMAP_MAX_ARITY];
        entry_labels(model, factor_term(model, link->factor),
                     cover->best_entries[link->offset + labeling[link->variable]], labels);
        for (size_t position = 0; position < factor_arity(model, link->factor); position++)
            labeling[factor_scope(model, link->factor)[position]] = labels[position];
    }
    for (forest_node *node = part->nodes; node < end; node++)
        node->label = labeling[node->variable];
    return minimum;
}
