#include "io/opengm_process.h"

#ifdef HAVE_HDF5

#include "base/process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct hdf5_job {
    const char *path;
    int socket;
    char uninstalled[PATH_MAX + 16];
} hdf5_job;

/* In a build folder the helper is beside the program, and one above the library and the tests. */
static void name_uninstalled_helper(hdf5_job *job) {
    Dl_info code;
    char own[PATH_MAX];
    const bool is_shared = dladdr(PKGLIBEXECDIR, &code) && strstr(code.dli_fname, "liblpmap");
    if (!realpath(is_shared ? code.dli_fname : "/proc/self/exe", own))
        return;
    char *folder = dirname(own);
    const char *name = strrchr(folder, '/');
    if (strcmp(name, "/.libs") == 0 || strcmp(name, "/tests") == 0)
        folder = dirname(folder);
    snprintf(job->uninstalled, sizeof job->uninstalled, "%s/lpmap-hdf5", folder);
}

static int run_helper(void *context) {
    const hdf5_job *job = context;
    dup2(fcntl(job->socket, F_DUPFD, STDERR_FILENO + 1), STDIN_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    execl(job->uninstalled, "lpmap-hdf5", job->path, (char *)NULL);
    execl(PKGLIBEXECDIR "/lpmap-hdf5", "lpmap-hdf5", job->path, (char *)NULL);
    reply failure = {{LPMAP_ERROR_SYSTEM, "cannot run " PKGLIBEXECDIR "/lpmap-hdf5"}, 0};
    return !transfer(STDIN_FILENO, SEND, &failure, sizeof failure);
}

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
    hdf5_job job = {path, ends[1], ""};
    name_uninstalled_helper(&job);
    *process = (hdf5_process){start_child(run_helper, &job), ends[0]};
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
