/* Errors, limits and progress: what every other header needs. */
#ifndef LPMAP_BASE_H
#define LPMAP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define LPMAP_BEGIN_DECLS extern "C" { _Pragma("GCC visibility push(default)")
#define LPMAP_END_DECLS _Pragma("GCC visibility pop") }
#else
#define LPMAP_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define LPMAP_END_DECLS _Pragma("GCC visibility pop")
#endif
/* clang-format on */

LPMAP_BEGIN_DECLS

/* No index: a variable without a label yet, a violation without a place, and the like. */
#define LPMAP_NONE SIZE_MAX

#define LPMAP_MAX_VARIABLES ((size_t)50000000)
#define LPMAP_MAX_FACTORS ((size_t)200000000)
#define LPMAP_MAX_LABELS ((size_t)1000000)         /* of one variable */
#define LPMAP_MAX_TOTAL_LABELS ((size_t)200000000) /* of all variables together */
#define LPMAP_MAX_LINKS ((size_t)4000000000)       /* the arities of all factors together */
#define LPMAP_MAX_ARITY ((size_t)64)
#define LPMAP_MAX_TABLE ((size_t)200000000)  /* entries of one table */
#define LPMAP_MAX_STORED ((size_t)500000000) /* entries of all distinct tables together */
#define LPMAP_MAX_NAME ((size_t)255)         /* bytes */
#define LPMAP_MAX_COST 1e250                 /* in magnitude, so that no sum overflows */

#define LPMAP_MAX_DECOMPRESSED ((size_t)1000000000) /* bytes from one compressed file */

/* Whether a call worked. A failed check or an infeasible model is a result, not an error. */
typedef enum lpmap_status {
    LPMAP_OK,
    LPMAP_ERROR_INPUT,   /* a malformed file or a wrong argument */
    LPMAP_ERROR_LIMIT,   /* input past a stated limit */
    LPMAP_ERROR_MEMORY,  /* an allocation failed */
    LPMAP_ERROR_SYSTEM,  /* the system refused to open, read, write or start something */
    LPMAP_ERROR_UNSUITED /* the solver does not take this model */
} lpmap_status;

#define LPMAP_MESSAGE_SIZE 1024

/* Filled in by a call that fails. Every `lpmap_error *` may be NULL. */
typedef struct lpmap_error {
    lpmap_status status;
    char message[LPMAP_MESSAGE_SIZE]; /* "file:line: cause", where there is a file and a line */
} lpmap_error;

typedef struct lpmap_progress {
    const char *stage; /* a solver's name, or "LP" */
    size_t iteration;  /* 0 where the stage does not count any */
    double seconds;    /* since the stage began */
    double bound;      /* -INFINITY while unknown */
    double energy;     /* INFINITY while unknown */
} lpmap_progress;

/* Hears from long work many times a second, and returns false to end it with what is known.
 * During an LP it is called from a helper thread, while the calling thread waits. */
typedef struct lpmap_monitor {
    bool (*report)(void *context, const lpmap_progress *progress);
    void *context;
} lpmap_monitor;

/* A monitor that is read and stopped from outside: by another thread, or by the process that this
 * one was forked from. It takes no lock, so the fields of one reading may be of two reports. */
typedef struct lpmap_beacon lpmap_beacon;

#define LPMAP_STAGE_SIZE 128

lpmap_status lpmap_beacon_new(lpmap_beacon **beacon, lpmap_error *error);
void lpmap_beacon_free(lpmap_beacon *beacon);
lpmap_monitor lpmap_beacon_monitor(lpmap_beacon *beacon);
void lpmap_beacon_stop(lpmap_beacon *beacon);

/* The latest report. Its stage is copied into `stage`, and is empty before the first one. */
lpmap_progress lpmap_beacon_read(const lpmap_beacon *beacon, char stage[LPMAP_STAGE_SIZE]);

/* The fewest significant digits, from `least` on, with which %g prints two numbers differently.
 * `least` if they are equal. */
int lpmap_digits_apart(double a, double b, int least);

/* The index of `word`, in any letter case and with '_' for '-', in a list that ends with NULL; or
 * -1. */
int lpmap_find_word(const char *const *words, const char *word);

/* The library's version, as "major.minor.patch". */
const char *lpmap_version(void);

LPMAP_END_DECLS

#endif
