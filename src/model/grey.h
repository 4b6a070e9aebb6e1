/* One scale for the labels of a denoising model and for the picture of a labeling. */
#ifndef MODEL_GREY_H
#define MODEL_GREY_H

#include <lpmap/base.h>

enum { WHITE = 255 };

static inline uint8_t grey_of_label(size_t label, size_t labels) {
    if (labels < 2)
        return 0;
    return (uint8_t)((label * WHITE + (labels - 1) / 2) / (labels - 1));
}

#endif
