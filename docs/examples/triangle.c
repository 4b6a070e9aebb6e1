/* Builds the frustrated triangle, and verifies TRW-S on it.
 *
 *     cc triangle.c $(pkg-config --cflags --libs lpmap) -o triangle */
#include <lpmap/lpmap.h>

#include <stdio.h>
#include <stdlib.h>

static void require(lpmap_status status, const lpmap_error *error) {
    if (status != LPMAP_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(2);
    }
}

static lpmap_model *build_triangle(void) {
    const double attract[] = {0, 1, 1, 0}, repel[] = {1, 0, 0, 1};
    lpmap_error error;
    lpmap_builder *builder;
    lpmap_model *model;
    require(lpmap_builder_new(&builder, &error), &error);
    require(lpmap_builder_add_variables(builder, 3, 2, &error), &error);
    require(lpmap_builder_add_costs(builder, 2, (size_t[]){0, 1}, attract, &error), &error);
    require(lpmap_builder_add_costs(builder, 2, (size_t[]){1, 2}, attract, &error), &error);
    require(lpmap_builder_add_costs(builder, 2, (size_t[]){0, 2}, repel, &error), &error);
    require(lpmap_builder_finish(builder, &model, &error), &error);
    return model;
}

int main(void) {
    lpmap_model *model = build_triangle();
    lpmap_error error;
    lpmap_truth truth;
    lpmap_verdict verdict;
    require(lpmap_find_truth(model, NULL, &truth, &error), &error);
    require(lpmap_verify(model, &truth, lpmap_solver_named("trws"), NULL, &verdict, &error),
            &error);

    const bool passed = lpmap_verdict_passed(&verdict);
    printf("%s: LP %g, bound %g, energy %g, %s\n", passed ? "passed" : "failed", truth.lp.optimum,
           verdict.bound, verdict.energy, lpmap_outcome_name(verdict.outcome));
    lpmap_verdict_free(&verdict);
    lpmap_truth_free(&truth);
    lpmap_model_free(model);
    return passed ? 0 : 1;
}
