/* The bytes of a file, decompressed. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "base/stage.h"

typedef struct source source;

/* How messages name a path, which may be "-". */
const char *input_name(const char *path);

/* Once `work` (may be NULL) is stopped, this and each read fail, even on a pipe that has stalled.
 */
lpmap_status source_open(const char *path, stage *work, source **input, lpmap_error *error);

/* A byte_reader whose context is a source. By the end, checksums and any tail have been tested.
 * A compressed file is refused once it has given LPMAP_MAX_DECOMPRESSED bytes. */
lpmap_status source_read(void *context, char *buffer, size_t capacity, size_t *size,
                         lpmap_error *error);
void source_close(source *input);

#endif
