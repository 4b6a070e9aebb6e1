/* The arrays of numbers in the group of an HDF5 file that holds an OpenGM model. */
#ifndef IO_HDF5_GROUP_H
#define IO_HDF5_GROUP_H

#include "base/error.h"
#include "base/memory.h"
#include "io/hdf5/protocol.h"

#include <hdf5.h>

typedef struct hdf5_group {
    hid_t id;
    hsize_t file_size;
} hdf5_group;

/* Opens the group "gm", or else the only one with a "header". `file_size` must be set. */
lpmap_status open_hdf5_group(const char *path, hdf5_group *group, lpmap_error *error);

/* Reads a dataset of any numeric type. One that the file does not hold whole allocates nothing. */
lpmap_status hdf5_read(hdf5_group *group, const hdf5_request *request, pool *memory,
                       double **numbers, size_t *count, lpmap_error *error);

#endif
