/* Hands a stored certificate to a prover, by way of the checker. */
#ifndef LPMAP_VERIFY_CERTIFY_RESUME_H
#define LPMAP_VERIFY_CERTIFY_RESUME_H

#include "prove/prover.h"

/* Offers its labelings and its proof. A certificate that is rejected is bad input. */
lpmap_status resume_from(prover *search, const char *path, size_t decimals, lpmap_error *error);

#endif
