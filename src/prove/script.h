/* The records of a proof, packed, until it is known which attempt has the best one. All but the
 * last few megabytes wait in a temporary file. */
#ifndef LPMAP_PROVE_SCRIPT_H
#define LPMAP_PROVE_SCRIPT_H

#include <lpmap/base.h>

#include <stdio.h>

/* A record is its kind and then its lists. A list is its length and then its items. */
typedef enum record_kind {
    RECORD_MOVE,     /* source, target, numbers */
    RECORD_MOVE_MIN, /* source, target */
    RECORD_DROP,     /* scope */
    RECORD_BRANCH,   /* the variable, labels */
    RECORD_LEAF,
    RECORD_PREFER, /* triples of a variable, its better label and its worse one */
    RECORD_GROUP,  /* variables */
    RECORD_PROVE,  /* the group, as for the next two */
    RECORD_PROVE_AND_KEEP,
    RECORD_REUSE
} record_kind;

/* A zeroed one is empty. */
typedef struct script {
    size_t size; /* in bytes, of which the first `spilled` are in the file */
    size_t spilled, capacity;
    unsigned char *bytes;
    FILE *file;
    size_t check_work; /* that its size does not show */
    bool has_numbers;
    int finest_bit; /* of those */
    bool failed;    /* memory or the disk ran out */
} script;

void script_add(script *proof, size_t item);
void script_add_number(script *proof, double number);
void script_add_list(script *proof, const size_t *items, size_t count);
void script_add_branch(script *proof, size_t variable, const size_t *labels, size_t count);

/* Adds the bytes of another script from `begin` to before `end`. */
void script_append(script *proof, const script *from, size_t begin, size_t end);

/* Goes back to an earlier size, unless those records are in the file already. */
void script_take_back(script *proof, size_t size);
void script_free(script *proof);

/* Zero all but `proof`. */
typedef struct script_reader {
    const script *proof;
    size_t position, block_begin, block_end;
    bool failed; /* it then reads zeros */
    unsigned char block[4096];
} script_reader;

size_t script_read(script_reader *from);

/* The number is the result times 2 to the `exponent`. */
int64_t script_read_number(script_reader *from, int *exponent);

#endif
