/* Choosing examples by fold, place and length. */
#include "learn/data.h"

#include <stdlib.h>
#include <string.h>

static bool take_number(const char **cursor, size_t *number) {
    const char *digits = *cursor + strspn(*cursor, " ");
    if (*digits < '0' || *digits > '9')
        return false;
    char *end;
    *number = strtoul(digits, &end, 10);
    *cursor = end + strspn(end, " ");
    return true;
}

/* Looks `number` up in a list such as "0,2-9". Returns false if the list is malformed. */
static bool search_list(const char *list, size_t number, bool *found) {
    *found = false;
    do {
        size_t first, last;
        if (!take_number(&list, &first))
            return false;
        last = first;
        if (*list == '-') {
            list++;
            if (!take_number(&list, &last) || last < first)
                return false;
        }
        *found |= first <= number && number <= last;
    } while (*list++ == ',');
    return list[-1] == '\0';
}

lpmap_status check_selection(lpmap_task task, const lpmap_data_options *options,
                             lpmap_error *error) {
    const char *const lists[] = {options->folds, options->except_folds, options->examples,
                                 options->except_examples};
    bool found;
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++)
        if (lists[k] && !search_list(lists[k], 0, &found))
            return FAIL(error, LPMAP_ERROR_INPUT, "'%s' is not a list of numbers such as 0,2-9",
                        text_shown(lists[k]).text);
    if (task != LPMAP_TASK_WORDS && (options->folds || options->except_folds || options->length))
        return FAIL(error, LPMAP_ERROR_INPUT, "only words have folds and lengths");
    if (!task_has_tags(task) && (options->label_file || options->label_count))
        return FAIL(error, LPMAP_ERROR_INPUT, "only ARFF data needs its labels named");
    return LPMAP_OK;
}

static bool is_listed(const char *list, size_t number, bool without_list) {
    bool found;
    return list ? search_list(list, number, &found) && found : without_list;
}

static bool is_selected(const data_example *example, const lpmap_data_options *options) {
    return is_listed(options->folds, example->fold, true) &&
           !is_listed(options->except_folds, example->fold, false) &&
           is_listed(options->examples, example->place, true) &&
           !is_listed(options->except_examples, example->place, false) &&
           (!options->length || example->nodes == options->length);
}

lpmap_status dataset_select(lpmap_dataset *data, const lpmap_data_options *options,
                            lpmap_error *error) {
    size_t kept = 0;
    for (size_t k = 0; k < data->count && (!options->limit || kept < options->limit); k++)
        if (is_selected(&data->examples[k], options))
            data->examples[kept++] = data->examples[k];
    if (kept == 0)
        return FAIL(error, LPMAP_ERROR_INPUT, "none of its %zu examples is selected", data->count);
    data->count = kept;
    return LPMAP_OK;
}
