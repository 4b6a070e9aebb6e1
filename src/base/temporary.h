/* Files and folders under TMPDIR that nobody keeps. */
#ifndef BASE_TEMPORARY_H
#define BASE_TEMPORARY_H

#include "base/streams.h"

#include <stdatomic.h>

/* It has no name, so it goes when it is closed, or with the process. */
lpmap_status open_temporary_file(FILE **file, lpmap_error *error);

/* Its context is such a file. */
file_writer copy_temporary_file;

/* Such a file, which one thread writes while another copies it. */
typedef struct growing_file {
    FILE *file;
    atomic_bool is_complete; /* and flushed */
} growing_file;

/* Its context is a growing_file. It returns once that is complete. */
file_writer copy_growing_file;

/* `path` has room for PATH_MAX characters, and gets an absolute one. */
lpmap_status make_temporary_folder(char *path, lpmap_error *error);
void remove_folder(const char *path);

#endif
