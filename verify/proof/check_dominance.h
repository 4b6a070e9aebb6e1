/* The rule of dominance: labels go if putting others in their place, all at once, never raises
 * the sum of the terms. LPMAP_ERROR_INPUT is a rejection. */
#ifndef LPMAP_VERIFY_PROOF_CHECK_DOMINANCE_H
#define LPMAP_VERIFY_PROOF_CHECK_DOMINANCE_H

#include "verify/proof/check_state.h"

typedef struct preference {
    size_t variable;
    size_t worse, better; /* two of its labels left */
} preference;

/* The variables must ascend. */
lpmap_status state_prefer(check_state *state, const preference *list, size_t count);

#endif
