/* A plug-in: diffusion in which a variable keeps one share of its slack for itself. */
#include <lpmap/lpmap.h>

/* Room for one weight per factor of any variable. */
static void *start(lpmap_run *run) {
    return lpmap_run_allocate(run, lpmap_summarize(lpmap_run_model(run)).max_degree,
                              sizeof(double));
}

static void visit(lpmap_run *run, size_t variable, double *weights) {
    const size_t degree = lpmap_degree(lpmap_run_model(run), variable);
    for (size_t k = 0; k < degree; k++)
        weights[k] = 1.0 / (double)(degree + 1);
    lpmap_diffusion_step(run, variable, NULL, weights); /* NULL: receive from every factor */
}

/* One iteration: forwards, then backwards. lpmap adds the bound, the rounding and the stopping. */
static void iterate(lpmap_run *run, void *weights) {
    const size_t count = lpmap_variable_count(lpmap_run_model(run));
    for (size_t i = 0; i < count; i++)
        visit(run, i, weights);
    for (size_t i = count; i-- > 0;)
        visit(run, i, weights);
}

static const lpmap_solver shares = {.name = "shares", .start = start, .iterate = iterate};
LPMAP_PLUGIN(shares);
