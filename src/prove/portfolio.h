/* No one method proves every model soonest, so they take turns, with a budget that doubles. */
#ifndef PROVE_PORTFOLIO_H
#define PROVE_PORTFOLIO_H

#include "prove/prover.h"

/* Leaves the best labeling and the best proof with the prover. */
void run_portfolio(prover *owner);

#endif
