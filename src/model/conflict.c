/* Why arc consistency found a model infeasible, from the trail of its removals. */
#include "base/error.h"
#include "model/domains.h"

typedef struct blame {
    bool *matters; /* by variable: its earlier removals led to the conflict */
    bool *listed;  /* by term */
    size_t *terms;
    size_t count;
} blame;

static void list_term(blame *found, size_t term) {
    if (!found->listed[term])
        found->terms[found->count++] = term;
    found->listed[term] = true;
}

/* A term removes a label because of what the rest of its scope lost before. */
static void list_causes(blame *found, const domains *live) {
    found->matters[live->emptied] = true;
    for (size_t k = live->trail_size; k-- > 0;) {
        const removal step = live->trail[k];
        if (!found->matters[step.variable])
            continue;
        list_term(found, step.term);
        for (size_t position = 0; position < term_arity(live->model, step.term); position++)
            found->matters[term_variable(live->model, step.term, position)] = true;
    }
}

lpmap_status record_conflict(lpmap_model *model, const domains *live, lpmap_error *error) {
    blame found = {0};
    pool scratch = {0};
    POOL_ARRAY(&scratch, found.matters, model->variable_count);
    POOL_ARRAY(&scratch, found.listed, term_count(model));
    POOL_ARRAY(&model->derived, found.terms, live->trail_size);
    const bool failed = scratch.failed || !found.terms;
    if (!failed) {
        for (size_t k = 0; k < live->trail_size; k++)
            if (live->trail[k].variable == live->emptied)
                list_term(&found, live->trail[k].term);
        const size_t direct = found.count;
        list_causes(&found, live);
        model->conflict = (lpmap_conflict){live->emptied, found.terms, found.count, direct};
    }
    pool_free(&scratch);
    return failed ? FAIL_MEMORY(error) : LPMAP_OK;
}

const lpmap_conflict *lpmap_model_conflict(const lpmap_model *model) {
    return model->infeasible ? &model->conflict : NULL;
}
