#include "model/names.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Whether it is a control character, ends a line, or sets the direction of what follows. */
static bool is_control(uint32_t code) {
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* A control character would let a name break or reorder a report, or command a terminal. */
lpmap_status check_name(const char *name, lpmap_error *error) {
    const size_t length = strlen(name);
    if (length == 0)
        return FAIL(error, LPMAP_ERROR_INPUT, "a name is empty");
    if (length > LPMAP_MAX_NAME)
        return FAIL(error, LPMAP_ERROR_LIMIT, "a name of %zu bytes is past the limit of %zu",
                    length, LPMAP_MAX_NAME);
    while (*name) {
        const uint32_t code = take_character(&name);
        if (is_control(code))
            return FAIL(error, LPMAP_ERROR_INPUT, "a name holds the control character U+%04X",
                        code);
    }
    return LPMAP_OK;
}

lpmap_status name_list_set(name_list *list, size_t index, const char *name, lpmap_error *error) {
    TRY(check_name(name, error));
    char *copy = duplicate(name, strlen(name) + 1, 1);
    if (!copy || !reserve(&list->names, &list->capacity, index + 1, sizeof(char *))) {
        free(copy);
        return FAIL_MEMORY(error);
    }
    while (list->count <= index)
        list->names[list->count++] = NULL;
    free(list->names[index]);
    list->names[index] = copy;
    return LPMAP_OK;
}

void name_list_free(name_list *list) {
    for (size_t k = 0; k < list->count; k++)
        free(list->names[k]);
    free(list->names);
}
