#include "proofs.h"

#include <gmp.h>

enum { MOST_VARIABLES = 4, MOST_LABELS = 3 };

/* Sets of variables, and of labels, are bits. */
static void put_bits(FILE *file, unsigned bits) {
    for (unsigned k = 0; bits >> k; k++)
        if (bits >> k & 1)
            fprintf(file, " %u", k);
}

static const char *close_text(FILE *file, char **text) {
    assert_int_equal(fclose(file), 0);
    const char *kept = formatted("%s", *text);
    free(*text);
    return kept;
}

/* A file system may wait for the disk when a file is written over, but not for a new one. */
const char *put_proof(const char *text) {
    remove("proof");
    return put_file("proof", text);
}

/* ---- Models ---- */

static double random_cost(rng *random, size_t style) {
    static const double scales[] = {1e-300, 1e-17, 1, 1e9, 1e249, 5e-324};
    const double whole = (double)random_below(random, 7) - 3;
    if (style < 2)
        return style ? 6 * whole + 1 : whole;
    return style == 2 ? random_unit(random) - 0.5 : whole * scales[random_below(random, 6)] / 2;
}

lpmap_model *random_proof_model(rng *random, const char *path) {
    const size_t count = 1 + random_below(random, MOST_VARIABLES), style = random_below(random, 4);
    const size_t factors = 1 + random_below(random, 7);
    const double forbidden = 0.15 * (double)random_below(random, 3);
    size_t labels[MOST_VARIABLES], sizes[8];
    remove(path);
    FILE *file = fopen(path, "w");
    fprintf(file, "MARKOV %zu\n", count);
    for (size_t i = 0; i < count; i++) {
        labels[i] = random_chance(random, 0.1) ? 1 : 2 + random_below(random, MOST_LABELS - 1);
        fprintf(file, "%zu ", labels[i]);
    }
    fprintf(file, "%zu\n", factors);
    for (size_t f = 0; f < factors; f++) {
        const unsigned scope = (unsigned)random_below(random, 1U << count);
        fprintf(file, "%d", __builtin_popcount(scope));
        sizes[f] = 1;
        for (size_t k = 0; k < count; k++) {
            const size_t i = (k + f) % count;
            if (scope >> i & 1) {
                fprintf(file, " %zu", i);
                sizes[f] *= labels[i];
            }
        }
        fputc('\n', file);
    }
    for (size_t f = 0; f < factors; f++) {
        fprintf(file, "\n%zu", sizes[f]);
        for (size_t e = 0; e < sizes[f]; e++)
            fprintf(file, " %.17g",
                    random_chance(random, sizes[f] > 1 ? forbidden : forbidden / 4)
                        ? -INFINITY
                        : random_cost(random, style));
    }
    assert_int_equal(fclose(file), 0);
    return model_from_file(path);
}

/* ---- The truth ---- */

enum { MOST_ENUMERATED = 64 }; /* variables */

/* False if the labeling is forbidden. */
static bool exact_energy(mpq_t energy, const lpmap_model *model, const size_t *labeling) {
    if (isinf(naive_energy(model, labeling)))
        return false;
    mpq_t cost;
    mpq_init(cost);
    mpq_set_d(energy, lpmap_constant(model));
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        mpq_set_d(cost, lpmap_unary_costs(model, i)[labeling[i]]);
        mpq_add(energy, energy, cost);
    }
    for (size_t f = 0; f < lpmap_factor_count(model); f++) {
        size_t labels[MOST_ENUMERATED];
        for (size_t k = 0; k < lpmap_factor_arity(model, f); k++)
            labels[k] = labeling[lpmap_factor_scope(model, f)[k]];
        mpq_set_d(cost, lpmap_factor_cost(model, f, labels));
        mpq_add(energy, energy, cost);
    }
    mpq_clear(cost);
    return true;
}

