/* theta^phi of every term and cluster as a table, and MPLP++'s step on any of them. */
#ifndef SOLVERS_BELIEFS_H
#define SOLVERS_BELIEFS_H

#include "model/regions.h"
#include "solvers/own_books.h"

typedef struct belief_book {
    lpmap_run *run;
    lpmap_relaxation *graph; /* with the model's own links too */
    double **tables;         /* by region; INFINITY wherever a label is dead */
    size_t table_count, table_capacity;
    uint32_t **below; /* by link, and entry of its holder: the entry of its term */
    size_t below_capacity;
    const double *least_costs; /* by term of the model: left out of its table */
    wide_sum first_bound;
    double cap; /* the most that a step moves on one entry */
    double *messages, *shown;
    size_t message_capacity, shown_capacity;
} belief_book;

/* A failure of any of these is left in the run. */
void beliefs_init(belief_book *book, lpmap_run *run);
void beliefs_free(belief_book *book);

/* The region over ascending variables, which is all zero if it is new. LPMAP_NONE on failure. */
size_t beliefs_region(belief_book *book, lpmap_scope over);
void beliefs_link(belief_book *book, size_t term, size_t holder);

/* The holder takes its terms' slacks, which have taken their own terms' first. Then each gets an
 * equal share of the holder's min-marginal, and what is left of it, and passes on likewise. */
void beliefs_step(belief_book *book, size_t holder);

/* Sums every table afresh from the links, and returns D less `first_bound`. */
wide_sum beliefs_refresh(belief_book *book);

/* Labels the variables in order, each given the earlier ones, and offers the labeling. */
void beliefs_round(belief_book *book);

/* Of the run's best labeling, under fresh tables. */
double beliefs_slack(const belief_book *book);

#endif
