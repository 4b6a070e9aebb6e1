#include "io/globals.h"

#include "model/layers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* What a function needs while it is read. All of it is freed afterwards. */
typedef struct global {
    parameters in;
    lpmap_builder *builder;
    const char *keyword;
    lpmap_scope scope;
    size_t *first_weight; /* by position, and one more */
    int64_t *weights;
    lpmap_transition *transitions;
    size_t transition_count, transition_capacity;
    pool memory;
} global;

static size_t labels_at(const global *self, size_t position) {
    return label_count(builder_model(self->builder), self->scope.variables[position]);
}

static lpmap_status located(const global *self, lpmap_status status) {
    return scan_locate(self->in.text, status);
}

/* ---- Sums ---- */

static lpmap_status begin_weights(global *self) {
    lpmap_error *error = self->in.text->error;
    if (!POOL_ARRAY(&self->memory, self->first_weight, self->scope.arity + 1))
        return located(self, FAIL_MEMORY(error));
    for (size_t k = 0; k < self->scope.arity; k++)
        self->first_weight[k + 1] = self->first_weight[k] + labels_at(self, k);
    TRY(located(self, builder_spend(self->builder, self->first_weight[self->scope.arity], error)));
    return POOL_ARRAY(&self->memory, self->weights, self->first_weight[self->scope.arity])
               ? LPMAP_OK
               : located(self, FAIL_MEMORY(error));
}

/* As for toulbar2, a label that the variable lacks has no effect. */
static lpmap_status add_weight(global *self, size_t position, int64_t label, int64_t weight) {
    if (label < 0 || (size_t)label >= labels_at(self, position))
        return LPMAP_OK;
    int64_t *sum = &self->weights[self->first_weight[position] + (size_t)label];
    if (llabs(*sum += weight) > LPMAP_MAX_SUM)
        return SCAN_FAIL(self->in.text, LPMAP_ERROR_LIMIT, "a label's weights add up to over 2^60");
    return LPMAP_OK;
}

static void mark_label(global *self, size_t position, int64_t label) {
    if (label >= 0 && (size_t)label < labels_at(self, position))
        self->weights[self->first_weight[position] + (size_t)label] = 1;
}

static lpmap_status add_sum(global *self, lpmap_sum_rule rule) {
    rule.weights = self->weights;
    return located(self,
                   lpmap_builder_add_sum(self->builder, self->scope, &rule, self->in.text->error));
}

static lpmap_status read_binary_weights(global *self) {
    int64_t weight;
    TRY(open_tuple(&self->in, "weights"));
    for (size_t k = 0; k < self->scope.arity; k++) {
        TRY(take_integer(&self->in, "weight", &weight));
        TRY(add_weight(self, k, 1, weight));
    }
    return close_tuple(&self->in);
}

/* Pairs of label and weight for the variable at `position`, or with LPMAP_NONE triples. */
static lpmap_status read_weighted_labels(global *self, size_t position, const size_t *positions) {
    parameter_list list;
    TRY(open_list(&self->in, "weightedvalues", &list));
    while (list_goes_on(&self->in, &list)) {
        size_t variable, at = position;
        int64_t label, weight;
        TRY(open_tuple(&self->in, NULL));
        if (position == LPMAP_NONE) {
            TRY(take_variable(&self->in, &variable));
            const size_t *found = bsearch(&variable, positions, self->scope.arity,
                                          2 * sizeof *positions, compare_sizes);
            if (!found)
                return SCAN_FAIL(self->in.text, LPMAP_ERROR_INPUT,
                                 "variable %zu is not in the function's scope", variable);
            at = found[1];
        }
        TRY(take_integer(&self->in, "value", &label));
        TRY(take_integer(&self->in, "weight", &weight));
        TRY(add_weight(self, at, label, weight));
        TRY(close_tuple(&self->in));
    }
    return list.status;
}

