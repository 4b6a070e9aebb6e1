/* A factor graph whose energy is minimised, and the builder that makes one.
 *
 * A finished model has a constant, one unary table per variable, and factors over two or more
 * variables, each with an ascending scope that no other factor has. INFINITY forbids an entry.
 * In every table the last variable runs fastest. A labeling is one size_t per variable. */
#ifndef LPMAP_MODEL_H
#define LPMAP_MODEL_H

#include <lpmap/base.h>

LPMAP_BEGIN_DECLS

typedef struct lpmap_builder lpmap_builder;
typedef struct lpmap_model lpmap_model;

/* ---- Building. A call that fails leaves the builder's model as it was. ---- */

lpmap_status lpmap_builder_new(lpmap_builder **builder, lpmap_error *error);

/* A builder that starts as the model, with its names and its upper bound. */
lpmap_status lpmap_builder_from_model(const lpmap_model *model, lpmap_builder **builder,
                                      lpmap_error *error);
void lpmap_builder_free(lpmap_builder *builder);

/* Adds `count` variables with `labels` labels each. Variables are numbered from 0 as they come. */
lpmap_status lpmap_builder_add_variables(lpmap_builder *builder, size_t count, size_t labels,
                                         lpmap_error *error);

/* Adds costs over distinct variables, given in any order. Arity 0 adds a constant. Costs over the
 * same variables are summed in the order of the calls. NaN and -INFINITY are refused. */
lpmap_status lpmap_builder_add_costs(lpmap_builder *builder, size_t arity, const size_t *scope,
                                     const double *costs, lpmap_error *error);

/* Stores a table for lpmap_builder_add_factor. Equal tables are stored once however they come;
 * this only saves passing the same costs again. */
lpmap_status lpmap_builder_add_table(lpmap_builder *builder, size_t arity, const size_t *shape,
                                     const double *costs, size_t *table, lpmap_error *error);

/* Stores a Potts table, in memory that grows with rows + columns. */
lpmap_status lpmap_builder_add_potts(lpmap_builder *builder, size_t rows, size_t columns,
                                     double equal, double unequal, size_t *table,
                                     lpmap_error *error);

/* As lpmap_builder_add_costs, with a stored table whose shape matches the scope. */
lpmap_status lpmap_builder_add_factor(lpmap_builder *builder, const size_t *scope, size_t table,
                                      lpmap_error *error);

/* Tables of one shape, each over a scope of its own. */
typedef struct lpmap_batch {
    size_t count, arity;
    const size_t *scopes; /* one after the other */
    const size_t *shape;
    const double *costs; /* likewise, or just one table if it `is_shared` */
    bool is_shared;
} lpmap_batch;

/* As lpmap_builder_add_costs for each table. All are checked before any is added. */
lpmap_status lpmap_builder_add_batches(lpmap_builder *builder, const lpmap_batch *batches,
                                       size_t count, lpmap_error *error);

/* Only energies under `bound` are solutions. Set it again after adding costs to a model from a
 * file, whose bound takes every energy for a multiple of the file's unit. */
void lpmap_builder_set_upper_bound(lpmap_builder *builder, double bound);

/* Costs that are added from now on belong to a new function of this name, which reports then use.
 * With NULL they belong to none. */
lpmap_status lpmap_builder_begin_function(lpmap_builder *builder, const char *name,
                                          lpmap_error *error);

/* Makes the variables that <lpmap/automata.h> has added ordinary ones. */
void lpmap_builder_adopt_added(lpmap_builder *builder);

/* Evidence: forbids every other label of the variable. */
lpmap_status lpmap_builder_fix(lpmap_builder *builder, size_t variable, size_t label,
                               lpmap_error *error);

/* Names are for reports and files, and need not differ. Each is copied, and must be text of 1 to
 * LPMAP_MAX_NAME bytes with no control character. */
lpmap_status lpmap_builder_name_variable(lpmap_builder *builder, size_t variable, const char *name,
                                         lpmap_error *error);
