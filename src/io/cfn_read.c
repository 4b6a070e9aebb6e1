/* toulbar2's .cfn: like JSON, but with tags, names, quotes, commas and colons all optional.
 * Each function here starts at the current token, and ends on the last token of its part. */
#include "io/decimal.h"
#include "io/dictionary.h"
#include "io/sparse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 4 }; /* the file, its functions, one function, its costs */

/* Groups of names. The labels of variable i are group i. */
#define VARIABLES (LPMAP_NONE - 1)
#define FUNCTIONS (LPMAP_NONE - 2)

/* The value of a function's name is its table, or this if it has several. */
#define AMBIGUOUS (LPMAP_NONE - 1)

const token_syntax cfn_syntax = {.separators = ",:", .symbols = "{}[]", .quotes = true};

/* A function that takes another's table, which may come later. */
typedef struct borrower {
    size_t lender; /* a word */
    size_t first_variable, arity, line;
} borrower;

typedef struct cfn_reader {
    scanner *text;
    lpmap_builder *builder;
    lpmap_read_notes *notes;
    int depth;
    bool has_forbidding_cost; /* see CFN_FORBIDDEN_UNITS */
    bool warned_of_decimals;
    dictionary names;
    entry_list listed;
    double *costs;
    size_t costs_capacity;
    borrower *borrowers;
    size_t borrower_count, borrower_capacity;
    size_t *scopes; /* of the borrowers, end to end */
    size_t scopes_size, scopes_capacity;
} cfn_reader;

/* ---- Tokens ---- */

static bool opens(const scanner *text) {
    return !text->quoted && (text->token[0] == '{' || text->token[0] == '[');
}

static bool closes(const scanner *text) {
    return !text->quoted && (text->token[0] == '}' || text->token[0] == ']');
}

static bool is_name(scanner *text) {
    const bool like_number = strchr("0123456789+-.", text->token[0]) != NULL;
    return !opens(text) && !closes(text) && (!like_number || scan_comes_next(text, ':'));
}

static lpmap_status advance(cfn_reader *reader) {
    scanner *text = reader->text;
    TRY(scan_expect(text, "a closing bracket"));
    reader->depth += opens(text) - closes(text);
    if (reader->depth > MAX_NESTING)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "brackets nest %d deep, past the limit of %d",
                         reader->depth, MAX_NESTING);
    return LPMAP_OK;
}

static lpmap_status require(scanner *text, bool found, const char *what) {
    return found ? LPMAP_OK
                 : SCAN_FAIL(text, LPMAP_ERROR_INPUT, "expected %s, not '%s'", what,
                             token_shown(text).text);
}

static lpmap_status skip_tag(cfn_reader *reader, const char *tag) {
    return token_is(reader->text, tag) ? advance(reader) : LPMAP_OK;
}

/* Passes a list's tag and bracket. */
static lpmap_status enter(cfn_reader *reader, const char *tag, const char *what) {
    TRY(skip_tag(reader, tag));
    TRY(require(reader->text, opens(reader->text), what));
    return advance(reader);
}

/* ---- Costs ---- */

static lpmap_status apply_precision(cfn_reader *reader, double *value) {
    scanner *text = reader->text;
    const long decimals = (long)reader->notes->decimals;
    decimal number;
    TRY(require(text, parse_decimal(text->token, &number), "a decimal number"));
    if (reader->has_forbidding_cost && number.digits == 1 && number.exponent >= -decimals &&
        decimal_in_units(&number, decimals) == (double)CFN_FORBIDDEN_UNITS) {
        *value = INFINITY;
        return LPMAP_OK;
    }
    const bool too_fine = number.exponent < -decimals;
    if (too_fine && reader->notes->whole_units)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the cost %s has more decimals than the %ld of mustbe; write more there",
                         token_shown(text).text, decimals);
    if (too_fine && !reader->warned_of_decimals)
        warn(text, reader->notes,
             "costs such as %s keep all their decimals, where toulbar2 keeps the %ld of mustbe",
             token_shown(text).text, decimals);
    reader->warned_of_decimals |= too_fine;
    if (!reader->notes->whole_units)
        return LPMAP_OK;
    *value = decimal_in_units(&number, decimals);
    return fabs(*value) < LPMAP_MAX_WHOLE ? LPMAP_OK : refuse_whole_units(text);
}

