/* The readers and writers behind <lpmap/io.h>, one file a format. */
#ifndef IO_FORMATS_H
#define IO_FORMATS_H

#include <lpmap/io.h>

#include "io/scanner.h"

#include <stdio.h>

/* What a reader fills. `notes->values` is set before it starts. */
typedef struct reading {
    lpmap_builder *builder;
    lpmap_read_notes *notes;
} reading;

/* Text parsers whose context is a `reading`. */
lpmap_status parse_uai(scanner *text, void *context);
lpmap_status parse_evidence(scanner *text, void *context);

/* `values` is not LPMAP_VALUES_AUTO. */
lpmap_status write_uai(FILE *file, const lpmap_model *model, lpmap_values values,
                       lpmap_error *error);

#endif
