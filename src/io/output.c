#include "io/output.h"

#include <lpmap/io.h>

#include "base/error.h"
#include "base/write_signals.h"
#include "io/compression.h"
#include "io/destination.h"

#include <errno.h>
#include <fcntl.h>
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
    const bool *is_unfinished; /* may be NULL */
} write_job;

static lpmap_status cannot_write(const write_job *job, lpmap_error *error) {
    return FAIL_SYSTEM(error, errno ? errno : EIO, job->name, "cannot write");
}

static lpmap_status fill(FILE *file, const write_job *job, lpmap_error *error) {
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return FAIL_MEMORY(error);
    const locale_t callers_locale = uselocale(c_locale);
    const sigset_t held = hold_write_signals();
    lpmap_status status = write_as_named(file, job->name, job->write, job->context, error);
    if ((fflush(file) != 0 || ferror(file)) && status == LPMAP_OK)
        status = cannot_write(job, error);
    release_write_signals(held);
    uselocale(callers_locale);
    freelocale(c_locale);
    return status;
}

/* Takes over the descriptor, which is negative if it could not be opened. */
static lpmap_status write_to(int descriptor, const write_job *job, lpmap_error *error) {
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file) {
        const int cause = errno;
        if (descriptor >= 0)
            close(descriptor);
        return FAIL_SYSTEM(error, cause, job->name, "cannot open");
    }
    const lpmap_status status = fill(file, job, error);
    return fclose(file) == 0 || status != LPMAP_OK ? status : cannot_write(job, error);
}

/* ---- Replacing a file ---- */

/* The new file, beside the old one, since a rename cannot cross file systems. */
typedef struct draft {
    int descriptor;
    char name[PATH_MAX + 64]; /* empty while it has none */
} draft;

/* Creates the file under a name, or gives one to a file that is open already. */
static bool name_draft(draft *made, const char *folder) {
    char unnamed[64];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", made->descriptor);
    for (unsigned attempt = 0;; attempt++) {
        snprintf(made->name, sizeof made->name, "%s.lpmap-%ld-%u", folder, (long)getpid(), attempt);
        if (made->descriptor >= 0
                ? linkat(AT_FDCWD, unnamed, AT_FDCWD, made->name, AT_SYMLINK_FOLLOW) == 0
                : (made->descriptor =
                       open(made->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) >= 0)
            return true;
        made->name[0] = '\0';
        if (errno != EEXIST)
            return false;
    }
}

/* Without a name if the file system allows, so that not even a killed process leaves it behind. */
static bool open_draft(draft *made, const destination *place) {
    made->name[0] = '\0';
    made->descriptor = access("/proc/self/fd", F_OK) == 0
                           ? open(place->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                           : -1;
    if (made->descriptor < 0 && !name_draft(made, place->folder))
        return false;
    if (place->kind == TO_OLD_FILE)
        fchmod(made->descriptor, place->old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return true;
}

static lpmap_status complete_draft(draft *made, const destination *place, const write_job *job,
                                   lpmap_error *error) {
    TRY(write_to(fcntl(made->descriptor, F_DUPFD_CLOEXEC, 0), job, error));
    if (fsync(made->descriptor) != 0)
        return cannot_write(job, error);
    const bool is_unfinished = job->is_unfinished && *job->is_unfinished;
    const lpmap_path beside = lpmap_path_for_unfinished(job->name);
    const bool goes_beside = is_unfinished && strcmp(beside.text, job->name) != 0;
    if ((!made->name[0] && !name_draft(made, place->folder)) ||
        rename(made->name, goes_beside ? beside.text : place->path) != 0)
        return FAIL_SYSTEM(error, errno, job->name, "cannot replace");
    return LPMAP_OK;
}

static lpmap_status replace(const destination *place, const write_job *job, lpmap_error *error) {
    draft made;
    if (!open_draft(&made, place))
        return FAIL_SYSTEM(error, errno, job->name, "cannot create");
    const lpmap_status status = complete_draft(&made, place, job, error);
    if (status != LPMAP_OK && made.name[0])
        unlink(made.name);
    close(made.descriptor);
    return status;
}

lpmap_status write_scratch_file(const char *path, file_writer *write, void *context,
                                lpmap_error *error) {
    return write_to(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
                    &(write_job){path, write, context, NULL}, error);
}

lpmap_status write_result(const char *path, file_writer *write, void *context,
                          const bool *is_unfinished, lpmap_error *error) {
    if (strcmp(path, "-") == 0)
        return fill(stdout, &(write_job){"standard output", write, context, NULL}, error);
    const write_job job = {path, write, context, is_unfinished};
    destination place;
    TRY(find_destination(path, &place, error));
    if (place.kind == TO_DEVICE)
        return write_to(open(path, O_WRONLY | O_CLOEXEC), &job, error);
    if (place.kind != TO_DESCRIPTOR)
        return replace(&place, &job, error);
    /* Through its stream, so that it follows what the caller has printed. */
    return place.descriptor == STDOUT_FILENO
               ? fill(stdout, &job, error)
               : write_to(fcntl(place.descriptor, F_DUPFD_CLOEXEC, 0), &job, error);
}

lpmap_status write_file(const char *path, file_writer *write, void *context, lpmap_error *error) {
    return write_result(path, write, context, NULL, error);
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
