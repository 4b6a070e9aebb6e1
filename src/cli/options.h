/* One table of options gives their parsing, their ranges and their help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_REPEATS = 32 };

/* The values of an option that may be repeated. */
typedef struct text_list {
    const char *items[MAX_REPEATS];
    size_t count;
} text_list;

/* Exactly one of the targets is set. A table ends with a zeroed row. */
typedef struct option {
    const char *name; /* without its dashes */
    const char *placeholder;
    const char *help;
    char letter; /* of a short form */

    bool *flag;
    const char **text;   /* an input, if the placeholder has FILE, DIR, PATH, WEIGHTS or PNG */
    const char **output; /* a path that is written, and so is checked before any work */
    text_list *list;
    size_t *count;
    double *number;
    int *choice; /* an index into `choices` */

    bool may_be_folder;         /* of an output */
    double least, most;         /* of a count or a number */
    const char *const *choices; /* ends with NULL */
    const struct option *more;  /* a row with only this stands for another table */
} option;

/* The index of `word` among `choices`, in any letter case and with '_' for '-'; or -1. */
int find_choice(const char *const *choices, const char *word);

/* Whether all of `text` is a whole number. */
bool parse_count(const char *text, size_t *count);

#endif