static lpmap_status read_triples(global *self) {
    size_t *positions; /* pairs of a variable and its position, in order */
    if (!POOL_ARRAY(&self->memory, positions, 2 * self->scope.arity))
        return located(self, FAIL_MEMORY(self->in.text->error));
    for (size_t k = 0; k < self->scope.arity; k++) {
        positions[2 * k] = self->scope.variables[k];
        positions[2 * k + 1] = k;
    }
    qsort(positions, self->scope.arity, 2 * sizeof *positions, compare_sizes);
    return read_weighted_labels(self, LPMAP_NONE, positions);
}

static lpmap_status read_knapsack(global *self) {
    lpmap_sum_rule rule = {.most = LPMAP_MAX_SUM, .cost = INFINITY};
    TRY(begin_weights(self));
    TRY(take_integer(&self->in, "capacity", &rule.least));
    const char kind = self->keyword[strlen("knapsack")];
    if (kind != 'p')
        TRY(kind == 'v' ? read_triples(self) : read_binary_weights(self));
    for (size_t k = 0; kind == 'p' && k < self->scope.arity; k++)
        TRY(read_weighted_labels(self, k, NULL));
    return add_sum(self, rule);
}

/* A list of labels, which count for the variables from `first` to before `end`. */
static lpmap_status read_labels(global *self, size_t first, size_t end) {
    parameter_list list;
    TRY(open_list(&self->in, "values", &list));
    while (list_goes_on(&self->in, &list)) {
        int64_t label;
        TRY(take_integer(&self->in, "value", &label));
        TRY(located(self, builder_spend(self->builder, end - first, self->in.text->error)));
        for (size_t k = first; k < end; k++)
            mark_label(self, k, label);
    }
    return list.status;
}

static lpmap_status read_clique(global *self) {
    lpmap_sum_rule rule = {.cost = INFINITY};
    TRY(begin_weights(self));
    TRY(take_integer(&self->in, "rhs", &rule.most));
    TRY(open_tuple(&self->in, "values"));
    for (size_t k = 0; k < self->scope.arity; k++)
        TRY(read_labels(self, k, k + 1));
    TRY(close_tuple(&self->in));
    return add_sum(self, rule);
}

static lpmap_status read_penalty(global *self, lpmap_penalty *penalty, double *cost) {
    static const char *const metrics[] = {"hard", "lin", "quad", "var", NULL};
    static const char *const of_salldiff[] = {"dec", "var", "decbi", NULL};
    const bool is_salldiff = strcmp(self->keyword, "salldiff") == 0;
    int metric;
    TRY(take_word(&self->in, "metric", is_salldiff ? of_salldiff : metrics, &metric));
    if (is_salldiff)
        *penalty = metric == 1 ? LPMAP_PENALTY_LINEAR : LPMAP_PENALTY_PAIRS;
    else
        *penalty = metric == 3 ? LPMAP_PENALTY_LINEAR : (lpmap_penalty)metric;
    return take_cost(&self->in, "cost", cost);
}

static lpmap_status read_among(global *self) {
    lpmap_sum_rule rule = {0};
    TRY(begin_weights(self));
    TRY(read_penalty(self, &rule.penalty, &rule.cost));
    TRY(read_labels(self, 0, self->scope.arity));
    TRY(take_integer(&self->in, "min", &rule.least));
    TRY(take_integer(&self->in, "max", &rule.most));
    return add_sum(self, rule);
}

static lpmap_status read_sum(global *self) {
    enum { UNDER, AT_MOST, OVER, AT_LEAST, EQUAL, UNEQUAL };
    static const char *const comparators[] = {"<", "<=", ">", ">=", "==", "!=", NULL};
    lpmap_sum_rule rule = {0};
    int comparator;
    int64_t limit;
    TRY(begin_weights(self));
    TRY(read_penalty(self, &rule.penalty, &rule.cost));
    TRY(take_word(&self->in, "comparator", comparators, &comparator));
    TRY(take_integer(&self->in, "to", &limit));
    for (size_t k = 0; k < self->scope.arity; k++)
        for (size_t a = 0; a < labels_at(self, k); a++)
            self->weights[self->first_weight[k] + a] = (int64_t)a;
    rule.least = comparator <= AT_MOST ? -LPMAP_MAX_SUM : limit + (comparator == OVER);
    rule.most = comparator == OVER || comparator == AT_LEAST ? LPMAP_MAX_SUM
                                                             : limit - (comparator == UNDER);
    rule.is_inverted = comparator == UNEQUAL;
    return add_sum(self, rule);
}

