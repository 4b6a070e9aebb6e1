/* Numbers and text as JSON. */
#include "verify/explain/data.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>

json_t *data_number(double number) {
    if (isfinite(number))
        return json_real(number + 0.0);
    return json_string(isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
}

json_t *data_exact_number(double number) {
    json_t *value = data_number(number);
    char text[32] = "";
    if (!json_is_real(value))
        return value;
    const bool is_dumped = json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY) > 0;
    json_decref(value);
    return is_dumped ? json_string(text) : NULL;
}

json_t *data_numbers(const double *numbers, size_t count) {
    json_t *array = numbers ? json_array() : json_null();
    for (size_t k = 0; numbers && k < count; k++)
        array = json_with_item(array, data_number(numbers[k]));
    return array;
}

json_t *data_text(const char *text, size_t most_bytes) {
    if (!text)
        return json_null();
    char cut[LPMAP_MESSAGE_SIZE + sizeof "..."];
    const size_t length = length_within(text, min_size(most_bytes, LPMAP_MESSAGE_SIZE));
    snprintf(cut, sizeof cut, "%.*s%s", (int)length, text, text[length] ? "..." : "");
    return json_text(cut);
}

json_t *data_name(const char *name, size_t number) {
    return name ? data_text(name, LONGEST_NAME) : json_sprintf("%zu", number);
}

json_t *data_term_name(const lpmap_model *model, size_t term) {
    return data_text(lpmap_name_term(model, term).text, SIZE_MAX);
}
