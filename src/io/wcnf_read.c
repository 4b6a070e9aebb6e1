/* MaxSAT: .cnf, and .wcnf with a header or, as since 2022, without. Then only the clauses say how
 * many variables there are, so all of them are read first. */
#include <lpmap/automata.h>

#include "io/compression.h"
#include "io/reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TABLE = 4 };

typedef struct listed_clause {
    size_t length, line;
    double cost;
} listed_clause;

typedef struct wcnf_reader {
    scanner *text;
    const reading *into;
    bool has_header, has_weights;
    size_t variable_count, promised;
    long double top;
    listed_clause *clauses;
    size_t clause_count, clause_capacity;
    size_t *literals; /* twice the variable, plus the label that satisfies it */
    size_t literal_count, literal_capacity, longest;
} wcnf_reader;

static lpmap_status token_weight(scanner *text, long double *weight) {
    double rounded;
    TRY(token_number(text, "a clause's weight", &rounded));
    *weight = strtold_l(text->token, NULL, text->c_locale);
    if (!(rounded >= 0))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "a clause's weight must be from 0 up, not '%s'",
                         token_shown(text).text);
    return LPMAP_OK;
}

static lpmap_status read_header(wcnf_reader *reader) {
    scanner *text = reader->text;
    TRY(line_token(text, "cnf or wcnf"));
    reader->has_weights = token_is(text, "wcnf");
    if (!reader->has_weights && !token_is(text, "cnf"))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the header must say cnf or wcnf, not '%s'",
                         token_shown(text).text);
    TRY(scan_count(text, "the number of variables", LPMAP_MAX_VARIABLES, &reader->variable_count));
    TRY(scan_count(text, "the number of clauses", LPMAP_MAX_FACTORS, &reader->promised));
    if (reader->has_weights && !scan_at_line_end(text)) {
        TRY(scan_next(text));
        TRY(token_weight(text, &reader->top));
    }
    TRY(line_ends(text));
    return scan_next(text);
}

/* Leaves the clause's first literal as the current token. */
static lpmap_status read_cost(wcnf_reader *reader, double *cost) {
    scanner *text = reader->text;
    *cost = 1;
    if (!reader->has_weights)
        return LPMAP_OK;
    long double weight = INFINITY;
    if (!token_is(text, "h"))
        TRY(token_weight(text, &weight));
    *cost = weight >= reader->top ? INFINITY : (double)weight;
    if (isfinite(*cost) && *cost >= LPMAP_MAX_WHOLE && weight < 0x1p64L)
        TRY(take_whole_cost(text, reader->into, (size_t)weight, cost));
    return scan_expect(text, "a literal");
}

static lpmap_status keep_literal(wcnf_reader *reader, int64_t literal) {
    const size_t number = (size_t)llabs(literal);
    const size_t most = reader->has_header ? reader->variable_count : LPMAP_MAX_VARIABLES;
    if (number > most)
        return SCAN_FAIL(reader->text, reader->has_header ? LPMAP_ERROR_INPUT : LPMAP_ERROR_LIMIT,
                         "variable %zu is past the %s of %zu", number,
                         reader->has_header ? "header's count" : "limit", most);
    if (!RESERVE(reader->literals, reader->literal_capacity, reader->literal_count + 1))
        return SCAN_FAIL(reader->text, LPMAP_ERROR_MEMORY, "out of memory");
    reader->variable_count = max_size(reader->variable_count, number);
    reader->literals[reader->literal_count++] = 2 * (number - 1) + (literal > 0);
    return LPMAP_OK;
}

static lpmap_status read_clause(wcnf_reader *reader) {
    scanner *text = reader->text;
    listed_clause clause = {.line = text->line};
    TRY(read_cost(reader, &clause.cost));
    for (int64_t literal;; clause.length++) {
        TRY(token_integer(text, "a literal", &literal));
        if (literal == 0)
            break;
        TRY(keep_literal(reader, literal));
        TRY(scan_expect(text, "the 0 that ends a clause"));
    }
    if (!RESERVE(reader->clauses, reader->clause_capacity, reader->clause_count + 1))
        return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
    reader->clauses[reader->clause_count++] = clause;
    reader->longest = max_size(reader->longest, clause.length);
    return LPMAP_OK;
}

