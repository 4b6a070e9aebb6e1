/* The numbers behind a campaign's failure. */
#ifndef CLI_FAILING_STEP_H
#define CLI_FAILING_STEP_H

#include "cli/cli.h"

/* The saved model's tables before and after the failing step, if they fit on a screen. */
void print_failing_step(const lpmap_failure *failure);

#endif