/* False if the model is infeasible. */
static bool exact_optimum(mpq_t optimum, const lpmap_model *model, size_t *best) {
    const size_t count = lpmap_variable_count(model);
    size_t labeling[MOST_ENUMERATED] = {0};
    const double rounding = 1e-9 * (naive_magnitude(model) + fabs(lpmap_constant(model))) + 1e-320;
    double clearly_worse = INFINITY;
    bool found = false;
    mpq_t energy;
    mpq_init(energy);
    for (size_t i = 0; i < count;) {
        if (naive_energy(model, labeling) <= clearly_worse &&
            exact_energy(energy, model, labeling) && (!found || mpq_cmp(energy, optimum) < 0)) {
            found = true;
            clearly_worse = mpq_get_d(energy) + rounding;
            mpq_set(optimum, energy);
            memcpy(best, labeling, count * sizeof *labeling);
        }
        for (i = 0; i < count && ++labeling[i] == lpmap_label_count(model, i); i++)
            labeling[i] = 0;
    }
    mpq_clear(energy);
    return found;
}

/* Reads `text` into `value`, and checks that `rounded` is the next double towards `outwards`. */
static void read_bound(mpq_t value, const char *text, double rounded, double outwards) {
    mpq_t near;
    mpq_init(near);
    assert_int_equal(mpq_set_str(value, text, 10), 0);
    mpq_set_d(near, rounded);
    assert_true(outwards < 0 ? mpq_cmp(near, value) <= 0 : mpq_cmp(near, value) >= 0);
    mpq_set_d(near, nextafter(rounded, -outwards));
    assert_true(outwards < 0 ? mpq_cmp(near, value) > 0 : mpq_cmp(near, value) < 0);
    mpq_clear(near);
}

void assert_verdict_is_true(const lpmap_model *model, const lpmap_proof_verdict *verdict) {
    if (verdict->status == LPMAP_PROOF_REJECTED) {
        assert_true(verdict->lower == -INFINITY && verdict->upper == INFINITY);
        assert_null(verdict->labeling);
        return;
    }
    mpq_t optimum, lower, upper, energy;
    mpq_inits(optimum, lower, upper, energy, NULL);
    const bool is_feasible = exact_optimum(optimum, model, (size_t[MOST_ENUMERATED]){0});
    if (verdict->status == LPMAP_PROOF_INFEASIBLE) {
        assert_false(is_feasible);
    } else {
        read_bound(lower, verdict->exact_lower, verdict->lower, -INFINITY);
        assert_true(!is_feasible || mpq_cmp(lower, optimum) <= 0);
    }
    if (verdict->labeling) {
        read_bound(upper, verdict->exact_upper, verdict->upper, INFINITY);
        assert_true(exact_energy(energy, model, verdict->labeling) && mpq_equal(energy, upper));
        read_bound(energy, verdict->exact_gap, verdict->gap, INFINITY);
        mpq_add(energy, energy, lower);
        assert_true(mpq_equal(energy, upper));
    } else {
        assert_true(verdict->upper == INFINITY);
    }
    if (verdict->status == LPMAP_PROOF_OPTIMAL)
        assert_true(verdict->labeling && mpq_equal(upper, optimum));
    mpq_clears(optimum, lower, upper, energy, NULL);
}

/* ---- Certificates ---- */

typedef struct author {
    rng *random;
    const lpmap_model *model;
    proof_kind kind;
    FILE *file;
    unsigned all; /* the variables */
    unsigned left[MOST_VARIABLES];
} author;

static unsigned random_subset(const author *writer, unsigned of) {
    return (unsigned)random_bits(writer->random) & of;
}

/* With `set` beyond the variables, it is not stated. */
static void put_move(const author *writer, unsigned source, unsigned target, unsigned set,
                     bool use_min) {
    fputs("move", writer->file);
    put_bits(writer->file, source);
    fputs(" to", writer->file);
    put_bits(writer->file, target);
    if (set <= writer->all) {
        fputs(" on", writer->file);
        put_bits(writer->file, set);
    }
    fputs(use_min ? " : min" : " :", writer->file);
    size_t count = !use_min;
    for (unsigned i = 0; i < MOST_VARIABLES; i++)
        if ((source & target & set) >> i & 1)
            count *= (size_t)__builtin_popcount(writer->left[i]);
    while (count-- > 0)
        fprintf(writer->file, " %d", (int)random_below(writer->random, 7) - 3);
    fputc('\n', writer->file);
}

