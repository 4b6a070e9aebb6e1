#include "io/logarithm.h"

#include "base/mpfr_state.h"

#include <float.h>
#include <math.h>

static double rounded_minus_log(mpfr_t p, mpfr_state callers) {
    mpfr_log(p, p, MPFR_RNDN);
    const double cost = -mpfr_get_d(p, MPFR_RNDN);
    leave_mpfr(callers);
    return cost;
}

/* logl has 11 bits to spare on x86, and glibc's is within 1 of its last place. If every value
 * within 4 places rounds to the same double, as for 99 of 100 arguments, that double is right. */
double minus_log(double p) {
    const long double near = logl(p), doubt = 4 * LDBL_EPSILON * near;
    if ((double)(near - doubt) == (double)(near + doubt))
        return -(double)near;
    const mpfr_state callers = enter_mpfr();
    MPFR_DECL_INIT(exact, DBL_MANT_DIG);
    mpfr_set_d(exact, p, MPFR_RNDN);
    return rounded_minus_log(exact, callers);
}

double minus_log_of_text(const char *p) {
    const mpfr_state callers = enter_mpfr();
    MPFR_DECL_INIT(rounded, DBL_MANT_DIG);
    mpfr_strtofr(rounded, p, NULL, 0, MPFR_RNDN);
    return rounded_minus_log(rounded, callers);
}

void forget_logarithms(void) {
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}
