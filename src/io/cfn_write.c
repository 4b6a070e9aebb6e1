/* Writes toulbar2's .cfn as strict JSON. */
#include "io/dictionary.h"
#include "io/units.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLES LPMAP_NONE /* as a group of names; the labels of variable i are group i */
#define FUNCTIONS (LPMAP_NONE - 1)

typedef struct cfn_writer {
    FILE *file;
    const model_units *units;
    dictionary taken;
    size_t names_kept, functions;
} cfn_writer;

static void write_cost(const cfn_writer *writer, int64_t cost) {
    const int64_t scale = (int64_t)writer->units->scale;
    if (cost == FORBIDDEN_UNITS)
        cost = CFN_FORBIDDEN_UNITS;
    if (scale == 1)
        fprintf(writer->file, "%" PRId64, cost);
    else
        fprintf(writer->file, "%s%lld.%0*lld", cost < 0 ? "-" : "", llabs(cost / scale),
                writer->units->decimals, llabs(cost % scale));
}

/* toulbar2 splits at these characters, in quotes too, and takes a name like a number for one. */
static bool is_allowed(const char *name) {
    return name && !strchr("0123456789+-.", name[0]) && !strpbrk(name, " \"\\/#[]{}:,");
}

/* A name that is missing, not allowed or taken gives way to one made of `letter` and `index`. */
static lpmap_status write_name(cfn_writer *writer, size_t group, const char *name, char letter,
                               size_t index, lpmap_error *error) {
    char made[64];
    size_t word;
    if (is_allowed(name) && dictionary_find(&writer->taken, group, name) == LPMAP_NONE) {
        writer->names_kept++;
    } else {
        name = made;
        snprintf(made, sizeof made, "%c%zu", letter, index);
        for (size_t k = 1; dictionary_find(&writer->taken, group, made) != LPMAP_NONE; k++)
            snprintf(made, sizeof made, "%c%zu_%zu", letter, index, k);
    }
    fprintf(writer->file, "\"%s\"", name);
    return dictionary_enter(&writer->taken, group, name, &word, error);
}

static lpmap_status write_domain(cfn_writer *writer, size_t variable, lpmap_error *error) {
    const lpmap_model *model = writer->units->model;
    const size_t labels = label_count(model, variable);
    bool named = false;
    for (size_t a = 0; a < labels; a++)
        named |= lpmap_label_name(model, variable, a) != NULL;
    if (!named) {
        fprintf(writer->file, "%zu", labels);
        return LPMAP_OK;
    }
    for (size_t a = 0; a < labels; a++) {
        fputs(a ? ", " : "[", writer->file);
        TRY(write_name(writer, variable, lpmap_label_name(model, variable, a), 'v', a, error));
    }
    fputc(']', writer->file);
    return LPMAP_OK;
}

static lpmap_status write_variables(cfn_writer *writer, lpmap_error *error) {
    const lpmap_model *model = writer->units->model;
    const bool named = model->variable_names.count > 0;
    fprintf(writer->file, "\"variables\": %c", named ? '{' : '[');
    for (size_t i = 0; i < model->variable_count; i++) {
        fputs(i ? ",\n " : "\n ", writer->file);
        if (named) {
            TRY(write_name(writer, VARIABLES, lpmap_variable_name(model, i), 'x', i, error));
            fputs(": ", writer->file);
        }
        TRY(write_domain(writer, i, error));
    }
    fprintf(writer->file, "\n%c,\n", named ? '}' : ']');
    return LPMAP_OK;
}

/* ---- Functions. A term is written as its named pieces, and then what those leave of it. ---- */

/* One function of the file, over a term or with LPMAP_NONE over no variable. */
typedef struct portion {
    size_t term;
    const function_piece *piece; /* NULL for the rest */
    piece_span pieces;           /* all of the term's */
} portion;

static int64_t portion_units(const model_units *units, const portion *part, size_t entry) {
    if (part->piece)
        return units_of(units, table_entry(part->piece->table, entry));
    int64_t rest =
        part->term == LPMAP_NONE ? units->constant : entry_units(units, part->term, entry);
    for (const function_piece *piece = part->pieces.first; piece && piece != part->pieces.end;
         piece++) {
        const int64_t cost = units_of(units, table_entry(piece->table, entry));
        if (cost == FORBIDDEN_UNITS)
            return 0;
        rest -= rest == FORBIDDEN_UNITS ? 0 : cost;
    }
    return rest;
}

static size_t portion_size(const lpmap_model *model, const portion *part) {
    return part->term == LPMAP_NONE ? 1 : term_size(model, part->term);
}

static size_t count_others(const model_units *units, const portion *part, int64_t usual) {
    size_t count = 0;
    for (size_t entry = 0; entry < portion_size(units->model, part); entry++)
        count += portion_units(units, part, entry) != usual;
    return count;
}

static void write_table(const cfn_writer *writer, const portion *part, int64_t usual) {
    const lpmap_model *model = writer->units->model;
    const size_t size = portion_size(model, part);
    const size_t arity = part->term == LPMAP_NONE ? 0 : term_arity(model, part->term);
    /* toulbar2 1.1 counts the least cost of a dense table over four or more variables twice. */
    const bool sparse =
        arity > 3 ||
        (arity > 0 && 2 * count_others(writer->units, part, usual) * (arity + 1) < size);
    if (sparse) {
        fputs("\"defaultcost\": ", writer->file);
        write_cost(writer, usual);
        fputs(", ", writer->file);
    }
    fputs("\"costs\": [", writer->file);
    for (size_t entry = 0, written = 0; entry < size; entry++) {
        const int64_t cost = portion_units(writer->units, part, entry);
        if (sparse && cost == usual)
            continue;
        fputs(written++ ? ", " : "", writer->file);
        if (sparse)
            write_labels(writer->file, model, part->term, entry, ", ");
        write_cost(writer, cost);
    }
    fputs("]}", writer->file);
}

