/* Bayesian networks in BIF: blocks for the network, each variable, and each one's probabilities.
 * Each function starts at the current token, and ends on the one after its part. */
#include "io/dictionary.h"
#include "io/reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLES LPMAP_NONE /* as a group of names; the states of variable i are group i */

/* A name may hold a '#', so that starts no comment. */
const token_syntax bif_syntax = {
    .symbols = "{}()[];,|", .plain_quotes = "\"", .comment = "", .slashes = true};

typedef struct bif_reader {
    scanner *text;
    lpmap_builder *builder;
    dictionary names;
    char *words; /* the names of the last list, each with its NUL */
    size_t words_size, words_capacity, word_count;
    double *costs; /* the child runs fastest; NaN until an entry is given */
    size_t cost_capacity;
    bool *has_table;
    size_t has_table_capacity;
} bif_reader;

static bool is_at(const scanner *text, char symbol) {
    return !text->quoted && text->token[0] == symbol && !text->token[1];
}

static bool is_word(const scanner *text) {
    return text->quoted || (text->token[0] && !strchr(bif_syntax.symbols, text->token[0]));
}

static lpmap_status refuse(scanner *text, const char *what) {
    if (!text->token[0])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the file ends where %s should be", what);
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "expected %s, not '%s'%s", what,
                     token_shown(text).text,
                     strstr(text->token, "\xC2\xA0") ? ", which has a no-break space" : "");
}

static lpmap_status pass(scanner *text, char symbol) {
    return is_at(text, symbol) ? scan_next(text) : refuse(text, (char[]){'\'', symbol, '\'', 0});
}

static lpmap_status skip_properties(scanner *text) {
    while (token_is(text, "property") || is_at(text, ';')) {
        if (!is_at(text, ';'))
            scan_past(text, ';');
        TRY(scan_next(text));
    }
    return LPMAP_OK;
}

/* ---- Names ---- */

/* Where commas part the names, or `expected` is 1, a name may be several words. */
static lpmap_status read_names(bif_reader *reader, size_t expected) {
    scanner *text = reader->text;
    bool has_comma = false;
    for (reader->words_size = 0; is_word(text) || is_at(text, ',');) {
        const size_t length = strlen(text->token);
        if (!RESERVE(reader->words, reader->words_capacity, reader->words_size + length + 1))
            return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
        has_comma |= !is_word(text);
        if (is_word(text)) {
            memcpy(reader->words + reader->words_size, text->token, length);
            reader->words_size += length + 1;
        }
        if (reader->words_size > 0)
            reader->words[reader->words_size - 1] = is_word(text) ? '\n' : '\0';
        TRY(scan_next(text));
    }
    reader->word_count = 0;
    for (size_t k = 0; k < reader->words_size; k++) {
        if (reader->words[k] == '\n')
            reader->words[k] =
                (has_comma || expected == 1) && k + 1 < reader->words_size ? ' ' : '\0';
        reader->word_count += !reader->words[k];
    }
    return LPMAP_OK;
}

static lpmap_status define(bif_reader *reader, size_t group, const char *name, size_t value) {
    lpmap_error *error = reader->text->error;
    size_t word;
    TRY(dictionary_enter(&reader->names, group, name, &word, error));
    if (reader->names.words[word].value != LPMAP_NONE)
        return FAIL(error, LPMAP_ERROR_INPUT, "two %s are named '%s'",
                    group == VARIABLES ? "variables" : "states of one variable",
                    text_shown(name).text);
    reader->names.words[word].value = value;
    return group == VARIABLES
               ? lpmap_builder_name_variable(reader->builder, value, name, error)
               : lpmap_builder_name_label(reader->builder, group, value, name, error);
}

static lpmap_status look_up(bif_reader *reader, size_t group, const char *name, size_t *found) {
    const size_t word = dictionary_find(&reader->names, group, name);
    if (word == LPMAP_NONE)
        return SCAN_FAIL(reader->text, LPMAP_ERROR_INPUT, "there is no %s '%s'",
                         group == VARIABLES ? "variable" : "state", text_shown(name).text);
    *found = reader->names.words[word].value;
    return LPMAP_OK;
}

static const char *next_name(const char *name) {
    return name + strlen(name) + 1;
}

/* ---- Variables ---- */

static lpmap_status read_states(bif_reader *reader, size_t *count) {
    scanner *text = reader->text;
    TRY(token_is(text, "type") ? scan_next(text) : refuse(text, "the variable's type"));
    TRY(token_is(text, "discrete") ? scan_next(text) : refuse(text, "the type 'discrete'"));
    TRY(pass(text, '['));
    TRY(token_count(text, "the number of states", LPMAP_MAX_LABELS, count));
    TRY(scan_next(text));
    TRY(pass(text, ']'));
    TRY(pass(text, '{'));
    TRY(read_names(reader, *count));
    if (reader->word_count != *count)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the variable has %zu states, but %zu are listed",
                         *count, reader->word_count);
    return LPMAP_OK;
}

