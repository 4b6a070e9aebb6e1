#include "base/text.h"

#include <lpmap/base.h>

#include <ctype.h>
#include <unistr.h>

uint32_t take_character(const char **text) {
    ucs4_t character;
    const int length = u8_strmbtouc(&character, (const uint8_t *)*text);
    *text += length > 0 ? length : 1;
    return length > 0 ? character : BROKEN_CHARACTER;
}

size_t length_within(const char *text, size_t most) {
    size_t length = 0;
    for (const char *rest = text; *rest; length = (size_t)(rest - text)) {
        take_character(&rest);
        if ((size_t)(rest - text) > most)
            break;
    }
    return length;
}

int lpmap_find_word(const char *const *words, const char *word) {
    for (int index = 0; words[index]; index++) {
        size_t k = 0;
        while (word[k] &&
               (word[k] == '_' ? '-' : tolower((unsigned char)word[k])) == words[index][k])
            k++;
        if (!word[k] && !words[index][k])
            return index;
    }
    return -1;
}
