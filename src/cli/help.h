/* A command's help and its part of the man page, both from its table of options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

void print_help(const command *self, const option *table);
void print_manual_section(const command *self, const option *table);

/* As "a|b|c". */
void join_choices(const char *const *choices, char *text, size_t size);

#endif
