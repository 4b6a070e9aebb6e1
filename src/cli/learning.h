/* The options that `train` and `predict` share. */
#ifndef CLI_LEARNING_H
#define CLI_LEARNING_H

#include <lpmap/learn.h>

#include "cli/json.h"

typedef struct learning_input {
    const char *path;
    lpmap_data_options selection;
    int method; /* among the names after "default", or -1 */
    const char *solver;
    lpmap_inference_options inference;
    double time_limit;
    size_t seed;
    bool json;
    option table[14];
} learning_input;

/* `input` must stay where it is, since its table points into it. */
void init_learning_input(learning_input *input);

/* Completes `inference` after the parsing. Returns false after a complaint. */
bool finish_learning_input(const command *self, learning_input *input);

#endif
