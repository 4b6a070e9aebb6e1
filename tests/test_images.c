/* PNG files, the models that are made from them, and labelings saved as pictures. */
#include "support/support.h"

#include <png.h>
#include <zlib.h>

enum { ROWS = 12, COLUMNS = 20, PIXELS = ROWS * COLUMNS };

typedef struct png_kind {
    int colour, depth, interlace;
} png_kind;

/* `bytes` has the rows end to end, as the file packs them. Palette entry k is (k, 2k, 3k). */
static const char *put_png(const char *name, png_kind kind, png_uint_32 rows, png_uint_32 columns,
                           const uint8_t *bytes) {
    FILE *file = fopen(name, "wb");
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, columns, rows, kind.depth, kind.colour, kind.interlace, 0, 0);
    if (kind.colour == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_color[]){{0, 0, 0}, {1, 2, 3}, {2, 4, 6}, {3, 6, 9}}, 4);
    png_set_gAMA(png, info, 1); /* which must not alter a sample */
    png_write_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; pass--)
        for (size_t row = 0; row < rows; row++)
            png_write_row(png, bytes + row * png_get_rowbytes(png, info));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
    return name;
}

static const char *put_greys(const char *name, const uint8_t *greys) {
    return put_png(name, (png_kind){PNG_COLOR_TYPE_GRAY, 8, 0}, ROWS, COLUMNS, greys);
}

static lpmap_image image_at(const char *path) {
    lpmap_image image;
    assert_ok(lpmap_read_png(path, &image, &test_error));
    return image;
}

static void assert_picture(const char *path, const uint8_t *greys) {
    lpmap_image image = image_at(path);
    assert_int_equal(image.rows, ROWS);
    assert_int_equal(image.columns, COLUMNS);
    for (size_t k = 0; k < PIXELS; k++)
        assert_int_equal(image.pixels[k].green, greys[k]);
    lpmap_image_free(&image);
}

static void fill_with_noise(uint8_t *bytes, size_t count) {
    for (uint32_t k = 0, state = 1; k < count; k++)
        bytes[k] = (uint8_t)((state = state * 1664525 + 1013904223) >> 24);
}

TEST(every_kind_of_png_gives_its_colours) {
    static const struct {
        int colour, depth;
        uint8_t row[12];
        lpmap_pixel pixels[2];
    } cases[] = {
        {PNG_COLOR_TYPE_GRAY, 1, {0x40}, {{0, 0, 0}, {255, 255, 255}}},
        {PNG_COLOR_TYPE_GRAY, 8, {1, 99}, {{1, 1, 1}, {99, 99, 99}}},
        {PNG_COLOR_TYPE_GRAY, 16, {1, 1, 99, 99}, {{1, 1, 1}, {99, 99, 99}}},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, {1, 0, 99, 128}, {{1, 1, 1}, {99, 99, 99}}},
        {PNG_COLOR_TYPE_PALETTE, 2, {0xd0}, {{3, 6, 9}, {1, 2, 3}}},
        {PNG_COLOR_TYPE_RGB, 8, {1, 2, 3, 70, 80, 90}, {{1, 2, 3}, {70, 80, 90}}},
        {PNG_COLOR_TYPE_RGB, 16, {1, 1, 2, 2, 3, 3, 7, 7, 8, 8, 9, 9}, {{1, 2, 3}, {7, 8, 9}}},
        {PNG_COLOR_TYPE_RGBA, 8, {1, 2, 3, 0, 70, 80, 90, 128}, {{1, 2, 3}, {70, 80, 90}}}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        for (int interlace = 0; interlace < 2; interlace++) {
            const png_kind kind = {cases[k].colour, cases[k].depth, interlace};
            lpmap_image image = image_at(put_png("a.png", kind, 1, 2, cases[k].row));
            assert_int_equal(image.columns, 2);
            assert_memory_equal(image.pixels, cases[k].pixels, sizeof cases[k].pixels);
            lpmap_image_free(&image);
        }
}

TEST(interlacing_and_depth_change_nothing) {
    uint8_t greys[PIXELS], wide[2 * PIXELS];
    fill_with_noise(greys, PIXELS);
    for (size_t k = 0; k < sizeof wide; k++)
        wide[k] = greys[k / 2];
    for (int depth = 8; depth <= 16; depth += 8)
        assert_picture(put_png("a.png", (png_kind){PNG_COLOR_TYPE_GRAY, depth, 1}, ROWS, COLUMNS,
                               depth == 8 ? greys : wide),
                       greys);
}

