#include "verify/certify/script.h"

#include "model/memory.h"
#include "verify/certify/fixed.h"

#include <gmp.h>
#include <limits.h>
#include <math.h>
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

enum { MOST_LISTS = 3, NUMBERS_LIST = 2 };

/* The text before each list, and after the last. */
static const struct {
    size_t lists;
    const char *words[MOST_LISTS + 1];
} layouts[] = {[RECORD_MOVE] = {3, {"move", " to", " :", "\n"}},
               [RECORD_MOVE_MIN] = {2, {"move", " to", " : min\n"}},
               [RECORD_DROP] = {1, {"drop", "\n"}},
               [RECORD_BRANCH] = {2, {"branch", " :", "\n"}},
               [RECORD_LEAF] = {0, {"leaf\n"}}};

/* The coarsest unit in which every number is whole, or INT_MAX if all are 0. */
static int common_unit(const script *proof) {
    int unit = INT_MAX;
    for (size_t at = 0; at < proof->size;) {
        const size_t lists = layouts[(size_t)proof->cells[at++]].lists;
        for (size_t list = 0; list < lists; list++) {
            const size_t count = (size_t)proof->cells[at++];
            for (size_t k = at; list == NUMBERS_LIST && k < at + count; k++) {
                const int bit = proof->cells[k] == 0 ? INT_MAX : lowest_bit_of(proof->cells[k]);
                unit = bit < unit ? bit : unit;
            }
            at += count;
        }
    }
    return unit;
}

static void write_long_number(FILE *file, double number, int unit) {
    const int bit = lowest_bit_of(number);
    mpz_t whole;
    mpz_init_set_d(whole, ldexp(number, -bit));
    mpz_mul_2exp(whole, whole, (mp_bitcnt_t)(bit - unit));
    putc(' ', file);
    mpz_out_str(file, 10, whole);
    mpz_clear(whole);
}

/* Proofs have millions of numbers, and printf would take most of the time. */
static void write_in_units(FILE *file, double number, int unit) {
    const double units = fabs(unit == 0 ? number : ldexp(number, -unit));
    if (units >= 0x1p63) {
        write_long_number(file, number, unit);
        return;
    }
    char text[24], *start = text + sizeof text;
    uint64_t rest = (uint64_t)units;
    do
        *--start = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--start = '-';
    *--start = ' ';
    while (start < text + sizeof text)
        putc_unlocked(*start++, file);
}

void script_write(const script *proof, const size_t *labeling, size_t variables, FILE *file) {
    const int finest = common_unit(proof), unit = finest == INT_MAX ? 0 : finest;
    fprintf(file, "lpmap-certificate 1\nunit %d\n", unit);
    if (labeling) {
        fputs("labeling", file);
        for (size_t i = 0; i < variables; i++)
            fprintf(file, " %zu", labeling[i]);
        putc('\n', file);
    }
    for (size_t at = 0; at < proof->size;) {
        const size_t kind = (size_t)proof->cells[at++];
        for (size_t list = 0; list < layouts[kind].lists; list++) {
            fputs(layouts[kind].words[list], file);
            for (size_t count = (size_t)proof->cells[at++]; count > 0; count--)
                write_in_units(file, proof->cells[at++], list == NUMBERS_LIST ? unit : 0);
        }
        fputs(layouts[kind].words[layouts[kind].lists], file);
    }
    fputs("end\n", file);
}
