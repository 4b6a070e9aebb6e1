#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int find_choice(const char *const *choices, const char *word) {
    for (int index = 0; choices[index]; index++) {
        size_t k = 0;
        while (word[k] &&
               (word[k] == '_' ? '-' : tolower((unsigned char)word[k])) == choices[index][k])
            k++;
        if (!word[k] && !choices[index][k])
            return index;
    }
    return -1;
}

bool parse_count(const char *text, size_t *count) {
    char *end;
    errno = 0;
    *count = strtoul(text, &end, 10);
    return isdigit((unsigned char)text[0]) && !*end && errno == 0;
}

static void join_choices(const char *const *choices, char *text, size_t size) {
    text[0] = '\0';
    for (size_t k = 0; choices[k]; k++)
        snprintf(text + strlen(text), size - strlen(text), "%s%s", k ? "|" : "", choices[k]);
}

static bool set_choice(const option *row, const char *value) {
    *row->choice = find_choice(row->choices, value);
    if (*row->choice >= 0)
        return true;
    char choices[256];
    join_choices(row->choices, choices, sizeof choices);
    complain("--%s must be one of %s, not '%s'", row->name, choices, value);
    return false;
}

static bool set_quantity(const option *row, const char *value) {
    char *end;
    const double number = strtod(value, &end);
    const bool parsed = row->count ? parse_count(value, row->count) : end != value && !*end;
    if (row->number)
        *row->number = number;
    if (parsed && number >= row->least && number <= row->most)
        return true;
    complain("--%s must be a %snumber from %.15g to %.15g, not '%s'", row->name,
             row->count ? "whole " : "", row->least, row->most, value);
    return false;
}

static bool set_value(const option *row, const char *value) {
    if (row->choice)
        return set_choice(row, value);
    if (row->count || row->number)
        return set_quantity(row, value);
    if (row->text || row->output) {
        *(row->text ? row->text : row->output) = value;
    } else if (row->list->count < MAX_REPEATS) {
        row->list->items[row->list->count++] = value;
    } else {
        complain("--%s can be given at most %d times", row->name, MAX_REPEATS);
        return false;
    }
    return true;
}

static bool is_named(const option *row, const char *word) {
    const size_t length = strcspn(word, "=");
    if (word[1] != '-')
        return length == 2 && word[1] == row->letter;
    return strlen(row->name) == length - 2 && strncmp(word + 2, row->name, length - 2) == 0;
}

static const option *find_option(const option *table, const char *word) {
    const option *found = NULL;
    for (const option *row = table; !found && (row->name || row->more); row++)
        found = row->more ? find_option(row->more, word) : is_named(row, word) ? row : NULL;
    return found;
}

/* Takes the option at `*cursor`, and moves on to its value if that is a word of its own. */
static bool take_option(const command *self, const option *table, char ***cursor) {
    const char *word = **cursor, *equals = strchr(word, '=');
    const option *row = find_option(table, word);
    if (!row)
        complain("%s has no option '%s'; see 'lpmap %s --help'", self->name, word, self->name);
    else if (row->flag && equals)
        complain("--%s takes no value", row->name);
    else if (row->flag)
        return *row->flag = true;
    else if (!equals && !(*cursor)[1])
        complain("--%s needs a value", row->name);
    else
        return set_value(row, equals ? equals + 1 : *++*cursor);
    return false;
}

static void print_option(const option *row) {
    enum { HELP_COLUMN = 28 };
    char choices[256] = "";
    if (row->choices)
        join_choices(row->choices, choices, sizeof choices);
    int width = row->letter ? printf("  -%c, ", row->letter) : printf("  ");
    width += printf("--%s %s", row->name, row->placeholder ? row->placeholder : choices);
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", row->help);
}

/* `heading` is printed before the first of them, and then cleared. */
static void print_options(const option *table, bool outputs, const char **heading) {
    for (const option *row = table; row->name || row->more; row++)
        if (row->more) {
            print_options(row->more, outputs, heading);
        } else if ((row->output != NULL) == outputs) {
            fputs(*heading, stdout);
            *heading = "";
            print_option(row);
        }
}

static void print_help(const command *self, const option *table) {
    printf("Usage: lpmap %s %s [options]\n\n%s.\n%s\n", self->name, self->operands, self->summary,
           self->details);
    print_options(table, true, &(const char *){"\nOutputs:\n"});
    print_options(table, false, &(const char *){"\nOptions:\n"});
    print_option(&(option){.name = "help", .letter = 'h', .help = "show this text"});
}

bool parse_command(const command *self, char **arguments, const option *table,
                   const char **operands, size_t operand_count, exit_code *code) {
    size_t found = 0;
    *code = EXIT_BAD_INPUT;
    for (bool options_ended = false; *arguments; arguments++) {
        const char *word = *arguments;
        if (options_ended || word[0] != '-' || !word[1]) {
            if (found == operand_count) {
                complain("'%s' is one argument too many; see 'lpmap %s --help'", word, self->name);
                return false;
            }
            operands[found++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(self, table);
            *code = EXIT_DONE;
            return false;
        } else if (!take_option(self, table, &arguments)) {
            return false;
        }
    }
    if (found < operand_count)
        complain("%s needs %s; see 'lpmap %s --help'", self->name, self->operands, self->name);
    return found == operand_count && check_outputs(table, operands, self->takes_names ? 0 : found);
}
