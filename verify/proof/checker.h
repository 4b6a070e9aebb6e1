/* The checker. check.c reads records and tests their conditions, check_state.c, _groups.c and
 * _dominance.c apply the rules, and check_leaves.c and _verdict.c compare the bounds. None uses a
 * solver, a kernel or GLPK. */
#ifndef PROOF_CHECKER_H
#define PROOF_CHECKER_H

#include "io/scanner.h"
#include "verify/proof/check_dominance.h"
#include "verify/proof/check_groups.h"

#include <math.h>

/* What is known before a certificate is accepted. */
#define NO_VERDICT                                                                                 \
    ((lpmap_proof_verdict){LPMAP_PROOF_REJECTED, -INFINITY, INFINITY, .gap = INFINITY})

typedef enum check_rule {
    RULE_MOVE,
    RULE_DROP,
    RULE_BRANCH,
    RULE_LEAF,
    RULE_PREFER,
    RULE_GROUP,
    RULE_PROVE,
    RULE_REUSE
} check_rule;

/* The labelings that a certificate gives. */
typedef struct listing {
    size_t wanted;     /* K in a proof of the K best, and otherwise 0 */
    size_t *labelings; /* end to end */
    size_t count, capacity;
    hash_index by_labels;
    word *closing_bounds; /* for each, from the first leaf on */
    size_t *at_leaf;      /* scratch */
} listing;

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
    int version;
    check_state state; /* zeroed until the first node */
    check_groups groups;
    listing listed;
    char mismatch[LPMAP_MESSAGE_SIZE];
    bool has_unit, is_complete;
    bool is_located; /* the failure names its file and line */
    int unit;
    word lower[EXACT_MAX_WIDTH];     /* the least bound of a leaf so far, listed ones aside */
    check_scope source, target, set; /* of the last move */
    size_t variable;                 /* of the last branch */
    preference *preferences;         /* of the last record that had any */
    size_t preference_count, preference_capacity;
    size_t *members; /* of the last group */
    size_t member_count, member_capacity;
    size_t group;         /* that was last proved or reused */
    bool uses_min, keeps; /* the last move, and the last `prove` */
};

/* lpmap_check_certificate, for a checker whose first group of fields is set and the rest zeroed. */
lpmap_status check_with_bound(checker *proof, lpmap_error *error);

/* The same, about the sum of the costs alone. */
lpmap_status check_costs(checker *proof, lpmap_error *error);

/* Rejects a record that is not of the header either. */
lpmap_status read_header_record(checker *proof);

typedef struct model_digest {
    char text[17];
} model_digest;

model_digest digest_of(const lpmap_model *model);

/* Takes in the labeling that has been read into the place after the last. */
lpmap_status list_labeling(checker *proof);
const size_t *listed_labeling(const checker *proof, size_t rank);
void listing_free(listing *listed);

lpmap_status take_leaf(checker *proof);
lpmap_status finish_leaves(checker *proof);

/* Whether the bound leaves no room under that labeling's energy, or under any if it is missing. */
bool closes(const checker *proof, const word *bound, size_t rank);

/* LPMAP_NONE if there is none. The proof must be over, and have a labeling. */
size_t decided_label(const checker *proof, size_t variable);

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
