/* Finds cycles of any length whose inequality the soft marginals break, and adds triangles that
 * enforce it. Each variable is seen as two-valued: its cheapest label, or any other. */
#ifndef LPMAP_PROVE_LONG_CYCLES_H
#define LPMAP_PROVE_LONG_CYCLES_H

#include "prove/relaxation.h"

/* Zeroed, it is empty. */
typedef struct triangle_list {
    size_t *variables; /* three for each */
    size_t count, capacity;
} triangle_list;

/* The costs must be those of a soft ascent at this temperature. The most broken cycles come first.
 */
void find_broken_cycles(const relaxation *costs, double temperature, triangle_list *found);

/* Adds the triangles while the problem has fewer entries than that, and empties the list. */
void add_triangles(problem *self, triangle_list *list, size_t most_entries);

#endif
