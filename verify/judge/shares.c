#include "verify/judge/shares.h"

void add_linked_shares(const ledger *book, size_t term, const size_t *labels,
                       running_entry *entry) {
    const region *own = &book->graph->regions[term];
    size_t index = 0;
    for (size_t k = 0; k < own->over.arity; k++) {
        index = index * label_count(book->model, own->over.variables[k]) + labels[k];
        if (own->down) /* what it holds was made from theta^phi, with the rounding of that */
            entry->allowance += 2 * ledger_allowance(book, own->over.variables[k], labels[k]);
    }
    if (own->up) {
        const entry_account *account = &book->accounts[term].entries[index];
        add_share(entry, account->bars > 0 ? INFINITY : account->moved.high,
                  share_allowance(book, term, index));
        add_share(entry, account->moved.low, 0);
        entry->doubt += account->doubt;
        entry->magnitude = greater(entry->magnitude, account->magnitude);
    }
    FOR_EACH_LINK_DOWN (link, own) {
        const size_t below = stride_index(own->over.arity, labels, link->strides);
        add_share(entry, link->held[below], share_allowance(book, link->term, below));
    }
}
