#include "io/output.h"

#include "io/compression.h"
#include "model/error.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

number_text format_number(double number) {
    number_text digits;
    snprintf(digits.text, sizeof digits.text, "%.15g", number + 0.0);
    if (strtod(digits.text, NULL) != number)
        snprintf(digits.text, sizeof digits.text, "%.17g", number);
    return digits;
}

void write_number(FILE *file, const char *before, double number) {
    fputs(before, file);
    fputs(format_number(number).text, file);
}

typedef struct write_job {
    const char *name;
    file_writer *write;
    void *context;
} write_job;

static lpmap_status fill(FILE *file, const write_job *job, lpmap_error *error) {
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return FAIL_MEMORY(error);
    const locale_t callers_locale = uselocale(c_locale);
    lpmap_status status = write_as_named(file, job->name, job->write, job->context, error);
    if (status == LPMAP_OK && (fflush(file) != 0 || ferror(file)))
        status = FAIL_SYSTEM(error, errno ? errno : EIO, job->name, "cannot write");
    uselocale(callers_locale);
    freelocale(c_locale);
    return status;
}

static lpmap_status fill_and_close(FILE *file, bool to_disk, const write_job *job,
                                   lpmap_error *error) {
    lpmap_status status = fill(file, job, error);
    if (status == LPMAP_OK && to_disk && fsync(fileno(file)) != 0)
        status = FAIL_SYSTEM(error, errno, job->name, "cannot write");
    if (fclose(file) != 0 && status == LPMAP_OK)
        status = FAIL_SYSTEM(error, errno, job->name, "cannot write");
    return status;
}

/* Beside the target, since a rename cannot cross file systems. */
static FILE *create_beside(const char *target, char *temporary, size_t capacity) {
    const char *slash = strrchr(target, '/');
    const int folder_length = slash ? (int)(slash - target) + 1 : 0;
    for (unsigned attempt = 0;; attempt++) {
        snprintf(temporary, capacity, "%.*s.lpmap-%ld-%u", folder_length, target, (long)getpid(),
                 attempt);
        FILE *file = fopen(temporary, "wxe");
        if (file || errno != EEXIST)
            return file;
    }
}

static lpmap_status replace(const char *target, const struct stat *old, const write_job *job,
                            lpmap_error *error) {
    char temporary[PATH_MAX + 64];
    FILE *file = create_beside(target, temporary, sizeof temporary);
    if (!file)
        return FAIL_SYSTEM(error, errno, job->name, "cannot create");
    if (old)
        fchmod(fileno(file), old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    lpmap_status status = fill_and_close(file, true, job, error);
    if (status == LPMAP_OK && rename(temporary, target) != 0)
        status = FAIL_SYSTEM(error, errno, job->name, "cannot replace");
    if (status != LPMAP_OK)
        unlink(temporary);
    return status;
}

lpmap_status write_scratch_file(const char *path, file_writer *write, void *context,
                                lpmap_error *error) {
    FILE *file = fopen(path, "we");
    if (!file)
        return FAIL_SYSTEM(error, errno, path, "cannot open");
    return fill_and_close(file, false, &(write_job){path, write, context}, error);
}

lpmap_status write_file(const char *path, file_writer *write, void *context, lpmap_error *error) {
    if (strcmp(path, "-") == 0)
        return fill(stdout, &(write_job){"standard output", write, context}, error);
    const write_job job = {path, write, context};
    struct stat old;
    char target[PATH_MAX];
    if (stat(path, &old) != 0)
        return replace(path, NULL, &job, error);
    if (S_ISREG(old.st_mode) && realpath(path, target)) /* a link keeps pointing at the file */
        return replace(target, &old, &job, error);
    return write_scratch_file(path, write, context, error); /* a device or a pipe */
}

lpmap_status make_folders(const char *path, lpmap_error *error) {
    char *prefix = strdup(path);
    if (!prefix)
        return FAIL_MEMORY(error);
    for (char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(prefix, 0777);
        *slash = '/';
    }
    free(prefix);
    return mkdir(path, 0777) == 0 || errno == EEXIST
               ? LPMAP_OK
               : FAIL_SYSTEM(error, errno, path, "cannot create");
}
