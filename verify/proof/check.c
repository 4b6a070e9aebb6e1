/* Reads a certificate record by record. LPMAP_ERROR_INPUT is a rejection. */
#include "verify/proof/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REJECT(proof, ...) FAIL((proof)->text->error, LPMAP_ERROR_INPUT, __VA_ARGS__)

/* ---- Tokens. Failures here lack their file and line until `locate` adds them. ---- */

static bool is_digits(const char *text) {
    const char *end = text;
    while (*end >= '0' && *end <= '9')
        end++;
    return end > text && !*end;
}

static bool is_integer(const char *text) {
    return is_digits(text + (*text == '-'));
}

/* Goes to the next token of the line, which is empty at its end. */
static lpmap_status advance(checker *proof) {
    scanner *text = proof->text;
    text->token[0] = '\0';
    const lpmap_status status = scan_at_line_end(text) ? text->read_status : scan_next(text);
    proof->is_located = status != LPMAP_OK;
    return status;
}

static lpmap_status reject_token(const checker *proof, const char *expected) {
    if (!proof->text->token[0])
        return REJECT(proof, "the line ends where %s should be", expected);
    const char *byte = proof->text->token;
    while (*byte && (unsigned char)*byte < 0x80)
        byte++;
    return REJECT(proof, "expected %s, not '%s'%s", expected, token_shown(proof->text).text,
                  *byte ? ", which has a no-break space or another character outside ASCII" : "");
}

static lpmap_status take_word(checker *proof, const char *keyword, const char *expected) {
    return token_is(proof->text, keyword) ? advance(proof) : reject_token(proof, expected);
}

static lpmap_status expect_line_end(const checker *proof) {
    return proof->text->token[0] ? reject_token(proof, "the end of the line") : LPMAP_OK;
}

/* `what` is "a variable" or "a label", of which there are `count`. */
static lpmap_status take_index(checker *proof, const char *what, size_t count, size_t *index) {
    if (!is_digits(proof->text->token))
        return reject_token(proof, what);
    *index = 0;
    for (const char *digit = proof->text->token; *digit && *index < count; digit++)
        *index = 10 * *index + (size_t)(*digit - '0');
    if (*index >= count)
        return REJECT(proof, "%s is out of range for %s: there are %zu, counted from 0",
                      token_shown(proof->text).text, what, count);
    return advance(proof);
}

static lpmap_status take_scope(checker *proof, check_scope *scope) {
    for (scope->arity = 0; is_digits(proof->text->token); scope->arity++) {
        if (scope->arity == LPMAP_PROOF_MAX_ARITY)
            return FAIL(proof->text->error, LPMAP_ERROR_LIMIT,
                        "a scope is past the limit of %zu variables", LPMAP_PROOF_MAX_ARITY);
        size_t *variable = &scope->variables[scope->arity];
        TRY(take_index(proof, "a variable", proof->model->variable_count, variable));
        if (scope->arity > 0 && *variable <= variable[-1])
            return REJECT(proof, "a scope must ascend, but variable %zu follows %zu", *variable,
                          variable[-1]);
    }
    return LPMAP_OK;
}

/* ---- Records. Each starts at the token after its keyword. ---- */

static lpmap_status read_labeling(checker *proof) {
    const lpmap_model *model = proof->model;
    if (proof->verdict->labeling)
        return REJECT(proof, "a second labeling");
    size_t *labeling = allocate(model->variable_count, sizeof *labeling), count = 0;
    if (!labeling)
        return FAIL_MEMORY(proof->text->error);
    proof->verdict->labeling = labeling;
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
    TRY(advance(proof));
    return expect_line_end(proof);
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
    TRY(advance(proof));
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
        TRY(advance(proof));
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
    TRY(take_scope(proof, &proof->source));
    TRY(take_word(proof, "to", "a variable or 'to'"));
    TRY(take_scope(proof, &proof->target));
    TRY(take_set(proof));
    TRY(take_word(proof, ":", "a variable or ':'"));
    const bool use_min = token_is(proof->text, "min");
    TRY(use_min ? advance(proof) : take_numbers(proof));
    TRY(expect_line_end(proof));
    proof->verdict->moves++;
    return state_move(&proof->state, &proof->source, &proof->target, &proof->set, use_min);
}

