#include "prove/recital.h"

#include "base/error.h"
#include "base/invariant.h"
#include "base/memory.h"
#include "prove/fixed.h"

#include <errno.h>
#include <gmp.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void write_record(recital *self) {
    const double *cells = self->proof->cells;
    const size_t kind = (size_t)cells[self->next_cell++];
    for (size_t list = 0; list < layouts[kind].lists; list++) {
        fputs(layouts[kind].words[list], self->stream);
        for (size_t count = (size_t)cells[self->next_cell++]; count > 0; count--)
            write_in_units(self->stream, cells[self->next_cell++],
                           list == NUMBERS_LIST ? self->unit : 0);
    }
    fputs(layouts[kind].words[layouts[kind].lists], self->stream);
    INVARIANT(self->open_nodes > 0 && self->next_cell <= self->proof->size);
    self->open_nodes += kind == RECORD_BRANCH;
    self->open_nodes -= kind == RECORD_LEAF;
}

/* Makes what was written since the last call the text to give. */
static lpmap_status publish(recital *self, lpmap_error *error) {
    if (fflush(self->stream) != 0 || ferror(self->stream))
        return FAIL_MEMORY(error);
    rewind(self->stream);
    self->given = 0;
    self->bytes += self->size;
    if (self->copy && fwrite(self->text, 1, self->size, self->copy) < self->size)
        return FAIL_SYSTEM(error, errno, "a temporary file", "cannot write");
    return LPMAP_OK;
}

lpmap_status recital_begin(recital *self, const size_t *labeling, size_t variables,
                           lpmap_error *error) {
    const int finest = common_unit(self->proof);
    self->unit = finest == INT_MAX ? 0 : finest;
    self->open_nodes = 1;
    self->stream = open_memstream(&self->text, &self->size);
    if (!self->stream)
        return FAIL_MEMORY(error);
    fprintf(self->stream, "lpmap-certificate 1\nunit %d\n", self->unit);
    if (labeling) {
        fputs("labeling", self->stream);
        for (size_t i = 0; i < variables; i++)
            fprintf(self->stream, " %zu", labeling[i]);
        putc('\n', self->stream);
    }
    return publish(self, error);
}

void recital_free(recital *self) {
    if (self->stream)
        fclose(self->stream);
    free(self->text);
}

static lpmap_status go_on(recital *self, lpmap_error *error) {
    self->was_cut = self->next_cell < self->proof->size && !stage_continues(self->work);
    if (!self->was_cut && self->next_cell < self->proof->size)
        write_record(self);
    for (; self->was_cut && self->open_nodes > 0; self->open_nodes--)
        fputs("leaf\n", self->stream);
    if (self->open_nodes == 0 || self->next_cell == self->proof->size) {
        self->open_nodes = 0;
        fputs("end\n", self->stream);
    }
    return publish(self, error);
}

lpmap_status recital_read(void *context, char *buffer, size_t capacity, size_t *size,
                          lpmap_error *error) {
    recital *self = context;
    *size = 0;
    if (self->given == self->size && self->open_nodes > 0)
        TRY(go_on(self, error));
    *size = min_size(capacity, self->size - self->given);
    memcpy(buffer, self->text + self->given, *size);
    self->given += *size;
    return LPMAP_OK;
}
