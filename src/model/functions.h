/* The named functions of a model. Terms are sums, so each function keeps the tables that it added.
 * A model without any pays nothing. */
#ifndef LPMAP_MODEL_FUNCTIONS_H
#define LPMAP_MODEL_FUNCTIONS_H

#include "model/table.h"

typedef struct function_piece {
    const cost_table *table; /* over the term's variables, in ascending order */
    size_t place;            /* by the table's arity: nothing, a variable, or a factor */
    size_t function;
} function_piece;

/* A zeroed list is empty. */
typedef struct function_list {
    char *text;
    size_t text_size, text_capacity;
    size_t *name_starts;
    size_t count, capacity;
    function_piece *pieces; /* in a finished model, in the order of their terms */
    size_t piece_count, piece_capacity;
    cost_table **retired; /* that no factor has any more, but a piece may */
    size_t retired_count, retired_capacity;
} function_list;

lpmap_status functions_add(function_list *list, const char *name, lpmap_error *error);
lpmap_status functions_add_piece(function_list *list, function_piece piece, lpmap_error *error);

/* Frees the table, at once or with the list. False if memory ran out: the caller then keeps it. */
bool functions_retire(function_list *list, cost_table *table);
void functions_sort(function_list *list);
void functions_free(function_list *list);

typedef struct piece_span {
    const function_piece *first, *end;
} piece_span;

/* Of a sorted list: those over no variable, or over this variable, or over this factor. */
piece_span pieces_at(const function_list *list, size_t arity, size_t place);

#endif