lpmap_status lpmap_builder_name_label(lpmap_builder *builder, size_t variable, size_t label,
                                      const char *name, lpmap_error *error);

/* Makes the model and frees the builder, also on failure. */
lpmap_status lpmap_builder_finish(lpmap_builder *builder, lpmap_model **model, lpmap_error *error);

/* A grid with four neighbours, numbered row by row. `unary` has each variable's costs in turn.
 * Every edge has the table `pairwise`, whose rows belong to the left or upper variable. */
lpmap_status lpmap_make_grid(size_t rows, size_t columns, size_t labels, const double *unary,
                             const double *pairwise, lpmap_model **model, lpmap_error *error);

void lpmap_model_free(lpmap_model *model);

/* ---- Variables and factors ---- */

size_t lpmap_variable_count(const lpmap_model *model);

/* All but those that stand for the states of automata, which come last. Solvers, traces and proofs
 * have a label for every variable; files and reports have these alone. */
size_t lpmap_own_variable_count(const lpmap_model *model);

/* Gives the added variables the labels that suit the others best. */
lpmap_status lpmap_complete_labeling(const lpmap_model *model, size_t *labeling,
                                     lpmap_error *error);

size_t lpmap_label_count(const lpmap_model *model, size_t variable);

/* Those of the later variables follow without a gap. */
const double *lpmap_unary_costs(const lpmap_model *model, size_t variable);
double lpmap_constant(const lpmap_model *model);

/* NULL for one that has no name. */
const char *lpmap_variable_name(const lpmap_model *model, size_t variable);
const char *lpmap_label_name(const lpmap_model *model, size_t variable, size_t label);

/* A label is dead if it is forbidden, or if a factor has no finite entry for it among live labels.
 * Bounds range over live labels, and phi on a dead one is ignored. */
bool lpmap_label_is_dead(const lpmap_model *model, size_t variable, size_t label);

size_t lpmap_factor_count(const lpmap_model *model);
size_t lpmap_factor_arity(const lpmap_model *model, size_t factor);
const size_t *lpmap_factor_scope(const lpmap_model *model, size_t factor);

/* `labels` holds one label per variable of the scope. */
double lpmap_factor_cost(const lpmap_model *model, size_t factor, const size_t *labels);

/* The table as it is stored: the last variable picks the column, and the others the row, which
 * starts `row_stride` doubles after the one before. Rows may overlap, and the stride be negative.
 */
const double *lpmap_factor_rows(const lpmap_model *model, size_t factor, ptrdiff_t *row_stride);

/* The factor with this ascending scope, or LPMAP_NONE. Costs the least degree in the scope. */
size_t lpmap_find_factor(const lpmap_model *model, size_t arity, const size_t *scope);

/* The constant included. NaN if a label is out of range. */
double lpmap_energy(const lpmap_model *model, const size_t *labeling);

/* A .wcsp or .cfn file accepts only energies under its upper bound; other models have INFINITY.
 * Solutions, assessments and proofs apply it. lpmap_energy, the LP and traces are about the sum of
 * the costs. */
double lpmap_upper_bound(const lpmap_model *model);

/* Whether a labeling with this energy is a solution. Unlike "<", it is safe against rounding. */
bool lpmap_is_under_bound(const lpmap_model *model, double energy);

/* False if the tables' greatest finite costs add up to less than the upper bound. */
bool lpmap_bound_may_bind(const lpmap_model *model);

/* ---- What the model's file says of it ---- */

/* An energy in the file's own sense: negated if that maximises. */
double lpmap_objective(const lpmap_model *model, double energy);

/* "cut", "score" and the like for a file that maximises; otherwise NULL. */
const char *lpmap_maximized(const lpmap_model *model);

size_t lpmap_function_count(const lpmap_model *model);
const char *lpmap_function_name(const lpmap_model *model, size_t function);

