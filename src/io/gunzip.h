/* Undoes gzip, and passes other bytes on. libarchive would test no checksum, and zlib's own gzread
 * ignores whatever follows a stream. */
#ifndef IO_GUNZIP_H
#define IO_GUNZIP_H

#include "base/streams.h"

#include <zlib.h>

/* Zeroed but for the first line. */
typedef struct gunzip {
    const char *name;
    byte_reader *read;
    void *context;

    z_stream stream;
    bool has_started, is_gzip, in_member;
    char input[1 << 16];
} gunzip;

/* Its context is a `gunzip`. */
byte_reader gunzip_read;
void gunzip_free(gunzip *filter);

#endif
