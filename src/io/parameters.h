/* The parameters of a global function, whichever of toulbar2's two formats they are in. */
#ifndef LPMAP_IO_PARAMETERS_H
#define LPMAP_IO_PARAMETERS_H

#include "io/reading.h"

/* Where the parameters come from. In a .wcsp file a list starts with its length. In a .cfn file it
 * has brackets, and any parameter may have a tag. */
typedef struct parameter_source {
    scanner *text;
    lpmap_builder *builder;
    void *reader;
    lpmap_status (*advance)(void *reader);
    lpmap_status (*token_cost)(void *reader, double *cost);
    lpmap_status (*token_variable)(void *reader, size_t *variable);
    bool has_brackets;
    double unit; /* what the file's cost of 1 is in the model */
} parameter_source;

typedef struct parameters {
    const parameter_source *from;
    scanner *text;
    bool has_token; /* the current one has been looked at, and not yet taken */
} parameters;

/* Each takes one parameter. The tag also names it in a message. */
lpmap_status take_integer(parameters *in, const char *tag, int64_t *value);
lpmap_status take_cost(parameters *in, const char *tag, double *cost);
lpmap_status take_word(parameters *in, const char *tag, const char *const *words, int *choice);
lpmap_status take_variable(parameters *in, size_t *variable);

/* Around a known number of parameters. The tag may be NULL. */
lpmap_status open_tuple(parameters *in, const char *tag);
lpmap_status close_tuple(parameters *in);

typedef struct parameter_list {
    int64_t left;
    lpmap_status status; /* once it no longer goes on */
} parameter_list;

lpmap_status open_list(parameters *in, const char *tag, parameter_list *list);
bool list_goes_on(parameters *in, parameter_list *list);

static inline bool opens(const scanner *text) {
    return !text->quoted && (text->token[0] == '{' || text->token[0] == '[');
}

static inline bool closes(const scanner *text) {
    return !text->quoted && (text->token[0] == '}' || text->token[0] == ']');
}

static inline lpmap_status require(scanner *text, bool found, const char *what) {
    return found ? LPMAP_OK
                 : SCAN_FAIL(text, LPMAP_ERROR_INPUT, "expected %s, not '%s'", what,
                             token_shown(text).text);
}

#endif
