#include "io/markup.h"

#include "base/text.h"

#include <stdbool.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static bool is_printable_ascii(uint32_t character) {
    return character >= ' ' && character <= '~';
}

static bool is_allowed_in_xml(uint32_t character) {
    return character == '\t' || character == '\n' || (character >= ' ' && character < 0xD800) ||
           (character >= 0xE000 && character <= 0xFFFD) ||
           (character >= 0x10000 && character <= 0x10FFFF);
}

void write_xml_text(FILE *file, const char *text) {
    while (*text) {
        const uint32_t character = take_character(&text);
        if (is_printable_ascii(character) && !strchr("<>&\"", (int)character))
            fputc((int)character, file);
        else
            fprintf(file, "&#%u;",
                    is_allowed_in_xml(character) ? character : REPLACEMENT_CHARACTER);
    }
}

/* Those of Latin-1, but for eth and thorn. */
static bool is_accented_letter(uint32_t character) {
    return character >= 0xC0 && character <= 0xFF &&
           !strchr("\xD0\xD7\xDE\xF0\xF7\xFE", (int)character);
}

void write_latex_text(FILE *file, const char *text) {
    while (*text) {
        const char *start = text;
        const uint32_t character = take_character(&text);
        if (character < ' ')
            fputc(' ', file);
        else if (is_accented_letter(character))
            fwrite(start, 1, (size_t)(text - start), file);
        else if (!is_printable_ascii(character))
            fprintf(file, "{[}U+%04X{]}",
                    character == BROKEN_CHARACTER ? REPLACEMENT_CHARACTER : character);
        else if (strchr("#%&_", *start))
            fprintf(file, "\\%c", *start);
        else if (strchr("\\{}$^~<>|\"`", *start)) /* the typewriter font has all of ASCII */
            fprintf(file, "\\texttt{\\char%d}", *start);
        else if (strchr("[]*", *start) || (strchr("-'", *start) && *text == *start))
            fprintf(file, "{%c{}}", *start); /* neither an argument nor a ligature */
        else
            fputc(*start, file);
    }
}

void write_csv_text(FILE *file, const char *text) {
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    fprintf(file, "%s%s", quote, *text && strchr("=+-@\t\r", *text) ? "'" : "");
    while (*text) {
        const char *start = text;
        if (take_character(&text) == BROKEN_CHARACTER)
            fputc('?', file);
        else
            fprintf(file, "%.*s%s", (int)(text - start), start, *start == '"' ? "\"" : "");
    }
    fputs(quote, file);
}