static lpmap_status read_clauses(wcnf_reader *reader) {
    scanner *text = reader->text;
    while (text->token[0] && !token_is(text, "%")) {
        TRY(read_clause(reader));
        TRY(scan_next(text));
    }
    if (reader->has_header && reader->clause_count != reader->promised)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the header promises %zu clauses, but the file has %zu", reader->promised,
                         reader->clause_count);
    if (text->token[0]) /* SATLIB's files end with "%" and "0" */
        TRY(scan_next(text));
    return LPMAP_OK;
}

/* Sorts the literals and drops repeated ones. LPMAP_NONE if the clause always holds. */
static size_t split_literals(size_t *literals, size_t count, size_t *labels) {
    size_t kept = 0;
    if (count > 1)
        qsort(literals, count, sizeof *literals, compare_sizes);
    for (size_t k = 0; k < count; k++) {
        const size_t variable = literals[k] / 2, label = literals[k] % 2;
        const bool is_repeated = kept > 0 && literals[kept - 1] == variable;
        if (is_repeated && labels[kept - 1] != label)
            return LPMAP_NONE;
        kept += !is_repeated;
        literals[kept - 1] = variable;
        labels[kept - 1] = label;
    }
    return kept;
}

/* A short one is a plain table, and needs no name. */
static lpmap_status add_clause(lpmap_builder *builder, size_t number, lpmap_scope scope,
                               const size_t *labels, double cost, lpmap_error *error) {
    if (scope.arity <= LONGEST_TABLE) {
        double costs[1 << LONGEST_TABLE] = {0};
        size_t entry = 0;
        for (size_t k = 0; k < scope.arity; k++)
            entry = 2 * entry + !labels[k];
        costs[entry] = cost;
        return lpmap_builder_add_costs(builder, scope.arity, scope.variables, costs, error);
    }
    char name[32];
    snprintf(name, sizeof name, "clause_%zu", number);
    TRY(lpmap_builder_begin_function(builder, name, error));
    TRY(lpmap_builder_add_clause(builder, scope, labels, cost, error));
    return lpmap_builder_begin_function(builder, NULL, error);
}

static lpmap_status add_clauses(wcnf_reader *reader, size_t *labels, lpmap_error *error) {
    lpmap_builder *builder = reader->into->builder;
    TRY(builder_afford(builder, 2 * reader->variable_count, error));
    TRY(lpmap_builder_add_variables(builder, reader->variable_count, 2, error));
    for (size_t k = 0, first = 0; k < reader->clause_count; first += reader->clauses[k++].length) {
        const listed_clause *clause = &reader->clauses[k];
        size_t *variables = clause->length > 0 ? reader->literals + first : labels;
        const size_t arity = split_literals(variables, clause->length, labels);
        reader->text->line = clause->line;
        if (arity != LPMAP_NONE && clause->cost > 0)
            TRY(add_clause(builder, k, (lpmap_scope){arity, variables}, labels, clause->cost,
                           error));
    }
    return LPMAP_OK;
}

static lpmap_status read_formula(wcnf_reader *reader) {
    scanner *text = reader->text;
    reader->has_header = token_is(text, "p");
    if (reader->has_header)
        TRY(read_header(reader));
    else if (ends_with(text->name, length_without_compression(text->name), ".cnf"))
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "a .cnf file starts with 'p cnf', not '%s'; if each clause starts with a weight, "
            "name it .wcnf",
            token_shown(text).text);
    TRY(read_clauses(reader));
    size_t *labels = allocate(reader->longest, sizeof *labels);
    const lpmap_status status =
        labels ? add_clauses(reader, labels, text->error) : FAIL_MEMORY(text->error);
    free(labels);
    return scan_locate(text, status);
}

static lpmap_status read_wcnf(scanner *text, void *context) {
    wcnf_reader reader = {text, context, .has_weights = true, .top = INFINITY};
    const lpmap_status status = read_formula(&reader);
    free(reader.clauses);
    free(reader.literals);
    return status;
}

lpmap_status parse_wcnf(scanner *text, void *context) {
    return read_model_text(text, context, read_wcnf);
}
