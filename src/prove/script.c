/* An item takes seven bits a byte. A number is its odd part and, unless that is 0, its exponent. */
#include "prove/script.h"

#include "base/memory.h"
#include "base/temporary.h"
#include "prove/fixed.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BYTES_HELD = 1 << 21, LONGEST_ITEM = 10, MORE = 0x80, BLOCK = 1 << 16 };

static bool spill(script *proof) {
    const size_t held = proof->size - proof->spilled;
    if (!proof->file && open_temporary_file(&proof->file, NULL) != LPMAP_OK)
        return false;
    if (fwrite(proof->bytes, 1, held, proof->file) < held || fflush(proof->file) != 0)
        return false;
    proof->spilled = proof->size;
    return true;
}

/* Where the next `count` bytes go, or NULL. */
static unsigned char *room_for(script *proof, size_t count) {
    if (proof->size - proof->spilled + count > proof->capacity && !proof->failed)
        proof->failed =
            (proof->capacity >= MOST_BYTES_HELD && !spill(proof)) ||
            !RESERVE(proof->bytes, proof->capacity, proof->size - proof->spilled + count);
    return proof->failed ? NULL : proof->bytes + (proof->size - proof->spilled);
}

void script_add(script *proof, size_t item) {
    unsigned char *next = room_for(proof, LONGEST_ITEM);
    if (!next)
        return;
    for (; item >= MORE; item /= MORE, proof->size++)
        *next++ = (unsigned char)(item | MORE);
    *next = (unsigned char)item;
    proof->size++;
}

static void note_bit(script *proof, int bit) {
    if (!proof->has_numbers || bit < proof->finest_bit)
        proof->finest_bit = bit;
    proof->has_numbers = true;
}

void script_add_number(script *proof, double number) {
    if (number == 0) {
        script_add(proof, 0);
        return;
    }
    int bit;
    script_add(proof, 2 * odd_part(number, &bit) + (number < 0));
    script_add(proof, 2 * (size_t)abs(bit) + (bit < 0));
    note_bit(proof, bit);
}

void script_add_list(script *proof, const size_t *items, size_t count) {
    script_add(proof, count);
    for (size_t k = 0; k < count; k++)
        script_add(proof, items[k]);
}

void script_add_branch(script *proof, size_t variable, const size_t *labels, size_t count) {
    script_add(proof, RECORD_BRANCH);
    script_add_list(proof, &variable, 1);
    script_add_list(proof, labels, count);
}

/* Copies up to `most` bytes, and returns how many. 0 is a failure. */
static size_t fetch(const script *from, size_t begin, size_t most, unsigned char *to) {
    if (begin < from->spilled) {
        const ssize_t count =
            pread(fileno(from->file), to, min_size(most, from->spilled - begin), (off_t)begin);
        return count < 0 ? 0 : (size_t)count;
    }
    most = min_size(most, from->size - begin);
    if (most > 0)
        memcpy(to, from->bytes + (begin - from->spilled), most);
    return most;
}

void script_append(script *proof, const script *from, size_t begin, size_t end) {
    proof->failed |= from->failed;
    if (from->has_numbers)
        note_bit(proof, from->finest_bit);
    for (unsigned char *to; begin < end && (to = room_for(proof, min_size(end - begin, BLOCK)));) {
        const size_t count = fetch(from, begin, min_size(end - begin, BLOCK), to);
        proof->failed = count == 0;
        proof->size += count;
        begin += count;
    }
}

void script_take_back(script *proof, size_t size) {
    if (size >= proof->spilled)
        proof->size = size;
}

void script_free(script *proof) {
    if (proof->file)
        fclose(proof->file);
    free(proof->bytes);
    *proof = (script){0};
}

size_t script_read(script_reader *from) {
    size_t item = 0;
    for (size_t shift = 0, byte = MORE; byte >= MORE; shift += 7) {
        if (from->position == from->block_end) {
            from->block_begin = from->position;
            from->block_end += fetch(from->proof, from->position, sizeof from->block, from->block);
            from->failed |= from->position == from->block_end;
        }
        byte = from->failed ? 0 : from->block[from->position++ - from->block_begin];
        item |= byte % MORE << shift;
    }
    return item;
}

static int64_t with_sign(size_t item) {
    return item % 2 ? -(int64_t)(item / 2) : (int64_t)(item / 2);
}

int64_t script_read_number(script_reader *from, int *exponent) {
    const int64_t odd = with_sign(script_read(from));
    *exponent = odd ? (int)with_sign(script_read(from)) : from->proof->finest_bit;
    return odd;
}
