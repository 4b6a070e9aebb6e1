/* Shrinks an infeasible model's constraints to a few. Each set that is kept was proved infeasible.
 * A constraint is a named function, or what a term forbids beyond its functions, such as evidence.
 */
#include "base/error.h"
#include "model/builder.h"
#include "verify/certify/series.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Constraints are numbered: the terms, and then the functions. */
typedef struct inquiry {
    const lpmap_model *model;
    proof_series proofs;
    bool *is_in;
    size_t *members, count;
    double *costs;
    bool has_doubt; /* some set could not be decided in time */
} inquiry;

static size_t constraint_of(const lpmap_model *model, const function_piece *piece) {
    return term_count(model) + piece->function;
}

/* Whether the term forbids the entry although none of its functions does. */
static bool forbids_itself(const lpmap_model *model, size_t term, size_t entry) {
    if (!isinf(term_cost(model, term, entry)))
        return false;
    const piece_span pieces = pieces_of(model, term);
    for (const function_piece *piece = pieces.first; piece < pieces.end; piece++)
        if (isinf(table_entry(piece->table, entry)))
            return false;
    return true;
}

static lpmap_status add_term(lpmap_builder *builder, const inquiry *self, size_t term,
                             lpmap_error *error) {
    const lpmap_model *model = self->model;
    const piece_span pieces = pieces_of(model, term);
    bool is_needed = self->is_in[term];
    for (const function_piece *piece = pieces.first; piece < pieces.end; piece++)
        is_needed |= self->is_in[constraint_of(model, piece)];
    if (!is_needed)
        return LPMAP_OK;
    for (size_t e = 0; e < term_size(model, term); e++) {
        bool is_forbidden = self->is_in[term] && forbids_itself(model, term, e);
        for (const function_piece *piece = pieces.first; piece < pieces.end; piece++)
            is_forbidden |=
                self->is_in[constraint_of(model, piece)] && isinf(table_entry(piece->table, e));
        self->costs[e] = is_forbidden ? INFINITY : 0;
    }
    const size_t *scope =
        term_is_node(model, term) ? &term : factor_scope(model, term_factor(model, term));
    return lpmap_builder_add_costs(builder, term_arity(model, term), scope, self->costs, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    const inquiry *self = context;
    for (size_t i = 0; i < self->model->variable_count; i++)
        TRY(lpmap_builder_add_variables(builder, 1, label_count(self->model, i), error));
    for (size_t t = 0; t < term_count(self->model); t++)
        TRY(add_term(builder, self, t, error));
    return LPMAP_OK;
}

static lpmap_status try_set(inquiry *self, double share, bool *is_infeasible, lpmap_error *error) {
    lpmap_model *model;
    lpmap_proof_verdict verdict;
    TRY(build_model(fill, self, &model, error));
    TRY(series_prove(&self->proofs, model, NULL, share, &verdict, error));
    *is_infeasible = verdict.status == LPMAP_PROOF_INFEASIBLE;
    self->has_doubt |= !*is_infeasible && !verdict.labeling;
    lpmap_proof_verdict_free(&verdict);
    return LPMAP_OK;
}

/* Tries to do without each run of `length` members in turn. */
static lpmap_status thin_out(inquiry *self, size_t length, lpmap_error *error) {
    for (size_t first = 0; first < self->count && stage_continues(&self->proofs.clock);) {
        const size_t end = min_size(first + length, self->count);
        bool is_spare;
        for (size_t k = first; k < end; k++)
            self->is_in[self->members[k]] = false;
        TRY(try_set(self, 0.25, &is_spare, error));
        if (is_spare) {
            memmove(self->members + first, self->members + end,
                    (self->count - end) * sizeof(size_t));
            self->count -= end - first;
        }
        for (; !is_spare && first < end; first++)
            self->is_in[self->members[first]] = true;
    }
    return LPMAP_OK;
}

static void list_constraints(inquiry *self) {
    const lpmap_model *model = self->model;
    for (size_t t = 0; t < term_count(model); t++) {
        const piece_span pieces = pieces_of(model, t);
        for (size_t e = 0; e < term_size(model, t); e++) {
            self->is_in[t] |= forbids_itself(model, t, e);
            for (const function_piece *piece = pieces.first; piece < pieces.end; piece++)
                self->is_in[constraint_of(model, piece)] |=
                    isinf(table_entry(piece->table, e)) != 0;
        }
    }
    for (size_t k = 0; k < term_count(model) + lpmap_function_count(model); k++)
        if (self->is_in[k])
            self->members[self->count++] = k;
}

/* A variable's term that leaves it one label is shown as evidence is typed. */
static lpmap_term_name name_of(const lpmap_model *model, size_t constraint) {
    lpmap_term_name name;
    if (constraint >= term_count(model)) {
        snprintf(name.text, sizeof name.text, "%s",
                 lpmap_function_name(model, constraint - term_count(model)));
        return name;
    }
    size_t left = 0, label = 0;
    for (size_t a = 0; constraint < own_variable_count(model) && a < label_count(model, constraint);
         a++)
        if (!isinf(term_cost(model, constraint, a))) {
            left++;
            label = a;
        }
    if (left != 1)
        return lpmap_name_term(model, constraint);
    char numbers[2][24];
    snprintf(numbers[0], sizeof numbers[0], "%zu", constraint);
    snprintf(numbers[1], sizeof numbers[1], "%zu", label);
    const char *variable = lpmap_variable_name(model, constraint),
               *state = lpmap_label_name(model, constraint, label);
    snprintf(name.text, sizeof name.text, "%s=%s", variable ? variable : numbers[0],
             state ? state : numbers[1]);
    return name;
}

static lpmap_status shrink(inquiry *self, lpmap_conflict_set *found, lpmap_error *error) {
    bool is_infeasible;
    list_constraints(self);
    TRY(try_set(self, 1, &is_infeasible, error));
    if (!is_infeasible)
        return LPMAP_OK;
    for (size_t length = self->count; length > 1;) {
        length = (min_size(length, self->count) + 1) / 2;
        TRY(thin_out(self, length, error));
    }
    found->names = allocate(self->count, sizeof *found->names);
    if (!found->names)
        return FAIL_MEMORY(error);
    for (; found->count < self->count; found->count++)
        found->names[found->count] = name_of(self->model, self->members[found->count]);
    found->is_minimal =
        !self->has_doubt && !self->proofs.clock.timed_out && !self->proofs.clock.interrupted;
    return LPMAP_OK;
}

lpmap_status lpmap_find_conflict_set(const lpmap_model *model, const lpmap_certify_options *options,
                                     lpmap_conflict_set *found, lpmap_error *error) {
    *found = (lpmap_conflict_set){0};
    if (isinf(model->constant) || model_entry_count(model) > LPMAP_CERTIFY_MAX_ENTRIES)
        return LPMAP_OK;
    size_t largest = 0;
    for (size_t t = 0; t < term_count(model); t++)
        largest = max_size(largest, term_size(model, t));
    pool memory = {0};
    inquiry self = {model, .proofs = series_begin("finding a conflict", options)};
    POOL_ARRAY(&memory, self.is_in, term_count(model) + lpmap_function_count(model));
    POOL_ARRAY(&memory, self.members, term_count(model) + lpmap_function_count(model));
    POOL_ARRAY(&memory, self.costs, largest);
    const lpmap_status status = memory.failed ? FAIL_MEMORY(error) : shrink(&self, found, error);
    pool_free(&memory);
    return status;
}
