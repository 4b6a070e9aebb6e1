/* Evidence: a count and that many pairs of variable and label, perhaps after a sample count of 1.
 * Only the number of tokens tells the two forms apart. A third is "smoke=yes". */
#include "io/assignments.h"
#include "io/reading.h"

#include <stdlib.h>

typedef struct located_number {
    size_t value, line;
} located_number;

typedef struct evidence {
    located_number *numbers;
    size_t count, capacity;
    size_t *observed; /* by variable: its label plus one, or 0 */
} evidence;

static lpmap_status read_numbers(scanner *text, evidence *file) {
    TRY(scan_next(text));
    while (text->token[0]) {
        if (!RESERVE(file->numbers, file->capacity, file->count + 1))
            return FAIL_MEMORY(text->error);
        file->numbers[file->count].line = text->line;
        TRY(token_size(text, "a number in an evidence file", &file->numbers[file->count++].value));
        TRY(scan_next(text));
    }
    return LPMAP_OK;
}

/* The .fg reader keeps ids that are not positions as the names "x4", "x9", in ascending order. */
static lpmap_status find_variable(scanner *text, const reading *into, size_t id, size_t *variable) {
    const lpmap_model *model = builder_model(into->builder);
    *variable = id;
    if (into->notes->format != LPMAP_FORMAT_FG || model->variable_names.count == 0)
        return LPMAP_OK;
    for (size_t low = 0, high = model->variable_count; low < high;) {
        *variable = low + (high - low) / 2;
        const size_t found = strtoul(lpmap_variable_name(model, *variable) + 1, NULL, 10);
        if (found == id)
            return LPMAP_OK;
        if (found < id)
            low = *variable + 1;
        else
            high = *variable;
    }
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the .fg file has no variable with the id %zu", id);
}

static lpmap_status observe(scanner *text, evidence *file, const reading *into,
                            const located_number *pair) {
    const size_t label = pair[1].value;
    size_t variable;
    text->line = pair[1].line;
    TRY(find_variable(text, into, pair[0].value, &variable));
    TRY(scan_locate(text, lpmap_builder_fix(into->builder, variable, label, text->error)));
    if (file->observed[variable] && file->observed[variable] != label + 1)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "variable %zu is given both label %zu and %zu",
                         pair[0].value, file->observed[variable] - 1, label);
    into->notes->observed += !file->observed[variable];
    file->observed[variable] = label + 1;
    return LPMAP_OK;
}

/* A count of samples, and that many lines with a count and its pairs. They could pass for pairs. */
static bool has_several_samples(const evidence *file) {
    const located_number *numbers = file->numbers;
    size_t samples = 0, at = 1;
    bool is_one_a_line = file->count == 1 + 2 * numbers[0].value;
    for (size_t k = 1; k < file->count; k++)
        is_one_a_line &= numbers[k].line != numbers[k - 1].line;
    for (; at < file->count; samples++) {
        if (numbers[at].line == numbers[at - 1].line ||
            numbers[at].value > (file->count - at - 1) / 2)
            return false;
        at += 1 + 2 * numbers[at].value;
    }
    return samples > 1 && samples == numbers[0].value && !is_one_a_line;
}

static lpmap_status apply(scanner *text, evidence *file, const reading *into) {
    if (file->count == 0)
        return LPMAP_OK;
    text->line = file->numbers[0].line;
    if (has_several_samples(file))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the file holds %zu samples, but may hold only one",
                         file->numbers[0].value);
    if (file->numbers[0].value == 0 && file->count > 1) { /* as merlin writes */
        warn(text, into->notes,
             "the count is 0, so there is no evidence, and the %zu numbers after it are ignored",
             file->count - 1);
        return LPMAP_OK;
    }
    const size_t start = file->count % 2 == 0 && file->numbers[0].value == 1;
    const size_t stated = file->numbers[start].value, following = file->count - start - 1;
    text->line = file->numbers[start].line;
    if (following % 2 != 0 || stated != following / 2)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the count says %zu pairs of variable and label, but %zu numbers follow "
                         "(a file may hold only one sample)",
                         stated, following);
    for (size_t k = start + 1; k < file->count; k += 2)
        TRY(observe(text, file, into, &file->numbers[k]));
    return LPMAP_OK;
}

static lpmap_status parse_evidence(scanner *text, void *context) {
    const reading *into = context;
    evidence file = {0};
    file.observed = allocate(builder_model(into->builder)->variable_count, sizeof *file.observed);
    if (!file.observed)
        return FAIL_MEMORY(text->error);
    lpmap_status status = read_numbers(text, &file);
    if (status == LPMAP_OK)
        status = apply(text, &file, into);
    free(file.numbers);
    free(file.observed);
    return status;
}

static lpmap_status observe_by_name(const held_text *text, const reading *into, size_t *labels,
                                    lpmap_error *error) {
    const lpmap_model *model = builder_model(into->builder);
    TRY(read_assignments(text, model, labels, error));
    for (size_t i = 0; i < own_variable_count(model); i++)
        if (labels[i] != LPMAP_NONE) {
            TRY(lpmap_builder_fix(into->builder, i, labels[i], error));
            into->notes->observed++;
        }
    return LPMAP_OK;
}

static lpmap_status read_held(held_text *text, reading into, lpmap_error *error) {
    if (!starts_with_assignment(text))
        return scan_held(text, (token_syntax){.separators = ",;", .comment_line = 'c'},
                         parse_evidence, &into, error);
    size_t *labels = allocate(builder_model(into.builder)->variable_count, sizeof *labels);
    const lpmap_status status =
        labels ? observe_by_name(text, &into, labels, error) : FAIL_MEMORY(error);
    free(labels);
    return status;
}

lpmap_status read_evidence(const char *path, const reading *into, lpmap_error *error) {
    held_text text;
    lpmap_status status = hold_text(path, &text, error);
    if (status == LPMAP_OK)
        status = read_held(&text, *into, error);
    free(text.bytes);
    return status;
}
