/* The loss-augmented hinge and its gradient:
 *
 *     dJ/dw_T = dT/dw_T at y - dT/dw_T at f * m          dJ/df = lambda * b - g(f * m) * m */
#include "learn/inference.h"

#include <cblas.h>
#include <string.h>

/* Both passes of the top must be current. */
static double margin_violation(const example_batch *batch, size_t member) {
    const slot_graph *graph = &batch->graphs[member];
    const size_t *answer = labeling_of(batch, member);
    const double *lambda = slots_of(batch, batch->lambda, member);
    const double *f = slots_of(batch, batch->f, member);
    /* f * b - y is exactly 0 unless the saddle-point loop ran, so a right answer gives J = 0. */
    double *apart = batch->scratch;
    for (size_t slot = 0; slot < batch->width; slot++)
        apart[slot] = -slots_of(batch, batch->y, member)[slot];
    for (size_t mark = 0; mark < mark_count(graph); mark++) {
        const size_t slot = marked_slot(graph, answer, mark);
        apart[slot] += f[slot];
    }
    return batch->top.values[member] - batch->top_at_truth.values[member] +
           cblas_ddot((int)batch->width, lambda, 1, apart, 1) +
           labeling_loss(batch, member, answer);
}

/* The pass at the truth has been differentiated with the share -`share`. */
static void find_slopes(example_batch *batch, size_t member, double share) {
    const slot_graph *graph = &batch->graphs[member];
    const double *lambda = slots_of(batch, batch->lambda, member);
    double *slopes = slots_of(batch, batch->slopes, member);
    memset(slopes, 0, slot_count(graph) * sizeof *slopes);
    if (share == 0)
        return;
    top_slopes(&batch->top_at_truth, member, batch, batch->scratch);
    for (size_t mark = 0; mark < mark_count(graph); mark++) {
        const size_t answered = marked_slot(graph, labeling_of(batch, member), mark);
        const size_t right = marked_slot(graph, truth_of(batch, member), mark);
        slopes[answered] += share * lambda[answered];
        slopes[right] += batch->scratch[right];
    }
}

double batch_hinge(example_batch *batch, double *shares, double *gradient) {
    const lpmap_predictor *predictor = batch->predictor;
    for (size_t member = 0; member < batch->count; member++) {
        top_load(&batch->top, member, batch, member, slots_of(batch, batch->y, member));
        top_load_labeling(&batch->top_at_truth, member, batch, member, truth_of(batch, member));
    }
    top_forward(&batch->top, predictor, batch->count);
    top_forward(&batch->top_at_truth, predictor, batch->count);
    double mean = 0;
    for (size_t member = 0; member < batch->count; member++) {
        const double violation = margin_violation(batch, member);
        shares[member] = violation > 0 ? 1 / (double)batch->count : 0;
        mean += shares[member] * violation;
    }
    if (!gradient)
        return mean;
    top_backward(&batch->top, predictor, shares, gradient, false);
    for (size_t member = 0; member < batch->count; member++)
        shares[member] = -shares[member];
    top_backward(&batch->top_at_truth, predictor, shares, gradient, true);
    for (size_t member = 0; member < batch->count; member++)
        find_slopes(batch, member, -shares[member]);
    batch_backward(batch, gradient);
    return mean;
}
