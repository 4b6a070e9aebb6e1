/* The nodes, links and messages of a pairwise model, in the order of a pass of TRW-S. */
#ifndef LPMAP_SOLVERS_SWEEP_LAYOUT_H
#define LPMAP_SOLVERS_SWEEP_LAYOUT_H

#include "kernels/kernels.h"
#include "solvers/levels.h"
#include "solvers/team.h"

typedef struct sweep_layout {
    const uint32_t *variables; /* by place */
    sweep_node *nodes;         /* likewise */
    sweep_link *links;         /* with the model's own numbers for tables */
    uint32_t *message_of;      /* by factor */
    size_t vectors;            /* of all messages */
    team *crew;                /* for blocks of BLOCK_NODES places */
} sweep_layout;

/* For vectors of `width` labels. Sets memory->failed if memory runs out. */
sweep_layout lay_out_sweep(const lpmap_model *model, size_t width, size_t threads, pool *memory);

#endif
