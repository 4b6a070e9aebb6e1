#include "lp/export/answer.h"

#include "io/dictionary.h"
#include "io/scanner.h"
#include "lp/export/program.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS, COLUMNS, MOST_WORDS = 10, LONGEST_WORD = 128, LARGEST_DENOMINATOR = 24 };
#define PRINTED_PRECISION 6e-6 /* of glpsol's six digits */

/* In the primal a column's value is mu and a row's dual is phi. In the dual they change places. */
static const struct {
    const char *prefix;
    int set;
    bool is_dual;
} kinds[] = {{"mu(", COLUMNS, false},
             {"agree(", ROWS, true},
             {"phi(", ROWS, false},
             {"cost(", COLUMNS, true}};

typedef struct answer_reader {
    const program *lp;
    scanner *text;
    dictionary names;
    double *numbers[2]; /* by row, and by column */
    bool has_any[2];
    char words[MOST_WORDS][LONGEST_WORD];
    size_t word_count;
    bool is_by_number;         /* glpsol -w */
    bool lists_duals, is_over; /* the sections of HiGHS */
} answer_reader;

static bool word_is(const answer_reader *self, size_t k, const char *word) {
    return k < self->word_count && strcmp(self->words[k], word) == 0;
}

/* Adds the rest of the line to the words. */
static lpmap_status read_words(answer_reader *self) {
    for (bool goes_on = true; goes_on;) {
        if (self->word_count < MOST_WORDS)
            snprintf(self->words[self->word_count++], LONGEST_WORD, "%.127s", self->text->token);
        goes_on = !scan_at_line_end(self->text);
        TRY(scan_next(self->text));
    }
    return LPMAP_OK;
}

/* 0.333333 is taken for a third, so that slacks that are 0 come out so. */
static double as_meant(double number) {
    for (size_t denominator = 1; denominator <= LARGEST_DENOMINATOR; denominator++) {
        const double fraction = round(number * (double)denominator) / (double)denominator;
        if (fabs(fraction - number) <= PRINTED_PRECISION * fmin(fabs(number), 1))
            return fraction;
    }
    return number;
}

static lpmap_status take(answer_reader *self, int set, size_t index, size_t word) {
    char *end;
    const double number = strtod_l(self->words[word], &end, self->text->c_locale);
    if (!word_is(self, word, "eps") && (*end || !isfinite(number))) /* "eps" reads as 0 */
        return SCAN_FAIL(self->text, LPMAP_ERROR_INPUT,
                         "expected a number on the line before, not '%s'",
                         text_shown(self->words[word]).text);
    self->numbers[set][index] = as_meant(number);
    self->has_any[set] = true;
    return LPMAP_OK;
}

/* After the name, glpsol has a status, the value, bounds, and the dual unless the status is basic.
 * Clp has the value and the dual. HiGHS has one of the two, by its section. */
static lpmap_status read_named(answer_reader *self, size_t name, size_t kind) {
    const int set = kinds[kind].set;
    const size_t word = dictionary_find(&self->names, (size_t)set, strchr(self->words[name], '('));
    if (word == LPMAP_NONE)
        return SCAN_FAIL(
            self->text, LPMAP_ERROR_INPUT,
            "this model's LP has no '%s'; was the file exported with the same model and options?",
            text_shown(self->words[name]).text);
    const size_t index = self->names.words[word].value;
    if (name + 1 == self->word_count) /* glpsol goes on below a long name */
        TRY(read_words(self));
    const size_t last = self->word_count - 1;
    if (last == name + 1)
        return kinds[kind].is_dual == self->lists_duals ? take(self, set, index, last) : LPMAP_OK;
    const bool is_basic = word_is(self, name + 1, "B"),
               has_status = is_basic || self->words[name + 1][0] == 'N';
    if (!kinds[kind].is_dual)
        return take(self, set, index, name + 1 + has_status);
    self->has_any[set] |= is_basic;
    return is_basic ? LPMAP_OK : take(self, set, index, last);
}

static lpmap_status read_numbered(answer_reader *self) {
    const bool is_row = word_is(self, 0, "i");
    const size_t number = strtoul(self->words[1], NULL, 10);
    if (number == 0 || number > (is_row ? self->lp->rows.count : self->lp->columns.count))
        return SCAN_FAIL(self->text, LPMAP_ERROR_INPUT, "this model's LP has no %s %zu",
                         is_row ? "row" : "column", number);
    return take(self, is_row ? ROWS : COLUMNS, number - 1, self->word_count - 2 + is_row);
}

