#include "io/scanner.h"

#include "base/memory.h"
#include "io/source.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns whether there is more. */
static bool refill(scanner *text) {
    text->position = text->size = 0;
    if (text->read && text->read_status == LPMAP_OK)
        text->read_status =
            text->read(text->context, text->buffer, sizeof text->buffer, &text->size, text->error);
    text->bytes_read += text->size;
    if (text->size == 0)
        text->read = NULL;
    return text->size > 0;
}

/* The next byte without taking it; EOF at the end, and after a failure to read. */
static inline int peek(scanner *text) {
    return text->position < text->size || refill(text) ? (unsigned char)text->buffer[text->position]
                                                       : EOF;
}

static bool ends_line(int byte) {
    return byte == '\n' || byte == '\r' || byte == EOF;
}

bool scan_at_line_end(scanner *text) {
    size_t length = 0; /* of the comment */
    for (int byte = peek(text); !ends_line(byte); byte = peek(text)) {
        text->after_return = false;
        if (length > 0 || text->kinds[byte] == BYTE_COMMENT ||
            (text->comment_line && !text->line_has_token && (byte | 0x20) == text->comment_line)) {
            if (length + 1 < sizeof text->comment) {
                text->comment[length++] = (char)byte;
                text->comment[length] = '\0';
            }
        } else if (text->kinds[byte] != BYTE_SEPARATOR) {
            return false;
        }
        text->position++;
    }
    return true;
}

/* Takes a byte that has been peeked at, and that may end a line. */
static char pass_byte(scanner *text) {
    const char byte = text->buffer[text->position++];
    text->next_line += byte == '\r' || (byte == '\n' && !text->after_return);
    text->after_return = byte == '\r';
    return byte;
}

static void skip_to_token(scanner *text) {
    while (scan_at_line_end(text) && peek(text) != EOF) {
        pass_byte(text);
        text->line_has_token = false;
    }
    text->line_has_token = true;
}

void scan_past(scanner *text, char last) {
    while (peek(text) != EOF && !(last == '\n' && ends_line(peek(text))))
        if (pass_byte(text) == last)
            return;
}

/* After a slash. Returns whether that began a comment. */
static bool skip_slashed_comment(scanner *text) {
    const int second = peek(text);
    if (second == '/')
        scan_past(text, '\n');
    if (second != '*')
        return second == '/';
    text->position++;
    do
        scan_past(text, '*');
    while (peek(text) != EOF && peek(text) != '/');
    text->position += peek(text) != EOF;
    return true;
}

void scan_rest_of_word(scanner *text) {
    while (peek(text) != EOF && text->kinds[peek(text)] != BYTE_SEPARATOR)
        text->position++;
}

bool scan_comes_next(scanner *text, char separator) {
    while (peek(text) == ' ' || peek(text) == '\t')
        text->position++;
    return peek(text) == separator;
}

/* Adds the next byte, which has been peeked at, to the token. */
static inline lpmap_status take(scanner *text, size_t *length) {
    const char byte = text->buffer[text->position++];
    if (byte == 0)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "a zero byte: this is binary data or UTF-16, not UTF-8 text");
    if (byte == '\033')
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT,
            "a terminal's escape code: turn off colours in the program that wrote this");
    if (*length == SCANNER_MAX_TOKEN)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "a token is past the limit of %d characters",
                         SCANNER_MAX_TOKEN);
    text->token[(*length)++] = byte;
    return LPMAP_OK;
}

/* The token is a JSON string with its quotes. Decoding never makes one longer. */
static lpmap_status decode_escapes(scanner *text, size_t length) {
    json_error_t cause;
    json_t *string = json_loadb(text->token, length, JSON_DECODE_ANY, &cause);
    if (!string)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "cannot decode the string %s as JSON",
                         token_shown(text).text);
    snprintf(text->token, sizeof text->token, "%s", json_string_value(string));
    json_decref(string);
    return LPMAP_OK;
}

