#include "cli/options.h"

#include "cli/help.h"
#include "cli/outputs.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64, FIRST_CODE = 256 }; /* the codes of long options are no letters */

bool parse_count(const char *text, size_t *count) {
    char *end;
    errno = 0;
    *count = strtoul(text, &end, 10);
    return isdigit((unsigned char)text[0]) && !*end && errno == 0;
}

bool parse_shard(const char *text, size_t *shard, size_t *count) {
    char first[32];
    const size_t length = strcspn(text, "/");
    snprintf(first, sizeof first, "%.*s", (int)length, text);
    if (!text[length] || !parse_count(first, shard) || !parse_count(text + length + 1, count) ||
        *count == 0 || *shard > *count || *count > 1000000000) {
        complain("--shard must be I/N with I at most N, like 3/8, not '%s'", text);
        return false;
    }
    *shard %= *count;
    return true;
}

static bool set_choice(const option *row, const char *value) {
    *row->choice = lpmap_find_word(row->choices, value);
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

/* A table with those that it refers to, as getopt_long wants it. */
typedef struct flat_table {
    const option *rows[MAX_OPTIONS];
    struct option names[MAX_OPTIONS + 2];
    char letters[2 * MAX_OPTIONS + 4];
    int count;
} flat_table;

static void flatten(const option *table, flat_table *flat) {
    for (const option *row = table; row->name || row->more; row++) {
        if (row->more) {
            flatten(row->more, flat);
            continue;
        }
        flat->rows[flat->count] = row;
        flat->names[flat->count] = (struct option){
            row->name, row->flag ? no_argument : required_argument, NULL, FIRST_CODE + flat->count};
        flat->count++;
        if (row->letter)
            sprintf(flat->letters + strlen(flat->letters), "%c%s", row->letter,
                    row->flag ? "" : ":");
    }
}

static const option *row_of(const flat_table *flat, int code) {
    for (int k = 0; k < flat->count; k++)
        if (code == FIRST_CODE + k || (code != 0 && code == flat->rows[k]->letter))
            return flat->rows[k];
    return NULL;
}

/* getopt_long takes any prefix of a name, which a later option could make ambiguous. */
static bool is_spelt_out(const option *row, const char *word) {
    const size_t length = strcspn(word, "=");
    return word[1] != '-' || (length == 2 + strlen(row->name));
}

/* `code` is what getopt_long made of `word`. */
static bool take_option(const command *self, const flat_table *flat, int code, const char *word) {
    const bool is_faulty = code == '?' || code == ':';
    const option *row = row_of(flat, is_faulty ? optopt : code);
    if (!row || !is_spelt_out(row, word))
        complain("%s has no option '%s'; see 'lpmap %s --help'", self->name, word, self->name);
    else if (is_faulty)
        complain(row->flag ? "--%s takes no value" : "--%s needs a value", row->name);
    else if (row->flag)
        *row->flag = true;
    else
        return set_value(row, optarg + (word[1] != '-' && optarg == word + 2 && *optarg == '='));
    return row && !is_faulty && is_spelt_out(row, word);
}

static bool take_operand(const command *self, operand_list *operands, const char *word) {
    if (operands->count == operands->most) {
        complain("'%s' is one argument too many; see 'lpmap %s --help'", word, self->name);
        return false;
    }
    operands->items[operands->count++] = word;
    return true;
}

/* Stops at a wish for help. */
static bool take_arguments(const command *self, char **arguments, const option *table,
                           operand_list *operands, bool *wants_help) {
    enum { OPERAND = 1 };
    flat_table flat = {.letters = "-:"}; /* operands come in order, and faults are ours to report */
    option with_help[] = {{.more = table}, {"help", .letter = 'h'}, {0}};
    with_help[1].flag = wants_help;
    flatten(with_help, &flat);
    int count = 0;
    while (arguments[count])
        count++;
    optind = 1;
    for (int code = 0; code >= 0 && !*wants_help;) {
        const char *word = arguments[optind];
        code = getopt_long(count, arguments, flat.letters, flat.names, NULL);
        if (code >= 0 && !(code == OPERAND ? take_operand(self, operands, word)
                                           : take_option(self, &flat, code, word)))
            return false;
    }
    for (; optind < count && !*wants_help; optind++)
        if (!take_operand(self, operands, arguments[optind]))
            return false;
    return true;
}

bool parse_open_command(const command *self, char **arguments, const option *table,
                        operand_list *found, exit_code *code) {
    bool wants_help = false;
    *code = EXIT_BAD_INPUT;
    if (arguments && !take_arguments(self, arguments, table, found, &wants_help))
        return false;
    if (!arguments || wants_help) {
        (arguments ? print_help : print_manual_section)(self, table);
        *code = EXIT_DONE;
        return false;
    }
    if (found->count < found->least)
        complain("%s needs %s; see 'lpmap %s --help'", self->name, self->operands, self->name);
    return found->count >= found->least &&
           check_outputs(table, found->items, self->takes_names ? 0 : found->count);
}

bool parse_command(const command *self, char **arguments, const option *table,
                   const char **operands, size_t operand_count, exit_code *code) {
    operand_list found = {operands, .least = operand_count, .most = operand_count};
    return parse_open_command(self, arguments, table, &found, code);
}
