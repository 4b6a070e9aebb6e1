#include "verify/explain/solution.h"

#include "base/error.h"
#include "lp/export/answer.h"
#include "model/slack.h"

#include <math.h>
#include <stdio.h>

/* Solvers print about six digits. No size of phi widens this. */
#define ROW_TOLERANCE 1e-5
#define SLACK_TOLERANCE 1e-4 /* of a typical cost, for mu times the slack of one entry */

typedef struct findings {
    double value, bound;
    const lpmap_weight *worst; /* the entry whose weight and slack have the greatest product */
    double worst_slack;
} findings;

static lpmap_status measure(const lpmap_model *model, const lp_answer *answer, findings *found,
                            lpmap_error *error) {
    slacks view;
    TRY(slacks_init(&view, model, answer->phi, 0, error));
    *found = (findings){model->constant, .bound = slacks_bound(&view)};
    for (const lpmap_weight *mu = answer->mu; mu < answer->mu + answer->mu_count; mu++) {
        double magnitude;
        const double slack = entry_slack(&view, mu->term, mu->entry, &magnitude);
        found->value += mu->weight * term_cost(model, mu->term, mu->entry);
        if (!found->worst || mu->weight * slack > found->worst->weight * found->worst_slack) {
            found->worst = mu;
            found->worst_slack = slack;
        }
    }
    slacks_free(&view);
    return LPMAP_OK;
}

static void conclude(lpmap_explanation *whole, const lp_answer *answer, const findings *found) {
    char *text = whole->solution_report;
    const size_t size = sizeof whole->solution_report;
    const double excess = found->worst ? found->worst->weight * found->worst_slack : 0;
    const bool is_feasible = answer->violation <= ROW_TOLERANCE;
    whole->solution_fails =
        !is_feasible || !(excess <= SLACK_TOLERANCE * whole->model->typical_cost);
    if (!is_feasible)
        snprintf(text, size, "The file's mu is not in the local polytope: it misses a row by %.3g.",
                 answer->violation);
    else if (whole->solution_fails && found->worst)
        snprintf(
            text, size,
            "The file's mu has the value %.8g, but its phi gives only D(phi) = %.8g.\n"
            "Complementary slackness fails: entry %zu of %s has mu = %.6g and a slack of %.6g.",
            found->value, found->bound, found->worst->entry,
            lpmap_name_term(whole->model, found->worst->term).text, found->worst->weight,
            found->worst_slack);
    else
        snprintf(text, size,
                 "The file's mu is in the local polytope and has the value %.8g, and its phi gives "
                 "D(phi) = %.8g.\n"
                 "Complementary slackness holds to the file's digits: mu is positive only where "
                 "the slack is 0.",
                 found->value, found->bound);
}

lpmap_status adopt_solution(lpmap_explanation *whole, const char *path, pool *kept,
                            lpmap_error *error) {
    if (whole->model->infeasible)
        return FAIL(error, LPMAP_ERROR_INPUT, "the model is infeasible, so its LP has no solution");
    lp_answer answer;
    findings found;
    TRY(read_lp_answer(whole->model, path, kept, &answer, error));
    TRY(measure(whole->model, &answer, &found, error));
    conclude(whole, &answer, &found);
    whole->mu = answer.mu;
    whole->mu_count = answer.mu_count;
    whole->best.phi = answer.phi;
    whole->phi_source = "the solution file";
    return LPMAP_OK;
}
