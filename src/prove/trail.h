/* How the variables that have left a problem get their labels back. Copies of a problem share the
 * steps that they have in common. NULL is the empty trail. */
#ifndef PROVE_TRAIL_H
#define PROVE_TRAIL_H

#include <stdatomic.h>
#include <stddef.h>

typedef struct trail trail;

struct trail {
    trail *earlier;
    atomic_size_t references;
    size_t name, arity;
    /* For each given variable its name, its number of labels and those labels. Then the table. */
    size_t cells[];
};

trail *trail_share(trail *steps);
void trail_release(trail *steps);

/* Labels the variables that have left, given the labels of the rest. */
void trail_follow(const trail *steps, size_t *labeling);

#endif
