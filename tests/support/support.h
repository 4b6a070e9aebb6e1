/* What the tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <lpmap/lpmap.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The suite of a test program, in a scratch folder that is its working directory. */
#define RUN_TESTS(...)                                                                             \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);                        \
    }
#define TEST(name) static void name(void **state __attribute__((unused)))
#define T(name) cmocka_unit_test(name)

int enter_scratch(void **state);
int leave_scratch(void **state);

/* ---- Assertions ---- */

/* Unlike cmocka's, this fails NaN, and compares infinities and doubles as they are. */
#define assert_near(found, expected, tolerance)                                                    \
    check_near((found), (expected), (tolerance), #found, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

/* `call` may name `&test_error` as its error. */
#define assert_ok(call) check_ok((call), __FILE__, __LINE__)
#define assert_refused(call, status, part)                                                         \
    (assert_int_equal((call), (status)), assert_contains(test_error.message, (part)))

extern lpmap_error test_error;

void check_near(double found, double expected, double tolerance, const char *what, const char *file,
                int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_ok(lpmap_status status, const char *file, int line);

/* ---- Files. A returned path or text lasts until the test program ends. ---- */

const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *source_path(const char *relative);

/* Skips the test if the shared folder is absent. */
const char *shared_path(const char *relative);

const char *put_file(const char *name, const char *text);
const char *file_text(const char *name);

/* ---- Models ---- */

/* How many seeded cases a property test tries: `usual`, unless LPMAP_TEST_CASES says otherwise. */
size_t case_count(size_t usual);

lpmap_model *model_from_costs(const char *uai_text);
lpmap_model *model_from_file(const char *path);
lpmap_model *seeded_case(uint64_t seed, size_t index);
lpmap_model *recipe_model(lpmap_graph_family graph, lpmap_cost_family costs, size_t size,
                          size_t labels, uint64_t seed);
double lp_optimum_of(const lpmap_model *model);
void assert_same_model(const lpmap_model *a, const lpmap_model *b);

/* Slow and obvious, through the public accessors alone. */
double naive_energy(const lpmap_model *model, const size_t *labeling);
double naive_optimum(const lpmap_model *model);
double naive_bound(const lpmap_model *model, const double *phi);
double naive_magnitude(const lpmap_model *model);

/* ---- Commands ---- */

typedef struct outcome {
    int code;
    const char *out, *err;
} outcome;

/* Runs a shell command, in which `lpmap` is the program under test. */
outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The one JSON object that a command printed, after checking its exit status. */
json_t *json_of(outcome result, int code);

/* A number, "inf" or "-inf". */
double number_at(const json_t *object, const char *key);
const char *text_at(const json_t *object, const char *key);

#endif
