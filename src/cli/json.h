/* Output for programs. A value that could not be made is NULL, and print_json then complains. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "base/json.h"
#include "cli/cli.h"

/* null for NULL. */
json_t *json_labeling(const lpmap_model *model, const size_t *labeling);
json_t *json_lp(const lpmap_model *model, const lpmap_lp_solution *lp);

/* null unless propagation shows the model to be infeasible. */
json_t *json_conflict(const lpmap_model *model);

/* Adds the energy in the file's own sense, and what the labeling (may be NULL) pays to each
 * function. */
json_t *json_with_answer(json_t *object, const lpmap_model *model, double energy,
                         const size_t *labeling);

/* Prints and frees the object, and returns `code` if that worked. */
exit_code print_json(json_t *object, exit_code code);

/* The same for a command that read a model: adds the model's `conflict` and `names`. */
exit_code print_model_json(const model_input *input, json_t *object, exit_code code);

#endif