/* Rewrites the size in a file's header, with a checksum to match. */
static const char *claim_square(const char *name, png_uint_32 side) {
    uint8_t start[33];
    FILE *file = fopen(name, "r+b");
    assert_int_equal(fread(start, sizeof start, 1, file), 1);
    png_save_uint_32(start + 16, side);
    png_save_uint_32(start + 20, side);
    png_save_uint_32(start + 29, (png_uint_32)crc32(0, start + 12, 17));
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    fwrite(start, sizeof start, 1, file);
    fclose(file);
    return name;
}

TEST(a_bad_png_is_refused_with_the_cause) {
    uint8_t greys[PIXELS];
    fill_with_noise(greys, PIXELS);
    put_greys("a.png", greys);
    shell("head -c 150 a.png > cut.png; (cat cut.png; printf XX; tail -c +153 a.png) > sum.png");
    const char *const cases[][2] = {
        {put_file("empty.png", ""), "empty.png: cannot be read as a PNG: the file is empty"},
        {put_file("text.png", "P2 1 1 255 0\n"), "Not a PNG"},
        {"cut.png", "truncated"},
        {"sum.png", "IDAT"},
        {claim_square("a.png", 7000), "promises 49000000 pixels"}};
    lpmap_image image;
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_refused(lpmap_read_png(cases[k][0], &image, &test_error), LPMAP_ERROR_INPUT,
                       cases[k][1]);
    assert_refused(lpmap_read_png(claim_square("a.png", 100000), &image, &test_error),
                   LPMAP_ERROR_LIMIT, "10000000000 pixels are past the limit of 50000000");
    assert_null(image.pixels);
}

TEST(stereo_costs_are_as_documented) {
    lpmap_pixel left[] = {{0, 0, 0}, {8, 8, 8}, {100, 8, 8}};
    lpmap_pixel right[] = {{8, 8, 8}, {100, 8, 8}, {100, 8, 50}};
    lpmap_model *model;
    assert_ok(lpmap_generate_stereo(&(lpmap_image){1, 3, left}, &(lpmap_image){1, 3, right},
                                    &(lpmap_image_options){3, 5, 1}, &model, &test_error));
    /* Pixel 0 comes within 4 of (8, 8, 8) in each channel, half-way to pixel 1. */
    lpmap_model *expected = model_from_costs("MARKOV 3 3 3 3 5 1 0 1 1 1 2 2 0 1 2 1 2 "
                                             "3 12 12 12  3 46 0 0  3 21 0 46 "
                                             "9 0 10 10 10 0 10 10 10 0  9 0 5 5 5 0 5 5 5 0");
    assert_same_model(model, expected);
    lpmap_model_free(model);
    lpmap_model_free(expected);
}

TEST(stereo_finds_a_planted_shift_through_a_file) {
    uint8_t scene[PIXELS + 3], expected[PIXELS];
    fill_with_noise(scene, sizeof scene);
    put_greys("left.png", scene);
    put_greys("right.png", scene + 3);
    memset(expected, 3 * 51, sizeof expected);
    json_of(shell("lpmap generate stereo --left left.png --right right.png --labels 6 "
                  "--coupling 300 -o s.LG --json"),
            0);
    assert_near(number_at(json_of(shell("lpmap info s.LG --json"), 0), "tables"), 2, 0);
    json_of(shell("lpmap solve s.LG --write-png d.png --json"), 0);
    assert_picture("d.png", expected);
}

TEST(denoising_removes_specks_and_keeps_an_edge) {
    uint8_t clean[PIXELS], noisy[PIXELS];
    for (size_t k = 0; k < PIXELS; k++) {
        clean[k] = k % COLUMNS < 8 ? 85 : 170;
        noisy[k] = k == 43 ? 255 : k == 135 ? 0 : (uint8_t)(clean[k] + k % 7);
    }
    put_greys("noisy.png", noisy);
    json_of(shell("lpmap generate denoise --image - --labels 4 -o - < noisy.png |"
                  "lpmap solve - --values log --write-png clean.png --json"),
            0);
    assert_picture("clean.png", clean);
}

TEST(a_grid_is_recognised_by_its_edges) {
    for (size_t k = 0; k < 20; k++) {
        const lpmap_recipe grid = {
            .graph = LPMAP_GRAPH_GRID, .rows = 1 + k / 4, .columns = 2 + k % 4, .coupling = 1};
        lpmap_model *model;
        size_t rows, columns;
        assert_ok(lpmap_generate(&grid, &model, &test_error));
        assert_ok(lpmap_grid_shape(model, &rows, &columns, &test_error));
        assert_int_equal(rows, grid.rows);
        assert_int_equal(columns, grid.columns);
        lpmap_model_free(model);
    }
}

