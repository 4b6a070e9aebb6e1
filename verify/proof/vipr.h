/* Translates a certificate for viprchk, which checks proofs about integer programs.
 *
 * The program has a column mu for each entry of each term, the constant being the last term. Its
 * rows are, in order: mu >= 0 for each column, or mu = 0 if it is forbidden; each term's mu adding
 * up to 1; and for each place in phi, a factor's mu for a label adding up to the variable's. */
#ifndef PROOF_VIPR_H
#define PROOF_VIPR_H

#include "verify/proof/checker.h"

/* That the objective is at least `bound`, or if `is_absurd` that 0 >= 1. */
typedef struct vipr_claim {
    size_t row;
    bool is_absurd;
    mpz_t bound;
} vipr_claim;

/* A branch assumes that the mu of some labels add up to at most 0, and then to at least 1. */
typedef struct vipr_branch {
    size_t variable;
    size_t first_flag; /* in `is_assumed`, which has one for each of its labels */
    bool in_second;
    size_t rows[2];      /* of the two assumptions */
    vipr_claim first;    /* what the first node proved */
    size_t change_count; /* before it */
    mpz_t multiplier;
} vipr_branch;

/* Costs, bounds and multipliers are integers of the checker's format. */
typedef struct translation {
    const lpmap_model *model;
    const checker *proof;
    FILE *file;           /* that is being written */
    size_t row_count;     /* so far */
    size_t *first_column; /* per term and one more */
    pool memory;

    mpz_t *phi; /* what the node has moved from factors to variables */
    struct phi_change *changes;
    size_t change_count, change_capacity;
    vipr_branch *branches; /* around the node */
    size_t depth, branch_capacity;
    bool *is_assumed;
    size_t flag_count, flag_capacity;
    vipr_claim claim; /* of the last node that was completed */

    /* For a leaf. */
    mpz_t *multipliers;           /* by row of the program */
    bool *is_dead, *is_supported; /* by label */
    bool *is_pending;             /* by factor */
    struct label_death *deaths;
    size_t death_count;
} translation;

/* A label's mu is 0 for one of three reasons. With neither field set, it is forbidden. */
typedef struct label_death {
    size_t variable, label;
    vipr_branch *branch;    /* that removed it */
    const lpmap_link *link; /* to a factor that has no entry left for it */
} label_death;

static inline size_t vipr_terms(const translation *job) {
    return term_count(job->model) + 1;
}

static inline size_t vipr_columns(const translation *job) {
    return job->first_column[vipr_terms(job)];
}

static inline size_t vipr_term_size(const translation *job, size_t term) {
    return job->first_column[term + 1] - job->first_column[term];
}

static inline double vipr_cost(const translation *job, size_t term, size_t entry) {
    return term < term_count(job->model) ? term_cost(job->model, term, entry)
                                         : job->model->constant;
}

static inline size_t normalisation_row(const translation *job, size_t term) {
    return vipr_columns(job) + term;
}

static inline size_t marginalisation_row(const translation *job, size_t place_in_phi) {
    return vipr_columns(job) + vipr_terms(job) + place_in_phi;
}

static inline size_t program_rows(const translation *job) {
    return marginalisation_row(job, job->model->phi_size);
}

/* The entries of a link's factor that have one label: `count` of them, in runs of `run`. */
typedef struct vipr_slice {
    size_t count, run, labels, label;
} vipr_slice;

vipr_slice slice_of(const lpmap_model *model, const lpmap_link *link, size_t label);

static inline size_t slice_entry(const vipr_slice *slice, size_t k) {
    return (k / slice->run * slice->labels + slice->label) * slice->run + k % slice->run;
}

/* Writes a blank, and the integer's value on the scale of the model's file, as a fraction. */
void vipr_write_value(const translation *job, const mpz_t integer);

/* Writes a claim's name and constraint, as the next row. Its reason must follow. */
void vipr_write_claim(translation *job, const char *name, vipr_claim *claim);

/* Everything before the derivations. */
void vipr_write_program(const translation *job, const lpmap_proof_verdict *verdict);

/* Derives the bound of the current node in one step, as `claim`. */
void vipr_write_leaf(translation *job);

/* Goes from what the root proved to the verdict's lower bound. */
void vipr_write_conclusion(translation *job);

/* lpmap_write_vipr for a checker that is set up. The flag (may be NULL) is write_result's. */
lpmap_status check_for_vipr(checker *proof, const char *path, const bool *is_unfinished,
                            lpmap_error *error);

#endif