/* What the labeling pays to each named function, on the file's scale even in whole units. */
void lpmap_function_costs(const lpmap_model *model, const size_t *labeling, double *costs);

/* ---- Links. Each joins a variable to one of its factors, and carries one vector of phi. ---- */

typedef struct lpmap_link {
    size_t variable;
    size_t factor;
    size_t position; /* of the variable in the factor's scope; 0 is the lowest variable */
    size_t offset;   /* of this link's vector in a whole phi */
} lpmap_link;

size_t lpmap_degree(const lpmap_model *model, size_t variable);

/* The k-th link of a variable, for k under its degree. */
const lpmap_link *lpmap_variable_link(const lpmap_model *model, size_t variable, size_t k);
const lpmap_link *lpmap_factor_link(const lpmap_model *model, size_t factor, size_t position);

/* The number of doubles in a whole phi. */
size_t lpmap_phi_size(const lpmap_model *model);

/* ---- Terms. Term i is variable i's unary table; term variable_count + f is factor f. ---- */

size_t lpmap_term_count(const lpmap_model *model);

typedef struct lpmap_term_name {
    char text[112]; /* "node 3", "edge 3-7" or "factor 3-7-9", with its names and its functions' */
} lpmap_term_name;

/* A number past the model's terms is a solver's own cluster or part; see lpmap_name_place. */
lpmap_term_name lpmap_name_term(const lpmap_model *model, size_t term);

/* Distinct variables in any order. A table over them runs the last one fastest. */
typedef struct lpmap_scope {
    size_t arity;
    const size_t *variables;
} lpmap_scope;

/* The links that a solver has shown: to the model's factors, to clusters and to parts. */
typedef struct lpmap_relaxation lpmap_relaxation;

#define LPMAP_MAX_CLUSTER                                                                          \
    ((size_t)1 << 22)                      /* entries of a cluster, or of a part's widest table    \
                                            */
#define LPMAP_MAX_LINKED ((size_t)1 << 25) /* entries of all links to clusters and parts */

/* Why propagation alone shows that no labeling is finite. */
typedef struct lpmap_conflict {
    size_t variable; /* that ran out of labels; LPMAP_NONE if only the constant is infinite */
    /* These terms together forbid every labeling, though fewer might. The first `direct_count` took
     * the variable's labels, and the others took the labels that supported those. */
    const size_t *terms;
    size_t term_count, direct_count;
} lpmap_conflict;

/* NULL unless the summary says `infeasible`. It lasts as long as the model. */
const lpmap_conflict *lpmap_model_conflict(const lpmap_model *model);

/* ---- What kind of model it is ---- */

typedef struct lpmap_summary {
    size_t variables; /* the added ones included */
    size_t factors;   /* over two or more variables */
    size_t tables;    /* distinct ones among those factors */
    size_t min_labels, max_labels, max_arity, max_degree;
    size_t entries; /* of all terms, shared tables counted each time */
    size_t forbidden_entries;
    size_t dead_labels;
    double log10_labelings; /* over live labels */
    double typical_cost;    /* median distance of a cost from its table's least, to a factor of 2 */
    bool infeasible;        /* the constant is infinite, or a variable has no live label */
    bool forest;            /* the factor graph has no cycle */
    bool chain;             /* every factor joins some i and i + 1 */
    bool binary_pairwise;   /* at most two live labels a variable, and two variables a factor */
    bool submodular;        /* pairwise, and submodular in the given order of labels */
} lpmap_summary;

/* Takes time in proportion to the entries. */
lpmap_summary lpmap_summarize(const lpmap_model *model);

typedef struct lpmap_edge {
    size_t from, to;
} lpmap_edge;

/* An undirected graph on the vertices 0 to vertex_count - 1. */
typedef struct lpmap_graph {
    size_t vertex_count;
    size_t edge_count;
    lpmap_edge *edges;
} lpmap_graph;

LPMAP_END_DECLS

#endif
