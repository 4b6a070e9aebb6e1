/* From a check's first failure to a small model, a trace and a command that replays it. */
#ifndef VERIFY_CAMPAIGN_FAILURE_H
#define VERIFY_CAMPAIGN_FAILURE_H

#include "verify/campaign/trial.h"

/* `failure` has its violation and its first case, which `job` describes. */
lpmap_status document_failure(const trial *job, stage *work, lpmap_failure *failure,
                              lpmap_error *error);

#endif
