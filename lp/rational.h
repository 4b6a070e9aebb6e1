/* GLPK's simplex in rational numbers, in a process of its own. There it can be stopped at any time,
 * and GMP, which aborts when memory is short, takes nobody with it. */
#ifndef LP_RATIONAL_H
#define LP_RATIONAL_H

#include "base/stage.h"

#include <glpk.h>

typedef struct rational_answer {
    bool is_complete;          /* else the process was stopped, or ran out of memory */
    int status, primal_status; /* as GLPK has them; GLP_UNDEF if it gave up */
    size_t rows, columns;
    struct {
        double value; /* a row's dual, or a column's primal */
        int basis_status;
    } lines[]; /* the rows, then the columns */
} rational_answer;

/* NULL if no process could be started. A complete answer's basis is given to the problem. */
rational_answer *solve_rationally(glp_prob *problem, stage *work);
void rational_answer_free(rational_answer *answer);

#endif
