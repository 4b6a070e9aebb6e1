/* The words of --require. */
#ifndef LPMAP_CLI_REQUIREMENTS_H
#define LPMAP_CLI_REQUIREMENTS_H

#include "cli/cli.h"

/* Adds one requirement. False after a complaint. */
bool parse_requirement(const char *text, lpmap_requirements *required);

#endif
