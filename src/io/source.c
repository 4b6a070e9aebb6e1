/* zlib and then libarchive, each of which passes on what it does not know. libarchive could take
 * gzip too, but does not test its checksum. */
#include "io/source.h"

#include "model/error.h"
#include "model/memory.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

struct source {
    const char *name;
    gzFile gzip;
    struct archive *archive;
    bool empty;
    size_t from_zlib, from_archive; /* bytes so far */
    lpmap_error gzip_error;
    char block[1 << 16];
};

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

/* A few kilobytes can unfold into more than anyone would wait for. */
static lpmap_status count_decompressed(const source *input, size_t *total, size_t size,
                                       lpmap_error *error) {
    *total += size;
    if (*total <= LPMAP_MAX_DECOMPRESSED)
        return LPMAP_OK;
    return FAIL(error, LPMAP_ERROR_LIMIT,
                "%s: it decompresses to %zu bytes or more, past the limit of %zu; a plain file has "
                "no such limit",
                input->name, *total, LPMAP_MAX_DECOMPRESSED);
}

static la_ssize_t read_block(struct archive *archive, void *context, const void **block) {
    (void)archive;
    source *input = context;
    const int size = gzread(input->gzip, input->block, sizeof input->block);
    const int number = errno;
    int code;
    gzerror(input->gzip, &code);
    *block = input->block;
    if (code == Z_OK) {
        const size_t unfolded = gzdirect(input->gzip) ? 0 : (size_t)size;
        const lpmap_status status =
            count_decompressed(input, &input->from_zlib, unfolded, &input->gzip_error);
        return status == LPMAP_OK ? size : -1;
    }
    if (code == Z_ERRNO)
        error_set_system(&input->gzip_error, number, input->name, "cannot read");
    else if (code == Z_MEM_ERROR)
        error_set(&input->gzip_error, LPMAP_ERROR_MEMORY, "out of memory");
    else
        error_set(&input->gzip_error, LPMAP_ERROR_INPUT, "%s: the gzip data is %s", input->name,
                  code == Z_BUF_ERROR ? "truncated" : "damaged, or fails its checksum");
    return -1;
}

static lpmap_status failure(const source *input, lpmap_error *error) {
    if (input->gzip_error.status != LPMAP_OK)
        return FAIL(error, input->gzip_error.status, "%s", input->gzip_error.message);
    if (archive_errno(input->archive) == ENOMEM)
        return FAIL(error, LPMAP_ERROR_MEMORY, "%s: out of memory", input->name);
    const char *cause = archive_error_string(input->archive);
    return FAIL(error, LPMAP_ERROR_INPUT, "%s: the compressed data is truncated or damaged (%s)",
                input->name, cause ? cause : "no further detail");
}

static lpmap_status start(source *input, const char *path, lpmap_error *error) {
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_SYSTEM(error, errno, input->name, "cannot open");
    input->gzip = gzdopen(descriptor, "rb");
    input->archive = archive_read_new();
    if (!input->gzip)
        close(descriptor);
    if (!input->gzip || !input->archive)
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
    if ((found != ARCHIVE_OK && !input->empty) || input->gzip_error.status != LPMAP_OK)
        return failure(input, error);
    return LPMAP_OK;
}

lpmap_status source_open(const char *path, source **input, lpmap_error *error) {
    *input = allocate(1, sizeof **input);
    if (!*input)
        return FAIL_MEMORY(error);
    (*input)->name = input_name(path);
    const lpmap_status status = start(*input, path, error);
    if (status != LPMAP_OK) {
        source_close(*input);
        *input = NULL;
    }
    return status;
}

lpmap_status source_read(source *input, char *buffer, size_t capacity, size_t *size,
                         lpmap_error *error) {
    const la_ssize_t count = input->empty ? 0 : archive_read_data(input->archive, buffer, capacity);
    *size = count > 0 ? (size_t)count : 0;
    if (count < 0)
        return failure(input, error);
    const bool is_filtered = archive_filter_code(input->archive, 0) != ARCHIVE_FILTER_NONE;
    return count_decompressed(input, &input->from_archive, is_filtered ? *size : 0, error);
}

void source_close(source *input) {
    if (!input)
        return;
    archive_read_free(input->archive);
    if (input->gzip)
        gzclose(input->gzip);
    free(input);
}
