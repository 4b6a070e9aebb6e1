#include "base/text.h"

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
