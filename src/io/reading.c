#include "io/reading.h"

#include <lpmap/automata.h>

#include "io/logarithm.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void warn(const scanner *text, lpmap_read_notes *notes, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const size_t length = strlen(notes->warning);
    snprintf(notes->warning + length, sizeof notes->warning - length, "%s%s:%zu: %s",
             length ? "; " : "", text->name, text->line, cause);
}

/* Reading to the end also tests a compressed file's checksum. */
static lpmap_status read_rest(scanner *text, lpmap_read_notes *notes) {
    TRY(scan_next(text));
    const size_t line = text->line;
    size_t count = 0;
    for (; text->token[0]; count++)
        TRY(scan_next(text));
    text->line = line;
    if (count > 0)
        warn(text, notes, "ignored %zu token%s after the last table", count, count == 1 ? "" : "s");
    return LPMAP_OK;
}

static lpmap_status read_all(scanner *text, reading *into, text_parser *parse) {
    TRY(scan_next(text));
    if (!text->token[0])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the file is empty");
    TRY(parse(text, into));
    TRY(read_rest(text, into->notes));
    if (into->notes->whole_units && builder_largest_sum(into->builder) >= LPMAP_MAX_WHOLE)
        return FAIL(text->error, LPMAP_ERROR_LIMIT,
                    "%s: costs over the same variables add up to %.0f whole units, and exact ones "
                    "must be under 2^53 = %.0f",
                    text->name, builder_largest_sum(into->builder), LPMAP_MAX_WHOLE);
    return scan_locate(text, builder_provide_unaries(into->builder, text->error));
}

lpmap_status read_model_text(scanner *text, reading *into, text_parser *parse) {
    builder_follow_file(into->builder, &text->bytes_read);
    const lpmap_status status = read_all(text, into, parse);
    builder_follow_file(into->builder, NULL);
    forget_logarithms();
    return status;
}

lpmap_status token_count(scanner *text, const char *what, size_t limit, size_t *count) {
    TRY(token_size(text, what, count));
    if (*count > limit)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "%s, %zu, is past the limit of %zu", what, *count,
                         limit);
    return LPMAP_OK;
}

lpmap_status scan_count(scanner *text, const char *what, size_t limit, size_t *count) {
    TRY(scan_expect(text, what));
    return token_count(text, what, limit, count);
}

lpmap_status token_integer(scanner *text, const char *what, int64_t *value) {
    char *end;
    *value = strtoll(text->token, &end, 10);
    if (*end || end == text->token)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "%s must be a whole number, not '%s'", what,
                         token_shown(text).text);
    if (*value > LPMAP_MAX_SUM || *value < -LPMAP_MAX_SUM)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "'%s' is too large for %s",
                         token_shown(text).text, what);
    return LPMAP_OK;
}

lpmap_status line_token(scanner *text, const char *what) {
    if (!scan_at_line_end(text))
        return scan_next(text);
    TRY(text->read_status);
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the line ends where %s should be", what);
}

lpmap_status line_integer(scanner *text, const char *what, int64_t *value) {
    TRY(line_token(text, what));
    return token_integer(text, what, value);
}

lpmap_status line_index(scanner *text, const char *what, size_t count, size_t *index) {
    TRY(line_token(text, what));
    TRY(token_size(text, what, index));
    if (*index >= count)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "%zu is out of range for %s: there are %zu, counted from 0", *index, what,
                         count);
    return LPMAP_OK;
}

lpmap_status line_cost(scanner *text, const char *what, double *value) {
    TRY(line_token(text, what));
    TRY(token_number(text, what, value));
    return isnan(*value) ? SCAN_FAIL(text, LPMAP_ERROR_INPUT, "%s is NaN", what) : LPMAP_OK;
}

lpmap_status line_ends(scanner *text) {
    if (scan_at_line_end(text))
        return text->read_status;
    TRY(scan_next(text));
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "'%s' is one word too many for this line",
                     token_shown(text).text);
}

lpmap_status expect_file_end(scanner *text, size_t count, const char *entries) {
    TRY(scan_next(text));
    if (text->token[0])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the header promises %zu %s, but the file goes on with '%s'", count,
                         entries, token_shown(text).text);
    return LPMAP_OK;
}

void note_maximized(const reading *into, const char *what) {
    into->notes->negated = true;
    builder_annotations(into->builder)->maximized = what;
}

lpmap_status take_whole_cost(scanner *text, const reading *into, size_t whole, double *cost) {
    *cost = (double)whole;
    if (*cost < LPMAP_MAX_WHOLE)
        return LPMAP_OK;
    if (into->notes->whole_units)
        return refuse_whole_units(text);
    if (!strstr(into->notes->warning, "from 2^53 up"))
        warn(text, into->notes, "costs from 2^53 up, such as %zu, are rounded", whole);
    if ((long double)whole != *cost)
        builder_note_rounding(into->builder);
    return LPMAP_OK;
}

lpmap_status token_entry(scanner *text, double *value) {
    TRY(token_number(text, "a table entry", value));
    return isnan(*value) ? SCAN_FAIL(text, LPMAP_ERROR_INPUT, "a table entry is NaN") : LPMAP_OK;
}

lpmap_status cost_of_probability(scanner *text, double probability, const char *advice,
                                 double *cost) {
    if (probability > DBL_MIN && probability <= DBL_MAX) {
        *cost = minus_log(probability);
        return LPMAP_OK;
    }
    /* Only a true zero forbids an entry, not a number that underflows to one. */
    if (probability == 0 && strcspn(text->token, "123456789") >= strcspn(text->token, "eEpP")) {
        *cost = INFINITY;
        return LPMAP_OK;
    }
    if (signbit(probability) || isinf(probability))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "%s is not a probability, as it is %s%s",
                         token_shown(text).text, signbit(probability) ? "negative" : "infinite",
                         advice);
    *cost = minus_log_of_text(text->token);
    if (!isfinite(*cost))
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT,
                         "the probability %s is too small to hold; write logs to a .LG file",
                         token_shown(text).text);
    return LPMAP_OK;
}

lpmap_status refuse_whole_units(scanner *text) {
    return SCAN_FAIL(text, LPMAP_ERROR_LIMIT,
                     "the cost %s is too large: exact costs must be under 2^53 = %.0f whole units",
                     token_shown(text).text, LPMAP_MAX_WHOLE);
}

lpmap_status check_scope(scanner *text, const lpmap_builder *builder, read_scope *scope) {
    return scan_locate(text, builder_check_scope(builder, scope->arity, scope->variables,
                                                 scope->shape, &scope->size, text->error));
}
