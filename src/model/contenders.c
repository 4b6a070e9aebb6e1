#include "model/contenders.h"

/* The first of the labels left with the greatest phi. */
static size_t find_lead(const bool *excluded, const double *phi, size_t labels) {
    size_t lead = 0;
    for (size_t a = 1; a < labels; a++)
        if (!excluded[a] && (excluded[lead] || (phi && phi[a] > phi[lead])))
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
        cursor->leads[k] =
            find_lead(entry->excluded[k], phi ? phi + offset : NULL, entry->table->rows);
    }
    return entry;
}

/* Line k has the band of row k, then row k in the lead column, then column k in the lead row. */
static void take_place(contender_cursor *cursor, size_t *row, size_t *column) {
    const size_t radius = cursor->entry.table->radius, width = 2 * radius + 1;
    const size_t line = cursor->line, offset = cursor->offset++;
    *row = offset <= width ? line : cursor->leads[0];
    if (offset < width)
        *column = line + offset - radius; /* wraps around, and so out of range, left of column 0 */
    else
        *column = offset == width ? cursor->leads[1] : line;
    if (offset > width) {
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
