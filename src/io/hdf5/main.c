/* lpmap-hdf5 FILE, which the library runs with a socket as its standard input. Linking libhdf5 into
 * the library would load thirty more libraries for every run, and a damaged file can make it crash,
 * spin or print. */
#include "io/hdf5/group.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* What HDF5 may use: a base, and more for each byte of the file. */
enum { BASE_SECONDS = 3, BYTES_A_SECOND = 100000, BASE_MEMORY = 768 << 20, MEMORY_A_BYTE = 200 };

static void serve(hdf5_group *group, int socket) {
    hdf5_request request;
    while (transfer(socket, RECEIVE, &request, sizeof request)) {
        reply answer = {0};
        pool memory = {0};
        double *numbers = NULL;
        const lpmap_status status =
            hdf5_read(group, &request, &memory, &numbers, &answer.count, &answer.error);
        if (transfer(socket, SEND, &answer, sizeof answer) && status == LPMAP_OK)
            transfer(socket, SEND, numbers, answer.count * sizeof *numbers);
        pool_free(&memory);
    }
}

/* A limit of the caller's that is lower stays. */
static void lower_limit(__typeof__(RLIMIT_AS) resource, rlim_t most) {
    struct rlimit old;
    if (getrlimit(resource, &old) == 0 && most < old.rlim_cur)
        setrlimit(resource, &(struct rlimit){most, most});
}

int main(int count, char **words) {
    struct stat file;
    if (count != 2 || stat(words[1], &file) != 0)
        return 2;
    const size_t size = (size_t)file.st_size;
    lower_limit(RLIMIT_CPU, BASE_SECONDS + size / BYTES_A_SECOND);
#ifndef __SANITIZE_ADDRESS__ /* which reserves more than any limit allows */
    lower_limit(RLIMIT_AS, BASE_MEMORY + MEMORY_A_BYTE * size);
#endif
    hdf5_group group = {.file_size = size};
    reply opened = {0};
    const lpmap_status status = open_hdf5_group(words[1], &group, &opened.error);
    if (transfer(STDIN_FILENO, SEND, &opened, sizeof opened) && status == LPMAP_OK)
        serve(&group, STDIN_FILENO);
    _exit(0); /* HDF5's own clean-up is not safe after a damaged file */
}
