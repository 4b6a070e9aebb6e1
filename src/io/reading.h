/* What the readers of text formats share. */
#ifndef IO_READING_H
#define IO_READING_H

#include "io/formats.h"
#include "model/builder.h"

/* Runs `parse` on a text that is not empty, from its first token. Meanwhile the builder makes no
 * more costs than the size of the text warrants. What `parse` leaves over gets a warning. */
lpmap_status read_model_text(scanner *text, reading *into, text_parser *parse);

/* Adds to the warning, with the file and line. */
void warn(const scanner *text, lpmap_read_notes *notes, const char *format, ...) PRINTF_LIKE(3);

/* As token_size and scan_size, with a limit. */
lpmap_status token_count(scanner *text, const char *what, size_t limit, size_t *count);
lpmap_status scan_count(scanner *text, const char *what, size_t limit, size_t *count);

/* A whole number with any sign, up to LPMAP_MAX_SUM in magnitude. */
lpmap_status token_integer(scanner *text, const char *what, int64_t *value);

/* These read the next token of the current line. */
lpmap_status line_token(scanner *text, const char *what);
lpmap_status line_integer(scanner *text, const char *what, int64_t *value);
lpmap_status line_index(scanner *text, const char *what, size_t count, size_t *index);
lpmap_status line_cost(scanner *text, const char *what, double *value);
lpmap_status line_ends(scanner *text);

/* For a format in which anything after the last entry would be another entry. */
lpmap_status expect_file_end(scanner *text, size_t count, const char *entries);

/* Marks the model, whose costs the reader negates. `what` is a static word, such as "cut". */
void note_maximized(const reading *into, const char *what);

/* The current token, a whole cost that may be past a double's digits. */
lpmap_status take_whole_cost(scanner *text, const reading *into, size_t whole, double *cost);

/* The current token as a table's entry: a number, and not NaN. */
lpmap_status token_entry(scanner *text, double *value);

/* The cost of the current token, whose value is given. `advice` ends a refusal's message. */
lpmap_status cost_of_probability(scanner *text, double probability, const char *advice,
                                 double *cost);

/* Refuses the current token as a cost in whole units. */
lpmap_status refuse_whole_units(scanner *text);

/* The variables of a factor as the file orders them, and its table's shape and size. */
typedef struct read_scope {
    size_t arity, size;
    size_t variables[LPMAP_MAX_ARITY], shape[LPMAP_MAX_ARITY];
} read_scope;

/* Fills in the shape and the size. */
lpmap_status check_scope(scanner *text, const lpmap_builder *builder, read_scope *scope);

#endif
