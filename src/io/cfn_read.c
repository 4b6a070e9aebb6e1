/* toulbar2's .cfn: like JSON, but with tags, names, quotes, commas and colons all optional. */
#include "io/cfn_reader.h"
#include "io/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NESTING = 6
}; /* the file, its functions, one of them, its parameters, a list, a tuple */

const token_syntax cfn_syntax = {
    .separators = ",:", .symbols = "{}[]", .quotes = true, .slashes = true};

/* ---- Tokens ---- */

bool cfn_is_name(scanner *text) {
    const bool like_number = strchr("0123456789+-.", text->token[0]) != NULL;
    return !opens(text) && !closes(text) && (!like_number || scan_comes_next(text, ':'));
}

lpmap_status cfn_advance(cfn_reader *reader) {
    scanner *text = reader->text;
    TRY(scan_expect(text, "a closing bracket"));
    while (!strchr("0123456789+-.<>{}[]", text->token[0]) && !token_is(text, "inf") &&
           scan_byte_after_token(text) == '#')
        TRY(scan_extend_token(text)); /* as in the name C# */
    reader->depth += opens(text) - closes(text);
    if (reader->depth > MAX_NESTING)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "brackets nest %d deep, past the limit of %d",
                         reader->depth, MAX_NESTING);
    return LPMAP_OK;
}

lpmap_status cfn_skip_tag(cfn_reader *reader, const char *tag) {
    return token_is(reader->text, tag) ? cfn_advance(reader) : LPMAP_OK;
}

lpmap_status cfn_enter(cfn_reader *reader, const char *tag, const char *what) {
    TRY(cfn_skip_tag(reader, tag));
    TRY(require(reader->text, opens(reader->text), what));
    return cfn_advance(reader);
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
    if (text->token[0] == '>')
        note_maximized(reader->into, "objective");
    const size_t start = 1 + strspn(text->token + 1, " ");
    memmove(text->token, text->token + start, strlen(text->token + start) + 1);
    if (!text->token[0])
        TRY(cfn_advance(reader));
    TRY(token_number(text, "mustbe's bound", &bound));
    reader->bound = bound;
    if (!isinf(bound)) {
        TRY(require(text, parse_decimal(text->token, &number), "a decimal number as the bound"));
        reader->finest_decimals = number.written_decimals;
        notes->decimals = (size_t)number.written_decimals;
        const long double units = decimal_in_units(&number, number.written_decimals);
        reader->has_forbidding_cost = !notes->negated && units <= CFN_FORBIDDEN_UNITS;
        if (notes->whole_units) {
            reader->bound = units;
            builder_annotations(reader->builder)->decimals = notes->decimals;
        }
    }
    if (notes->negated)
        reader->bound = -reader->bound;
    notes->upper_bound = (double)reader->bound + 0.0;
    return LPMAP_OK;
}

static lpmap_status read_problem(cfn_reader *reader) {
    scanner *text = reader->text;
    bool has_bound = false;
    TRY(cfn_enter(reader, "problem", "the problem, which comes first"));
    for (size_t item = 0; !closes(text); item++) {
        if (!has_bound && (token_is(text, "mustbe") || is_bound(text))) {
            TRY(cfn_skip_tag(reader, "mustbe"));
            TRY(read_bound(reader));
            has_bound = true;
        } else {
            TRY(require(text, token_is(text, "name") || item == 0, "the problem's name or mustbe"));
            TRY(cfn_skip_tag(reader, "name"));
            TRY(require(text, !opens(text) && !closes(text), "the problem's name"));
        }
        TRY(cfn_advance(reader));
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
    TRY(cfn_advance(reader));
    for (*labels = 0; !closes(text) && *labels <= LPMAP_MAX_LABELS; ++*labels) {
        TRY(require(text, !opens(text), "a label's name"));
        TRY(define(reader, variable, *labels));
        TRY(cfn_advance(reader));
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
    TRY(cfn_enter(reader, "variables", "the variables, which come second"));
    for (size_t variable = 0; !closes(text); variable++) {
        const size_t first_word = reader->names.count;
        size_t labels;
        if (cfn_is_name(text)) {
            TRY(define(reader, VARIABLES, variable));
            TRY(cfn_advance(reader));
        }
        TRY(read_domain(reader, variable, &labels));
        TRY(scan_locate(text, add_variable(reader, labels, first_word)));
        TRY(cfn_advance(reader));
    }
    return LPMAP_OK;
}

/* Certificates are about the costs as written, so whole units keep each cost that they can hold. */
static lpmap_status apply_bound(cfn_reader *reader) {
    scanner *text = reader->text;
    const bool whole = reader->notes->whole_units;
    builder_set_upper_bound(reader->builder, reader->bound,
                            whole ? 1 : pow(10, (double)-reader->finest_decimals));
    if (!whole)
        return scan_locate(text, builder_forbid_over_bound(reader->builder, text->error));
    const long double most_help = (long double)reader->function_count * reader->least_cost;
    if (reader->line_of_huge_cost == 0 || reader->least_huge_cost + most_help >= reader->bound)
        return LPMAP_OK;
    text->line = reader->line_of_huge_cost;
    return SCAN_FAIL(text, LPMAP_ERROR_LIMIT,
                     "a cost of %.0Lf whole units is too large: exact costs must be under 2^53 = "
                     "%.0f, or be forbidden by mustbe",
                     reader->least_huge_cost, LPMAP_MAX_WHOLE);
}

static lpmap_status read_network(cfn_reader *reader) {
    scanner *text = reader->text;
    TRY(require(text, opens(text), "the { that starts a .cfn file"));
    TRY(cfn_advance(reader));
    TRY(read_problem(reader));
    TRY(cfn_advance(reader));
    TRY(read_variables(reader));
    TRY(cfn_advance(reader));
    TRY(cfn_read_functions(reader));
    TRY(apply_bound(reader));
    TRY(scan_next(text));
    if (text->token[0])
        return require(text, closes(text), "the file's closing bracket");
    /* Files from toulbar2's tutorials end so, and nothing of the model can be missing. */
    warn(text, reader->notes, "the file's last closing bracket is missing");
    return LPMAP_OK;
}

static lpmap_status read_cfn(scanner *text, void *context) {
    reading *into = context;
    cfn_reader reader = {text, into->builder, into->notes, into, .depth = 1};
    reader.shared.builder = into->builder;
    const lpmap_status status = read_network(&reader);
    dictionary_free(&reader.names);
    free(reader.listed.entries);
    free(reader.costs);
    free(reader.variables);
    sharing_free(&reader.shared);
    return status;
}

lpmap_status parse_cfn(scanner *text, void *context) {
    return read_model_text(text, context, read_cfn);
}
