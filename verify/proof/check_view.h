/* The entries of a term that are made of labels left. */
#ifndef LPMAP_VERIFY_PROOF_CHECK_VIEW_H
#define LPMAP_VERIFY_PROOF_CHECK_VIEW_H

#include "verify/proof/check_data.h"

/* Whether that is all of them. */
bool view_is_whole(const check_state *state, const check_term *term);
void view_copy(const check_state *state, const check_term *term, word *to);

/* No entry is under `floor`, so the search ends at one that meets it. */
void view_least(const check_state *state, const check_term *term, const word *floor, word *least);

#endif
