/* The readers of data for learning. */
#include "support/support.h"

#include "io/png.h"
#include "learn/data.h"

#include <png.h>

static lpmap_dataset *load(lpmap_task task, const char *path, lpmap_data_options options) {
    lpmap_dataset *data;
    assert_ok(lpmap_read_dataset(task, path, &options, &data, &test_error));
    return data;
}

static void assert_bad(lpmap_task task, const char *path, lpmap_data_options options,
                       const char *message) {
    lpmap_dataset *data;
    assert_int_not_equal(lpmap_read_dataset(task, path, &options, &data, &test_error), LPMAP_OK);
    assert_contains(test_error.message, message);
    assert_null(data);
}

/* Checks all labels, as digits or letters, and all features. Then it frees the data. */
static void assert_holds(lpmap_dataset *data, const char *labels, const char *features) {
    const char first = data->shape.task == LPMAP_TASK_WORDS ? 'a' : '0';
    const char *found = "";
    for (size_t k = 0; k < data->count; k++)
        for (size_t i = 0; i < data->examples[k].nodes; i++)
            found = formatted("%s%s%c", found, k && !i ? " " : "",
                              first + (char)true_labels(data, k)[i]);
    assert_string_equal(found, labels);
    found = "";
    for (size_t k = 0; features && k < data->feature_total; k++)
        found = formatted("%s%s%g", found, k ? " " : "", data->features[k]);
    assert_string_equal(found, features ? features : "");
    lpmap_dataset_free(data);
}

static const char letters[] = "1\to\t2\t1\t1\t0\t0\t1\t\n2\tx\t-1\t1\t2\t0\t255\t0.5\t\n"
                              "3\ta\t-1\t2\t1\t4\t1\t1\n4\tz\t-1\t3\t1\t9\t0\t0\n";

TEST(a_letter_table_is_read_as_typed) {
    const char *const forms[] = {
        letters,
        "\xEF\xBB\xBF"
        "1,\"O\",2,1,1,0,0,1\r\n2,X,-1,1,2,0,255,.5\r\n\r\n3;a;-1;2;1;4;1;1\r4 z -1 3 1 9 0 0"};
    for (size_t k = 0; k < COUNT_OF(forms); k++)
        assert_holds(load(LPMAP_TASK_WORDS, put_file("w.data", forms[k]), (lpmap_data_options){0}),
                     "ox a z", "0 1 255 0.5 1 1 0 0");
}

TEST(examples_are_selected) {
    const struct {
        lpmap_data_options options;
        const char *words;
    } cases[] = {{{.folds = "0, 5-9"}, "ox z"},
                 {{.except_folds = "0"}, "a z"},
                 {{.examples = "1"}, "a"},
                 {{.except_examples = "1-7"}, "ox"},
                 {{.length = 1, .limit = 1}, "a"}};
    put_file("w.data", letters);
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_holds(load(LPMAP_TASK_WORDS, "w.data", cases[k].options), cases[k].words, NULL);
    assert_bad(LPMAP_TASK_WORDS, "w.data", (lpmap_data_options){.folds = "1"}, "none of its 3");
    const char *const lists[] = {"", "1,", "3-1", "1-", "-1", "a", "1 2"};
    for (size_t k = 0; k < COUNT_OF(lists); k++)
        assert_bad(LPMAP_TASK_WORDS, "w.data", (lpmap_data_options){.folds = lists[k]},
                   "not a list");
    assert_bad(LPMAP_TASK_TAGGING, "w.data", (lpmap_data_options){.folds = "1"}, "only words");
}

