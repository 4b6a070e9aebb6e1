/* What `certify` finds out after its proof: min-marginals, or the constraints that conflict. */
#ifndef LPMAP_CLI_SEQUEL_H
#define LPMAP_CLI_SEQUEL_H

#include "cli/json.h"

/* Zeroed, it has nothing. */
typedef struct sequel {
    bool wants_marginals;
    double *marginals; /* NULL unless the model has an optimum */
    lpmap_uniqueness unique;
    lpmap_conflict_set conflict;
} sequel;

lpmap_status find_sequel(sequel *self, const lpmap_model *model, const lpmap_certify_result *result,
                         lpmap_certify_options options, lpmap_error *error);

/* Whether all that was asked for was found in time. */
bool sequel_is_whole(const sequel *self, const lpmap_model *model);
void print_sequel(const sequel *self, const lpmap_model *model);
json_t *json_with_sequel(json_t *object, const sequel *self, const lpmap_model *model);
void sequel_free(sequel *self);

#endif