static lpmap_status read_line(answer_reader *self) {
    self->word_count = 0;
    TRY(read_words(self));
    self->is_by_number |=
        word_is(self, 0, "c") && word_is(self, 1, "Objective:") && word_is(self, 2, "energy");
    self->lists_duals |= word_is(self, 0, "#") && word_is(self, 1, "Dual");
    self->is_over |= word_is(self, 0, "#") && word_is(self, 1, "Basis");
    if (self->is_by_number && self->word_count >= 4 &&
        (word_is(self, 0, "i") || word_is(self, 0, "j")))
        return read_numbered(self);
    for (size_t name = 0; name < self->word_count && name < 3; name++)
        for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++)
            if (strncmp(self->words[name], kinds[kind].prefix, strlen(kinds[kind].prefix)) == 0)
                return read_named(self, name, kind);
    return LPMAP_OK;
}

static lpmap_status read_lines(scanner *text, void *context) {
    answer_reader *self = context;
    self->text = text;
    TRY(scan_next(text));
    while (text->token[0] && !self->is_over)
        TRY(read_line(self));
    if (self->has_any[COLUMNS] && (self->has_any[ROWS] || self->lp->model->phi_size == 0))
        return LPMAP_OK;
    return FAIL(text->error, LPMAP_ERROR_INPUT,
                "%s: it lacks the %s of an LP that lpmap exported as .lp or .mps; write it with "
                "glpsol -o FILE, "
                "clp -solve -printingOptions all -solution FILE, or highs --solution_file FILE",
                text->name,
                self->has_any[ROWS] || self->has_any[COLUMNS] ? "dual values" : "values");
}

static lpmap_status learn_names(answer_reader *self, lpmap_error *error) {
    const line_set *sets[] = {&self->lp->rows, &self->lp->columns};
    for (size_t set = ROWS; set <= COLUMNS; set++)
        FOR_EACH_LINE (named, sets[set]) {
            size_t word;
            if (named->kind != ROW_AGREE && named->kind != COLUMN_MU)
                continue;
            TRY(dictionary_enter(&self->names, set, self->lp->places + named->place, &word, error));
            self->names.words[word].value = (size_t)(named - sets[set]->lines);
        }
    return LPMAP_OK;
}

/* Solvers differ in the sign of a maximisation's duals, so mu is taken with the sign of its sum. */
static void collect(const answer_reader *self, lp_answer *answer) {
    const program *lp = self->lp;
    double *mu = self->numbers[COLUMNS], sum = 0;
    for (size_t k = 0; k < lp->columns.count; k++)
        sum += mu[k];
    for (size_t k = 0; k < lp->columns.count; k++) {
        const line *column = &lp->columns.lines[k];
        mu[k] = sum < 0 ? -mu[k] : mu[k];
        answer->violation = fmax(answer->violation, -mu[k]);
        if (column->kind == COLUMN_MU && mu[k] > 1e-12)
            answer->mu[answer->mu_count++] = (lpmap_weight){column->term, column->entry, mu[k]};
    }
    FOR_EACH_LINE (row, &lp->rows) {
        double miss = row->kind == ROW_CONSTANT ? 0 : -row->value;
        for (size_t k = row->first; row->kind != ROW_CONSTANT && k < row->first + row->count; k++)
            miss += lp->rows.nonzeros[k].coefficient * mu[lp->rows.nonzeros[k].crossing];
        answer->violation = fmax(answer->violation, fabs(miss));
        if (row->kind == ROW_AGREE)
            answer->phi[row->entry] = self->numbers[ROWS][row - lp->rows.lines];
    }
}

static lpmap_status read_for(program *lp, const char *path, pool *memory, lp_answer *answer,
                             lpmap_error *error) {
    answer_reader self = {.lp = lp};
    *answer = (lp_answer){0};
    POOL_ARRAY(memory, answer->mu, lp->columns.count);
    POOL_ARRAY(memory, answer->phi, lp->model->phi_size);
    POOL_ARRAY(&lp->memory, self.numbers[ROWS], lp->rows.count);
    POOL_ARRAY(&lp->memory, self.numbers[COLUMNS], lp->columns.count);
    lpmap_status status =
        memory->failed || lp->memory.failed ? FAIL_MEMORY(error) : learn_names(&self, error);
    if (status == LPMAP_OK)
        status = scan_file(path, (token_syntax){.comment = ""}, read_lines, &self, error);
    if (status == LPMAP_OK)
        collect(&self, answer);
    dictionary_free(&self.names);
    return status;
}

lpmap_status read_lp_answer(const lpmap_model *model, const char *path, pool *memory,
                            lp_answer *answer, lpmap_error *error) {
    program lp;
    lpmap_status status =
        program_build(&lp, model, (lpmap_export_options){.format = LPMAP_EXPORT_LP}, error);
    if (status == LPMAP_OK)
        status = read_for(&lp, path, memory, answer, error);
    program_free(&lp);
    return status;
}
