/* The labelings that `verify --labeling` judged, in words and in JSON. */
#include "cli/report.h"

#include <math.h>

static void print_forbidden(const lpmap_model *model, const judged_answer *answer) {
    const lpmap_gap *gap = &answer->assessment.gap;
    const double sum = lpmap_energy(model, answer->labeling);
    printf("%-10s FAILED: it is forbidden by", "outcome");
    if (isfinite(sum))
        printf(" the file's upper bound of %.15g, as its costs sum to %.15g",
               lpmap_upper_bound(model), sum);
    else if (gap->carriers == 0)
        fputs(" the model's constant", stdout);
    print_terms(model, gap->terms, gap->carriers, LPMAP_GAP_PLACES);
    putchar('\n');
}

static void print_quality(const lpmap_truth *truth, const lpmap_assessment *found) {
    if (found->quality == LPMAP_QUALITY_OPTIMAL)
        print_field("outcome", "optimal: %s",
                    found->gap.total == 0 ? "it has no slack under the LP's duals"
                                          : "no labeling costs less");
    else if (found->quality == LPMAP_QUALITY_SUBOPTIMAL)
        print_field("outcome", "suboptimal: %s costs %.6g less",
                    truth->map_known ? "the best labeling" : truth->best_source, found->excess);
    else if (isnan(found->gap.total))
        print_field("outcome", "undecided: there is no LP optimum to hold it to");
    else
        print_field("outcome", "undecided: no cheaper labeling is known, and the LP may be loose");
}

static void print_slack(const lpmap_model *model, const lpmap_gap *gap) {
    print_field("gap", "%.6g above the LP: %.6g on nodes and %.6g on factors", gap->total,
                gap->on_nodes, gap->on_factors);
    for (size_t k = 0; k < gap->carriers && k < LPMAP_GAP_PLACES; k++)
        print_field(k ? "" : "slack", "%.6g on %s", gap->slacks[k],
                    lpmap_name_term(model, gap->terms[k]).text);
    if (gap->carriers > LPMAP_GAP_PLACES)
        print_field("", "and the rest on %zu more", gap->carriers - LPMAP_GAP_PLACES);
}

void print_answer(const verify_report *report, const judged_answer *answer, int digits) {
    const lpmap_assessment *found = &answer->assessment;
    putchar('\n');
    print_field("labeling", "%s", answer->path);
    print_field("energy", "%.*g", digits, found->energy);
    print_objective(report->input->model, found->energy);
    print_payments(report->input->model, answer->labeling);
    if (found->quality == LPMAP_QUALITY_FORBIDDEN) {
        print_forbidden(report->input->model, answer);
        return;
    }
    print_quality(&report->truth, found);
    if (found->gap.total > 0)
        print_slack(report->input->model, &found->gap);
}

/* Returns whether any labeling has that quality. */
static bool name_those(const verify_report *report, lpmap_quality quality, const char *words) {
    size_t count = 0;
    for (size_t k = 0; k < report->answer_count; k++)
        if (report->answers[k].assessment.quality == quality)
            printf("%s %s", count++ ? "," : "", report->answers[k].path);
    if (count > 0)
        printf(" %s %s.", count == 1 ? "is" : "are", words);
    return count > 0;
}

void print_answers_in_brief(const verify_report *report, int digits) {
    name_those(report, LPMAP_QUALITY_OPTIMAL, "optimal");
    name_those(report, LPMAP_QUALITY_UNDECIDED, "neither beaten nor proved the best");
    if (!name_those(report, LPMAP_QUALITY_SUBOPTIMAL, "not optimal"))
        return;
    printf(" A better labeling has the energy %.*g:", digits, best_energy_in(report));
    print_labels(report->input->model, report->truth.best_labeling);
}

json_t *json_answer(const verify_report *report, const judged_answer *answer) {
    const lpmap_model *model = report->input->model;
    const lpmap_assessment *found = &answer->assessment;
    const size_t *better = found->excess > 0 ? report->truth.best_labeling : NULL;
    json_t *object = JSON_OBJECT({"name", json_text(answer->path)},
                                 {"passed", json_passed(found->quality == LPMAP_QUALITY_FORBIDDEN,
                                                        report->truth.lp.status != LPMAP_LP_LIMIT)},
                                 {"outcome", json_text(lpmap_quality_name(found->quality))},
                                 {"energy", json_number(found->energy)},
                                 {"labeling", json_labeling(model, answer->labeling)},
                                 {"gap", json_gap(model, NULL, &found->gap)},
                                 {"excess", json_number(found->excess)},
                                 {"better", json_labeling(model, better)});
    return json_with_answer(object, model, found->energy, answer->labeling);
}
