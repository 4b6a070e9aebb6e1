/* As it loads, OpenBLAS starts a thread for each processor. Each asks for 128 MB of address space
 * until it gets them, so under "ulimit -v" on a large machine no command would ever end. Only the
 * environment can prevent that, and it is read before main() and after any setenv() of ours is
 * undone by the C library's own start. So under such a limit the program starts itself again. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#define THREADS_SETTING "OPENBLAS_NUM_THREADS="

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static void restart_with_one_blas_thread(int count, char **words, char **environment) {
    if (count < 1 || (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA)))
        return;
    size_t size = 0;
    for (; environment[size]; size++)
        if (strncmp(environment[size], THREADS_SETTING, strlen(THREADS_SETTING)) == 0)
            return;
    static char setting[] = THREADS_SETTING "1";
    char **extended = malloc((size + 2) * sizeof *extended);
    if (!extended)
        return;
    extended[0] = setting;
    memcpy(extended + 1, environment, (size + 1) * sizeof *environment);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the path's address as a number */
    execve((const char *)getauxval(AT_EXECFN), words, extended);
    free(extended);
}

/* The loader calls this before it initialises any library. */
__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **,
                                                            char **) = restart_with_one_blas_thread;
