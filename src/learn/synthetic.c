/* Small data sets in which the labels depend on each other, so that edges and tops have something
 * to learn. The rule behind each comes from a fixed seed, and the examples from the caller's. */
#include "base/random.h"
#include "io/output.h"
#include "io/png.h"
#include "learn/data.h"

#include <limits.h>

enum { MAX_COUNT = 1000000 };

typedef struct synthesis {
    size_t count;
    rng random;
} synthesis;

static bool rule_bit(size_t row, size_t column) {
    return scramble(1000 * (row + 1) + column) >> 63;
}

/* A row of the letter table, up to the pixels. The folds take turns. */
static void begin_letter(FILE *file, char letter, size_t word, size_t position, size_t length) {
    enum { FOLDS = 10 };
    const size_t id = word * length + position + 1;
    fprintf(file, "%zu\t%c\t%ld\t%zu\t%zu\t%zu", id, letter,
            position + 1 < length ? (long)id + 1 : -1, word + 1, position + 1, word % FOLDS);
}

/* A letter is a pattern of pixels, a fifth of them flipped. */
static lpmap_status write_words(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    enum { LENGTH = 3, PIXELS = 20 };
    static const char words[][LENGTH + 1] = {"cat", "dog", "owl", "hen",
                                             "fox", "bee", "ant", "elk"};
    synthesis *job = context;
    for (size_t k = 0; k < job->count; k++) {
        const char *word = words[random_below(&job->random, sizeof words / sizeof *words)];
        for (size_t i = 0; i < LENGTH; i++) {
            begin_letter(file, word[i], k, i, LENGTH);
            for (size_t pixel = 0; pixel < PIXELS; pixel++)
                fprintf(file, "\t%d",
                        rule_bit((size_t)word[i], pixel) != random_chance(&job->random, 0.2));
            fputc('\n', file);
        }
    }
    return LPMAP_OK;
}

/* A word steps evenly through the letters a to e, round and round. Any two of its letters are
 * independent, so no edge can help, and yet they fix the other three. A letter lights four pixels
 * of its own, and then a quarter of all are flipped. */
static lpmap_status write_progressions(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    enum { LETTERS = 5, LIT = 4, PIXELS = LETTERS * LIT };
    synthesis *job = context;
    for (size_t k = 0; k < job->count; k++) {
        const size_t first = random_below(&job->random, LETTERS);
        const size_t step = random_below(&job->random, LETTERS);
        for (size_t i = 0; i < LETTERS; i++) {
            const size_t letter = (first + i * step) % LETTERS;
            begin_letter(file, "abcde"[letter], k, i, LETTERS);
            for (size_t pixel = 0; pixel < PIXELS; pixel++)
                fprintf(file, "\t%d", (pixel / LIT == letter) != random_chance(&job->random, 0.25));
            fputc('\n', file);
        }
    }
    return LPMAP_OK;
}

/* Exactly two tags are present, and each adds its pattern to the noisy features. */
static lpmap_status write_tags(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    enum { TAGS = 6, FEATURES = 16 };
    synthesis *job = context;
    fprintf(file, "@relation 'synthetic: -C -%d'\n", TAGS);
    for (int j = 0; j < FEATURES; j++)
        fprintf(file, "@attribute feature%d numeric\n", j);
    for (int tag = 0; tag < TAGS; tag++)
        fprintf(file, "@attribute tag%d {0,1}\n", tag);
    fputs("@data\n", file);
    for (size_t k = 0; k < job->count; k++) {
        const size_t first = random_below(&job->random, TAGS);
        const size_t second = (first + 1 + random_below(&job->random, TAGS - 1)) % TAGS;
        for (size_t j = 0; j < FEATURES; j++)
            fprintf(file, "%.3f,",
                    rule_bit(first, j) + rule_bit(second, j) + 0.8 * random_noise(&job->random));
        for (size_t tag = 0; tag < TAGS; tag++)
            fprintf(file, "%d%c", tag == first || tag == second, tag + 1 < TAGS ? ',' : '\n');
    }
    return LPMAP_OK;
}

enum { SIDE = 12 };

/* A brighter disc in noise. */
static void draw_disc(rng *random, uint8_t *image, uint8_t *mask) {
    const double radius = 2.5 + 2 * random_unit(random);
    const double row = 3 + 5 * random_unit(random), column = 3 + 5 * random_unit(random);
    for (int down = 0; down < SIDE; down++)
        for (int across = 0; across < SIDE; across++) {
            const bool inside =
                (down - row) * (down - row) + (across - column) * (across - column) <
                radius * radius;
            *mask++ = inside ? 255 : 0;
            *image++ = (uint8_t)((inside ? 160 : 95) + 30 * random_noise(random));
        }
}

static lpmap_status write_images(const char *folder, synthesis *job, lpmap_error *error) {
    static const char *const parts[] = {"images", "masks"};
    for (size_t k = 0; k < job->count; k++) {
        uint8_t greys[2][SIDE * SIDE];
        draw_disc(&job->random, greys[0], greys[1]);
        for (size_t part = 0; part < 2; part++) {
            char path[PATH_MAX + 32];
            snprintf(path, sizeof path, "%s/%s", folder, parts[part]);
            if (k == 0)
                TRY(make_folders(path, error));
            snprintf(path, sizeof path, "%s/%s/%06zu.png", folder, parts[part], k);
            TRY(write_grey_png(path, SIDE, SIDE, greys[part], error));
        }
    }
    return LPMAP_OK;
}

static lpmap_status check_count(size_t count, lpmap_error *error) {
    if (count > MAX_COUNT)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%zu examples are past the limit of %d", count,
                    MAX_COUNT);
    return LPMAP_OK;
}

lpmap_status lpmap_write_progressions(const char *path, size_t count, uint64_t seed,
                                      lpmap_error *error) {
    TRY(check_count(count, error));
    synthesis job = {count ? count : 1000, {scramble(seed)}};
    return write_file(path, write_progressions, &job, error);
}

lpmap_status lpmap_write_synthetic_data(lpmap_task task, const char *path, size_t count,
                                        uint64_t seed, lpmap_error *error) {
    if ((size_t)task > LPMAP_TASK_SEGMENTATION)
        return FAIL(error, LPMAP_ERROR_INPUT, "there is no task %d", (int)task);
    TRY(check_count(count, error));
    synthesis job = {count ? count : task == LPMAP_TASK_SEGMENTATION ? 60 : 300, {scramble(seed)}};
    if (task == LPMAP_TASK_SEGMENTATION)
        return write_images(path, &job, error);
    return write_file(path, task == LPMAP_TASK_WORDS ? write_words : write_tags, &job, error);
}
