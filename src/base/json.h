/* Building JSON. A value that could not be made is NULL, and so is whatever is built from it. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>

typedef struct json_member {
    const char *key;
    json_t *value;
} json_member;

/* Each takes the values: JSON_OBJECT({"bound", json_number(b)}, {"name", json_text(name)}). */
#define JSON_OBJECT(...) json_of_members((const json_member[]){__VA_ARGS__, {0}})
json_t *json_of_members(const json_member *members);

/* Each takes `item`, and returns the container; or frees both. */
json_t *json_with_item(json_t *array, json_t *item);
json_t *json_with_key(json_t *object, const char *key, json_t *item);

/* "inf" or "-inf" if infinite, and null if NaN. */
json_t *json_number(double number);
json_t *json_size(size_t size);

/* Each is null for NULL. In a text, a byte that is not UTF-8 becomes '?'. */
json_t *json_sizes(const size_t *sizes, size_t count);
json_t *json_text(const char *text);

#endif
