#include "cli/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *json_number(double number) {
    if (isinf(number))
        return json_string(number > 0 ? "inf" : "-inf");
    return isnan(number) ? json_null() : json_real(number + 0.0);
}

json_t *json_size(size_t size) {
    return json_integer((json_int_t)size);
}

/* The length of the character that starts here, or 0 if none does. */
static size_t character_length(const char *text) {
    enum { LONGEST = 4 };
    for (size_t length = 1; length <= LONGEST && text[length - 1]; length++) {
        json_t *character = json_stringn(text, length);
        json_decref(character);
        if (character)
            return length;
    }
    return 0;
}

json_t *json_text(const char *text) {
    json_t *value = json_string(text);
    char *mended = value ? NULL : strdup(text);
    for (char *at = mended; at && *at;) {
        const size_t length = character_length(at);
        if (length == 0)
            *at = '?';
        at += length;
    }
    if (mended)
        value = json_string(mended);
    free(mended);
    return value;
}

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

json_t *json_labeling(const lpmap_model *model, const size_t *labeling) {
    if (!labeling)
        return json_null();
    json_t *labels = json_array();
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        labels = json_with_item(labels, json_size(labeling[i]));
    return labels;
}

json_t *json_lp(const lpmap_model *model, const lpmap_lp_solution *lp) {
    const bool limit = lp->status == LPMAP_LP_LIMIT;
    const bool solves =
        lp->integral && lpmap_is_under_bound(model, lpmap_energy(model, lp->labeling));
    /* clang-format off */
    return json_pack("{ss so so sb so so so so so so so so}",
                     "status", lpmap_lp_status_name(lp->status),
                     "optimum", json_number(lp->optimum),
                     "integral", limit ? json_null() : json_boolean(lp->integral),
                     "exact", lp->exact,
                     "seconds", json_number(lp->seconds),
                     "lower", json_number(lp->lower),
                     "upper", json_number(lp->upper),
                     "labeling", json_labeling(model, solves ? lp->labeling : NULL),
                     "route", limit ? json_null() : json_string(lp->route),
                     "rows", json_size(lp->rows),
                     "columns", json_size(lp->columns),
                     "reason", limit ? json_text(lp->reason) : json_null());
    /* clang-format on */
}

exit_code print_json(json_t *object, exit_code code) {
    /* Not json_dumps, which drops a key without a word if memory runs out there. */
    const bool printed = object && json_dumpf(object, stdout, JSON_REAL_PRECISION(17)) == 0;
    json_decref(object);
    if (!printed && !ferror(stdout)) /* main reports a failed write */
        return complain("out of memory");
    putchar('\n');
    return code;
}
