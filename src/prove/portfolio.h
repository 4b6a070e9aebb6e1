/* The whole search: the root, and then several methods in turn, on two cores. */
#ifndef LPMAP_PROVE_PORTFOLIO_H
#define LPMAP_PROVE_PORTFOLIO_H

#include "prove/prover.h"

void run_portfolio(prover *owner);

#endif
