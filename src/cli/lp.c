#include "cli/json.h"

#include <math.h>

static json_t *node_marginals(const lpmap_model *model, const lpmap_lp_solution *lp) {
    json_t *nodes = json_array();
    for (size_t i = 0, next = 0; i < lpmap_own_variable_count(model); i++) {
        json_t *weights = json_array();
        for (size_t a = 0; a < lpmap_label_count(model, i); a++) {
            const bool listed =
                next < lp->mu_count && lp->mu[next].term == i && lp->mu[next].entry == a;
            weights = json_with_item(weights, json_number(listed ? lp->mu[next++].weight : 0));
        }
        nodes = json_with_item(nodes, weights);
    }
    return nodes;
}

static size_t count_fractional(const lpmap_model *model, const lpmap_lp_solution *lp) {
    size_t count = 0, last = LPMAP_NONE;
    for (size_t k = 1; k < lp->mu_count && lp->mu[k].term < lpmap_own_variable_count(model); k++)
        if (lp->mu[k].term == lp->mu[k - 1].term && lp->mu[k].term != last) {
            last = lp->mu[k].term;
            count++;
        }
    return count;
}

static void print_optimum(const lpmap_model *model, const lpmap_lp_solution *lp) {
    print_field("optimum", "%.12g", lp->optimum);
    if (lpmap_maximized(model))
        print_field(lpmap_maximized(model), "at most %.12g", lpmap_objective(model, lp->optimum));
    if (lp->exact)
        print_field("checked", "mu is feasible, and in exact arithmetic the duals leave no gap");
    else
        print_field("checked", "mu is feasible, and the duals bound it to within %.2g",
                    lp->upper - lp->lower);
    if (lp->integral && !lpmap_is_under_bound(model, lpmap_energy(model, lp->labeling))) {
        print_field("mu", "integral, and the model is infeasible: %s", why_infeasible(model));
    } else if (lp->integral) {
        print_field("mu", "integral, so the labeling is optimal");
        print_labeling(model, lp->labeling);
    } else {
        print_field("mu", "fractional at %zu of %zu variables", count_fractional(model, lp),
                    lpmap_own_variable_count(model));
    }
}

static void print_text(const model_input *input, const char *polytope,
                       const lpmap_lp_solution *lp) {
    const lpmap_summary summary = lpmap_summarize(input->model);
    print_model_heading(input, &summary);
    print_field("LP", "%s polytope, %zu row%s and %zu column%s; %.3f s", polytope, lp->rows,
                plural(lp->rows), lp->columns, plural(lp->columns), lp->seconds);
    if (lp->status != LPMAP_LP_LIMIT)
        print_field("route", "%s: %s", lp->route, lpmap_lp_source(lp));
    if (lp->status == LPMAP_LP_OPTIMAL)
        print_optimum(input->model, lp);
    else if (lp->status == LPMAP_LP_INFEASIBLE)
        print_field("optimum", "inf: the LP is infeasible, so no labeling is finite");
    else
        print_field("optimum", "no ground truth: %s", lp->reason);
    const int digits = lpmap_digits_apart(lp->lower, lp->upper, 12);
    if (lp->status == LPMAP_LP_LIMIT && isfinite(lp->lower))
        print_field("known", "from %.*g to %.*g", digits, lp->lower, digits, lp->upper);
}

static exit_code solve(const model_input *input, const char *polytope, bool with_marginals,
                       lpmap_lp_options *options) {
    options->monitor = begin_progress();
    lpmap_lp_solution lp;
    lpmap_error error;
    if (lpmap_solve_lp(input->model, options, &lp, &error) != LPMAP_OK)
        return complain("%s: %s", input->path, error.message);
    end_progress();
    if (lp.status == LPMAP_LP_INFEASIBLE)
        doubt_infeasible(input);
    exit_code code = lp.status == LPMAP_LP_LIMIT ? EXIT_LIMIT : EXIT_DONE;
    if (input->json) {
        json_t *object = json_with_key(json_lp(input->model, &lp), "values",
                                       json_string(values_name(input->notes.values)));
        object =
            json_with_answer(object, input->model, lp.status == LPMAP_LP_LIMIT ? NAN : lp.optimum,
                             lp.integral ? lp.labeling : NULL);
        if (with_marginals)
            object = json_with_key(object, "marginals",
                                   lp.mu ? node_marginals(input->model, &lp) : json_null());
        code = print_model_json(input, object, code);
    } else {
        print_text(input, polytope, &lp);
    }
    lpmap_lp_solution_free(&lp);
    return code;
}

static exit_code run(const command *self, char **arguments) {
    static const char *const polytopes[] = {"local", "marginal", NULL};
    int polytope = LPMAP_POLYTOPE_LOCAL;
    bool marginals = false;
    lpmap_lp_options options = {0};
    const option own[] = {
        {"polytope", NULL, "marginal is the LP over all labelings of a tiny model",
         .choice = &polytope, .choices = polytopes},
        {"exact", NULL, "as --cold, and finish in rational arithmetic", .flag = &options.exact},
        {"cold", NULL, "give GLPK the whole LP and no starting point", .flag = &options.cold},
        {"time-limit", "S", "stop after S seconds, with exit status 3",
         .number = &options.time_limit, .least = 1e-9, .most = 1e9},
        {"marginals", NULL, "add each variable's mu to the JSON", .flag = &marginals},
        {0}};
    model_input input = {0};
    exit_code code;
    if (!open_model(self, arguments, own, &input, &code))
        return code;
    options.polytope = (lpmap_polytope)polytope;
    return close_model(&input, solve(&input, polytopes[polytope], marginals, &options));
}

const command lp_command = {
    "lp", "MODEL", "Solve the LP relaxation, and check the answer",
    "GLPK starts from a solver's dual, on the labels of low slack. It is not needed where that\n"
    "solver closes its gap, or where a maximum flow solves a binary pairwise model. The check "
    "covers\n"
    "the whole LP. If an answer fails it, GLPK gets the whole LP, rescaled if need be, and at last "
    "in\n"
    "exact arithmetic.",
    .run = run};
