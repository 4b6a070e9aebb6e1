#include "prove/script.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void script_add_cells(script *proof, const double *cells, size_t count) {
    if (count == 0 || proof->failed)
        return;
    proof->failed = !RESERVE(proof->cells, proof->capacity, proof->size + count);
    if (!proof->failed) {
        memcpy(proof->cells + proof->size, cells, count * sizeof *cells);
        proof->size += count;
    }
}

void script_add(script *proof, double cell) {
    if (proof->size < proof->capacity)
        proof->cells[proof->size++] = cell;
    else
        script_add_cells(proof, &cell, 1);
}

void script_add_branch(script *proof, size_t variable, const size_t *labels, size_t count) {
    script_add(proof, RECORD_BRANCH);
    script_add(proof, 1);
    script_add(proof, (double)variable);
    script_add(proof, (double)count);
    for (size_t k = 0; k < count; k++)
        script_add(proof, (double)labels[k]);
}

void script_free(script *proof) {
    free(proof->cells);
    *proof = (script){0};
}
