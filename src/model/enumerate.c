#include "model/enumerate.h"

#include "base/error.h"

#include <string.h>

typedef struct enumeration {
    const lpmap_model *model;
    size_t *labeling;
    size_t *free_variables; /* those with a choice; the others keep their one live label */
    size_t depth_count;
    /* Each term is added once its last free variable has a label. These chains list the terms by
     * that depth, where depth 0 is before any choice. */
    size_t *first_term, *next_term;
    wide_sum *energy; /* by depth */
} enumeration;

static size_t next_live_label(const lpmap_model *model, size_t variable, size_t label) {
    while (label < label_count(model, variable) && dead_labels(model, variable)[label])
        label++;
    return label;
}

static void arrange_terms(enumeration *walk, size_t *depth_of_variable) {
    const lpmap_model *model = walk->model;
    walk->first_term[0] = LPMAP_NONE;
    for (size_t i = 0; i < model->variable_count; i++) {
        walk->labeling[i] = next_live_label(model, i, 0);
        if (next_live_label(model, i, walk->labeling[i] + 1) < label_count(model, i)) {
            walk->free_variables[++walk->depth_count] = i;
            walk->first_term[walk->depth_count] = LPMAP_NONE;
            depth_of_variable[i] = walk->depth_count;
        }
    }
    for (size_t term = 0; term < term_count(model); term++) {
        size_t depth = 0;
        for (size_t k = 0; k < term_arity(model, term); k++)
            depth = max_size(depth, depth_of_variable[term_variable(model, term, k)]);
        walk->next_term[term] = walk->first_term[depth];
        walk->first_term[depth] = term;
    }
}

/* Whether the energy up to this depth is finite. */
static bool add_terms(enumeration *walk, size_t depth) {
    wide_sum energy = depth > 0 ? walk->energy[depth - 1] : (wide_sum){0, 0};
    for (size_t term = walk->first_term[depth]; term != LPMAP_NONE; term = walk->next_term[term])
        sum_add(&energy,
                term_cost(walk->model, term, term_entry(walk->model, term, walk->labeling)));
    walk->energy[depth] = energy;
    return isfinite(energy.high);
}

/* Moves to the next choice at this depth or above, and returns its depth; 0 at the end. */
static size_t advance(enumeration *walk, size_t depth) {
    for (; depth > 0; depth--) {
        const size_t variable = walk->free_variables[depth];
        size_t *label = &walk->labeling[variable];
        *label = next_live_label(walk->model, variable, *label + 1);
        if (*label < label_count(walk->model, variable))
            break;
        *label = next_live_label(walk->model, variable, 0);
    }
    return depth;
}

static void visit_all(enumeration *walk, stage *work, labeling_visitor *visit, void *context) {
    size_t depth = 0, visited = 0;
    do {
        const bool finite = add_terms(walk, depth);
        if (finite && depth == walk->depth_count)
            visit(context, walk->labeling, walk->energy[depth]);
        depth = finite && depth < walk->depth_count ? depth + 1 : advance(walk, depth);
    } while (depth > 0 && (++visited % 65536 != 0 || stage_continues(work)));
}

lpmap_status enumerate_labelings(const lpmap_model *model, stage *work, labeling_visitor *visit,
                                 void *context, lpmap_error *error) {
    if (model->infeasible)
        return LPMAP_OK;
    pool memory = {0};
    enumeration walk = {.model = model};
    size_t *depth_of_variable;
    POOL_ARRAY(&memory, depth_of_variable, model->variable_count);
    POOL_ARRAY(&memory, walk.labeling, model->variable_count);
    POOL_ARRAY(&memory, walk.free_variables, model->variable_count + 1);
    POOL_ARRAY(&memory, walk.first_term, model->variable_count + 1);
    POOL_ARRAY(&memory, walk.energy, model->variable_count + 1);
    POOL_ARRAY(&memory, walk.next_term, term_count(model));
    if (!memory.failed) {
        arrange_terms(&walk, depth_of_variable);
        visit_all(&walk, work, visit, context);
    }
    pool_free(&memory);
    return memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

typedef struct incumbent {
    const lpmap_model *model;
    double doubt; /* a difference of energies under this is worked out again, with no rounding */
    size_t *labeling;
    wide_sum energy;
    bool found;
} incumbent;

static void keep_if_better(void *context, const size_t *labeling, wide_sum energy) {
    incumbent *best = context;
    double excess = best->found ? sum_difference(energy, best->energy) : -INFINITY;
    if (fabs(excess) < best->doubt)
        excess = energy_difference(best->model, labeling, best->labeling, NULL);
    if (excess >= 0)
        return;
    memcpy(best->labeling, labeling, best->model->variable_count * sizeof *labeling);
    best->energy = energy;
    best->found = true;
}

lpmap_status enumerate_best(const lpmap_model *model, stage *work, size_t *best, bool *found,
                            lpmap_error *error) {
    const size_t summands = 2 * term_count(model);
    incumbent so_far = {.model = model};
    if (has_wide_range(model))
        so_far.doubt = wide_sum_error(summands, (double)summands * model->largest_cost);
    so_far.labeling = best;
    const lpmap_status status = enumerate_labelings(model, work, keep_if_better, &so_far, error);
    *found = so_far.found;
    return status;
}
