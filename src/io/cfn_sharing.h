/* A function of a .cfn file may take the table of any named one, earlier or later. Few lend, but
 * all have names, so those are only listed as they come, and looked at once at the end. */
#ifndef LPMAP_IO_CFN_SHARING_H
#define LPMAP_IO_CFN_SHARING_H

#include "io/dictionary.h"
#include "io/reading.h"

/* A zeroed one is empty, and needs its `builder` set. */
typedef struct cfn_sharing {
    lpmap_builder *builder;
    char *roll; /* for each named function: its name, a NUL, and where its table is */
    size_t roll_size, roll_capacity;
    size_t name_size;   /* of the name that waits past the roll's end; 0 if there is none */
    dictionary lenders; /* the value of a name is its table */
    struct late_function *late;
    size_t late_count, late_capacity;
    uint32_t *scopes; /* of those, end to end */
    size_t scopes_size, scopes_capacity;
    bool *has_unary; /* by variable */
} cfn_sharing;

void sharing_free(cfn_sharing *shared);

/* Names the next function whose costs are added. */
lpmap_status sharing_name(cfn_sharing *shared, const char *name, scanner *text);

/* Each of these adds a function. */
lpmap_status sharing_add_table(cfn_sharing *shared, const read_scope *scope, size_t table,
                               scanner *text);
lpmap_status sharing_add_unary(cfn_sharing *shared, const read_scope *scope, const double *costs,
                               scanner *text);

/* One that takes the table of the function with this name. */
lpmap_status sharing_borrow(cfn_sharing *shared, const read_scope *scope, const char *name,
                            scanner *text);

/* One that has no table to lend. */
void sharing_skip(cfn_sharing *shared);

/* Adds the functions that had to wait. */
lpmap_status sharing_finish(cfn_sharing *shared, scanner *text);

#endif
