#include "io/compression.h"
#include "learn/arff.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <zlib.h>

static lpmap_status read_relation(scanner *text, arff_header *header) {
    for (bool count_follows = false; !scan_at_line_end(text);) {
        TRY(scan_next(text));
        const char *option = strstr(text->token, "-C ");
        if (option || count_follows)
            header->relation_tags = strtol(option ? option + 3 : text->token, NULL, 10);
        count_follows = strcmp(text->token, "-C") == 0;
    }
    return LPMAP_OK;
}

static lpmap_status enter_new(scanner *text, dictionary *names, size_t group, const char *what) {
    size_t word;
    if (dictionary_find(names, group, text->token) != LPMAP_NONE)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the %s '%s' is declared twice", what,
                         token_shown(text).text);
    if (names->count == 4 * LPMAP_MAX_FEATURES)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "the %ss are past the limit of %zu", what,
                         names->count);
    return dictionary_enter(names, group, text->token, &word, text->error);
}

static lpmap_status read_nominal_values(scanner *text, arff_header *header, size_t index) {
    TRY(scan_on_line(text, "a value"));
    for (; text->quoted || !token_is(text, "}"); header->attributes[index].value_count++) {
        TRY(enter_new(text, &header->values, index, "value"));
        TRY(scan_on_line(text, "'}'"));
    }
    if (header->attributes[index].value_count == 0)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the attribute has no value between its braces");
    return LPMAP_OK;
}

static lpmap_status read_attribute(scanner *text, arff_header *header) {
    const size_t index = header->names.count;
    if (!RESERVE(header->attributes, header->capacity, index + 1))
        return FAIL_MEMORY(text->error);
    header->attributes[index] = (arff_attribute){
        .line = text->line, .first_value = header->values.count, .tag = LPMAP_NONE};
    TRY(scan_on_line(text, "the attribute's name"));
    TRY(enter_new(text, &header->names, 0, "attribute"));
    TRY(scan_on_line(text, "the attribute's type"));
    if (token_is(text, "{"))
        TRY(read_nominal_values(text, header, index));
    else if (!token_is(text, "numeric") && !token_is(text, "real") && !token_is(text, "integer"))
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the type must be numeric, real, integer or a list in braces, not '%s'",
                         token_shown(text).text);
    while (!scan_at_line_end(text)) /* a range, such as [0, 1] */
        TRY(scan_next(text));
    return LPMAP_OK;
}

static lpmap_status read_declarations(scanner *text, arff_header *header) {
    for (;;) {
        TRY(scan_expect(text, "@data"));
        if (token_is(text, "@data"))
            return LPMAP_OK;
        if (token_is(text, "@relation"))
            TRY(read_relation(text, header));
        else if (token_is(text, "@attribute"))
            TRY(read_attribute(text, header));
        else
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "an ARFF header has @relation, @attribute and @data, not '%s'",
                             token_shown(text).text);
    }
}

/* ---- Which attributes are tags ---- */

static lpmap_status make_tag(scanner *text, arff_header *header, size_t index, dictionary *tags) {
    if (tags->count == LPMAP_MAX_TAGS)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "the labels are past the limit of %zu",
                         LPMAP_MAX_TAGS);
    return dictionary_enter(tags, 0, dictionary_name(&header->names, index),
                            &header->attributes[index].tag, text->error);
}

static lpmap_status tag_by_count(scanner *text, arff_header *header, size_t count, bool first,
                                 dictionary *tags) {
    const size_t attributes = header->names.count;
    if (count > attributes)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "there should be %zu labels, but there are only %zu attributes", count,
                         attributes);
    for (size_t k = 0; k < count; k++)
        TRY(make_tag(text, header, first ? k : attributes - count + k, tags));
    return LPMAP_OK;
}

static lpmap_status tag_by_name(scanner *text, arff_header *header, const dictionary *names,
                                const char *origin, dictionary *tags) {
    for (size_t k = 0; k < names->count; k++) {
        const size_t index = dictionary_find(&header->names, 0, dictionary_name(names, k));
        if (index == LPMAP_NONE)
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "no attribute is named '%s', a label of %s",
                             text_shown(dictionary_name(names, k)).text, origin);
        TRY(make_tag(text, header, index, tags));
    }
    return LPMAP_OK;
}

