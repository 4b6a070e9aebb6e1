/* Filling in an lpmap_error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <lpmap/base.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

/* Returns from the calling function if `call` fails. For functions that own nothing yet. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const lpmap_status try_status = (call);                                                    \
        if (try_status != LPMAP_OK)                                                                \
            return try_status;                                                                     \
    } while (0)

/* Records the message, and has the value `status`. A macro, so that analysers see that value. */
#define FAIL(error, status, ...) (error_set((error), (status), __VA_ARGS__), (lpmap_status)(status))
#define FAIL_MEMORY(error) FAIL((error), LPMAP_ERROR_MEMORY, "out of memory")

void error_set(lpmap_error *error, lpmap_status status, const char *format, ...) PRINTF_LIKE(3);

/* "name: what: the system's words for `number`". */
void error_set_system(lpmap_error *error, int number, const char *name, const char *what);
#define FAIL_SYSTEM(error, number, name, what)                                                     \
    (error_set_system((error), (number), (name), (what)), LPMAP_ERROR_SYSTEM)

/* Puts text before the message that is there. */
void error_prefix(lpmap_error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
