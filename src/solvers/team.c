#include "solvers/team.h"

#include "base/workers.h"

#include <sched.h>
#include <stdatomic.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* Under this many values of phi for each lane, starting the threads costs more than they save. */
enum { LEAST_PHI_FOR_A_LANE = 8192, CACHE_LINE = 64, SPINS_BEFORE_YIELD = 2000 };

/* A block's turn is its number counted from 1 in the direction of the pass. */
typedef struct lane_progress {
    _Atomic uint32_t finished_turn;
    char apart[2 * CACHE_LINE];
} lane_progress;

struct team {
    size_t blocks, lanes;
    size_t run_length;  /* blocks in a row that go to one lane */
    uint32_t *waits[2]; /* backward and forward; by block, then by lane: the turn to wait for */
    lane_progress *progress;
};

static size_t lane_of(const team *crew, size_t block) {
    return block / crew->run_length % crew->lanes;
}

static uint32_t turn_of(const team *crew, size_t block, bool forward) {
    return (uint32_t)(forward ? block + 1 : crew->blocks - block);
}

static void add_wait(team *crew, bool forward, size_t block, size_t awaited) {
    uint32_t *turn = &crew->waits[forward][block * crew->lanes + lane_of(crew, awaited)];
    if (*turn < turn_of(crew, awaited, forward))
        *turn = turn_of(crew, awaited, forward);
}

void team_order(team *crew, size_t earlier, size_t later) {
    if (lane_of(crew, earlier) != lane_of(crew, later)) {
        add_wait(crew, true, later, earlier);
        add_wait(crew, false, earlier, later);
    }
}

static size_t processors(void) {
#ifdef _OPENMP
    return processor_count();
#else
    return 1;
#endif
}

size_t useful_threads(const lpmap_model *model, size_t threads) {
    const size_t useful = min_size(threads, model->phi_size / LEAST_PHI_FOR_A_LANE);
    return useful > 1 ? min_size(useful, processors()) : 1;
}

team *team_new(size_t blocks, size_t lanes, size_t run_length, pool *memory) {
    team *crew = pool_allocate(memory, 1, sizeof *crew);
    if (!crew)
        return NULL;
    *crew = (team){.blocks = blocks, .lanes = lanes, .run_length = run_length};
    POOL_ARRAY(memory, crew->progress, lanes);
    POOL_ARRAY(memory, crew->waits[false], blocks * lanes);
    POOL_ARRAY(memory, crew->waits[true], blocks * lanes);
    return memory->failed ? NULL : crew;
}

size_t team_lanes(const team *crew) {
    return crew->lanes;
}

static void wait_for(const lane_progress *other, uint32_t turn) {
    for (size_t spins = 0; atomic_load_explicit(&other->finished_turn, memory_order_acquire) < turn;
         spins++)
        if (spins > SPINS_BEFORE_YIELD)
            sched_yield();
}

/* OpenMP may grant fewer threads than there are lanes; a thread then serves several. */
static void serve_lanes(team *crew, bool forward, block_work *work, void *context) {
#ifdef _OPENMP
    const size_t thread = (size_t)omp_get_thread_num(), threads = (size_t)omp_get_num_threads();
#else
    const size_t thread = 0, threads = 1;
#endif
    for (size_t done = 0; done < crew->blocks; done++) {
        const size_t block = forward ? done : crew->blocks - 1 - done, lane = lane_of(crew, block);
        if (lane % threads != thread)
            continue;
        const uint32_t *turns = crew->waits[forward] + block * crew->lanes;
        for (size_t other = 0; other < crew->lanes; other++)
            if (turns[other] > 0)
                wait_for(&crew->progress[other], turns[other]);
        work(context, block, lane);
        atomic_store_explicit(&crew->progress[lane].finished_turn, turn_of(crew, block, forward),
                              memory_order_release);
    }
}

void team_pass(team *crew, bool forward, block_work *work, void *context) {
    if (crew->lanes <= 1) {
        for (size_t done = 0; done < crew->blocks; done++)
            work(context, forward ? done : crew->blocks - 1 - done, 0);
        return;
    }
    for (size_t lane = 0; lane < crew->lanes; lane++)
        atomic_store(&crew->progress[lane].finished_turn, 0);
#ifdef _OPENMP
#pragma omp parallel num_threads((int)crew->lanes)
#endif
    serve_lanes(crew, forward, work, context);
}
