/* Clauses, sums, "all different" and regular languages, each as the steps of an automaton. */
#include "model/layers.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

static size_t labels_in(const lpmap_model *model, lpmap_scope scope, size_t position) {
    return label_count(model, scope.variables[position]);
}

/* ---- Clauses. The state says whether the clause holds already. ---- */

typedef struct clause {
    const lpmap_model *model;
    lpmap_scope scope;
    const size_t *labels;
    double cost;
} clause;

static void step_in_clause(const void *rule, size_t position, int64_t state, unfolding *graph) {
    const clause *self = rule;
    for (size_t a = 0; a < labels_in(self->model, self->scope, position); a++) {
        const bool holds = state || a == self->labels[position];
        offer_arc(graph, a, holds, !holds && position + 1 == self->scope.arity ? self->cost : 0);
    }
}

lpmap_status lpmap_builder_add_clause(lpmap_builder *builder, lpmap_scope scope,
                                      const size_t *labels, double cost, lpmap_error *error) {
    TRY(table_check_costs(&cost, 1, error));
    for (size_t k = 0; k < scope.arity; k++)
        TRY(builder_check_label(builder, scope.variables[k], labels[k], error));
    if (scope.arity == 0)
        return lpmap_builder_add_costs(builder, 0, NULL, &cost, error);
    return add_rule(builder, scope, "clause", step_in_clause,
                    &(clause){builder_model(builder), scope, labels, cost}, error);
}

/* ---- Sums. The state is the sum so far, until the rest can no longer change the cost. ---- */

#define SURELY_WITHIN INT64_MAX
#define SURELY_OUTSIDE INT64_MIN

/* Of the variables from one position on. */
typedef struct remainder_range {
    size_t first_weight;
    int64_t least, most;
} remainder_range;

typedef struct sum_walk {
    const lpmap_sum_rule *rule;
    remainder_range *rest;
    size_t length;
} sum_walk;

static double penalty_for(lpmap_penalty penalty, double cost, double miss) {
    const double times[] = {[LPMAP_PENALTY_FLAT] = 1,
                            [LPMAP_PENALTY_LINEAR] = miss,
                            [LPMAP_PENALTY_QUADRATIC] = miss * miss,
                            [LPMAP_PENALTY_PAIRS] = miss * (miss + 1) / 2};
    return miss > 0 ? cost * times[penalty] : 0;
}

static double cost_of_sum(const lpmap_sum_rule *rule, int64_t sum) {
    double miss = sum == SURELY_OUTSIDE;
    if (sum != SURELY_WITHIN && sum != SURELY_OUTSIDE)
        miss = fmax((double)(rule->least - sum), (double)(sum - rule->most));
    if (rule->is_inverted)
        return miss > 0 ? 0 : rule->cost;
    return penalty_for(rule->penalty, rule->cost, miss);
}

static int64_t settled(const lpmap_sum_rule *rule, int64_t sum, const remainder_range *rest) {
    const bool is_flat =
        rule->penalty == LPMAP_PENALTY_FLAT || rule->is_inverted || isinf(rule->cost);
    if (sum + rest->least >= rule->least && sum + rest->most <= rule->most)
        return SURELY_WITHIN;
    return is_flat && (sum + rest->most < rule->least || sum + rest->least > rule->most)
               ? SURELY_OUTSIDE
               : sum;
}

static void step_in_sum(const void *rule, size_t position, int64_t state, unfolding *graph) {
    const sum_walk *self = rule;
    const remainder_range *here = &self->rest[position];
    const bool is_sure = state == SURELY_WITHIN || state == SURELY_OUTSIDE;
    for (size_t a = 0; here->first_weight + a < here[1].first_weight; a++) {
        const int64_t next =
            is_sure ? state
                    : settled(self->rule, state + self->rule->weights[here->first_weight + a],
                              here + 1);
        const bool is_last = position + 1 == self->length;
        offer_arc(graph, a, next, is_last ? cost_of_sum(self->rule, next) : 0);
    }
}

static bool is_too_large(int64_t number) {
    return number > LPMAP_MAX_SUM || number < -LPMAP_MAX_SUM;
}

