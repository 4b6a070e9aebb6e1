/* OpenGM's files, which the tests write with libhdf5, and the public ones. */
#include "support/support.h"

#ifdef HAVE_HDF5

#include <hdf5.h>

/* Each dataset as text; NULL leaves it out. */
typedef struct layout {
    const char *header, *states, *factors;
    struct {
        int type;
        const char *indices, *values;
    } lists[2];
    const char *group; /* by default gm */
} layout;

/* Variables with 2 and 3 labels, and one table that is neither square nor symmetric. */
static const layout plain = {"2 0 2 1 1 16000 1 1", "2 3", "0 0 2 0 1",
                             .lists = {{16000, "2 2 3", "0 10 1 11 2 12"}}};

/* Without `numbers` the dataset is declared, and never written. */
static void put_dataset(hid_t group, const char *name, hid_t type, hsize_t count,
                        const double *numbers, hid_t properties) {
    const hid_t space = H5Screate_simple(1, &count, NULL);
    const hid_t set = H5Dcreate2(group, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
    assert_true(set >= 0);
    if (numbers)
        assert_true(H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers) >= 0);
    H5Dclose(set);
    H5Sclose(space);
}

static void put_text(hid_t group, const char *name, hid_t type, const char *text) {
    double numbers[64];
    size_t count = 0;
    for (char *end; text && *text; text = end)
        numbers[count++] = strtod(text, &end);
    if (text)
        put_dataset(group, name, type, count, numbers, H5P_DEFAULT);
}

