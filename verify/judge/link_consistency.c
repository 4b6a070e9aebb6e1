/* The claim of a fixed point, with clusters: the entries of small slack must hold a non-empty set
 * in which the two ends of every link agree. */
#include "verify/judge/final.h"
#include "verify/judge/minima.h"

#include <string.h>

typedef struct link_ends {
    size_t term, holder;
    size_t checked; /* the time at which they last agreed */
} link_ends;

typedef struct sieve {
    const ledger *book;
    link_ends *links;
    size_t link_count;
    bool **alive;    /* by region and entry; NULL for one without links */
    size_t *changed; /* by region: the time at which it last lost an entry */
    bool *supported;
    size_t time;
    pool memory;
} sieve;

static void add_link(sieve *state, size_t term, size_t holder) {
    const size_t ends[] = {term, holder};
    state->links[state->link_count++] = (link_ends){term, holder, 0};
    for (size_t k = 0; k < 2; k++)
        if (!state->alive[ends[k]])
            POOL_ARRAY(&state->memory, state->alive[ends[k]],
                       state->book->graph->regions[ends[k]].size);
}

static bool list_links(sieve *state) {
    const lpmap_relaxation *graph = state->book->graph;
    const lpmap_model *model = graph->model;
    size_t largest = model->max_labels;
    POOL_ARRAY(&state->memory, state->links, graph->serials);
    POOL_ARRAY(&state->memory, state->alive, graph->region_count);
    POOL_ARRAY(&state->memory, state->changed, graph->region_count);
    if (state->memory.failed)
        return false;
    for (size_t k = 0; k < model->link_count; k++)
        if (graph->serial[k] > 0)
            add_link(state, link_at(model, k)->variable,
                     factor_term(model, link_at(model, k)->factor));
    for (size_t k = 0; k < graph->link_count; k++) {
        add_link(state, graph->links[k]->term, graph->links[k]->holder);
        largest = max_size(largest, graph->regions[graph->links[k]->term].size);
    }
    POOL_ARRAY(&state->memory, state->supported, largest);
    return !state->memory.failed;
}

static void keep_small_slacks(sieve *state, size_t term, double epsilon, bool forgives_rounding) {
    const ledger *book = state->book;
    const lpmap_scope over = book->graph->regions[term].over;
    FOR_EACH_CELL (at, book->model, over) {
        const double cost = region_cost(book->graph, term, at->index);
        const slack_amount slack = slack_of_labels(book, term, at->labels, cost);
        state->alive[term][at->index] =
            isfinite(cost) && !has_excluded_label(book->model, over, at->labels, book->excluded) &&
            (forgives_rounding ? slack.unexplained : slack.value + slack.doubt) <= epsilon;
    }
    state->changed[term] = ++state->time;
}

static void drop(sieve *state, size_t term, size_t entry) {
    state->alive[term][entry] = false;
    state->changed[term] = state->time;
}

/* Returns false if the two ends have no entry in common. */
static bool make_ends_agree(sieve *state, link_ends *link) {
    const lpmap_relaxation *graph = state->book->graph;
    const region *small = &graph->regions[link->term], *large = &graph->regions[link->holder];
    size_t strides[LPMAP_MAX_ARITY], left = 0;
    link->checked = ++state->time;
    find_strides(graph->model, large->over, small->over, strides);
    memset(state->supported, 0, small->size * sizeof *state->supported);
    FOR_EACH_CELL (at, graph->model, large->over) {
        const size_t below = stride_index(large->over.arity, at->labels, strides);
        if (state->alive[link->holder][at->index] && !state->alive[link->term][below])
            drop(state, link->holder, at->index);
        state->supported[below] |= state->alive[link->holder][at->index];
    }
    for (size_t entry = 0; entry < small->size; entry++) {
        if (state->alive[link->term][entry] && !state->supported[entry])
            drop(state, link->term, entry);
        left += state->supported[entry];
    }
    return left > 0;
}

/* A link whose ends cannot agree, or NULL. Sweeps take turns in direction. */
static const link_ends *find_conflict(sieve *state, double epsilon, bool forgives_rounding) {
    for (size_t term = 0; term < state->book->graph->region_count; term++)
        if (state->alive[term])
            keep_small_slacks(state, term, epsilon, forgives_rounding);
    for (size_t sweep = 0, began = 0; began != state->time; sweep++) {
        began = state->time;
        for (size_t k = 0; k < state->link_count; k++) {
            link_ends *link = &state->links[sweep % 2 ? state->link_count - 1 - k : k];
            if (max_size(state->changed[link->term], state->changed[link->holder]) >
                    link->checked &&
                !make_ends_agree(state, link))
                return link;
        }
    }
    return NULL;
}

static void rule_on_clusters(lpmap_judge *judge, sieve *state) {
    const yardstick scale = without_constant(*judge->scale);
    const tolerance claimed = judge->claimed_epsilon;
    const link_ends *conflict = find_conflict(state, claimed.loose, true);
    const lpmap_claim_state miss = conflict ? LPMAP_CLAIM_REFUTED : LPMAP_CLAIM_UNDECIDED;
    if (!conflict)
        conflict = find_conflict(state, claimed.tight + tight_for_value(&scale, 0), false);
    if (!conflict)
        rule_confirmed(judge->ruled, LPMAP_CHECK_CONVERGED,
                       "the final phi is arc consistent at the epsilon claimed");
    else
        rule_missed(
            judge->ruled, miss,
            judge_finding(judge, LPMAP_CHECK_CONVERGED, conflict->holder, claimed.loose, NAN),
            "a fixed point to %.3g is claimed, but at that epsilon %s and %s agree on no "
            "entry",
            claimed.loose, ledger_name(judge->book, conflict->term).text,
            ledger_name(judge->book, conflict->holder).text);
}

/* A bound that can rise no further is at a fixed point, whatever the method. */
static void rule_on_parts(lpmap_judge *judge, const lpmap_verdict *verdict) {
    const double allowed = 2 * (double)judge->links->region_count * judge->claimed_epsilon.tight +
                           tight_for_dual(judge->scale, 0);
    if (lesser(verdict->relaxation.lp.upper, judge->best_energy) - verdict->bound <= allowed)
        rule_confirmed(judge->ruled, LPMAP_CHECK_CONVERGED,
                       "the bound is as near its limit as a fixed point to that epsilon promises");
    else
        rule_undecided(judge->ruled,
                       judge_finding(judge, LPMAP_CHECK_CONVERGED, LPMAP_NONE, NAN, NAN),
                       LPMAP_NEEDS_ANOTHER_CLAIM,
                       "a fixed point of parts is claimed, but the bound is not at their LP");
}

lpmap_status check_fixed_point_of_links(lpmap_judge *judge, const lpmap_verdict *verdict,
                                        lpmap_error *error) {
    sieve state = {.book = judge->book};
    if (verdict->bound == INFINITY)
        rule_confirmed(judge->ruled, LPMAP_CHECK_CONVERGED, "the bound is infinite");
    else if (judge->links->parts > 0)
        rule_on_parts(judge, verdict);
    else if (list_links(&state))
        rule_on_clusters(judge, &state);
    pool_free(&state.memory);
    return state.memory.failed ? FAIL_MEMORY(error) : LPMAP_OK;
}
