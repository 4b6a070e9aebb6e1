/* The model file that `convert` and `generate` write. */
#ifndef CLI_SAVING_H
#define CLI_SAVING_H

#include "cli/json.h"

typedef struct model_output {
    const char *path;
    int format, values; /* choices, or -1 */
    size_t decimals;    /* SIZE_MAX if not given */
    bool shift, underflow;
    option table[7];
} model_output;

/* `output` must stay where it is, since its table points into it. */
void init_model_output(model_output *output);

/* Complains of options that are missing or at odds. */
bool can_save(const command *self, const model_output *output, bool json);

/* Writes the model and reports. With `json`, it prints one object that starts with `key`. */
exit_code save_model(const model_output *output, const lpmap_model *model, bool json,
                     const char *key, json_t *value);

#endif