static lpmap_status read_all_different(global *self) {
    lpmap_penalty penalty;
    double cost;
    TRY(read_penalty(self, &penalty, &cost));
    return located(self, lpmap_builder_add_all_different(self->builder, self->scope, penalty, cost,
                                                         self->in.text->error));
}

/* ---- Regular languages ---- */

static lpmap_status take_state(global *self, size_t count, size_t *state) {
    int64_t number;
    TRY(take_integer(&self->in, "state", &number));
    *state = (size_t)number;
    if (number < 0 || *state >= count)
        return SCAN_FAIL(self->in.text, LPMAP_ERROR_INPUT,
                         "state %lld is out of range: the automaton has %zu, counted from 0",
                         (long long)number, count);
    return LPMAP_OK;
}

/* As for toulbar2, an empty list leaves every state free. */
static lpmap_status read_state_costs(global *self, const char *tag, size_t count,
                                     const double **result) {
    double *costs;
    parameter_list list;
    if (!(*result = POOL_ARRAY(&self->memory, costs, count)))
        return located(self, FAIL_MEMORY(self->in.text->error));
    TRY(open_list(&self->in, tag, &list));
    for (bool is_first = true; list_goes_on(&self->in, &list); is_first = false) {
        size_t state;
        for (size_t k = 0; is_first && k < count; k++)
            costs[k] = INFINITY;
        TRY(open_tuple(&self->in, NULL));
        TRY(take_state(self, count, &state));
        TRY(take_cost(&self->in, "cost", &costs[state]));
        TRY(close_tuple(&self->in));
    }
    return list.status;
}

static lpmap_status read_transitions(global *self, size_t states) {
    parameter_list list;
    TRY(open_list(&self->in, "transitions", &list));
    while (list_goes_on(&self->in, &list)) {
        if (!RESERVE(self->transitions, self->transition_capacity, self->transition_count + 1))
            return located(self, FAIL_MEMORY(self->in.text->error));
        lpmap_transition *way = &self->transitions[self->transition_count++];
        int64_t label;
        TRY(open_tuple(&self->in, NULL));
        TRY(take_state(self, states, &way->from));
        TRY(take_integer(&self->in, "value", &label));
        way->label = (size_t)label;
        TRY(take_state(self, states, &way->to));
        TRY(take_cost(&self->in, "cost", &way->cost));
        TRY(close_tuple(&self->in));
    }
    return list.status;
}

static lpmap_status read_regular(global *self) {
    int64_t states;
    TRY(take_integer(&self->in, "nb_states", &states));
    if (states < 0 || (size_t)states > LPMAP_MAX_STATES)
        return SCAN_FAIL(self->in.text, LPMAP_ERROR_LIMIT,
                         "an automaton has from 0 to %zu states, not %lld", LPMAP_MAX_STATES,
                         (long long)states);
    lpmap_automaton machine = {.state_count = (size_t)states};
    TRY(located(self, builder_spend(self->builder, 2 * machine.state_count, self->in.text->error)));
    TRY(read_state_costs(self, "starts", machine.state_count, &machine.start_costs));
    TRY(read_state_costs(self, "ends", machine.state_count, &machine.end_costs));
    TRY(read_transitions(self, machine.state_count));
    machine.transitions = self->transitions;
    machine.transition_count = self->transition_count;
    return located(self, lpmap_builder_add_automaton(self->builder, self->scope, &machine,
                                                     self->in.text->error));
}

