/* The suffixes of file names, and writing through the compression that one asks for. */
#ifndef IO_COMPRESSION_H
#define IO_COMPRESSION_H

#include "base/streams.h"

/* Whether the first `length` characters end so, in any letter case. */
bool ends_with(const char *path, size_t length, const char *lower_case_suffix);

/* The name's length, less a last .gz, .xz or .bz2. */
size_t length_without_compression(const char *path);

/* Runs `write` on `file`, compressed as `name` says, if at all. */
lpmap_status write_as_named(FILE *file, const char *name, file_writer *write, void *context,
                            lpmap_error *error);

#endif
