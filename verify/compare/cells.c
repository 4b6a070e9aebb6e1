#include "verify/compare/cells.h"

#include "verify/compare/ranking.h"

#include <math.h>
#include <stdio.h>

static cell with_digits(double number, int digits) {
    cell made = {0};
    if (!isnan(number))
        snprintf(made.text, sizeof made.text, "%.*g", digits, number + 0.0);
    return made;
}

cell value_cell(double value) {
    return with_digits(value, 9);
}

static cell gap_cell(const lpmap_contest *contest, const lpmap_entry *entry, double gap) {
    if (entry->status != LPMAP_ENTRY_PASSED || !isfinite(gap))
        return (cell){0};
    return with_digits(fabs(gap) > rounding_in(contest) ? gap : 0, 3);
}

void fill_cells(const lpmap_contest *contest, const lpmap_entry *entry, cell cells[CELLS]) {
    const lpmap_curve_point *end = &entry->end;
    const bool has_run = entry->point_count > 0;
    cells[CELL_BOUND] = value_cell(end->bound > -INFINITY ? end->bound : NAN);
    cells[CELL_BOUND].is_best = entry->bound_rank == 1;
    cells[CELL_LP_GAP] = gap_cell(contest, entry, contest->lp - end->bound);
    cells[CELL_ENERGY] = value_cell(has_run ? end->energy : NAN);
    cells[CELL_ENERGY].is_best = entry->energy_rank == 1;
    cells[CELL_MAP_GAP] = gap_cell(contest, entry, end->energy - contest->map);
    cells[CELL_SECONDS] = with_digits(has_run ? end->seconds : NAN, 3);
}
