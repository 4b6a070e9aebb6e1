#include "io/parameters.h"

static lpmap_status look(parameters *in) {
    if (!in->has_token)
        TRY(in->from->advance(in->from->reader));
    in->has_token = true;
    return LPMAP_OK;
}

/* Makes the parameter the current token. */
static lpmap_status take(parameters *in, const char *tag) {
    TRY(look(in));
    in->has_token = false;
    return tag && in->from->has_brackets && token_is(in->text, tag)
               ? in->from->advance(in->from->reader)
               : LPMAP_OK;
}

lpmap_status take_integer(parameters *in, const char *tag, int64_t *value) {
    char what[48];
    snprintf(what, sizeof what, "the parameter '%s'", tag);
    TRY(take(in, tag));
    return token_integer(in->text, what, value);
}

lpmap_status take_cost(parameters *in, const char *tag, double *cost) {
    TRY(take(in, tag));
    return in->from->token_cost(in->from->reader, cost);
}

lpmap_status take_word(parameters *in, const char *tag, const char *const *words, int *choice) {
    TRY(take(in, tag));
    *choice = lpmap_find_word(words, in->text->token);
    if (*choice < 0)
        return SCAN_FAIL(in->text, LPMAP_ERROR_INPUT,
                         "the %s '%s' is not supported for this function", tag,
                         token_shown(in->text).text);
    return LPMAP_OK;
}

lpmap_status take_variable(parameters *in, size_t *variable) {
    TRY(take(in, NULL));
    return in->from->token_variable(in->from->reader, variable);
}

lpmap_status open_tuple(parameters *in, const char *tag) {
    if (!in->from->has_brackets)
        return LPMAP_OK;
    TRY(take(in, tag));
    return require(in->text, opens(in->text), "an opening bracket");
}

lpmap_status close_tuple(parameters *in) {
    if (!in->from->has_brackets)
        return LPMAP_OK;
    TRY(take(in, NULL));
    return require(in->text, closes(in->text), "a closing bracket");
}

lpmap_status open_list(parameters *in, const char *tag, parameter_list *list) {
    *list = (parameter_list){0};
    if (in->from->has_brackets)
        return open_tuple(in, tag);
    TRY(take_integer(in, tag, &list->left));
    return require(in->text, list->left >= 0, "the length of a list");
}

bool list_goes_on(parameters *in, parameter_list *list) {
    if (!in->from->has_brackets)
        return list->left-- > 0;
    list->status = look(in);
    in->has_token = list->status == LPMAP_OK && !closes(in->text);
    return in->has_token;
}
