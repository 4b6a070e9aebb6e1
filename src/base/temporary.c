#include "base/temporary.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Absolute, since a solver may change its folder. */
static lpmap_status name_pattern(char *path, lpmap_error *error) {
    const char *given = getenv("TMPDIR"), *parent = given && given[0] ? given : "/tmp";
    char absolute[PATH_MAX];
    if (!realpath(parent, absolute))
        return FAIL_SYSTEM(error, errno, parent, "cannot create a temporary file (see TMPDIR)");
    if (snprintf(path, PATH_MAX, "%s/lpmap-XXXXXX", absolute) >= PATH_MAX)
        return FAIL_SYSTEM(error, ENAMETOOLONG, "TMPDIR", "cannot create a temporary file");
    return LPMAP_OK;
}

lpmap_status open_temporary_file(FILE **file, lpmap_error *error) {
    char path[PATH_MAX];
    TRY(name_pattern(path, error));
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return FAIL_SYSTEM(error, errno, path, "cannot create");
    unlink(path);
    *file = fdopen(descriptor, "w+");
    if (!*file)
        close(descriptor);
    return *file ? LPMAP_OK : FAIL_MEMORY(error);
}

lpmap_status copy_growing_file(FILE *file, void *context, lpmap_error *error) {
    growing_file *growing = context;
    char block[1 << 14];
    for (off_t place = 0;;) {
        const bool was_complete = atomic_load(&growing->is_complete);
        const ssize_t size = pread(fileno(growing->file), block, sizeof block, place);
        if (size < 0)
            return FAIL_SYSTEM(error, errno, "a temporary file", "cannot read");
        if (was_complete && (size == 0 || ferror(file))) /* which the caller finds there */
            return LPMAP_OK;
        if (size == 0)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        fwrite(block, 1, (size_t)size, file);
        place += size;
    }
}

lpmap_status copy_temporary_file(FILE *file, void *temporary, lpmap_error *error) {
    if (fflush(temporary) != 0 || ferror(temporary))
        return FAIL_SYSTEM(error, errno ? errno : EIO, "a temporary file", "cannot write");
    return copy_growing_file(file, &(growing_file){temporary, true}, error);
}

lpmap_status make_temporary_folder(char *path, lpmap_error *error) {
    TRY(name_pattern(path, error));
    return mkdtemp(path) ? LPMAP_OK : FAIL_SYSTEM(error, errno, path, "cannot create");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static int unlock_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)place;
    if (kind == FTW_D || kind == FTW_DNR)
        chmod(path, S_IRWXU);
    return 0;
}

/* A solver may have left read-only folders in it, as package caches do. */
void remove_folder(const char *path) {
    nftw(path, unlock_entry, 16, FTW_PHYS | FTW_MOUNT);
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
