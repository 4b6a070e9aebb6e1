/* lpmap: a referee for MAP-inference solvers. This header includes all the others but learn.h.
 *
 * The library never prints, exits or aborts, and has no mutable global state. A finished model is
 * read-only, so threads may share it. Indices passed to accessors must be in range. */
#ifndef LPMAP_LPMAP_H
#define LPMAP_LPMAP_H

#include <lpmap/automata.h>
#include <lpmap/base.h>
#include <lpmap/campaign.h>
#include <lpmap/certify.h>
#include <lpmap/compare.h>
#include <lpmap/dual.h>
#include <lpmap/exercise.h>
#include <lpmap/explain.h>
#include <lpmap/export.h>
#include <lpmap/external.h>
#include <lpmap/generate.h>
#include <lpmap/image.h>
#include <lpmap/io.h>
#include <lpmap/lp.h>
#include <lpmap/model.h>
#include <lpmap/proof.h>
#include <lpmap/solver.h>
#include <lpmap/steps.h>
#include <lpmap/verify.h>

#endif
