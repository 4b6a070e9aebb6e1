/* Evidence and labelings as people type them: "smoke=yes", in any order. A name may hold almost any
 * character, so this reads the text by the model's names, and not by tokens. */
#ifndef LPMAP_IO_ASSIGNMENTS_H
#define LPMAP_IO_ASSIGNMENTS_H

#include "io/scanner.h"
#include "model/model.h"

/* A small file, held whole so that it can be read in two ways. */
typedef struct held_text {
    const char *name;
    char *bytes; /* with a NUL after them */
    size_t size, position;
} held_text;

/* Free the bytes in any case. */
lpmap_status hold_text(const char *path, held_text *text, lpmap_error *error);
lpmap_status scan_held(held_text *text, token_syntax syntax, text_parser *parse, void *context,
                       lpmap_error *error);

/* Whether its first word, comments aside, is followed by '='. */
bool starts_with_assignment(const held_text *text);

static inline lpmap_term_name shown_variable(const lpmap_model *model, size_t variable) {
    return name_scope(model, "variable", (lpmap_scope){1, &variable});
}

/* Sets the labels of the model's own variables, to LPMAP_NONE where the text has none. */
lpmap_status read_assignments(const held_text *text, const lpmap_model *model, size_t *labels,
                              lpmap_error *error);

#endif
