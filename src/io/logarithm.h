/* -ln p, correctly rounded. The C library's log differs between machines in the last bit, and a
 * certificate must be about the same costs on all of them. */
#ifndef IO_LOGARITHM_H
#define IO_LOGARITHM_H

/* For a finite p > 0. */
double minus_log(double p);

/* For a p in C's notation that is too small for a normal double. It is first rounded to 53 bits,
 * as any other is. INFINITY if it is under 2^-2^30. */
double minus_log_of_text(const char *p);

/* Frees the constants that these have cached for the calling thread. */
void forget_logarithms(void);

#endif
