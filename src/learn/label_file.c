/* Mulan's XML file of labels, through expat. Nested labels are read as a flat list. */
#include "io/source.h"
#include "learn/data.h"

#include <expat.h>
#include <string.h>

typedef struct label_reader {
    XML_Parser parser;
    dictionary *names;
    lpmap_status status;
    lpmap_error *error;
} label_reader;

static lpmap_status enter_label(label_reader *reader, const XML_Char **attributes) {
    while (*attributes && strcmp(*attributes, "name") != 0)
        attributes += 2;
    if (!*attributes)
        return FAIL(reader->error, LPMAP_ERROR_INPUT, "a <label> has no name");
    size_t word;
    return dictionary_enter(reader->names, 0, attributes[1], &word, reader->error);
}

static void XMLCALL on_element(void *context, const XML_Char *name, const XML_Char **attributes) {
    label_reader *reader = context;
    const char *colon = strrchr(name, ':');
    if (reader->status != LPMAP_OK || strcmp(colon ? colon + 1 : name, "label") != 0)
        return;
    reader->status = enter_label(reader, attributes);
    if (reader->status != LPMAP_OK)
        XML_StopParser(reader->parser, XML_FALSE);
}

static lpmap_status parse_labels(label_reader *reader, source *input, const char *name) {
    char block[1 << 12];
    for (size_t size = 1; size > 0;) {
        TRY(source_read(input, block, sizeof block, &size, reader->error));
        if (XML_Parse(reader->parser, block, (int)size, size == 0) == XML_STATUS_OK)
            continue;
        if (reader->status == LPMAP_OK)
            reader->status = FAIL(reader->error, LPMAP_ERROR_INPUT, "cannot be read as XML: %s",
                                  XML_ErrorString(XML_GetErrorCode(reader->parser)));
        error_prefix(reader->error, "%s:%zu: ", name,
                     (size_t)XML_GetCurrentLineNumber(reader->parser));
        return reader->status;
    }
    if (reader->names->count == 0)
        return FAIL(reader->error, LPMAP_ERROR_INPUT, "%s: there is no <label name=\"...\">", name);
    return LPMAP_OK;
}

lpmap_status read_label_file(const char *path, dictionary *names, lpmap_error *error) {
    source *input;
    TRY(source_open(path, NULL, &input, error));
    label_reader reader = {XML_ParserCreate(NULL), names, LPMAP_OK, error};
    lpmap_status status;
    if (reader.parser) {
        XML_SetUserData(reader.parser, &reader);
        XML_SetStartElementHandler(reader.parser, on_element);
        status = parse_labels(&reader, input, input_name(path));
        XML_ParserFree(reader.parser);
    } else {
        status = FAIL_MEMORY(error);
    }
    source_close(input);
    return status;
}
