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

/* Fails with the reason of the first claim that is not. */
void assert_all_confirmed(const lpmap_verdict *verdict);

/* The state of a claim in a solver's part of a report; "not made" if it is not listed. */
const char *state_of(const json_t *verdict, const char *claim);

void compile_plugin(const char *source, const char *object);

/* Skips the test if the program is not installed. */
void need_program(const char *name);

bool has_verified_checker(void);

#endif
