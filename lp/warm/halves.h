/* A guess at mu for models whose labels are interchangeable, as in partitioning and colouring: half
 * on each of every variable's first two labels. Each edge can then be at its least, so it is
 * optimal, however many labels there are; the simplex would have to wade through all their ties. */
#ifndef LPMAP_LP_WARM_HALVES_H
#define LPMAP_LP_WARM_HALVES_H

#include "lp/accept.h"

/* Fills an empty mu, unless the guess costs more than `bound`. False if memory ran out. */
bool guess_halves(const lpmap_model *model, double bound, support *mu);

#endif
