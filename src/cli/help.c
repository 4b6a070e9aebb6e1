#include "cli/help.h"

#include <stdio.h>
#include <string.h>

void join_choices(const char *const *choices, char *text, size_t size) {
    text[0] = '\0';
    for (size_t k = 0; choices[k]; k++)
        snprintf(text + strlen(text), size - strlen(text), "%s%s", k ? "|" : "", choices[k]);
}

/* `usage` is as in "-o, --output FILE". */
typedef void option_printer(const char *usage, const char *help);

/* `heading` is printed before the first of them, and then cleared. */
static void print_options(const option *table, bool outputs, const char **heading,
                          option_printer *print) {
    for (const option *row = table; row->name || row->more; row++) {
        if (row->more)
            print_options(row->more, outputs, heading, print);
        if (row->more || (row->output != NULL) != outputs)
            continue;
        char letter[8] = "", choices[256] = "", usage[320];
        if (row->letter)
            snprintf(letter, sizeof letter, "-%c, ", row->letter);
        if (row->choices)
            join_choices(row->choices, choices, sizeof choices);
        snprintf(usage, sizeof usage, "%s--%s %s", letter, row->name,
                 row->placeholder ? row->placeholder : choices);
        fputs(*heading, stdout);
        *heading = "";
        print(usage, row->help);
    }
}

static void print_in_columns(const char *usage, const char *help) {
    enum { HELP_COLUMN = 28 };
    const int width = printf("  %s", usage);
    if (width >= HELP_COLUMN)
        putchar('\n');
    printf("%*s%s\n", width >= HELP_COLUMN ? HELP_COLUMN : HELP_COLUMN - width, "", help);
}

void print_help(const command *self, const option *table) {
    printf("Usage: lpmap %s %s [options]\n\n%s.\n%s\n", self->name, self->operands, self->summary,
           self->details);
    print_options(table, true, &(const char *){"\nOutputs:\n"}, print_in_columns);
    print_options(table, false, &(const char *){"\nOptions:\n"}, print_in_columns);
    print_in_columns("-h, --help ", "show this text");
}

/* `request` is roff's own, and the text is kept from being taken for any. */
static void print_roff(const char *request, const char *text) {
    printf("%s\\&", request);
    for (; *text; text++)
        if (*text == '\n')
            fputs("\n.br\n\\&", stdout);
        else if (*text == '-' || *text == '\\' || *text == '\'')
            fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(*text);
    putchar('\n');
}

static void print_tagged(const char *usage, const char *help) {
    print_roff(".TP\n.B ", usage);
    print_roff("", help);
}

void print_manual_section(const command *self, const option *table) {
    char text[256];
    snprintf(text, sizeof text, "%s %s", self->name, self->operands);
    print_roff(".SS ", text);
    snprintf(text, sizeof text, "%s.", self->summary);
    print_roff("", text);
    print_roff("", self->details);
    print_options(table, true, &(const char *){""}, print_tagged);
    print_options(table, false, &(const char *){""}, print_tagged);
}
