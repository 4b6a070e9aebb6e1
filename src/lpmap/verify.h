/* The referee: find the truth about a model once, then judge any number of solvers against it. */
#ifndef LPMAP_VERIFY_H
#define LPMAP_VERIFY_H

#include <lpmap/lp.h>
#include <lpmap/solver.h>

LPMAP_BEGIN_DECLS

/* ---- The truth ---- */

typedef struct lpmap_truth {
    lpmap_summary summary;
    lpmap_lp_solution lp;
    bool map_known;
    double map;             /* INFINITY if no labeling is finite */
    size_t *map_labeling;   /* NULL unless `map` is known and finite */
    const char *map_source; /* "enumeration", "LP", "proof" or "relaxation"; NULL unless known */
    double looseness;       /* MAP - LP, exactly 0 if the LP is tight; NaN unless both are finite */

    /* What is known short of MAP. */
    size_t *best_labeling; /* NULL if no finite one is known */
    char best_source[96];  /* such as "the LP's labeling" */
    bool has_proved_bound;
    double proved_bound; /* on MAP, by a checked proof or a solver's recomputed D */

    /* Set this if you will call lpmap_pool_evidence. No verdict then searches on its own. */
    bool pooled;
} lpmap_truth;

/* Of the best labeling; INFINITY if there is none. */
double lpmap_best_energy(const lpmap_model *model, const lpmap_truth *truth);

/* Whether it is known that no labeling is finite and under the model's upper bound. */
bool lpmap_has_no_solution(const lpmap_model *model, const lpmap_truth *truth);

/* Solves the local LP, and enumerates a small model. An LP that is out of reach is no error: the
 * verdicts are then undecided. `options` may be NULL. */
lpmap_status lpmap_find_truth(const lpmap_model *model, const lpmap_lp_options *options,
                              lpmap_truth *truth, lpmap_error *error);
void lpmap_truth_free(lpmap_truth *truth);

/* ---- The verdict on a solver ---- */

typedef enum lpmap_check {
    LPMAP_CHECK_CLAIMED_BOUND,     /* a claimed bound equals D(phi) */
    LPMAP_CHECK_CLAIMED_ENERGY,    /* a labeling is in range, and has its claimed energy */
    LPMAP_CHECK_WEAK_DUALITY,      /* bound <= LP <= energy */
    LPMAP_CHECK_REPARAMETRIZATION, /* phi is finite, and the costs held are theta^phi */
    LPMAP_CHECK_MONOTONE,          /* the bound never falls */
    LPMAP_CHECK_SLACKNESS,         /* a labeling called optimal has zero slack */
    LPMAP_CHECK_LP_SLACKNESS,      /* the slack under the LP's mu sums to LP - D(phi) */
    LPMAP_CHECK_CONVERGED,         /* a claimed fixed point is arc consistent */
    LPMAP_CHECK_FIXED_POINT,       /* a fixed point is LP-optimal where the theory says so */
    LPMAP_CHECK_OPTIMAL_LABELING,  /* a labeling is optimal where the theory says so */
    LPMAP_CHECK_RUNS,              /* the solver shows something readable, and ends normally */
    LPMAP_CHECK_PRIMAL,            /* mu is in the local polytope, and has its claimed value */
    LPMAP_CHECK_LP_OPTIMAL,        /* a value is as near its relaxation's optimum as is claimed */
    LPMAP_CHECK_PERSISTENCY,       /* some optimal labeling avoids the excluded labels */
    LPMAP_CHECK_REACHES_LP,        /* these three are requirements: see <lpmap/external.h> */
    LPMAP_CHECK_OPTIMAL,
    LPMAP_CHECK_NO_WORSE,
    LPMAP_CHECK_COUNT
} lpmap_check;

/* From the best to the worst. */
typedef enum lpmap_claim_state {
    LPMAP_CLAIM_NOT_MADE,
    LPMAP_CLAIM_CONFIRMED,
    LPMAP_CLAIM_UNDECIDED,
    LPMAP_CLAIM_REFUTED
} lpmap_claim_state;

/* What would decide a claim. */
typedef enum lpmap_need {
    LPMAP_NEEDS_NOTHING,
    LPMAP_NEEDS_DIGITS,      /* it is off, but by no more than the solver's rounding might be */
    LPMAP_NEEDS_PHI,         /* it is about a phi that was not shown */
    LPMAP_NEEDS_ONE_READING, /* the solver's minima range over some dead labels, but not all */
    LPMAP_NEEDS_LP,
    LPMAP_NEEDS_MAP,
    LPMAP_NEEDS_TIME,            /* the solver was stopped */
    LPMAP_NEEDS_NARROWER_PARTS,  /* a part or a cluster is past the limits of <lpmap/model.h> */
    LPMAP_NEEDS_MU,              /* on a term for which none was shown */
    LPMAP_NEEDS_ANOTHER_CLAIM,   /* the judge knows no fixed point of parts */
    LPMAP_NEEDS_ITERATION_COUNT, /* the trace does not mark its iterations */
    LPMAP_NEEDS_SUITED_MODEL     /* the solver declined this one */
} lpmap_need;

