/* What the library and lpmap-hdf5 say to each other over a socket. */
#ifndef IO_HDF5_PROTOCOL_H
#define IO_HDF5_PROTOCOL_H

#include <lpmap/base.h>

#include <errno.h>
#include <sys/socket.h>

typedef struct hdf5_request {
    char name[64];
    bool optional; /* an absent dataset counts as an empty one */
} hdf5_request;

/* Answers the start and each request. `count` numbers follow it. */
typedef struct reply {
    lpmap_error error;
    size_t count;
} reply;

typedef enum direction { SEND, RECEIVE } direction;

static inline bool transfer(int socket, direction way, void *data, size_t size) {
    for (char *at = data; size > 0;) {
        const ssize_t moved =
            way == SEND ? send(socket, at, size, MSG_NOSIGNAL) : recv(socket, at, size, 0);
        if (moved > 0) {
            at += moved;
            size -= (size_t)moved;
        } else if (moved == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

#endif