static lpmap_status read_variable(bif_reader *reader) {
    scanner *text = reader->text;
    const size_t variable = builder_model(reader->builder)->variable_count;
    char name[LPMAP_MAX_NAME + 2];
    size_t count;
    TRY(read_names(reader, 1));
    TRY(reader->word_count == 1 ? LPMAP_OK : refuse(text, "the variable's name"));
    snprintf(name, sizeof name, "%s", reader->words);
    TRY(pass(text, '{'));
    TRY(skip_properties(text));
    TRY(read_states(reader, &count));
    TRY(scan_locate(text, lpmap_builder_add_variables(reader->builder, 1, count, text->error)));
    TRY(scan_locate(text, define(reader, VARIABLES, name, variable)));
    const char *state = reader->words;
    for (size_t a = 0; a < count; a++, state = next_name(state))
        TRY(scan_locate(text, define(reader, variable, state, a)));
    if (!RESERVE(reader->has_table, reader->has_table_capacity, variable + 1))
        return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
    reader->has_table[variable] = false;
    TRY(pass(text, '}'));
    TRY(skip_properties(text));
    return pass(text, '}');
}

/* ---- Probabilities ---- */

/* Adds the list's variables to the scope. A name of several words is tried as a whole first. */
static lpmap_status read_family_members(bif_reader *reader, read_scope *scope) {
    TRY(read_names(reader, 1));
    if (reader->word_count == 1 &&
        dictionary_find(&reader->names, VARIABLES, reader->words) == LPMAP_NONE)
        for (char *space = reader->words; (space = strchr(space, ' ')); reader->word_count++)
            *space++ = '\0';
    const char *name = reader->words;
    for (size_t k = 0; k < reader->word_count; k++, name = next_name(name)) {
        if (scope->arity == LPMAP_MAX_ARITY)
            return SCAN_FAIL(reader->text, LPMAP_ERROR_LIMIT,
                             "a variable's parents are past the limit of %zu", LPMAP_MAX_ARITY - 1);
        TRY(look_up(reader, VARIABLES, name, &scope->variables[scope->arity++]));
    }
    return LPMAP_OK;
}

/* The parents, and then the child. */
static lpmap_status read_family(bif_reader *reader, read_scope *scope) {
    scanner *text = reader->text;
    scope->arity = 0;
    TRY(pass(text, '('));
    TRY(read_family_members(reader, scope));
    if (scope->arity == 0 || (is_at(text, '|') && scope->arity > 1))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a probability block is for exactly one variable");
    if (is_at(text, '|')) {
        TRY(scan_next(text));
        TRY(read_family_members(reader, scope));
    }
    const size_t child = scope->variables[0];
    memmove(scope->variables, scope->variables + 1, (scope->arity - 1) * sizeof child);
    scope->variables[scope->arity - 1] = child;
    if (reader->has_table[child])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "variable %zu has a second probability block",
                         child);
    reader->has_table[child] = true;
    TRY(check_scope(text, reader->builder, scope));
    return pass(text, ')');
}

/* `rows` distributions over `labels` states, with the rows running fastest in the file. */
static lpmap_status read_values(scanner *text, double *costs, size_t rows, size_t labels) {
    size_t count = 0;
    while (is_word(text) || is_at(text, ',')) {
        double probability, cost;
        if (is_word(text)) {
            TRY(token_entry(text, &probability));
            TRY(cost_of_probability(text, probability, "", &cost));
            if (count < rows * labels)
                costs[count % rows * labels + count / rows] = cost;
            count++;
        }
        TRY(scan_next(text));
    }
    if (count != rows * labels)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT, "%zu probabilities are listed where %zu are needed%s", count,
            rows * labels, count > rows * labels ? " (a decimal comma makes two of one)" : "");
    return LPMAP_OK;
}

/* Some writers let the child run fastest in a `table`, which the format does not. */
static lpmap_status check_table_order(scanner *text, const double *costs, size_t rows,
                                      size_t labels) {
    double worst[2] = {0, 0};
    for (size_t row = 0; row < rows; row++) {
        double sums[2] = {0, 0};
        for (size_t a = 0, place = row * labels; a < labels; a++, place++) {
            sums[0] += exp(-costs[place]);
            sums[1] += exp(-costs[place % rows * labels + place / rows]);
        }
        for (size_t k = 0; k < 2; k++)
            worst[k] = fmax(worst[k], fabs(sums[k] - 1));
    }
    if (worst[1] < 0.03 && worst[0] > 2 * worst[1] + 1e-6)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "this table sums to 1 only if the child runs fastest, but in BIF it runs slowest; "
            "write one row for each combination of the parents");
    return LPMAP_OK;
}

