/* The UAI layout: a header, label counts, scopes, then tables. Arrays grow as tokens arrive, so a
 * header that promises more than the file holds allocates nothing. */
#include "io/formats.h"
#include "model/builder.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct uai_reader {
    scanner *text;
    lpmap_builder *builder;
    lpmap_values values;
    size_t factor_count;
    size_t *scopes; /* each factor's arity, then its variables */
    size_t scopes_size, scopes_capacity;
    double *costs;
    size_t costs_capacity;
} uai_reader;

static lpmap_status read_header(scanner *text) {
    TRY(scan_next(text));
    if (!text->token[0])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the file is empty");
    if (!token_is(text, "markov") && !token_is(text, "bayes"))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a UAI file starts with MARKOV or BAYES, not '%s'",
                         token_shown(text).text);
    return LPMAP_OK;
}

static lpmap_status read_count(scanner *text, const char *what, size_t limit, size_t *count) {
    TRY(scan_size(text, what, count));
    if (*count > limit)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "%s, %zu, is past the limit of %zu", what, *count,
                         limit);
    return LPMAP_OK;
}

static lpmap_status read_variables(uai_reader *reader) {
    scanner *text = reader->text;
    size_t count, labels;
    TRY(read_count(text, "the number of variables", LPMAP_MAX_VARIABLES, &count));
    for (size_t i = 0; i < count; i++) {
        TRY(scan_size(text, "a label count", &labels));
        TRY(scan_locate(text,
                        lpmap_builder_add_variables(reader->builder, 1, labels, text->error)));
    }
    return LPMAP_OK;
}

static lpmap_status read_scope(uai_reader *reader) {
    scanner *text = reader->text;
    size_t arity, shape[LPMAP_MAX_ARITY], size;
    TRY(read_count(text, "a factor's number of variables", LPMAP_MAX_ARITY, &arity));
    if (!RESERVE(reader->scopes, reader->scopes_capacity, reader->scopes_size + 1 + arity))
        return FAIL_MEMORY(text->error);
    size_t *record = reader->scopes + reader->scopes_size;
    reader->scopes_size += 1 + arity;
    record[0] = arity;
    for (size_t k = 1; k <= arity; k++)
        TRY(scan_size(text, "a variable of a scope", &record[k]));
    return scan_locate(
        text, builder_check_scope(reader->builder, arity, record + 1, shape, &size, text->error));
}

static lpmap_status cost_of_probability(scanner *text, double probability, double *cost) {
    if (probability < 0 || isinf(probability))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "%s is not a probability; for logs or costs, pass --values log or "
                         "--values cost",
                         token_shown(text).text);
    if (probability >= DBL_MIN) {
        *cost = -log(probability);
        return LPMAP_OK;
    }
    /* Only a true zero forbids an entry, not a number that underflows to one. */
    if (probability == 0 && strcspn(text->token, "123456789") >= strcspn(text->token, "eEpP")) {
        *cost = INFINITY;
        return LPMAP_OK;
    }
    *cost = (double)-logl(strtold_l(text->token, NULL, text->c_locale));
    if (!isfinite(*cost))
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT,
                         "the probability %s is too small to hold; write logs to a .LG file",
                         token_shown(text).text);
    return LPMAP_OK;
}

static lpmap_status read_cost(uai_reader *reader, double *cost) {
    scanner *text = reader->text;
    double value;
    TRY(scan_expect(text, "a table entry"));
    TRY(token_number(text, "a table entry", &value));
    if (isnan(value))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "a table entry is NaN");
    if (reader->values == LPMAP_VALUES_PROB)
        return cost_of_probability(text, value, cost);
    *cost = reader->values == LPMAP_VALUES_LOG ? -value : value;
    if (*cost == -INFINITY)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT, "%s would be a cost of minus infinity; is --values %s meant?",
            token_shown(text).text, reader->values == LPMAP_VALUES_LOG ? "cost" : "log");
    return scan_locate(text, table_check_costs(cost, 1, text->error));
}

static lpmap_status read_potts(uai_reader *reader, size_t arity, const size_t *scope,
                               const size_t *shape) {
    scanner *text = reader->text;
    if (arity != 2 || reader->values != LPMAP_VALUES_LOG)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "an entry count of -1 (a Potts table) needs two variables and a file of "
                         "logs: .LG, or --values log");
    double unequal;
    size_t table;
    TRY(read_cost(reader, &unequal));
    TRY(lpmap_builder_add_potts(reader->builder, shape[0], shape[1], 0, unequal, &table,
                                text->error));
    return lpmap_builder_add_factor(reader->builder, scope, table, text->error);
}

static lpmap_status read_table(uai_reader *reader, size_t factor, size_t arity,
                               const size_t *scope) {
    scanner *text = reader->text;
    size_t shape[LPMAP_MAX_ARITY], size, stated;
    TRY(builder_check_scope(reader->builder, arity, scope, shape, &size, text->error));
    TRY(scan_expect(text, "a table's entry count"));
    if (token_is(text, "-1"))
        return read_potts(reader, arity, scope, shape);
    TRY(token_size(text, "a table's entry count", &stated));
    if (stated != size)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "the table of factor %zu has an entry count of %zu, but its scope needs %zu", factor,
            stated, size);
    for (size_t k = 0; k < size; k++) {
        if (!RESERVE(reader->costs, reader->costs_capacity, k + 1))
            return FAIL_MEMORY(text->error);
        TRY(read_cost(reader, &reader->costs[k]));
    }
    return scan_locate(
        text, lpmap_builder_add_costs(reader->builder, arity, scope, reader->costs, text->error));
}

static lpmap_status read_factors(uai_reader *reader) {
    TRY(read_count(reader->text, "the number of factors", LPMAP_MAX_FACTORS,
                   &reader->factor_count));
    for (size_t f = 0; f < reader->factor_count; f++)
        TRY(read_scope(reader));
    for (size_t f = 0, at = 0; at < reader->scopes_size; f++, at += 1 + reader->scopes[at])
        TRY(read_table(reader, f, reader->scopes[at], reader->scopes + at + 1));
    return LPMAP_OK;
}

/* Reading to the end also tests a compressed file's checksum. */
static lpmap_status read_rest(scanner *text, lpmap_read_notes *notes) {
    TRY(scan_next(text));
    const size_t line = text->line;
    size_t count = 0;
    for (; text->token[0]; count++)
        TRY(scan_next(text));
    if (count > 0)
        snprintf(notes->warning, sizeof notes->warning,
                 "%s:%zu: ignored %zu token%s after the last table", text->name, line, count,
                 count == 1 ? "" : "s");
    return LPMAP_OK;
}

lpmap_status parse_uai(scanner *text, void *context) {
    const reading *into = context;
    uai_reader reader = {.text = text, .builder = into->builder, .values = into->notes->values};
    TRY(read_header(text));
    TRY(read_variables(&reader));
    const lpmap_status status = read_factors(&reader);
    free(reader.scopes);
    free(reader.costs);
    return status == LPMAP_OK ? read_rest(text, into->notes) : status;
}
