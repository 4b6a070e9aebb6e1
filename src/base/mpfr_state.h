/* MPFR keeps an exponent range and flags for each thread, which a host program may rely on. */
#ifndef BASE_MPFR_STATE_H
#define BASE_MPFR_STATE_H

#include <mpfr.h>

typedef struct mpfr_state {
    mpfr_exp_t least_exponent, greatest_exponent;
    mpfr_flags_t flags;
} mpfr_state;

/* Sets MPFR's default range, and returns what the caller had. */
static inline mpfr_state enter_mpfr(void) {
    const mpfr_state callers = {mpfr_get_emin(), mpfr_get_emax(), mpfr_flags_save()};
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
    return callers;
}

static inline void leave_mpfr(mpfr_state callers) {
    mpfr_set_emin(callers.least_exponent);
    mpfr_set_emax(callers.greatest_exponent);
    mpfr_flags_restore(callers.flags, MPFR_FLAGS_ALL);
}

#endif
