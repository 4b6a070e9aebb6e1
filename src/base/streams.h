/* The two ends of any stream of bytes. */
#ifndef BASE_STREAMS_H
#define BASE_STREAMS_H

#include <lpmap/base.h>

#include <stdio.h>

/* Reads at most `capacity` bytes, and gives a `size` of 0 at the end. */
typedef lpmap_status byte_reader(void *context, char *buffer, size_t capacity, size_t *size,
                                 lpmap_error *error);

/* Need not test its writes: the stream's error flag is tested afterwards. */
typedef lpmap_status file_writer(FILE *file, void *context, lpmap_error *error);

#endif
