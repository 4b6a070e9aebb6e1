/* Pairwise diffusion that shares no arithmetic with the library. */
#include "sound.h"

#include <math.h>

typedef struct own_state {
    const lpmap_model *model;
    own_style style;
    double phi[MOST_PHI];
} own_state;

/* Rounding each operation on floats to a float is single-precision arithmetic. */
static double rounded(const own_state *own, double value) {
    return own->style.in_floats ? (float)value : value;
}

static double node_cost(const own_state *own, size_t i, size_t a) {
    double cost = rounded(own, lpmap_unary_costs(own->model, i)[a]);
    for (size_t k = 0; k < lpmap_degree(own->model, i); k++)
        cost = rounded(own, cost + own->phi[lpmap_variable_link(own->model, i, k)->offset + a]);
    return cost;
}

/* The message for label `a`, before the link's own phi is taken off. */
static double edge_minimum(const own_state *own, const lpmap_link *link, size_t a) {
    const lpmap_link *far = far_link(own->model, link);
    double least = INFINITY;
    for (size_t b = 0; b < lpmap_label_count(own->model, far->variable); b++) {
        const double cost = rounded(own, edge_cost(own->model, link, a, b));
        least = fmin(least, rounded(own, cost - own->phi[far->offset + b]));
    }
    return least;
}

static double node_minimum(const own_state *own, size_t i) {
    double least = INFINITY;
    for (size_t a = 0; a < lpmap_label_count(own->model, i); a++)
        least = fmin(least, node_cost(own, i, a));
    return least;
}

static double own_bound(const own_state *own) {
    double bound = rounded(own, lpmap_constant(own->model));
    for (size_t i = 0; i < lpmap_variable_count(own->model); i++)
        bound = rounded(own, bound + node_minimum(own, i));
    for (size_t f = 0; f < lpmap_factor_count(own->model); f++) {
        const lpmap_link *link = lpmap_factor_link(own->model, f, 0);
        double least = INFINITY;
        for (size_t a = 0; a < lpmap_label_count(own->model, link->variable); a++)
            least = fmin(least, edge_minimum(own, link, a) - own->phi[link->offset + a]);
        bound = rounded(own, bound + rounded(own, least));
    }
    return bound;
}

static void diffuse(own_state *own, size_t i) {
    const size_t degree = lpmap_degree(own->model, i);
    for (size_t a = 0; a < lpmap_label_count(own->model, i); a++) {
        for (size_t k = 0; k < degree; k++) {
            const lpmap_link *link = lpmap_variable_link(own->model, i, k);
            own->phi[link->offset + a] = edge_minimum(own, link, a);
        }
        const double share = rounded(own, node_cost(own, i, a) / fmax(1, (double)degree));
        for (size_t k = 0; k < degree; k++) {
            double *phi = &own->phi[lpmap_variable_link(own->model, i, k)->offset + a];
            *phi = rounded(own, *phi - share);
        }
    }
}

void *own_diffusion_start(lpmap_run *run) {
    own_state *own = lpmap_run_allocate(run, 1, sizeof *own);
    if (own) {
        own->model = lpmap_run_model(run);
        own->style = *(const own_style *)lpmap_run_parameters(run);
    }
    return own;
}

void own_diffusion_sweep(lpmap_run *run, void *state) {
    own_state *own = state;
    for (size_t i = 0; i < lpmap_variable_count(own->model); i++) {
        diffuse(own, i);
        for (size_t k = 0; own->style.shows_phi && k < lpmap_degree(own->model, i); k++) {
            const lpmap_link *link = lpmap_variable_link(own->model, i, k);
            lpmap_set_phi(run, link, own->phi + link->offset);
        }
        lpmap_end_step(run, "diffusion", i);
    }
    lpmap_claim_bound(run, own->style.bound_factor * own_bound(own));
}
