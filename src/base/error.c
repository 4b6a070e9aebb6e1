#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *lpmap_version(void) {
    return PACKAGE_VERSION;
}

void error_set(lpmap_error *error, lpmap_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_set_system(lpmap_error *error, int number, const char *name, const char *what) {
    char buffer[128];
    error_set(error, LPMAP_ERROR_SYSTEM, "%s: %s: %s", name, what,
              strerror_r(number, buffer, sizeof buffer));
}

void error_prefix(lpmap_error *error, const char *format, ...) {
    if (!error)
        return;
    char prefix[LPMAP_MESSAGE_SIZE * 3 / 4]; /* a very long path must leave room for the cause */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    const lpmap_error cause = *error;
    error_set(error, cause.status, "%s%s", prefix, cause.message);
}
