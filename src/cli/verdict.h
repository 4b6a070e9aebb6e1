/* How the commands that make and check proofs state what is proved. */
#ifndef CLI_VERDICT_H
#define CLI_VERDICT_H

#include "cli/json.h"

/* EXIT_DONE if optimal or infeasible, EXIT_LIMIT if bounded, and EXIT_CHECK_FAILED if rejected. */
exit_code verdict_exit_code(const lpmap_proof_verdict *verdict);

/* The status, then the reason or the bounds and the labeling. */
void print_proof_verdict(const lpmap_model *model, const lpmap_proof_verdict *verdict);

json_t *json_proof_verdict(const lpmap_model *model, const lpmap_proof_verdict *verdict);

typedef struct reading_words {
    char text[200];
} reading_words;

/* The model's file and the options that it was read with, without any folder. */
reading_words describe_reading(const model_input *input);

#endif
