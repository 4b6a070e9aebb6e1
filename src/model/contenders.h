/* Walks those live entries of a term that can be the least of their row or column, once phi is
 * taken off.
 *
 * Outside its band, a Potts or truncated table has one cost, its greatest. There only the row and
 * the column with the greatest phi contend, so the walk is linear in the labels. Where equal labels
 * cost more, the runners-up do too. For any other term it visits every live entry. An entry may
 * come twice. */
#ifndef MODEL_CONTENDERS_H
#define MODEL_CONTENDERS_H

#include "model/entries.h"

typedef struct contender_cursor {
    entry_cursor entry;
    bool is_narrow;
    size_t leads[2][2];  /* the rows and the columns that contend outside the band, best first */
    size_t line, offset; /* the next place: a row, and how far into its band */
} contender_cursor;

/* Whether the walk skips any entries of this table. */
static inline bool has_narrow_band(const cost_table *table) {
    enum { LEAST_LABELS = 16 };
    const bool is_square = table_has_diagonals(table) && table->rows == table->columns;
    return is_square && (table->banded || table->radius == 0) &&
           table->rows >= LEAST_LABELS + 2 * (size_t)table->radius;
}

/* `phi` may be NULL. Returns the cursor's entry. */
entry_cursor *contenders_begin(contender_cursor *cursor, const lpmap_model *model, size_t term,
                               const bool *excluded, const double *phi);
bool contenders_next_in_band(contender_cursor *cursor);

#define FOR_EACH_CONTENDER(each, model, term, excluded, phi)                                       \
    for (contender_cursor each##_walk, *each##_once = &each##_walk; each##_once;                   \
         each##_once = NULL)                                                                       \
        for (entry_cursor *each =                                                                  \
                 contenders_begin(&each##_walk, (model), (term), (excluded), (phi));               \
             each##_walk.is_narrow ? contenders_next_in_band(&each##_walk) : entries_next(each);)

#endif
