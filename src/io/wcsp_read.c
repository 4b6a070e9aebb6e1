/* toulbar2's .wcsp: a header, label counts, then functions as a default cost and tuples. */
#include "io/globals.h"
#include "io/sparse.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct shared_table {
    size_t table, arity;
    double default_cost;
} shared_table;

typedef struct wcsp_reader {
    scanner *text;
    lpmap_builder *builder;
    lpmap_read_notes *notes;
    size_t upper_bound;
    entry_list tuples;
    shared_table *shared;
    size_t shared_count, shared_capacity;
    const reading *into;
    size_t *variables; /* of the current function, however many */
    size_t variable_capacity;
} wcsp_reader;

/* A minus sign marks a count that has a second meaning. */
static lpmap_status scan_marked(scanner *text, const char *what, size_t limit, size_t *count,
                                bool *marked) {
    TRY(scan_expect(text, what));
    *marked = text->token[0] == '-' && text->token[1] >= '1' && text->token[1] <= '9';
    if (*marked)
        memmove(text->token, text->token + 1, strlen(text->token));
    return token_count(text, what, limit, count);
}

static lpmap_status read_variables(wcsp_reader *reader, size_t count) {
    scanner *text = reader->text;
    for (size_t i = 0; i < count; i++) {
        size_t labels;
        bool is_interval;
        TRY(scan_marked(text, "a label count", SIZE_MAX, &labels, &is_interval));
        if (is_interval)
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "variable %zu has an interval domain (-%zu), which is not supported",
                             i, labels);
        TRY(scan_locate(text,
                        lpmap_builder_add_variables(reader->builder, 1, labels, text->error)));
    }
    return LPMAP_OK;
}

/* Compared with the bound as an integer, since both may be past a double's digits. */
static lpmap_status token_cost(void *context, double *cost) {
    const wcsp_reader *reader = context;
    size_t whole;
    TRY(token_size(reader->text, "a cost", &whole));
    *cost = INFINITY;
    return whole >= reader->upper_bound ? LPMAP_OK
                                        : take_whole_cost(reader->text, reader->into, whole, cost);
}

static lpmap_status advance(void *reader) {
    return scan_expect(((wcsp_reader *)reader)->text, "a global function's parameter");
}

static lpmap_status token_variable(void *reader, size_t *variable) {
    return token_size(((wcsp_reader *)reader)->text, "a variable", variable);
}

/* It is named by its keyword and its place among the file's functions. */
static lpmap_status read_global_function(wcsp_reader *reader, size_t number, size_t arity) {
    scanner *text = reader->text;
    const parameter_source from = {text,       reader->builder, reader, advance,
                                   token_cost, token_variable,  false,  1};
    TRY(scan_expect(text, "a global function's keyword"));
    TRY(check_global(text, text->token));
    const shown_token keyword = token_shown(text);
    char name[96];
    snprintf(name, sizeof name, "%s_%zu",
             isalpha((unsigned char)keyword.text[0]) ? keyword.text : "comparison", number);
    TRY(scan_locate(text, lpmap_builder_begin_function(reader->builder, name, text->error)));
    TRY(read_global(&from, keyword.text, (lpmap_scope){arity, reader->variables}));
    return lpmap_builder_begin_function(reader->builder, NULL, text->error);
}

static lpmap_status read_tuple(wcsp_reader *reader, const read_scope *scope) {
    scanner *text = reader->text;
    size_t index = 0, label;
    double cost;
    for (size_t k = 0; k < scope->arity; k++) {
        TRY(scan_size(text, "a label", &label));
        TRY(scan_locate(
            text, builder_check_label(reader->builder, scope->variables[k], label, text->error)));
        index = index * scope->shape[k] + label;
    }
    TRY(scan_expect(text, "a cost"));
    TRY(token_cost(reader, &cost));
    return scan_locate(text, list_entry(&reader->tuples, index, cost, text->error));
}

static lpmap_status read_tuples(wcsp_reader *reader, const read_scope *scope, size_t count) {
    reader->tuples.count = 0;
    for (size_t k = 0; k < count; k++)
        TRY(read_tuple(reader, scope));
    return LPMAP_OK;
}

