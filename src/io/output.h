/* Writing files whole or not at all, with numbers that read back exactly. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/streams.h"

/* Runs `write` in the C locale. A regular file is replaced only once all of the new one is on disk.
 * "-" is standard output. A name that ends in .gz, .xz or .bz2 is compressed. */
lpmap_status write_file(const char *path, file_writer *write, void *context, lpmap_error *error);

/* The same for work that may be stopped early. If the flag is set once `write` has run, the file
 * goes to lpmap_path_for_unfinished(path). */
lpmap_status write_result(const char *path, file_writer *write, void *context,
                          const bool *is_unfinished, lpmap_error *error);

/* Straight into the file, for one that nobody keeps. */
lpmap_status write_scratch_file(const char *path, file_writer *write, void *context,
                                lpmap_error *error);

/* With its parents. One that is there already is no error. */
lpmap_status make_folders(const char *path, lpmap_error *error);

typedef struct number_text {
    char text[32];
} number_text;

/* Few digits that read back as the same double. */
number_text format_number(double number);

/* Writes `before`, then those digits. */
void write_number(FILE *file, const char *before, double number);

#endif
