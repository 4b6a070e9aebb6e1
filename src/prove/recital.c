#include "prove/recital.h"

#include "base/error.h"

#include <errno.h>
#include <gmp.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTS = 3, NUMBERS_LIST = 2, LONGEST_NUMBER = 700 };

/* The text before each list, and after the last. */
static const struct {
    size_t lists;
    const char *words[MOST_LISTS + 1];
} layouts[] = {[RECORD_MOVE] = {3, {"move", " to", " :", "\n"}},
               [RECORD_MOVE_MIN] = {2, {"move", " to", " : min\n"}},
               [RECORD_DROP] = {1, {"drop", "\n"}},
               [RECORD_BRANCH] = {2, {"branch", " :", "\n"}},
               [RECORD_LEAF] = {0, {"leaf\n"}},
               [RECORD_PREFER] = {1, {"prefer", "\n"}},
               [RECORD_GROUP] = {1, {"group", "\n"}},
               [RECORD_PROVE] = {1, {"prove", "\n"}},
               [RECORD_PROVE_AND_KEEP] = {1, {"prove", " keep\n"}},
               [RECORD_REUSE] = {1, {"reuse", "\n"}}};

static void write_text(recital *self, const char *text, size_t length) {
    if (self->size + length > self->capacity)
        self->failed |= !RESERVE(self->text, self->capacity, self->size + length);
    if (self->failed || length == 0)
        return;
    memcpy(self->text + self->size, text, length);
    self->size += length;
}

static void write_words(recital *self, const char *words) {
    write_text(self, words, strlen(words));
}

static void write_long_number(recital *self, int64_t number, int shift) {
    char text[LONGEST_NUMBER] = " ";
    mpz_t whole;
    mpz_init_set_si(whole, number);
    mpz_mul_2exp(whole, whole, (mp_bitcnt_t)shift);
    mpz_get_str(text + 1, 10, whole);
    write_words(self, text);
    mpz_clear(whole);
}

/* Times 2^shift. Proofs have millions of numbers, and printf would take most of the time. */
static void write_number(recital *self, int64_t number, int shift) {
    uint64_t rest = (uint64_t)llabs(number);
    if (shift > __builtin_clzll(rest | 1)) {
        write_long_number(self, number, shift);
        return;
    }
    char text[24], *start = text + sizeof text;
    rest <<= shift;
    do
        *--start = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        *--start = '-';
    *--start = ' ';
    write_text(self, start, (size_t)(text + sizeof text - start));
}

static void write_list(recital *self, record_kind kind, size_t list) {
    static const char *const before_in_preference[] = {"", " :", " to"};
    const int unit = self->search->proof.finest_bit;
    for (size_t k = 0, count = script_read(&self->records); k < count; k++) {
        int exponent = unit;
        const int64_t item = list == NUMBERS_LIST ? script_read_number(&self->records, &exponent)
                                                  : (int64_t)script_read(&self->records);
        if (kind == RECORD_PREFER)
            write_words(self, before_in_preference[k % 3]);
        write_number(self, item, exponent - unit);
    }
}

static void write_record(recital *self) {
    const record_kind kind = (record_kind)script_read(&self->records);
    for (size_t list = 0; list < layouts[kind].lists; list++) {
        write_words(self, layouts[kind].words[list]);
        write_list(self, kind, list);
    }
    write_words(self, layouts[kind].words[layouts[kind].lists]);
    self->open_nodes +=
        kind == RECORD_BRANCH || kind == RECORD_PROVE || kind == RECORD_PROVE_AND_KEEP;
    self->open_nodes -= kind == RECORD_LEAF;
}

static lpmap_status publish(recital *self, lpmap_error *error) {
    if (self->failed)
        return FAIL_MEMORY(error);
    if (self->records.failed)
        return FAIL(error, LPMAP_ERROR_SYSTEM, "a temporary file: cannot read");
    self->bytes += self->size;
    if (self->copy && fwrite(self->text, 1, self->size, self->copy) < self->size)
        return FAIL_SYSTEM(error, errno, "a temporary file", "cannot write");
    return LPMAP_OK;
}

lpmap_status recital_begin(recital *self, const char *origin, lpmap_error *error) {
    const prover *search = self->search;
    self->records.proof = &search->proof;
    self->open_nodes = 1;
    write_words(self, origin ? "lpmap-certificate 2\nmodel " : "lpmap-certificate 2");
    write_words(self, origin ? origin : "");
    write_words(self, "\nunit");
    write_number(self, search->proof.finest_bit, 0);
    if (search->wanted) {
        write_words(self, "\nbest");
        write_number(self, (int64_t)search->wanted, 0);
    }
    for (size_t rank = 0; rank < search->found; rank++) {
        write_words(self, "\nlabeling");
        for (size_t i = 0; i < search->model->variable_count; i++)
            write_number(self, (int64_t)prover_labeling(search, rank)[i], 0);
    }
    write_words(self, "\n");
    return publish(self, error);
}

void recital_free(recital *self) {
    free(self->text);
}

static lpmap_status go_on(recital *self, lpmap_error *error) {
    self->size = self->given = 0;
    self->was_cut = !stage_continues(self->work);
    while (!self->was_cut && self->open_nodes > 0 && self->size <= self->batch && !self->failed)
        write_record(self);
    for (; self->was_cut && self->open_nodes > 0; self->open_nodes--)
        write_words(self, "leaf\n");
    if (self->open_nodes == 0)
        write_words(self, "end\n");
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
