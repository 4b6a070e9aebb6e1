/* Splits text into tokens, and knows their lines. It takes any line end, a byte-order mark and
 * comments from '#', and reads numbers the same way in every locale. */
#ifndef IO_SCANNER_H
#define IO_SCANNER_H

#include "base/error.h"
#include "base/streams.h"

#include <locale.h>
#include <strings.h>

enum { SCANNER_MAX_TOKEN = 1023 };

/* Characters with a meaning of their own. Each list may be NULL. */
typedef struct token_syntax {
    const char *separators;   /* count as white space */
    const char *symbols;      /* are each a token, with or without space around */
    bool quotes;              /* a JSON string is one token */
    const char *plain_quotes; /* each encloses a token, in which a backslash protects a character */
    const char *comment;      /* starts one, in place of '#' */
    char comment_line;        /* a line that starts with this lower-case letter is a comment */
    bool slashes;             /* comments as in C++ */
} token_syntax;

typedef enum byte_kind {
    BYTE_PLAIN,
    BYTE_SEPARATOR,
    BYTE_SYMBOL,
    BYTE_COMMENT,
    BYTE_QUOTE,
    BYTE_PLAIN_QUOTE,
    BYTE_SLASH
} byte_kind;

typedef struct scanner {
    char token[SCANNER_MAX_TOKEN + 1]; /* empty at the end */
    size_t line;                       /* of the token; at the end, of the last one */
    bool quoted;                       /* the token stood in quotes, which only "" keeps */
    size_t bytes_read;                 /* a buffer ahead of the token at most */
    char comment[512];                 /* the start of the last one */
    const char *name;
    lpmap_error *error;
    locale_t c_locale;

    byte_reader *read;
    void *context;
    lpmap_status read_status;
    size_t next_line;
    bool after_return, line_has_token;
    char comment_line;
    byte_kind kinds[256];
    size_t position, size;
    char buffer[1 << 16];
} scanner;

/* Parses the whole text with the scanner that it is given. */
typedef lpmap_status text_parser(scanner *text, void *context);

/* Failures go to `error`. */
lpmap_status scan_stream(const char *name, byte_reader *read, void *reader_context,
                         token_syntax syntax, text_parser *parse, void *context,
                         lpmap_error *error);

/* The same for a file, which may be compressed, or "-". */
lpmap_status scan_file(const char *path, token_syntax syntax, text_parser *parse, void *context,
                       lpmap_error *error);

lpmap_status scan_next(scanner *text);

/* For a name that holds a separator or a '#': the byte that ended the token (or EOF), and a call
 * that adds this byte and the plain ones after it to the token. */
int scan_byte_after_token(scanner *text);
lpmap_status scan_extend_token(scanner *text);

/* Skips what is left of a word that the current token cut short at a '#'. */
void scan_rest_of_word(scanner *text);

/* Whether this separator follows the current token, blanks aside. */
bool scan_comes_next(scanner *text, char separator);

/* Drops bytes up to the next `last` and that one too, or with '\n' up to the end of the line. */
void scan_past(scanner *text, char last);

/* Whether the current line has no further token. */
bool scan_at_line_end(scanner *text);

/* The line up to its end or comment, trimmed, cut to fit, and with no control character. */
lpmap_status scan_rest_of_line(scanner *text, char *words, size_t size);

/* These read the next token. `what` names it for a message: "a label count". */
lpmap_status scan_expect(scanner *text, const char *what);
lpmap_status scan_size(scanner *text, const char *what, size_t *value);

/* These interpret the current token. A number may be infinite or NaN if it is spelled so; one too
 * large for a double is refused. */
lpmap_status token_size(scanner *text, const char *what, size_t *value);
lpmap_status token_number(scanner *text, const char *what, double *value);

/* Proofs ask this for millions of tokens, and the first letter mostly settles it. */
static inline bool token_is(const scanner *text, const char *lower_case_word) {
    return (text->token[0] | 0x20) == (lower_case_word[0] | 0x20) &&
           strcasecmp_l(text->token, lower_case_word, text->c_locale) == 0;
}

/* The current token as a message can show it: shortened, and with no control character. */
typedef struct shown_token {
    char text[48];
} shown_token;
shown_token token_shown(const scanner *text);
shown_token text_shown(const char *token);

/* Puts the file and line before the message of a call that failed, and passes on its status. */
lpmap_status scan_locate(const scanner *text, lpmap_status status);

#define SCAN_FAIL(text, status, ...)                                                               \
    (scan_locate((text), FAIL((text)->error, (status), __VA_ARGS__)), (status))

#endif