static lpmap_status token_cost(cfn_reader *reader, double *cost) {
    double value;
    TRY(token_entry(reader->text, &value));
    if (isfinite(value))
        TRY(apply_precision(reader, &value));
    *cost = reader->notes->negated && value != INFINITY ? -value : value;
    return scan_locate(reader->text, table_check_costs(cost, 1, reader->text->error));
}

/* ---- The problem ---- */

static bool is_bound(const scanner *text) {
    return text->token[0] == '<' || text->token[0] == '>';
}

static lpmap_status read_bound(cfn_reader *reader) {
    scanner *text = reader->text;
    lpmap_read_notes *notes = reader->notes;
    decimal number;
    double bound;
    TRY(require(text, is_bound(text), "mustbe's bound, such as <100.00"));
    notes->negated = text->token[0] == '>';
    const size_t start = 1 + strspn(text->token + 1, " ");
    memmove(text->token, text->token + start, strlen(text->token + start) + 1);
    if (!text->token[0])
        TRY(advance(reader));
    TRY(token_number(text, "mustbe's bound", &bound));
    if (!isinf(bound)) {
        TRY(require(text, parse_decimal(text->token, &number), "a decimal number as the bound"));
        notes->decimals = (size_t)number.written_decimals;
        const double units = decimal_in_units(&number, number.written_decimals);
        reader->has_forbidding_cost = !notes->negated && units <= (double)CFN_FORBIDDEN_UNITS;
        if (notes->whole_units)
            bound = units;
    }
    notes->upper_bound = (notes->negated ? -bound : bound) + 0.0;
    return LPMAP_OK;
}

static lpmap_status read_problem(cfn_reader *reader) {
    scanner *text = reader->text;
    bool has_bound = false;
    TRY(enter(reader, "problem", "the problem, which comes first"));
    for (size_t item = 0; !closes(text); item++) {
        if (!has_bound && (token_is(text, "mustbe") || is_bound(text))) {
            TRY(skip_tag(reader, "mustbe"));
            TRY(read_bound(reader));
            has_bound = true;
        } else {
            TRY(require(text, token_is(text, "name") || item == 0, "the problem's name or mustbe"));
            TRY(skip_tag(reader, "name"));
            TRY(require(text, !opens(text) && !closes(text), "the problem's name"));
        }
        TRY(advance(reader));
    }
    return require(text, has_bound, "mustbe, such as <100.00");
}

/* ---- Variables ---- */

static lpmap_status define(cfn_reader *reader, size_t group, size_t value) {
    scanner *text = reader->text;
    size_t word;
    TRY(scan_locate(text,
                    dictionary_enter(&reader->names, group, text->token, &word, text->error)));
    if (reader->names.words[word].value != LPMAP_NONE)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "two %s are named '%s'",
                         group == VARIABLES ? "variables" : "labels of one variable",
                         token_shown(text).text);
    reader->names.words[word].value = value;
    return LPMAP_OK;
}

static lpmap_status read_domain(cfn_reader *reader, size_t variable, size_t *labels) {
    scanner *text = reader->text;
    if (text->token[0] == '-')
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "variable %zu has an interval domain (%s), which is not supported",
                         variable, token_shown(text).text);
    if (!opens(text))
        return token_size(text, "a label count", labels);
    TRY(advance(reader));
    for (*labels = 0; !closes(text) && *labels <= LPMAP_MAX_LABELS; ++*labels) {
        TRY(require(text, !opens(text), "a label's name"));
        TRY(define(reader, variable, *labels));
        TRY(advance(reader));
    }
    return LPMAP_OK;
}

static lpmap_status add_variable(cfn_reader *reader, size_t labels, size_t first_word) {
    const size_t variable = builder_model(reader->builder)->variable_count;
    lpmap_error *error = reader->text->error;
    TRY(lpmap_builder_add_variables(reader->builder, 1, labels, error));
    for (size_t k = first_word; k < reader->names.count; k++) {
        const dictionary_word *word = &reader->names.words[k];
        const char *name = dictionary_name(&reader->names, k);
        TRY(word->group == VARIABLES
                ? lpmap_builder_name_variable(reader->builder, variable, name, error)
                : lpmap_builder_name_label(reader->builder, variable, word->value, name, error));
    }
    return LPMAP_OK;
}

