/* Output for people. */
#include "cli/cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

exit_code complain(const char *format, ...) {
    end_progress();
    va_list arguments;
    va_start(arguments, format);
    fputs("lpmap: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_BAD_INPUT;
}

exit_code complain_of(const lpmap_error *error) {
    return complain("%s", error->message);
}

void print_field(const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%-10s ", name);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
}

void print_indented(const char *lines) {
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        printf("    %.*s\n", (int)length, lines);
        lines += length + (lines[length] != '\0');
    }
}

void print_labeling(const lpmap_model *model, const size_t *labeling) {
    enum { SHOWN = 1000 };
    const size_t count = lpmap_variable_count(model);
    printf("%-10s", "labeling");
    for (size_t i = 0; i < count && i < SHOWN; i++)
        printf(" %zu", labeling[i]);
    if (count > SHOWN)
        printf(" ... (--json has all %zu)", count);
    putchar('\n');
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
