/* libDAI's .fg. Variables are known only from the factors, so those are all read first. */
#include "io/sparse.h"

#include <math.h>
#include <stdlib.h>

typedef struct fg_variable {
    size_t id, labels, line;
} fg_variable;

typedef struct fg_factor {
    size_t arity, entry_count, line;
} fg_factor;

typedef struct fg_reader {
    scanner *text;
    lpmap_builder *builder;
    fg_factor *factors;
    size_t factor_count, factor_capacity;
    fg_variable *mentions; /* the scopes, end to end */
    size_t mention_count, mention_capacity;
    entry_list listed;      /* the tables, end to end */
    fg_variable *variables; /* by id */
    size_t variable_count;
} fg_reader;

static lpmap_status read_mentions(fg_reader *reader, size_t arity, size_t *size) {
    scanner *text = reader->text;
    size_t shape[LPMAP_MAX_ARITY];
    if (!RESERVE(reader->mentions, reader->mention_capacity, reader->mention_count + arity + 1))
        return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
    fg_variable *scope = reader->mentions + reader->mention_count;
    reader->mention_count += arity;
    for (size_t k = 0; k < arity; k++) {
        TRY(scan_size(text, "a variable of a scope", &scope[k].id));
        for (size_t earlier = 0; earlier < k; earlier++)
            if (scope[earlier].id == scope[k].id)
                return SCAN_FAIL(text, LPMAP_ERROR_INPUT, "variable %zu is twice in one scope",
                                 scope[k].id);
    }
    for (size_t k = 0; k < arity; k++) {
        TRY(scan_count(text, "a label count", LPMAP_MAX_LABELS, &shape[k]));
        scope[k].labels = shape[k];
        scope[k].line = text->line;
    }
    return scan_locate(text, table_check_shape(arity, shape, size, text->error));
}

static lpmap_status read_entry(fg_reader *reader, size_t size) {
    scanner *text = reader->text;
    size_t index;
    double probability, cost;
    TRY(scan_size(text, "an entry's index", &index));
    if (index >= size)
        return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                         "index %zu is out of range: the table has %zu entries, counted from 0",
                         index, size);
    TRY(scan_expect(text, "a table entry"));
    TRY(token_entry(text, &probability));
    TRY(cost_of_probability(text, probability, "", &cost));
    return scan_locate(text, list_entry(&reader->listed, index, cost, text->error));
}

static lpmap_status read_factor(fg_reader *reader) {
    scanner *text = reader->text;
    fg_factor factor;
    size_t size;
    TRY(scan_count(text, "a factor's number of variables", LPMAP_MAX_ARITY, &factor.arity));
    factor.line = text->line;
    TRY(read_mentions(reader, factor.arity, &size));
    TRY(scan_size(text, "the number of listed entries", &factor.entry_count));
    for (size_t k = 0; k < factor.entry_count; k++)
        TRY(read_entry(reader, size));
    if (!RESERVE(reader->factors, reader->factor_capacity, reader->factor_count + 1))
        return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
    reader->factors[reader->factor_count++] = factor;
    return LPMAP_OK;
}

static int compare_ids(const void *first, const void *second) {
    const fg_variable *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static lpmap_status collect_variables(fg_reader *reader) {
    scanner *text = reader->text;
    fg_variable *all = duplicate(reader->mentions, reader->mention_count, sizeof *all);
    if (!all)
        return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
    reader->variables = all;
    qsort(all, reader->mention_count, sizeof *all, compare_ids);
    for (size_t k = 0; k < reader->mention_count; k++) {
        const fg_variable *last = &all[max_size(reader->variable_count, 1) - 1];
        if (k == 0 || all[k].id != last->id) {
            all[reader->variable_count++] = all[k];
        } else if (all[k].labels != last->labels) {
            text->line = all[k].line;
            return SCAN_FAIL(text, LPMAP_ERROR_INPUT,
                             "variable %zu has %zu labels here, but %zu on line %zu", last->id,
                             all[k].labels, last->labels, last->line);
        }
    }
    return LPMAP_OK;
}

/* If the ids have gaps, each lives on as a name. */
static lpmap_status add_variables(fg_reader *reader) {
    const size_t count = reader->variable_count;
    for (size_t i = 0; i < count; i++) {
        char name[32];
        reader->text->line = reader->variables[i].line;
        TRY(lpmap_builder_add_variables(reader->builder, 1, reader->variables[i].labels,
                                        reader->text->error));
        if (reader->variables[count - 1].id == count - 1)
            continue;
        snprintf(name, sizeof name, "x%zu", reader->variables[i].id);
        TRY(lpmap_builder_name_variable(reader->builder, i, name, reader->text->error));
    }
    return LPMAP_OK;
}

/* The first variable runs fastest, so the indices fit the reversed scope. */
static lpmap_status add_factor(fg_reader *reader, const fg_factor *factor, size_t first_mention,
                               size_t first_entry) {
    lpmap_error *error = reader->text->error;
    read_scope scope = {.arity = factor->arity};
    size_t table;
    for (size_t k = 0; k < scope.arity; k++) {
        const fg_variable *found = bsearch(&reader->mentions[first_mention + k], reader->variables,
                                           reader->variable_count, sizeof *found, compare_ids);
        scope.variables[scope.arity - 1 - k] = (size_t)(found - reader->variables);
    }
    TRY(builder_check_scope(reader->builder, scope.arity, scope.variables, scope.shape, &scope.size,
                            error));
    listed_entry *entries = factor->entry_count ? reader->listed.entries + first_entry : NULL;
    TRY(add_sparse_table(reader->builder, &scope, INFINITY, entries, factor->entry_count, &table,
                         error));
    return lpmap_builder_add_factor(reader->builder, scope.variables, table, error);
}

static lpmap_status read_graph(fg_reader *reader) {
    scanner *text = reader->text;
    size_t count;
    TRY(token_count(text, "the number of factors", LPMAP_MAX_FACTORS, &count));
    for (size_t f = 0; f < count; f++)
        TRY(read_factor(reader));
    TRY(collect_variables(reader));
    TRY(scan_locate(text, add_variables(reader)));
    for (size_t f = 0, mention = 0, entry = 0; f < reader->factor_count; f++) {
        const fg_factor *factor = &reader->factors[f];
        text->line = factor->line;
        TRY(scan_locate(text, add_factor(reader, factor, mention, entry)));
        mention += factor->arity;
        entry += factor->entry_count;
    }
    return LPMAP_OK;
}

static lpmap_status read_fg(scanner *text, void *context) {
    const reading *into = context;
    fg_reader reader = {.text = text, .builder = into->builder};
    const lpmap_status status = read_graph(&reader);
    free(reader.factors);
    free(reader.mentions);
    free(reader.listed.entries);
    free(reader.variables);
    return status;
}

lpmap_status parse_fg(scanner *text, void *context) {
    return read_model_text(text, context, read_fg);
}
