/* The model file that `convert` and `generate` write. */
#ifndef CLI_SAVING_H
#define CLI_SAVING_H

#include "cli/json.h"

typedef struct model_output {
    const char *path;
    int format, values; /* choices, or -1 */
    size_t decimals;    /* SIZE_MAX if not given */
    bool shift, underflow, blur, drop_bound;
    const size_t *solution; /* under the model's upper bound; may be NULL */
    option table[9];
} model_output;

/* `output` must stay where it is, since its table points into it. */
void init_model_output(model_output *output);

/* Complains if no file is named. */
bool can_save(const command *self, const model_output *output);

/* Whether the format has a place for an upper bound. */
bool keeps_bound(const model_output *output);

/* Writes the model and reports. With `json`, it prints one object that starts with `key`. */
exit_code save_model(const model_output *output, const lpmap_model *model, bool json,
                     const char *key, json_t *value);

#endif