static lpmap_status read_variables(cfn_reader *reader) {
    scanner *text = reader->text;
    TRY(enter(reader, "variables", "the variables, which come second"));
    for (size_t variable = 0; !closes(text); variable++) {
        const size_t first_word = reader->names.count;
        size_t labels;
        if (is_name(text)) {
            TRY(define(reader, VARIABLES, variable));
            TRY(advance(reader));
        }
        TRY(read_domain(reader, variable, &labels));
        TRY(scan_locate(text, add_variable(reader, labels, first_word)));
        TRY(advance(reader));
    }
    return LPMAP_OK;
}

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

/* ---- Functions ---- */

/* Counts on past the limit, since a global function is to be refused by its name. */
static lpmap_status read_variables_of(cfn_reader *reader, read_scope *scope) {
    TRY(enter(reader, "scope", "the scope, which comes first in a function"));
    for (scope->arity = 0; !closes(reader->text); scope->arity++) {
        TRY(look_up(reader, VARIABLES, builder_model(reader->builder)->variable_count,
                    &scope->variables[min_size(scope->arity, LPMAP_MAX_ARITY - 1)]));
        TRY(advance(reader));
    }
    return LPMAP_OK;
}

static lpmap_status read_dense(cfn_reader *reader, const read_scope *scope, size_t *table) {
    scanner *text = reader->text;
    size_t count = 0;
    TRY(enter(reader, "costs", "a list of costs"));
    for (; !closes(text); count++) {
        const size_t place = min_size(count, scope->size);
        if (!RESERVE(reader->costs, reader->costs_capacity, place + 1))
            return scan_locate(text, FAIL_MEMORY(text->error));
        TRY(token_cost(reader, &reader->costs[place]));
        TRY(advance(reader));
    }
    if (count != scope->size)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a table has %zu costs, but its scope needs %zu%s", count, scope->size,
                         count > scope->size ? " (a decimal comma makes two of one)" : "");
    return scan_locate(text, lpmap_builder_add_table(reader->builder, scope->arity, scope->shape,
                                                     reader->costs, table, text->error));
}

static lpmap_status read_tuple(cfn_reader *reader, const read_scope *scope) {
    scanner *text = reader->text;
    size_t index = 0, label;
    double cost;
    for (size_t k = 0; k < scope->arity; k++) {
        TRY(look_up(reader, scope->variables[k], scope->shape[k], &label));
        index = index * scope->shape[k] + label;
        TRY(advance(reader));
        TRY(require(text, !closes(text), "the rest of a tuple (a decimal comma splits a cost)"));
    }
    TRY(token_cost(reader, &cost));
    return scan_locate(text, list_entry(&reader->listed, index, cost, text->error));
}

static lpmap_status read_sparse(cfn_reader *reader, const read_scope *scope, size_t *table) {
    scanner *text = reader->text;
    double default_cost;
    TRY(skip_tag(reader, "defaultcost"));
    TRY(token_cost(reader, &default_cost));
    TRY(advance(reader));
    TRY(enter(reader, "costs", "a list of tuples after the default cost"));
    for (reader->listed.count = 0; !closes(text);) {
        TRY(read_tuple(reader, scope));
        TRY(advance(reader));
    }
    return scan_locate(text, add_sparse_table(reader->builder, scope, default_cost,
                                              reader->listed.entries, reader->listed.count, table,
                                              text->error));
}

static lpmap_status refuse_global(scanner *text, const char *name) {
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                     "the global function '%s' is not supported; only tables are", name);
}

/* Without tags, only the parameters that follow tell a global function from a table's name.
 * Ends one token further than the others. */
static lpmap_status read_borrower(cfn_reader *reader, read_scope *scope) {
    scanner *text = reader->text;
    const shown_token name = token_shown(text);
    borrower made = {0, reader->scopes_size, scope->arity, text->line};
    TRY(scan_locate(
        text, dictionary_enter(&reader->names, FUNCTIONS, text->token, &made.lender, text->error)));
    TRY(advance(reader));
    if (opens(text))
        return refuse_global(text, name.text);
    TRY(check_scope(text, reader->builder, scope));
    if (!RESERVE(reader->borrowers, reader->borrower_capacity, reader->borrower_count + 1) ||
        !RESERVE(reader->scopes, reader->scopes_capacity, reader->scopes_size + scope->arity + 1))
        return scan_locate(text, FAIL_MEMORY(text->error));
    reader->borrowers[reader->borrower_count++] = made;
    for (size_t k = 0; k < scope->arity; k++)
        reader->scopes[reader->scopes_size++] = scope->variables[k];
    return LPMAP_OK;
}

