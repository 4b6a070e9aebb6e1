/* Where the nodes of a graph go, and the hubs of its larger factors. It is the same each time. */
#ifndef LPMAP_VERIFY_EXPLAIN_LAYOUT_H
#define LPMAP_VERIFY_EXPLAIN_LAYOUT_H

#include "model/model.h"

/* The most that a drawn graph has. */
enum { MOST_DRAWN_NODES = 800, MOST_DRAWN_LINKS = 8000 };

typedef struct point {
    double x, y;
} point;

/* A point in the unit square for each term, from the top left. An edge's is its middle. NULL if
 * memory ran out. */
point *lay_out(const lpmap_model *model, pool *memory);

/* The distance between the two nearest nodes, in a frame of that size. */
double closest_nodes(const lpmap_model *model, const point *points, point frame);

#endif
