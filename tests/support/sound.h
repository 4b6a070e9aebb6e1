/* Solvers that look wrong and are not. Like a plug-in, they use the public headers alone. */
#ifndef TESTS_SOUND_H
#define TESTS_SOUND_H

#include <lpmap/lpmap.h>

/* A campaign's seeded cases stay within these, so the collection needs no allocation. */
enum { MOST_NODES = 16, MOST_LABELS = 33, MOST_LINKS = 32, MOST_PHI = 2048 };

typedef struct sound_solver {
    lpmap_solver solver;
    unsigned with;           /* the twists that it takes beyond finite pairwise models */
    const char *slower_than; /* the built-in solver that it trails, if any */
} sound_solver;

extern const sound_solver sound_solvers[];
extern const size_t sound_solver_count;

/* A campaign's default seed, unless LPMAP_TEST_SEED says otherwise. */
uint64_t test_seed(void);

/* ---- Parts that the faulty solvers share ---- */

/* The link at the other end of an edge. */
static inline const lpmap_link *far_link(const lpmap_model *model, const lpmap_link *link) {
    return lpmap_factor_link(model, link->factor, 1 - link->position);
}

/* An edge's cost, with `near` the label of the link's variable. */
static inline double edge_cost(const lpmap_model *model, const lpmap_link *link, size_t near,
                               size_t far) {
    const size_t labels[] = {link->position ? far : near, link->position ? near : far};
    return lpmap_factor_cost(model, link->factor, labels);
}

double least_value(const double *values, size_t count);

/* Sound only if declared not monotone. */
void subgradient_sweep(lpmap_run *run, void *state);

/* Diffusion, with each label chosen by its unary costs alone. Sound unless it is called exact. */
void sweep_and_round_with_theta(lpmap_run *run, void *state);

/* Pairwise diffusion on arrays of its own, as a solver that was not written for lpmap does it.
 * Its parameters are an own_style. */
typedef struct own_style {
    bool in_floats, shows_phi;
    double bound_factor; /* 1, unless the bound is to be wrong */
} own_style;

void *own_diffusion_start(lpmap_run *run);
void own_diffusion_sweep(lpmap_run *run, void *state);

#endif
