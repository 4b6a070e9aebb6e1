/* What the code relies on. The library never aborts, so these are tested only in the builds for the
 * sanitizers and the fuzzers, which define LPMAP_CHECK_INVARIANTS. */
#ifndef BASE_INVARIANT_H
#define BASE_INVARIANT_H

#ifdef LPMAP_CHECK_INVARIANTS
#include <assert.h>
#define INVARIANT(condition) assert(condition)
#else
#define INVARIANT(condition) ((void)sizeof(!(condition)))
#endif

#endif
