#include "prove/trail.h"

#include <stdlib.h>

trail *trail_share(trail *steps) {
    if (steps)
        steps->references++;
    return steps;
}

void trail_release(trail *steps) {
    while (steps && --steps->references == 0) {
        trail *earlier = steps->earlier;
        free(steps);
        steps = earlier;
    }
}

static void take_step(const trail *step, size_t *labeling) {
    const size_t *cell = step->cells;
    size_t entry = 0;
    for (size_t k = 0; k < step->arity; k++) {
        const size_t label = labeling[*cell++], count = *cell++;
        size_t position = 0;
        while (cell[position] != label)
            position++;
        entry = entry * count + position;
        cell += count;
    }
    labeling[step->name] = cell[entry];
}

void trail_follow(const trail *steps, size_t *labeling) {
    for (const trail *step = steps; step; step = step->earlier)
        take_step(step, labeling);
}
