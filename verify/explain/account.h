#ifndef VERIFY_EXPLAIN_ACCOUNT_H
#define VERIFY_EXPLAIN_ACCOUNT_H

#include <lpmap/history.h>

#include "base/memory.h"

/* Completes an account that has its phi and its labeling. `verdict` is of the solver that they are
 * from, or NULL. `proved` is a labeling that some verdict calls optimal, or NULL. */
lpmap_status settle_account(const lpmap_explanation *whole, const lpmap_verdict *verdict,
                            const size_t *proved, pool *kept, lpmap_account *account,
                            lpmap_error *error);

#endif
