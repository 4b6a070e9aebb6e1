/* Shares a pass over blocks of nodes among threads. Each takes the blocks of one lane in order, and
 * waits for those of other lanes that have a neighbour in its next one. */
#ifndef SOLVERS_TEAM_H
#define SOLVERS_TEAM_H

#include "solvers/levels.h"

typedef struct team team;

typedef void block_work(void *context, size_t block, size_t lane);

/* At most `threads` lanes. NULL, with memory->failed set, if memory runs out. */
team *team_new(const lpmap_model *model, node_order order, size_t threads, pool *memory);
size_t team_lanes(const team *crew);

/* Does the work of every block, after that of the blocks before it in this direction that have a
 * neighbour of one of its nodes. */
void team_pass(team *crew, bool forward, block_work *work, void *context);

#endif
