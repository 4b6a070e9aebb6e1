/* phi of a pairwise model, packed for the kernels' passes of TRW-S.
 *
 * A pass overwrites phi at the later end of each edge before it reads it, so each edge needs room
 * for one vector only: that of the end which the next pass visits first. */
#ifndef SOLVERS_PACKING_H
#define SOLVERS_PACKING_H

#include "solvers/run.h"

/* Packs the run's phi for a forward pass. NULL if the run must take elementary steps, because it
 * is watched or has larger factors, or if memory ran out. */
packing *pack_phi(lpmap_run *run);

/* The next pass: forward and backward take turns. A backward one returns D(phi). */
double packed_pass(packing *packed);

message_reader packed_phi;

/* Copies each edge's vector to the run's phi. Its other end stays out of date. */
void unpack_phi(lpmap_run *run);

#endif
