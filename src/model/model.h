/* The inside of a model, for the rest of the library to read. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include <lpmap/model.h>

#include "base/invariant.h"
#include "base/memory.h"
#include "model/functions.h"
#include "model/names.h"
#include "model/table.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct model_factor {
    uint32_t first; /* where its variables start in `scopes` and `scope_links` */
    uint32_t table;
} model_factor;

/* The links of a sparse model take more memory than all its costs. So their room is set aside, but
 * stays untouched, and thus free, until somebody asks for a link. */
typedef struct link_gate {
    atomic_bool is_open;
    pthread_mutex_t opening;
} link_gate;

struct lpmap_model {
    /* What the builder collects. */
    long double upper_bound; /* holds any 64-bit cost; INFINITY if there is none */
    size_t variable_count, factor_count, table_count, link_count;
    double constant;
    double cost_unit;    /* the file's costs and bound are multiples of this; 0 if unknown */
    double bound_margin; /* an energy this near the bound counts as reaching it */
    size_t *first_label; /* per variable and one more: where it starts in any array by label */
    double *unary;       /* by label */
    model_factor *factors;
    size_t *scopes;
    cost_table **tables;
    name_list variable_names, label_names;
    function_list functions;
    size_t added_count;    /* the last variables; a factor has one of them, or two neighbours */
    const char *maximized; /* a static word; NULL unless the costs are the file's, negated */
    size_t decimals;       /* the costs are the file's times ten to this */

    /* What follows from that, in `derived`. */
    pool derived;
    uint32_t *first_link; /* per variable and one more */
    link_gate *gate;      /* to the next two, which are read through all_links and factor_link */
    lpmap_link *links;    /* by variable; those to factors with an earlier variable come first */
    uint32_t *scope_links;
    size_t phi_size;
    size_t max_labels, max_degree, max_arity;
    size_t max_factor_labels; /* the most labels that the variables of one factor have together */
    size_t max_higher_order_size; /* the most entries of a table over three variables or more */
    bool *dead;                   /* by label */
    size_t dead_count;
    bool infeasible, forest;
    bool was_rounded;        /* from the builder: the file has a whole cost that no double holds */
    lpmap_conflict conflict; /* if so */
    /* Of the distances of costs from their table's least, stand-ins for infinity aside; 1 if all
     * tables are flat. */
    double typical_cost; /* the median */
    double fine_cost;    /* the distance that a twentieth of them fall under */
    double finest_cost;  /* the least distance, or magnitude of a cost other than 0 */
    double largest_cost; /* the greatest finite magnitude, the constant's aside */
};

/* Derives the second group of fields from the first. */
lpmap_status model_complete(lpmap_model *model, lpmap_error *error);
lpmap_status model_measure_costs(lpmap_model *model, lpmap_error *error);

/* Sets `first_link` and `phi_size`. */
void count_links(lpmap_model *model);
__attribute__((cold)) void write_links(const lpmap_model *model);

/* The median of the distances that are at most `ceiling`; 0 if there is none. */
lpmap_status model_median_cost_under(const lpmap_model *model, double ceiling, double *median,
                                     lpmap_error *error);

bool model_is_pairwise(const lpmap_model *model);
bool model_is_chain(const lpmap_model *model);
bool model_is_submodular(const lpmap_model *model);
size_t model_entry_count(const lpmap_model *model);

/* The number of labelings over live labels, which may be INFINITY. */
double model_labeling_count(const lpmap_model *model);

/* The first variable whose label is out of range, or LPMAP_NONE. */
size_t labeling_first_invalid(const lpmap_model *model, const size_t *labeling);
lpmap_status check_labeling_range(const lpmap_model *model, const size_t *labeling,
                                  lpmap_error *error);

/* Such as "cluster 3-7-9". */
lpmap_term_name name_scope(const lpmap_model *model, const char *kind, lpmap_scope over);

/* The index, in the term's full table, of the entry that the labeling selects. */
size_t term_entry(const lpmap_model *model, size_t term, const size_t *labeling);
double term_cost(const lpmap_model *model, size_t term, size_t entry);

