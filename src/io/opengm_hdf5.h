/* The arrays of numbers in the group of an HDF5 file that holds an OpenGM model. */
#ifndef IO_OPENGM_HDF5_H
#define IO_OPENGM_HDF5_H

#include "model/error.h"
#include "model/memory.h"

typedef struct hdf5_group hdf5_group;

typedef lpmap_status hdf5_user(hdf5_group *group, void *context, lpmap_error *error);

/* Lets `use` read the group "gm", or else the only one with a "header". HDF5 is silent meanwhile.
 * Messages start with the path, those of `use` too. */
lpmap_status with_hdf5_group(const char *path, hdf5_user *use, void *context, lpmap_error *error);

bool hdf5_has(const hdf5_group *group, const char *name);

/* Reads a dataset of any numeric type. One that the file does not hold whole allocates nothing. */
lpmap_status hdf5_read(hdf5_group *group, const char *name, pool *memory, double **numbers,
                       size_t *count, lpmap_error *error);

#endif
