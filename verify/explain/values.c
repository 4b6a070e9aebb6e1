/* Numbers and text as JSON. */
#include "verify/explain/data.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

json_t *data_number(double number) {
    if (isfinite(number))
        return json_real(number + 0.0);
    return json_string(isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
}

json_t *data_count(size_t count) {
    return json_integer((json_int_t)count);
}

void data_append(json_t **array, json_t *item) {
    if (json_array_append_new(*array, item) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

json_t *data_numbers(const double *numbers, size_t count) {
    json_t *array = numbers ? json_array() : json_null();
    for (size_t k = 0; numbers && k < count; k++)
        data_append(&array, data_number(numbers[k]));
    return array;
}

json_t *data_counts(const size_t *counts, size_t count) {
    json_t *array = counts ? json_array() : json_null();
    for (size_t k = 0; counts && k < count; k++)
        data_append(&array, data_count(counts[k]));
    return array;
}

static bool continues_a_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

json_t *data_text(const char *text, size_t most_bytes) {
    if (!text)
        return json_null();
    char cut[LPMAP_MESSAGE_SIZE + sizeof "..."];
    size_t length = strnlen(text, min_size(most_bytes, LPMAP_MESSAGE_SIZE));
    while (length > 0 && continues_a_character(text[length]))
        length--;
    snprintf(cut, sizeof cut, "%.*s%s", (int)length, text, text[length] ? "..." : "");
    json_t *value = json_string(cut);
    for (size_t k = 0; !value && k < length; k++) /* it is not UTF-8 */
        if ((unsigned char)cut[k] > 127)
            cut[k] = '?';
    return value ? value : json_string(cut);
}

json_t *data_name(const char *name, size_t number) {
    return name ? data_text(name, LONGEST_NAME) : json_sprintf("%zu", number);
}

json_t *data_term_name(const lpmap_model *model, size_t term) {
    return data_text(lpmap_name_term(model, term).text, SIZE_MAX);
}
