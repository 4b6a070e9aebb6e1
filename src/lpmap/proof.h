/* Checks certificates in exact arithmetic. docs/certificates.md defines their format. */
#ifndef LPMAP_PROOF_H
#define LPMAP_PROOF_H

#include <lpmap/model.h>

LPMAP_BEGIN_DECLS

/* What a certificate may ask of the checker. */
#define LPMAP_PROOF_MAX_ARITY ((size_t)64)
#define LPMAP_PROOF_MAX_ENTRIES ((size_t)1 << 28) /* of one term, over the labels left */
#define LPMAP_PROOF_MAX_BYTES ((uint64_t)1 << 32) /* of all terms and kept bounds */
#define LPMAP_PROOF_MAX_BEST ((size_t)10000)      /* labelings that it lists */
#define LPMAP_PROOF_MAX_EXPONENT 1200             /* of the unit, in magnitude */

typedef enum lpmap_proof_status {
    LPMAP_PROOF_REJECTED,
    LPMAP_PROOF_BOUNDED,
    LPMAP_PROOF_OPTIMAL,
    LPMAP_PROOF_INFEASIBLE
} lpmap_proof_status;

/* "rejected", "bounded", "optimal" or "infeasible". */
const char *lpmap_proof_status_name(lpmap_proof_status status);

/* What a certificate proves. A rejected one proves the bounds -INFINITY and INFINITY. */
typedef struct lpmap_proof_verdict {
    lpmap_proof_status status;
    double lower, upper; /* on the least energy, rounded outwards */
    double gap;          /* rounded up; 0 if optimal or infeasible */
    /* The same three without rounding, as "-7/4", "3" or "inf". NULL if rejected. */
    char *exact_lower, *exact_upper, *exact_gap;
    size_t *labeling; /* whose energy is the upper bound; NULL if there is none */
    size_t moves, branches;
    size_t line;                     /* at which it was rejected; else 0 */
    char reason[LPMAP_MESSAGE_SIZE]; /* for that, with the file and line */

    /* Of a proof of the K best: the labelings, end to end and least first, and their energies,
     * rounded up. It is optimal if no other labeling is better than the last. */
    bool lists_best;
    size_t best_count;
    size_t *best_labelings;
    double *best_energies;

    /* If it is bounded: for each variable a label, or LPMAP_NONE. Some optimum has them all. */
    size_t *decided;

    /* Empty unless the certificate says that it was made for other costs. The rest holds even so.
     */
    char mismatch[LPMAP_MESSAGE_SIZE];
} lpmap_proof_verdict;

/* Checks a certificate, which may be compressed or "-", in one pass. The model's costs are taken
 * as exact, and the results are divided by 10^decimals: pass lpmap_read_notes.decimals for a model
 * in whole units, and otherwise 0. A rejection is a verdict. The call fails only if the file cannot
 * be read or is past a limit, and then there is nothing to free. */
lpmap_status lpmap_check_certificate(const lpmap_model *model, size_t decimals, const char *path,
                                     lpmap_proof_verdict *verdict, lpmap_error *error);

#define LPMAP_VIPR_MAX_COLUMNS ((size_t)20000000) /* entries of all the model's terms */
#define LPMAP_VIPR_MAX_ENTRIES ((size_t)1 << 27)  /* those, times the proof's leaves */

/* The same, and unless the certificate is rejected, writes to `path` a proof of the same verdict
 * for viprchk. LPMAP_ERROR_UNSUITED if a move uses a term that the model lacks, or is on more than
 * one variable, or if the proof has a group, a preference or several labelings. Each leaf takes
 * time and space in proportion to the model. A failed write leaves the old file whole. */
lpmap_status lpmap_write_vipr(const lpmap_model *model, size_t decimals, const char *certificate,
                              const char *path, lpmap_proof_verdict *verdict, lpmap_error *error);

#define LPMAP_VERIFIED_MAX_ENTRIES ((size_t)1 << 26) /* of all the model's terms */

/* Writes the model with no rounding, for lpmap-verified-check. A failed write leaves the old file
 * whole. */
lpmap_status lpmap_write_exact_model(const lpmap_model *model, size_t decimals, const char *path,
                                     lpmap_error *error);

/* Zero is the default for every field. */
typedef struct lpmap_verified_options {
    const char *program;   /* a path, or a name on PATH; by default lpmap-verified-check */
    const char *wcsp_path; /* a regular .wcsp file that holds the whole model, to save converting */
    size_t decimals;       /* as for lpmap_check_certificate */
} lpmap_verified_options;

typedef struct lpmap_agreement {
    bool agrees;        /* in status, exact bounds and labelings */
    bool was_converted; /* the program read the model's exact form, not `wcsp_path` */
} lpmap_agreement;

/* lpmap_check_certificate, and then the checker that is proved correct. If they disagree, the
 * verdict is a rejection that says how. The call fails if either gives no verdict. */
lpmap_status lpmap_check_verified(const lpmap_model *model, const lpmap_verified_options *options,
                                  const char *path, lpmap_proof_verdict *verdict,
                                  lpmap_agreement *agreement, lpmap_error *error);

void lpmap_proof_verdict_free(lpmap_proof_verdict *verdict);

LPMAP_END_DECLS

#endif
