/* Shares a pass over numbered blocks of work among threads. Each takes the blocks of one lane in
 * order, and waits for those of other lanes that must come before its next one. */
#ifndef LPMAP_SOLVERS_TEAM_H
#define LPMAP_SOLVERS_TEAM_H

#include "model/model.h"

typedef struct team team;

typedef void block_work(void *context, size_t block, size_t lane);

/* How many of `threads` pay on this model, and have a processor. */
size_t useful_threads(const lpmap_model *model, size_t threads);

/* The lanes take turns to get `run_length` blocks in a row. NULL, with memory->failed set, if
 * memory runs out. */
team *team_new(size_t blocks, size_t lanes, size_t run_length, pool *memory);
size_t team_lanes(const team *crew);

/* From now on `later` waits for `earlier`, and in a backward pass the other way round. */
void team_order(team *crew, size_t earlier, size_t later);

void team_pass(team *crew, bool forward, block_work *work, void *context);

#endif