/* Ends on the function's closing bracket. `name` is a word, or LPMAP_NONE. */
static lpmap_status read_costs(cfn_reader *reader, read_scope *scope, size_t name) {
    scanner *text = reader->text;
    size_t table;
    if (token_is(text, "type")) {
        TRY(advance(reader));
        return refuse_global(text, token_shown(text).text);
    }
    const bool has_default = token_is(text, "defaultcost") || token_is(text, "inf") ||
                             (!token_is(text, "costs") && !opens(text) && !is_name(text));
    if (!has_default)
        TRY(skip_tag(reader, "costs"));
    TRY(require(text, !closes(text), "the function's costs"));
    if (!has_default && !opens(text))
        return read_borrower(reader, scope);
    TRY(check_scope(text, reader->builder, scope));
    TRY(has_default ? read_sparse(reader, scope, &table) : read_dense(reader, scope, &table));
    TRY(scan_locate(
        text, lpmap_builder_add_factor(reader->builder, scope->variables, table, text->error)));
    if (name != LPMAP_NONE) {
        size_t *value = &reader->names.words[name].value;
        *value = *value == LPMAP_NONE || *value == table ? table : AMBIGUOUS;
    }
    return advance(reader);
}

static lpmap_status read_function(cfn_reader *reader) {
    scanner *text = reader->text;
    read_scope scope;
    size_t name = LPMAP_NONE;
    if (!opens(text)) {
        TRY(scan_locate(
            text, dictionary_enter(&reader->names, FUNCTIONS, text->token, &name, text->error)));
        TRY(advance(reader));
    }
    TRY(require(text, opens(text), "a function's opening bracket"));
    TRY(advance(reader));
    TRY(read_variables_of(reader, &scope));
    TRY(advance(reader));
    TRY(read_costs(reader, &scope, name));
    return require(text, closes(text), "the function's closing bracket");
}

static lpmap_status add_borrower(cfn_reader *reader, const borrower *function) {
    lpmap_error *error = reader->text->error;
    const size_t table = reader->names.words[function->lender].value;
    const shown_token name = text_shown(dictionary_name(&reader->names, function->lender));
    if (table == LPMAP_NONE || table == AMBIGUOUS)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s function named '%s' has a table to share",
                    table == AMBIGUOUS ? "more than one" : "no", name.text);
    const size_t arity = builder_model(reader->builder)->tables[table]->arity;
    if (arity != function->arity)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "the table of '%s' is over %zu variables, but this function has %zu", name.text,
                    arity, function->arity);
    return lpmap_builder_add_factor(reader->builder, reader->scopes + function->first_variable,
                                    table, error);
}

static lpmap_status read_network(cfn_reader *reader) {
    scanner *text = reader->text;
    TRY(require(text, opens(text), "the { that starts a .cfn file"));
    TRY(advance(reader));
    TRY(read_problem(reader));
    TRY(advance(reader));
    TRY(read_variables(reader));
    TRY(advance(reader));
    TRY(enter(reader, "functions", "the functions, which come third"));
    while (!closes(text)) {
        TRY(read_function(reader));
        TRY(advance(reader));
    }
    TRY(advance(reader));
    TRY(require(text, closes(text), "the file's closing bracket"));
    for (size_t k = 0; k < reader->borrower_count; k++) {
        text->line = reader->borrowers[k].line;
        TRY(scan_locate(text, add_borrower(reader, &reader->borrowers[k])));
    }
    return LPMAP_OK;
}

static lpmap_status read_cfn(scanner *text, void *context) {
    const reading *into = context;
    cfn_reader reader = {.text = text, .builder = into->builder, .notes = into->notes, .depth = 1};
    const lpmap_status status = read_network(&reader);
    dictionary_free(&reader.names);
    free(reader.listed.entries);
    free(reader.costs);
    free(reader.borrowers);
    free(reader.scopes);
    return status;
}

lpmap_status parse_cfn(scanner *text, void *context) {
    return read_model_text(text, context, read_cfn);
}
