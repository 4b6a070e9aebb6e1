/* PNG files, through libpng. */
#include <lpmap/image.h>

#include "base/error.h"
#include "base/memory.h"
#include "io/output.h"
#include "io/png.h"
#include "io/source.h"
#include "model/grey.h"

#include <endian.h>
#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_SIDE = 1000000,
    MAX_PIXELS_A_BYTE = 8 * 1032 /* one bit a pixel, at deflate's greatest ratio */
};

_Static_assert(sizeof(lpmap_pixel) == 3, "libpng writes rows straight into the pixels");

static bool can_hold(FILE *file, size_t pixels) {
    struct stat facts;
    return fstat(fileno(file), &facts) != 0 || !S_ISREG(facts.st_mode) ||
           pixels / MAX_PIXELS_A_BYTE <= (size_t)facts.st_size;
}

/* The simplified interface would alter samples by the file's gamma, which spoils a mask, and in
 * libpng 1.6.39 it misreads interlaced files of 16 bits. So reading uses the full one. */
typedef struct decoder {
    FILE *file;
    const char *name;
    png_struct *png;
    png_info *info;
    lpmap_status status;
    lpmap_error *error;
    bool is_mask;
    uint16_t *samples; /* of a mask: red, green, blue and opacity, with all their bits */
} decoder;

static void on_error(png_struct *png, const char *message) {
    decoder *from = png_get_error_ptr(png);
    if (ferror(from->file))
        from->status = FAIL_SYSTEM(from->error, errno ? errno : EIO, from->name, "cannot read");
    else if (errno == ENOMEM)
        from->status = FAIL_MEMORY(from->error);
    else
        from->status =
            FAIL(from->error, LPMAP_ERROR_INPUT, "%s: cannot be read as a PNG: %s", from->name,
                 feof(from->file) ? "the file is empty or truncated" : message);
    png_longjmp(png, 1);
}

static void on_warning(png_struct *png, const char *message) {
    (void)png;
    (void)message;
}

static lpmap_status check_size(const decoder *from, size_t rows, size_t columns) {
    if (rows * columns > LPMAP_MAX_VARIABLES)
        return FAIL(from->error, LPMAP_ERROR_LIMIT, "%s: %zu pixels are past the limit of %zu",
                    from->name, rows * columns, LPMAP_MAX_VARIABLES);
    if (max_size(rows, columns) > MAX_SIDE)
        return FAIL(from->error, LPMAP_ERROR_LIMIT,
                    "%s: a side of %zu pixels is past the limit of %d", from->name,
                    max_size(rows, columns), MAX_SIDE);
    if (!can_hold(from->file, rows * columns))
        return FAIL(from->error, LPMAP_ERROR_INPUT,
                    "%s: the header promises %zu pixels, more than the file holds", from->name,
                    rows * columns);
    return LPMAP_OK;
}

/* The brightest colour, or the opacity. */
static uint16_t level_of(const uint16_t *pixel, bool by_opacity) {
    const uint16_t *best = pixel + (by_opacity ? 3 : 0);
    for (size_t k = 1; !by_opacity && k < 3; k++)
        best = be16toh(pixel[k]) > be16toh(*best) ? pixel + k : best;
    return be16toh(*best);
}

static void find_object(const uint16_t *samples, lpmap_image *mask) {
    const size_t count = mask->rows * mask->columns;
    bool varies[2] = {false, false};
    size_t highest[2] = {0, 0};
    for (size_t k = 0; k < 2 * count; k++) {
        const uint16_t level = level_of(samples + 4 * (k / 2), k % 2);
        varies[k % 2] |= level != level_of(samples, k % 2);
        highest[k % 2] = max_size(highest[k % 2], level);
    }
    const bool by_opacity = !varies[0] && (varies[1] || highest[1] == 0);
    for (size_t k = 0; k < count; k++)
        mask->pixels[k].red =
            2 * (size_t)level_of(samples + 4 * k, by_opacity) > highest[by_opacity];
}

