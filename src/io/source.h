/* The bytes of a file, decompressed. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include <lpmap/base.h>

typedef struct source source;

/* How messages name a path, which may be "-". */
const char *input_name(const char *path);

lpmap_status source_open(const char *path, source **input, lpmap_error *error);

/* Reads at most `capacity` bytes. `size` is 0 at the end, by when checksums have been tested.
 * A compressed file is refused once it has given LPMAP_MAX_DECOMPRESSED bytes. */
lpmap_status source_read(source *input, char *buffer, size_t capacity, size_t *size,
                         lpmap_error *error);
void source_close(source *input);

#endif
