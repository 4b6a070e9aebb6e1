/* What readers and generators need of a builder beyond the public calls. */
#ifndef MODEL_BUILDER_H
#define MODEL_BUILDER_H

#include "model/model.h"

/* The model so far. Only its variables, label counts and tables may be read. */
const lpmap_model *builder_model(const lpmap_builder *builder);

/* The same, for setting `maximized`, `decimals`, `added_count` and `functions`. */
lpmap_model *builder_annotations(lpmap_builder *builder);

/* While this is set, new variables count as added, and scopes may have such. */
void builder_add_states(lpmap_builder *builder, bool adds_states);

/* The function that costs now belong to, or LPMAP_NONE; and the way back to it. */
size_t builder_function(const lpmap_builder *builder);
void builder_resume_function(lpmap_builder *builder, size_t function);

lpmap_status builder_check_variable(const lpmap_builder *builder, size_t variable,
                                    lpmap_error *error);

/* Checks a scope, and gives its shape (up to LPMAP_MAX_ARITY label counts) and its table's size. */
lpmap_status builder_check_scope(const lpmap_builder *builder, size_t arity, const size_t *scope,
                                 size_t *shape, size_t *size, lpmap_error *error);

lpmap_status builder_check_label(const lpmap_builder *builder, size_t variable, size_t label,
                                 lpmap_error *error);

/* Stores a table that depends on b - a alone: the cost of (a, b) is diagonals[rows - 1 - a + b]. */
lpmap_status builder_add_diagonals(lpmap_builder *builder, size_t rows, size_t columns,
                                   const double *diagonals, size_t *table, lpmap_error *error);

/* Default costs, shared tables and bare label counts let a few bytes stand for many costs. While
 * the builder follows a file's count of bytes, it refuses to make more than they warrant, so time
 * and memory stay in proportion to the file. NULL ends that. */
void builder_follow_file(lpmap_builder *builder, const size_t *bytes_read);

/* Refuses if that many more costs would be too many. */
lpmap_status builder_afford(const lpmap_builder *builder, size_t costs, lpmap_error *error);

/* The same, and counts them as made. */
lpmap_status builder_spend(lpmap_builder *builder, size_t costs, lpmap_error *error);

/* Gives zeros to the variables that have no unary costs yet, as finishing would. */
lpmap_status builder_provide_unaries(lpmap_builder *builder, lpmap_error *error);

/* Only energies under `bound` are solutions. It and every cost are multiples of `unit`. */
void builder_set_upper_bound(lpmap_builder *builder, long double bound, double unit);

void builder_note_rounding(lpmap_builder *builder);

/* Forbids the entries that this bound rules out. No cost may be added afterwards. */
lpmap_status builder_forbid_over_bound(lpmap_builder *builder, lpmap_error *error);

/* The greatest finite magnitude that adding costs over the same variables has given. */
double builder_largest_sum(const lpmap_builder *builder);
void builder_note_sums(lpmap_builder *builder, const double *sums, size_t count);

typedef lpmap_status builder_filler(lpmap_builder *builder, void *context, lpmap_error *error);

/* Makes a builder, lets `fill` work on it, and finishes or frees it. */
lpmap_status build_model(builder_filler *fill, void *context, lpmap_model **model,
                         lpmap_error *error);

#endif
