#include "verify/judge/gap.h"

#include "model/model.h"
#include "verify/judge/tolerance.h"

static void rank_carrier(lpmap_gap *gap, size_t term, double slack) {
    size_t place = min_size(gap->carriers++, LPMAP_GAP_PLACES);
    for (; place > 0 && gap->slacks[place - 1] < slack; place--)
        if (place < LPMAP_GAP_PLACES) {
            gap->terms[place] = gap->terms[place - 1];
            gap->slacks[place] = gap->slacks[place - 1];
        }
    if (place < LPMAP_GAP_PLACES) {
        gap->terms[place] = term;
        gap->slacks[place] = slack;
    }
}

void add_to_gap(lpmap_gap *gap, const lpmap_model *model, size_t term, double slack,
                double unexplained) {
    gap->total += slack;
    *(term_is_node(model, term) ? &gap->on_nodes : &gap->on_factors) += slack;
    if (unexplained > NIL_SHARE * model->fine_cost)
        rank_carrier(gap, term, slack);
}
