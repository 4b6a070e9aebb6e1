/* The file's bytes go through zlib and then libarchive, each of which passes on what it does not
 * know. */
#include "io/source.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/gunzip.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WAIT_MILLISECONDS = 50 };

struct source {
    const char *name;
    int descriptor;
    bool at_end;
    stage *work;
    gunzip gzip;
    size_t from_zlib, from_archive; /* bytes so far */
    lpmap_error block_error;        /* libarchive cannot carry it */
    struct archive *archive;
    bool empty;         /* nothing is left */
    const char *unread; /* of what libarchive gave last */
    size_t unread_size;
    char block[1 << 16];
};

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* Gives what there is, and looks at the clock while a pipe has nothing. */
static lpmap_status read_file(void *context, char *buffer, size_t capacity, size_t *size,
                              lpmap_error *error) {
    source *input = context;
    for (*size = 0; *size == 0 && !input->at_end;) {
        if (input->work && !stage_continues(input->work))
            return FAIL(error, LPMAP_ERROR_LIMIT, "%s: stopped before its end", input->name);
        if (poll(&(struct pollfd){input->descriptor, POLLIN, 0}, 1, WAIT_MILLISECONDS) <= 0)
            continue;
        const ssize_t count = read(input->descriptor, buffer, capacity);
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return FAIL_SYSTEM(error, errno, input->name, "cannot read");
        *size = count > 0 ? (size_t)count : 0;
        input->at_end = count == 0;
    }
    return LPMAP_OK;
}

/* A few kilobytes can unfold into more than anyone would wait for. */
static lpmap_status check_decompressed(const source *input, size_t total, lpmap_error *error) {
    if (total <= LPMAP_MAX_DECOMPRESSED)
        return LPMAP_OK;
    return FAIL(error, LPMAP_ERROR_LIMIT,
                "%s: it decompresses to %zu bytes or more, past the limit of %zu; a plain file has "
                "no such limit",
                input->name, total, LPMAP_MAX_DECOMPRESSED);
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **block) {
    (void)archive;
    source *input = context;
    lpmap_error *error = &input->block_error;
    size_t size;
    *block = input->block;
    if (error->status != LPMAP_OK ||
        gunzip_read(&input->gzip, input->block, sizeof input->block, &size, error) != LPMAP_OK)
        return -1;
    input->from_zlib += size;
    if (input->gzip.is_gzip && check_decompressed(input, input->from_zlib, error) != LPMAP_OK)
        return -1;
    return (la_ssize_t)size;
}

static lpmap_status failure(const source *input, lpmap_error *error) {
    if (input->block_error.status != LPMAP_OK)
        return FAIL(error, input->block_error.status, "%s", input->block_error.message);
    if (archive_errno(input->archive) == ENOMEM)
        return FAIL(error, LPMAP_ERROR_MEMORY, "%s: out of memory", input->name);
    const char *cause = archive_error_string(input->archive);
    return FAIL(error, LPMAP_ERROR_INPUT, "%s: the compressed data is truncated or damaged (%s)",
                input->name, cause ? cause : "no further detail");
}

static lpmap_status start(source *input, const char *path, lpmap_error *error) {
    /* Without O_NONBLOCK, a named pipe that nobody writes to would hold up even the opening. */
    input->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                               : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (input->descriptor < 0)
        return FAIL_SYSTEM(error, errno, input->name, "cannot open");
    input->archive = archive_read_new();
    if (!input->archive)
        return FAIL_MEMORY(error);
    archive_read_support_filter_xz(input->archive);
    archive_read_support_filter_bzip2(input->archive);
    if (archive_read_support_format_raw(input->archive) != ARCHIVE_OK ||
        archive_read_support_format_empty(input->archive) != ARCHIVE_OK)
        return FAIL_MEMORY(error);
    if (archive_read_open(input->archive, input, NULL, read_block, NULL) != ARCHIVE_OK)
        return failure(input, error);
    struct archive_entry *entry;
    const int found = archive_read_next_header(input->archive, &entry);
    input->empty = found == ARCHIVE_EOF;
    if ((found != ARCHIVE_OK && !input->empty) || input->block_error.status != LPMAP_OK)
        return failure(input, error);
    return LPMAP_OK;
}

lpmap_status source_open(const char *path, stage *work, source **input, lpmap_error *error) {
    source *made = *input = allocate(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->name = made->gzip.name = input_name(path);
    made->work = work;
    made->gzip.read = read_file;
    made->gzip.context = made;
    const lpmap_status status = start(made, path, error);
    if (status != LPMAP_OK) {
        source_close(made);
        *input = NULL;
    }
    return status;
}

/* libarchive stops without a word at whatever does not start a stream. */
static lpmap_status check_end(source *input, lpmap_error *error) {
    const void *block;
    if (read_block(NULL, input, &block) < 0)
        return failure(input, error);
    if (archive_filter_bytes(input->archive, -1) < (la_int64_t)input->from_zlib)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "%s: the compressed data is truncated, or followed by other bytes",
                    input->name);
    return LPMAP_OK;
}

static lpmap_status next_block(source *input, lpmap_error *error) {
    const void *block = NULL;
    la_int64_t offset;
    const int code = input->empty ? ARCHIVE_EOF
                                  : archive_read_data_block(input->archive, &block,
                                                            &input->unread_size, &offset);
    input->unread = block;
    input->empty = code == ARCHIVE_EOF;
    if (code != ARCHIVE_OK) {
        input->unread_size = 0;
        return input->empty ? check_end(input, error) : failure(input, error);
    }
    if (archive_filter_code(input->archive, 0) != ARCHIVE_FILTER_NONE)
        input->from_archive += input->unread_size;
    return check_decompressed(input, input->from_archive, error);
}

lpmap_status source_read(void *context, char *buffer, size_t capacity, size_t *size,
                         lpmap_error *error) {
    source *input = context;
    *size = 0;
    if (input->work && !stage_continues(input->work))
        return FAIL(error, LPMAP_ERROR_LIMIT, "%s: stopped before its end", input->name);
    if (input->unread_size == 0)
        TRY(next_block(input, error));
    *size = min_size(capacity, input->unread_size);
    if (*size > 0) {
        memcpy(buffer, input->unread, *size);
        input->unread += *size;
        input->unread_size -= *size;
    }
    return LPMAP_OK;
}

void source_close(source *input) {
    if (!input)
        return;
    archive_read_free(input->archive);
    gunzip_free(&input->gzip);
    if (input->descriptor >= 0)
        close(input->descriptor);
    free(input);
}
