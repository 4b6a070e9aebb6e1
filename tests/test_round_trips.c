/* Random models go through every pair of writer and reader. The solutions are worked out here, in
 * whole numbers, from the plan that the first file was written from. */
#include "support/support.h"

#include "base/random.h"

enum { VARIABLES = 3, LABELS = 2, LABELINGS = 8, TERMS = 6, FORBIDDEN = 99 };

static const size_t scopes[TERMS][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}};

typedef struct plan {
    int units[TERMS][LABELS * LABELS];
    int exponent; /* of ten, in each cost */
    int bound;
    bool has_bound, maximises;
} plan;

static size_t arity_of(size_t term) {
    return term < VARIABLES ? 1 : 2;
}

static plan draw_plan(uint64_t seed) {
    static const int exponents[] = {0, 0, 0, -1, -2, -12, -17, -200, 2, 13, 200};
    rng random = {scramble(seed)};
    plan made = {.exponent = exponents[random_below(&random, COUNT_OF(exponents))]};
    const int lowest = random_chance(&random, 0.5) ? -4 : 0;
    for (size_t term = 0; term < TERMS; term++)
        for (size_t k = 0; k < COUNT_OF(made.units[term]); k++)
            made.units[term][k] =
                random_chance(&random, 0.1) ? FORBIDDEN : lowest + (int)random_below(&random, 9);
    made.has_bound = abs(made.exponent) <= 13 && random_chance(&random, 0.8);
    made.bound = TERMS * lowest + 12 + (int)random_below(&random, 16);
    made.maximises = made.has_bound && random_chance(&random, 0.3);
    return made;
}

/* A bit for each optimal labeling, whose own bits are the labels. */
static int optima_of_plan(const plan *model) {
    int optima = 0, least = model->has_bound ? model->bound - 1 : 1000;
    for (size_t x = 0; x < LABELINGS; x++) {
        int energy = 0;
        for (size_t term = 0; term < TERMS; term++) {
            const size_t a = x >> scopes[term][0] & 1, b = x >> scopes[term][1] & 1;
            const int units = model->units[term][arity_of(term) == 1 ? a : LABELS * a + b];
            energy += units == FORBIDDEN ? 100000 : units;
        }
        optima = energy < least ? 1 << x : energy == least ? optima | 1 << x : optima;
        least = energy < least ? energy : least;
    }
    return optima;
}

static void write_table(FILE *file, const plan *model, size_t term, int sign,
                        const char *forbidden) {
    for (size_t k = 0; k < LABELS * arity_of(term); k++)
        if (model->units[term][k] == FORBIDDEN)
            fprintf(file, " %s", forbidden);
        else
            fprintf(file, " %de%d", sign * model->units[term][k], model->exponent);
}

static const char *write_plan(const plan *model) {
    const char *name = model->has_bound ? "plan.cfn" : "plan.LG";
    FILE *file = fopen(name, "w");
    const int sign = model->maximises || !model->has_bound ? -1 : 1;
    if (model->has_bound)
        fprintf(file, "{{p %c%de%d} {u [C C#] v [no yes] w 2} [", model->maximises ? '>' : '<',
                sign * model->bound, model->exponent);
    else
        fputs("MARKOV 3 2 2 2 6  1 0 1 1 1 2  2 0 1 2 1 2 2 0 2", file);
    for (size_t term = 0; term < TERMS; term++) {
        if (!model->has_bound)
            fprintf(file, "\n%zu", LABELS * arity_of(term));
        else if (arity_of(term) == 1)
            fprintf(file, "\n[[%zu] [", term);
        else
            fprintf(file, "\n[[%zu %zu] [", scopes[term][0], scopes[term][1]);
        write_table(file, model, term, sign, sign < 0 ? "-inf" : "inf");
        fputs(model->has_bound ? "]]" : "", file);
    }
    fputs(model->has_bound ? "]}\n" : "\n", file);
    fclose(file);
    return name;
}

/* Energies within a thousandth of the plan's unit are ties. */
static int optima_of_file(const char *path, double unit) {
    lpmap_model *model = model_from_file(path);
    double energies[LABELINGS], least = INFINITY;
    for (size_t x = 0; x < LABELINGS; x++) {
        energies[x] = naive_energy(model, (size_t[]){x & 1, x >> 1 & 1, x >> 2});
        if (energies[x] < lpmap_upper_bound(model) - unit / 1000)
            least = fmin(least, energies[x]);
    }
    int optima = 0;
    for (size_t x = 0; x < LABELINGS && isfinite(least); x++)
        optima |= (energies[x] <= least + unit / 1000) << x;
    lpmap_model_free(model);
    return optima;
}

static const char *const formats[] = {"lg", "uai", "wcsp", "cfn"};

static void assert_pipe_keeps(const char *from, const char *format, int optima) {
    const bool has_own_layout = strcmp(format, "wcsp") == 0 || strcmp(format, "cfn") == 0;
    const outcome result =
        shell("lpmap convert %s --shift --to %s -o - | lpmap certify - --json %s%s", from, format,
              has_own_layout ? "--format " : "", has_own_layout ? format : "");
    if (result.code == 2)
        return;
    const json_t *labeling = json_object_get(json_of(result, 0), "labeling");
    json_int_t x = 0;
    for (size_t i = 0; i < json_array_size(labeling); i++)
        x |= json_integer_value(json_array_get(labeling, i)) << i;
    assert_true(json_is_null(labeling) ? optima == 0 : optima >> x & 1);
}

/* Returns whether the file was written. */
static bool assert_trip_keeps(const char *from, const char *to, const char *format,
                              const plan *model) {
    assert_pipe_keeps(from, format, optima_of_plan(model));
    const int code = shell("lpmap convert %s --shift -o %s", from, to).code;
    assert_true(code == 0 || code == 2);
    if (code == 0)
        assert_int_equal(optima_of_file(to, pow(10, model->exponent)), optima_of_plan(model));
    return code == 0;
}

TEST(every_pair_of_writer_and_reader_keeps_the_solutions_or_stops) {
    size_t trips[COUNT_OF(formats)][COUNT_OF(formats)] = {{0}}, infeasible = 0;
    for (size_t seed = 0; seed < case_count(16); seed++) {
        const plan model = draw_plan(seed);
        const char *name = write_plan(&model);
        infeasible += optima_of_plan(&model) == 0;
        assert_int_equal(optima_of_file(name, pow(10, model.exponent)), optima_of_plan(&model));
        for (size_t a = 0; a < COUNT_OF(formats); a++) {
            const char *first = formatted("first.%s", formats[a]);
            if (!assert_trip_keeps(name, first, formats[a], &model))
                continue;
            for (size_t b = 0; b < COUNT_OF(formats); b++)
                trips[a][b] += assert_trip_keeps(first, formatted("second.%s", formats[b]),
                                                 formats[b], &model);
        }
    }
    assert_true(infeasible > 0);
    for (size_t a = 0; a < COUNT_OF(formats); a++)
        for (size_t b = 0; b < COUNT_OF(formats); b++)
            assert_true(trips[a][b] > 0);
}

RUN_TESTS(T(every_pair_of_writer_and_reader_keeps_the_solutions_or_stops))
