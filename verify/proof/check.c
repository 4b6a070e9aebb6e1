/* Reads a certificate record by record. LPMAP_ERROR_INPUT is a rejection. */
#include "verify/proof/check_tokens.h"

#include <stdlib.h>
#include <string.h>

/* ---- Records. Each starts at the token after its keyword. ---- */

/* Inside a group, nothing may touch the terms or the labels outside. */
static lpmap_status check_reach(const checker *proof, const size_t *variables, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (proof->state.is_counted[variables[k]])
            return REJECT(proof, "variable %zu is in a group that has been counted", variables[k]);
    for (size_t k = 0; k < count; k++)
        if (groups_allow(&proof->groups, variables[k]))
            return LPMAP_OK;
    return count == 0 ? LPMAP_OK
                      : REJECT(proof, "variable %zu is outside the group that is being proved",
                               variables[0]);
}

static lpmap_status take_term(checker *proof, check_scope *scope) {
    TRY(take_scope(proof, scope));
    return check_reach(proof, scope->variables, scope->arity);
}

static lpmap_status take_variable(checker *proof, size_t *variable) {
    TRY(take_index(proof, "a variable", proof->model->variable_count, variable));
    return check_reach(proof, variable, 1);
}

static lpmap_status take_label(checker *proof, size_t variable, size_t *label) {
    TRY(take_index(proof, "a label", label_count(proof->model, variable), label));
    if (!state_has_label(&proof->state, variable, *label))
        return REJECT(proof, "an earlier record has removed label %zu of variable %zu", *label,
                      variable);
    return LPMAP_OK;
}

static bool has_variable(const check_scope *scope, size_t variable) {
    for (size_t k = 0; k < scope->arity; k++)
        if (scope->variables[k] == variable)
            return true;
    return false;
}

/* The variables of a move's function. */
static lpmap_status take_set(checker *proof) {
    const check_scope *source = &proof->source, *target = &proof->target;
    check_scope *set = &proof->set;
    set->arity = 0;
    for (size_t k = 0; k < source->arity; k++)
        if (has_variable(target, source->variables[k]))
            set->variables[set->arity++] = source->variables[k];
    if (set->arity == source->arity && set->arity == target->arity)
        return REJECT(proof, "the source and the target are the same term");
    if (!token_is(proof->text, "on"))
        return LPMAP_OK;
    TRY(next_in_record(proof));
    TRY(take_scope(proof, set));
    for (size_t k = 0; k < set->arity; k++)
        if (!has_variable(source, set->variables[k]) || !has_variable(target, set->variables[k]))
            return REJECT(proof, "the source and the target do not share variable %zu",
                          set->variables[k]);
    return LPMAP_OK;
}

static lpmap_status take_numbers(checker *proof) {
    check_state *state = &proof->state;
    const char *token = proof->text->token;
    if (!is_integer(token))
        return reject_token(proof, "'min' or whole numbers");
    if (!proof->has_unit)
        return REJECT(proof, "numbers need a 'unit' line before the first node");
    TRY(state_new_function(state, &proof->set));
    size_t count = 0;
    for (; token[0]; count++) {
        if (!is_integer(token))
            return reject_token(proof, "a whole number");
        if (count < state->function.size &&
            !exact_set_text(state->function.entries + count * state->format.width, token,
                            proof->unit, state->format))
            return FAIL(proof->text->error, LPMAP_ERROR_LIMIT,
                        "the number %s is past the limit of 2^%d in magnitude",
                        token_shown(proof->text).text,
                        exact_limit_exponent(state->format) - proof->unit);
        TRY(next_in_record(proof));
    }
    if (count != state->function.size)
        return REJECT(proof,
                      "the move has %zu number%s, but the labels left of the %zu variable%s that "
                      "it is on need %zu",
                      count, count == 1 ? "" : "s", proof->set.arity,
                      proof->set.arity == 1 ? "" : "s", state->function.size);
    return LPMAP_OK;
}

static lpmap_status read_move(checker *proof) {
    TRY(take_term(proof, &proof->source));
    TRY(take_keyword(proof, "to", "a variable or 'to'"));
    TRY(take_term(proof, &proof->target));
    TRY(take_set(proof));
    TRY(take_keyword(proof, ":", "a variable or ':'"));
    proof->uses_min = token_is(proof->text, "min");
    TRY(proof->uses_min ? next_in_record(proof) : take_numbers(proof));
    TRY(expect_record_end(proof));
    proof->verdict->moves++;
    return state_move(&proof->state, &proof->source, &proof->target, &proof->set, proof->uses_min);
}

