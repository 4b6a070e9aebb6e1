/* Models made from images, and labelings saved as images. Pixel (row, column) is variable
 * row * columns + column, and has an edge to each of its four neighbours. */
#ifndef LPMAP_IMAGE_H
#define LPMAP_IMAGE_H

#include <lpmap/model.h>

LPMAP_BEGIN_DECLS

typedef struct lpmap_pixel {
    uint8_t red, green, blue;
} lpmap_pixel;

typedef struct lpmap_image {
    size_t rows, columns;
    lpmap_pixel *pixels; /* row by row, from the top left */
} lpmap_image;

/* Reads any kind of PNG of up to LPMAP_MAX_VARIABLES pixels, and 1,000,000 a side. Samples are
 * scaled to 8 bits; gamma and transparency are ignored. A path of "-" is standard input. After a
 * failure the image is empty. */
lpmap_status lpmap_read_png(const char *path, lpmap_image *image, lpmap_error *error);
void lpmap_image_free(lpmap_image *image);

/* An edge costs coupling * min(|a - b|, truncation). Zero is the default for every field. */
typedef struct lpmap_image_options {
    size_t labels;
    size_t coupling;
    size_t truncation;
} lpmap_image_options;

/* Label d matches a pixel of the left image with the one d columns further left in the right image,
 * at Birchfield and Tomasi's dissimilarity. Edges between pixels of like colour count double.
 * The defaults are 16 labels, coupling 20 and truncation 2. `options` may be NULL. */
lpmap_status lpmap_generate_stereo(const lpmap_image *left, const lpmap_image *right,
                                   const lpmap_image_options *options, lpmap_model **model,
                                   lpmap_error *error);

/* The 2 to 256 labels are grey levels spread from black to white, and each costs its distance from
 * the pixel's grey. The defaults are 32 labels, a coupling of 0.6 times the distance between two
 * levels, and no truncation. `options` may be NULL. */
lpmap_status lpmap_generate_denoise(const lpmap_image *noisy, const lpmap_image_options *options,
                                    lpmap_model **model, lpmap_error *error);

/* Finds the grid that the model's edges form, with or without diagonals, or refuses the model.
 * A chain is one row. Factors over more than two variables are ignored. */
lpmap_status lpmap_grid_shape(const lpmap_model *model, size_t *rows, size_t *columns,
                              lpmap_error *error);

/* Saves a labeling of a grid as an 8-bit grey PNG: label 0 is black, and the model's greatest label
 * white. A failed write leaves the old file whole. */
lpmap_status lpmap_write_labeling_png(const lpmap_model *model, const size_t *labeling,
                                      const char *path, lpmap_error *error);

LPMAP_END_DECLS

#endif
