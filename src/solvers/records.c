#include "solvers/records.h"

#include "base/error.h"
#include "model/scopes.h"

#include <string.h>

/* So that it is one word of a trace. */
static lpmap_status check_part_name(const char *name, lpmap_error *error) {
    bool is_word = name && name[0] && strlen(name) <= LPMAP_MAX_NAME;
    for (const char *letter = name; is_word && *letter; letter++)
        is_word = (unsigned char)*letter > ' ' && !strchr("#:()[]\x7f", *letter);
    if (!is_word)
        return FAIL(error, LPMAP_ERROR_INPUT,
                    "a part's name is one word of up to %zu bytes, without any of # : ( ) [ ]",
                    LPMAP_MAX_NAME);
    return LPMAP_OK;
}

static lpmap_status check_labels(const lpmap_model *model, const lpmap_record *record,
                                 lpmap_error *error) {
    sorted_scope node;
    TRY(sort_scope(model, (lpmap_scope){1, &record->term}, &node, error));
    for (size_t k = 0; k < record->label_count; k++)
        if (record->labels[k] >= label_count(model, record->term))
            return FAIL(error, LPMAP_ERROR_INPUT,
                        "variable %zu has no label %zu to exclude: it has %zu, counted from 0",
                        record->term, record->labels[k], label_count(model, record->term));
    return LPMAP_OK;
}

lpmap_status check_record(const lpmap_model *model, const lpmap_record *record,
                          lpmap_error *error) {
    sorted_scope term, holder;
    switch (record->kind) {
    case LPMAP_RECORD_CLUSTER_PHI:
        return sort_link(model, record->scope, record->holder, &term, &holder, error);
    case LPMAP_RECORD_PART:
        TRY(check_part_name(record->part, error));
        return sort_scope(model, record->scope, &term, error);
    case LPMAP_RECORD_MU:
        return sort_scope(model, record->scope, &term, error);
    case LPMAP_RECORD_EXCLUDE:
        return check_labels(model, record, error);
    default:
        return LPMAP_OK;
    }
}

const lpmap_link *model_link_of(const lpmap_model *model, const lpmap_record *record) {
    sorted_scope term, holder;
    if (record->kind != LPMAP_RECORD_CLUSTER_PHI || record->scope.arity != 1 ||
        sort_link(model, record->scope, record->holder, &term, &holder, NULL) != LPMAP_OK)
        return NULL;
    return find_model_link(model, scope_view(&term), scope_view(&holder));
}
