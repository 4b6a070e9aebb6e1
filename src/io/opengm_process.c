#include "io/opengm_process.h"

#ifdef HAVE_HDF5

#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* What HDF5 may use: a base, and more for each byte of the file. */
enum { BASE_SECONDS = 3, BYTES_A_SECOND = 100000, BASE_MEMORY = 512 << 20, MEMORY_A_BYTE = 200 };

/* Answers the start and each request. `count` numbers follow it. */
typedef struct reply {
    lpmap_error error;
    size_t count;
} reply;

typedef enum direction { SEND, RECEIVE } direction;

static bool transfer(int socket, direction way, void *data, size_t size) {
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

/* ---- The child ---- */

static void serve(hdf5_group *group, void *context) {
    const int socket = *(int *)context;
    hdf5_request request;
    transfer(socket, SEND, &(reply){0}, sizeof(reply));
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

static void limit_resources(size_t file_size) {
    lower_limit(RLIMIT_CPU, BASE_SECONDS + file_size / BYTES_A_SECOND);
    char pages[64]; /* that the caller had mapped already */
    FILE *sizes = fopen("/proc/self/statm", "re");
    if (!sizes)
        return;
    if (fgets(pages, sizeof pages, sizes))
        lower_limit(RLIMIT_AS, strtoul(pages, NULL, 10) * (size_t)getpagesize() + BASE_MEMORY +
                                   MEMORY_A_BYTE * file_size);
    fclose(sizes);
}

typedef struct hdf5_job {
    const char *path;
    size_t file_size;
    int socket, callers_socket;
} hdf5_job;

static int be_child(void *context) {
    hdf5_job *job = context;
    const int socket = job->socket;
    close(job->callers_socket);
    close_all_but(socket);
    limit_resources(job->file_size);
    if (socket != STDERR_FILENO) /* as it may be if the caller has closed its own */
        close(STDERR_FILENO);
    open("/dev/null", O_WRONLY);
    reply failure = {0};
    if (with_hdf5_group(job->path, job->file_size, serve, &job->socket, &failure.error) != LPMAP_OK)
        transfer(socket, SEND, &failure, sizeof failure);
    return 0;
}

/* ---- The caller ---- */

static lpmap_status fail_as_stopped(const char *what, lpmap_error *error) {
    return FAIL(error, LPMAP_ERROR_INPUT, "the file is damaged: HDF5 crashed or hung on %s", what);
}

static lpmap_status await_reply(const hdf5_process *process, const char *what, size_t *count,
                                lpmap_error *error) {
    reply answer;
    if (!transfer(process->socket, RECEIVE, &answer, sizeof answer))
        return fail_as_stopped(what, error);
    if (answer.error.status != LPMAP_OK)
        return FAIL(error, answer.error.status, "%s", answer.error.message);
    *count = answer.count;
    return LPMAP_OK;
}

lpmap_status hdf5_process_start(hdf5_process *process, const char *path, lpmap_error *error) {
    struct stat facts;
    if (stat(path, &facts) != 0 || faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) != 0)
        return FAIL_SYSTEM(error, errno, path, "cannot open");
    if (!S_ISREG(facts.st_mode) || facts.st_size == 0)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s: %s", path,
                    S_ISREG(facts.st_mode) ? "the file is empty" : "HDF5 needs a regular file");
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL_SYSTEM(error, errno, path, "cannot start HDF5");
    hdf5_job job = {path, (size_t)facts.st_size, ends[1], ends[0]};
    *process = (hdf5_process){start_child(be_child, &job), ends[0]};
    const int cause = errno;
    close(ends[1]);
    if (process->id < 0) {
        close(ends[0]);
        return FAIL_SYSTEM(error, cause, path, "cannot start HDF5");
    }
    const lpmap_status status = await_reply(process, "its groups", &(size_t){0}, error);
    if (status != LPMAP_OK) {
        error_prefix(error, "%s: ", path);
        hdf5_process_stop(process);
    }
    return status;
}

lpmap_status hdf5_process_read(const hdf5_process *process, const hdf5_request *request,
                               pool *memory, double **numbers, size_t *count, lpmap_error *error) {
    hdf5_request sent = *request;
    transfer(process->socket, SEND, &sent, sizeof sent); /* a failure shows in the reply */
    TRY(await_reply(process, request->name, count, error));
    if (!POOL_ARRAY(memory, *numbers, *count))
        return FAIL_MEMORY(error);
    if (!transfer(process->socket, RECEIVE, *numbers, *count * sizeof **numbers))
        return fail_as_stopped(request->name, error);
    return LPMAP_OK;
}

void hdf5_process_stop(const hdf5_process *process) {
    shutdown(process->socket, SHUT_RDWR); /* reaches the child even if another fork holds a copy */
    close(process->socket);
    reap(process->id);
}

#endif
