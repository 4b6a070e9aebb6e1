#include "model/entry_lists.h"

#include "model/entries.h"

/* Past this the lists would leave the cache, which shared tables do not. */
enum { MOST_LISTED_IN_ALL = 1 << 20 };

static size_t listed_size(const lpmap_model *model, size_t factor, size_t most_in_an_edge) {
    const cost_table *table = factor_table(model, factor);
    const size_t most = table->arity == 2 ? most_in_an_edge : MOST_LISTED_ENTRIES;
    return table->arity <= LISTED_ARITY && table_size(table) <= most ? table_size(table) : 0;
}

entry_span *list_live_entries(const lpmap_model *model, const bool *excluded,
                              size_t most_in_an_edge, pool *memory) {
    size_t factors = 0, count = 0;
    while (factors < model->factor_count && count < MOST_LISTED_IN_ALL)
        count += listed_size(model, factors++, most_in_an_edge);
    entry_span *lists = pool_allocate(memory, model->factor_count, sizeof *lists);
    live_entry *next = pool_allocate(memory, count, sizeof *next);
    if (!lists || !next)
        return NULL;
    for (size_t f = 0; f < factors; f++) {
        if (listed_size(model, f, most_in_an_edge) == 0)
            continue;
        lists[f].first = next;
        FOR_EACH_ENTRY_WITHIN (entry, model, factor_term(model, f), excluded) {
            for (size_t k = 0; k < entry->arity; k++)
                next->labels[k] = (uint8_t)entry->labels[k];
            next++->cost = entry->cost;
        }
        lists[f].end = next;
    }
    return lists;
}
