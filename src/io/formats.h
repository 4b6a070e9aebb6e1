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

/* toulbar2 1.1 cannot read "inf", so a .cfn file also forbids with this many units of its last
 * decimal, provided that its bound is no greater. */
#define CFN_FORBIDDEN_UNITS INT64_C(100000000000000000)

lpmap_status read_opengm(const char *path, reading *into, lpmap_error *error);

typedef struct uai_layout {
    const lpmap_model *model;
    lpmap_values values; /* not LPMAP_VALUES_AUTO */
    bool for_solver;     /* leaves out the constant, and forbids every entry with a dead label */
} uai_layout;

/* A file writer whose context is a `uai_layout`. */
lpmap_status write_uai(FILE *file, void *context, lpmap_error *error);

typedef struct writing {
    const lpmap_model *model;
    const char *name;            /* for messages */
    lpmap_write_options options; /* with no AUTO left */
    lpmap_write_notes *notes;    /* at first: no change to energies, and every name lost */
} writing;

/* File writers whose context is a `writing`. */
lpmap_status write_uai_file(FILE *file, void *context, lpmap_error *error);
lpmap_status write_wcsp(FILE *file, void *context, lpmap_error *error);
lpmap_status write_cfn(FILE *file, void *context, lpmap_error *error);

/* Whether the name has the suffix of a format that lpmap_read_model reads. */
bool is_model_name(const char *path);

#endif