static void drop_backslashes(char *token) {
    char *kept = token;
    for (const char *byte = token; *byte; byte++)
        *kept++ = *(*byte == '\\' && byte[1] ? ++byte : byte);
    *kept = '\0';
}

static lpmap_status scan_quoted(scanner *text) {
    const int quote = peek(text);
    size_t length = 0;
    TRY(take(text, &length));
    for (bool escaped = false, closed = false; !closed;) {
        const int byte = peek(text);
        TRY(text->read_status);
        if (ends_line(byte))
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the %s ends inside quotes",
                             byte == EOF ? "file" : "line");
        TRY(take(text, &length));
        closed = byte == quote && !escaped;
        escaped = byte == '\\' && !escaped;
    }
    text->token[length] = '\0';
    if (text->kinds[quote] == BYTE_QUOTE && strchr(text->token, '\\'))
        return decode_escapes(text, length);
    if (length > 2) {
        memmove(text->token, text->token + 1, length - 2);
        text->token[length - 2] = '\0';
        drop_backslashes(text->token);
    }
    return LPMAP_OK;
}

/* Adds the printable bytes that are at hand, which need none of the tests of `take`. */
static inline size_t take_printable_bytes(scanner *text, size_t length) {
    const char *next = text->buffer + text->position;
    const size_t most = min_size(text->size - text->position, SCANNER_MAX_TOKEN - length);
    size_t count = 0;
    for (;
         count < most && next[count] > ' ' && text->kinds[(unsigned char)next[count]] == BYTE_PLAIN;
         count++)
        text->token[length + count] = next[count];
    text->position += count;
    return length + count;
}

static inline lpmap_status take_plain_bytes(scanner *text, size_t length) {
    length = take_printable_bytes(text, length);
    for (bool goes_on = true; goes_on;) {
        for (int byte = peek(text); byte != EOF && text->kinds[byte] == BYTE_PLAIN;
             byte = peek(text))
            TRY(take(text, &length));
        goes_on = peek(text) == '/' && text->kinds['/'] == BYTE_SLASH;
        if (goes_on)
            TRY(take(text, &length));
        if (goes_on && skip_slashed_comment(text)) {
            length--;
            goes_on = false;
        }
    }
    text->token[length] = '\0';
    return text->read_status;
}

int scan_byte_after_token(scanner *text) {
    return text->quoted ? EOF : peek(text);
}

lpmap_status scan_extend_token(scanner *text) {
    size_t length = strlen(text->token);
    TRY(take(text, &length));
    return take_plain_bytes(text, length);
}

static inline lpmap_status scan_token_or_comment(scanner *text) {
    skip_to_token(text);
    if (peek(text) != EOF)
        text->line = text->next_line;
    text->quoted = peek(text) != EOF && (text->kinds[peek(text)] == BYTE_QUOTE ||
                                         text->kinds[peek(text)] == BYTE_PLAIN_QUOTE);
    if (text->quoted)
        return scan_quoted(text);
    if (peek(text) == EOF || text->kinds[peek(text)] != BYTE_SYMBOL)
        return take_plain_bytes(text, 0);
    text->token[0] = text->buffer[text->position++];
    text->token[1] = '\0';
    return text->read_status;
}

lpmap_status scan_next(scanner *text) {
    do
        TRY(scan_token_or_comment(text));
    while (!text->token[0] && peek(text) != EOF);
    return LPMAP_OK;
}

lpmap_status scan_rest_of_line(scanner *text, char *words, size_t size) {
    size_t length = 0;
    for (int byte = peek(text); !ends_line(byte) && text->kinds[byte] != BYTE_COMMENT;
         byte = peek(text)) {
        const bool is_blank = byte <= ' ' || byte == 0x7F;
        if (length + 1 < size && (length > 0 || !is_blank))
            words[length++] = (char)(is_blank ? ' ' : byte);
        text->position++;
    }
    while (length > 0 && words[length - 1] == ' ')
        length--;
    words[length] = '\0';
    return text->read_status;
}

lpmap_status scan_expect(scanner *text, const char *what) {
    TRY(scan_next(text));
    if (!text->token[0])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the file ends where %s should be", what);
    return LPMAP_OK;
}

