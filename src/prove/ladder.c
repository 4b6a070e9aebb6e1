#include "prove/ladder.h"

#include <math.h>

enum { GROWTH = 4, MOST_GROWTH = 24, LEAST_WORK = 1 << 16 };
#define FIRST_STEP 0.125 /* of the gap */
#define LONGEST_LAST_STEP 1.7

ladder ladder_begin(const problem *root, double known) {
    const prover *owner = root->owner;
    const double gap = problem_gap(root), resumed = owner->resumed.bound - problem_bound(root);
    if (owner->resumed.work > 0 && resumed > 0 && resumed < gap && isfinite(gap))
        return (ladder){0, resumed + FIRST_STEP * (gap - resumed),
                        max_size(owner->resumed.work, LEAST_WORK)};
    return (ladder){0, fmax(FIRST_STEP * gap, known - problem_bound(root)), LEAST_WORK};
}

size_t ladder_work_allowed(const ladder *self) {
    return MOST_GROWTH * self->last_work;
}

/* Work grows about exponentially with the rise. A goal that is near is taken in one go. */
void ladder_climb(ladder *self, bool has_reached, size_t work, double gap) {
    if (!has_reached) {
        self->step = fmin(self->step, gap - self->rise) / 2;
        self->last_work = max_size(self->last_work, work / (MOST_GROWTH / 2));
        return;
    }
    const double growth = log((double)work / (double)self->last_work);
    self->rise += self->step;
    self->step *= growth > log(GROWTH) / 2 ? log(GROWTH) / growth : 2;
    if (self->rise + LONGEST_LAST_STEP * self->step > gap)
        self->step = gap - self->rise + gap / 1024;
    self->last_work = max_size(work, LEAST_WORK);
}
