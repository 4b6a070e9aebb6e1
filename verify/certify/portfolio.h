/* No one method proves every model soonest, so they take turns, with a budget that doubles. */
#ifndef CERTIFY_PORTFOLIO_H
#define CERTIFY_PORTFOLIO_H

#include "verify/certify/prover.h"

/* Leaves the best labeling and the best proof with the prover. */
void run_portfolio(prover *owner);

#endif
