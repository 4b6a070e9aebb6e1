/* What a command is. One table of its options gives their parsing, their ranges, their help and
 * their part of the man page. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <lpmap/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef enum exit_code {
    EXIT_DONE = 0,
    EXIT_CHECK_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_LIMIT = 3
} exit_code;

typedef struct command {
    const char *name;
    const char *operands; /* as the usage line shows them */
    const char *summary;
    const char *details;
    /* The arguments start with its name. With NULL, it prints its part of the man page. */
    exit_code (*run)(const struct command *self, char **arguments);
    bool takes_names; /* its operands are no files */
} command;

enum { MAX_REPEATS = 32 };

/* The values of an option that may be repeated. */
typedef struct text_list {
    const char *items[MAX_REPEATS];
    size_t count;
} text_list;

/* Exactly one of the targets is set. A table ends with a zeroed row. */
typedef struct option_row {
    const char *name; /* without its dashes */
    const char *placeholder;
    const char *help;
    char letter;        /* of a short form */
    bool may_be_folder; /* of an output */

    bool *flag;
    const char **text;   /* an input, if the placeholder has FILE, DIR, PATH, WEIGHTS or PNG */
    const char **output; /* a path that is written, and so is checked before any work */
    text_list *list;
    size_t *count;
    double *number;
    int *choice; /* an index into `choices` */

    double least, most;            /* of a count or a number */
    const char *const *choices;    /* ends with NULL */
    const struct option_row *more; /* a row with only this stands for another table */
} option;

/* Each prints to standard error, and returns EXIT_BAD_INPUT. */
exit_code complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
exit_code complain_of(const lpmap_error *error);

#endif
