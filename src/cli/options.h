/* Reading a command's arguments. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

/* Reads a command's arguments into the targets of `table`, and into its `operand_count`
 * operands, and checks its outputs. Returns false if the command is over, with help shown or a
 * complaint made. */
bool parse_command(const command *self, char **arguments, const option *table,
                   const char **operands, size_t operand_count, exit_code *code);

typedef struct operand_list {
    const char **items;
    size_t count, least, most;
} operand_list;

/* The same for a command whose operands vary in number. */
bool parse_open_command(const command *self, char **arguments, const option *table,
                        operand_list *found, exit_code *code);

/* "I/N". Shards count from 0 or from 1, as job arrays do: N/N is 0/N. False after a complaint. */
bool parse_shard(const char *text, size_t *shard, size_t *count);

/* Whether all of `text` is a whole number. */
bool parse_count(const char *text, size_t *count);

#endif
