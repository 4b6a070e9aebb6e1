#include "lp/export/tags.h"

#include "base/hash_index.h"

#include <string.h>

/* Not isalnum, which depends on the locale. */
static bool is_letter_or_digit(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

/* Each run of other characters becomes one '_'. False if no letter or digit is left. */
static bool make_safe(const char *name, tag *safe) {
    size_t length = 0;
    bool readable = false;
    for (; *name && length < MAX_TAG; name++)
        if (is_letter_or_digit(*name)) {
            safe->text[length++] = *name;
            readable = true;
        } else if (*name == '_' || length == 0 || safe->text[length - 1] != '_') {
            safe->text[length++] = '_';
        }
    safe->text[length] = '\0';
    return readable;
}

static void make_tag(const char *name, const char *prefix, size_t number, tag *made) {
    if (!name || !make_safe(name, made))
        snprintf(made->text, sizeof made->text, "%s%zu", prefix, number);
}

static void append_number(tag *repeated, size_t number) {
    char suffix[MAX_TAG + 1];
    const size_t length = (size_t)snprintf(suffix, sizeof suffix, "~%zu", number);
    memcpy(repeated->text + min_size(strlen(repeated->text), MAX_TAG - length), suffix, length + 1);
}

typedef struct tag_search {
    const tag *tags, *sought;
} tag_search;

static bool is_sought(const void *key, size_t item) {
    const tag_search *search = key;
    return strcmp(search->tags[item].text, search->sought->text) == 0;
}

static bool make_distinct(tag *tags, size_t count) {
    hash_index seen = {0};
    bool fits = true;
    for (size_t k = 0; fits && k < count; k++) {
        const uint64_t hash = hash_bytes(0, tags[k].text, strlen(tags[k].text));
        if (hash_index_find(&seen, hash, is_sought, &(tag_search){tags, &tags[k]}) == LPMAP_NONE)
            fits = hash_index_add(&seen, hash, k);
        else
            append_number(&tags[k], k);
    }
    hash_index_free(&seen);
    return fits;
}

bool tags_init(tag_list *tags, const lpmap_model *model, pool *memory) {
    tags->model = model;
    POOL_ARRAY(memory, tags->variables, model->variable_count);
    POOL_ARRAY(memory, tags->labels, total_labels(model));
    if (memory->failed)
        return false;
    for (size_t i = 0; i < model->variable_count; i++) {
        tag *labels = tags->labels + model->first_label[i];
        make_tag(lpmap_variable_name(model, i), "x", i, &tags->variables[i]);
        for (size_t a = 0; a < label_count(model, i); a++)
            make_tag(lpmap_label_name(model, i, a), "", a, &labels[a]);
        if (model->label_names.count > 0 && !make_distinct(labels, label_count(model, i)))
            return false;
    }
    return model->variable_names.count == 0 ||
           make_distinct(tags->variables, model->variable_count);
}

void write_legend(FILE *file, const char *comment, const tag_list *tags) {
    const lpmap_model *model = tags->model;
    for (size_t i = 0; i < model->variable_count; i++) {
        const char *name = lpmap_variable_name(model, i), *variable = variable_tag(tags, i);
        if (name && strcmp(name, variable) != 0)
            fprintf(file, "%s %s is variable %zu, \"%s\"\n", comment, variable, i, name);
        for (size_t a = 0; a < label_count(model, i); a++) {
            name = lpmap_label_name(model, i, a);
            if (name && strcmp(name, label_tag(tags, i, a)) != 0)
                fprintf(file, "%s %s.%s is its label %zu, \"%s\"\n", comment, variable,
                        label_tag(tags, i, a), a, name);
        }
    }
}
