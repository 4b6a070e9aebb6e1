/* The shell commands that show a failure again. */
#ifndef LPMAP_VERIFY_CAMPAIGN_REPLAY_H
#define LPMAP_VERIFY_CAMPAIGN_REPLAY_H

#include "verify/campaign/trial.h"

/* A solver that only the calling program has is replayed from its trace. */
bool is_private(const lpmap_subject *subject);

/* With a `page` the command is `explain`. It prefers the trace, which fails alike every time. */
lpmap_status compose_command(const trial *job, const lpmap_failure *failure, const char *page,
                             char **command, lpmap_error *error);

#endif
