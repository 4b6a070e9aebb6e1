/* The records that are no steps of the proof. Each starts at the token after its keyword. */
#include "verify/proof/check_tokens.h"

#include <stdlib.h>
#include <string.h>

static lpmap_status take_labels(checker *proof, size_t *labeling) {
    const lpmap_model *model = proof->model;
    size_t count = 0;
    for (; count < model->variable_count && proof->text->token[0]; count++) {
        char what[48];
        snprintf(what, sizeof what, "a label of variable %zu", count);
        TRY(take_index(proof, what, label_count(model, count), &labeling[count]));
    }
    if (count < model->variable_count || proof->text->token[0])
        return REJECT(proof, "the labeling has too %s labels for the model's %zu variables",
                      count < model->variable_count ? "few" : "many", model->variable_count);
    if (isinf(model->constant))
        return REJECT(proof, "the labeling is forbidden by the model's constant");
    for (size_t t = 0; t < term_count(model); t++)
        if (isinf(term_cost(model, t, term_entry(model, t, labeling))))
            return REJECT(proof, "the labeling is forbidden by %s", lpmap_name_term(model, t).text);
    return LPMAP_OK;
}

static lpmap_status read_labeling(checker *proof) {
    listing *listed = &proof->listed;
    const size_t length = proof->model->variable_count;
    if (listed->count == max_size(listed->wanted, 1))
        return listed->wanted ? REJECT(proof, "more than the %zu best labelings", listed->wanted)
                              : REJECT(proof, "a second labeling");
    if (!RESERVE(listed->labelings, listed->capacity, (listed->count + 1) * length + 1))
        return FAIL_MEMORY(proof->text->error);
    TRY(take_labels(proof, listed->labelings + listed->count * length));
    return list_labeling(proof);
}

static lpmap_status read_unit(checker *proof) {
    if (proof->has_unit || proof->state.model)
        return REJECT(proof, "the unit may be stated only once, before the first node");
    if (!is_integer(proof->text->token))
        return reject_token(proof, "the unit's exponent");
    const long exponent = strtol(proof->text->token, NULL, 10);
    if (exponent < -LPMAP_PROOF_MAX_EXPONENT || exponent > LPMAP_PROOF_MAX_EXPONENT)
        return FAIL(proof->text->error, LPMAP_ERROR_LIMIT,
                    "the exponent %s is past the limit of %d in magnitude",
                    token_shown(proof->text).text, LPMAP_PROOF_MAX_EXPONENT);
    proof->has_unit = true;
    proof->unit = (int)exponent;
    TRY(next_in_record(proof));
    return expect_record_end(proof);
}

static lpmap_status read_best(checker *proof) {
    if (proof->listed.wanted || proof->listed.count)
        return REJECT(proof, "'best' may stand only once, before the labelings");
    if (is_digits(proof->text->token) &&
        strtoul(proof->text->token, NULL, 10) > LPMAP_PROOF_MAX_BEST)
        return FAIL(proof->text->error, LPMAP_ERROR_LIMIT,
                    "the %s best labelings are past the limit of %zu",
                    token_shown(proof->text).text, LPMAP_PROOF_MAX_BEST);
    TRY(take_index(proof, "a number of labelings", LPMAP_PROOF_MAX_BEST + 1,
                   &proof->listed.wanted));
    return proof->listed.wanted ? expect_record_end(proof)
                                : REJECT(proof, "'best' needs at least 1");
}

/* It only explains a failure: no conclusion rests on it. */
static lpmap_status read_origin(checker *proof) {
    char source[LPMAP_MESSAGE_SIZE / 2] = "";
    if (!proof->text->token[0])
        return reject_token(proof, "the model's digest");
    const bool is_other = !token_is(proof->text, digest_of(proof->model).text);
    TRY(scan_rest_of_line(proof->text, source, sizeof source));
    if (is_other)
        snprintf(proof->mismatch, sizeof proof->mismatch,
                 "the certificate was made for other costs%s%s", source[0] ? ", those of " : "",
                 source);
    return LPMAP_OK;
}

lpmap_status read_header_record(checker *proof) {
    static const struct {
        const char *keyword;
        int version;
        lpmap_status (*read)(checker *proof);
    } records[] = {{"labeling", 1, read_labeling},
                   {"unit", 1, read_unit},
                   {"best", 2, read_best},
                   {"model", 2, read_origin}};
    for (size_t k = 0; k < sizeof records / sizeof *records; k++) {
        if (records[k].version > proof->version || !token_is(proof->text, records[k].keyword))
            continue;
        if (proof->version > 1 && proof->state.model)
            return REJECT(proof, "'%s' must come before the first node", records[k].keyword);
        TRY(next_in_record(proof));
        return records[k].read(proof);
    }
    return reject_token(proof, proof->version == 1
                                   ? "labeling, unit, move, drop, branch, leaf or end"
                                   : "model, unit, best, labeling, move, drop, branch, leaf, "
                                     "prefer, group, prove, reuse or end");
}
