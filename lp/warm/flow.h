/* A maximum flow from the nodes with an excess to those with a deficit. */
#ifndef LP_WARM_FLOW_H
#define LP_WARM_FLOW_H

#include "base/memory.h"
#include "base/stage.h"

typedef struct arc {
    size_t head, reverse;
    double capacity; /* what is left of it; may be INFINITY */
    double flow;
} arc;

typedef struct network {
    size_t nodes;
    size_t *first_arc; /* per node and one more */
    arc *arcs;
    double *excess; /* negative for a deficit */
} network;

/* Both take their scratch from `memory`, and return false if it fails or the work is ended. */
bool flow_maximize(network *net, stage *work, pool *memory);

/* Numbers the strong components of the arcs that have more capacity than `least`, so that no such
 * arc leads to a greater number. */
bool flow_number_components(const network *net, double least, size_t *component, pool *memory);

#endif
