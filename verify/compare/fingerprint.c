#include "verify/compare/fingerprint.h"

#include "base/hash_index.h"
#include "solvers/builtin.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static uint64_t with_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text) + 1);
}

static bool is_regular_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static uint64_t with_file(uint64_t hash, const char *path) {
    FILE *file = is_regular_file(path) ? fopen(path, "re") : NULL;
    if (!file)
        return hash;
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        hash = hash_bytes(hash + size, block, size);
    fclose(file);
    return hash;
}

/* The system's own programs are left out: they may differ between the machines of a job array. */
static uint64_t with_program(uint64_t hash, const char *name) {
    for (const char *rest = getenv("PATH"); rest && *(rest += strspn(rest, ":"));) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%.*s/%s", (int)strcspn(rest, ":"), rest, name);
        rest += strcspn(rest, ":");
        if (is_regular_file(path))
            return strncmp(path, "/usr/bin/", 9) == 0 || strncmp(path, "/bin/", 5) == 0
                       ? hash
                       : with_file(hash, path);
    }
    return hash;
}

/* A word that follows '>' is a file that the command writes. */
static uint64_t with_command(uint64_t hash, const char *command) {
    static const char *const breaks = " \t\n'\"`;|&<>()=";
    hash = with_text(hash, command);
    for (const char *rest = command; *rest;) {
        const size_t gap = strspn(rest, breaks), length = strcspn(rest + gap, breaks);
        char word[PATH_MAX];
        snprintf(word, sizeof word, "%.*s", (int)length, rest + gap);
        if (!memchr(rest, '>', gap))
            hash = with_program(with_file(hash, word), word);
        rest += gap + length;
    }
    return hash;
}

/* Code of the calling program may have changed in any way. */
static uint64_t like_no_other(uint64_t hash) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return hash_bytes(hash, &now, sizeof now);
}

static uint64_t with_solver(uint64_t hash, const lpmap_solver *solver) {
    return solver_is_builtin(solver) ? with_text(hash, solver->name) : like_no_other(hash);
}

static uint64_t with_subject(uint64_t hash, const lpmap_subject *subject) {
    const double declared[] = {subject->command_values,      subject->traits.not_monotone,
                               subject->traits.tighter,      subject->traits.precision,
                               subject->required.reaches_lp, subject->required.optimal};
    hash = hash_bytes(hash, declared, sizeof declared);
    if (subject->required.no_worse_than)
        hash = with_solver(hash, subject->required.no_worse_than);
    if (subject->solver)
        return with_solver(hash, subject->solver);
    if (subject->function.solve)
        return like_no_other(hash);
    return subject->plugin ? with_file(hash, subject->plugin)
                           : with_command(hash, subject->command);
}

uint64_t fingerprint_of_settings(const lpmap_compare_options *options) {
    const double limits[] = {options->reading.values,     options->reading.format,
                             options->reading.dialect,    options->time_limit,
                             (double)options->iterations, (double)options->threads,
                             options->no_local_search,    options->check_seconds,
                             options->lp_seconds,         options->proof_seconds};
    uint64_t hash = hash_bytes(with_text(0, lpmap_version()), limits, sizeof limits);
    for (size_t k = 0; k < options->subject_count; k++)
        hash = with_subject(hash, &options->subjects[k]);
    return hash;
}

uint64_t fingerprint_of_model(uint64_t settings, const char *path) {
    const char *slash = strrchr(path, '/');
    return with_file(with_text(settings, slash ? slash + 1 : path), path);
}