static void put_local_move(const author *writer) {
    if (lpmap_factor_count(writer->model) == 0)
        return;
    const size_t f = random_below(writer->random, lpmap_factor_count(writer->model));
    const size_t *scope = lpmap_factor_scope(writer->model, f);
    const size_t arity = lpmap_factor_arity(writer->model, f);
    unsigned ends[2] = {0, 1U << scope[random_below(writer->random, arity)]};
    for (size_t k = 0; k < arity; k++)
        ends[0] |= 1U << scope[k];
    const bool back = random_chance(writer->random, 0.3);
    put_move(writer, ends[back], ends[!back], ~0U, random_chance(writer->random, 0.7));
}

static void put_step(const author *writer) {
    const unsigned source = random_subset(writer, writer->all);
    const unsigned target = random_subset(writer, writer->all);
    if (writer->kind != PROOF_COMPLETE && source && random_chance(writer->random, 0.05)) {
        fputs("drop", writer->file);
        put_bits(writer->file, source);
        fputc('\n', writer->file);
    } else if (writer->kind == PROOF_LOCAL || source == target) {
        put_local_move(writer);
    } else {
        put_move(writer, source, target,
                 random_chance(writer->random, 0.5) ? ~0U : random_subset(writer, source & target),
                 random_chance(writer->random, 0.5));
    }
}

static void put_node(author writer, size_t depth) {
    for (size_t steps = random_below(writer.random, 5); steps > 0; steps--)
        put_step(&writer);
    const size_t i = random_below(writer.random, lpmap_variable_count(writer.model));
    const unsigned left = writer.left[i], first = random_subset(&writer, left);
    if (first && first != left && random_chance(writer.random, 0.9)) {
        fprintf(writer.file, "branch %zu :", i);
        put_bits(writer.file, first);
        fputc('\n', writer.file);
        writer.left[i] = first;
        put_node(writer, depth + 1);
        writer.left[i] = left & ~first;
        put_node(writer, depth + 1);
    } else if (depth < 3 && random_chance(writer.random, 0.7)) {
        put_node(writer, depth + 1);
    } else {
        for (unsigned scope = 0; writer.kind == PROOF_COMPLETE && scope < writer.all; scope++)
            put_move(&writer, scope, writer.all, ~0U, true);
        fputs("leaf\n", writer.file);
    }
}

const char *random_certificate(rng *random, const lpmap_model *model, proof_kind kind) {
    static const int units[] = {-2, -2, 0, -70, 40, -1100};
    const size_t count = lpmap_variable_count(model);
    char *text;
    size_t size;
    author writer = {random, model, kind, open_memstream(&text, &size), .all = 0};
    fprintf(writer.file, "lpmap-certificate 1\nunit %d\n", units[random_below(random, 6)]);
    size_t best[MOST_VARIABLES];
    mpq_t optimum;
    mpq_init(optimum);
    if (exact_optimum(optimum, model, best)) {
        fputs("labeling", writer.file);
        for (size_t i = 0; i < count; i++)
            fprintf(writer.file, " %zu", best[i]);
        fputc('\n', writer.file);
    }
    mpq_clear(optimum);
    writer.all = (1U << count) - 1;
    for (size_t i = 0; i < count; i++)
        writer.left[i] = (1U << lpmap_label_count(model, i)) - 1;
    put_node(writer, 0);
    fputs("end\n", writer.file);
    return close_text(writer.file, &text);
}

/* The start of a random line or token, whose length with its separator goes to `length`. */
static int random_piece(rng *random, const char *text, const char *separators, int *length) {
    size_t start = random_below(random, strlen(text));
    while (start > 0 && !strchr(separators, text[start - 1]))
        start--;
    *length = (int)strcspn(text + start, separators);
    return (int)start;
}