/* The worst of a solver's claims of one kind. */
typedef struct lpmap_claim {
    lpmap_claim_state state;
    lpmap_need need; /* if it is undecided */
    size_t step;     /* of the first claim that was not confirmed; 0 if there is none to name */
    char reason[LPMAP_MESSAGE_SIZE];
} lpmap_claim;

/* The first failure of one check. */
typedef struct lpmap_violation {
    lpmap_check check;
    size_t step;  /* counted from 1 */
    size_t term;  /* the place, for lpmap_name_place; or LPMAP_NONE if it is the model as a whole */
    size_t count; /* how often the check failed in all */
    double expected,
        found; /* for "monotone", the bound before and after; for a hang, found is INFINITY */
    bool like_rounding; /* as small as the rounding of a single precision that was not declared */
    char message[LPMAP_MESSAGE_SIZE];
} lpmap_violation;

/* How far a solver got. This is no verdict on its correctness. */
typedef enum lpmap_outcome {
    LPMAP_OUTCOME_OPTIMAL,     /* its labeling has zero slack */
    LPMAP_OUTCOME_LP_OPTIMAL,  /* its bound reached the LP; a gap to its labeling remains */
    LPMAP_OUTCOME_STALLED,     /* at an arc-consistent fixed point under the LP */
    LPMAP_OUTCOME_UNCONVERGED, /* none of these yet */
    LPMAP_OUTCOME_INFEASIBLE   /* it found that no labeling is finite */
} lpmap_outcome;

#define LPMAP_GAP_PLACES 5

/* A gap, as the sum of the slacks that carry it. */
typedef struct lpmap_gap {
    double total, on_nodes, on_factors; /* NaN if the gap could not be split */
    size_t carriers;                    /* terms with more slack than rounding explains */
    size_t terms[LPMAP_GAP_PLACES];     /* the largest carriers first, as many as there are */
    double slacks[LPMAP_GAP_PLACES];
} lpmap_gap;

/* The LP of the links that a solver showed; the local LP if it showed none. */
typedef struct lpmap_own_lp {
    lpmap_lp_solution lp; /* without mu, labeling and phi */
    size_t clusters, parts;
    const lpmap_relaxation *links; /* lasts as long as the verdict */
} lpmap_own_lp;

/* Why a verdict says little, even if it is a pass. */
typedef enum lpmap_caveat {
    LPMAP_CAVEAT_NONE,
    LPMAP_CAVEAT_NO_CLAIM,      /* it shows labelings, perhaps with their energies, and no more */
    LPMAP_CAVEAT_USELESS_BOUND, /* its bound is no higher than D(0), although the LP is */
    LPMAP_CAVEAT_WEAKER_LP, /* it claims the optimum of its own LP, which is under the local one */
    LPMAP_CAVEAT_COUNT
} lpmap_caveat;

typedef struct lpmap_docket lpmap_docket;

typedef struct lpmap_verdict {
    char name[64];
    size_t violation_count; /* 0 if no claim is refuted */
    lpmap_violation *violations;
    /* Why a check had nothing to look at; NULL if it ran or had no occasion. */
    const char *skipped[LPMAP_CHECK_COUNT];
    bool complete; /* no claim is undecided, so the LP was known and the solver not interrupted */

    lpmap_outcome outcome;
    double bound;     /* the recomputed D(phi); without phi the last claim; or a higher `lower` */
    double energy;    /* recomputed; INFINITY without a finite labeling */
    size_t *labeling; /* the best one shown; NULL if there is none */
    double epsilon;   /* as from lpmap_arc_consistency; NaN without phi, or with clusters */
    lpmap_gap labeling_gap; /* energy - D(phi) */
    lpmap_gap lp_gap;       /* LP - D(phi) */
    size_t steps, iterations;
    double seconds;

    /* The work until the bound first came within 1e-6 of the way from D(0) to the LP: in steps, and
     * in vectors of phi set. LPMAP_NONE if it never did, or showed no phi. */
    size_t steps_to_lp, updates_to_lp;
    double shortfall; /* the part of that way that is left at the end; NaN if unknown */

    char error_output[2048]; /* the end of what an outside solver wrote to standard error */

    lpmap_claim claims[LPMAP_CHECK_COUNT]; /* by check */
    lpmap_docket *docket;                  /* lpmap's own, for lpmap_pool_evidence */

    lpmap_own_lp relaxation;
    lpmap_caveat caveat;
    bool unsuited;      /* the solver declined the model; the claim "runs" has its reason */
    double own_seconds; /* by the solver's last `time` record; NaN without one */
} lpmap_verdict;

