#include "cli/sequel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOWN = 40 };
#define LEAST_CONFLICT_SECONDS 2.0

static size_t own_labels(const lpmap_model *model) {
    size_t count = 0;
    for (size_t i = 0; i < lpmap_own_variable_count(model); i++)
        count += lpmap_label_count(model, i);
    return count;
}

lpmap_status find_sequel(sequel *self, const lpmap_model *model, const lpmap_certify_result *result,
                         lpmap_certify_options options, lpmap_error *error) {
    const lpmap_proof_status status = result->verdict.status;
    const double spent = result->search_seconds + result->check_seconds;
    if (options.time_limit > 0)
        options.time_limit = fmax(options.time_limit - spent, 1e-9);
    else if (status == LPMAP_PROOF_INFEASIBLE) /* nobody has asked to wait for it */
        options.time_limit = fmax(LEAST_CONFLICT_SECONDS, 2 * spent);
    if (status == LPMAP_PROOF_INFEASIBLE &&
        lpmap_find_conflict_set(model, &options, &self->conflict, error) != LPMAP_OK)
        return error->status;
    if (!self->wants_marginals || status == LPMAP_PROOF_BOUNDED || status == LPMAP_PROOF_REJECTED)
        return LPMAP_OK;
    self->marginals = calloc(own_labels(model) + 1, sizeof *self->marginals);
    if (!self->marginals)
        return (*error = (lpmap_error){LPMAP_ERROR_MEMORY, "out of memory"}).status;
    for (size_t k = 0, count = own_labels(model); k < count; k++)
        self->marginals[k] = INFINITY;
    return status == LPMAP_PROOF_OPTIMAL
               ? lpmap_min_marginals(model, &result->verdict, &options, self->marginals,
                                     &self->unique, error)
               : LPMAP_OK;
}

bool sequel_is_whole(const sequel *self, const lpmap_model *model) {
    for (size_t k = 0, count = own_labels(model); self->marginals && k < count; k++)
        if (isnan(self->marginals[k]))
            return false;
    return true;
}

static void print_marginals(const sequel *self, const lpmap_model *model) {
    static const char *const answers[] = {
        [LPMAP_UNIQUE_UNKNOWN] = "not known; time ran out",
        [LPMAP_UNIQUE_YES] = "yes: every other labeling has more energy",
        [LPMAP_UNIQUE_NO] = "no: another labeling has the same energy"};
    const double *energy = self->marginals;
    print_field("unique", "%s", answers[self->unique]);
    puts("\nThe least energy with each label:");
    for (size_t i = 0; i < lpmap_own_variable_count(model); i++) {
        fputs("  ", stdout);
        print_name(lpmap_variable_name(model, i), i);
        for (size_t a = 0; a < lpmap_label_count(model, i); a++, energy++) {
            fputs(a ? ", " : ": ", stdout);
            print_name(lpmap_label_name(model, i, a), a);
            printf(isnan(*energy) ? " not known" : " at %.12g", *energy);
        }
        putchar('\n');
    }
}

void print_sequel(const sequel *self, const lpmap_model *model) {
    const lpmap_conflict_set *set = &self->conflict;
    if (set->count > 0)
        print_field("because",
                    set->is_minimal
                        ? "these %zu conflict, and none of them is spare:"
                        : "these %zu conflict; with a longer --time-limit they may be fewer:",
                    set->count);
    for (size_t k = 0; k < set->count && k < SHOWN; k++)
        print_field("", "%s", set->names[k].text);
    if (set->count > SHOWN)
        print_field("", "and %zu more, which --json lists", set->count - SHOWN);
    if (self->marginals && (self->unique || !sequel_is_whole(self, model)))
        print_marginals(self, model);
}

static json_t *json_marginals(const double *energy, const lpmap_model *model) {
    json_t *rows = energy ? json_array() : json_null();
    for (size_t i = 0; energy && i < lpmap_own_variable_count(model); i++) {
        json_t *row = json_array();
        for (size_t a = 0; a < lpmap_label_count(model, i); a++)
            row = json_with_item(row, json_number(*energy++));
        rows = json_with_item(rows, row);
    }
    return rows;
}

json_t *json_with_sequel(json_t *object, const sequel *self, const lpmap_model *model) {
    json_t *names = self->conflict.count ? json_array() : json_null();
    for (size_t k = 0; k < self->conflict.count; k++)
        names = json_with_item(names, json_text(self->conflict.names[k].text));
    object = json_with_key(object, "conflicting", names);
    if (!self->wants_marginals)
        return object;
    object = json_with_key(object, "min_marginals", json_marginals(self->marginals, model));
    return json_with_key(object, "unique",
                         self->unique ? json_boolean(self->unique == LPMAP_UNIQUE_YES)
                                      : json_null());
}

void sequel_free(sequel *self) {
    free(self->marginals);
    free(self->conflict.names);
}
