/* Model files. A path of "-" is standard input or standard output. */
#ifndef LPMAP_IO_H
#define LPMAP_IO_H

#include <lpmap/model.h>

LPMAP_BEGIN_DECLS

/* Whole numbers under this, 2^53, are exact in a double. */
#define LPMAP_MAX_WHOLE 9007199254740992.0

typedef enum lpmap_format {
    LPMAP_FORMAT_AUTO, /* by the suffix; a file with none that is known is read as UAI */
    LPMAP_FORMAT_UAI,
    LPMAP_FORMAT_LG, /* the UAI layout, with logs */
    LPMAP_FORMAT_WCSP,
    LPMAP_FORMAT_CFN,
    LPMAP_FORMAT_FG, /* this one and the rest are read only */
    LPMAP_FORMAT_HDF5,
    LPMAP_FORMAT_WCNF, /* and .cnf */
    LPMAP_FORMAT_QPBO,
    LPMAP_FORMAT_MAXCUT,
    LPMAP_FORMAT_BIF,
    LPMAP_FORMAT_DD,
    LPMAP_FORMAT_AD3
} lpmap_format;

/* The order of a UAI file's tables. */
typedef enum lpmap_dialect {
    LPMAP_DIALECT_AUTO, /* the standard's, but a file with the signs of another order is refused */
    LPMAP_DIALECT_UAI,
    LPMAP_DIALECT_AGRUM,
    LPMAP_DIALECT_PGMPY
} lpmap_dialect;

/* What the entries of a UAI or OpenGM file are. The layout does not say. */
typedef enum lpmap_values {
    LPMAP_VALUES_AUTO, /* logs for the suffix .LG, else probabilities */
    LPMAP_VALUES_PROB, /* cost = -ln v */
    LPMAP_VALUES_LOG,  /* cost = -v */
    LPMAP_VALUES_COST  /* cost = v */
} lpmap_values;

/* Zero is the default for every field. */
typedef struct lpmap_read_options {
    lpmap_values values;
    const char *evidence; /* the path of an evidence file */
    lpmap_format format;
    /* Makes the costs of a .wcsp or .cfn file exact: each is the file's times 10^decimals, a whole
     * number. One that is not under LPMAP_MAX_WHOLE is refused. If one is not whole, the file is
     * read in doubles after all, and the notes have no `decimals`. */
    bool whole_units;
    lpmap_dialect dialect;
} lpmap_read_options;

typedef struct lpmap_read_notes {
    lpmap_values values;              /* the reading that was used */
    size_t observed;                  /* variables fixed by the evidence */
    char warning[LPMAP_MESSAGE_SIZE]; /* empty if there is none */
    lpmap_format format;
    bool negated;              /* the file maximises, so costs and energies are minus its own */
    double upper_bound;        /* as lpmap_upper_bound gives it */
    size_t decimals;           /* the precision that a .cfn file states; else 0 */
    bool whole_units;          /* asked for, and the format has them: the scale is 10^decimals */
    bool zeros_forbid;         /* it has zeros, which were taken for probabilities by default */
    char evidence_beside[256]; /* the name of an evidence file that was not asked for, or empty */
} lpmap_read_notes;

/* Reads a model, plain or compressed with gzip, xz or bzip2. `options` and `notes` may be NULL. */
lpmap_status lpmap_read_model(const char *path, const lpmap_read_options *options,
                              lpmap_model **model, lpmap_read_notes *notes, lpmap_error *error);

/* The format that a file's name says, or LPMAP_FORMAT_AUTO. */
lpmap_format lpmap_format_of_name(const char *path);

/* Every file that lpmap writes is replaced as a whole or not at all. A device, a pipe or a
 * redirected standard output is written to. A file without write permission is refused. This call
 * makes that refusal, and one for a missing folder, before any work. */
lpmap_status lpmap_check_output(const char *path, lpmap_error *error);

typedef struct lpmap_path {
    char text[4200];
} lpmap_path;

/* Where work that was stopped early goes: the path itself, unless it holds a file that is not
 * empty. Then a free name beside it, such as "proof.partial.cert". */
lpmap_path lpmap_path_for_unfinished(const char *path);

#define LPMAP_MAX_DECIMALS 14

/* Zero is the default for every field. The flags each allow a change that is otherwise refused. */
typedef struct lpmap_write_options {
    lpmap_format format; /* AUTO goes by the suffix, and gives logs on standard output */
    lpmap_values values; /* for the UAI layout */
    bool round;          /* .wcsp and .cfn: costs are rounded to `decimals` */
    size_t decimals;     /* a .wcsp file gets its costs times 10^decimals */
    bool shift;          /* .wcsp and probabilities: all energies may change by one constant */
    bool underflow;      /* a probability too small for a double becomes 0 */
    bool blur;           /* costs that the format cannot tell apart may merge */
    /* The UAI layout has no upper bound. Leaving out one that some labeling might reach needs this
     * flag, or a `solution`: a labeling under the bound, which shows that the optimum stays. */
    bool drop_bound;
    const size_t *solution;
} lpmap_write_options;

typedef struct lpmap_write_notes {
    double scale, offset;                     /* the file's energy is scale * energy + offset */
    bool rounded;                             /* `round` changed a cost */
    bool blurred, underflowed, bound_dropped; /* what the other flags allowed has happened */
    size_t names_lost;                        /* of variables and labels */
} lpmap_write_notes;

/* Writes a model, compressed if the name ends in .gz, .xz or .bz2. Logs and costs in the UAI
 * layout read back bit for bit, and the rest to a few roundings. A failed write leaves the old
 * file whole. `options` and `notes` may be NULL. */
lpmap_status lpmap_write_model_as(const lpmap_model *model, const char *path,
                                  const lpmap_write_options *options, lpmap_write_notes *notes,
                                  lpmap_error *error);

/* The same, with `values` as the only option. */
lpmap_status lpmap_write_model(const lpmap_model *model, const char *path, lpmap_values values,
                               lpmap_error *error);

/* Reads a labeling of the model, from a UAI result (.MPE) or from the labels alone (.sol), each a
 * number, a name or "variable=label", the last in any order. It completes the labeling. Of several
 * solutions it keeps the last; `solutions` (may be NULL) gets how many there were. After a failure
 * `labeling` holds nothing of use. */
lpmap_status lpmap_read_labeling(const lpmap_model *model, const char *path, size_t *labeling,
                                 size_t *solutions, lpmap_error *error);

/* Writes a UAI result if the name ends in .MPE, and otherwise the labels alone, without those of
 * added variables. A failed write
 * leaves the old file whole. */
lpmap_status lpmap_write_labeling(const lpmap_model *model, const size_t *labeling,
                                  const char *path, lpmap_error *error);

/* Reads two vertex numbers a line, perhaps after a header. The greatest number is the last vertex.
 * A list without a vertex 0 counts from 1, and is renumbered from 0; `first_vertex` (may be NULL)
 * says which. */
lpmap_status lpmap_read_edge_list(const char *path, lpmap_graph *graph, size_t *first_vertex,
                                  lpmap_error *error);
void lpmap_graph_free(lpmap_graph *graph);

LPMAP_END_DECLS

#endif
