/* Finds an optimal labeling, and a certificate of it that <lpmap/proof.h> checks. */
#ifndef LPMAP_CERTIFY_H
#define LPMAP_CERTIFY_H

#include <lpmap/proof.h>

LPMAP_BEGIN_DECLS

/* Of all the model's terms, shared tables counted each time. */
#define LPMAP_CERTIFY_MAX_ENTRIES ((size_t)1 << 26)

/* A proof for viprchk has all the model's entries in each leaf. The search ends at this many. */
#define LPMAP_CERTIFY_MAX_VIPR_ENTRIES ((size_t)1 << 26)

/* Zero is the default for every field. */
typedef struct lpmap_certify_options {
    const char *path;      /* where to keep the certificate, if anywhere */
    const char *vipr_path; /* where to write it for viprchk too; implies `model_terms_only` */
    /* Neither tightens nor eliminates: costs move only between a factor and one of its variables.
     * Such proofs can take far longer to find. */
    bool model_terms_only;
    size_t decimals;   /* as for lpmap_check_certificate */
    double time_limit; /* in seconds, for the search and the check; 0 for none */
    lpmap_monitor monitor;

    const size_t *labeling; /* to start from; it is kept if it is optimal */
    size_t best;            /* K, for the K best labelings and a proof that there is no other */
    /* A certificate whose labelings and bound are kept. The search goes on above that bound. */
    const char *resume;
    size_t memory_limit; /* in bytes, about, besides a few copies of the model; 0 for 200 MiB */
    const char *source;  /* how the model was read, for the certificate's header; one line */
} lpmap_certify_options;

typedef enum lpmap_certify_stop {
    LPMAP_CERTIFY_FINISHED,
    LPMAP_CERTIFY_TIME,
    LPMAP_CERTIFY_INTERRUPTED, /* by the monitor */
    LPMAP_CERTIFY_SIZE,        /* every way to go on would make too large a proof */
    LPMAP_CERTIFY_MEMORY       /* the system had no more memory, thread or temporary space */
} lpmap_certify_stop;

typedef struct lpmap_certify_result {
    lpmap_proof_verdict verdict; /* the checker's, on the text that was written */
    lpmap_certify_stop stop;
    /* A proof that leaves a gap replaces only one that leaves no less. Else it goes to
     * lpmap_path_for_unfinished(path), as the proof for viprchk does after any early stop. */
    bool written_beside;
    size_t bytes; /* of that text */
    double search_seconds, check_seconds;
} lpmap_certify_result;

/* Searches until the proof is complete or a limit is reached, and then checks what it has. Short of
 * a time limit the certificate is the same on every run. A file is replaced only by the whole of a
 * certificate that the checker has accepted. `options` may be NULL. After a success, free the
 * verdict with lpmap_proof_verdict_free. */
lpmap_status lpmap_certify(const lpmap_model *model, const lpmap_certify_options *options,
                           lpmap_certify_result *result, lpmap_error *error);

typedef enum lpmap_uniqueness {
    LPMAP_UNIQUE_UNKNOWN,
    LPMAP_UNIQUE_YES,
    LPMAP_UNIQUE_NO
} lpmap_uniqueness;

/* The least energy with each label of each own variable, end to end, each by a checked proof. One
 * is NaN if time ran out. `optimum` is the model's optimal verdict. Of the options, only
 * `decimals`, the limits and the monitor count, here and in the next. */
lpmap_status lpmap_min_marginals(const lpmap_model *model, const lpmap_proof_verdict *optimum,
                                 const lpmap_certify_options *options, double *energies,
                                 lpmap_uniqueness *unique, lpmap_error *error);

/* Functions, terms and evidence whose forbidden entries together leave no labeling. */
typedef struct lpmap_conflict_set {
    size_t count; /* 0 if none was found, as when only an upper bound makes the model infeasible */
    lpmap_term_name *names; /* to be freed with free() */
    bool is_minimal;        /* without any one of them there is a labeling */
} lpmap_conflict_set;

lpmap_status lpmap_find_conflict_set(const lpmap_model *model, const lpmap_certify_options *options,
                                     lpmap_conflict_set *found, lpmap_error *error);

/* "finished", "time-limit", "interrupted", "size-limit" or "memory-limit". */
const char *lpmap_certify_stop_name(lpmap_certify_stop stop);

LPMAP_END_DECLS

#endif
