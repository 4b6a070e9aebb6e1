/* The checker. check.c reads records and tests their conditions, check_state.c applies the rules,
 * and check_verdict.c compares the bounds. None of them uses a solver, a kernel or GLPK. */
#ifndef PROOF_CHECK_H
#define PROOF_CHECK_H

#include "io/scanner.h"
#include "verify/proof/check_state.h"

#include <math.h>

/* What is known before a certificate is accepted. */
#define NO_VERDICT                                                                                 \
    ((lpmap_proof_verdict){LPMAP_PROOF_REJECTED, -INFINITY, INFINITY, .gap = INFINITY})

typedef enum check_rule { RULE_MOVE, RULE_DROP, RULE_BRANCH, RULE_LEAF } check_rule;

typedef struct checker checker;

/* Hears of each record of the proof once it has been checked. Of a leaf it hears before the next
 * node is entered. */
typedef lpmap_status check_listener(void *context, const checker *proof, check_rule rule);

struct checker {
    const lpmap_model *model;
    size_t decimals;
    check_listener *listen; /* may be NULL */
    void *listener_context;
    lpmap_proof_verdict *verdict;
    struct {
        const char *name;  /* the path, if there is no reader */
        byte_reader *read; /* may be NULL */
        void *context;
    } certificate;

    scanner *text;
    check_state state; /* zeroed until the first node */
    bool has_unit, is_complete;
    bool is_located; /* the failure names its file and line */
    int unit;
    word lower[EXACT_MAX_WIDTH];     /* the least bound of a leaf so far */
    check_scope source, target, set; /* of the last move */
    size_t variable;                 /* of the last branch */
};

/* lpmap_check_certificate, for a checker whose first group of fields is set and the rest zeroed. */
lpmap_status check_with_bound(checker *proof, lpmap_error *error);

/* The same, about the sum of the costs alone. */
lpmap_status check_costs(checker *proof, lpmap_error *error);

/* Fills in the verdict's status and bounds, after the last leaf. */
lpmap_status reach_verdict(const checker *proof);

/* Turns that verdict, which is about the sum of costs, into one about the model with its upper
 * bound. */
lpmap_status hold_to_upper_bound(const checker *proof, lpmap_error *error);

/* The granularity of the model's costs, as an integer of the format. */
void find_granularity(mpz_t granularity, const lpmap_model *model, exact_format format);

/* Likewise the energy of a labeling that is not forbidden. */
void find_energy(mpz_t energy, const lpmap_model *model, const size_t *labeling,
                 exact_format format);

/* What an integer of the format is on the scale of the model's file. */
void to_file_scale(mpq_t value, const mpz_t integer, const checker *proof);

#endif
