#include "io/compression.h"

#include "base/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

typedef struct compression {
    const char *suffix;
    int filter;
    const char *options;
} compression;

/* With no time stamp, the same model gives the same file. At xz's usual level, a trace or a proof
 * takes many times longer to write than to make. */
static const compression compressions[] = {{".gz", ARCHIVE_FILTER_GZIP, "!timestamp"},
                                           {".xz", ARCHIVE_FILTER_XZ, "compression-level=1"},
                                           {".bz2", ARCHIVE_FILTER_BZIP2, ""}};

/* Not strncasecmp, which follows the locale: a Turkish capital I is not the capital of i. */
bool ends_with(const char *path, size_t length, const char *lower_case_suffix) {
    const size_t count = strlen(lower_case_suffix);
    for (size_t k = 0; k < count && count <= length; k++) {
        const char letter = path[length - count + k];
        if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != lower_case_suffix[k])
            return false;
    }
    return count <= length;
}

static const compression *compression_of(const char *path) {
    for (size_t k = 0; k < sizeof compressions / sizeof *compressions; k++)
        if (ends_with(path, strlen(path), compressions[k].suffix))
            return &compressions[k];
    return NULL;
}

size_t length_without_compression(const char *path) {
    const compression *kind = compression_of(path);
    return strlen(path) - (kind ? strlen(kind->suffix) : 0);
}

static ssize_t take_bytes(void *archive, const char *bytes, size_t size) {
    const la_ssize_t taken = archive_write_data(archive, bytes, size);
    return taken < 0 ? 0 : taken;
}

/* A failure stays in the stream's flag, where the caller finds it with its cause. */
static la_ssize_t give_bytes(struct archive *archive, void *file, const void *bytes, size_t size) {
    (void)archive;
    fwrite(bytes, 1, size, file);
    return (la_ssize_t)size;
}

/* The stream whose bytes reach `file` compressed, or NULL. */
static FILE *open_through(struct archive *archive, const compression *kind, FILE *file) {
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return NULL;
    archive_entry_set_filetype(entry, AE_IFREG);
    const bool ready = archive_write_add_filter(archive, kind->filter) == ARCHIVE_OK &&
                       archive_write_set_format_raw(archive) == ARCHIVE_OK &&
                       archive_write_set_options(archive, kind->options) == ARCHIVE_OK &&
                       archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
                       archive_write_open(archive, file, NULL, give_bytes, NULL) == ARCHIVE_OK &&
                       archive_write_header(archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    return ready ? fopencookie(archive, "w", (cookie_io_functions_t){.write = take_bytes}) : NULL;
}

lpmap_status write_as_named(FILE *file, const char *name, file_writer *write, void *context,
                            lpmap_error *error) {
    const compression *kind = compression_of(name);
    if (!kind)
        return write(file, context, error);
    struct archive *archive = archive_write_new();
    if (!archive)
        return FAIL_MEMORY(error);
    FILE *plain = open_through(archive, kind, file);
    lpmap_status status = plain ? write(plain, context, error) : LPMAP_OK;
    bool complete = plain && !ferror(plain);
    complete &= plain && fclose(plain) == 0 && archive_write_close(archive) == ARCHIVE_OK;
    if (status == LPMAP_OK && !complete) {
        const char *cause = archive_error_string(archive);
        status = FAIL(error, LPMAP_ERROR_SYSTEM, "%s: cannot compress: %s", name,
                      cause ? cause : "out of memory");
    }
    archive_write_free(archive);
    return status;
}
