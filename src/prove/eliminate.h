/* Taking variables out of a problem. Every move here is a `min` move, so none has to be rounded. */
#ifndef PROVE_ELIMINATE_H
#define PROVE_ELIMINATE_H

#include "prove/problem.h"

/* Adds up the variable's terms that lie within `over`, of which there is at least one. */
table *join_terms(problem *self, size_t variable, scope over);

/* Moves the term's minimum over the variable to its other variables. The term is then 0 at some
 * label of the variable, whatever the others are, so it is detached and returned. */
table *minimize_out(problem *self, table *term, size_t variable);

/* Removes a variable that has one label left. Where the proof may use the model's terms only, it
 * stays for as long as it shares a term with two variables that have more. */
void fix_variable(problem *self, size_t variable);

/* Eliminates the variable if that leaves the problem no larger. Returns whether it did. */
bool eliminate_if_cheap(problem *self, size_t variable);

#endif
