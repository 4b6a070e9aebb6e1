/* The functions of a .cfn file: dense, sparse, or with another's table. */
#include "io/cfn_reader.h"
#include "io/decimal.h"

#include <math.h>
#include <string.h>

/* ---- Costs ---- */

static lpmap_status take_whole_units(cfn_reader *reader, long double units, double *value) {
    const long double cost = reader->notes->negated ? -units : units;
    *value = (double)units;
    reader->least_cost = fmin(reader->least_cost, (double)cost);
    if (fabsl(cost) < LPMAP_MAX_WHOLE)
        return LPMAP_OK;
    if (cost < 0 || cost < reader->bound)
        return refuse_whole_units(reader->text);
    if (reader->line_of_huge_cost == 0 || cost < reader->least_huge_cost) {
        reader->least_huge_cost = cost;
        reader->line_of_huge_cost = reader->text->line;
    }
    *value = INFINITY;
    return LPMAP_OK;
}

static lpmap_status apply_precision(cfn_reader *reader, double *value) {
    scanner *text = reader->text;
    const long decimals = (long)reader->notes->decimals;
    decimal number;
    TRY(require(text, parse_decimal(text->token, &number), "a decimal number"));
    if (reader->has_forbidding_cost && number.digits == 1 && number.exponent >= -decimals &&
        decimal_in_units(&number, decimals) == CFN_FORBIDDEN_UNITS) {
        *value = INFINITY;
        return LPMAP_OK;
    }
    const bool too_fine = number.exponent < -decimals;
    reader->into->needs_doubles = too_fine && reader->notes->whole_units;
    if (reader->into->needs_doubles)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the cost %s has more decimals than the %ld of mustbe; write more there",
                         token_shown(text).text, decimals);
    if (too_fine && reader->finest_decimals == decimals)
        warn(text, reader->notes,
             "costs such as %s keep all their decimals, where toulbar2 keeps the %ld of mustbe",
             token_shown(text).text, decimals);
    if (-number.exponent > reader->finest_decimals)
        reader->finest_decimals = -number.exponent;
    return reader->notes->whole_units
               ? take_whole_units(reader, decimal_in_units(&number, decimals), value)
               : LPMAP_OK;
}

static lpmap_status token_cost(void *context, double *cost) {
    cfn_reader *reader = context;
    double value;
    TRY(token_entry(reader->text, &value));
    if (isfinite(value))
        TRY(apply_precision(reader, &value));
    *cost = reader->notes->negated && value != INFINITY ? -value : value;
    return scan_locate(reader->text, table_check_costs(cost, 1, reader->text->error));
}

/* ---- Functions ---- */

/* One of `count` variables or labels, by its name or its index. */
static lpmap_status look_up(cfn_reader *reader, size_t group, size_t count, size_t *found) {
    scanner *text = reader->text;
    const char *kind = group == VARIABLES ? "variable" : "label";
    const size_t word = dictionary_find(&reader->names, group, text->token);
    const bool is_index = !text->token[strspn(text->token, "0123456789")];
    size_t index = LPMAP_NONE;
    if (is_index)
        TRY(token_size(text, "an index", &index));
    *found = word == LPMAP_NONE ? index : reader->names.words[word].value;
    if (index < count && index != *found)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "%zu is both an index and the name of %s %zu; start names with a letter",
                         index, kind, *found);
    if (*found == LPMAP_NONE)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "there is no %s '%s'", kind,
                         token_shown(text).text);
    if (*found >= count)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "%s %zu is out of range: there are %zu, counted from 0", kind, *found,
                         count);
    return LPMAP_OK;
}

static lpmap_status token_variable(void *context, size_t *variable) {
    cfn_reader *reader = context;
    return look_up(reader, VARIABLES, own_variable_count(builder_model(reader->builder)), variable);
}

/* Counts on past the limit of a table, which a global function does not have. */
static lpmap_status read_variables_of(cfn_reader *reader, read_scope *scope) {
    TRY(cfn_enter(reader, "scope", "the scope, which comes first in a function"));
    for (scope->arity = 0; !closes(reader->text); scope->arity++) {
        if (!RESERVE(reader->variables, reader->variable_capacity, scope->arity + 1))
            return SCAN_FAIL(reader->text, LPMAP_ERROR_MEMORY, "out of memory");
        TRY(token_variable(reader, &reader->variables[scope->arity]));
        scope->variables[min_size(scope->arity, LPMAP_MAX_ARITY - 1)] =
            reader->variables[scope->arity];
        TRY(cfn_advance(reader));
    }
    return LPMAP_OK;
}

static lpmap_status read_dense(cfn_reader *reader, const read_scope *scope) {
    scanner *text = reader->text;
    size_t count = 0, table;
    TRY(cfn_enter(reader, "costs", "a list of costs"));
    for (; !closes(text); count++) {
        const size_t place = min_size(count, scope->size);
        if (!RESERVE(reader->costs, reader->costs_capacity, place + 1))
            return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
        TRY(token_cost(reader, &reader->costs[place]));
        TRY(cfn_advance(reader));
    }
    if (count != scope->size)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a table has %zu costs, but its scope needs %zu%s", count, scope->size,
                         count > scope->size ? " (a decimal comma makes two of one)" : "");
    if (scope->arity == 1)
        return sharing_add_unary(&reader->shared, scope, reader->costs, text);
    TRY(scan_locate(text, lpmap_builder_add_table(reader->builder, scope->arity, scope->shape,
                                                  reader->costs, &table, text->error)));
    return sharing_add_table(&reader->shared, scope, table, text);
}

