/* The UAI layout: a header, label counts, scopes, then tables. Arrays grow as tokens arrive, so a
 * header that promises more than the file holds allocates nothing. */
#include "io/uai_dialects.h"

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
    dialect_signs signs;
    bool has_zero;
} uai_reader;

static lpmap_status check_header(scanner *text) {
    if (!token_is(text, "markov") && !token_is(text, "bayes"))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a UAI file starts with MARKOV or BAYES, not '%s'; for another format, "
                         "pass `format`",
                         token_shown(text).text);
    return LPMAP_OK;
}

static lpmap_status read_variables(uai_reader *reader) {
    scanner *text = reader->text;
    size_t count, labels;
    TRY(scan_count(text, "the number of variables", LPMAP_MAX_VARIABLES, &count));
    for (size_t i = 0; i < count; i++) {
        TRY(scan_size(text, "a label count", &labels));
        TRY(scan_locate(text,
                        lpmap_builder_add_variables(reader->builder, 1, labels, text->error)));
    }
    return LPMAP_OK;
}

static lpmap_status read_uai_scope(uai_reader *reader) {
    scanner *text = reader->text;
    size_t arity, shape[LPMAP_MAX_ARITY], size;
    TRY(scan_count(text, "a factor's number of variables", LPMAP_MAX_ARITY, &arity));
    if (!RESERVE(reader->scopes, reader->scopes_capacity, reader->scopes_size + 1 + arity))
        return FAIL_MEMORY(text->error);
    size_t *record = reader->scopes + reader->scopes_size;
    reader->scopes_size += 1 + arity;
    record[0] = arity;
    for (size_t k = 1; k <= arity; k++)
        TRY(scan_size(text, "a variable of a scope", &record[k]));
    TRY(scan_locate(
        text, builder_check_scope(reader->builder, arity, record + 1, shape, &size, text->error)));
    return note_scope(&reader->signs, text, builder_model(reader->builder), arity, record + 1);
}

static lpmap_status read_cost(uai_reader *reader, double *cost) {
    scanner *text = reader->text;
    double value;
    TRY(scan_expect(text, "a table entry"));
    TRY(token_entry(text, &value));
    reader->has_zero |= value == 0;
    if (reader->values == LPMAP_VALUES_PROB)
        return cost_of_probability(text, value,
                                   "; for logs or costs, pass `values` log or `values` cost", cost);
    *cost = reader->values == LPMAP_VALUES_LOG ? -value : value;
    if (*cost == -INFINITY)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT, "%s would be a cost of minus infinity; is `values` %s meant?",
            token_shown(text).text, reader->values == LPMAP_VALUES_LOG ? "cost" : "log");
    return scan_locate(text, table_check_costs(cost, 1, text->error));
}

static lpmap_status read_potts(uai_reader *reader, size_t arity, const size_t *scope,
                               const size_t *shape) {
    scanner *text = reader->text;
    if (arity != 2 || reader->values != LPMAP_VALUES_LOG)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "an entry count of -1 (a Potts table) needs two variables and a file of "
                         "logs: .LG, or `values` log");
    double unequal;
    size_t table;
    TRY(read_cost(reader, &unequal));
    TRY(scan_locate(text, lpmap_builder_add_potts(reader->builder, shape[0], shape[1], 0, unequal,
                                                  &table, text->error)));
    return scan_locate(text, lpmap_builder_add_factor(reader->builder, scope, table, text->error));
}

static lpmap_status read_table(uai_reader *reader, size_t factor, size_t arity,
                               const size_t *variables) {
    scanner *text = reader->text;
    read_scope scope;
    size_t agrum_order[LPMAP_MAX_ARITY], stated;
    scope.arity = arity;
    memcpy(scope.variables, variables, arity * sizeof *variables);
    TRY(check_scope(text, reader->builder, &scope));
    TRY(scan_expect(text, "a table's entry count"));
    if (token_is(text, "-1"))
        return read_potts(reader, arity, variables, scope.shape);
    TRY(token_size(text, "a table's entry count", &stated));
    if (stated != scope.size)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "the table of factor %zu has an entry count of %zu, but its scope needs %zu", factor,
            stated, scope.size);
    const bool has_agrum_order = find_agrum_order(&reader->signs, text, &scope, agrum_order);
    for (size_t k = 0; k < scope.size; k++) {
        if (!RESERVE(reader->costs, reader->costs_capacity, k + 1))
            return FAIL_MEMORY(text->error);
        TRY(read_cost(reader, &reader->costs[k]));
    }
    TRY(fit_scope(&reader->signs, text, factor, has_agrum_order ? agrum_order : NULL, reader->costs,
                  &scope));
    return scan_locate(text, lpmap_builder_add_costs(reader->builder, arity, scope.variables,
                                                     reader->costs, text->error));
}

static lpmap_status read_factors(uai_reader *reader) {
    TRY(scan_count(reader->text, "the number of factors", LPMAP_MAX_FACTORS,
                   &reader->factor_count));
    for (size_t f = 0; f < reader->factor_count; f++)
        TRY(read_uai_scope(reader));
    for (size_t f = 0, at = 0; at < reader->scopes_size; f++, at += 1 + reader->scopes[at])
        TRY(read_table(reader, f, reader->scopes[at], reader->scopes + at + 1));
    return LPMAP_OK;
}

static lpmap_status read_uai(scanner *text, void *context) {
    const reading *into = context;
    uai_reader reader = {.text = text, .builder = into->builder, .values = into->notes->values};
    TRY(check_header(text));
    reader.signs = (dialect_signs){.given = into->dialect, .is_bayes = token_is(text, "bayes")};
    reader.signs.pgmpy.is_ruled_out = reader.values == LPMAP_VALUES_COST;
    TRY(read_variables(&reader));
    const lpmap_status status = read_factors(&reader);
    free(reader.scopes);
    free(reader.costs);
    free(reader.signs.is_child);
    into->notes->zeros_forbid =
        reader.has_zero && reader.values == LPMAP_VALUES_PROB && !into->values_are_given;
    return status == LPMAP_OK ? check_dialect(&reader.signs, text) : status;
}

const char *remark_on_values(lpmap_values values) {
    static const char *const remarks[] = {
        [LPMAP_VALUES_PROB] = "# lpmap reads this file with --values prob",
        [LPMAP_VALUES_LOG] = "# lpmap reads this file with --values log",
        [LPMAP_VALUES_COST] = "# lpmap reads this file with --values cost"};
    return remarks[values];
}

lpmap_status parse_uai(scanner *text, void *context) {
    const reading *into = context;
    TRY(read_model_text(text, context, read_uai));
    for (lpmap_values other = LPMAP_VALUES_PROB; other <= LPMAP_VALUES_COST; other++) {
        const char *remark = remark_on_values(other);
        if (other != into->notes->values && !into->values_are_given &&
            strncmp(text->comment, remark, strlen(remark)) == 0)
            return FAIL(text->error, LPMAP_ERROR_INPUT,
                        "%s: its last line says that the entries are not what its name or format "
                        "suggests; pass `values`%s",
                        text->name, strrchr(remark, ' '));
    }
    return LPMAP_OK;
}
