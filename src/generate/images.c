/* Stereo and denoising models. Their costs are whole numbers, so every format holds them exactly.
 */
#include <lpmap/image.h>

#include "base/error.h"
#include "generate/families.h"
#include "model/builder.h"
#include "model/grey.h"

#include <stdlib.h>

enum {
    CHANNELS = 3,
    LIKE_COLOUR = 8, /* the mean difference a channel, up to which an edge counts double */
    MAX_DISPARITIES = 4096,
    MAX_COUPLING = 1000000
};

typedef struct image_job {
    const lpmap_image *image;
    const lpmap_image *right; /* NULL for denoising */
    lpmap_image_options options;
    lpmap_builder *builder;
    size_t tables[2]; /* of an ordinary edge, and of one that counts double */
} image_job;

static int channel_of(lpmap_pixel pixel, size_t channel) {
    return channel == 0 ? pixel.red : channel == 1 ? pixel.green : pixel.blue;
}

/* Twice the distance from `value` to the values that a row takes within half a pixel of `column`.
 */
static int distance_to_row(int value, const lpmap_pixel *row, size_t column, size_t columns,
                           size_t channel) {
    const int centre = channel_of(row[column], channel);
    const int before = channel_of(row[column - (column > 0)], channel);
    const int after = channel_of(row[column + (column + 1 < columns)], channel);
    const int low = before < after ? before : after, high = before + after - low;
    const int under = centre + (low < centre ? low : centre) - 2 * value;
    const int over = 2 * value - centre - (high > centre ? high : centre);
    return under > 0 ? under : over > 0 ? over : 0;
}

/* Birchfield and Tomasi's measure, which forgives a shift of up to half a pixel. A match that falls
 * off the right image is made with its first column. */
static int match_cost(const image_job *job, size_t pixel, size_t disparity) {
    const size_t columns = job->image->columns, here = pixel % columns;
    const size_t there = here - min_size(here, disparity);
    const lpmap_pixel *left = job->image->pixels + (pixel - here);
    const lpmap_pixel *right = job->right->pixels + (pixel - here);
    int twice = 0;
    for (size_t c = 0; c < CHANNELS; c++) {
        const int forth = distance_to_row(channel_of(left[here], c), right, there, columns, c);
        const int back = distance_to_row(channel_of(right[there], c), left, here, columns, c);
        twice += forth < back ? forth : back;
    }
    return twice / 2;
}

static int grey_cost(const image_job *job, size_t pixel, size_t label) {
    const lpmap_pixel colour = job->image->pixels[pixel];
    const int luma = (299 * colour.red + 587 * colour.green + 114 * colour.blue + 500) / 1000;
    return abs(luma - grey_of_label(label, job->options.labels));
}

static lpmap_status add_edge(void *context, size_t from, size_t to, lpmap_error *error) {
    const image_job *job = context;
    int contrast = 0;
    for (size_t c = 0; c < CHANNELS; c++)
        contrast +=
            abs(channel_of(job->image->pixels[from], c) - channel_of(job->image->pixels[to], c));
    const bool doubled = job->right && contrast <= CHANNELS * LIKE_COLOUR;
    return lpmap_builder_add_factor(job->builder, (size_t[]){from, to}, job->tables[doubled],
                                    error);
}

/* `costs` has room for an edge's table. */
static lpmap_status add_terms(image_job *job, double *costs, lpmap_error *error) {
    const size_t labels = job->options.labels;
    for (size_t weight = 1; weight <= (job->right ? 2U : 1U); weight++) {
        for (size_t a = 0; a < labels; a++)
            for (size_t b = 0; b < labels; b++)
                costs[a * labels + b] =
                    (double)(weight * job->options.coupling *
                             min_size(a > b ? a - b : b - a, job->options.truncation));
        TRY(lpmap_builder_add_table(job->builder, 2, (size_t[]){labels, labels}, costs,
                                    &job->tables[weight - 1], error));
    }
    const lpmap_recipe grid = {
        .graph = LPMAP_GRAPH_GRID, .rows = job->image->rows, .columns = job->image->columns};
    for (size_t pixel = 0; pixel < recipe_node_count(&grid); pixel++) {
        for (size_t a = 0; a < labels; a++)
            costs[a] = job->right ? match_cost(job, pixel, a) : grey_cost(job, pixel, a);
        TRY(lpmap_builder_add_costs(job->builder, 1, &pixel, costs, error));
    }
    return visit_edges(&grid, NULL, add_edge, job, error);
}

static lpmap_status fill(lpmap_builder *builder, void *context, lpmap_error *error) {
    image_job *job = context;
    const size_t labels = job->options.labels, most = job->right ? MAX_DISPARITIES : WHITE + 1;
    const size_t rows = job->image->rows, columns = job->image->columns;
    job->builder = builder;
    if (rows == 0 || columns == 0)
        return FAIL(error, LPMAP_ERROR_INPUT, "the image has no pixel");
    if (labels < 2 || labels > most)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s takes 2 to %zu labels, not %zu",
                    job->right ? "stereo" : "denoising", most, labels);
    if (job->options.coupling > MAX_COUPLING)
        return FAIL(error, LPMAP_ERROR_LIMIT, "a coupling of %zu is past the limit of %d",
                    job->options.coupling, MAX_COUPLING);
    TRY(lpmap_builder_add_variables(builder, rows * columns, labels, error));
    double *costs = allocate(labels * labels, sizeof *costs);
    const lpmap_status status = costs ? add_terms(job, costs, error) : FAIL_MEMORY(error);
    free(costs);
    return status;
}

static lpmap_image_options or_defaults(const lpmap_image_options *given, size_t labels,
                                       size_t coupling, size_t truncation) {
    return (lpmap_image_options){given && given->labels ? given->labels : labels,
                                 given && given->coupling ? given->coupling : coupling,
                                 given && given->truncation ? given->truncation : truncation};
}

lpmap_status lpmap_generate_stereo(const lpmap_image *left, const lpmap_image *right,
                                   const lpmap_image_options *options, lpmap_model **model,
                                   lpmap_error *error) {
    *model = NULL;
    if (left->rows != right->rows || left->columns != right->columns)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "the images differ in size: the left is %zu wide and %zu high, the right %zu "
                    "and %zu",
                    left->columns, left->rows, right->columns, right->rows);
    image_job job = {.image = left, .right = right, .options = or_defaults(options, 16, 20, 2)};
    return build_model(fill, &job, model, error);
}

lpmap_status lpmap_generate_denoise(const lpmap_image *noisy, const lpmap_image_options *options,
                                    lpmap_model **model, lpmap_error *error) {
    image_job job = {.image = noisy, .options = or_defaults(options, 32, 0, SIZE_MAX)};
    /* Over 1/4 of a level's distance removes a lone pixel, and under 1 keeps a 4 by 4 square. */
    if (job.options.coupling == 0)
        job.options.coupling = (size_t)(0.6 * grey_of_label(1, job.options.labels) + 0.5);
    return build_model(fill, &job, model, error);
}
