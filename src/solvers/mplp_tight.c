/* MPLP with triplets: a step on each factor and cluster in turn, and more clusters whenever the
 * bound has slowed down. */
#include "solvers/builtin.h"
#include "solvers/triplets.h"

enum { ROUND = 10, ROUNDING_INTERVAL = 5 }; /* iterations */

/* What a round must gain of the gap for the ascent to be left alone, and to count as moving. */
#define SLOW_GAIN 0.1
#define STANDSTILL_GAIN 1e-4
#define NO_GAIN 1e-10

/* Infinite and huge costs are moved a little at a time, so that their rounding drowns nothing. The
 * cap rises with the bound if they have to be paid. */
#define CAP_OVER_TYPICAL 0x1p10
#define CAP_OVER_GAIN 0x1p4

typedef struct tightener {
    belief_book book;
    double gain, gain_before_round; /* over D(0) */
} tightener;

static void *start(lpmap_run *run) {
    tightener *self = lpmap_run_allocate(run, 1, sizeof *self);
    if (self)
        beliefs_init(&self->book, run);
    run->keeps_own_books = true;
    return self;
}

static void finish(void *state) {
    beliefs_free(&((tightener *)state)->book);
}

static void tighten_if_slow(lpmap_run *run, tightener *self, double slack) {
    const double gap = lesser(slack, (double)term_count(run->model) * self->book.cap);
    const double gained = self->gain - self->gain_before_round;
    self->gain_before_round = self->gain;
    if (gained > SLOW_GAIN * gap)
        return;
    const double least_gain = greater(gained / (double)term_count(run->model), NO_GAIN * gap);
    if (add_triplets(&self->book, least_gain, gained <= STANDSTILL_GAIN * gap) == 0 &&
        gained <= NO_GAIN * lesser(gap, self->gain + run->model->typical_cost))
        lpmap_end_run(run);
}

static void iterate(lpmap_run *run, void *state) {
    tightener *self = state;
    belief_book *book = &self->book;
    const size_t iteration = lpmap_run_iteration(run);
    book->cap = greater(CAP_OVER_TYPICAL * run->model->typical_cost, CAP_OVER_GAIN * self->gain);
    for (size_t holder = run->model->variable_count; holder < book->table_count; holder++) {
        beliefs_step(book, holder);
        const bool is_factor = holder < term_count(run->model);
        lpmap_end_step(run, is_factor ? "MPLP" : "MPLP on a cluster",
                       is_factor ? holder : LPMAP_NONE);
    }
    wide_sum bound = beliefs_refresh(book);
    self->gain = sum_value(bound);
    sum_add_sum(&bound, book->first_bound);
    if (iteration < ROUNDING_INTERVAL || (iteration + 1) % ROUNDING_INTERVAL == 0)
        beliefs_round(book);
    claim_own_bound(run, bound);
    const double slack = beliefs_slack(book);
    claim_if_no_slack(run, slack, 4 * ROUNDOFF * fabs(self->gain));
    if ((iteration + 1) % ROUND == 0 && !run->claims_optimal)
        tighten_if_slow(run, self, slack);
}

const lpmap_solver mplp_tight_solver = {.name = "mplp-tight",
                                        .refuses = refuse_for_own_books,
                                        .start = start,
                                        .iterate = iterate,
                                        .finish = finish,
                                        .runs_on_request = true,
                                        .has_regions = true};
