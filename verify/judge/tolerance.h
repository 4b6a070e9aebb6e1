/* Every tolerance of the judge, with its reason.
 *
 * A claim is refuted outside the loose tolerance, which is all that a sound solver's rounding could
 * explain, and so follows the magnitudes that the solver summed. It is confirmed inside the tight
 * one, which follows only the costs that the optimum uses and the solver's declared precision. */
#ifndef JUDGE_TOLERANCE_H
#define JUDGE_TOLERANCE_H

#include <lpmap/verify.h>

#include "base/sum.h"

/* ---- What a solver's arithmetic may be off by ---- */

/* Six printed digits are called a precision of 1e-6, but can be off by 5e-6. */
#define PRECISION_MARGIN 5

/* The roundings in one update of a message. A variable gets as many again for every so many
 * factors, since their messages are summed. */
#define ROUNDINGS_PER_UPDATE 16

/* Costs that are changed in place drift from phi. Up to this many updates the errors may all lean
 * one way; in the long run they add up like a random walk. */
#define LEANING_UPDATES 256

/* A step size that ignores the costs' scale is a poor choice, but no fault: a solver that is not
 * monotone is allowed the rounding of a phi this large. */
#define LARGEST_BLIND_STEP 1024

/* ---- The tight tolerance ---- */

/* Of an ordinary cost, for each term. It is a million roundings, so messages of any sensible size
 * fit, and far less than the least error that a wrong update rule leaves. */
#define TIGHT_SHARE 1e-9

/* Of the costs that are used. A large offset spreads to every message, and rounds in each. */
#define TIGHT_ROUNDINGS 256

/* A cost this many times the largest that the optimum uses is a stand-in, and sets no scale. */
#define ORDINARY_SPAN 1024

/* Of the mean cost that the optimum uses in a term: no unused cost makes the ordinary one larger.
 */
#define ORDINARY_OVER_MEAN 16

/* ---- The most that any rounding excuses in a claim about the model ---- */

/* An energy, or a bound over the truth, that is off by this many tight tolerances is false,
 * whatever the solver summed on its way. */
#define BLATANT_FACTOR 10

/* Likewise, of an ordinary cost for each term; the greater of the two counts. */
#define BLATANT_SHARE 1e-6

/* ---- Optimality ---- */

/* Of a fine cost. Slack under this is no slack: an ascent only approaches its limit. */
#define NIL_SHARE 1e-9

/* Of a fine cost. Rounding explains no more slack than this, so that offsets hide no real gap. */
#define MOST_ROUNDED_SHARE 1e-6

/* Of the costs in a labeling. However large phi is, no more than this counts as no slack. */
#define NIL_RELATIVE 1e-11

/* ---- Fixed points ---- */

/* Of a typical cost: the epsilon of a claim that names none. Stopping rules reach 1e-8 or so. */
#define FIXED_POINT_EPSILON 1e-6

/* The least epsilon is found to this factor, which is more than its printed digits need. */
#define EPSILON_RESOLUTION 1.001

/* ---- Primal iterates ---- */

/* What a row may be missed by if the claim names no epsilon: as much as GLPK's own answer may. */
#define TIGHT_RESIDUAL 1e-9

/* LP solvers call this feasible, so it refutes no claim that names no epsilon. */
#define LOOSE_RESIDUAL 1e-7

/* What summing a row adds to an epsilon that is named. */
#define ROUNDED_RESIDUAL 1e-13

/* ---- The LP and the judge, held to each other ---- */

/* Of the magnitudes under mu: what mu may miss its rows by, and what a sum over terms loses. */
#define FRACTIONAL_MU_ERROR 1e-9
#define INTEGRAL_MU_ERROR 1e-12

/* A tenth of TIGHT_SHARE. A minimum that plain doubles give this closely is not summed again. */
#define PLAIN_MINIMUM_SHARE 1e-10

/* A step's gain is summed in plain doubles if that loses no more than this. */
#define PLAIN_GAIN_SHARE 1e-13

/* A quarter of TIGHT_SHARE. Up to this, all labels of a variable get the allowance of its largest.
 */
#define PLAIN_ALLOWANCE_SHARE 2.5e-10

/* ---- Outcomes, which are no verdicts ---- */

/* Of the way from D(0) to the LP: for "lp-optimal", and for a campaign's "reaches LP", which must
 * be within reach of a few hundred iterations. */
#define REACHED 1e-8
#define NEARLY_REACHED 1e-6

/* Of that way, or in declared precisions: the most that rounding counts towards reaching it. */
#define MOST_ROUNDING_OF_THE_WAY 1e-6
#define MOST_PRECISIONS_OF_THE_WAY 64

/* ---- Words ---- */

/* The declarations that a failure suggests: for floats, and for floats changed in place. */
#define SINGLE_PRECISION 1e-6
#define DRIFTING_SINGLE_PRECISION 1e-5

/* Of the error in a bound. A minimum that equals the error to this is named as its likely cause. */
#define SUSPECT_SHARE 1e-6

/* Of a fall. A bound nearer to 0 than this, and than its rounding, is printed as 0. */
#define PRINTED_AS_ZERO 1e-6

typedef struct tolerance {
    double tight, loose;
} tolerance;

/* The sizes that tolerances are measured in, for one solver on one model. */
typedef struct yardstick {
    double terms;
    double used;     /* the magnitudes of the costs under the LP's mu, summed */
    double ordinary; /* the typical cost among those that are no stand-ins */
    double typical, largest;
    double constant;        /* its magnitude */
    double own_constant;    /* as much of that as the solver's own numbers hold */
    double first_bound;     /* D(0) */
    double first_magnitude; /* of the least costs, which it sums and every solver has to move */
    double declared;        /* the solver's precision; 0 for doubles */
    double relative;        /* the error of one of its updates */
    double noise;           /* for each term: the error of printed decimals, which is an amount */
} yardstick;

/* Leaves what concerns D(0) to the caller. */
lpmap_status yardstick_init(yardstick *scale, const lpmap_model *model, const lpmap_truth *truth,
                            double precision, lpmap_error *error);

/* For slacks and differences of energies, in which the constant has no part. */
static inline yardstick without_constant(yardstick scale) {
    scale.constant = scale.own_constant = 0;
    return scale;
}

/* For a number that is a sum of costs of this magnitude, the constant aside. */
double tight_for_value(const yardstick *scale, double magnitude);

/* For a number that comes from phi, which a declared precision lets be off in every term. */
double tight_for_dual(const yardstick *scale, double magnitude);

/* For a claim about the model, of which the solver's rounding could explain `rounding`. */
tolerance tolerance_for_value(const yardstick *scale, double magnitude, double rounding);

/* What rounding could explain of a bound when the solver shows no phi to follow it by. */
double blind_rounding(const yardstick *scale, double bound, size_t steps);

/* The relative error of a plain sum over all terms, in the solver's own precision. */
double summing_error(const yardstick *scale);

/* What rounding could explain of a plain sum of the costs in a labeling. */
double energy_rounding(const yardstick *scale, double magnitude);

/* For a claim that is off by `at_least` or more, and by no more than `at_most`. NaN is refuted. */
static inline lpmap_claim_state weigh(double at_least, double at_most, tolerance allowed) {
    if (!(at_least <= allowed.loose))
        return LPMAP_CLAIM_REFUTED;
    return at_most <= allowed.tight ? LPMAP_CLAIM_CONFIRMED : LPMAP_CLAIM_UNDECIDED;
}

#endif