/* lpmap_energy, and with it the sum of the magnitudes in it, the constant's aside. */
double energy_and_magnitude(const lpmap_model *model, const size_t *labeling, double *magnitude);
double energy_magnitude(const lpmap_model *model, const size_t *labeling);

/* The energy of `a` less that of `b`, which keeps its digits whatever the two have in common.
 * `magnitude` (may be NULL) gets that of the costs in which they differ. */
double energy_difference(const lpmap_model *model, const size_t *a, const size_t *b,
                         double *magnitude);

/* Whether `a` is cheaper than `b`. Their energies are given, and may have been rounded alike. */
bool is_cheaper(const lpmap_model *model, const size_t *a, double energy_of_a, const size_t *b,
                double energy_of_b);

/* A sum with a cost of this many typical ones keeps few digits of those. */
#define WIDE_RANGE 0x1p30

static inline bool has_wide_range(const lpmap_model *model) {
    return model->largest_cost > WIDE_RANGE * model->typical_cost;
}

static inline size_t label_count(const lpmap_model *model, size_t variable) {
    INVARIANT(variable < model->variable_count);
    return model->first_label[variable + 1] - model->first_label[variable];
}

static inline size_t own_variable_count(const lpmap_model *model) {
    return model->variable_count - model->added_count;
}

static inline size_t total_labels(const lpmap_model *model) {
    return model->first_label[model->variable_count];
}

static inline const bool *dead_labels(const lpmap_model *model, size_t variable) {
    return model->dead + model->first_label[variable];
}

static inline const cost_table *factor_table(const lpmap_model *model, size_t factor) {
    INVARIANT(factor < model->factor_count);
    return model->tables[model->factors[factor].table];
}

static inline size_t factor_arity(const lpmap_model *model, size_t factor) {
    return factor_table(model, factor)->arity;
}

static inline const size_t *factor_scope(const lpmap_model *model, size_t factor) {
    return model->scopes + model->factors[factor].first;
}

static inline const lpmap_link *all_links(const lpmap_model *model) {
    if (!atomic_load_explicit(&model->gate->is_open, memory_order_acquire))
        write_links(model);
    return model->links;
}

static inline const lpmap_link *link_at(const lpmap_model *model, size_t number) {
    return all_links(model) + number;
}

static inline const lpmap_link *factor_link(const lpmap_model *model, size_t factor,
                                            size_t position) {
    INVARIANT(position < factor_arity(model, factor));
    const lpmap_link *links = all_links(model);
    return links + model->scope_links[model->factors[factor].first + position];
}

static inline size_t term_count(const lpmap_model *model) {
    return model->variable_count + model->factor_count;
}

static inline bool term_is_node(const lpmap_model *model, size_t term) {
    return term < model->variable_count;
}

static inline size_t factor_term(const lpmap_model *model, size_t factor) {
    return model->variable_count + factor;
}

static inline size_t term_factor(const lpmap_model *model, size_t term) {
    INVARIANT(!term_is_node(model, term) && term < term_count(model));
    return term - model->variable_count;
}

static inline size_t term_arity(const lpmap_model *model, size_t term) {
    return term_is_node(model, term) ? 1 : factor_arity(model, term_factor(model, term));
}

static inline size_t term_variable(const lpmap_model *model, size_t term, size_t position) {
    return term_is_node(model, term) ? term
                                     : factor_scope(model, term_factor(model, term))[position];
}

static inline size_t term_size(const lpmap_model *model, size_t term) {
    return term_is_node(model, term) ? label_count(model, term)
                                     : table_size(factor_table(model, term_factor(model, term)));
}

static inline piece_span pieces_of(const lpmap_model *model, size_t term) {
    return term_is_node(model, term) ? pieces_at(&model->functions, 1, term)
                                     : pieces_at(&model->functions, 2, term_factor(model, term));
}

static inline size_t piece_term(const lpmap_model *model, const function_piece *piece) {
    return piece->table->arity > 1 ? factor_term(model, piece->place) : piece->place;
}

#define FOR_EACH_LINK(link, model, variable)                                                       \
    for (const lpmap_link *link = link_at(model, (model)->first_link[variable]);                   \
         link < (model)->links + (model)->first_link[(variable) + 1]; link++)

#endif