static void assert_exit_2(const char *command, const char *cause) {
    const outcome result = shell("%s", command);
    assert_int_equal(result.code, 2);
    assert_contains(result.err, cause);
}

TEST(wrong_calls_name_the_cause_and_keep_the_old_picture) {
    put_greys("a.png", (uint8_t[PIXELS]){0});
    put_png("b.png", (png_kind){PNG_COLOR_TYPE_GRAY, 8, 0}, 1, 1, (uint8_t[]){0});
    put_file("old.png", "old");
    put_file("none.uai", "MARKOV 1 2 1 1 0 2 0 0");
    shell("lpmap generate tree -o tree.LG; lpmap generate grid --size 90 --coupling 0 -o g.LG");
    assert_exit_2("lpmap generate stereo --left a.png -o s.LG", "--right");
    assert_exit_2("lpmap generate stereo --left a.png --right b.png -o s.LG", "differ in size");
    assert_exit_2("lpmap generate grid --image a.png -o s.LG", "denoise, and no other");
    assert_exit_2("lpmap generate denoise --image a.png --size 3 -o s.LG", "from the image");
    assert_exit_2("lpmap generate denoise --image a.png --labels 257 -o s.LG", "2 to 256");
    assert_exit_2("lpmap generate denoise --image a.png --coupling 1.5 -o s.LG", "whole number");
    assert_exit_2("lpmap solve tree.LG --write-png old.png", "needs a grid");
    assert_exit_2("lpmap solve g.LG --write-png - --json", "standard output");
    assert_exit_2("lpmap solve g.LG --iterations 1 --write-png /dev/full", "No space left");
    assert_exit_2("trap '' XFSZ; ulimit -f 1; lpmap solve g.LG --write-png old.png >/dev/null",
                  "old.png: cannot write");
    assert_contains(shell("lpmap solve none.uai --write-png old.png").err, "not written");
    assert_string_equal(file_text("old.png"), "old");
}

/* The share of the pixels that both cameras see whose disparity is off by more than 1. */
static double tsukuba_errors(const size_t *labeling, size_t first_pixel, size_t count) {
    lpmap_image truth = image_at(shared_path("instances/stereo/tsukuba-groundtruth.png"));
    lpmap_image seen = image_at(shared_path("instances/stereo/tsukuba-nonocc.png"));
    double wrong = 0, counted = 0;
    for (size_t k = 0; k < count; k++) {
        const bool counts = seen.pixels[first_pixel + k].red > 0;
        counted += counts;
        wrong += counts && abs((int)labeling[k] - truth.pixels[first_pixel + k].red / 16) > 1;
    }
    lpmap_image_free(&truth);
    lpmap_image_free(&seen);
    return wrong / counted;
}

/* A band across the middle; LPMAP_TEST_CASES widens it to the whole image. */
TEST(tsukuba_is_solved_and_matches_its_ground_truth) {
    lpmap_image left = image_at(shared_path("instances/stereo/tsukuba-imL.png"));
    lpmap_image right = image_at(shared_path("instances/stereo/tsukuba-imR.png"));
    lpmap_model *model;
    lpmap_solution solution;
    const size_t rows = case_count(16) < left.rows ? case_count(16) : left.rows;
    const size_t first = (left.rows - rows) / 2 * left.columns;
    assert_ok(lpmap_generate_stereo(&(lpmap_image){rows, left.columns, left.pixels + first},
                                    &(lpmap_image){rows, right.columns, right.pixels + first}, NULL,
                                    &model, &test_error));
    assert_ok(lpmap_solve(model, lpmap_solver_named("trws"),
                          &(lpmap_solve_options){.iterations = 300}, &solution, &test_error));
    assert_near(solution.bound, lpmap_energy(model, solution.labeling), 1e-3 * solution.bound);
    assert_near(tsukuba_errors(solution.labeling, first, rows * left.columns), 0, 0.05);
    lpmap_solution_free(&solution);
    lpmap_model_free(model);
    lpmap_image_free(&left);
    lpmap_image_free(&right);
}

RUN_TESTS(T(every_kind_of_png_gives_its_colours), T(interlacing_and_depth_change_nothing),
          T(a_bad_png_is_refused_with_the_cause), T(stereo_costs_are_as_documented),
          T(stereo_finds_a_planted_shift_through_a_file),
          T(denoising_removes_specks_and_keeps_an_edge), T(a_grid_is_recognised_by_its_edges),
          T(wrong_calls_name_the_cause_and_keep_the_old_picture),
          T(tsukuba_is_solved_and_matches_its_ground_truth))