const char *mutated(rng *random, const char *text) {
    static const char *const tokens[] = {"0",   "1",  "2",   "3",   "-1",   "-0",     "1000000",
                                         "min", "on", "inf", "nan", "leaf", "branch", "",
                                         "0 1", ":",  "end", "to",  "0.5",  "drop"};
    const size_t kind = random_below(random, 6);
    int length, other_length;
    const int at = random_piece(random, text, kind < 3 ? " \n" : "\n", &length);
    const int other = random_piece(random, text, "\n", &other_length);
    if (kind < 3)
        return formatted("%.*s%s%s", at, text,
                         tokens[random_below(random, kind ? 3 : COUNT_OF(tokens))],
                         text + at + length);
    if (kind == 3)
        return formatted("%.*s%s", at, text, text + at + length);
    return formatted("%.*s%.*s\n%s", at, text, other_length, text + other,
                     text + at + (kind == 4 ? 0 : length));
}

lpmap_model *frustrated_model(rng *random) {
    static const double costs[][4] = {
        {0, 1, 1, 2}, {0, 0.1, 0.2, 0.3}, {0, 1, 2, 3}, {0, 1e-200, 1, 1e100}};
    const size_t style = random_below(random, COUNT_OF(costs)), count = 6 + random_below(random, 3);
    const double forbidden = 0.1 * (double)random_below(random, 3);
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    for (size_t i = 0; i < count; i++)
        assert_ok(lpmap_builder_add_variables(builder, 1, 2 + (i < 4 ? random_below(random, 3) : 0),
                                              &test_error));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            double entries[64];
            for (size_t k = 0; k < COUNT_OF(entries); k++)
                entries[k] = random_chance(random, forbidden) ? INFINITY
                             : style == 2                     ? random_unit(random)
                                          : costs[style][random_below(random, 4)];
            const size_t arity = j > 0 && random_chance(random, 0.1) ? 3 : 2;
            assert_ok(
                lpmap_builder_add_costs(builder, arity, (size_t[]){i, j, 0}, entries, &test_error));
        }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

lpmap_model *clustered_model(rng *random) {
    const size_t count = 5 + random_below(random, 5), parts = 1 + random_below(random, 2);
    const size_t reach = 2 + random_below(random, 5), is_binary = random_below(random, 2);
    const double forbidden = 0.08 * (double)random_below(random, 4);
    lpmap_builder *builder;
    lpmap_model *model;
    assert_ok(lpmap_builder_new(&builder, &test_error));
    for (size_t i = 0; i < count; i++) {
        assert_ok(lpmap_builder_add_variables(builder, 1, is_binary || i > 3 ? 2 : 3, &test_error));
        for (size_t j = i < reach ? 0 : i - reach; j <= i; j++) {
            double costs[9];
            for (size_t k = 0; k < COUNT_OF(costs); k++)
                costs[k] = j < i && random_chance(random, forbidden)
                               ? INFINITY
                               : (double)random_below(random, 5);
            if (i * parts / count == j * parts / count)
                assert_ok(lpmap_builder_add_costs(builder, j < i ? 2 : 1, (size_t[]){i, j}, costs,
                                                  &test_error));
        }
    }
    assert_ok(lpmap_builder_finish(builder, &model, &test_error));
    return model;
}

const char *summary_of(const lpmap_proof_verdict *verdict) {
    const char *status = lpmap_proof_status_name(verdict->status);
    return verdict->status == LPMAP_PROOF_REJECTED
               ? status
               : formatted("%s %s %s", status, verdict->exact_lower, verdict->exact_upper);
}

void add_to_batch(proof_batch *batch, const lpmap_model *model, size_t k) {
    lpmap_proof_verdict verdict;
    if (lpmap_check_certificate(model, 0, formatted("%zu", k), &verdict, NULL) != LPMAP_OK)
        return;
    assert_verdict_is_true(model, &verdict);
    batch->files = formatted("%s %zu.LG %zu", batch->files, k, k);
    batch->expected = formatted("%s%s\n", batch->expected, summary_of(&verdict));
    lpmap_proof_verdict_free(&verdict);
}

void assert_second_checker_agrees(const proof_batch *batch) {
    const outcome second =
        shell("python3 '%s'%s", source_path("tests/second_checker.py"), batch->files);
    assert_string_equal(second.err, "");
    assert_string_equal(second.out, batch->expected);
}
