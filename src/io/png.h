/* PNG files that are no pictures of a model. */
#ifndef IO_PNG_H
#define IO_PNG_H

#include <lpmap/image.h>

/* Sets `red` to 1 where the object is, and to 0 elsewhere. The object is what is over half as
 * bright as the brightest pixel, be that 65535 or 1; or if all have one colour, over half as
 * opaque. */
lpmap_status read_png_mask(const char *path, lpmap_image *mask, lpmap_error *error);

/* `greys` holds the rows from the top. A failed write leaves the old file whole. */
lpmap_status write_grey_png(const char *path, size_t rows, size_t columns, const uint8_t *greys,
                            lpmap_error *error);

#endif
