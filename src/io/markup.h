/* Users' text, written so that it stays text whatever bytes it holds. */
#ifndef LPMAP_IO_MARKUP_H
#define LPMAP_IO_MARKUP_H

#include <stdio.h>

/* For XML and HTML, in an element or between double quotes. */
void write_xml_text(FILE *file, const char *text);

/* For pdflatex without any package. A character that its fonts lack becomes [U+03B1]. */
void write_latex_text(FILE *file, const char *text);

/* One cell. A leading apostrophe keeps a spreadsheet from taking it for a formula. */
void write_csv_text(FILE *file, const char *text);

#endif
