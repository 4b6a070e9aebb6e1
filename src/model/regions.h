/* A relaxation: the model's terms, a solver's clusters and parts, and the links between them.
 *
 * All three are regions. A link joins a term or a cluster to a holder, which is a larger one or a
 * part, and says how much of its costs the holder has taken. That is -phi. Whatever the links
 * carry, every labeling keeps its energy. The links between a variable and a factor are the model's
 * own: they are only noted here, and their phi is kept as it is without clusters. */
#ifndef MODEL_REGIONS_H
#define MODEL_REGIONS_H

#include "base/hash_index.h"
#include "model/scopes.h"

typedef struct region_link {
    size_t term, holder;
    size_t number; /* among these links, from 0 */
    size_t serial; /* among these and the model's own, from 1, in the order they were shown */
    bool fixed;    /* it moves its costs once, and is no variable of the dual */
    /* By entry of the term. INFINITY marks one that no finite labeling selects, and takes it out of
     * the holder as well as the term. */
    double *held;
    size_t *strides; /* from the holder's labels into `held`; NULL for a part */
    struct region_link *next_up, *next_down;
} region_link;

typedef struct region {
    lpmap_scope over; /* ascending; empty for a part */
    size_t size;      /* of its table; 0 for a part */
    const char *part_name;
    region_link *up, *down; /* to its holders, and to the terms that it holds; the newest first */
    size_t up_count, down_count;
} region;

struct lpmap_relaxation {
    const lpmap_model *model;
    size_t serials;  /* links so far */
    size_t *serial;  /* by link of the model; 0 unless it was shown */
    region *regions; /* the model's terms first; NULL until there is a link beyond the model's */
    size_t region_count, region_capacity;
    region_link **links;
    size_t link_count, link_capacity;
    size_t clusters, parts;
    size_t entries;     /* of all links, and of the terms at their ends */
    bool is_incomplete; /* the solver showed links that could not be kept */
    hash_index region_index, link_index;
    pool memory;
};

/* NULL if memory ran out. The model must outlive it. */
lpmap_relaxation *regions_new(const lpmap_model *model);
void regions_free(lpmap_relaxation *graph);

static inline void regions_note_model_link(lpmap_relaxation *graph, const lpmap_link *link) {
    size_t *serial = &graph->serial[link - all_links(graph->model)];
    if (*serial == 0)
        *serial = ++graph->serials;
}

/* Each finds its object, or makes it with all costs at zero. They fail past LPMAP_MAX_CLUSTER or
 * LPMAP_MAX_LINKED, or if memory runs out. Scopes are ascending. */
lpmap_status regions_term(lpmap_relaxation *graph, lpmap_scope over, size_t *term,
                          lpmap_error *error);
lpmap_status regions_part(lpmap_relaxation *graph, const char *name, size_t *part,
                          lpmap_error *error);
lpmap_status regions_link(lpmap_relaxation *graph, size_t term, size_t holder, region_link **link,
                          lpmap_error *error);

/* LPMAP_NONE if there is none. */
size_t regions_find_term(const lpmap_relaxation *graph, lpmap_scope over);

/* "edge 3-7", "cluster 3-7-9" or "part row0". */
lpmap_term_name name_region(const lpmap_relaxation *graph, size_t index);

static inline bool region_is_part(const lpmap_relaxation *graph, size_t index) {
    return graph->regions && graph->regions[index].part_name;
}

/* Before any link has moved a thing. */
static inline double region_cost(const lpmap_relaxation *graph, size_t index, size_t entry) {
    return index < term_count(graph->model) ? term_cost(graph->model, index, entry) : 0;
}

/* The entry of a term or cluster that a labeling of the model selects. */
size_t region_entry(const lpmap_relaxation *graph, size_t index, const size_t *labeling);

#define FOR_EACH_LINK_UP(link, owner)                                                              \
    for (const region_link *link = (owner)->up; link; link = link->next_up)
#define FOR_EACH_LINK_DOWN(link, owner)                                                            \
    for (const region_link *link = (owner)->down; link; link = link->next_down)

/* Walks every entry of a table over a scope. */
typedef struct table_cursor {
    size_t index, size;
    size_t labels[LPMAP_MAX_ARITY];
} table_cursor;

static inline table_cursor *table_begin(table_cursor *at, const lpmap_model *model,
                                        lpmap_scope over) {
    *at = (table_cursor){.size = table_size_over(model, over)};
    return at;
}

#define FOR_EACH_CELL(at, model, over)                                                             \
    for (table_cursor at##_storage, *at = table_begin(&at##_storage, (model), (over));             \
         at->index < at->size; at->index++, next_labels((model), (over), at->labels))

#endif