/* NULL if it needs one to be made up. */
static const char *name_of(const lpmap_model *model, const function_piece *piece) {
    const char *name = piece ? lpmap_function_name(model, piece->function) : NULL;
    return is_allowed(name) && !is_made_up(name) ? name : NULL;
}

/* Only the rest of a term, or its one piece, is ever referred to. */
static void write_function_name(const cfn_writer *writer, const portion *part) {
    const char *name = name_of(writer->units->model, part->piece);
    if (name)
        fprintf(writer->file, "\"%s\"", name);
    else
        fprintf(writer->file, "\"_%zu\"", part->term + 1);
}

static void begin_function(cfn_writer *writer, const portion *part) {
    const lpmap_model *model = writer->units->model;
    fputs(writer->functions++ ? ",\n " : "\n ", writer->file);
    write_function_name(writer, part);
    fputs(": {\"scope\": [", writer->file);
    for (size_t k = 0; part->term != LPMAP_NONE && k < term_arity(model, part->term); k++)
        fprintf(writer->file, "%s%zu", k ? ", " : "", term_variable(model, part->term, k));
    fputs("], ", writer->file);
}

/* Whether one function holds all of the factor's table. */
static bool is_whole(const lpmap_model *model, size_t term, portion *part) {
    *part = (portion){term, .pieces = pieces_of(model, term)};
    if (part->pieces.first == part->pieces.end)
        return true;
    part->piece = part->pieces.first;
    return part->piece + 1 == part->pieces.end && !term_is_node(model, term) &&
           part->piece->table == factor_table(model, term_factor(model, term));
}

static bool can_lend(const cfn_writer *writer, size_t term, portion *lender) {
    if (!is_whole(writer->units->model, term, lender))
        return false;
    const char *name = name_of(writer->units->model, lender->piece);
    return !name ||
           writer->taken.words[dictionary_find(&writer->taken, FUNCTIONS, name)].value == 0;
}

static void write_pieces(cfn_writer *writer, portion part) {
    for (part.piece = part.pieces.first; part.piece != part.pieces.end; part.piece++) {
        begin_function(writer, &part);
        write_table(
            writer, &part,
            portion_units(writer->units, &part, portion_size(writer->units->model, &part) / 2));
    }
    part.piece = NULL;
    if (writer->functions == 0 || count_others(writer->units, &part, 0) > 0) {
        begin_function(writer, &part);
        write_table(writer, &part, 0);
    }
}

/* toulbar2 wants a shared table after the functions that name it, so the last of them holds it.
 * It shares none over more than three variables. */
static void write_term(cfn_writer *writer, size_t term) {
    const lpmap_model *model = writer->units->model;
    const table_units table = term_units(writer->units, term);
    portion part, lender;
    if (!is_whole(model, term, &part)) {
        write_pieces(writer, part);
        return;
    }
    begin_function(writer, &part);
    if (term < table.last_term && term_arity(model, term) <= 3 &&
        can_lend(writer, table.last_term, &lender)) {
        fputs("\"costs\": ", writer->file);
        write_function_name(writer, &lender);
        fputc('}', writer->file);
    } else {
        write_table(writer, &part, table.usual);
    }
}

/* A word's value becomes one less than the number of pieces that have it as their name. */
static lpmap_status count_function_names(cfn_writer *writer, lpmap_error *error) {
    const lpmap_model *model = writer->units->model;
    for (size_t k = 0, word; k < model->functions.piece_count; k++) {
        const char *name = name_of(model, &model->functions.pieces[k]);
        if (!name)
            continue;
        TRY(dictionary_enter(&writer->taken, FUNCTIONS, name, &word, error));
        writer->taken.words[word].value++;
    }
    for (size_t k = 0; k < model->functions.count; k++)
        writer->names_kept += name_of(model, &(function_piece){.function = k}) != NULL;
    return LPMAP_OK;
}

static lpmap_status write_parts(cfn_writer *writer, lpmap_error *error) {
    const lpmap_model *model = writer->units->model;
    TRY(write_variables(writer, error));
    TRY(count_function_names(writer, error));
    fputs("\"functions\": {", writer->file);
    write_pieces(writer, (portion){LPMAP_NONE, .pieces = pieces_at(&model->functions, 0, 0)});
    for (size_t term = 0; term < term_count(model) && !ferror(writer->file); term++)
        write_term(writer, term);
    fputs("\n}\n}\n", writer->file);
    return LPMAP_OK;
}

static lpmap_status write_network(FILE *file, const model_units *units, const writing *job,
                                  lpmap_error *error) {
    cfn_writer writer = {.file = file, .units = units};
    fputs("{\n\"problem\": {\"name\": \"lpmap\", \"mustbe\": \"<", file);
    write_cost(&writer, units->bound);
    fputs("\"},\n", file);
    const lpmap_status status = write_parts(&writer, error);
    dictionary_free(&writer.taken);
    job->notes->names_lost -= writer.names_kept;
    return status;
}

lpmap_status write_cfn(FILE *file, void *context, lpmap_error *error) {
    return write_in_units(file, context, write_network, error);
}