static lpmap_status read_pixels(decoder *from, lpmap_image *image) {
    png_struct *png = from->png;
    png_init_io(png, from->file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* check_size gives the numbers */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* skip text and profiles */
    png_read_info(png, from->info);
    image->rows = png_get_image_height(png, from->info);
    image->columns = png_get_image_width(png, from->info);
    TRY(check_size(from, image->rows, image->columns));
    image->pixels = allocate(image->rows * image->columns, sizeof *image->pixels);
    if (!image->pixels)
        return FAIL_MEMORY(from->error);
    png_set_expand(png);
    if (from->is_mask) {
        from->samples = allocate(4 * image->rows * image->columns, sizeof *from->samples);
        if (!from->samples)
            return FAIL_MEMORY(from->error);
        png_set_expand_16(png);
        png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    } else {
        png_set_scale_16(png);
        png_set_strip_alpha(png);
    }
    png_set_gray_to_rgb(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, from->info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < image->rows; row++)
            png_read_row(png,
                         from->is_mask ? (png_byte *)(from->samples + 4 * row * image->columns)
                                       : (png_byte *)(image->pixels + row * image->columns),
                         NULL);
    png_read_end(png, NULL);
    if (from->is_mask)
        find_object(from->samples, image);
    return LPMAP_OK;
}

static lpmap_status decode(decoder *from, lpmap_image *image) {
    if (setjmp(png_jmpbuf(from->png)))
        return from->status;
    errno = 0;
    return read_pixels(from, image);
}

static lpmap_status read_png(const char *path, bool is_mask, lpmap_image *image,
                             lpmap_error *error) {
    *image = (lpmap_image){0};
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!file)
        return FAIL_SYSTEM(error, errno, path, "cannot open");
    decoder from = {.file = file, .name = input_name(path), .error = error, .is_mask = is_mask};
    from.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &from, on_error, on_warning);
    from.info = png_create_info_struct(from.png);
    const lpmap_status status = from.info ? decode(&from, image) : FAIL_MEMORY(error);
    png_destroy_read_struct(&from.png, &from.info, NULL);
    free(from.samples);
    if (file != stdin)
        fclose(file);
    if (status != LPMAP_OK)
        lpmap_image_free(image);
    return status;
}

lpmap_status lpmap_read_png(const char *path, lpmap_image *image, lpmap_error *error) {
    return read_png(path, false, image, error);
}

lpmap_status read_png_mask(const char *path, lpmap_image *mask, lpmap_error *error) {
    return read_png(path, true, mask, error);
}

void lpmap_image_free(lpmap_image *image) {
    free(image->pixels);
    *image = (lpmap_image){0};
}

typedef struct grey_picture {
    const char *path;
    size_t rows, columns;
    const uint8_t *greys;
} grey_picture;

static lpmap_status encode(FILE *file, void *context, lpmap_error *error) {
    const grey_picture *picture = context;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)picture->columns,
                     .height = (png_uint_32)picture->rows,
                     .format = PNG_FORMAT_GRAY};
    if (png_image_write_to_stdio(&png, file, 0, picture->greys, 0, NULL) || ferror(file))
        return LPMAP_OK; /* write_file reports a stream's error, with the system's words */
    return FAIL(error, LPMAP_ERROR_SYSTEM, "%s: cannot write a PNG of %zu rows and %zu columns: %s",
                picture->path, picture->rows, picture->columns, png.message);
}

lpmap_status write_grey_png(const char *path, size_t rows, size_t columns, const uint8_t *greys,
                            lpmap_error *error) {
    return write_file(path, encode, &(grey_picture){path, rows, columns, greys}, error);
}

lpmap_status lpmap_write_labeling_png(const lpmap_model *model, const size_t *labeling,
                                      const char *path, lpmap_error *error) {
    size_t rows, columns;
    lpmap_status status = lpmap_grid_shape(model, &rows, &columns, error);
    if (status != LPMAP_OK) {
        error_prefix(error, "%s: ", path);
        return status;
    }
    const size_t count = lpmap_variable_count(model);
    size_t labels = 0;
    for (size_t k = 0; k < count; k++) {
        if (labeling[k] >= lpmap_label_count(model, k))
            return FAIL(error, LPMAP_ERROR_INPUT, "%s: the label of variable %zu is out of range",
                        path, k);
        labels = max_size(labels, lpmap_label_count(model, k));
    }
    uint8_t *greys = allocate(count, 1);
    if (!greys)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < count; k++)
        greys[k] = grey_of_label(labeling[k], labels);
    status = write_grey_png(path, rows, columns, greys, error);
    free(greys);
    return status;
}
