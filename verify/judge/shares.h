/* What the links to clusters and parts add to an entry. */
#ifndef JUDGE_SHARES_H
#define JUDGE_SHARES_H

#include "verify/judge/accounts.h"

/* An entry while it is being summed. */
typedef struct running_entry {
    wide_sum value;
    double doubt, allowance, magnitude;
} running_entry;

static inline void add_share(running_entry *entry, double share, double allowance) {
    sum_add_counting_loss(&entry->value, share, &entry->doubt);
    entry->magnitude += fabs(share);
    entry->allowance += allowance;
}

/* For what a link carries of this entry of its term. */
static inline double share_allowance(const ledger *book, size_t term, size_t entry) {
    if (term_is_node(book->model, term))
        return ledger_allowance(book, term, entry);
    const region_account *account = &book->accounts[term];
    return account->relative * lesser(account->entries[entry].peak, book->peak_limit);
}

/* To an entry of a factor or a cluster: less what its holders have, and with what it holds. */
void add_linked_shares(const ledger *book, size_t term, const size_t *labels, running_entry *entry);

#endif