static lpmap_status read_drop(checker *proof) {
    TRY(take_term(proof, &proof->source));
    if (proof->source.arity == 0)
        return reject_token(proof, "a variable");
    TRY(expect_record_end(proof));
    return state_drop(&proof->state, &proof->source);
}

static lpmap_status read_branch(checker *proof) {
    check_state *state = &proof->state;
    size_t variable, label, count = 0;
    TRY(take_variable(proof, &variable));
    TRY(take_keyword(proof, ":", "':'"));
    do {
        TRY(take_label(proof, variable, &label));
        if (count > 0 && label <= state->labels[count - 1])
            return REJECT(proof, "labels must ascend, but %zu follows %zu", label,
                          state->labels[count - 1]);
        state->labels[count++] = label;
    } while (proof->text->token[0]);
    if (count == state->left_count[variable])
        return REJECT(proof, "the branch leaves variable %zu no label for its second node",
                      variable);
    proof->variable = variable;
    proof->verdict->branches++;
    return state_branch(state, variable, state->labels, count);
}

static lpmap_status read_leaf(checker *proof) {
    TRY(expect_record_end(proof));
    if (proof->groups.open_count > 0)
        return groups_take_leaf(&proof->groups, &proof->state);
    proof->is_complete = proof->state.depth == 0;
    return take_leaf(proof);
}

static lpmap_status take_preference(checker *proof, preference *next) {
    TRY(take_variable(proof, &next->variable));
    TRY(take_keyword(proof, ":", "':'"));
    TRY(take_label(proof, next->variable, &next->better));
    TRY(take_keyword(proof, "to", "'to'"));
    TRY(take_label(proof, next->variable, &next->worse));
    return next->better != next->worse ? LPMAP_OK : REJECT(proof, "a label is preferred to itself");
}

static lpmap_status read_prefer(checker *proof) {
    if (proof->listed.wanted)
        return REJECT(proof,
                      "a proof of the best labelings may not use dominance, which loses some");
    size_t count = 0;
    do {
        if (!RESERVE(proof->preferences, proof->preference_capacity, count + 1))
            return FAIL_MEMORY(proof->text->error);
        preference *next = &proof->preferences[count++];
        TRY(take_preference(proof, next));
        if (count > 1 && next->variable <= next[-1].variable)
            return REJECT(proof, "variables must ascend, but %zu follows %zu", next->variable,
                          next[-1].variable);
    } while (proof->text->token[0]);
    proof->preference_count = count;
    return state_prefer(&proof->state, proof->preferences, count);
}

static lpmap_status read_group(checker *proof) {
    size_t count = 0;
    do {
        if (!RESERVE(proof->members, proof->member_capacity, count + 1))
            return FAIL_MEMORY(proof->text->error);
        size_t *next = &proof->members[count++];
        TRY(take_variable(proof, next));
        if (count > 1 && *next <= next[-1])
            return REJECT(proof, "variables must ascend, but %zu follows %zu", *next, next[-1]);
    } while (proof->text->token[0]);
    proof->member_count = count;
    return groups_declare(&proof->groups, &proof->state, proof->members, count);
}

static lpmap_status read_prove(checker *proof) {
    TRY(take_index(proof, "a group", UINT32_MAX, &proof->group));
    proof->keeps = token_is(proof->text, "keep");
    if (proof->keeps)
        TRY(next_in_record(proof));
    TRY(expect_record_end(proof));
    return groups_prove(&proof->groups, &proof->state, proof->group, proof->keeps);
}

static lpmap_status read_reuse(checker *proof) {
    TRY(take_index(proof, "a group", UINT32_MAX, &proof->group));
    TRY(expect_record_end(proof));
    return groups_reuse(&proof->groups, &proof->state, proof->group);
}

static const struct {
    const char *keyword;
    lpmap_status (*read)(checker *proof);
} rules[] = {[RULE_MOVE] = {"move", read_move},       [RULE_DROP] = {"drop", read_drop},
             [RULE_BRANCH] = {"branch", read_branch}, [RULE_LEAF] = {"leaf", read_leaf},
             [RULE_PREFER] = {"prefer", read_prefer}, [RULE_GROUP] = {"group", read_group},
             [RULE_PROVE] = {"prove", read_prove},    [RULE_REUSE] = {"reuse", read_reuse}};