static lpmap_status read_table(wcsp_reader *reader, const read_scope *scope, size_t count,
                               shared_table *made) {
    TRY(read_tuples(reader, scope, count));
    return scan_locate(reader->text, add_sparse_table(reader->builder, scope, made->default_cost,
                                                      reader->tuples.entries, count, &made->table,
                                                      reader->text->error));
}

static lpmap_status reuse_table(wcsp_reader *reader, size_t number, shared_table *used) {
    scanner *text = reader->text;
    if (number == 0 || number > reader->shared_count)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "shared table %zu is out of range: %zu are defined so far", number,
                         reader->shared_count);
    const shared_table *shared = &reader->shared[number - 1];
    if (shared->arity != used->arity)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "shared table %zu is over %zu variables, but this function has %zu",
                         number, shared->arity, used->arity);
    if (used->arity > 3 && used->default_cost != shared->default_cost)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "this default cost is not that of shared table %zu, and toulbar2 would take "
            "one or the other by the arity; make them equal",
            number);
    *used = *shared;
    return LPMAP_OK;
}

static lpmap_status read_variables_of(wcsp_reader *reader, read_scope *scope, bool *defines) {
    scanner *text = reader->text;
    TRY(scan_marked(text, "a function's number of variables", LPMAP_MAX_VARIABLES, &scope->arity,
                    defines));
    for (size_t k = 0; k < scope->arity; k++) {
        if (!RESERVE(reader->variables, reader->variable_capacity, k + 1))
            return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
        TRY(scan_size(text, "a variable of a scope", &reader->variables[k]));
        if (k < LPMAP_MAX_ARITY)
            scope->variables[k] = reader->variables[k];
    }
    return LPMAP_OK;
}

static lpmap_status read_function(wcsp_reader *reader, size_t number) {
    scanner *text = reader->text;
    read_scope scope;
    bool defines, reuses;
    size_t count;
    TRY(read_variables_of(reader, &scope, &defines));
    TRY(scan_expect(text, "a default cost"));
    if (token_is(text, "-1") && !defines)
        return read_global_function(reader, number, scope.arity);
    shared_table used = {.arity = scope.arity};
    TRY(token_cost(reader, &used.default_cost));
    TRY(check_scope(text, reader->builder, &scope));
    TRY(scan_marked(text, "the number of tuples", SIZE_MAX, &count, &reuses));
    if (scope.arity == 1 && !defines && !reuses) {
        TRY(read_tuples(reader, &scope, count));
        return scan_locate(text, add_sparse_costs(reader->builder, &scope, used.default_cost,
                                                  &reader->tuples, text->error));
    }
    TRY(reuses ? reuse_table(reader, count, &used) : read_table(reader, &scope, count, &used));
    if (defines) {
        if (!RESERVE(reader->shared, reader->shared_capacity, reader->shared_count + 1))
            return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
        reader->shared[reader->shared_count++] = used;
    }
    return scan_locate(
        text, lpmap_builder_add_factor(reader->builder, scope.variables, used.table, text->error));
}

/* The current token is the problem's name. */
static lpmap_status read_problem(wcsp_reader *reader) {
    scanner *text = reader->text;
    size_t variables, most_labels, functions;
    if (token_is(text, "lpmap-exact"))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "this is a model's exact form, which only lpmap-verified-check reads");
    scan_rest_of_word(text);
    TRY(scan_count(text, "the number of variables", LPMAP_MAX_VARIABLES, &variables));
    TRY(scan_size(text, "the greatest label count", &most_labels));
    TRY(scan_count(text, "the number of functions", LPMAP_MAX_FACTORS, &functions));
    TRY(scan_size(text, "the upper bound", &reader->upper_bound));
    reader->notes->upper_bound = (double)reader->upper_bound;
    builder_set_upper_bound(reader->builder, (long double)reader->upper_bound, 1);
    TRY(read_variables(reader, variables));
    for (size_t f = 0; f < functions; f++)
        TRY(read_function(reader, f));
    return LPMAP_OK;
}

static lpmap_status read_wcsp(scanner *text, void *context) {
    const reading *into = context;
    wcsp_reader reader = {
        .text = text, .builder = into->builder, .notes = into->notes, .into = into};
    const lpmap_status status = read_problem(&reader);
    free(reader.tuples.entries);
    free(reader.shared);
    free(reader.variables);
    return status;
}

lpmap_status parse_wcsp(scanner *text, void *context) {
    return read_model_text(text, context, read_wcsp);
}