TEST(a_malformed_letter_table_is_refused_with_its_line) {
    const char *const cases[][2] = {
        {"", ":1: the file ends where the first letter"},
        {"id letter next", ":1: a letter's id must be a whole number"},
        {"1 a -1 1 1 0 1\n2 3 -1 2 1 0 1", ":2: the letter must be one of a to z, not '3'"},
        {"1 a -1 1\n1 0 1", ":1: the line ends where the position"},
        {"1 a -1 1 1 0\n", ":1: the line ends where the pixels"},
        {"1 a -1 1 1 0 1 1\n\n2 b -1 2 1 0 1", ":3: the row has 1 pixels, but the first has 2"},
        {"1 a -1 1 1 0 1\n2 b -1 2 1 0 1 1 1", ":2: the row has 3 pixels"},
        {"1 a -1 1 1 0 nan", ":1: a pixel must be finite"},
        {"1 a -1 1 1 0 x", ":1: a pixel must be a number"},
        {"1 a 2 1 1 0 1\n3 b -1 1 2 0 1", ":2: the id is 3, but the row before names 2"},
        {"1 a 2 1 1 0 1\n2 b -1 1 2 1 1", ":2: the word's id or fold changes"},
        {"1 a 2 1 1 0 1\n", ":1: the file ends inside a word"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_bad(LPMAP_TASK_WORDS, put_file("bad.data", cases[k][0]), (lpmap_data_options){0},
                   formatted("bad.data%s", cases[k][1]));
    shell("seq 300 | awk '{print $1, \"a\", $1 + 1, 1, $1, 0, 1}' > long.data");
    assert_bad(LPMAP_TASK_WORDS, "long.data", (lpmap_data_options){0}, ":257: the word is past");
}

#define HEADER                                                                                     \
    "% it's a comment\n@RELATION things\n@attribute 'size, #1 %' REAL\n"                           \
    "@Attribute colour {red, 'dark green', blue}\n@attribute c# {0,1}\n"                           \
    "@attribute \"it\\'s\" {1,0} % backwards\n@DATA\n"

TEST(dense_and_sparse_arff_agree) {
    const char *const rows[] = {"1.5,'dark green',1,0\n\n0, red, 0, 1\r\n?,blue,1,1",
                                "{0 1.5, 1 \"dark green\", 2 1, 3 0}\n{}\n{2 1,1 blue,0 ?}\n"};
    for (size_t k = 0; k < COUNT_OF(rows); k++)
        assert_holds(load(LPMAP_TASK_MULTILABEL,
                          put_file("a.arff", formatted("%s%s", HEADER, rows[k])),
                          (lpmap_data_options){.label_count = 2}),
                     "10 01 11", "1.5 0 1 0 0 1 0 0 nan 0 0 1");
}

TEST(labels_are_named_in_each_way) {
    put_file("set-train.arff", HEADER "2,red,1,0\n");
    assert_bad(LPMAP_TASK_TAGGING, "set-train.arff", (lpmap_data_options){0},
               "set-train.arff:7: nothing says which attributes are labels");
    put_file("set.xml",
             "<labels xmlns='x'><label name='it&apos;s'><label name='c#'/></label></labels>");
    lpmap_dataset *beside = load(LPMAP_TASK_TAGGING, "set-train.arff", (lpmap_data_options){0});
    const lpmap_data_options like = {.like = &beside->shape};
    assert_holds(load(LPMAP_TASK_TAGGING, put_file("b.arff", HEADER "2,red,0,1"), like), "10",
                 NULL);
    shell("sed s/colour/shade/ b.arff > c.arff");
    assert_bad(LPMAP_TASK_TAGGING, "c.arff", like, "c.arff: the attributes differ");
    assert_holds(beside, "01", "2 1 0 0");

    lpmap_data_options named = {.label_file = put_file("l.xml", "<l><label name='c#'/></l>")};
    assert_holds(load(LPMAP_TASK_TAGGING, "b.arff", named), "0", "2 1 0 0 0");
    put_file("l.xml", "<l>\n<label name='other'/></l>");
    assert_bad(LPMAP_TASK_TAGGING, "b.arff", named,
               "no attribute is named 'other', a label of l.xml");
    put_file("l.xml", "<l>\n<label name='c#'></l>");
    assert_bad(LPMAP_TASK_TAGGING, "b.arff", named, "l.xml:2: cannot be read as XML");
    put_file("l.xml", "<l>\n\n<label/></l>");
    assert_bad(LPMAP_TASK_TAGGING, "b.arff", named, "l.xml:3: a <label> has no name");

    put_file("meka.arff",
             "@relation 'x: -C 1'\n@attribute t numeric\n@attribute f real\n@data\n1,7");
    assert_holds(load(LPMAP_TASK_TAGGING, "meka.arff", (lpmap_data_options){0}), "1", "7");
}

TEST(malformed_arff_is_refused_with_its_line) {
    const char *const cases[][2] = {
        {"a,b\n1,0", ":1: an ARFF header has"},
        {"@attribute a real\n", ":1: the file ends where @data"},
        {"@attribute a string", ":1: the type must be"},
        {"@attribute a {0,1\n@data", ":1: the line ends where '}'"},
        {"@attribute 'a real\n", ":1: the line ends inside quotes"},
        {"@attribute a real\n@attribute a real", ":2: the attribute 'a' is declared twice"},
        {"@attribute a real\n@data", ":2: there should be 2 labels"},
        {"@attribute a real\n@attribute b real\n@data", ":3: every attribute is a label"},
        {"@attribute a real\n@attribute b {x,y}\n@attribute c real\n@data", ":2: 'b' is a label"},
        {HEADER, ":7: the file ends where the first row"},
        {HEADER "1,red,1\n0", ":8: the row has 3 values, but there are 4"},
        {HEADER "1,red,1,0,0", ":8: the row goes on"},
        {HEADER "1,red,1,0,{2}", ":8: a row's weight"},
        {HEADER "1,red,1,0\n1,pink,1,0", ":9: 'colour' must be one of its declared values"},
        {HEADER "1,red,?,0", ":8: 'c#' must be 0 or 1"},
        {HEADER "1e39,red,1,0", ":8: a feature must be finite"},
        {HEADER "{4 1}", ":8: index 4 is out of range"},
        {HEADER "{2 1, 2 0}", ":8: index 2 is twice"},
        {HEADER "{2 1\n}", ":8: the line ends where '}'"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_bad(LPMAP_TASK_MULTILABEL, put_file("bad.arff", cases[k][0]),
                   (lpmap_data_options){.label_count = 2}, formatted("bad.arff%s", cases[k][1]));
}

static void put_png(const char *path, size_t columns, const uint8_t *greys) {
    assert_ok(write_grey_png(path, 1, columns, greys, &test_error));
}

static void put_any_png(const char *path, png_uint_32 format, const void *two_pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = format};
    assert_true(png_image_write_to_file(&image, path, 0, two_pixels, 0, NULL));
}

TEST(images_pair_with_masks_by_name) {
    const lpmap_task task = LPMAP_TASK_SEGMENTATION;
    const lpmap_data_options all = {0};
    assert_bad(task, "set", all, "set/images: cannot list");
    shell("mkdir -p set/images set/masks; touch set/images/.DS_Store set/masks/Thumbs.db");
    assert_bad(task, "set", all, "set/images: it is empty");
    put_png("set/images/b.png", 2, (uint8_t[]){3, 4});
    put_png("set/images/a.PNG", 2, (uint8_t[]){1, 2});
    put_png("set/masks/b.png", 2, (uint8_t[]){1, 0});
    assert_bad(task, "set", all, "set/images/a.PNG: there is no file of that name in set/masks");
    put_png("set/masks/a.png", 3, (uint8_t[]){0, 0, 0});
    assert_bad(task, "set", all, "set/masks/a.png: it is 3x1, but the first image is 2x1");
    put_png("set/masks/a.png", 2, (uint8_t[]){100, 255});
    assert_holds(load(task, "set", all), "01 10", "1 1 1 2 2 2 3 3 3 4 4 4");
    put_any_png("set/masks/a.png", PNG_FORMAT_LINEAR_Y, (uint16_t[]){1, 0});
    put_any_png("set/masks/b.png", PNG_FORMAT_GA, (uint8_t[]){0, 0, 0, 255});
    assert_holds(load(task, "set", all), "10 01", "1 1 1 2 2 2 3 3 3 4 4 4");
    put_file("set/images/b.png", "a JPEG, say");
    assert_bad(task, "set", all, "set/images/b.png: cannot be read as a PNG");
}

TEST(public_sets_have_their_published_sizes) {
    lpmap_dataset *data =
        load(LPMAP_TASK_MULTILABEL, shared_path("learning/mulan/bibtex-test.arff.gz"),
             (lpmap_data_options){0});
    assert_int_equal(data->count, 2515);
    assert_int_equal(data->shape.features, 1836);
    assert_int_equal(data->shape.tags.count, 159);
    lpmap_dataset_free(data);
    data =
        load(LPMAP_TASK_WORDS, shared_path("learning/ocr/letter.data.gz"), (lpmap_data_options){0});
    assert_int_equal(data->count, 6877);
    assert_int_equal(most_nodes(data), 14);
    lpmap_dataset_free(data);
}

RUN_TESTS(T(a_letter_table_is_read_as_typed), T(examples_are_selected),
          T(a_malformed_letter_table_is_refused_with_its_line), T(dense_and_sparse_arff_agree),
          T(labels_are_named_in_each_way), T(malformed_arff_is_refused_with_its_line),
          T(images_pair_with_masks_by_name), T(public_sets_have_their_published_sizes))
