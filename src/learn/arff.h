/* What the header of an ARFF file tells the reader of its rows. */
#ifndef LEARN_ARFF_H
#define LEARN_ARFF_H

#include "learn/data.h"

typedef struct arff_attribute {
    size_t line;
    size_t first_value, value_count; /* among the header's `values`; none if it is numeric */
    size_t tag;                      /* LPMAP_NONE for a feature */
    size_t first_feature;
} arff_attribute;

typedef struct arff_header {
    arff_attribute *attributes;
    size_t capacity;
    dictionary names;   /* one for each attribute */
    dictionary values;  /* nominal ones, grouped by attribute */
    long relation_tags; /* MEKA's "-C N": the first N attributes, or if negative the last */
} arff_header;

/* A nominal attribute of more than two values becomes one feature for each. */
static inline size_t attribute_width(const arff_attribute *attribute) {
    return attribute->value_count > 2 ? attribute->value_count : 1;
}

/* 0 or 1 for a word that a tag's value may be, and otherwise LPMAP_NONE. */
size_t tag_value(const scanner *text, const char *word);

/* Reads up to "@data", tells the tags from the features, and fills in `shape`. */
lpmap_status read_arff_header(scanner *text, const char *path, const lpmap_data_options *options,
                              arff_header *header, lpmap_data_shape *shape);

#endif
