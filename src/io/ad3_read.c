/* AD3's factor graphs: two counts, a score for each binary variable, and a line for each factor. */
#include <lpmap/automata.h>

#include "io/reading.h"

#include <math.h>
#include <stdlib.h>

typedef enum ad3_kind { PAIR, XOR, XOROUT, ATMOSTONE, BUDGET, OR, OROUT, ANDOUT } ad3_kind;

static const char *const keywords[] = {"pair", "xor",   "xorout", "atmostone", "budget",
                                       "or",   "orout", "andout", NULL};

typedef struct ad3_reader {
    scanner *text;
    reading *into;
    size_t count;               /* of the current factor's links */
    size_t *variables, *labels; /* at which each is true */
    int64_t *weights;
    size_t capacities[3];
} ad3_reader;

static lpmap_status read_links(ad3_reader *reader) {
    scanner *text = reader->text;
    const size_t variables = own_variable_count(builder_model(reader->into->builder));
    TRY(line_token(text, "the number of the factor's variables"));
    TRY(token_count(text, "the number of the factor's variables", LPMAP_MAX_VARIABLES,
                    &reader->count));
    for (size_t k = 0; k < reader->count; k++) {
        int64_t link;
        TRY(line_integer(text, "a variable", &link));
        if (link == 0 || (size_t)llabs(link) > variables)
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "variable %lld is out of range: there are %zu, counted from 1",
                             llabs(link), variables);
        if (!RESERVE(reader->variables, reader->capacities[0], k + 1) ||
            !RESERVE(reader->labels, reader->capacities[1], k + 1) ||
            !RESERVE(reader->weights, reader->capacities[2], 2 * k + 2))
            return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
        reader->variables[k] = (size_t)llabs(link) - 1;
        reader->labels[k] = link > 0;
    }
    return LPMAP_OK;
}

static lpmap_status add_count(const ad3_reader *reader, int64_t least, int64_t most,
                              lpmap_error *error) {
    for (size_t k = 0; k < 2 * reader->count; k++)
        reader->weights[k] = k % 2 == reader->labels[k / 2];
    return lpmap_builder_add_sum(
        reader->into->builder, (lpmap_scope){reader->count, reader->variables},
        &(lpmap_sum_rule){reader->weights, least, most, .cost = INFINITY}, error);
}

static lpmap_status add_or(const ad3_reader *reader, lpmap_error *error) {
    return lpmap_builder_add_clause(reader->into->builder,
                                    (lpmap_scope){reader->count, reader->variables}, reader->labels,
                                    INFINITY, error);
}

/* The last one is the OR of the others: each implies it, and it implies one of them. */
static lpmap_status add_or_with_output(ad3_reader *reader, lpmap_error *error) {
    const size_t last = reader->count - 1;
    for (size_t k = 0; k < last; k++)
        TRY(lpmap_builder_add_clause(
            reader->into->builder,
            (lpmap_scope){2, (size_t[]){reader->variables[k], reader->variables[last]}},
            (size_t[]){!reader->labels[k], reader->labels[last]}, INFINITY, error));
    reader->labels[last] = !reader->labels[last];
    return add_or(reader, error);
}

static lpmap_status add_logic(ad3_reader *reader, ad3_kind kind, int64_t budget,
                              lpmap_error *error) {
    if (reader->count == 0 && (kind == XOROUT || kind >= OROUT))
        return FAIL(error, LPMAP_ERROR_INPUT, "this factor needs an output");
    for (size_t k = 0; k < reader->count; k++)
        if (kind == ANDOUT || (kind == XOROUT && k + 1 == reader->count))
            reader->labels[k] = !reader->labels[k];
    if (kind >= OR)
        return kind == OR ? add_or(reader, error) : add_or_with_output(reader, error);
    return add_count(reader, kind == XOR || kind == XOROUT, budget, error);
}

static lpmap_status read_pair(const ad3_reader *reader) {
    scanner *text = reader->text;
    double score;
    if (reader->count != 2 || !reader->labels[0] || !reader->labels[1])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "PAIR takes two variables, and neither may be negated");
    TRY(line_cost(text, "a score", &score));
    const double costs[] = {0, 0, 0, 0.0 - score};
    const bool is_one = reader->variables[0] == reader->variables[1];
    return scan_locate(text, lpmap_builder_add_costs(reader->into->builder, is_one ? 1 : 2,
                                                     reader->variables, is_one ? costs + 2 : costs,
                                                     text->error));
}

static lpmap_status read_factor(ad3_reader *reader, size_t number) {
    scanner *text = reader->text;
    TRY(scan_expect(text, "a factor"));
    const int kind = lpmap_find_word(keywords, text->token);
    reader->into->is_recognised |= kind >= 0 || (text->token[0] >= 'A' && text->token[0] <= 'Z');
    if (kind < 0)
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "AD3's factor '%s' is not supported; PAIR, XOR, XOROUT, ATMOSTONE, BUDGET, OR, "
            "OROUT and ANDOUT are",
            token_shown(text).text);
    char name[96];
    snprintf(name, sizeof name, "%s_%zu", token_shown(text).text, number);
    TRY(scan_locate(text, lpmap_builder_begin_function(reader->into->builder,
                                                       kind == PAIR ? NULL : name, text->error)));
    TRY(read_links(reader));
    int64_t budget = 1;
    if (kind == BUDGET)
        TRY(line_integer(text, "a budget", &budget));
    TRY(kind == PAIR ? read_pair(reader)
                     : scan_locate(text, add_logic(reader, (ad3_kind)kind, budget, text->error)));
    return line_ends(text);
}

static lpmap_status read_graph(ad3_reader *reader) {
    scanner *text = reader->text;
    lpmap_builder *builder = reader->into->builder;
    size_t variables, factors;
    TRY(token_count(text, "the number of variables", LPMAP_MAX_VARIABLES, &variables));
    TRY(scan_count(text, "the number of factors", LPMAP_MAX_FACTORS, &factors));
    note_maximized(reader->into, "score");
    for (size_t i = 0; i < variables; i++) {
        double score;
        TRY(scan_expect(text, "a variable's score"));
        TRY(token_entry(text, &score));
        TRY(scan_locate(text, lpmap_builder_add_variables(builder, 1, 2, text->error)));
        TRY(scan_locate(text, lpmap_builder_add_costs(builder, 1, &i, (double[]){0, 0.0 - score},
                                                      text->error)));
    }
    for (size_t f = 0; f < factors; f++)
        TRY(read_factor(reader, f));
    builder_resume_function(builder, LPMAP_NONE);
    return expect_file_end(text, factors, "factors");
}

static lpmap_status read_ad3(scanner *text, void *context) {
    ad3_reader reader = {.text = text, .into = context};
    const lpmap_status status = read_graph(&reader);
    free(reader.variables);
    free(reader.labels);
    free(reader.weights);
    return status;
}

lpmap_status parse_ad3(scanner *text, void *context) {
    return read_model_text(text, context, read_ad3);
}