static lpmap_status tag_by_file(scanner *text, arff_header *header, const char *path,
                                dictionary *tags) {
    dictionary names = {0};
    lpmap_status status = read_label_file(path, &names, text->error);
    if (status == LPMAP_OK)
        status = tag_by_name(text, header, &names, path, tags);
    dictionary_free(&names);
    return status;
}

/* Mulan keeps NAME.xml beside NAME.arff, NAME-train.arff and NAME-test.arff. */
static void name_label_file(const char *path, char *name, size_t size) {
    static const char *const endings[] = {".arff", "-train", "-test", "_train", "_test"};
    size_t length = length_without_compression(path);
    for (size_t k = 0; k < sizeof endings / sizeof *endings; k++)
        if (ends_with(path, length, endings[k]))
            length -= strlen(endings[k]);
    snprintf(name, size, "%.*s.xml", (int)length, path);
}

static lpmap_status find_tags(scanner *text, const char *path, const lpmap_data_options *options,
                              arff_header *header, dictionary *tags) {
    const long declared = header->relation_tags;
    if (options->like && options->like->tags.count > 0)
        return tag_by_name(text, header, &options->like->tags, "the training data", tags);
    if (options->label_file)
        return tag_by_file(text, header, options->label_file, tags);
    if (options->label_count)
        return tag_by_count(text, header, options->label_count, false, tags);
    if (declared)
        return tag_by_count(text, header, declared > 0 ? (size_t)declared : -(size_t)declared,
                            declared > 0, tags);
    char beside[PATH_MAX];
    name_label_file(path, beside, sizeof beside);
    if (access(beside, F_OK) == 0)
        return tag_by_file(text, header, beside, tags);
    return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                     "nothing says which attributes are labels: give their XML file or their "
                     "count (`label_count`), as there is no %s",
                     beside);
}

size_t tag_value(const scanner *text, const char *word) {
    static const char *const words[] = {"0", "1", "0.0", "1.0", "false", "true", "no", "yes"};
    for (size_t k = 0; k < sizeof words / sizeof *words; k++)
        if (strcasecmp_l(word, words[k], text->c_locale) == 0)
            return k % 2;
    return LPMAP_NONE;
}

static lpmap_status check_tag(scanner *text, const arff_header *header, size_t index) {
    const arff_attribute *attribute = &header->attributes[index];
    for (size_t k = 0; k < attribute->value_count; k++) {
        const char *value = dictionary_name(&header->values, attribute->first_value + k);
        if (tag_value(text, value) != LPMAP_NONE)
            continue;
        text->line = attribute->line;
        return SCAN_FAIL(
            text, LPMAP_ERROR_INPUT, "'%s' is a label, so its values must be 0 and 1, not '%s'",
            text_shown(dictionary_name(&header->names, index)).text, text_shown(value).text);
    }
    return LPMAP_OK;
}

static void add_to_fingerprint(lpmap_data_shape *shape, const char *name) {
    shape->fingerprint = crc32_z(shape->fingerprint, (const Bytef *)name, strlen(name) + 1);
}

static void place_feature(arff_header *header, size_t index, lpmap_data_shape *shape) {
    arff_attribute *attribute = &header->attributes[index];
    attribute->first_feature = shape->features;
    shape->features += attribute_width(attribute);
    add_to_fingerprint(shape, dictionary_name(&header->names, index));
    for (size_t k = 0; k < attribute->value_count; k++)
        add_to_fingerprint(shape, dictionary_name(&header->values, attribute->first_value + k));
}

lpmap_status read_arff_header(scanner *text, const char *path, const lpmap_data_options *options,
                              arff_header *header, lpmap_data_shape *shape) {
    TRY(read_declarations(text, header));
    TRY(find_tags(text, path, options, header, &shape->tags));
    for (size_t index = 0; index < header->names.count; index++)
        if (header->attributes[index].tag == LPMAP_NONE)
            place_feature(header, index, shape);
        else
            TRY(check_tag(text, header, index));
    if (shape->features == 0)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "every attribute is a label: none is a feature");
    if (shape->features > LPMAP_MAX_FEATURES)
        return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "%zu features are past the limit of %zu",
                         shape->features, LPMAP_MAX_FEATURES);
    return LPMAP_OK;
}
