/* The numbers of a run, rounded for a table that people read. */
#ifndef LPMAP_VERIFY_COMPARE_CELLS_H
#define LPMAP_VERIFY_COMPARE_CELLS_H

#include <lpmap/compare.h>

/* As printf's %g writes it, or "inf" or "-inf"; empty if it is unknown. */
typedef struct cell {
    char text[32];
    bool is_best;
} cell;

enum { CELL_BOUND, CELL_LP_GAP, CELL_ENERGY, CELL_MAP_GAP, CELL_SECONDS, CELLS };

/* Only a run that passed has gaps. */
void fill_cells(const lpmap_contest *contest, const lpmap_entry *entry, cell cells[CELLS]);

/* Of a bound or an energy. */
cell value_cell(double value);

#endif
