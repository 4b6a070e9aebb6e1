/* The last line of a report, which says the verdict and why. */
#ifndef CLI_CONCLUSION_H
#define CLI_CONCLUSION_H

#include "cli/cli.h"

/* Sets of checks and of needs, one bit each. */
typedef struct findings {
    unsigned confirmed, undecided, needs;
} findings;

void add_finding(findings *found, lpmap_check check, const lpmap_claim *claim);

/* Each starts the line, and leaves it open after a full stop. `extent` follows "was confirmed". */
void print_passed(findings found, const char *extent);
void print_inconclusive(findings found, const char *extent);
void print_failed(void);

/* Adds a sentence to that line, if there is a caveat. */
void print_caveat(const char *solver, lpmap_caveat caveat);

/* "NAME left monotone undecided at step 3:" and the reason. */
void print_undecided(const lpmap_verdict *verdict);

#endif