static lpmap_status read_drop(checker *proof) {
    TRY(take_scope(proof, &proof->source));
    if (proof->source.arity == 0)
        return reject_token(proof, "a variable");
    TRY(expect_line_end(proof));
    return state_drop(&proof->state, &proof->source);
}

static lpmap_status read_branch(checker *proof) {
    const lpmap_model *model = proof->model;
    check_state *state = &proof->state;
    size_t variable, label, count = 0;
    TRY(take_index(proof, "a variable", model->variable_count, &variable));
    TRY(take_word(proof, ":", "':'"));
    do {
        TRY(take_index(proof, "a label", label_count(model, variable), &label));
        if (count > 0 && label <= state->labels[count - 1])
            return REJECT(proof, "labels must ascend, but %zu follows %zu", label,
                          state->labels[count - 1]);
        if (state->is_gone[model->first_label[variable] + label])
            return REJECT(proof, "an earlier branch has removed label %zu of variable %zu", label,
                          variable);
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
    const size_t width = proof->state.format.width;
    word bound[EXACT_MAX_WIDTH];
    TRY(expect_line_end(proof));
    TRY(state_bound(&proof->state, bound));
    if (exact_is_less(bound, proof->lower, width))
        exact_copy(proof->lower, bound, width);
    proof->is_complete = proof->state.depth == 0;
    return LPMAP_OK;
}

static lpmap_status read_rule(checker *proof, check_rule rule) {
    static lpmap_status (*const readers[])(checker *) = {[RULE_MOVE] = read_move,
                                                         [RULE_DROP] = read_drop,
                                                         [RULE_BRANCH] = read_branch,
                                                         [RULE_LEAF] = read_leaf};
    if (proof->is_complete)
        return REJECT(proof, "every node has had its leaf, so 'end' should be here");
    if (!proof->state.model) {
        TRY(state_init(&proof->state, proof->model, proof->has_unit ? &proof->unit : NULL,
                       proof->text->error));
        exact_set_infinite(proof->lower, proof->state.format.width);
    }
    TRY(advance(proof));
    TRY(readers[rule](proof));
    if (proof->listen)
        TRY(proof->listen(proof->listener_context, proof, rule));
    return rule == RULE_LEAF && !proof->is_complete ? state_next_node(&proof->state) : LPMAP_OK;
}

static lpmap_status read_record(checker *proof) {
    static const char *const keywords[] = {
        [RULE_MOVE] = "move", [RULE_DROP] = "drop", [RULE_BRANCH] = "branch", [RULE_LEAF] = "leaf"};
    for (check_rule rule = RULE_MOVE; rule <= RULE_LEAF; rule++)
        if (token_is(proof->text, keywords[rule]))
            return read_rule(proof, rule);
    const bool is_unit = token_is(proof->text, "unit");
    if (!is_unit && !token_is(proof->text, "labeling"))
        return reject_token(proof, "labeling, unit, move, drop, branch, leaf or end");
    TRY(advance(proof));
    return is_unit ? read_unit(proof) : read_labeling(proof);
}

/* ---- The file ---- */

static lpmap_status read_header(checker *proof) {
    if (!proof->text->token[0])
        return REJECT(proof, "the file is empty");
    TRY(take_word(proof, "lpmap-certificate", "'lpmap-certificate 1'"));
    TRY(take_word(proof, "1", "version 1, the only one known here"));
    return expect_line_end(proof);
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
    return reach_verdict(proof);
}

static lpmap_status parse_certificate(scanner *text, void *context) {
    checker *proof = context;
    proof->text = text;
    const lpmap_status status = read_records(proof);
    state_free(&proof->state);
    if (status != LPMAP_OK)
        lpmap_proof_verdict_free(proof->verdict);
    if (status == LPMAP_ERROR_INPUT && text->read_status == LPMAP_OK) /* else the file is damaged */
        proof->verdict->line = text->line;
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
