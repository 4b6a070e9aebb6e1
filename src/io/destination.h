/* What a path that is to be written leads to, which decides how it may be written. */
#ifndef IO_DESTINATION_H
#define IO_DESTINATION_H

#include <lpmap/base.h>

#include <limits.h>
#include <sys/stat.h>

typedef enum destination_kind {
    TO_NEW_FILE,
    TO_OLD_FILE,   /* which is replaced as a whole */
    TO_DESCRIPTOR, /* that this process has open, such as a redirected standard output */
    TO_DEVICE      /* or a named pipe */
} destination_kind;

typedef struct destination {
    destination_kind kind;
    char path[PATH_MAX], folder[PATH_MAX]; /* after any links, which keep pointing at the file */
    struct stat old;
    int descriptor;
} destination;

/* Refuses a folder, a protected file, and a place where no file can be made. */
lpmap_status find_destination(const char *path, destination *found, lpmap_error *error);

#endif
