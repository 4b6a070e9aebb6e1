/* The arrays of numbers in the group of an HDF5 file that holds an OpenGM model.
 * For the child of opengm_process.c alone: these calls change HDF5's global state. */
#ifndef IO_OPENGM_HDF5_H
#define IO_OPENGM_HDF5_H

#include "base/error.h"
#include "base/memory.h"

typedef struct hdf5_group hdf5_group;

typedef void hdf5_user(hdf5_group *group, void *context);

/* Lets `use` read the group "gm", or else the only one with a "header". */
lpmap_status with_hdf5_group(const char *path, size_t file_size, hdf5_user *use, void *context,
                             lpmap_error *error);

typedef struct hdf5_request {
    char name[64];
    bool optional; /* an absent dataset counts as an empty one */
} hdf5_request;

/* Reads a dataset of any numeric type. One that the file does not hold whole allocates nothing. */
lpmap_status hdf5_read(hdf5_group *group, const hdf5_request *request, pool *memory,
                       double **numbers, size_t *count, lpmap_error *error);

#endif