static lpmap_status read_tuple(cfn_reader *reader, const read_scope *scope) {
    scanner *text = reader->text;
    size_t index = 0, label;
    double cost;
    for (size_t k = 0; k < scope->arity; k++) {
        TRY(look_up(reader, scope->variables[k], scope->shape[k], &label));
        index = index * scope->shape[k] + label;
        TRY(cfn_advance(reader));
        TRY(require(text, !closes(text), "the rest of a tuple (a decimal comma splits a cost)"));
    }
    TRY(token_cost(reader, &cost));
    return scan_locate(text, list_entry(&reader->listed, index, cost, text->error));
}

static lpmap_status add_sparse(cfn_reader *reader, const read_scope *scope, double default_cost) {
    scanner *text = reader->text;
    if (scope->arity == 1) {
        if (!RESERVE(reader->costs, reader->costs_capacity, scope->size))
            return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
        expand_entries(default_cost, &reader->listed, scope->size, reader->costs);
        return sharing_add_unary(&reader->shared, scope, reader->costs, text);
    }
    size_t table;
    TRY(scan_locate(text,
                    add_sparse_table(reader->builder, scope, default_cost, reader->listed.entries,
                                     reader->listed.count, &table, text->error)));
    return sharing_add_table(&reader->shared, scope, table, text);
}

static lpmap_status read_sparse(cfn_reader *reader, const read_scope *scope) {
    scanner *text = reader->text;
    double default_cost;
    TRY(cfn_skip_tag(reader, "defaultcost"));
    TRY(token_cost(reader, &default_cost));
    TRY(cfn_advance(reader));
    TRY(cfn_enter(reader, "costs", "a list of tuples after the default cost"));
    for (reader->listed.count = 0; !closes(text);) {
        TRY(read_tuple(reader, scope));
        TRY(cfn_advance(reader));
    }
    return add_sparse(reader, scope, default_cost);
}

static lpmap_status advance(void *reader) {
    return cfn_advance(reader);
}

/* From the token after a global function's keyword to the function's closing bracket. */
static lpmap_status read_parameters(cfn_reader *reader, const char *keyword, size_t arity) {
    scanner *text = reader->text;
    const double unit = reader->notes->whole_units ? pow(10, (double)reader->notes->decimals) : 1;
    const parameter_source from = {
        text,       reader->builder, reader, advance,
        token_cost, token_variable,  true,   reader->notes->negated ? -unit : unit};
    sharing_skip(&reader->shared);
    TRY(cfn_skip_tag(reader, "params"));
    TRY(require(text, opens(text), "the function's parameters"));
    TRY(read_global(&from, keyword, (lpmap_scope){arity, reader->variables}));
    reader->function_count += arity * arity; /* no cost of it can count more often */
    TRY(cfn_advance(reader));
    TRY(require(text, closes(text), "the end of the function's parameters"));
    return cfn_advance(reader);
}

/* Without tags, only the parameters that follow tell a global function from a table's name.
 * Ends one token further than the others. */
static lpmap_status read_borrower(cfn_reader *reader, read_scope *scope) {
    scanner *text = reader->text;
    char name[sizeof text->token];
    memcpy(name, text->token, strlen(text->token) + 1);
    TRY(cfn_advance(reader));
    if (opens(text))
        return read_parameters(reader, name, scope->arity);
    TRY(check_scope(text, reader->builder, scope));
    return sharing_borrow(&reader->shared, scope, name, text);
}

/* Ends on the function's closing bracket. */
static lpmap_status read_costs(cfn_reader *reader, read_scope *scope) {
    scanner *text = reader->text;
    if (token_is(text, "type") || token_is(text, "type:")) {
        TRY(cfn_advance(reader));
        TRY(check_global(text, text->token));
        const shown_token keyword = token_shown(text);
        TRY(cfn_advance(reader));
        return read_parameters(reader, keyword.text, scope->arity);
    }
    const bool has_default = token_is(text, "defaultcost") || token_is(text, "inf") ||
                             (!token_is(text, "costs") && !opens(text) && !cfn_is_name(text));
    if (!has_default)
        TRY(cfn_skip_tag(reader, "costs"));
    TRY(require(text, !closes(text), "the function's costs"));
    if (!has_default && !opens(text))
        return read_borrower(reader, scope);
    TRY(check_scope(text, reader->builder, scope));
    TRY(has_default ? read_sparse(reader, scope) : read_dense(reader, scope));
    return cfn_advance(reader);
}

static lpmap_status read_function(cfn_reader *reader) {
    scanner *text = reader->text;
    read_scope scope;
    const bool is_named = !opens(text) && !is_made_up(text->token);
    TRY(scan_locate(text, lpmap_builder_begin_function(
                              reader->builder, is_named ? text->token : NULL, text->error)));
    if (!opens(text)) {
        TRY(sharing_name(&reader->shared, text->token, text));
        TRY(cfn_advance(reader));
    }
    TRY(require(text, opens(text), "a function's opening bracket"));
    TRY(cfn_advance(reader));
    TRY(read_variables_of(reader, &scope));
    TRY(cfn_advance(reader));
    TRY(read_costs(reader, &scope));
    return require(text, closes(text), "the function's closing bracket");
}

lpmap_status cfn_read_functions(cfn_reader *reader) {
    scanner *text = reader->text;
    TRY(cfn_enter(reader, "functions", "the functions, which come third"));
    for (; !closes(text); reader->function_count++) {
        TRY(read_function(reader));
        TRY(cfn_advance(reader));
    }
    return sharing_finish(&reader->shared, text);
}
