/* The weights file, which docs/formats.md specifies. One description serves both directions. */
#include "io/output.h"
#include "io/source.h"
#include "learn/predictor.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define MAGIC "lpmap-weights "
static const char first_line[] = MAGIC "1\n";

enum { WORD = sizeof(uint64_t), FIRST_LINE = sizeof first_line - 1 };
#define MAX_FILE (LPMAP_MAX_WEIGHTS * WORD * 4)

/* Writes to `file`, or if that is NULL reads from `bytes`. */
typedef struct channel {
    FILE *file;
    uLong checksum;
    const char *bytes;
    size_t left;
    const char *fault; /* the first thing read that cannot be */
} channel;

static void require(channel *io, bool holds, const char *fault) {
    if (!holds && !io->fault)
        io->fault = fault;
}

static void move_bytes(channel *io, void *bytes, size_t size) {
    if (io->file) {
        fwrite(bytes, 1, size, io->file);
        io->checksum = crc32_z(io->checksum, bytes, size);
        return;
    }
    require(io, size <= io->left, "it ends too soon");
    if (io->fault) {
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, io->bytes, size);
    io->bytes += size;
    io->left -= size;
}

static size_t move_count(channel *io, size_t count, size_t most) {
    uint64_t word = htole64(count);
    move_bytes(io, &word, WORD);
    require(io, le64toh(word) <= most, "a size or a choice is out of range");
    return io->fault ? 0 : (size_t)le64toh(word);
}

static void move_numbers(channel *io, double *numbers, size_t count) {
    enum { BLOCK = 512 };
    uint64_t words[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t size = min_size(BLOCK, count - first);
        memcpy(words, numbers + first, size * WORD);
        for (size_t k = 0; k < size; k++)
            words[k] = htole64(words[k]);
        move_bytes(io, words, size * WORD);
        for (size_t k = 0; !io->file && k < size; k++) {
            memcpy(numbers + first + k, &(uint64_t){le64toh(words[k])}, WORD);
            require(io, isfinite(numbers[first + k]), "a number is not finite");
        }
    }
}

typedef struct weights_header {
    lpmap_data_shape shape;
    blueprint plan;
    lpmap_inference_method inference;
    size_t tag_count;
} weights_header;

static void move_header(channel *io, weights_header *header) {
    lpmap_data_shape *shape = &header->shape;
    blueprint *plan = &header->plan;
    shape->task = (lpmap_task)move_count(io, shape->task, LPMAP_TASK_SEGMENTATION);
    plan->kind = (lpmap_predictor_kind)move_count(io, plan->kind, LPMAP_KIND_ORACLE);
    header->inference =
        (lpmap_inference_method)move_count(io, header->inference, LPMAP_INFERENCE_SPEN);
    shape->features = move_count(io, shape->features, LPMAP_MAX_FEATURES);
    shape->rows = move_count(io, shape->rows, LPMAP_MAX_FEATURES);
    shape->columns = move_count(io, shape->columns, LPMAP_MAX_FEATURES);
    shape->fingerprint = move_count(io, shape->fingerprint, UINT32_MAX);
    plan->hidden = move_count(io, plan->hidden, LPMAP_MAX_UNITS);
    plan->length = move_count(io, plan->length, LPMAP_MAX_WORD);
    plan->top_hidden = move_count(io, plan->top_hidden, LPMAP_MAX_UNITS);
    plan->second_order = move_count(io, plan->second_order, 1);
    plan->sigmoid_top = move_count(io, plan->sigmoid_top, 1);
    plan->transform = move_count(io, plan->transform, 1);
    header->tag_count = move_count(io, header->tag_count, LPMAP_MAX_TAGS);
    plan->pair_count = move_count(io, plan->pair_count, LPMAP_MAX_PAIRS);
}

static tied_edge move_pair(channel *io, tied_edge pair, size_t tag_count) {
    pair.from = move_count(io, pair.from, LPMAP_MAX_TAGS);
    pair.to = move_count(io, pair.to, LPMAP_MAX_TAGS);
    require(io, pair.from < pair.to && pair.to < tag_count, "an edge does not join two tags");
    return pair;
}

