/* The primal-dual hybrid gradient method, reflected, pulled towards an anchor (Halpern's
 * iteration), and restarted. Unlike coordinate ascent it does not stall, and it yields a primal. */
#include "lp/warm/estimate.h"

#include "base/sum.h"
#include "lp/warm/pdhg.h"

enum { CHECK_INTERVAL = 32 };
#define STEP 0.99            /* of the longest that is sure to converge */
#define SUFFICIENT_DECAY 0.2 /* of a step's length since the last restart */
#define NECESSARY_DECAY 0.8
#define LEAST_BALANCE 1e-4
#define GREATEST_BALANCE 30 /* unless the error is large, as where huge costs are paid */
#define GREATEST_SHIFT 4    /* of the balance, at one restart */

/* Squared distances are in the method's own norm, which divides by the step. */
typedef struct travel {
    double last_step, since_anchor;
    double gradient; /* the largest that the last step followed */
} travel;

static travel measure(const pdhg_iterate *one) {
    travel total = {0};
    for (size_t k = 0; k < one->slice_count; k++) {
        double moved = 0, travelled = 0, largest = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            const double move = one->last[k].move[lane];
            const double distance = one->last[k].next[lane] - one->slices[k].anchor[lane];
            moved += move * move;
            travelled += distance * distance;
            largest = greater(largest, fabs(move));
        }
        const double weight = 1 / (double)one->step[k];
        total.last_step += weight * moved;
        total.since_anchor += weight * travelled;
        total.gradient = greater(total.gradient, weight * largest);
    }
    return total;
}

/* Shifts the balance towards where both iterates would have come equally far. */
static void restart(pdhg_iterate *primal, pdhg_iterate *dual, double dual_over_primal,
                    estimate *run) {
    const double wanted = isnormal(dual_over_primal) ? sqrt(sqrt(dual_over_primal)) : 1;
    const double shift = lesser(greater(wanted, 1.0 / GREATEST_SHIFT), GREATEST_SHIFT);
    const double balance = lesser(greater(run->balance * shift, LEAST_BALANCE),
                                  GREATEST_BALANCE * (1 + 10 * run->error));
    iterate_restart(primal, (float)(run->balance / balance));
    iterate_restart(dual, (float)(balance / run->balance));
    run->balance = balance;
}

static void iterate(pdhg_iterate *primal, pdhg_iterate *dual, estimate *run, stage *work) {
    double first_length = 0, last_length = 0;
    for (size_t done = 1, age = 1;; done++, age++) {
        const bool checks = age == 1 || done % CHECK_INTERVAL == 0 || done >= run->iterations;
        iterate_advance(primal, dual, 1 / (float)(age + 1), checks);
        iterate_advance(dual, primal, 1 / (float)(age + 1), checks);
        if (!checks)
            continue;
        const travel x = measure(primal), y = measure(dual);
        const double length = sqrt(x.last_step + y.last_step);
        run->error = greater(x.gradient, y.gradient);
        const bool ends =
            done >= run->iterations || run->error <= run->goal || !stage_continues(work);
        if (age == 1)
            first_length = length;
        if (age > 1 && (ends || length <= SUFFICIENT_DECAY * first_length ||
                        (length <= NECESSARY_DECAY * first_length && length > last_length))) {
            restart(primal, dual, y.since_anchor / x.since_anchor, run);
            age = 0;
        }
        if (ends)
            return;
        last_length = length;
    }
}

bool estimate_optimum(sparse_lp *lp, estimate *run, stage *work) {
    pool memory = {0};
    pdhg_iterate primal, dual;
    const bool fits =
        iterates_init(&primal, &dual, lp, run->cost_scale, run->screening_cost, &memory);
    if (fits) {
        iterate_restart(&primal, (float)(STEP / run->balance));
        iterate_restart(&dual, (float)(STEP * run->balance));
        iterate(&primal, &dual, run, work);
        iterates_read(&primal, &dual, run->cost_scale, lp);
    }
    pool_free(&memory);
    return fits;
}
