#include "base/json.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *json_with_item(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *json_with_key(json_t *object, const char *key, json_t *item) {
    if (json_object_set_new(object, key, item) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *json_of_members(const json_member *members) {
    json_t *object = json_object();
    for (; members->key; members++)
        object = json_with_key(object, members->key, members->value);
    return object;
}

json_t *json_number(double number) {
    if (isinf(number))
        return json_string(number > 0 ? "inf" : "-inf");
    return isnan(number) ? json_null() : json_real(number + 0.0);
}

json_t *json_size(size_t size) {
    return json_integer((json_int_t)size);
}

json_t *json_sizes(const size_t *sizes, size_t count) {
    json_t *array = sizes ? json_array() : json_null();
    for (size_t k = 0; sizes && k < count; k++)
        array = json_with_item(array, json_size(sizes[k]));
    return array;
}

json_t *json_text(const char *text) {
    char *mended = text ? strdup(text) : NULL;
    for (const char *rest = mended; rest && *rest;)
        if (take_character(&rest) == BROKEN_CHARACTER)
            mended[rest - mended - 1] = '?';
    json_t *value = text ? json_string(mended) : json_null();
    free(mended);
    return value;
}