/* False if a sum could be past the limit. */
static bool measure_weights(const lpmap_model *model, lpmap_scope scope, const sum_walk *walk) {
    remainder_range *rest = walk->rest;
    for (size_t k = 0; k < scope.arity; k++)
        rest[k + 1].first_weight = rest[k].first_weight + labels_in(model, scope, k);
    int64_t magnitude = 0;
    for (size_t k = scope.arity; k-- > 0;) {
        int64_t least = INT64_MAX, most = INT64_MIN;
        for (size_t at = rest[k].first_weight; at < rest[k + 1].first_weight; at++) {
            least = walk->rule->weights[at] < least ? walk->rule->weights[at] : least;
            most = walk->rule->weights[at] > most ? walk->rule->weights[at] : most;
        }
        if (is_too_large(least) || is_too_large(most) ||
            is_too_large(magnitude += most > -least ? most : -least))
            return false;
        rest[k].least = rest[k + 1].least + least;
        rest[k].most = rest[k + 1].most + most;
    }
    return !is_too_large(walk->rule->least) && !is_too_large(walk->rule->most);
}

static lpmap_status check_penalty(lpmap_penalty penalty, double cost, lpmap_error *error) {
    if ((unsigned)penalty > LPMAP_PENALTY_PAIRS)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no penalty %d", (int)penalty);
    return table_check_costs(&cost, 1, error);
}

lpmap_status lpmap_builder_add_sum(lpmap_builder *builder, lpmap_scope scope,
                                   const lpmap_sum_rule *rule, lpmap_error *error) {
    TRY(check_rule_scope(builder, scope, error));
    TRY(check_penalty(rule->penalty, rule->cost, error));
    const sum_walk walk = {rule, allocate(scope.arity + 1, sizeof *walk.rest), scope.arity};
    if (!walk.rest)
        return FAIL_MEMORY(error);
    lpmap_status status;
    if (!measure_weights(builder_model(builder), scope, &walk))
        status = FAIL(error, LPMAP_ERROR_LIMIT, "a sum's weights or limits are past 2^60");
    else if (scope.arity == 0)
        status = lpmap_builder_add_costs(builder, 0, NULL, &(double){cost_of_sum(rule, 0)}, error);
    else
        status = add_rule(builder, scope, "sum", step_in_sum, &walk, error);
    free(walk.rest);
    return status;
}

/* ---- All different: as pairs where that is exact and small, and else as a count of each label
 * ---- */

enum { MOST_PAIRED = 64, COSTS_A_FACTOR = 8 };

static lpmap_status add_pairs(lpmap_builder *builder, lpmap_scope scope, double cost,
                              lpmap_error *error) {
    const lpmap_model *model = builder_model(builder);
    TRY(builder_spend(builder, COSTS_A_FACTOR * scope.arity * scope.arity / 2, error));
    for (size_t second = 1; second < scope.arity; second++)
        for (size_t first = 0; first < second; first++) {
            const size_t pair[] = {scope.variables[first], scope.variables[second]};
            size_t table;
            TRY(lpmap_builder_add_potts(builder, label_count(model, pair[0]),
                                        label_count(model, pair[1]), cost, 0, &table, error));
            TRY(lpmap_builder_add_factor(builder, pair, table, error));
        }
    return LPMAP_OK;
}

static lpmap_status add_counts(lpmap_builder *builder, lpmap_scope scope, lpmap_sum_rule rule,
                               lpmap_error *error) {
    const lpmap_model *model = builder_model(builder);
    size_t total = 0, most_labels = 0;
    for (size_t k = 0; k < scope.arity; k++) {
        total += labels_in(model, scope, k);
        most_labels = max_size(most_labels, labels_in(model, scope, k));
    }
    if ((double)total * (double)most_labels > (double)LPMAP_MAX_TABLE)
        return FAIL(error, LPMAP_ERROR_LIMIT,
                    "all different over %zu labels needs over %zu entries", total, LPMAP_MAX_TABLE);
    int64_t *weights = allocate(total, sizeof *weights);
    lpmap_status status = weights ? LPMAP_OK : FAIL_MEMORY(error);
    rule.weights = weights;
    for (size_t label = 0; label < most_labels && status == LPMAP_OK; label++) {
        for (size_t k = 0, at = 0; k < scope.arity; k++)
            for (size_t a = 0; a < labels_in(model, scope, k); a++)
                weights[at++] = a == label;
        status = lpmap_builder_add_sum(builder, scope, &rule, error);
    }
    free(weights);
    return status;
}

