/* The readers and writers behind <lpmap/io.h>, one file a format. */
#ifndef IO_FORMATS_H
#define IO_FORMATS_H

#include <lpmap/io.h>

#include "io/scanner.h"

#include <stdio.h>
#include <string.h>

/* What a reader fills. The notes' `values` and `whole_units` are set before it starts. */
typedef struct reading {
    lpmap_builder *builder;
    lpmap_read_notes *notes;
    bool values_are_given; /* by the user, and not by the file's name */
    lpmap_dialect dialect;
    bool needs_doubles; /* set by a reader that has failed for the sake of whole units alone */
    bool is_recognised; /* set by one that has seen its format's sure sign */
} reading;

/* Text parsers whose context is a `reading`. */
lpmap_status parse_uai(scanner *text, void *context);
lpmap_status parse_wcsp(scanner *text, void *context);
lpmap_status parse_cfn(scanner *text, void *context); /* needs `cfn_syntax` */
lpmap_status parse_fg(scanner *text, void *context);
lpmap_status parse_wcnf(scanner *text, void *context);
lpmap_status parse_qpbo(scanner *text, void *context);
lpmap_status parse_maxcut(scanner *text, void *context);
lpmap_status parse_bif(scanner *text, void *context); /* needs `bif_syntax` */
lpmap_status parse_dd(scanner *text, void *context);
lpmap_status parse_ad3(scanner *text, void *context);

lpmap_status read_evidence(const char *path, const reading *into, lpmap_error *error);

extern const token_syntax cfn_syntax, bif_syntax;

/* toulbar2 1.1 cannot read "inf", so a .cfn file also forbids with this many units of its last
 * decimal, provided that its bound is no greater. */
#define CFN_FORBIDDEN_UNITS INT64_C(100000000000000000)

/* lpmap's own names in a .cfn file for functions that had none are "_0", "_1" and so on. */
static inline bool is_made_up(const char *name) {
    return name[0] == '_' && !name[1 + strspn(name + 1, "0123456789")];
}

lpmap_status read_opengm(const char *path, reading *into, lpmap_error *error);

/* Ends the name of the file of costs that a command gets, which may have no comment. */
#define COSTS_SUFFIX ".lpmap-costs.uai"

/* The last line of a file in the UAI layout whose name would mislead. It comes after the tables,
 * where other programs do not look. */
const char *remark_on_values(lpmap_values values);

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
    lpmap_values values_by_name; /* what a reader would take the UAI layout's entries for */
    bool keeps_tables;           /* no cost may move between tables, or into the constant */
} writing;

/* File writers whose context is a `writing`. */
lpmap_status write_uai_file(FILE *file, void *context, lpmap_error *error);
lpmap_status write_wcsp(FILE *file, void *context, lpmap_error *error);
lpmap_status write_cfn(FILE *file, void *context, lpmap_error *error);

#endif