static lpmap_status read_row(bif_reader *reader, const read_scope *scope) {
    scanner *text = reader->text;
    const size_t parents = scope->arity - 1, labels = scope->shape[parents];
    size_t row = 0, state;
    TRY(pass(text, '('));
    TRY(read_names(reader, parents));
    if (reader->word_count != parents)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "a row names %zu states, for %zu parents",
                         reader->word_count, parents);
    const char *name = reader->words;
    for (size_t k = 0; k < parents; k++, name = next_name(name)) {
        TRY(look_up(reader, scope->variables[k], name, &state));
        row = row * scope->shape[k] + state;
    }
    TRY(pass(text, ')'));
    return read_values(text, reader->costs + row * labels, 1, labels);
}

/* The default row comes after the table. */
static lpmap_status read_entry(bif_reader *reader, const read_scope *scope) {
    scanner *text = reader->text;
    const size_t labels = scope->shape[scope->arity - 1], rows = scope->size / labels;
    const bool is_default = token_is(text, "default");
    if (!is_default && !token_is(text, "table"))
        return is_at(text, '(') ? read_row(reader, scope)
                                : refuse(text, "a row, 'table' or 'default'");
    TRY(scan_next(text));
    if (is_default)
        return read_values(text, reader->costs + scope->size, 1, labels);
    TRY(read_values(text, reader->costs, rows, labels));
    return check_table_order(text, reader->costs, rows, labels);
}

static lpmap_status read_probability(bif_reader *reader) {
    scanner *text = reader->text;
    read_scope scope;
    TRY(read_family(reader, &scope));
    const size_t labels = scope.shape[scope.arity - 1];
    TRY(scan_locate(text, builder_afford(reader->builder, scope.size, text->error)));
    if (!RESERVE(reader->costs, reader->cost_capacity, scope.size + labels))
        return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
    for (size_t k = 0; k < scope.size + labels; k++)
        reader->costs[k] = NAN;
    TRY(pass(text, '{'));
    TRY(skip_properties(text));
    while (!is_at(text, '}')) {
        TRY(read_entry(reader, &scope));
        TRY(skip_properties(text));
    }
    for (size_t k = 0; k < scope.size; k++) {
        if (isnan(reader->costs[k]))
            reader->costs[k] = reader->costs[scope.size + k % labels];
        if (isnan(reader->costs[k]))
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "a combination of the parents has no row, and there is no default");
    }
    TRY(scan_locate(text, lpmap_builder_add_costs(reader->builder, scope.arity, scope.variables,
                                                  reader->costs, text->error)));
    return pass(text, '}');
}

static lpmap_status read_block(bif_reader *reader) {
    enum { NETWORK, VARIABLE, PROBABILITY };
    static const char *const kinds[] = {"network", "variable", "probability", NULL};
    scanner *text = reader->text;
    const int kind = lpmap_find_word(kinds, text->token);
    TRY(kind < 0 ? refuse(text, "'network', 'variable' or 'probability'") : scan_next(text));
    if (kind != NETWORK)
        return kind == VARIABLE ? read_variable(reader) : read_probability(reader);
    TRY(read_names(reader, 1));
    TRY(pass(text, '{'));
    TRY(skip_properties(text));
    return pass(text, '}');
}

static lpmap_status read_network(bif_reader *reader) {
    const lpmap_model *model = builder_model(reader->builder);
    while (reader->text->token[0])
        TRY(is_at(reader->text, ';') ? scan_next(reader->text) : read_block(reader));
    for (size_t i = 0; reader->has_table && i < model->variable_count; i++)
        if (!reader->has_table[i])
            return SCAN_FAIL(reader->text, LPMAP_ERROR_INPUT,
                             "the file has no probabilities for '%s'",
                             text_shown(lpmap_variable_name(model, i)).text);
    return LPMAP_OK;
}

static lpmap_status read_bif(scanner *text, void *context) {
    bif_reader reader = {.text = text, .builder = ((const reading *)context)->builder};
    const lpmap_status status = read_network(&reader);
    dictionary_free(&reader.names);
    free(reader.words);
    free(reader.costs);
    free(reader.has_table);
    return status;
}

lpmap_status parse_bif(scanner *text, void *context) {
    return read_model_text(text, context, read_bif);
}
