/* A folder with images/NAME.png and masks/NAME.png, read in the order of the names' bytes. */
#include <lpmap/image.h>

#include "io/compression.h"
#include "io/png.h"
#include "learn/data.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct listing {
    char folder[PATH_MAX];
    struct dirent **entries;
    size_t count;
} listing;

/* Hidden files, and those that Windows leaves about, are no images. */
static int is_visible(const struct dirent *entry) {
    const char *name = entry->d_name;
    return name[0] != '.' && !ends_with(name, strlen(name), "thumbs.db") &&
           !ends_with(name, strlen(name), "desktop.ini");
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static lpmap_status list_folder(const char *path, const char *part, listing *files,
                                lpmap_error *error) {
    snprintf(files->folder, sizeof files->folder, "%s/%s", path, part);
    const int count = scandir(files->folder, &files->entries, is_visible, by_name);
    if (count < 0)
        return FAIL_SYSTEM(error, errno, files->folder, "cannot list");
    files->count = (size_t)count;
    return count ? LPMAP_OK : FAIL(error, LPMAP_ERROR_INPUT, "%s: it is empty", files->folder);
}

static void listing_free(listing *files) {
    for (size_t k = 0; k < files->count; k++)
        free(files->entries[k]);
    free(files->entries);
}

static size_t stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

/* Both listings are sorted, so a file without a partner is the lesser of the first unequal two. */
static lpmap_status check_partners(const listing *images, const listing *masks,
                                   lpmap_error *error) {
    for (size_t k = 0; k < max_size(images->count, masks->count); k++) {
        const char *image = k < images->count ? images->entries[k]->d_name : NULL;
        const char *mask = k < masks->count ? masks->entries[k]->d_name : NULL;
        if (image && mask && stem_length(image) == stem_length(mask) &&
            strncmp(image, mask, stem_length(image)) == 0)
            continue;
        const bool lacks_mask = !mask || (image && strcmp(image, mask) < 0);
        return FAIL(error, LPMAP_ERROR_INPUT, "%s/%s: there is no file of that name in %s",
                    (lacks_mask ? images : masks)->folder, lacks_mask ? image : mask,
                    (lacks_mask ? masks : images)->folder);
    }
    return LPMAP_OK;
}

/* The first image sets the size. */
static lpmap_status read_picture(const listing *files, size_t k, bool is_mask,
                                 lpmap_data_shape *shape, lpmap_image *image, lpmap_error *error) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", files->folder, files->entries[k]->d_name);
    TRY(is_mask ? read_png_mask(path, image, error) : lpmap_read_png(path, image, error));
    if (image->rows * image->columns > LPMAP_MAX_FEATURES)
        return FAIL(error, LPMAP_ERROR_LIMIT, "%s: %zu pixels are past the limit of %zu", path,
                    image->rows * image->columns, LPMAP_MAX_FEATURES);
    if (shape->rows == 0) {
        shape->rows = image->rows;
        shape->columns = image->columns;
    }
    if (image->rows != shape->rows || image->columns != shape->columns)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s: it is %zux%zu, but the first image is %zux%zu",
                    path, image->columns, image->rows, shape->columns, shape->rows);
    return LPMAP_OK;
}

static lpmap_status add_example(const lpmap_image *image, const lpmap_image *mask,
                                lpmap_dataset *data, lpmap_error *error) {
    const size_t pixels = image->rows * image->columns;
    TRY(dataset_begin_example(data, 0, error));
    TRY(dataset_extend(data, pixels, pixels * COLOURS, error));
    size_t *labels = data->labels + data->label_total - pixels;
    float *features = data->features + data->feature_total - pixels * COLOURS;
    for (size_t k = 0; k < pixels; k++) {
        labels[k] = mask->pixels[k].red;
        *features++ = image->pixels[k].red;
        *features++ = image->pixels[k].green;
        *features++ = image->pixels[k].blue;
    }
    return LPMAP_OK;
}

static lpmap_status read_pairs(const char *path, listing *images, listing *masks,
                               lpmap_dataset *data, lpmap_error *error) {
    TRY(list_folder(path, "images", images, error));
    TRY(list_folder(path, "masks", masks, error));
    TRY(check_partners(images, masks, error));
    lpmap_status status = LPMAP_OK;
    for (size_t k = 0; k < images->count && status == LPMAP_OK; k++) {
        lpmap_image image = {0}, mask = {0};
        status = read_picture(images, k, false, &data->shape, &image, error);
        if (status == LPMAP_OK)
            status = read_picture(masks, k, true, &data->shape, &mask, error);
        if (status == LPMAP_OK)
            status = add_example(&image, &mask, data, error);
        lpmap_image_free(&image);
        lpmap_image_free(&mask);
    }
    return status;
}

lpmap_status read_image_folder(const char *path, lpmap_dataset *data, lpmap_error *error) {
    listing images = {0}, masks = {0};
    data->shape.features = COLOURS;
    const lpmap_status status = read_pairs(path, &images, &masks, data, error);
    listing_free(&images);
    listing_free(&masks);
    return status;
}
