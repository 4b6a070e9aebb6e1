#include "io/cfn_sharing.h"

#include <stdlib.h>
#include <string.h>

/* The value of a lender's name, if functions of that name have different tables. */
#define AMBIGUOUS (LPMAP_NONE - 1)

/* In the roll, a table's number, or with this bit the variable whose unary costs are the table. */
#define IN_VARIABLE ((uint32_t)1 << 31)
#define NO_TABLE UINT32_MAX

/* A borrower, or a further unary function of a variable, whose costs must stay those of its first
 * one while that may still be borrowed. */
struct late_function {
    uint32_t line, name; /* one more than the number of its named function; 0 for none */
    uint32_t source;     /* a lender's word, or a table */
    uint16_t arity;
    bool borrows;
};

void sharing_free(cfn_sharing *shared) {
    free(shared->roll);
    dictionary_free(&shared->lenders);
    free(shared->late);
    free(shared->scopes);
    free(shared->has_unary);
}

static lpmap_status out_of_memory(scanner *text) {
    return SCAN_FAIL(text, LPMAP_ERROR_MEMORY, "out of memory");
}

lpmap_status sharing_name(cfn_sharing *shared, const char *name, scanner *text) {
    const size_t size = strlen(name) + 1;
    if (!RESERVE(shared->roll, shared->roll_capacity, shared->roll_size + size + sizeof(uint32_t)))
        return out_of_memory(text);
    memcpy(shared->roll + shared->roll_size, name, size);
    shared->name_size = size;
    return LPMAP_OK;
}

/* Ends the entry that sharing_name began, if the function has a name. */
static void enrol(cfn_sharing *shared, uint32_t place) {
    if (shared->name_size > 0 && place != NO_TABLE) {
        memcpy(shared->roll + shared->roll_size + shared->name_size, &place, sizeof place);
        shared->roll_size += shared->name_size + sizeof place;
    }
    shared->name_size = 0;
}

static lpmap_status put_off(cfn_sharing *shared, const read_scope *scope, size_t source,
                            bool borrows, scanner *text) {
    if (!RESERVE(shared->late, shared->late_capacity, shared->late_count + 1) ||
        !RESERVE(shared->scopes, shared->scopes_capacity, shared->scopes_size + scope->arity + 1))
        return out_of_memory(text);
    shared->late[shared->late_count++] = (struct late_function){
        (uint32_t)text->line, (uint32_t)(builder_function(shared->builder) + 1), (uint32_t)source,
        (uint16_t)scope->arity, borrows};
    for (size_t k = 0; k < min_size(scope->arity, LPMAP_MAX_ARITY); k++)
        shared->scopes[shared->scopes_size++] = (uint32_t)scope->variables[k];
    return LPMAP_OK;
}

lpmap_status sharing_add_table(cfn_sharing *shared, const read_scope *scope, size_t table,
                               scanner *text) {
    enrol(shared, (uint32_t)table);
    return scan_locate(
        text, lpmap_builder_add_factor(shared->builder, scope->variables, table, text->error));
}

lpmap_status sharing_add_unary(cfn_sharing *shared, const read_scope *scope, const double *costs,
                               scanner *text) {
    const size_t variable = scope->variables[0];
    if (!shared->has_unary)
        shared->has_unary = allocate(builder_model(shared->builder)->variable_count, sizeof(bool));
    if (!shared->has_unary)
        return out_of_memory(text);
    if (!shared->has_unary[variable]) {
        shared->has_unary[variable] = true;
        enrol(shared, IN_VARIABLE | (uint32_t)variable);
        return scan_locate(
            text, lpmap_builder_add_costs(shared->builder, 1, &variable, costs, text->error));
    }
    size_t table;
    TRY(scan_locate(text, lpmap_builder_add_table(shared->builder, 1, scope->shape, costs, &table,
                                                  text->error)));
    enrol(shared, (uint32_t)table);
    return put_off(shared, scope, table, false, text);
}

void sharing_skip(cfn_sharing *shared) {
    enrol(shared, NO_TABLE);
}

lpmap_status sharing_borrow(cfn_sharing *shared, const read_scope *scope, const char *name,
                            scanner *text) {
    size_t lender;
    enrol(shared, NO_TABLE);
    TRY(scan_locate(text, dictionary_enter(&shared->lenders, 0, name, &lender, text->error)));
    return put_off(shared, scope, lender, true, text);
}

/* ---- At the end ---- */

static lpmap_status find_table(cfn_sharing *shared, uint32_t place, size_t *table,
                               lpmap_error *error) {
    *table = place;
    if (!(place & IN_VARIABLE))
        return LPMAP_OK;
    const lpmap_model *model = builder_model(shared->builder);
    const size_t variable = place & ~IN_VARIABLE, labels = label_count(model, variable);
    return lpmap_builder_add_table(shared->builder, 1, &labels, lpmap_unary_costs(model, variable),
                                   table, error);
}

static lpmap_status find_lenders(cfn_sharing *shared, lpmap_error *error) {
    uint32_t place;
    for (size_t at = 0; at < shared->roll_size; at += sizeof place) {
        const size_t word = dictionary_find(&shared->lenders, 0, shared->roll + at);
        at += strlen(shared->roll + at) + 1;
        if (word == LPMAP_NONE)
            continue;
        memcpy(&place, shared->roll + at, sizeof place);
        size_t table, *value = &shared->lenders.words[word].value;
        TRY(find_table(shared, place, &table, error));
        *value = *value == LPMAP_NONE || *value == table ? table : AMBIGUOUS;
    }
    return LPMAP_OK;
}

static lpmap_status find_borrowed(const cfn_sharing *shared, const struct late_function *function,
                                  size_t *table, lpmap_error *error) {
    const char *name = dictionary_name(&shared->lenders, function->source);
    *table = shared->lenders.words[function->source].value;
    if (*table == LPMAP_NONE || *table == AMBIGUOUS)
        return FAIL(error, LPMAP_ERROR_INPUT, "%s function named '%s' has a table to share",
                    *table == AMBIGUOUS ? "more than one" : "no", text_shown(name).text);
    const size_t arity = builder_model(shared->builder)->tables[*table]->arity;
    if (arity != function->arity)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "the table of '%s' is over %zu variables, but this function has %u",
                    text_shown(name).text, arity, (unsigned)function->arity);
    return LPMAP_OK;
}

static lpmap_status add_late(cfn_sharing *shared, bool borrowers, scanner *text) {
    for (size_t k = 0, first = 0; k < shared->late_count; first += shared->late[k++].arity) {
        const struct late_function *function = &shared->late[k];
        if (function->borrows != borrowers)
            continue;
        size_t scope[LPMAP_MAX_ARITY] = {0}, table = function->source;
        for (size_t position = 0; position < function->arity; position++)
            scope[position] = shared->scopes[first + position];
        text->line = function->line;
        builder_resume_function(shared->builder, (size_t)function->name - 1);
        if (borrowers)
            TRY(scan_locate(text, find_borrowed(shared, function, &table, text->error)));
        TRY(scan_locate(text,
                        lpmap_builder_add_factor(shared->builder, scope, table, text->error)));
    }
    return LPMAP_OK;
}

lpmap_status sharing_finish(cfn_sharing *shared, scanner *text) {
    TRY(scan_locate(text, find_lenders(shared, text->error)));
    TRY(add_late(shared, false, text));
    TRY(add_late(shared, true, text));
    builder_resume_function(shared->builder, LPMAP_NONE);
    return LPMAP_OK;
}
