#include "methods.h"

#include "prove/and_or.h"
#include "prove/dive.h"
#include "prove/recital.h"
#include "prove/root.h"
#include "prove/settle.h"
#include "prove/tighten.h"
#include "prove/tree.h"

static void by_tree(const problem *root, size_t work) {
    tree *search = tree_new(root);
    tree_grow(search, root->owner->work + work);
    tree_finish(search);
}

static void by_diving(const problem *root, size_t work) {
    diver search = {0};
    for (const size_t limit = root->owner->work + work;
         root->owner->work < limit && prover_continues(root->owner);)
        dive(&search, root);
    diver_free(&search);
}

/* Tables so small that most variables are split. */
static void by_groups(const problem *root, size_t work) {
    buckets tables = {0};
    pseudo_tree shape = {0};
    assert_true(buckets_build(&tables, root, 1 + work % 64));
    offer_as_leaf(tables.state);
    if (!root->owner->complete && root->owner->wanted)
        list_by_buckets(&tables, root->owner->work + work);
    else if (!root->owner->complete && pseudo_tree_build(&shape, &tables))
        search_and_or(&tables, &shape, work % 3 ? INFINITY : root->owner->model->typical_cost,
                      root->owner->work + 16 * work);
    pool_free(&shape.memory);
    buckets_free(&tables);
}

static void by_tightening(problem *root, size_t work) {
    triangle_list broken = {0};
    tighten(root, work / 512);
    anneal(root, 4, &broken);
    add_triangles(root, &broken, SIZE_MAX);
    free(broken.variables);
    if (settle(root))
        (work % 3 == 0 ? by_tree : work % 3 == 1 ? by_diving : by_groups)(root, work);
}

static void write_certificate(const prover *search, const char *path) {
    stage unlimited = stage_begin("writing", 0, (lpmap_monitor){0});
    recital text = {search, &unlimited, .copy = fopen(path, "w")};
    assert_ok(recital_begin(&text, NULL, &test_error));
    char block[256];
    for (size_t size = 1; size > 0;)
        assert_ok(recital_read(&text, block, sizeof block, &size, &test_error));
    fclose(text.copy);
    recital_free(&text);
}

static problem *root_for(prover_method method, prover *search, script *proof) {
    problem *root = (method == BY_DECIDING ? warm_problem : problem_from_model)(search, proof);
    if (method == BY_DECIDING && !search->wanted)
        decide_variables(root);
    root->is_whole = method == BY_GROUPS; /* which keeps the variables that groups need */
    return root;
}

bool write_proof_by(prover_method method, const lpmap_model *model, size_t best, size_t work,
                    const char *path, double *believed) {
    static void (*const searches[])(const problem *, size_t) = {by_tree, by_diving, by_groups, NULL,
                                                                by_tree};
    prover search;
    script proof = {0};
    assert_true(prover_init(&search, model, best, stage_begin("test", 0, (lpmap_monitor){0})));
    problem *root = root_for(method, &search, &proof);
    const bool is_open = settle(root);
    if (is_open && method == BY_TIGHTENING)
        by_tightening(root, work);
    else if (is_open)
        searches[method](root, method == BY_DECIDING ? work / 64 : work);
    offer_as_leaf(root);
    if (!search.complete)
        prover_follow_preferences(&search);
    write_certificate(&search, path);
    *believed = search.proved;
    problem_free(root);
    script_free(&proof);
    prover_free(&search);
    return search.complete;
}