static lpmap_status read_rule(checker *proof, check_rule rule) {
    if (proof->is_complete)
        return REJECT(proof, "every node has had its leaf, so 'end' should be here");
    if (!proof->state.model) {
        TRY(state_init(&proof->state, proof->model, proof->has_unit ? &proof->unit : NULL,
                       proof->text->error));
        exact_set_infinite(proof->lower, proof->state.format.width);
    }
    const bool ends_node = rule == RULE_LEAF && proof->groups.open_count == 0;
    TRY(next_in_record(proof));
    TRY(rules[rule].read(proof));
    if (proof->listen)
        TRY(proof->listen(proof->listener_context, proof, rule));
    if (ends_node && !proof->is_complete)
        state_next_node(&proof->state);
    return LPMAP_OK;
}

static lpmap_status read_record(checker *proof) {
    const check_rule last = proof->version == 1 ? RULE_LEAF : RULE_REUSE;
    for (check_rule rule = RULE_MOVE; rule <= last; rule++)
        if (token_is(proof->text, rules[rule].keyword))
            return read_rule(proof, rule);
    return read_header_record(proof);
}

/* ---- The file ---- */

static lpmap_status read_header(checker *proof) {
    if (!proof->text->token[0])
        return REJECT(proof, "the file is empty");
    TRY(take_keyword(proof, "lpmap-certificate", "'lpmap-certificate' and a version"));
    proof->version = token_is(proof->text, "1") ? 1 : 2;
    TRY(take_keyword(proof, proof->version == 1 ? "1" : "2",
                     "version 1 or 2, the only ones known here"));
    return expect_record_end(proof);
}

/* Adds the file and line, unless the scanner failed and has done so. */
static lpmap_status locate(const checker *proof, lpmap_status status) {
    return proof->is_located ? status : scan_locate(proof->text, status);
}

static lpmap_status read_records(checker *proof) {
    scanner *text = proof->text;
    TRY(scan_next(text));
    TRY(locate(proof, read_header(proof)));
    for (;;) {
        TRY(scan_expect(text, proof->is_complete ? "'end'" : "the rest of the proof"));
        if (token_is(text, "end"))
            break;
        TRY(locate(proof, read_record(proof)));
    }
    if (!proof->is_complete)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the proof ends, but %zu node%s no leaf",
                         proof->state.depth + 1, proof->state.depth ? "s have" : " has");
    TRY(scan_next(text));
    if (text->token[0])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "'%s' follows 'end'", token_shown(text).text);
    TRY(locate(proof, finish_leaves(proof)));
    return reach_verdict(proof);
}

static lpmap_status parse_certificate(scanner *text, void *context) {
    checker *proof = context;
    proof->text = text;
    const lpmap_status status = read_records(proof);
    state_free(&proof->state);
    groups_free(&proof->groups);
    listing_free(&proof->listed);
    free(proof->preferences);
    free(proof->members);
    if (status != LPMAP_OK)
        lpmap_proof_verdict_free(proof->verdict);
    if (status == LPMAP_ERROR_INPUT && text->read_status == LPMAP_OK) /* else the file is damaged */
        proof->verdict->line = text->line;
    memcpy(proof->verdict->mismatch, proof->mismatch, sizeof proof->mismatch);
    return status;
}

lpmap_status check_costs(checker *proof, lpmap_error *error) {
    *proof->verdict = NO_VERDICT;
    if (proof->decimals > SCANNER_MAX_TOKEN)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu decimals are past the limit of %d",
                    proof->decimals, SCANNER_MAX_TOKEN);
    lpmap_error cause;
    const token_syntax syntax = {.symbols = ":"};
    const char *name = proof->certificate.name;
    const lpmap_status status =
        proof->certificate.read
            ? scan_stream(name, proof->certificate.read, proof->certificate.context, syntax,
                          parse_certificate, proof, &cause)
            : scan_file(name, syntax, parse_certificate, proof, &cause);
    if (status == LPMAP_ERROR_INPUT && proof->verdict->line > 0)
        memcpy(proof->verdict->reason, cause.message, sizeof cause.message);
    else if (status != LPMAP_OK)
        return FAIL(error, status, "%s", cause.message);
    return LPMAP_OK;
}

lpmap_status check_with_bound(checker *proof, lpmap_error *error) {
    TRY(check_costs(proof, error));
    const lpmap_status status = hold_to_upper_bound(proof, error);
    if (status != LPMAP_OK)
        lpmap_proof_verdict_free(proof->verdict);
    return status;
}

lpmap_status lpmap_check_certificate(const lpmap_model *model, size_t decimals, const char *path,
                                     lpmap_proof_verdict *verdict, lpmap_error *error) {
    return check_with_bound(
        &(checker){model, decimals, .verdict = verdict, .certificate.name = path}, error);
}
