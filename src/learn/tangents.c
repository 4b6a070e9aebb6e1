/* Relinearising. From b = MAP(f + l), set lambda = g(f * b) and solve again, until a labeling comes
 * back. The answer is the labeling with the best true score on the way. */
#include "base/hash_index.h"
#include "learn/inference.h"

#include <math.h>
#include <string.h>

typedef struct walk {
    size_t member;
    size_t *labeling; /* the latest */
    uint64_t *seen;   /* a hash of each one so far */
    double best_score;
} walk;

/* Notes the latest labeling, and returns whether it is new. */
static bool is_new(const example_batch *batch, walk *path, size_t round) {
    path->seen[round] = hash_bytes(0, path->labeling, batch->max_nodes * sizeof *path->labeling);
    for (size_t earlier = 0; earlier < round; earlier++)
        if (path->seen[earlier] == path->seen[round])
            return false;
    return true;
}

static void keep_if_best(example_batch *batch, walk *path, double value) {
    const size_t member = path->member;
    const double score = value + labeling_loss(batch, member, path->labeling);
    if (!(score > path->best_score))
        return;
    path->best_score = score;
    memcpy(labeling_of(batch, member), path->labeling, batch->max_nodes * sizeof *path->labeling);
}

lpmap_status infer_by_tangents(inference *how, example_batch *batch, pool *memory,
                               lpmap_error *error) {
    const size_t rounds = how->options.steps;
    walk *paths = pool_allocate(memory, batch->count, sizeof *paths);
    double *tangent = pool_allocate(memory, batch->width, sizeof *tangent);
    for (size_t member = 0; member < batch->count; member++) {
        walk path = {.member = member, .best_score = -INFINITY};
        POOL_ARRAY(memory, path.labeling, batch->max_nodes);
        POOL_ARRAY(memory, path.seen, rounds + 1);
        if (memory->failed)
            return FAIL_MEMORY(error);
        TRY(inner_map(how, batch, member, NULL, path.labeling, error));
        is_new(batch, &path, 0);
        paths[member] = path;
    }
    for (size_t round = 0, active = batch->count; active > 0; round++) {
        for (size_t row = 0; row < active; row++)
            top_load_labeling(&batch->top, row, batch, paths[row].member, paths[row].labeling);
        top_forward(&batch->top, batch->predictor, active);
        if (round < rounds)
            top_backward(&batch->top, batch->predictor, NULL, NULL, true);
        size_t going_on = 0;
        for (size_t row = 0; row < active; row++) {
            walk *path = &paths[row];
            keep_if_best(batch, path, batch->top.values[row]);
            if (round == rounds)
                continue;
            top_slopes(&batch->top, row, batch, tangent);
            TRY(inner_map(how, batch, path->member, tangent, path->labeling, error));
            if (is_new(batch, path, round + 1))
                paths[going_on++] = *path;
        }
        active = going_on;
    }
    return LPMAP_OK;
}