/* ---- Comparisons of two variables, which depend on y - x alone ---- */

static double cost_of_comparison(const global *self, const int64_t *given, double penalty,
                                 int64_t y_less_x) {
    const char *word = self->keyword;
    if (word[0] == 'd')
        return -y_less_x >= given[1] || y_less_x >= given[0] ? 0 : penalty;
    int64_t miss = y_less_x + given[0];
    miss = word[0] == '=' ? llabs(miss) : (word[0] == '<' ? -miss : miss) + (word[1] != '=');
    return miss > given[1] ? INFINITY : fmax(0, (double)miss) * self->in.from->unit;
}

static lpmap_status read_comparison(global *self) {
    lpmap_error *error = self->in.text->error;
    if (self->scope.arity != 2 || self->in.from->unit < 0)
        return SCAN_FAIL(self->in.text, LPMAP_ERROR_INPUT,
                         "'%s' needs two variables, in a file that minimises", self->keyword);
    const size_t rows = labels_at(self, 0), columns = labels_at(self, 1);
    int64_t given[2];
    double penalty = 0, *diagonals;
    size_t table;
    TRY(take_integer(&self->in, "constant", &given[0]));
    TRY(take_integer(&self->in, "constant", &given[1]));
    if (self->keyword[0] == 'd')
        TRY(take_cost(&self->in, "cost", &penalty));
    TRY(located(self, builder_afford(self->builder, rows + columns, error)));
    if (!POOL_ARRAY(&self->memory, diagonals, rows + columns - 1))
        return located(self, FAIL_MEMORY(error));
    for (size_t k = 0; k + 1 < rows + columns; k++)
        diagonals[k] = cost_of_comparison(self, given, penalty, (int64_t)k - (int64_t)(rows - 1));
    builder_note_sums(self->builder, diagonals, rows + columns - 1);
    TRY(located(self,
                builder_add_diagonals(self->builder, rows, columns, diagonals, &table, error)));
    return located(self,
                   lpmap_builder_add_factor(self->builder, self->scope.variables, table, error));
}

static const struct global_kind {
    const char *keyword;
    lpmap_status (*read)(global *self);
} kinds[] = {{"knapsack", read_knapsack},
             {"knapsackp", read_knapsack},
             {"knapsackv", read_knapsack},
             {"clique", read_clique},
             {"wamong", read_among},
             {"wsum", read_sum},
             {"wregular", read_regular},
             {"salldiff", read_all_different},
             {"walldiff", read_all_different},
             {"walldifferent", read_all_different},
             {">=", read_comparison},
             {">", read_comparison},
             {"<=", read_comparison},
             {"<", read_comparison},
             {"=", read_comparison},
             {"disj", read_comparison},
             {0}};

static const struct global_kind *kind_of(const scanner *text, const char *keyword) {
    const struct global_kind *kind = kinds;
    while (kind->keyword && strcasecmp_l(keyword, kind->keyword, text->c_locale) != 0)
        kind++;
    return kind;
}

lpmap_status check_global(scanner *text, const char *keyword) {
    if (kind_of(text, keyword)->keyword)
        return LPMAP_OK;
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                     "the global function '%s' is not supported; knapsack, clique, wsum, wamong, "
                     "wregular, salldiff, walldiff and the comparisons are",
                     text_shown(keyword).text);
}

lpmap_status read_global(const parameter_source *from, const char *keyword, lpmap_scope scope) {
    TRY(check_global(from->text, keyword));
    TRY(scan_locate(from->text, check_rule_scope(from->builder, scope, from->text->error)));
    const struct global_kind *kind = kind_of(from->text, keyword);
    global self = {
        {.from = from, .text = from->text}, from->builder, kind->keyword, .scope = scope};
    const lpmap_status status = kind->read(&self);
    pool_free(&self.memory);
    free(self.transitions);
    return status;
}