static void move_name(channel *io, char name[SCANNER_MAX_TOKEN + 1]) {
    const size_t length = move_count(io, strlen(name), SCANNER_MAX_TOKEN);
    move_bytes(io, name, length);
    name[length] = '\0';
    require(io, strlen(name) == length, "a tag's name has a zero byte");
}

static void move_all_numbers(channel *io, lpmap_predictor *predictor) {
    move_numbers(io, &predictor->lean, 1);
    move_numbers(io, &predictor->top_scale, 1);
    move_numbers(io, &predictor->top_gain, 1);
    move_numbers(io, predictor->shift, scaled_features(predictor));
    move_numbers(io, predictor->stretch, scaled_features(predictor));
    move_numbers(io, predictor->start, start_size(predictor));
    move_numbers(io, predictor->weights, lpmap_weight_count(predictor));
}

static lpmap_status write_predictor(FILE *file, void *context, lpmap_error *error) {
    (void)error;
    lpmap_predictor *predictor = context;
    const dictionary *tags = &predictor->shape.tags;
    channel io = {.file = file};
    char text[SCANNER_MAX_TOKEN + 1];
    move_bytes(&io, memcpy(text, first_line, FIRST_LINE), FIRST_LINE);
    move_header(&io, &(weights_header){predictor->shape, predictor->plan, predictor->inference,
                                       tags->count});
    for (size_t k = 0; k < tags->count; k++) {
        snprintf(text, sizeof text, "%s", dictionary_name(tags, k));
        move_name(&io, text);
    }
    for (size_t k = 0; k < predictor->plan.pair_count; k++)
        move_pair(&io, predictor->plan.pairs[k], tags->count);
    move_all_numbers(&io, predictor);
    move_count(&io, io.checksum, UINT32_MAX);
    return LPMAP_OK;
}

lpmap_status lpmap_write_weights(const lpmap_predictor *predictor, const char *path,
                                 lpmap_error *error) {
    lpmap_predictor view = *predictor;
    return write_file(path, write_predictor, &view, error);
}

/* ---- Reading ---- */

typedef struct weights_reader {
    const char *name;
    char *bytes;
    size_t size, capacity;
    weights_header header;
    tied_edge *pairs;
    lpmap_predictor *predictor;
} weights_reader;

static lpmap_status check_first_line(const weights_reader *reader, lpmap_error *error) {
    if (reader->size < FIRST_LINE || memcmp(reader->bytes, MAGIC, strlen(MAGIC)) != 0)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s: this is not a weights file from 'lpmap train'",
                    reader->name);
    if (memcmp(reader->bytes, first_line, FIRST_LINE - 1) == 0 &&
        reader->bytes[FIRST_LINE - 1] == '\r')
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: the file is damaged: its line ends were changed, but it is binary",
                    reader->name);
    if (memcmp(reader->bytes, first_line, FIRST_LINE) != 0)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: the weights are not of version 1, which is all that this lpmap reads",
                    reader->name);
    return LPMAP_OK;
}

static lpmap_status read_bytes(source *input, weights_reader *reader, lpmap_error *error) {
    enum { BLOCK = 1 << 16 };
    for (size_t size = 1; size > 0;) {
        if (reader->size > MAX_FILE)
            return FAIL(error, LPMAP_ERROR_LIMIT, "%s: the file is past the limit of %zu bytes",
                        reader->name, MAX_FILE);
        if (!RESERVE(reader->bytes, reader->capacity, reader->size + BLOCK))
            return FAIL_MEMORY(error);
        TRY(source_read(input, reader->bytes + reader->size, BLOCK, &size, error));
        reader->size += size;
        if (reader->size >= FIRST_LINE || size == 0)
            TRY(check_first_line(reader, error));
    }
    return LPMAP_OK;
}

