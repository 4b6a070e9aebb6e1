/* A data set in memory, and what its readers share. */
#ifndef LEARN_DATA_H
#define LEARN_DATA_H

#include <lpmap/learn.h>

#include "base/memory.h"
#include "io/dictionary.h"
#include "io/scanner.h"

enum { ALPHABET = 26, COLOURS = 3 };

struct lpmap_data_shape {
    lpmap_task task;
    size_t features;      /* of a letter, an ARFF row or a pixel */
    size_t rows, columns; /* of an image */
    size_t fingerprint;   /* a CRC-32 of the ARFF features' names, in order */
    dictionary tags;
};

typedef struct data_example {
    size_t first_label, nodes;
    size_t first_feature;
    size_t place; /* in the file */
    size_t fold;
} data_example;

struct lpmap_dataset {
    lpmap_data_shape shape;
    data_example *examples;
    size_t *labels;
    float *features; /* NaN where one is missing */
    size_t count, label_total, feature_total;
    size_t example_capacity, label_capacity, feature_capacity;
};

/* Some of a data set's examples. */
typedef struct example_set {
    const lpmap_dataset *data;
    size_t *indices;
    size_t count;
} example_set;

static inline bool task_has_tags(lpmap_task task) {
    return task == LPMAP_TASK_MULTILABEL || task == LPMAP_TASK_TAGGING;
}

static inline const size_t *true_labels(const lpmap_dataset *data, size_t index) {
    return data->labels + data->examples[index].first_label;
}

size_t most_nodes(const lpmap_dataset *data);

/* `copy` is to be freed by its tags, also after a failure. */
lpmap_status shape_copy(const lpmap_data_shape *shape, lpmap_data_shape *copy, lpmap_error *error);
lpmap_status shape_check_fit(const lpmap_data_shape *found, const lpmap_data_shape *wanted,
                             lpmap_error *error);

/* ---- For readers ---- */

lpmap_status dataset_begin_example(lpmap_dataset *data, size_t fold, lpmap_error *error);

/* Gives the last example more nodes and features, as zeros at the end of each array. */
lpmap_status dataset_extend(lpmap_dataset *data, size_t nodes, size_t features, lpmap_error *error);

/* The current token, as a finite number that a float can hold. */
lpmap_status token_feature(scanner *text, const char *what, float *value);

/* The next token, which must be on the current line. */
lpmap_status scan_on_line(scanner *text, const char *what);

lpmap_status read_letter_table(const char *path, lpmap_dataset *data, lpmap_error *error);
lpmap_status read_arff(const char *path, const lpmap_data_options *options, lpmap_dataset *data,
                       lpmap_error *error);
lpmap_status read_image_folder(const char *path, lpmap_dataset *data, lpmap_error *error);

/* Enters the names in Mulan's XML file into `names`. */
lpmap_status read_label_file(const char *path, dictionary *names, lpmap_error *error);

/* Drops the examples that the options do not select. */
lpmap_status dataset_select(lpmap_dataset *data, const lpmap_data_options *options,
                            lpmap_error *error);
lpmap_status check_selection(lpmap_task task, const lpmap_data_options *options,
                             lpmap_error *error);

#endif
