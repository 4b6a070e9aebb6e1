#include "cli/verdict.h"

#include <fenv.h>
#include <math.h>

exit_code verdict_exit_code(const lpmap_proof_verdict *verdict) {
    if (verdict->status == LPMAP_PROOF_REJECTED)
        return EXIT_CHECK_FAILED;
    return verdict->status == LPMAP_PROOF_BOUNDED ? EXIT_LIMIT : EXIT_DONE;
}

/* printf rounds its digits in the current direction. */
static void print_rounded(const char *name, double value, int direction) {
    fesetround(direction);
    print_field(name, "%.17g", value);
    fesetround(FE_TONEAREST);
}

static void print_bounds(const lpmap_proof_verdict *verdict) {
    print_rounded("lower", verdict->lower, FE_DOWNWARD);
    print_rounded("upper", verdict->upper, FE_UPWARD);
    if (verdict->labeling)
        print_field("gap", "%.3g, exactly %s", verdict->gap, verdict->exact_gap);
}

void print_proof_verdict(const lpmap_model *model, const lpmap_proof_verdict *verdict) {
    static const char *const meanings[] = {
        [LPMAP_PROOF_BOUNDED] = "the least energy is between these bounds",
        [LPMAP_PROOF_OPTIMAL] = "no labeling has less energy than this one",
        [LPMAP_PROOF_INFEASIBLE] = "every labeling is forbidden"};
    const bool is_over_bound =
        verdict->status == LPMAP_PROOF_INFEASIBLE && isfinite(lpmap_upper_bound(model));
    const bool is_rejected = verdict->status == LPMAP_PROOF_REJECTED;
    print_field("status", "%s: %s", lpmap_proof_status_name(verdict->status),
                is_rejected     ? verdict->reason
                : is_over_bound ? why_infeasible(model)
                                : meanings[verdict->status]);
    if (verdict->status == LPMAP_PROOF_OPTIMAL)
        print_field("energy", "%.15g", verdict->upper);
    else if (verdict->status == LPMAP_PROOF_BOUNDED)
        print_bounds(verdict);
    print_objective(model, verdict->upper);
    if (verdict->labeling)
        print_labeling(model, verdict->labeling);
}

json_t *json_proof_verdict(const lpmap_model *model, const lpmap_proof_verdict *verdict) {
    const bool is_rejected = verdict->status == LPMAP_PROOF_REJECTED;
    json_t *exact = is_rejected ? json_null()
                                : JSON_OBJECT({"lower", json_text(verdict->exact_lower)},
                                              {"upper", json_text(verdict->exact_upper)},
                                              {"gap", json_text(verdict->exact_gap)});
    json_t *object = JSON_OBJECT(
        {"status", json_text(lpmap_proof_status_name(verdict->status))},
        {"lower", json_number(verdict->lower)}, {"upper", json_number(verdict->upper)},
        {"gap", json_number(verdict->gap)}, {"exact", exact},
        {"labeling", json_labeling(model, verdict->labeling)}, {"moves", json_size(verdict->moves)},
        {"branches", json_size(verdict->branches)},
        {"line", verdict->line ? json_size(verdict->line) : json_null()},
        {"reason", is_rejected ? json_text(verdict->reason) : json_null()});
    return json_with_answer(object, model, verdict->upper, verdict->labeling);
}
