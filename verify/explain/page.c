/* Puts the style, the data and the scripts into page/page.html. */
#include "base/error.h"
#include "io/output.h"
#include "verify/explain/data.h"
#include "verify/explain/embedded.h"

#include <string.h>

/* Digits that a double always keeps: 0.1 stays 0.1. */
#define DUMP_FLAGS (JSON_COMPACT | JSON_REAL_PRECISION(15))

typedef struct sink {
    FILE *file; /* NULL to count alone */
    size_t bytes;
} sink;

/* A '<' can only be in a string, and there it could end the script element or open a comment. */
static int put_data(const char *bytes, size_t size, void *context) {
    static const char escaped[] = "\\u003c";
    sink *out = context;
    for (size_t k = 0; k < size; k++) {
        out->bytes += bytes[k] == '<' ? strlen(escaped) : 1;
        if (out->file && bytes[k] == '<')
            fputs(escaped, out->file);
        else if (out->file)
            fputc(bytes[k], out->file);
    }
    return 0;
}

/* Copies the template up to a marker, and returns what follows that. */
static const char *copy_up_to(FILE *file, const char *template, const char *marker) {
    const char *found = strstr(template, marker);
    fwrite(template, 1, (size_t)(found - template), file);
    return found + strlen(marker);
}

static lpmap_status write_page(FILE *file, void *data, lpmap_error *error) {
    const char *rest = copy_up_to(file, (const char *)embedded_html, "/* style */");
    fputs((const char *)embedded_style, file);
    rest = copy_up_to(file, rest, "/* data */");
    if (json_dump_callback(data, put_data, &(sink){file, 0}, DUMP_FLAGS) != 0)
        return FAIL_MEMORY(error);
    rest = copy_up_to(file, rest, "/* script */");
    fputs((const char *)embedded_script, file);
    fputs(rest, file);
    return LPMAP_OK;
}

/* The last solver that still has its tables, one that failed only if there is no other. */
static size_t least_needed(const lpmap_explanation *whole, const bool *brief) {
    size_t found = LPMAP_NONE;
    for (size_t k = 0; k < whole->count; k++)
        if (!brief[k] && (found == LPMAP_NONE || whole->verdicts[k].violation_count == 0 ||
                          whole->verdicts[found].violation_count > 0))
            found = k;
    return found;
}

/* The frames were kept to a budget of numbers, but long names can still fill the page. */
static lpmap_status make_data_that_fits(const lpmap_explanation *whole, const char *title,
                                        json_t **data, lpmap_error *error) {
    const size_t fixed = strlen((const char *)embedded_html) +
                         strlen((const char *)embedded_style) +
                         strlen((const char *)embedded_script);
    bool brief[LPMAP_MAX_EXPLAINED_SOLVERS] = {false};
    for (;;) {
        sink counter = {NULL, fixed};
        *data = page_data(whole, title, brief);
        if (!*data || json_dump_callback(*data, put_data, &counter, DUMP_FLAGS) != 0)
            return FAIL_MEMORY(error);
        if (counter.bytes < LPMAP_MAX_PAGE_BYTES)
            return LPMAP_OK;
        const size_t solver = least_needed(whole, brief);
        if (solver == LPMAP_NONE)
            return FAIL(error, LPMAP_ERROR_LIMIT, "the page would have %zu bytes; the limit is %zu",
                        counter.bytes, LPMAP_MAX_PAGE_BYTES);
        brief[solver] = true;
        json_decref(*data);
    }
}

lpmap_status lpmap_write_page(const lpmap_explanation *explanation, const char *title,
                              const char *path, lpmap_error *error) {
    json_t *data;
    lpmap_status status = make_data_that_fits(explanation, title ? title : "A model", &data, error);
    if (status == LPMAP_OK)
        status = write_file(path, write_page, data, error);
    json_decref(data);
    return status;
}