lpmap_status lpmap_builder_add_all_different(lpmap_builder *builder, lpmap_scope scope,
                                             lpmap_penalty penalty, double cost,
                                             lpmap_error *error) {
    TRY(check_rule_scope(builder, scope, error));
    TRY(check_penalty(penalty, cost, error));
    size_t outer;
    TRY(begin_rule(builder, "all_different", &outer, error));
    const bool as_pairs =
        scope.arity <= MOST_PAIRED && (isinf(cost) || penalty == LPMAP_PENALTY_PAIRS);
    const lpmap_status status =
        as_pairs ? add_pairs(builder, scope, cost, error)
                 : add_counts(builder, scope,
                              (lpmap_sum_rule){.most = 1, .penalty = penalty, .cost = cost}, error);
    builder_resume_function(builder, outer);
    return status;
}

/* ---- Regular languages. The states are the automaton's own. ---- */

typedef struct language {
    const lpmap_model *model;
    lpmap_scope scope;
    lpmap_automaton automaton; /* with its transitions in order */
} language;

static int by_source(const void *first, const void *second) {
    const lpmap_transition *a = first, *b = second;
    if (a->from != b->from)
        return compare_sizes(&a->from, &b->from);
    return a->label != b->label ? compare_sizes(&a->label, &b->label)
                                : compare_sizes(&a->to, &b->to);
}

static size_t first_from(const lpmap_automaton *machine, size_t state) {
    size_t low = 0;
    for (size_t high = machine->transition_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (machine->transitions[middle].from < state)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void step_in_language(const void *rule, size_t position, int64_t state, unfolding *graph) {
    const language *self = rule;
    const lpmap_automaton *machine = &self->automaton;
    const size_t labels = labels_in(self->model, self->scope, position);
    for (size_t k = first_from(machine, (size_t)state); k < machine->transition_count; k++) {
        const lpmap_transition *way = &machine->transitions[k];
        if (position > 0 && way->from != (size_t)state)
            break;
        const double before = position == 0 ? machine->start_costs[way->from] : 0;
        const double after = position + 1 == self->scope.arity ? machine->end_costs[way->to] : 0;
        offer_arc(graph, way->label, (int64_t)way->to,
                  way->label < labels ? before + way->cost + after : INFINITY);
    }
}

static lpmap_status check_automaton(const lpmap_automaton *machine, double *empty_word,
                                    lpmap_error *error) {
    TRY(table_check_costs(machine->start_costs, machine->state_count, error));
    TRY(table_check_costs(machine->end_costs, machine->state_count, error));
    *empty_word = INFINITY;
    for (size_t state = 0; state < machine->state_count; state++)
        *empty_word = fmin(*empty_word, machine->start_costs[state] + machine->end_costs[state]);
    for (size_t k = 0; k < machine->transition_count; k++) {
        const lpmap_transition *way = &machine->transitions[k];
        TRY(table_check_costs(&way->cost, 1, error));
        if (max_size(way->from, way->to) >= machine->state_count)
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "state %zu is out of range: the automaton has %zu, counted from 0",
                        max_size(way->from, way->to), machine->state_count);
    }
    return LPMAP_OK;
}

lpmap_status lpmap_builder_add_automaton(lpmap_builder *builder, lpmap_scope scope,
                                         const lpmap_automaton *automaton, lpmap_error *error) {
    double empty_word;
    TRY(check_rule_scope(builder, scope, error));
    TRY(check_automaton(automaton, &empty_word, error));
    if (scope.arity == 0)
        return lpmap_builder_add_costs(builder, 0, NULL, &empty_word, error);
    lpmap_transition *sorted =
        duplicate(automaton->transitions, automaton->transition_count, sizeof *sorted);
    if (!sorted)
        return FAIL_MEMORY(error);
    qsort(sorted, automaton->transition_count, sizeof *sorted, by_source);
    language walk = {builder_model(builder), scope, *automaton};
    walk.automaton.transitions = sorted;
    const lpmap_status status =
        add_rule(builder, scope, "automaton", step_in_language, &walk, error);
    free(sorted);
    return status;
}
