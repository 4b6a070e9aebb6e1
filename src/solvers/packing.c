#include "solvers/packing.h"

#include "solvers/edge_tables.h"
#include "solvers/sweep_layout.h"

#include <string.h>

struct packing {
    const lpmap_model *model;
    const kernel_set *kernels;
    sweep_pass pass; /* the next one */
    sweep_layout layout;
    sweep_tables tables;
    double *scratch; /* for each lane */
    size_t scratch_size;
    wide_sum *block_bounds;
};

static size_t common_vectors(const lpmap_model *model, size_t width) {
    const size_t vectors = (model->max_labels - 1) / width + 1;
    for (size_t i = 0; i < model->variable_count; i++)
        if (label_count(model, i) <= (vectors - 1) * width)
            return 0;
    return vectors;
}

static const double *unary_with_dead_labels(lpmap_run *run) {
    const lpmap_model *model = run->model;
    if (model->dead_count == 0)
        return model->unary;
    double *unary = pool_allocate(&run->memory, total_labels(model), sizeof *unary);
    for (size_t k = 0; unary && k < total_labels(model); k++)
        unary[k] = model->dead[k] ? INFINITY : model->unary[k];
    return unary;
}

static double *message_at(const packing *packed, size_t factor) {
    return packed->pass.messages +
           (size_t)packed->layout.message_of[factor] * packed->kernels->width;
}

static void copy_warm_start(packing *packed, const double *phi) {
    for (size_t f = 0; f < packed->model->factor_count; f++)
        memcpy(message_at(packed, f), phi + factor_link(packed->model, f, 0)->offset,
               factor_table(packed->model, f)->rows * sizeof *phi);
}

static bool can_pack(const lpmap_run *run) {
    const lpmap_model *model = run->model;
    return !run->watcher.see && run->kernels->visit_nodes && model->max_arity == 2 &&
           model->phi_size < UINT32_MAX;
}

packing *pack_phi(lpmap_run *run) {
    const lpmap_model *model = run->model;
    pool *memory = &run->memory;
    packing *packed = can_pack(run) ? pool_allocate(memory, 1, sizeof *packed) : NULL;
    if (!packed)
        return NULL;
    *packed = (packing){.model = model, .kernels = run->kernels};
    const sweep_layout layout = packed->layout =
        lay_out_sweep(model, run->kernels->width, run->threads, memory);
    POOL_ARRAY(memory, packed->block_bounds, block_count(model));
    sweep_tables_init(&packed->tables, model, run->kernels, memory);
    if (memory->failed)
        return NULL;
    for (sweep_link *link = layout.links; link < layout.links + model->link_count; link++)
        link->table = sweep_table_number(&packed->tables, link->table);
    packed->scratch_size = kernel_scratch_size(model->max_labels) + KERNEL_ALIGNMENT;
    packed->scratch = pool_allocate_vectors(memory, team_lanes(layout.crew),
                                            packed->scratch_size * sizeof(double));
    packed->pass = (sweep_pass){.forward = true,
                                .common_vectors = common_vectors(model, run->kernels->width),
                                .links = layout.links,
                                .unary = unary_with_dead_labels(run),
                                .binary_tables = packed->tables.binary,
                                .messages = pool_allocate_vectors(
                                    memory, layout.vectors, run->kernels->width * sizeof(double))};
    if (memory->failed)
        return NULL;
    if (run->is_warm)
        copy_warm_start(packed, run->phi);
    return packed;
}

static void visit_block(void *context, size_t block, size_t lane) {
    packing *packed = context;
    const size_t first = block * BLOCK_NODES;
    const size_t count = min_size(BLOCK_NODES, packed->model->variable_count - first);
    double minima[BLOCK_NODES];
    packed->kernels->visit_nodes(&packed->pass, packed->layout.nodes + first, count, minima,
                                 packed->scratch + lane * packed->scratch_size);
    wide_sum bound = {0, 0};
    for (size_t k = 0; k < count && !packed->pass.forward; k++)
        sum_add(&bound, minima[k]);
    packed->block_bounds[block] = bound;
}

double packed_pass(packing *packed) {
    packed->pass.tables = packed->tables.seen_by[packed->pass.forward];
    team_pass(packed->layout.crew, packed->pass.forward, visit_block, packed);
    packed->pass.forward = !packed->pass.forward;
    wide_sum bound = {packed->model->constant, 0};
    for (size_t block = 0; block < block_count(packed->model); block++)
        sum_add_sum(&bound, packed->block_bounds[block]);
    return sum_value(bound);
}

const double *packed_phi(void *packed, size_t factor) {
    return message_at(packed, factor);
}

void unpack_phi(lpmap_run *run) {
    const lpmap_model *model = run->model;
    for (size_t f = 0; f < model->factor_count; f++) {
        const lpmap_link *link = factor_link(model, f, run->packed->pass.forward ? 0 : 1);
        const double *message = message_at(run->packed, f);
        const bool *dead = dead_labels(model, link->variable);
        for (size_t a = 0; a < label_count(model, link->variable); a++)
            run->phi[link->offset + a] = dead[a] ? 0 : message[a];
    }
}