lpmap_status scan_size(scanner *text, const char *what, size_t *value) {
    TRY(scan_expect(text, what));
    return token_size(text, what, value);
}

lpmap_status token_size(scanner *text, const char *what, size_t *value) {
    *value = 0;
    for (const char *digit = text->token; *digit; digit++) {
        if (*digit < '0' || *digit > '9')
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "%s must be a whole number from 0 up, not '%s'", what,
                             token_shown(text).text);
        if (*value > SIZE_MAX / 10 - 1)
            return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "'%s' is too large for %s",
                             token_shown(text).text, what);
        *value = *value * 10 + (size_t)(*digit - '0');
    }
    return LPMAP_OK;
}

lpmap_status token_number(scanner *text, const char *what, double *value) {
    char *end;
    errno = 0;
    *value = strtod_l(text->token, &end, text->c_locale);
    if (*end || end == text->token)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "%s must be a number, not '%s'%s", what,
                         token_shown(text).text,
                         *end == ',' ? " (write a decimal point, and no comma between numbers)"
                                     : "");
    if (errno == ERANGE && isinf(*value))
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "'%s' is too large for a double",
                         token_shown(text).text);
    return LPMAP_OK;
}

shown_token token_shown(const scanner *text) {
    return text_shown(text->token);
}

shown_token text_shown(const char *token) {
    shown_token shown = {{0}};
    const size_t length = min_size(strlen(token), sizeof shown.text - sizeof "...");
    for (size_t k = 0; k < length; k++)
        shown.text[k] = (char)(token[k] >= ' ' && token[k] <= '~' ? token[k] : '?');
    if (token[length])
        memcpy(shown.text + length, "...", sizeof "...");
    return shown;
}

lpmap_status scan_locate(const scanner *text, lpmap_status status) {
    if (status != LPMAP_OK)
        error_prefix(text->error, "%s:%zu: ", text->name, text->line);
    return status;
}

static void skip_byte_order_mark(scanner *text) {
    for (const char *byte = "\xEF\xBB\xBF"; *byte && peek(text) == (unsigned char)*byte; byte++)
        text->position++;
}

static void set_kind(scanner *text, const char *bytes, byte_kind kind) {
    for (; bytes && *bytes; bytes++)
        text->kinds[(unsigned char)*bytes] = kind;
}

lpmap_status scan_stream(const char *name, byte_reader *read, void *reader_context,
                         token_syntax syntax, text_parser *parse, void *context,
                         lpmap_error *error) {
    scanner *text = allocate(1, sizeof *text);
    if (text)
        text->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!text || !text->c_locale) {
        free(text);
        return FAIL_MEMORY(error);
    }
    text->name = name;
    text->error = error;
    text->read = read;
    text->context = reader_context;
    text->line = text->next_line = 1;
    set_kind(text, " \t\n\r\v\f", BYTE_SEPARATOR);
    set_kind(text, syntax.comment ? syntax.comment : "#", BYTE_COMMENT);
    set_kind(text, syntax.plain_quotes, BYTE_PLAIN_QUOTE);
    set_kind(text, syntax.separators, BYTE_SEPARATOR);
    set_kind(text, syntax.symbols, BYTE_SYMBOL);
    set_kind(text, syntax.quotes ? "\"" : NULL, BYTE_QUOTE);
    set_kind(text, syntax.slashes ? "/" : NULL, BYTE_SLASH);
    text->comment_line = syntax.comment_line;
    skip_byte_order_mark(text);
    const lpmap_status status = parse(text, context);
    freelocale(text->c_locale);
    free(text);
    return status;
}

lpmap_status scan_file(const char *path, token_syntax syntax, text_parser *parse, void *context,
                       lpmap_error *error) {
    source *input;
    TRY(source_open(path, NULL, &input, error));
    const lpmap_status status =
        scan_stream(input_name(path), source_read, input, syntax, parse, context, error);
    source_close(input);
    return status;
}
