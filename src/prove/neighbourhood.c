#include "prove/neighbourhood.h"

#include "base/error.h"
#include "model/builder.h"
#include "prove/moves.h"

#include <stdlib.h>

enum { TRIES = 4, WORK_PER_ENTRY = 60, WORK_PER_TERM = 1500, WORK_TO_BEGIN = 30000 };

static double cost_in(const landscape *land, const land_link *link, const size_t *labels) {
    return land->terms[link->term].costs[land_entry(&land->terms[link->term], labels)];
}

static size_t variable_of(const landscape *land, const land_link *link, rng *random) {
    const land_term *term = &land->terms[link->term];
    return term->variables[random_below(random, term->arity)];
}

/* The costliest of a few links from `first` to before `end`. */
static const land_link *draw_link(const landscape *land, const size_t *labels, size_t first,
                                  size_t end, rng *random) {
    const land_link *best = &land->links[first + random_below(random, end - first)];
    for (size_t tries = random_below(random, TRIES); tries > 0; tries--) {
        const land_link *other = &land->links[first + random_below(random, end - first)];
        best = cost_in(land, other, labels) > cost_in(land, best, labels) ? other : best;
    }
    return best;
}

void draw_neighbourhood(const landscape *land, const size_t *labels, size_t size, rng *random,
                        index_set *chosen) {
    for (size_t misses = 0; chosen->count < min_size(size, land->variable_count);) {
        const bool starts_anew = chosen->count == 0 || misses > 16 + 4 * chosen->count;
        const size_t i = starts_anew ? 0 : chosen->items[random_below(random, chosen->count)];
        const size_t end = land->first_link[starts_anew ? land->variable_count : i + 1];
        const land_link *link = draw_link(land, labels, land->first_link[i], end, random);
        misses = index_set_add(chosen, variable_of(land, link, random)) ? 0 : misses + 1;
    }
}

typedef struct extract {
    const landscape *land;
    prover *owner;
    const index_set *chosen;
    const size_t *labels;
    size_t *numbers; /* by variable: in the small model */
} extract;

/* Adds the term as it is with the other variables' labels, if `first` is its first chosen one. */
static lpmap_status add_term(lpmap_builder *builder, const extract *job, const land_term *term,
                             size_t first, lpmap_error *error) {
    size_t over[LPMAP_MAX_ARITY], arity = 0, size = 1, entry = 0;
    for (size_t k = 0; k < term->arity; k++) {
        const size_t i = term->variables[k];
        if (!job->chosen->contains[i]) {
            entry += job->labels[i] * term->strides[k];
            continue;
        }
        if (arity == 0 && i != first)
            return LPMAP_OK;
        over[arity++] = job->numbers[i];
        size *= land_labels(job->land, i);
    }
    double *costs = prover_scratch(job->owner, size * (sizeof(double) + sizeof(uint32_t)));
    if (!costs)
        return FAIL_MEMORY(error);
    uint32_t *offsets = (uint32_t *)(costs + size);
    offsets[0] = 0;
    for (size_t k = term->arity, count = 1; k-- > 0;)
        if (job->chosen->contains[term->variables[k]])
            count = repeat_offsets(offsets, count, land_labels(job->land, term->variables[k]),
                                   term->strides[k]);
    for (size_t e = 0; e < size; e++)
        costs[e] = term->costs[entry + offsets[e]];
    job->owner->work += arity > 1 ? WORK_PER_TERM + WORK_PER_ENTRY * size : 64 + 4 * size;
    return lpmap_builder_add_costs(builder, arity, over, costs, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    const extract *job = context;
    const index_set *chosen = job->chosen;
    for (size_t k = 0; k < chosen->count; k++) {
        job->numbers[chosen->items[k]] = k;
        TRY(lpmap_builder_add_variables(builder, 1, land_labels(job->land, chosen->items[k]),
                                        error));
    }
    for (size_t k = 0; k < chosen->count; k++)
        FOR_EACH_LAND_LINK (link, job->land, chosen->items[k])
            TRY(add_term(builder, job, &job->land->terms[link->term], chosen->items[k], error));
    return LPMAP_OK;
}

static bool solve_small(const lpmap_model *small, prover *owner, const index_set *chosen,
                        size_t *labels, size_t work) {
    prover inner;
    if (prover_init(&inner, small, 0, stage_begin("neighbourhood", 0, (lpmap_monitor){0}))) {
        inner.is_nested = true;
        inner.most_work = work + model_entry_count(small) * 4 * WORK_PER_ENTRY;
        inner.memory = owner->memory / 8;
        for (size_t k = 0; k < chosen->count; k++)
            inner.candidate[k] = labels[chosen->items[k]];
        prover_offer_labeling(&inner, inner.candidate);
        owner->search(&inner);
    }
    for (size_t k = 0; inner.found > 0 && k < chosen->count; k++)
        labels[chosen->items[k]] = inner.best[k];
    owner->work += inner.work + WORK_TO_BEGIN;
    prover_needs(owner, !inner.out_of_memory);
    prover_free(&inner);
    return inner.complete;
}

bool solve_neighbourhood(const landscape *land, prover *owner, const index_set *chosen,
                         size_t *labels, size_t work) {
    extract job = {land, owner, chosen, labels,
                   prover_allocate(owner, land->variable_count, sizeof(size_t))};
    lpmap_model *small = NULL;
    const lpmap_status status =
        job.numbers ? build_model(fill, &job, &small, NULL) : LPMAP_ERROR_MEMORY;
    prover_needs(owner, status != LPMAP_ERROR_MEMORY);
    const bool is_optimal = status == LPMAP_OK && solve_small(small, owner, chosen, labels, work);
    lpmap_model_free(small);
    free(job.numbers);
    return is_optimal;
}
