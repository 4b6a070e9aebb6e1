/* Users' text, which should be UTF-8 but may be any bytes. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stddef.h>
#include <stdint.h>

#define BROKEN_CHARACTER UINT32_MAX

/* Takes one character off a text that is not at its end, or one byte as BROKEN_CHARACTER. */
uint32_t take_character(const char **text);

/* How many of the first `most` bytes can be kept without cutting a character. */
size_t length_within(const char *text, size_t most);

#endif
