/* Recognises a grid by its edges. */
#include <lpmap/image.h>

#include "base/error.h"
#include "base/memory.h"

/* Whether every edge joins touching pixels, and all pixels that share a side have an edge. */
static bool is_grid_of(const lpmap_model *model, size_t columns) {
    const size_t count = lpmap_variable_count(model), rows = count / columns;
    size_t sides = 0;
    for (size_t factor = 0; factor < lpmap_factor_count(model); factor++) {
        if (lpmap_factor_arity(model, factor) != 2)
            continue;
        const size_t *ends = lpmap_factor_scope(model, factor);
        const size_t down = ends[1] / columns - ends[0] / columns;
        const size_t from = ends[0] % columns, to = ends[1] % columns;
        const size_t across = max_size(from, to) - min_size(from, to);
        if (down > 1 || across > 1)
            return false;
        sides += down + across == 1;
    }
    return rows * columns == count && sides == 2 * count - rows - columns;
}

lpmap_status lpmap_grid_shape(const lpmap_model *model, size_t *rows, size_t *columns,
                              lpmap_error *error) {
    /* The first pixel's neighbours are 1, the one below it, and perhaps the one after that. */
    const size_t count = lpmap_variable_count(model);
    size_t width = count;
    for (size_t factor = 0; factor < lpmap_factor_count(model); factor++) {
        const size_t *ends = lpmap_factor_scope(model, factor);
        if (ends[0] == 0 && ends[1] > 1 && lpmap_factor_arity(model, factor) == 2)
            width = min_size(width, ends[1]);
    }
    if (width == 0 || !is_grid_of(model, width))
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "a picture needs a grid that is numbered row by row, and the model's edges do "
                    "not form one");
    *rows = count / width;
    *columns = width;
    return LPMAP_OK;
}
