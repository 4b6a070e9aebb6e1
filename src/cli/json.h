/* Output for programs. A value that could not be made is NULL, and print_json then complains. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "cli/cli.h"

#include <jansson.h>

/* "inf" or "-inf" if infinite, and null if NaN. */
json_t *json_number(double number);
json_t *json_size(size_t size);

/* Any bytes. Text that is not UTF-8 keeps its ASCII characters. */
json_t *json_text(const char *text);

/* null for NULL. */
json_t *json_labeling(const lpmap_model *model, const size_t *labeling);
json_t *json_lp(const lpmap_model *model, const lpmap_lp_solution *lp);

/* null unless propagation shows the model to be infeasible. */
json_t *json_conflict(const lpmap_model *model);

/* Each takes `item`, and returns the container; or frees both and returns NULL. */
json_t *json_with_item(json_t *array, json_t *item);
json_t *json_with_key(json_t *object, const char *key, json_t *item);

/* Prints and frees the object, and returns `code` if that worked. */
exit_code print_json(json_t *object, exit_code code);

/* The same for a command that read a model: adds the model's `conflict` and `names`. */
exit_code print_model_json(const model_input *input, json_t *object, exit_code code);

#endif
