/* Brute force: tries every labeling, so its bound is the MAP optimum itself. */
#include "model/enumerate.h"
#include "solvers/run.h"

static bool is_small(const lpmap_model *model) {
    return model_labeling_count(model) <= 0x1p30;
}

static const char *refuses(const lpmap_model *model) {
    return is_small(model) ? NULL : "the model has more than 2^30 labelings";
}

static void iterate(lpmap_run *run, void *state) {
    (void)state;
    bool found;
    if (enumerate_best(run->model, &run->work, run->labeling, &found, NULL) != LPMAP_OK)
        run->memory.failed = true;
    else if (found)
        lpmap_offer_labeling(run, run->labeling);
    if (!run->memory.failed && !run->work.timed_out && !run->work.interrupted)
        lpmap_claim_bound(run, run->best_energy);
}

const lpmap_solver brute_solver = {.name = "brute",
                                   .runs_on_request = true,
                                   .traits = {.tighter = true},
                                   .refuses = refuses,
                                   .is_exact_on = is_small,
                                   .iterate = iterate};
