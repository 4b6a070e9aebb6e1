/* TRW-S with messages in single precision or narrower, since moving them is most of its work.
 *
 * Any phi gives a true bound, however it was rounded. So the bound that is handed on is that of the
 * stored messages, in doubles and with the model's own costs. */
#include "solvers/builtin.h"
#include "solvers/edge_tables.h"
#include "solvers/hardening.h"
#include "solvers/narrow_store.h"
#include "solvers/rounding.h"

#include <string.h>

enum { LEAST_WINDOW = 20 };
#define PRECISION 1e-6
#define LEAST_GAIN 1e-7 /* in a window, as a part of all that the run has gained */

typedef struct single_run {
    narrow_store store;
    /* What earlier nodes have sent, by label, in a ring that spans the longest edge. */
    double *received;
    size_t ring;
    double first_bound, window_bound;
    size_t next_window;
} single_run;

static const char *refuses(const lpmap_model *model) {
    if (model->max_arity > 2)
        return "a factor has more than two variables";
    return model->phi_size < UINT32_MAX ? refuse_huge_gains(model)
                                        : "its phi has 2^32 values or more";
}

/* ---- In doubles ---- */

static double *received_by(const single_run *self, const lpmap_model *model, size_t variable) {
    return self->received + model->first_label[variable] % self->ring;
}

static void keep_phi(lpmap_run *run, size_t factor, size_t end, const double *values) {
    const lpmap_link *link = factor_link(run->model, factor, end);
    for (size_t a = 0; a < label_count(run->model, link->variable); a++)
        run->phi[link->offset + a] = dead_labels(run->model, link->variable)[a] ? 0 : values[a];
    run_phi_changed(run, link);
}

/* Gives the earlier end its stored message, and the later end all that is then left in the edge,
 * whose minimum so becomes 0. */
static void empty_edge(lpmap_run *run, const single_run *self, size_t factor, bool keeps_phi) {
    const lpmap_model *model = run->model;
    const size_t *ends = factor_scope(model, factor);
    const cost_table *table = factor_table(model, factor);
    const double *message = self->store.read(self->store.state, factor);
    const bool *dead = dead_labels(model, ends[0]);
    double *earlier = received_by(self, model, ends[0]), *later = received_by(self, model, ends[1]);
    for (size_t a = 0; a < table->rows; a++) {
        earlier[a] += message[a];
        run->added[a] = dead[a] ? INFINITY : -message[a];
    }
    edge_minima(run->kernels, edge_table_of(table, true), run->added, run->minima);
    for (size_t b = 0; b < table->columns; b++)
        later[b] += run->minima[b];
    if (keeps_phi) {
        keep_phi(run, factor, 0, message);
        keep_phi(run, factor, 1, run->minima);
    }
}

static double take_minimum(const single_run *self, const lpmap_model *model, size_t variable) {
    const double *unary = lpmap_unary_costs(model, variable);
    const bool *dead = dead_labels(model, variable);
    double *received = received_by(self, model, variable), least = INFINITY;
    for (size_t a = 0; a < label_count(model, variable); a++) {
        least = dead[a] ? least : lesser(unary[a] + received[a], least);
        received[a] = 0;
    }
    return least;
}

static double bound_in_doubles(lpmap_run *run, const single_run *self, bool keeps_phi) {
    const lpmap_model *model = run->model;
    wide_sum bound = {model->constant, 0};
    for (size_t i = 0; i < model->variable_count; i++) {
        for (size_t k = 0, f; (f = self->store.later_edge(self->store.state, i, k)) != LPMAP_NONE;
             k++)
            empty_edge(run, self, f, keeps_phi);
        sum_add(&bound, take_minimum(self, model, i));
        if (keeps_phi)
            run_refresh_node(run, i);
    }
    return sum_value(bound);
}

static void find_bound(lpmap_run *run, void *self) {
    run->bound = bound_in_doubles(run, self, false);
}

static void complete_phi(lpmap_run *run, void *self) {
    lpmap_claim_bound(run, bound_in_doubles(run, self, true));
    lpmap_end_step(run, "the bound", LPMAP_NONE);
}

/* ---- The run ---- */

static size_t longest_span(const lpmap_model *model) {
    size_t span = model->max_labels;
    for (size_t f = 0; f < model->factor_count; f++)
        span = max_size(span, model->first_label[factor_scope(model, f)[1] + 1] -
                                  model->first_label[factor_scope(model, f)[0]]);
    return span;
}

/* Each edge first sends to its earlier end, which cannot lower the bound. */
static void take_warm_start(lpmap_run *run, const narrow_store *store) {
    for (size_t f = 0; f < run->model->factor_count; f++) {
        factor_minima(run, factor_link(run->model, f, 0), run->model->dead, run->minima);
        store->write(store->state, f, run->minima);
    }
}

static void *start(lpmap_run *run) {
    single_run *self = lpmap_run_allocate(run, 1, sizeof *self);
    if (!self)
        return NULL;
    self->ring = longest_span(run->model);
    POOL_ARRAY(&run->memory, self->received, self->ring + run->model->max_labels);
    self->store = grid_store(run);
    if (!self->store.state && !run->memory.failed)
        self->store = float_store(run);
    if (run->memory.failed)
        return NULL;
    if (run->is_warm)
        take_warm_start(run, &self->store);
    run->stored = (message_store){self->store.read, self->store.state};
    run->searches_itself = self->store.round != NULL;
    run->leaves_fixed_points = true; /* none of its own is one in doubles */
    return self;
}

/* Rounded messages never come to a fixed point, so the run ends by a rule of thumb. */
static bool has_stopped_rising(single_run *self, size_t iteration, double bound) {
    if (iteration == 1)
        self->first_bound = bound;
    if (iteration < self->next_window)
        return false;
    const bool is_flat =
        iteration > 1 && !(bound - self->window_bound > LEAST_GAIN * (bound - self->first_bound));
    self->window_bound = bound;
    self->next_window = iteration + max_size(LEAST_WINDOW, iteration / 8);
    return is_flat;
}

static void iterate(lpmap_run *run, void *state) {
    single_run *self = state;
    const size_t iteration = lpmap_run_iteration(run) + 1;
    const double estimate = self->store.iterate(self->store.state);
    const bool ends = !run->is_finished && has_stopped_rising(self, iteration, estimate);
    if (self->store.round && (ends || is_milestone(iteration)))
        self->store.round(self->store.state);
    else if (!self->store.round &&
             (ends || is_milestone(iteration) || iteration % rounding_interval(run->model) == 0))
        round_along(run, true);
    if (run->watcher.see)
        lpmap_claim_bound(run, bound_in_doubles(run, self, true));
    run->bound = estimate;
    run->bound_is_current = true;
    run->completion = /* A watcher has been shown all of phi already. */
        (phi_completion){run->watcher.see ? find_bound : complete_phi, find_bound, self};
    if (ends)
        lpmap_end_run(run);
}

const lpmap_solver trws_single_solver = {.name = "trws-single",
                                         .traits = {.precision = PRECISION},
                                         .refuses = refuses,
                                         .start = start,
                                         .iterate = iterate,
                                         .forbids_huge_costs = true,
                                         .has_fast_path = model_is_pairwise,
                                         .runs_on_request = true,
                                         .hides_sweeps = true};
