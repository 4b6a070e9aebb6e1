/* Taskar's letter table. A row is: id, letter, next id or -1, word id, position, fold, pixels. */
#include "learn/data.h"

#include <string.h>

typedef struct letter_row {
    size_t id, letter;
    size_t next; /* LPMAP_NONE at the end of a word */
    size_t word, position, fold;
} letter_row;

static lpmap_status read_field(scanner *text, const char *what, size_t *value) {
    TRY(scan_on_line(text, what));
    return token_size(text, what, value);
}

static lpmap_status read_fields(scanner *text, letter_row *row) {
    TRY(token_size(text, "a letter's id", &row->id));
    TRY(scan_on_line(text, "the letter"));
    const int lower_case = text->token[0] | ('a' - 'A');
    if (lower_case < 'a' || lower_case > 'z' || text->token[1])
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the letter must be one of a to z, not '%s'",
                         token_shown(text).text);
    row->letter = (size_t)(lower_case - 'a');
    TRY(scan_on_line(text, "the next id"));
    row->next = LPMAP_NONE;
    if (strcmp(text->token, "-1") != 0)
        TRY(token_size(text, "the next id, unless -1,", &row->next));
    TRY(read_field(text, "the word's id", &row->word));
    TRY(read_field(text, "the position", &row->position));
    return read_field(text, "the fold", &row->fold);
}

static lpmap_status check_sequel(scanner *text, const letter_row *last, const letter_row *row) {
    if (row->id != last->next)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the id is %zu, but the row before names %zu as its next", row->id,
                         last->next);
    if (row->word != last->word || row->fold != last->fold)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the word's id or fold changes, but the row before has no next id of -1");
    return LPMAP_OK;
}

/* The first row sets the number of pixels. */
static lpmap_status read_pixels(scanner *text, lpmap_dataset *data) {
    const size_t width = data->shape.features, first = data->feature_total;
    TRY(scan_locate(text, dataset_extend(data, 1, width, text->error)));
    size_t count = 0;
    for (; !scan_at_line_end(text); count++) {
        float pixel;
        TRY(scan_next(text));
        TRY(token_feature(text, "a pixel", &pixel));
        if (count == LPMAP_MAX_FEATURES)
            return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "the pixels are past the limit of %zu",
                             count);
        if (width == 0)
            TRY(dataset_extend(data, 0, 1, text->error));
        if (width == 0 || count < width)
            data->features[first + count] = pixel;
    }
    TRY(text->read_status);
    if (count == 0)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the line ends where the pixels should be");
    if (width && count != width)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "the row has %zu pixels, but the first has %zu",
                         count, width);
    data->shape.features = count;
    return LPMAP_OK;
}

static lpmap_status parse_letters(scanner *text, void *context) {
    lpmap_dataset *data = context;
    letter_row last = {.next = LPMAP_NONE}, row;
    TRY(scan_expect(text, "the first letter"));
    for (; text->token[0]; last = row) {
        TRY(read_fields(text, &row));
        if (last.next == LPMAP_NONE)
            TRY(dataset_begin_example(data, row.fold, text->error));
        else
            TRY(check_sequel(text, &last, &row));
        if (data->examples[data->count - 1].nodes == LPMAP_MAX_WORD)
            return SCAN_FAIL(text, LPMAP_ERROR_LIMIT, "the word is past the limit of %zu letters",
                             LPMAP_MAX_WORD);
        TRY(read_pixels(text, data));
        data->labels[data->label_total - 1] = row.letter;
        TRY(scan_next(text));
    }
    if (last.next != LPMAP_NONE)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "the file ends inside a word: the last next id is %zu, not -1", last.next);
    return LPMAP_OK;
}

lpmap_status read_letter_table(const char *path, lpmap_dataset *data, lpmap_error *error) {
    return scan_file(path, (token_syntax){.separators = ",;", .quotes = true}, parse_letters, data,
                     error);
}
