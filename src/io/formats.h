/* The readers and writers behind <lpmap/io.h>, one file a format. */
#ifndef IO_FORMATS_H
#define IO_FORMATS_H

#include <lpmap/io.h>

#include "io/scanner.h"

#include <stdio.h>

/* What a reader fills. The notes' `values` and `whole_units` are set before it starts. */
typedef struct reading {
    lpmap_builder *builder;
    lpmap_read_notes *notes;
} reading;

/* Text parsers whose context is a `reading`. */
lpmap_status parse_uai(scanner *text, void *context);
lpmap_status parse_wcsp(scanner *text, void *context);
lpmap_status parse_cfn(scanner *text, void *context); /* needs `cfn_syntax` */
lpmap_status parse_fg(scanner *text, void *context);
lpmap_status parse_evidence(scanner *text, void *context);

extern const token_syntax cfn_syntax;

lpmap_status read_opengm(const char *path, reading *into, lpmap_error *error);

typedef struct uai_layout {
    const lpmap_model *model;
    lpmap_values values; /* not LPMAP_VALUES_AUTO */
    bool for_solver;     /* leaves out the constant, and forbids every entry with a dead label */
} uai_layout;

/* A file writer whose context is a `uai_layout`. */
lpmap_status write_uai(FILE *file, void *context, lpmap_error *error);

/* Whether the name has the suffix of a format that lpmap_read_model reads. */
bool is_model_name(const char *path);

#endif
