/* A term's minimum in plain doubles, with one allowance for all labels of a variable. That is
 * nearly all of the judge's work on an ordinary model. Where it would be coarse, minima.h takes
 * over. */
#ifndef LPMAP_VERIFY_JUDGE_PLAIN_MINIMA_H
#define LPMAP_VERIFY_JUDGE_PLAIN_MINIMA_H

#include "verify/judge/accounts.h"

/* To be called when a variable's accounts have changed. */
void survey_variable(ledger *book, size_t variable);

/* False if the term is not of a plain kind, or its allowance is not far inside the tight tolerance.
 */
bool find_plain_minimum(const ledger *book, size_t term, amount *least);

#endif
