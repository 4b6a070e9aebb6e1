#include "io/destination.h"

#include <lpmap/io.h>

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void note_folder(destination *found) {
    const int length = (int)(last_part(found->path) - found->path);
    snprintf(found->folder, sizeof found->folder, "%.*s", length ? length : 2,
             length ? found->path : "./");
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool lists_own_descriptors(const char *folder) {
    char real[PATH_MAX], own[64];
    snprintf(own, sizeof own, "/proc/%ld/fd", (long)getpid());
    return realpath(folder, real) && strcmp(real, own) == 0;
}

/* One at a time, since /dev/stdout must not be followed to the file behind it. Returns errno. */
static int follow_links(destination *found) {
    for (size_t links = 0; links < MOST_LINKS; links++) {
        char target[PATH_MAX];
        note_folder(found);
        const ssize_t length = readlink(found->path, target, sizeof target);
        if (length < 0)
            return 0;
        if (lists_own_descriptors(found->folder)) {
            found->descriptor = (int)strtol(last_part(found->path), NULL, 10);
            return 0;
        }
        if (snprintf(found->path, sizeof found->path, "%s%.*s",
                     target[0] == '/' ? "" : found->folder, (int)length, target) >= PATH_MAX)
            return ENAMETOOLONG;
    }
    return ELOOP;
}

static destination_kind kind_of_existing(destination *found) {
    struct stat stream;
    for (int number = STDOUT_FILENO; number <= STDERR_FILENO && found->descriptor < 0; number++)
        if (fstat(number, &stream) == 0 && is_same_file(&stream, &found->old) &&
            S_ISREG(stream.st_mode))
            found->descriptor = number;
    if (found->descriptor >= 0)
        return TO_DESCRIPTOR;
    return S_ISREG(found->old.st_mode) ? TO_OLD_FILE : TO_DEVICE;
}

/* A rename would ignore the file's own permissions. Root may write anything, so the bits count too.
 */
static bool is_protected(const destination *found) {
    return !(found->old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) ||
           faccessat(AT_FDCWD, found->path, W_OK, AT_EACCESS) != 0;
}

lpmap_status find_destination(const char *path, destination *found, lpmap_error *error) {
    *found = (destination){.kind = TO_NEW_FILE, .descriptor = -1};
    const bool fits = snprintf(found->path, sizeof found->path, "%s", path) < PATH_MAX;
    const int cause = !path[0] ? ENOENT : fits ? follow_links(found) : ENAMETOOLONG;
    if (cause != 0)
        return FAIL_SYSTEM(error, cause, path, "cannot create");
    if (stat(path, &found->old) == 0)
        found->kind = kind_of_existing(found);
    if (found->kind == TO_DEVICE && S_ISDIR(found->old.st_mode))
        return FAIL_SYSTEM(error, EISDIR, path, "cannot create");
    if (found->kind == TO_OLD_FILE && is_protected(found))
        return FAIL_SYSTEM(error, EACCES, path, "cannot replace");
    if ((found->kind == TO_NEW_FILE || found->kind == TO_OLD_FILE) &&
        faccessat(AT_FDCWD, found->folder, W_OK, AT_EACCESS) != 0)
        return FAIL_SYSTEM(error, errno, path, "cannot create");
    return LPMAP_OK;
}

lpmap_status lpmap_check_output(const char *path, lpmap_error *error) {
    destination found;
    return strcmp(path, "-") == 0 ? LPMAP_OK : find_destination(path, &found, error);
}

static bool holds_work(const char *path) {
    destination found;
    return strcmp(path, "-") != 0 && find_destination(path, &found, NULL) == LPMAP_OK &&
           found.kind == TO_OLD_FILE && found.old.st_size > 0;
}

/* The word goes before the suffixes, which choose the format. */
lpmap_path lpmap_path_for_unfinished(const char *path) {
    lpmap_path chosen;
    snprintf(chosen.text, sizeof chosen.text, "%s", path);
    if (!holds_work(path))
        return chosen;
    const char *name = last_part(path), *suffixes = name + 1 + strcspn(name + 1, ".");
    struct stat taken;
    for (size_t count = 1; count == 1 || lstat(chosen.text, &taken) == 0; count++) {
        char number[32] = "";
        if (count > 1)
            snprintf(number, sizeof number, "-%zu", count);
        snprintf(chosen.text, sizeof chosen.text, "%.*s.partial%s%s", (int)(suffixes - path), path,
                 number, suffixes);
    }
    return chosen;
}
