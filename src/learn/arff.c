/* The rows of an ARFF file, dense or sparse. */
#include "learn/arff.h"

#include <math.h>
#include <stdlib.h>

typedef struct arff_reader {
    const char *path;
    const lpmap_data_options *options;
    lpmap_dataset *data;
    arff_header header;
    size_t *given_in; /* by attribute: the last sparse row that gave it a value, from 1 */
    size_t *labels;   /* of the current row */
    float *features;
} arff_reader;

static void set_nominal(const scanner *text, arff_reader *reader, const arff_attribute *attribute,
                        size_t choice) {
    if (attribute->tag != LPMAP_NONE)
        reader->labels[attribute->tag] = tag_value(
            text, dictionary_name(&reader->header.values, attribute->first_value + choice));
    else if (attribute_width(attribute) > 1)
        reader->features[attribute->first_feature + choice] = 1;
    else
        reader->features[attribute->first_feature] = (float)choice;
}

static lpmap_status refuse_value(scanner *text, const arff_reader *reader, size_t index,
                                 const char *expected) {
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "'%s' must be %s, not '%s'",
                     text_shown(dictionary_name(&reader->header.names, index)).text, expected,
                     token_shown(text).text);
}

static lpmap_status take_value(scanner *text, arff_reader *reader, size_t index) {
    const arff_attribute *attribute = &reader->header.attributes[index];
    if (attribute->tag != LPMAP_NONE) {
        reader->labels[attribute->tag] = tag_value(text, text->token);
        return reader->labels[attribute->tag] != LPMAP_NONE
                   ? LPMAP_OK
                   : refuse_value(text, reader, index, "0 or 1, as it is a label");
    }
    float *features = reader->features + attribute->first_feature;
    if (!text->quoted && token_is(text, "?")) {
        for (size_t k = 0; k < attribute_width(attribute); k++)
            features[k] = NAN;
        return LPMAP_OK;
    }
    if (attribute->value_count == 0)
        return token_feature(text, "a feature", features);
    const size_t word = dictionary_find(&reader->header.values, index, text->token);
    if (word == LPMAP_NONE)
        return refuse_value(text, reader, index, "one of its declared values");
    set_nominal(text, reader, attribute, word - attribute->first_value);
    return LPMAP_OK;
}

static lpmap_status read_dense_row(scanner *text, arff_reader *reader) {
    const size_t attributes = reader->header.names.count;
    TRY(take_value(text, reader, 0));
    for (size_t index = 1; index < attributes; index++) {
        if (scan_at_line_end(text) && text->read_status == LPMAP_OK)
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "the row has %zu values, but there are %zu attributes", index,
                             attributes);
        TRY(scan_next(text));
        TRY(take_value(text, reader, index));
    }
    return LPMAP_OK;
}

/* An attribute that is left out is 0, or has its first declared value. */
static lpmap_status read_sparse_row(scanner *text, arff_reader *reader) {
    const size_t attributes = reader->header.names.count, row = reader->data->count;
    TRY(scan_on_line(text, "'}'"));
    while (!token_is(text, "}")) {
        size_t index;
        TRY(token_size(text, "an attribute's index", &index));
        if (index >= attributes)
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "index %zu is out of range: there are %zu attributes, counted from 0",
                             index, attributes);
        if (reader->given_in[index] == row)
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "index %zu is twice in the row", index);
        reader->given_in[index] = row;
        TRY(scan_on_line(text, "a value"));
        TRY(take_value(text, reader, index));
        TRY(scan_on_line(text, "'}'"));
    }
    for (size_t index = 0; index < attributes; index++)
        if (reader->given_in[index] != row && reader->header.attributes[index].value_count > 0)
            set_nominal(text, reader, &reader->header.attributes[index], 0);
    return LPMAP_OK;
}

static lpmap_status read_row(scanner *text, arff_reader *reader) {
    lpmap_dataset *data = reader->data;
    TRY(dataset_begin_example(data, 0, text->error));
    TRY(scan_locate(
        text, dataset_extend(data, data->shape.tags.count, data->shape.features, text->error)));
    reader->labels = data->labels + data->examples[data->count - 1].first_label;
    reader->features = data->features + data->examples[data->count - 1].first_feature;
    TRY(token_is(text, "{") ? read_sparse_row(text, reader) : read_dense_row(text, reader));
    if (scan_at_line_end(text))
        return LPMAP_OK;
    TRY(scan_next(text));
    if (token_is(text, "{"))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "a row's weight in braces is not supported");
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the row goes on after its %zu attributes, with '%s'",
                     reader->header.names.count, token_shown(text).text);
}

static lpmap_status parse_arff(scanner *text, void *context) {
    arff_reader *reader = context;
    TRY(read_arff_header(text, reader->path, reader->options, &reader->header,
                         &reader->data->shape));
    reader->given_in = allocate(reader->header.names.count, sizeof *reader->given_in);
    if (!reader->given_in)
        return FAIL_MEMORY(text->error);
    TRY(scan_expect(text, "the first row"));
    while (text->token[0]) {
        TRY(read_row(text, reader));
        TRY(scan_next(text));
    }
    return LPMAP_OK;
}

lpmap_status read_arff(const char *path, const lpmap_data_options *options, lpmap_dataset *data,
                       lpmap_error *error) {
    arff_reader reader = {.path = path, .options = options, .data = data};
    const token_syntax syntax = {
        .separators = ",", .symbols = "{}", .comment = "%", .plain_quotes = "'\""};
    const lpmap_status status = scan_file(path, syntax, parse_arff, &reader, error);
    free(reader.header.attributes);
    dictionary_free(&reader.header.names);
    dictionary_free(&reader.header.values);
    free(reader.given_in);
    return status;
}