static void put_group(hid_t file, const layout *model, hid_t value_type) {
    const hid_t group =
        H5Gcreate2(file, model->group ? model->group : "gm", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    put_text(group, "header", H5T_STD_U64LE, model->header);
    put_text(group, "numbers-of-states", H5T_STD_U64LE, model->states);
    put_text(group, "factors", H5T_STD_I64LE, model->factors);
    for (size_t k = 0; k < COUNT_OF(model->lists) && model->lists[k].type; k++) {
        const hid_t list = H5Gcreate2(group, formatted("function-id-%d", model->lists[k].type),
                                      H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        put_text(list, "indices", H5T_STD_U64LE, model->lists[k].indices);
        put_text(list, "values", value_type, model->lists[k].values);
        H5Gclose(list);
    }
    H5Gclose(group);
}

static hid_t begin_file(const layout *model, hid_t value_type) {
    const hid_t file = H5Fcreate("m.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    put_group(file, model, value_type);
    return file;
}

static void assert_file_is(const char *uai_costs) {
    lpmap_model *found = model_from_file("m.h5"), *expected = model_from_costs(uai_costs);
    assert_same_model(found, expected);
    lpmap_model_free(found);
    lpmap_model_free(expected);
}

static void assert_reads_as(layout model, const char *uai_costs) {
    H5Fclose(begin_file(&model, H5T_IEEE_F64LE));
    assert_file_is(uai_costs);
}

static void assert_file_refused(const char *cause) {
    lpmap_model *model;
    assert_refused(lpmap_read_model("m.h5", NULL, &model, NULL, &test_error), LPMAP_ERROR_INPUT,
                   cause);
    assert_contains(test_error.message, "m.h5: ");
}

#define assert_change_refused(field, value, cause)                                                 \
    do {                                                                                           \
        layout changed = plain;                                                                    \
        changed.field = (value);                                                                   \
        H5Fclose(begin_file(&changed, H5T_IEEE_F64LE));                                            \
        assert_file_refused(cause);                                                                \
    } while (0)

#define PAIR "MARKOV 2 2 3 1 2 0 1 6 "
#define PLAIN PAIR "0 1 2 10 11 12"

TEST(the_first_variable_runs_fastest) {
    assert_reads_as(plain, PLAIN);
    assert_reads_as((layout){"2 0 2 1 1 16000 1", "2 3", "0 0 2 1 0",
                             .lists = {{16000, "2 3 2", "0 1 2 10 11 12"}}},
                    PLAIN);
    assert_reads_as(
        (layout){"2 0 3 1 1 16000 1", "2 3 2", "0 0 3 0 1 2",
                 .lists = {{16000, "3 2 3 2", "0 100 10 110 20 120 1 101 11 111 21 inf"}}},
        "MARKOV 3 2 3 2 1 3 0 1 2 12 0 1 10 11 20 21 100 101 110 111 120 inf");
}

TEST(a_factor_names_its_type_by_its_position_in_the_header) {
    assert_reads_as((layout){"2 0 2 3 3 16006 1 16001 0 16000 2", "2 3", "1 2 1 1 0 0 2 0 1 0 2 0",
                             .lists = {{16000, "0 1 3", "9 4 5 6"}, {16006, "2 3", "1 2"}}},
                    "MARKOV 2 2 3 3 1 1 2 0 1 0 3 4 5 6 6 1 2 2 2 1 2 1 9");
}

TEST(every_function_type_gives_its_table) {
    static const struct {
        int type;
        const char *indices, *values, *costs;
    } cases[] = {{16002, "2 3", "5", PAIR "0 5 10 5 0 5"},
                 {16003, "2 3", "1.5 4", PAIR "0 4 6 4 0 4"},
                 {16004, "2 3", "5", PAIR "0 5 20 5 0 5"},
                 {16005, "2 3", "3 7", PAIR "0 7 21 7 0 7"},
                 {16006, "2 3", "8 -1", PAIR "8 -1 -1 -1 8 -1"},
                 {16007, "2 2 3", "8 -1", PAIR "8 -1 -1 -1 8 -1"},
                 {16008, "2 2 3", "6", "MARKOV 2 2 3 1 0 1 6"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_reads_as((layout){formatted("2 0 2 1 1 %d 1", cases[k].type), "2 3", "0 0 2 0 1",
                                 .lists = {{cases[k].type, cases[k].indices, cases[k].values}}},
                        cases[k].costs);
    assert_reads_as(
        (layout){"2 0 3 1 1 16007 1", "2 3 2", "0 0 3 0 1 2", .lists = {{16007, "3 2 3 2", "1 5"}}},
        "MARKOV 3 2 3 2 1 3 0 1 2 12 1 5 5 5 5 5 5 5 5 1 5 5");
}

TEST(values_may_have_any_numeric_type) {
    const hid_t types[] = {H5T_IEEE_F32LE, H5T_IEEE_F64BE, H5T_STD_U64LE, H5T_STD_I64LE};
    for (size_t k = 0; k < COUNT_OF(types); k++) {
        H5Fclose(begin_file(&plain, types[k]));
        assert_file_is(PLAIN);
    }
}

TEST(the_group_is_gm_or_the_only_one) {
    layout first = plain, second = plain;
    first.group = "first";
    second.group = "second";
    assert_reads_as(first, PLAIN);
    const hid_t file = begin_file(&first, H5T_IEEE_F64LE);
    put_group(file, &second, H5T_IEEE_F64LE);
    H5Fclose(file);
    assert_file_refused("first and second each hold a model");
}

TEST(a_file_that_contradicts_itself_is_refused_with_the_cause) {
    assert_change_refused(header, NULL, "not an OpenGM model");
    assert_change_refused(header, "3 0 2 1 1 16000 1", "version is 3.0");
    assert_change_refused(header, "2 0 2 1 1 16001 1", "16001 (sparse) is not supported");
    assert_change_refused(header, "2 0 2 1 1 16011 1", "generalised Potts");
    assert_change_refused(header, "2 0 2 1 2 16000 1 16000 1", "type 16000 twice");
    assert_change_refused(header, "2 0 1e12 1 1 16000 1", "numbers-of-states ends after 2");
    assert_change_refused(header, "2 0 2 1e12 1 16000 1", "factors ends after 5");
    assert_change_refused(header, "2 0 2 1 1e12 16000 1", "header ends after 7");
    assert_change_refused(header, "2 0 2 1 1 16000 1e12", "indices ends after 3");
    assert_change_refused(header, "2 0 2 0 1 16000 1", "factors has 5 numbers");
    assert_change_refused(states, "2 0", "variable 1 has no label");
    assert_change_refused(states, "3 2", "variable 0 has 3 labels, but the function has 2");
    assert_change_refused(factors, NULL, "cannot read factors");
    assert_change_refused(factors, "1 0 2 0 1", "function 1 is out of range");
    assert_change_refused(factors, "0 1 2 0 1", "function type 1 is out of range");
    assert_change_refused(factors, "0 0 2 0 2", "variable 2 is out of range");
    assert_change_refused(factors, "0 0 2 0 -1", "is -1");
    assert_change_refused(factors, "0 0 99 0 1", "it has 99 variables");
    assert_change_refused(lists[0].indices, "2 9999 9999", "values ends after 6");
    assert_change_refused(lists[0].values, "0 1 2 3 4 5 6", "values has 7 numbers");
    assert_change_refused(lists[0].values, "0 1 2 nan 4 5", "NaN");
    assert_change_refused(lists[0].values, "0 1 2 -inf 4 5", "-inf");
}

static void put_values(hsize_t count, const double *numbers, hid_t properties) {
    layout model = plain;
    model.lists[0].values = NULL;
    const hid_t file = begin_file(&model, H5T_IEEE_F64LE);
    put_dataset(file, "gm/function-id-16000/values", H5T_IEEE_F64LE, count, numbers, properties);
    H5Fclose(file);
}

TEST(a_dataset_may_be_compressed_but_must_be_in_the_file) {
    const hid_t compressed = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(compressed, 1, (hsize_t[]){4});
    H5Pset_deflate(compressed, 9);
    put_values(6, (double[]){0, 10, 1, 11, 2, 12}, compressed);
    assert_file_is(PLAIN);
    put_values(6, NULL, H5P_DEFAULT);
    assert_file_refused("promises 6 numbers, more than the file holds");
    put_values(900000000, NULL, compressed);
    assert_file_refused("promises 900000000 numbers");
    H5Pclose(compressed);
}

TEST(scale_offset_and_gzip_together_may_shrink_a_dataset_to_a_few_bytes) {
    enum { LABELS = 1000 };
    const hid_t packed = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(packed, 1, (hsize_t[]){(hsize_t)LABELS * LABELS});
    H5Pset_scaleoffset(packed, H5Z_SO_FLOAT_DSCALE, 0);
    H5Pset_deflate(packed, 9);
    layout model = {
        "2 0 2 1 1 16000 1 1", "1000 1000", "0 0 2 0 1", {{16000, "2 1000 1000", NULL}}};
    double *costs = calloc((size_t)LABELS * LABELS, sizeof *costs);
    costs[1] = -1;
    const hid_t file = begin_file(&model, H5T_IEEE_F64LE);
    put_dataset(file, "gm/function-id-16000/values", H5T_IEEE_F64LE, (hsize_t)LABELS * LABELS,
                costs, packed);
    H5Fclose(file);
    H5Pclose(packed);
    free(costs);
    assert_contains(shell("cp m.h5 m.gm; lpmap solve m.gm").out, "labeling   1 0\n");
}

TEST(a_multiplier_model_is_read_with_values_prob) {
    put_values(6, (double[]){0, 10, 1, 11, 2, 12}, H5P_DEFAULT);
    assert_near(number_at(json_of(shell("lpmap certify m.h5 --values prob --json"), 0), "upper"),
                -log(12), 1e-12);
}

/* HDF5 1.10.8 divides by zero if a chunk has no dimension. */
TEST(a_crash_in_hdf5_becomes_an_error) {
    const hid_t chunked = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(chunked, 1, (hsize_t[]){5});
    put_values(6, (double[]){0, 10, 1, 11, 2, 12}, chunked);
    H5Pclose(chunked);
    char bytes[16384];
    FILE *file = fopen("m.h5", "r+b");
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    const char *sizes = memmem(bytes, size, "\5\0\0\0\10\0\0\0", 8); /* of a chunk and a number */
    assert_non_null(sizes);
    const long rank_at = sizes - bytes - 9;
    assert_int_equal(bytes[rank_at], 2);
    assert_int_equal(fseek(file, rank_at, SEEK_SET), 0);
    fputc(0, file);
    fclose(file);
    assert_file_refused("function-id-16000/values");
}

static void assert_one_line_and_exit_2(const char *preparation, const char *cause) {
    const outcome result = shell("%s; lpmap info bad.H5", preparation);
    assert_int_equal(result.code, 2);
    assert_contains(result.err, "bad.H5: ");
    assert_contains(result.err, cause);
    assert_string_equal(strchr(result.err, '\n'), "\n");
}

TEST(hdf5_never_prints) {
    H5Fclose(begin_file(&plain, H5T_IEEE_F64LE));
    assert_one_line_and_exit_2(":", "No such file");
    assert_one_line_and_exit_2(": > bad.H5", "empty");
    assert_one_line_and_exit_2("echo MARKOV > bad.H5", "signature");
    /* An unsigned integer of 8 bytes that claims 255 bits once crashed HDF5's conversion. */
    assert_one_line_and_exit_2(
        "LC_ALL=C sed 's/\\x10\\x00\\x00\\x00\\x08\\x00\\x00\\x00\\x00\\x00\\x40/"
        "\\x10\\x00\\x00\\x00\\x08\\x00\\x00\\x00\\x00\\x00\\xff/' m.h5 > bad.H5",
        "header is not a list of numbers");
    assert_one_line_and_exit_2("head -c 2000 m.h5 > bad.H5", "truncated");
}

TEST(the_public_files_have_their_known_sizes_and_answers) {
    const char *folder = shared_path("instances/opengm");
    const json_t *info = json_of(shell("lpmap info '%s/3096.bmp.h5' --json", folder), 0);
    assert_near(number_at(info, "variables"), 156, 0);
    assert_near(number_at(info, "max_labels"), 156, 0);
    assert_near(number_at(info, "entries"), (421 * 156 + 156) * 156,
                0); /* 18 of 439 edges repeat */
    const json_t *ring = json_of(
        shell("lpmap solve '%s/triplepoint4-plain-ring.h5' --iterations 20 --json", folder), 0);
    assert_int_equal(json_array_size(json_object_get(ring, "labeling")), 14400);
    const double optimum = 484.5906668162324;
    assert_true(number_at(ring, "bound") <= optimum && optimum <= number_at(ring, "energy"));
    assert_near(number_at(ring, "bound"), optimum, 0.01 * optimum);
    const json_t *toy = json_of(shell("lpmap lp '%s/toyCRFfile.hdf5' --json", folder), 0);
    assert_near(number_at(toy, "optimum"), -6.2, 1e-12);
}

TEST(a_link_to_another_file_is_not_followed) {
    H5Fclose(begin_file(&plain, H5T_IEEE_F64LE));
    shell("mv m.h5 other.h5; mkfifo pipe.h5");
    static const char *const links[][2] = {
        {"other.h5", "gm/factors"}, {"pipe.h5", "gm/factors"}, {"pipe.h5", "gm"}};
    for (size_t k = 0; k < COUNT_OF(links); k++) {
        const hid_t file = begin_file(&plain, H5T_IEEE_F64LE);
        H5Ldelete(file, links[k][1], H5P_DEFAULT);
        H5Lcreate_external(links[k][0], links[k][1], file, links[k][1], H5P_DEFAULT, H5P_DEFAULT);
        H5Fclose(file);
        assert_file_refused("external link");
    }
}

RUN_TESTS(T(the_first_variable_runs_fastest), T(a_link_to_another_file_is_not_followed),
          T(a_factor_names_its_type_by_its_position_in_the_header),
          T(every_function_type_gives_its_table), T(values_may_have_any_numeric_type),
          T(the_group_is_gm_or_the_only_one),
          T(a_file_that_contradicts_itself_is_refused_with_the_cause),
          T(a_dataset_may_be_compressed_but_must_be_in_the_file),
          T(a_crash_in_hdf5_becomes_an_error),
          T(scale_offset_and_gzip_together_may_shrink_a_dataset_to_a_few_bytes),
          T(a_multiplier_model_is_read_with_values_prob), T(hdf5_never_prints),
          T(the_public_files_have_their_known_sizes_and_answers))

#else

TEST(a_build_without_hdf5_says_so) {
    const outcome result = shell("lpmap info %s", put_file("m.h5", "x"));
    assert_int_equal(result.code, 2);
    assert_contains(result.err, "m.h5: this lpmap was built without HDF5");
}

RUN_TESTS(T(a_build_without_hdf5_says_so))

#endif
