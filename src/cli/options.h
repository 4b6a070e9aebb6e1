/* Reading a command's arguments. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

/* Reads a command's arguments into the targets of `table`, and into its `operand_count`
 * operands, and checks its outputs. Returns false if the command is over, with help shown or a
 * complaint made. */
bool parse_command(const command *self, char **arguments, const option *table,
                   const char **operands, size_t operand_count, exit_code *code);

/* The index of `word` among `choices`, in any letter case and with '_' for '-'; or -1. */
int find_choice(const char *const *choices, const char *word);

/* Whether all of `text` is a whole number. */
bool parse_count(const char *text, size_t *count);

#endif
