#include "model/contenders.h"

/* The first of the labels left with the greatest phi, but for `taken`. */
static size_t find_lead(const bool *excluded, const double *phi, size_t labels, size_t taken) {
    size_t lead = taken == 0;
    for (size_t a = lead + 1; a < labels; a++)
        if (!excluded[a] && a != taken && (excluded[lead] || (phi && phi[a] > phi[lead])))
            lead = a;
    return lead;
}

entry_cursor *contenders_begin(contender_cursor *cursor, const lpmap_model *model, size_t term,
                               const bool *excluded, const double *phi) {
    entry_cursor *entry = entries_begin(&cursor->entry, model, term, excluded);
    cursor->is_narrow = entry->table && has_narrow_band(entry->table);
    cursor->line = cursor->offset = 0;
    for (size_t k = 0; k < 2 && cursor->is_narrow; k++) {
        const size_t offset = factor_link(model, term_factor(model, term), k)->offset;
        const double *own = phi ? phi + offset : NULL;
        size_t *leads = cursor->leads[k];
        leads[0] = find_lead(entry->excluded[k], own, entry->table->rows, LPMAP_NONE);
        if (!entry->table->banded)
            leads[1] = find_lead(entry->excluded[k], own, entry->table->rows, leads[0]);
    }
    return entry;
}

/* Line k has the band of row k, and then for each lead: row k in its column, and column k in its
 * row. */
static void take_place(contender_cursor *cursor, size_t *row, size_t *column) {
    const cost_table *table = cursor->entry.table;
    const size_t width = 2 * (size_t)table->radius + 1;
    const size_t line = cursor->line, offset = cursor->offset++, beyond = offset - width;
    *row = *column = line;
    if (offset < width)
        *column =
            line + offset - table->radius; /* wraps around, so out of range, left of column 0 */
    else if (beyond % 2 == 0)
        *column = cursor->leads[1][beyond / 2];
    else
        *row = cursor->leads[0][beyond / 2];
    if (cursor->offset == width + (table->banded ? 2 : 4)) {
        cursor->line++;
        cursor->offset = 0;
    }
}

bool contenders_next_in_band(contender_cursor *cursor) {
    entry_cursor *entry = &cursor->entry;
    const cost_table *table = entry->table;
    while (cursor->line < table->rows) {
        size_t a, b;
        take_place(cursor, &a, &b);
        if (b >= table->columns || entry->excluded[0][a] || entry->excluded[1][b] ||
            isinf(table_row(table, a)[b]))
            continue;
        entry->labels[0] = a;
        entry->labels[1] = b;
        entry->index = a * table->columns + b;
        entry->cost = table_row(table, a)[b];
        return true;
    }
    return false;
}
