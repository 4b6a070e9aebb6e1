/* All the solvers on one model. */
#ifndef LPMAP_VERIFY_COMPARE_CONTEST_H
#define LPMAP_VERIFY_COMPARE_CONTEST_H

#include <lpmap/compare.h>

/* Fills in a contest from contest_init. Whatever goes wrong becomes the status of its entries.
 * It tells the monitor what it is working on, and cannot be stopped. */
void hold_contest(const lpmap_compare_options *options, lpmap_monitor monitor,
                  lpmap_contest *contest);

#endif
