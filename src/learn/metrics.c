#include "learn/metrics.h"

#include <math.h>

static double ratio_or(size_t part, size_t whole, double if_empty) {
    return whole ? (double)part / (double)whole : if_empty;
}

/* An empty answer to an empty truth is perfect, and any other empty set earns 0. */
void tally_answer(answer_tally *tally, const size_t *answer, const size_t *truth, size_t nodes) {
    size_t wrong = 0, given = 0, due = 0, both = 0;
    for (size_t i = 0; i < nodes; i++) {
        wrong += answer[i] != truth[i];
        given += answer[i] == 1;
        due += truth[i] == 1;
        both += answer[i] == 1 && truth[i] == 1;
    }
    tally->examples++;
    tally->exact_examples += wrong == 0;
    tally->labels += nodes;
    tally->wrong_labels += wrong;
    tally->both_ones += both;
    tally->precision += ratio_or(both, given, due == 0);
    tally->recall += ratio_or(both, due, given == 0);
    tally->f1 += ratio_or(2 * both, given + due, 1);
}

lpmap_metrics tally_metrics(const answer_tally *tally, lpmap_task task) {
    const size_t wrong = tally->wrong_labels, right = tally->labels - wrong;
    const double examples =
        tally->examples && task != LPMAP_TASK_WORDS ? (double)tally->examples : NAN;
    const double precision = tally->precision / examples, recall = tally->recall / examples;
    const size_t ones = tally->both_ones, zeros = right - ones;
    return (lpmap_metrics){
        .label_accuracy = ratio_or(right, tally->labels, NAN),
        .example_accuracy = ratio_or(tally->exact_examples, tally->examples, NAN),
        .wrong_labels = ratio_or(wrong, tally->examples, NAN),
        .precision = precision,
        .recall = recall,
        .f1 = tally->f1 / examples,
        .f1_of_averages =
            precision + recall == 0 ? 0 : 2 * precision * recall / (precision + recall),
        .mean_iou =
            isnan(examples)
                ? NAN
                : (ratio_or(ones, ones + wrong, 1) + ratio_or(zeros, zeros + wrong, 1)) / 2};
}

double leading_metric(const lpmap_metrics *metrics, lpmap_task task) {
    if (task == LPMAP_TASK_MULTILABEL)
        return metrics->f1;
    return task == LPMAP_TASK_SEGMENTATION ? metrics->mean_iou : metrics->label_accuracy;
}
