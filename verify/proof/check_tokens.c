#include "verify/proof/check_tokens.h"

bool is_digits(const char *text) {
    const char *end = text;
    while (*end >= '0' && *end <= '9')
        end++;
    return end > text && !*end;
}

bool is_integer(const char *text) {
    return is_digits(text + (*text == '-'));
}

lpmap_status next_in_record(checker *proof) {
    scanner *text = proof->text;
    text->token[0] = '\0';
    const lpmap_status status = scan_at_line_end(text) ? text->read_status : scan_next(text);
    proof->is_located = status != LPMAP_OK;
    return status;
}

lpmap_status reject_token(const checker *proof, const char *expected) {
    if (!proof->text->token[0])
        return REJECT(proof, "the line ends where %s should be", expected);
    const char *byte = proof->text->token;
    while (*byte && (unsigned char)*byte < 0x80)
        byte++;
    return REJECT(proof, "expected %s, not '%s'%s", expected, token_shown(proof->text).text,
                  *byte ? ", which has a no-break space or another character outside ASCII" : "");
}

lpmap_status take_keyword(checker *proof, const char *keyword, const char *expected) {
    return token_is(proof->text, keyword) ? next_in_record(proof) : reject_token(proof, expected);
}

lpmap_status expect_record_end(const checker *proof) {
    return proof->text->token[0] ? reject_token(proof, "the end of the line") : LPMAP_OK;
}

lpmap_status take_index(checker *proof, const char *what, size_t count, size_t *index) {
    if (!is_digits(proof->text->token))
        return reject_token(proof, what);
    *index = 0;
    for (const char *digit = proof->text->token; *digit && *index < count; digit++)
        *index = 10 * *index + (size_t)(*digit - '0');
    if (*index >= count)
        return REJECT(proof, "%s is out of range for %s: there are %zu, counted from 0",
                      token_shown(proof->text).text, what, count);
    return next_in_record(proof);
}

lpmap_status take_scope(checker *proof, check_scope *scope) {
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
