#include "model/functions.h"

#include "base/error.h"
#include "base/memory.h"
#include "model/names.h"

#include <stdlib.h>
#include <string.h>

lpmap_status functions_add(function_list *list, const char *name, lpmap_error *error) {
    TRY(check_name(name, error));
    const size_t size = strlen(name) + 1;
    if (!RESERVE(list->text, list->text_capacity, list->text_size + size) ||
        !RESERVE(list->name_starts, list->capacity, list->count + 1))
        return FAIL_MEMORY(error);
    memcpy(list->text + list->text_size, name, size);
    list->name_starts[list->count++] = list->text_size;
    list->text_size += size;
    return LPMAP_OK;
}

lpmap_status functions_add_piece(function_list *list, function_piece piece, lpmap_error *error) {
    if (!RESERVE(list->pieces, list->piece_capacity, list->piece_count + 1))
        return FAIL_MEMORY(error);
    list->pieces[list->piece_count++] = piece;
    return LPMAP_OK;
}

bool functions_retire(function_list *list, cost_table *table) {
    if (list->piece_count == 0) {
        free(table);
        return true;
    }
    if (!reserve(&list->retired, &list->retired_capacity, list->retired_count + 1,
                 sizeof(cost_table *)))
        return false;
    list->retired[list->retired_count++] = table;
    return true;
}

static int compare_places(const function_piece *piece, size_t arity, size_t place) {
    const size_t kinds[] = {min_size(piece->table->arity, 2), min_size(arity, 2)};
    return kinds[0] != kinds[1] ? compare_sizes(kinds, kinds + 1)
                                : compare_sizes(&piece->place, &place);
}

static int by_term(const void *first, const void *second) {
    const function_piece *a = first, *b = second;
    const int order = compare_places(a, b->table->arity, b->place);
    return order != 0 ? order : compare_sizes(&a->function, &b->function);
}

void functions_sort(function_list *list) {
    if (list->piece_count > 0)
        qsort(list->pieces, list->piece_count, sizeof *list->pieces, by_term);
}

piece_span pieces_at(const function_list *list, size_t arity, size_t place) {
    if (list->piece_count == 0)
        return (piece_span){0};
    size_t low = 0, end;
    for (size_t high = list->piece_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_places(&list->pieces[middle], arity, place) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (end = low;
         end < list->piece_count && compare_places(&list->pieces[end], arity, place) == 0;)
        end++;
    return (piece_span){list->pieces + low, list->pieces + end};
}

void functions_free(function_list *list) {
    for (size_t k = 0; k < list->retired_count; k++)
        free(list->retired[k]);
    free(list->retired);
    free(list->pieces);
    free(list->name_starts);
    free(list->text);
}
