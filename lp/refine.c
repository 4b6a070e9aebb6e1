/* Iterative refinement. phi is kept as exact sums. In each round GLPK gets the slacks under it,
 * magnified to the size of what is still wrong, and its duals are added to phi. A round gains about
 * 30 bits, or skips to the next scale that the costs have. */
#include "lp/refine.h"

#include "base/exact_sum.h"
#include "model/term_links.h"

enum { MAX_ROUNDS = 400, CAP_OVER_SLACK_BITS = 8 };

/* Under the last digit of the finest cost. Summed over any number of terms, slacks that are
 * NIL_BITS under it stay ZERO_BITS under it. */
enum { NIL_BITS = 96, ZERO_BITS = 64 };

typedef struct refinement {
    attempt *state;
    const lpmap_model *model;
    exact_sum *phi;
    exact_sum *minimum; /* by term */
    int last_digit;     /* every cost is a multiple of 2 to this power */
    int cap;            /* GLPK sees slacks up to 2 to this power */
} refinement;

static exact_sum reparametrized(const refinement *job, size_t term, const size_t *labels,
                                double cost) {
    exact_sum sum = {0};
    exact_sum_add(&sum, cost);
    FOR_EACH_TERM_LINK (at, job->model, term)
        (at.sign > 0 ? exact_sum_add_sum : exact_sum_subtract)(&sum,
                                                               &job->phi[phi_place(at, labels)]);
    return sum;
}

static exact_sum slack_of(const refinement *job, size_t term, const size_t *labels, double cost) {
    exact_sum slack = reparametrized(job, term, labels, cost);
    exact_sum_subtract(&slack, &job->minimum[term]);
    return slack;
}

static void find_minima(refinement *job) {
    for (size_t term = 0; term < term_count(job->model); term++) {
        bool is_first = true;
        FOR_EACH_ENTRY (entry, job->model, term) {
            const exact_sum cost = reparametrized(job, term, entry->labels, entry->cost);
            if (is_first || exact_sum_is_less(&cost, &job->minimum[term]))
                job->minimum[term] = cost;
            is_first = false;
        }
    }
}

/* Of the largest slack under mu. */
static int slack_exponent(const refinement *job) {
    const support *mu = &job->state->best_mu;
    int largest = EXPONENT_OF_ZERO;
    for (const lpmap_weight *at = mu->weights; at < mu->weights + mu->count; at++) {
        size_t labels[LPMAP_MAX_ARITY] = {0};
        entry_labels(job->model, at->term, at->entry, labels);
        const exact_sum slack =
            slack_of(job, at->term, labels, term_cost(job->model, at->term, at->entry));
        const int exponent = exact_sum_exponent(&slack);
        largest = exponent > largest ? exponent : largest;
    }
    return largest;
}

static void set_magnified_slack(void *context, const lp_column *column) {
    const refinement *job = context;
    const exact_sum slack = slack_of(job, column->term, column->entry->labels, column->entry->cost);
    engine_set_cost(job->state->glpk, column->number,
                    lesser(exact_sum_scaled(&slack, -job->cap), 1) * ENGINE_LARGEST_COST);
}

static void add_duals(refinement *job) {
    const attempt *state = job->state;
    for (size_t k = 0; k < job->model->phi_size; k++) {
        const size_t row = state->lp->row_of_phi[k];
        const double dual = row == LPMAP_NONE ? 0 : engine_dual(state->glpk, row);
        if (isfinite(dual))
            exact_sum_add_scaled(&job->phi[k], dual / ENGINE_LARGEST_COST, job->cap);
    }
    find_minima(job);
}

/* Duals count only if mu avoids every slack that was cut off. Otherwise the cap rises. */
static bool refine(refinement *job) {
    for (size_t round = 0; round < MAX_ROUNDS; round++) {
        const int exponent = slack_exponent(job);
        if (exponent < job->last_digit - NIL_BITS)
            return true;
        job->cap = exponent + CAP_OVER_SLACK_BITS;
        polytope_visit_columns(job->state->lp, set_magnified_slack, job);
        if (engine_simplex(job->state->glpk) != ENGINE_OPTIMAL ||
            !attempt_take_primal(job->state, true))
            return false;
        if (slack_exponent(job) < job->cap)
            add_duals(job);
    }
    return false;
}

static int last_digit_of_costs(const lpmap_model *model) {
    double finest = LPMAP_MAX_COST;
    for (size_t term = 0; term < term_count(model); term++)
        FOR_EACH_ENTRY (entry, model, term)
            if (entry->cost != 0)
                finest = lesser(finest, fabs(entry->cost));
    return ilogb(greater(finest, DBL_MIN)) - (DBL_MANT_DIG - 1);
}

static double bound_of(const refinement *job) {
    exact_sum bound = {0};
    exact_sum_add(&bound, job->model->constant);
    for (size_t term = 0; term < term_count(job->model); term++)
        exact_sum_add_sum(&bound, &job->minimum[term]);
    const bool is_zero = exact_sum_exponent(&bound) < job->last_digit - ZERO_BITS;
    return is_zero ? 0 : exact_sum_value(&bound);
}

/* As doubles, phi may prove much less. */
static void offer_rounded_phi(const refinement *job) {
    for (size_t k = 0; k < job->model->phi_size; k++)
        job->state->latest.phi[k] = exact_sum_value(&job->phi[k]);
    attempt_keep_latest_if_best(job->state);
}

bool refine_exactly(attempt *state, double *optimum) {
    const lpmap_model *model = state->lp->model;
    refinement job = {.state = state, .model = model, .last_digit = last_digit_of_costs(model)};
    POOL_ARRAY(&state->memory, job.phi, model->phi_size);
    POOL_ARRAY(&state->memory, job.minimum, term_count(model));
    if (state->memory.failed)
        return false;
    for (size_t k = 0; k < model->phi_size; k++)
        exact_sum_add(&job.phi[k], state->best.phi[k]);
    find_minima(&job);
    if (!refine(&job))
        return false;
    *optimum = bound_of(&job);
    offer_rounded_phi(&job);
    return true;
}
