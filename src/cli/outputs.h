/* The files that a command writes: that they destroy nothing, and where unfinished work goes. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include <lpmap/lpmap.h>

#include "cli/command.h"

/* Refuses an output that is also an input or another output, or that cannot be written. The
 * operands are inputs. Returns false after a complaint. */
bool check_outputs(const option *table, const char *const *operands, size_t operand_count);

/* Whether the path, which may be NULL, is "-" or leads where standard output does. */
bool is_standard_output(const char *path);

/* Asked before the file is written. */
typedef struct output_place {
    const char *asked; /* may be NULL */
    lpmap_path beside;
} output_place;

output_place plan_output(const char *path);

/* The path that gets the work. Says so if that is not the one that was asked for. */
const char *settle_output(const output_place *place, bool is_finished);

#endif
