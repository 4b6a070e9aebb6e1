#include "verify/certify/resume.h"

#include "verify/proof/checker.h"

enum { WORK_PER_BYTE = 64 };

typedef struct transcript {
    script proof;
    bool is_usable; /* else it has records that a script cannot hold, or serves another K */
    prover *search;
    size_t offered; /* of the listed labelings */
    mpz_t integer;
} transcript;

static void copy_move(transcript *self, const checker *from) {
    const check_state *state = &from->state;
    size_t shared = 0;
    for (size_t a = 0; a < from->source.arity; a++)
        for (size_t b = 0; b < from->target.arity; b++)
            shared += from->source.variables[a] == from->target.variables[b];
    self->is_usable &= shared == from->set.arity;
    script_add(&self->proof, from->uses_min ? RECORD_MOVE_MIN : RECORD_MOVE);
    script_add_list(&self->proof, from->source.variables, from->source.arity);
    script_add_list(&self->proof, from->target.variables, from->target.arity);
    if (from->uses_min)
        return;
    script_add(&self->proof, state->function.size);
    for (size_t e = 0; e < state->function.size; e++) {
        exact_get(self->integer, state->function.entries + e * state->format.width,
                  state->format.width);
        const double whole = mpz_get_d(self->integer),
                     number = ldexp(whole, state->format.exponent);
        self->is_usable &=
            mpz_cmp_d(self->integer, whole) == 0 && ldexp(number, -state->format.exponent) == whole;
        script_add_number(&self->proof, self->is_usable ? number : 0);
    }
}

static void copy_preferences(script *proof, const checker *from) {
    script_add(proof, RECORD_PREFER);
    script_add(proof, 3 * from->preference_count);
    for (const preference *next = from->preferences;
         next < from->preferences + from->preference_count; next++) {
        script_add(proof, next->variable);
        script_add(proof, next->better);
        script_add(proof, next->worse);
    }
}

static void add_record(script *proof, record_kind kind, const size_t *items, size_t count) {
    script_add(proof, kind);
    script_add_list(proof, items, count);
}

static lpmap_status copy_record(void *context, const checker *from, check_rule rule) {
    transcript *self = context;
    script *proof = &self->proof;
    self->is_usable &= from->listed.wanted == self->search->wanted;
    /* The verdict hides those at the model's upper bound, but the proof may rest on them. */
    while (self->offered < from->listed.count)
        prover_offer_labeling(self->search, listed_labeling(from, self->offered++));
    if (rule == RULE_MOVE)
        copy_move(self, from);
    else if (rule == RULE_DROP)
        add_record(proof, RECORD_DROP, from->source.variables, from->source.arity);
    else if (rule == RULE_BRANCH)
        script_add_branch(proof, from->variable, from->state.labels,
                          from->state.left_count[from->variable]);
    else if (rule == RULE_LEAF)
        script_add(proof, RECORD_LEAF);
    else if (rule == RULE_PREFER)
        copy_preferences(proof, from);
    else if (rule == RULE_GROUP)
        add_record(proof, RECORD_GROUP, from->members, from->member_count);
    else
        add_record(proof,
                   rule == RULE_REUSE ? RECORD_REUSE
                   : from->keeps      ? RECORD_PROVE_AND_KEEP
                                      : RECORD_PROVE,
                   &from->group, 1);
    return LPMAP_OK;
}

static void take_over(prover *search, transcript *old, const lpmap_proof_verdict *verdict,
                      size_t decimals, double seconds) {
    if (!old->is_usable)
        return;
    search->resumed.bound = verdict->lower * pow(10, (double)decimals);
    search->resumed.work = WORK_PER_BYTE * old->proof.size;
    old->proof.check_work = (size_t)(1e9 * seconds / 2);
    prover_offer_proof(search, &old->proof, search->resumed.bound,
                       verdict->status != LPMAP_PROOF_BOUNDED);
}

lpmap_status resume_from(prover *search, const char *path, size_t decimals, lpmap_error *error) {
    transcript old = {.is_usable = true, .search = search};
    lpmap_proof_verdict verdict;
    mpz_init(old.integer);
    lpmap_status status = check_with_bound(
        &(checker){search->model, decimals, copy_record, &old, &verdict, .certificate.name = path},
        error);
    mpz_clear(old.integer);
    if (status == LPMAP_OK && verdict.mismatch[0])
        status = FAIL(error, LPMAP_ERROR_INPUT, "%s: %s", path, verdict.mismatch);
    else if (status == LPMAP_OK && verdict.status == LPMAP_PROOF_REJECTED)
        status = FAIL(error, LPMAP_ERROR_INPUT, "cannot resume: %s", verdict.reason);
    if (status == LPMAP_OK)
        take_over(search, &old, &verdict, decimals, stage_seconds(&search->clock));
    search->clock.began += stage_seconds(&search->clock); /* the limit is for new work */
    lpmap_proof_verdict_free(&verdict);
    script_free(&old.proof);
    return status;
}
