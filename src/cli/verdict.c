#include "cli/verdict.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN = 12 };

static const char *last_part(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

reading_words describe_reading(const model_input *input) {
    reading_words words;
    char evidence[96] = ", with no evidence";
    if (input->evidence)
        snprintf(evidence, sizeof evidence, " --evidence %.50s (%zu observed)",
                 last_part(input->evidence), input->notes.observed);
    snprintf(words.text, sizeof words.text, "%.60s --values %s%s%s%s", last_part(input->path),
             values_name(input->notes.values), input->dialect < 0 ? "" : " --dialect ",
             input->dialect < 0 ? "" : dialect_option(NULL).choices[input->dialect], evidence);
    return words;
}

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

static const size_t *ranked_labeling(const lpmap_model *model, const lpmap_proof_verdict *verdict,
                                     size_t rank) {
    return verdict->best_labelings + rank * lpmap_variable_count(model);
}

static void print_best(const lpmap_model *model, const lpmap_proof_verdict *verdict) {
    print_field("best",
                verdict->status == LPMAP_PROOF_OPTIMAL
                    ? "%zu; no other labeling is better than the last"
                    : "%zu so far",
                verdict->best_count);
    for (size_t k = 0; k < verdict->best_count; k++) {
        printf("%-10zu %.15g at", k + 1, verdict->best_energies[k]);
        print_labels(model, ranked_labeling(model, verdict, k));
        putchar('\n');
    }
}

static void print_decided(const lpmap_model *model, const size_t *decided) {
    size_t count = 0;
    for (size_t i = 0; i < lpmap_own_variable_count(model); i++)
        count += decided[i] != LPMAP_NONE;
    printf("%-10s %zu of %zu variables%s", "decided", count, lpmap_own_variable_count(model),
           count ? "; some optimum has" : "");
    for (size_t i = 0, shown = 0; i < lpmap_own_variable_count(model) && shown < SHOWN; i++) {
        if (decided[i] == LPMAP_NONE)
            continue;
        putchar(' ');
        print_name(lpmap_variable_name(model, i), i);
        putchar('=');
        print_name(lpmap_label_name(model, i, decided[i]), decided[i]);
        shown++;
    }
    puts(count > SHOWN ? " and more, which --json lists" : "");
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
    if (verdict->status == LPMAP_PROOF_BOUNDED && verdict->labeling)
        print_decided(model, verdict->decided);
    if (verdict->best_count > 0)
        print_best(model, verdict);
}

static json_t *json_decided(const lpmap_model *model, const size_t *decided) {
    json_t *list = json_array();
    for (size_t i = 0; i < lpmap_own_variable_count(model); i++)
        list = json_with_item(list, decided[i] == LPMAP_NONE ? json_null() : json_size(decided[i]));
    return list;
}

static json_t *json_best(const lpmap_model *model, const lpmap_proof_verdict *verdict) {
    json_t *list = json_array();
    for (size_t k = 0; k < verdict->best_count; k++)
        list = json_with_item(
            list,
            JSON_OBJECT({"energy", json_number(verdict->best_energies[k])},
                        {"labeling", json_labeling(model, ranked_labeling(model, verdict, k))}));
    return list;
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
    if (verdict->status == LPMAP_PROOF_BOUNDED)
        object = json_with_key(object, "decided", json_decided(model, verdict->decided));
    if (verdict->lists_best)
        object = json_with_key(object, "best", json_best(model, verdict));
    object = json_with_key(object, "mismatch",
                           json_text(verdict->mismatch[0] ? verdict->mismatch : NULL));
    return json_with_answer(object, model, verdict->upper, verdict->labeling);
}
