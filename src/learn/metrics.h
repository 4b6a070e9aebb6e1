/* Counting how good answers are. A zeroed tally is empty. */
#ifndef LEARN_METRICS_H
#define LEARN_METRICS_H

#include <lpmap/learn.h>

typedef struct answer_tally {
    size_t examples, exact_examples;
    size_t labels, wrong_labels;
    size_t both_ones;             /* nodes that have label 1 in the answer and in the truth */
    double precision, recall, f1; /* summed over examples */
} answer_tally;

void tally_answer(answer_tally *tally, const size_t *answer, const size_t *truth, size_t nodes);
lpmap_metrics tally_metrics(const answer_tally *tally, lpmap_task task);

/* The one by which training chooses. */
double leading_metric(const lpmap_metrics *metrics, lpmap_task task);

#endif
