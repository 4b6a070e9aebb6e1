/* The loss-augmented hinge and its gradient, for the marks b of the answer and m of the truth:
 *
 *     dJ/dw_T = dT/dw_T at f * b - dT/dw_T at f * m        dJ/df = g(f * b) * b - g(f * m) * m
 *
 * The published hinge takes T at the saddle-point loop's y, which is that of the sum's answer. A
 * top then learns to avoid the sum's errors, but never its own. */
#include "learn/inference.h"

#include <string.h>

/* Both passes of the top must be current. */
static double margin_violation(const example_batch *batch, size_t member) {
    return batch->top.values[member] - batch->top_at_truth.values[member] +
           labeling_loss(batch, member, labeling_of(batch, member));
}

/* Adds the slopes that a pass has at the marks of its labeling. */
static void add_slopes(example_batch *batch, size_t member, const top_pass *pass,
                       const size_t *labeling) {
    const slot_graph *graph = &batch->graphs[member];
    double *slopes = slots_of(batch, batch->slopes, member);
    top_slopes(pass, member, batch, batch->scratch);
    for (size_t mark = 0; mark < mark_count(graph); mark++) {
        const size_t slot = marked_slot(graph, labeling, mark);
        slopes[slot] += batch->scratch[slot];
    }
}

double batch_hinge(example_batch *batch, double *shares, double *gradient) {
    const lpmap_predictor *predictor = batch->predictor;
    for (size_t member = 0; member < batch->count; member++) {
        top_load_labeling(&batch->top, member, batch, member, labeling_of(batch, member));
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
    const bool goes_below = !batch->holds_potentials;
    top_backward(&batch->top, predictor, shares, gradient, goes_below);
    for (size_t member = 0; member < batch->count; member++)
        shares[member] = -shares[member];
    top_backward(&batch->top_at_truth, predictor, shares, gradient, goes_below);
    if (!goes_below)
        return mean;
    memset(batch->slopes, 0, batch->count * batch->width * sizeof *batch->slopes);
    for (size_t member = 0; member < batch->count; member++) {
        add_slopes(batch, member, &batch->top, labeling_of(batch, member));
        add_slopes(batch, member, &batch->top_at_truth, truth_of(batch, member));
    }
    batch_backward(batch, gradient);
    return mean;
}
