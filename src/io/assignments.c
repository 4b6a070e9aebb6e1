#include "io/assignments.h"

#include "io/dictionary.h"
#include "io/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define SEPARATORS " \t\r\n,;[]{}"
#define AMBIGUOUS (LPMAP_NONE - 1)

lpmap_status hold_text(const char *path, held_text *text, lpmap_error *error) {
    enum { BLOCK = 1 << 16 };
    *text = (held_text){.name = input_name(path)};
    source *input;
    TRY(source_open(path, NULL, &input, error));
    lpmap_status status = LPMAP_OK;
    for (size_t capacity = 0, size = 1; status == LPMAP_OK && size > 0; text->size += size) {
        size = 0;
        status = RESERVE(text->bytes, capacity, text->size + BLOCK + 1)
                     ? source_read(input, text->bytes + text->size, BLOCK, &size, error)
                     : FAIL_MEMORY(error);
        if (status == LPMAP_OK && memchr(text->bytes + text->size, 0, size)) {
            text->size += size; /* no text, as the scanner will say */
            break;
        }
    }
    source_close(input);
    if (status == LPMAP_OK)
        text->bytes[text->size] = '\0';
    return status;
}

static lpmap_status give_bytes(void *context, char *buffer, size_t capacity, size_t *size,
                               lpmap_error *error) {
    held_text *text = context;
    (void)error;
    *size = min_size(capacity, text->size - text->position);
    memcpy(buffer, text->bytes + text->position, *size);
    text->position += *size;
    return LPMAP_OK;
}

lpmap_status scan_held(held_text *text, token_syntax syntax, text_parser *parse, void *context,
                       lpmap_error *error) {
    text->position = 0;
    return scan_stream(text->name, give_bytes, text, syntax, parse, context, error);
}

static const char *next_item(const char *rest) {
    for (rest += strspn(rest, SEPARATORS); *rest == '#'; rest += strspn(rest, SEPARATORS))
        rest += strcspn(rest, "\r\n");
    return rest;
}

