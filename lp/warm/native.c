/* TRW-S is the cheapest way forward while it closes its gap. So its iterations are doubled as long
 * as the second half of them took a good part off the gap. */
#include "lp/warm/native.h"

#include "base/error.h"
#include "model/slack.h"
#include "model/upper_bound.h"

enum { FIRST_ITERATIONS = 32, MOST_ITERATIONS = 2048 };
#define WORTHWHILE_SHARE 0.25

typedef struct native_watch {
    stage *work;
    double halfway_bound;
} native_watch;

static bool relay_progress(void *context, const lpmap_progress *progress) {
    native_watch *watch = context;
    watch->work->progress.bound = progress->bound;
    if (progress->iteration == FIRST_ITERATIONS / 2 && isnan(watch->halfway_bound))
        watch->halfway_bound = progress->bound;
    return stage_continues(watch->work);
}

static bool pays_to_go_on(const lpmap_model *model, const lpmap_solution *native,
                          double halfway_bound) {
    return native->stop == LPMAP_STOP_ITERATIONS &&
           native->bound - halfway_bound > WORTHWHILE_SHARE * (native->energy - halfway_bound) &&
           check_phi(model, native->phi, largest_useful_phi(model), NULL) == LPMAP_OK;
}

lpmap_status solve_natively(const lpmap_model *model, stage *work, lpmap_solution *native,
                            lpmap_error *error) {
    const lpmap_solver *trws = lpmap_default_solver();
    const lpmap_model costs = without_upper_bound(model);
    native_watch watch = {work, NAN};
    lpmap_solve_options options = {
        .iterations = FIRST_ITERATIONS, .polishes_once = true, .monitor = {relay_progress, &watch}};
    TRY(lpmap_solve(&costs, trws, &options, native, error));
    for (size_t done = FIRST_ITERATIONS;
         done < MOST_ITERATIONS && pays_to_go_on(model, native, watch.halfway_bound); done *= 2) {
        lpmap_solution earlier = *native;
        watch.halfway_bound = earlier.bound;
        options.iterations = done;
        options.warm_start = earlier.phi;
        const lpmap_status status = lpmap_solve(&costs, trws, &options, native, error);
        lpmap_solution_free(&earlier);
        TRY(status);
    }
    return LPMAP_OK;
}
