/* Assertions, files and commands. */
#include "support.h"

#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

lpmap_error test_error;

static char scratch[PATH_MAX];
static json_t *kept; /* owns every text and object that was handed out */

static json_t *keep(json_t *value) {
    assert_int_equal(json_array_append_new(kept, value), 0);
    return value;
}

static const char *keep_text(char *text) {
    json_t *value = keep(json_string_nocheck(text));
    free(text);
    return json_string_value(value);
}

int enter_scratch(void **state) {
    (void)state;
    const char *temporary = getenv("TMPDIR");
    kept = json_array();
    snprintf(scratch, sizeof scratch, "%s/lpmap-test-XXXXXX", temporary ? temporary : "/tmp");
    return mkdtemp(scratch) && chdir(scratch) == 0 ? 0 : -1;
}

int leave_scratch(void **state) {
    (void)state;
    const int code = chdir("/") == 0 ? system(formatted("rm -rf '%s'", scratch)) : -1;
    json_decref(kept);
    return code;
}

void check_near(double found, double expected, double tolerance, const char *what, const char *file,
                int line) {
    if (found != expected && !(isfinite(expected) && fabs(found - expected) <= tolerance))
        _assert_true(
            0, formatted("%s is %.17g, not %.17g within %g", what, found, expected, tolerance),
            file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part))
        _assert_true(0, formatted("\"%s\" is not in \"%.700s\"", part, text ? text : "(null)"),
                     file, line);
}

void check_ok(lpmap_status status, const char *file, int line) {
    _assert_true(status == LPMAP_OK, test_error.message, file, line);
}

static const char *formatted_from(const char *format, va_list arguments) {
    char *text = NULL;
    assert_true(vasprintf(&text, format, arguments) >= 0);
    return keep_text(text);
}

const char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = formatted_from(format, arguments);
    va_end(arguments);
    return text;
}

static const char *from_environment(const char *name) {
    const char *value = getenv(name);
    if (!value)
        fail_msg("%s is not set; run the tests with 'make check'", name);
    return value;
}

const char *source_path(const char *relative) {
    return formatted("%s/%s", from_environment("LPMAP_SOURCE"), relative);
}

const char *shared_path(const char *relative) {
    const char *path = source_path(formatted("../shared/%s", relative));
    if (access(path, R_OK) != 0)
        skip();
    return path;
}

const char *put_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return name;
}

const char *file_text(const char *name) {
    FILE *file = fopen(name, "r");
    assert_non_null(file);
    char *text = NULL;
    size_t capacity = 0;
    const bool empty = getdelim(&text, &capacity, '\0', file) < 0;
    fclose(file);
    if (empty)
        free(text);
    return empty ? "" : keep_text(text);
}

outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = formatted_from(format, arguments);
    va_end(arguments);
    const int status =
        system(formatted("PATH=$(dirname '%s'):$PATH; (%s\n) </dev/null >.out 2>.err",
                         from_environment("LPMAP"), command));
    assert_true(WIFEXITED(status));
    return (outcome){WEXITSTATUS(status), file_text(".out"), file_text(".err")};
}

json_t *json_of(outcome result, int code) {
    if (result.code != code)
        fail_msg("exit status %d, not %d: %.400s %.400s", result.code, code, result.err,
                 result.out);
    json_t *object = json_loads(result.out, JSON_REJECT_DUPLICATES, NULL);
    assert_true(json_is_object(object));
    return keep(object);
}

double number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (json_is_string(value))
        return strtod(json_string_value(value), NULL);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "(no text)";
}
