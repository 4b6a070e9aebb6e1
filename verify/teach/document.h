/* A short document with tables, in LaTeX or HTML. Its text is lpmap's own, in UTF-8, where "θ^φ",
 * and "_" before a word, are set as a superscript and a subscript. */
#ifndef LPMAP_VERIFY_TEACH_DOCUMENT_H
#define LPMAP_VERIFY_TEACH_DOCUMENT_H

#include "base/error.h"
#include "model/model.h"

#include <stdio.h>

typedef struct document {
    FILE *file;
    bool is_latex;
} document;

typedef struct fraction {
    char text[24];
} fraction;

/* Such as "3", "−1/2" or "∞". */
fraction as_fraction(double number);

void begin_document(const document *self, const char *title);
void end_document(const document *self);
void write_section(const document *self, const char *title);
void write_paragraph(const document *self, const char *format, ...) PRINTF_LIKE(2);

/* Tables stand side by side between these two, and go on in a new row if need be. */
void begin_tables(const document *self);
void end_tables(const document *self);

/* The last variable runs across. With `marks_least`, the least entries are underlined. */
void write_cost_table(const document *self, const char *title, const lpmap_model *model,
                      lpmap_scope over, const double *entries, bool marks_least);

#endif
