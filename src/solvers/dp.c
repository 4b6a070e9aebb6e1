/* Dynamic programming on a forest, as a reparametrization: from the leaves up, each variable takes
 * its children's messages and gives all it has to its parent. Labels then follow from the roots. */
#include "solvers/rounding.h"
#include "solvers/schedule.h"

typedef struct forest {
    size_t *order;  /* parents before their children */
    size_t *parent; /* by variable: the factor towards its root, or LPMAP_NONE */
    bool *seen;
    schedule *step;
} forest;

static bool is_forest(const lpmap_model *model) {
    return model->forest;
}

static const char *refuses(const lpmap_model *model) {
    return model->forest ? NULL : "the model has a cycle";
}

/* Appends the variable's children to the order, and returns its new length. */
static size_t add_children(const lpmap_model *model, forest *trees, size_t variable,
                           size_t length) {
    FOR_EACH_LINK (link, model, variable)
        for (size_t k = 0; k < factor_arity(model, link->factor); k++) {
            const size_t child = factor_scope(model, link->factor)[k];
            if (!trees->seen[child]) {
                trees->seen[child] = true;
                trees->parent[child] = link->factor;
                trees->order[length++] = child;
            }
        }
    return length;
}

static void *start(lpmap_run *run) {
    const size_t count = run->model->variable_count;
    forest *trees = lpmap_run_allocate(run, 1, sizeof *trees);
    if (!trees)
        return NULL;
    POOL_ARRAY(&run->memory, trees->order, count);
    POOL_ARRAY(&run->memory, trees->parent, count);
    POOL_ARRAY(&run->memory, trees->seen, count);
    trees->step = schedule_new(run);
    for (size_t root = 0, length = 0, next = 0; root < count && !run->memory.failed; root++) {
        if (trees->seen[root])
            continue;
        trees->seen[root] = true;
        trees->parent[root] = LPMAP_NONE;
        for (trees->order[length++] = root; next < length; next++)
            length = add_children(run->model, trees, trees->order[next], length);
    }
    return trees;
}

static void iterate(lpmap_run *run, void *state) {
    const lpmap_model *model = run->model;
    const forest *trees = state;
    for (size_t at = model->variable_count; at-- > 0;) {
        const size_t i = trees->order[at];
        for (size_t k = 0; k < lpmap_degree(model, i); k++) {
            const bool to_parent = lpmap_variable_link(model, i, k)->factor == trees->parent[i];
            trees->step->receive[k] = !to_parent;
            trees->step->weights[k] = to_parent;
        }
        lpmap_diffusion_step(run, i, trees->step->receive, trees->step->weights);
    }
    clear_labeling(model, run->labeling);
    for (size_t at = 0; at < model->variable_count; at++)
        run->labeling[trees->order[at]] =
            lpmap_round_variable(run, trees->order[at], run->labeling);
    lpmap_offer_labeling(run, run->labeling);
}

const lpmap_solver dp_solver = {.name = "dp",
                                .refuses = refuses,
                                .is_exact_on = is_forest,
                                .start = start,
                                .iterate = iterate,
                                .forbids_huge_costs = true};