static const char *first_item(const held_text *text) {
    return next_item(text->bytes + (strncmp(text->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
}

bool starts_with_assignment(const held_text *text) {
    const char *first = first_item(text);
    return strlen(text->bytes) == text->size && first[strcspn(first, "=\r\n")] == '=';
}

typedef struct assigner {
    const lpmap_model *model;
    dictionary variables;
    const char *rest;
    char word[LPMAP_MAX_NAME + 2];
    lpmap_error *error;
} assigner;

/* Returns false, and takes nothing, unless a name in quotes comes next. */
static bool take_quoted(assigner *self) {
    const char *at = self->rest;
    size_t length = 0;
    if (*at != '"')
        return false;
    for (at++; *at && *at != '"' && length + 1 < sizeof self->word; at++)
        self->word[length++] = *(*at == '\\' && at[1] ? ++at : at);
    self->word[length] = '\0';
    self->rest = *at == '"' ? at + 1 : self->rest;
    return *at == '"';
}

static void take_word(assigner *self, size_t length) {
    snprintf(self->word, sizeof self->word, "%.*s", (int)min_size(length, LPMAP_MAX_NAME + 1),
             self->rest);
    self->rest += length;
}

static size_t number_in(const char *word) {
    return word[0] && !word[strspn(word, "0123456789")]
               ? min_size(strtoul(word, NULL, 10), AMBIGUOUS - 1)
               : LPMAP_NONE;
}

static size_t variable_named(const assigner *self, const char *name) {
    const size_t word = dictionary_find(&self->variables, 0, name);
    return word == LPMAP_NONE ? word : self->variables.words[word].value;
}

/* A number is an id where the names are "x4", "x9" and so on, and otherwise a position. */
static size_t find_variable(const assigner *self) {
    char numbered[sizeof self->word + 1];
    snprintf(numbered, sizeof numbered, "x%s", self->word);
    const size_t named = variable_named(self, self->word), by_id = variable_named(self, numbered);
    const size_t position = number_in(self->word + (self->word[0] == 'x'));
    if (named != LPMAP_NONE || (by_id != LPMAP_NONE && number_in(self->word) != LPMAP_NONE))
        return named != LPMAP_NONE ? named : by_id;
    if (position >= own_variable_count(self->model))
        return LPMAP_NONE;
    const char *own = lpmap_variable_name(self->model, position);
    const bool has_id = own && own[0] == 'x' && number_in(own + 1) != LPMAP_NONE;
    return has_id || (own && self->word[0] == 'x') ? LPMAP_NONE : position;
}

static lpmap_status take_variable(assigner *self, size_t *variable) {
    if (!take_quoted(self)) {
        size_t length = 0;
        while (length <= LPMAP_MAX_NAME && !strchr("=\r\n", self->rest[length]))
            length++;
        while (length > 0 && strchr(BLANKS, self->rest[length - 1]))
            length--;
        take_word(self, length);
    }
    self->rest += strspn(self->rest, BLANKS);
    if (*self->rest != '=')
        return FAIL(self->error, LPMAP_ERROR_INPUT, "expected variable=label, not '%s'",
                    text_shown(self->word).text);
    self->rest += 1 + strspn(self->rest + 1, BLANKS);
    *variable = find_variable(self);
    if (*variable >= AMBIGUOUS)
        return FAIL(self->error, LPMAP_ERROR_INPUT, "the model has %s variable '%s'",
                    *variable == AMBIGUOUS ? "more than one" : "no", text_shown(self->word).text);
    return LPMAP_OK;
}

/* The label with the longest name that the text starts with, up to one of these characters. */
static size_t match_label(const lpmap_model *model, size_t variable, const char *text,
                          const char *ends, size_t *length) {
    size_t found = LPMAP_NONE;
    *length = 0;
    for (size_t a = 0; a < label_count(model, variable); a++) {
        const char *name = lpmap_label_name(model, variable, a);
        const size_t own = name ? strlen(name) : 0;
        if (own > 0 && own >= *length && strncmp(text, name, own) == 0 && strchr(ends, text[own])) {
            found = own == *length ? AMBIGUOUS : a;
            *length = own;
        }
    }
    return found;
}

static lpmap_status take_label(assigner *self, size_t variable, size_t *label) {
    const bool is_quoted = take_quoted(self);
    size_t length;
    *label = match_label(self->model, variable, is_quoted ? self->word : self->rest,
                         is_quoted ? "" : SEPARATORS "#", &length);
    if (!is_quoted)
        take_word(self, length > 0 ? length : strcspn(self->rest, SEPARATORS "#"));
    if (*label == LPMAP_NONE)
        *label = number_in(self->word);
    if (*label >= label_count(self->model, variable))
        return FAIL(self->error, LPMAP_ERROR_INPUT, "%s has %s label '%s'",
                    shown_variable(self->model, variable).text,
                    *label == AMBIGUOUS ? "more than one" : "no", text_shown(self->word).text);
    return LPMAP_OK;
}

static lpmap_status assign_all(assigner *self, size_t *labels) {
    for (size_t i = 0, word; i < own_variable_count(self->model); i++) {
        labels[i] = LPMAP_NONE;
        if (!lpmap_variable_name(self->model, i))
            continue;
        TRY(dictionary_enter(&self->variables, 0, lpmap_variable_name(self->model, i), &word,
                             self->error));
        size_t *value = &self->variables.words[word].value;
        *value = *value == LPMAP_NONE ? i : AMBIGUOUS;
    }
    for (size_t variable, label; *(self->rest = next_item(self->rest)); labels[variable] = label) {
        TRY(take_variable(self, &variable));
        TRY(take_label(self, variable, &label));
        if (labels[variable] != LPMAP_NONE && labels[variable] != label)
            return FAIL(self->error, LPMAP_ERROR_INPUT, "%s is given two labels",
                        shown_variable(self->model, variable).text);
    }
    return LPMAP_OK;
}

lpmap_status read_assignments(const held_text *text, const lpmap_model *model, size_t *labels,
                              lpmap_error *error) {
    assigner self = {.model = model, .rest = first_item(text), .error = error};
    const lpmap_status status = assign_all(&self, labels);
    dictionary_free(&self.variables);
    size_t line = 1;
    for (const char *at = text->bytes; status != LPMAP_OK && at < self.rest; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (status != LPMAP_OK)
        error_prefix(error, "%s:%zu: ", text->name, line);
    return status;
}
