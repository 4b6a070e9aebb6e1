/* Running `lpmap verify` on one solver, and reading what it says. */
#ifndef TESTS_VERDICTS_H
#define TESTS_VERDICTS_H

#include "support.h"

/* The first solver's part of the report of `lpmap verify ARGUMENTS`, which must exit with `code`.
 */
const json_t *verdict_of(const char *arguments, int code);

/* The violation of a check, which must have failed. */
const json_t *violation_of(const json_t *verdict, const char *check);

size_t violation_count(const json_t *verdict);

/* Skips the test if the program is not installed. */
void need_program(const char *name);

#endif
