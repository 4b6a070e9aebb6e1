/* Writing a PNG that is not a model's labeling. */
#ifndef IO_PNG_H
#define IO_PNG_H

#include <lpmap/base.h>

/* `greys` holds the rows from the top. A failed write leaves the old file whole. */
lpmap_status write_grey_png(const char *path, size_t rows, size_t columns, const uint8_t *greys,
                            lpmap_error *error);

#endif
