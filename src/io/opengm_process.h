/* Reads an HDF5 file through the helper program in hdf5/. */
#ifndef IO_OPENGM_PROCESS_H
#define IO_OPENGM_PROCESS_H

#include "base/error.h"
#include "base/memory.h"
#include "io/hdf5/protocol.h"

#include <sys/types.h>

typedef struct hdf5_process {
    pid_t id;
    int socket;
} hdf5_process;

/* Opens the file's group as open_hdf5_group does. Only a success needs hdf5_process_stop. */
lpmap_status hdf5_process_start(hdf5_process *process, const char *path, lpmap_error *error);

/* As hdf5_read. */
lpmap_status hdf5_process_read(const hdf5_process *process, const hdf5_request *request,
                               pool *memory, double **numbers, size_t *count, lpmap_error *error);

void hdf5_process_stop(const hdf5_process *process);

#endif
