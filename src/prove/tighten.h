/* Tightening the relaxation with new, all-zero terms. These need no record in the proof. */
#ifndef PROVE_TIGHTEN_H
#define PROVE_TIGHTEN_H

#include "prove/problem.h"

/* Adds terms of about `allowance` entries in all: pairs that two larger terms share, triangles,
 * and cycles of four. Those that promise most come first. */
void tighten(problem *self, size_t allowance);

#endif