static bool is_consistent(const weights_header *header) {
    const lpmap_data_shape *shape = &header->shape;
    const blueprint *plan = &header->plan;
    const size_t pixels = shape->rows * shape->columns;
    const bool tagged = task_has_tags(shape->task);
    const bool fits_images =
        shape->task == LPMAP_TASK_SEGMENTATION
            ? pixels > 0 && pixels <= LPMAP_MAX_FEATURES && shape->features == COLOURS
            : shape->rows + shape->columns == 0;
    return fits_images && shape->features > 0 && plan->hidden > 0 &&
           header->inference != LPMAP_INFERENCE_DEFAULT && tagged == (header->tag_count > 0) &&
           (plan->length > 0) == (shape->task == LPMAP_TASK_WORDS && kind_has_top(plan->kind)) &&
           (plan->pair_count == 0 || plan->kind != LPMAP_KIND_UNARY) &&
           (!plan->transform ||
            (shape->task == LPMAP_TASK_TAGGING && kind_is_nonlinear(plan->kind)));
}

static lpmap_status read_layout(channel *io, weights_reader *reader, lpmap_error *error) {
    weights_header *header = &reader->header;
    move_header(io, header);
    require(io, is_consistent(header), "its sizes and choices do not fit together");
    for (size_t k = 0, word; k < header->tag_count && !io->fault; k++) {
        char name[SCANNER_MAX_TOKEN + 1] = "";
        move_name(io, name);
        TRY(dictionary_enter(&header->shape.tags, 0, name, &word, error));
        require(io, word == k, "two tags have one name");
    }
    header->plan.pairs = reader->pairs = allocate(header->plan.pair_count, sizeof *reader->pairs);
    if (!reader->pairs)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < header->plan.pair_count && !io->fault; k++)
        reader->pairs[k] = move_pair(io, reader->pairs[k], header->tag_count);
    return LPMAP_OK;
}

static lpmap_status read_numbers(channel *io, weights_reader *reader, lpmap_error *error) {
    const weights_header *header = &reader->header;
    const lpmap_status status =
        predictor_new(&header->shape, &header->plan, min_size(io->left / WORD, LPMAP_MAX_WEIGHTS),
                      &reader->predictor, error);
    require(io, status != LPMAP_ERROR_LIMIT, "it has fewer weights than its layers need");
    if (status != LPMAP_OK)
        return io->fault ? LPMAP_OK : status;
    reader->predictor->inference = header->inference;
    move_all_numbers(io, reader->predictor);
    require(io, reader->predictor->top_scale > 0, "the top's scale is not positive");
    require(io, io->left == 0, "it goes on after the last weight");
    return LPMAP_OK;
}

static lpmap_status parse_weights(weights_reader *reader, lpmap_error *error) {
    const size_t checked = max_size(reader->size, FIRST_LINE + WORD) - WORD;
    channel end = {.bytes = reader->bytes + checked, .left = reader->size - checked};
    channel io = {.bytes = reader->bytes + FIRST_LINE, .left = checked - FIRST_LINE};
    require(&io, move_count(&end, 0, SIZE_MAX) == crc32_z(0, (Bytef *)reader->bytes, checked),
            "it is cut short, or fails its checksum");
    TRY(read_layout(&io, reader, error));
    if (!io.fault)
        TRY(read_numbers(&io, reader, error));
    if (io.fault)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s: the file is damaged: %s", reader->name,
                    io.fault);
    return LPMAP_OK;
}

lpmap_status lpmap_read_weights(const char *path, lpmap_predictor **predictor, lpmap_error *error) {
    weights_reader reader = {.name = input_name(path)};
    source *input;
    *predictor = NULL;
    TRY(source_open(path, NULL, &input, error));
    lpmap_status status = read_bytes(input, &reader, error);
    source_close(input);
    if (status == LPMAP_OK)
        status = parse_weights(&reader, error);
    if (status == LPMAP_OK)
        *predictor = reader.predictor;
    else
        lpmap_predictor_free(reader.predictor);
    dictionary_free(&reader.header.shape.tags);
    free(reader.pairs);
    free(reader.bytes);
    return status;
}