/* Names the place of a violation or of a gap: a term, or the solver's own cluster or part. */
lpmap_term_name lpmap_name_place(const lpmap_verdict *verdict, size_t place);

/* As a clause about the solver: "claims nothing of MAP". */
const char *lpmap_caveat_text(lpmap_caveat caveat);

/* Runs the solver in this process, and checks each of its steps. With `iterations` at 0, a large
 * model gets fewer than the default, by its size alone. A claim about MAP that the truth
 * cannot decide starts a search, as in lpmap_pool_evidence. `options` may be NULL. */
lpmap_status lpmap_verify(const lpmap_model *model, const lpmap_truth *truth,
                          const lpmap_solver *solver, const lpmap_solve_options *options,
                          lpmap_verdict *verdict, lpmap_error *error);

/* Every claim was confirmed. */
bool lpmap_verdict_passed(const lpmap_verdict *verdict);
void lpmap_verdict_free(lpmap_verdict *verdict);

/* "claimed-bound", "monotone" and so on. */
const char *lpmap_check_name(lpmap_check check);

/* "optimal", "lp-optimal", "stalled", "unconverged" or "infeasible". */
const char *lpmap_outcome_name(lpmap_outcome outcome);

/* "confirmed", "undecided", "refuted" or "not made". */
const char *lpmap_claim_state_name(lpmap_claim_state state);

/* What to do, as a clause: "let the solver run to its end". */
const char *lpmap_need_text(lpmap_need need);

/* ---- One pool of evidence for several verdicts ---- */

#define LPMAP_DEFAULT_PROOF_SECONDS 10.0

/* Zero is the default for every field. */
typedef struct lpmap_evidence_options {
    const size_t *const *labelings; /* from elsewhere; whether each is optimal is looked into too */
    size_t labeling_count;
    double proof_seconds; /* for the prover's search; 0 for LPMAP_DEFAULT_PROOF_SECONDS */
    lpmap_monitor monitor;
    bool wants_map; /* search for MAP even if no claim needs it */
} lpmap_evidence_options;

/* Holds each verdict's bounds and claims of optimality to everyone's labelings. While one of them
 * is undecided it searches locally, and then asks the prover, whose proof counts once it is
 * checked. The truth gains what was found, and the verdicts, which must be of this model, are
 * revised. Their order does not matter. `options` may be NULL. */
lpmap_status lpmap_pool_evidence(const lpmap_model *model, lpmap_truth *truth,
                                 lpmap_verdict *verdicts, size_t count,
                                 const lpmap_evidence_options *options, lpmap_error *error);

/* ---- Judging a labeling alone, such as another tool's answer ---- */

typedef enum lpmap_quality {
    LPMAP_QUALITY_UNDECIDED,  /* neither proved optimal nor beaten */
    LPMAP_QUALITY_OPTIMAL,    /* it has zero slack under the LP's phi, or the energy of MAP */
    LPMAP_QUALITY_SUBOPTIMAL, /* the truth's best labeling is cheaper */
    LPMAP_QUALITY_FORBIDDEN   /* its energy is infinite */
} lpmap_quality;

typedef struct lpmap_assessment {
    lpmap_quality quality;
    double energy;
    /* energy - LP, split by the LP's own phi; NaN without an LP optimum. For a forbidden labeling,
     * the carriers are the terms that forbid it. */
    lpmap_gap gap;
    double excess; /* over the cheaper labeling; 0 unless it is suboptimal */
} lpmap_assessment;

/* Refuses a label that is out of range. */
lpmap_status lpmap_assess_labeling(const lpmap_model *model, const lpmap_truth *truth,
                                   const size_t *labeling, lpmap_assessment *assessment,
                                   lpmap_error *error);

/* "undecided", "optimal", "suboptimal" or "forbidden". */
const char *lpmap_quality_name(lpmap_quality quality);

/* ---- Judging a solver that has its own loop ---- */

typedef struct lpmap_judge lpmap_judge;

/* The model and the truth must outlive the judge. */
lpmap_status lpmap_judge_new(const lpmap_model *model, const lpmap_truth *truth,
                             const lpmap_traits *traits, lpmap_judge **judge, lpmap_error *error);

/* Shows the judge one record. A step costs in proportion to the terms that it touched. */
void lpmap_judge_see(lpmap_judge *judge, const lpmap_record *record);

/* Makes the checks on the final state and frees the judge, also on failure. */
lpmap_status lpmap_judge_finish(lpmap_judge *judge, lpmap_verdict *verdict, lpmap_error *error);
void lpmap_judge_free(lpmap_judge *judge);

LPMAP_END_DECLS

#endif
