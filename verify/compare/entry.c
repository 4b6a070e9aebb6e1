#include "verify/compare/entry.h"

#include "base/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *lpmap_entry_status_name(lpmap_entry_status status) {
    static const char *const names[] = {[LPMAP_ENTRY_PASSED] = "passed",
                                        [LPMAP_ENTRY_FAILED] = "FAILED",
                                        [LPMAP_ENTRY_INCONCLUSIVE] = "inconclusive",
                                        [LPMAP_ENTRY_UNSUITED] = "unsuited",
                                        [LPMAP_ENTRY_ERROR] = "error"};
    return names[status];
}

const char *lpmap_entry_clock(const lpmap_entry *entry) {
    return entry->has_own_clock ? "time records" : "wall clock";
}

void entry_object(lpmap_entry *entry, lpmap_entry_status status, const char *format, ...) {
    if (entry->status == LPMAP_ENTRY_FAILED ||
        (entry->status != LPMAP_ENTRY_PASSED && status != LPMAP_ENTRY_FAILED))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry->reason, sizeof entry->reason, format, arguments);
    va_end(arguments);
    entry->status = status;
}

void entry_heed(lpmap_entry *entry, const lpmap_verdict *verdict) {
    if (verdict->violation_count > 0)
        entry_object(entry, LPMAP_ENTRY_FAILED, "%s at step %zu: %s",
                     lpmap_check_name(verdict->violations[0].check), verdict->violations[0].step,
                     verdict->violations[0].message);
    if (verdict->unsuited)
        entry_object(entry, LPMAP_ENTRY_UNSUITED, "%s", verdict->claims[LPMAP_CHECK_RUNS].reason);
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++) {
        const lpmap_claim *claim = &verdict->claims[check];
        if (claim->state == LPMAP_CLAIM_UNDECIDED &&
            (check != LPMAP_CHECK_RUNS || claim->need != LPMAP_NEEDS_TIME))
            entry_object(entry, LPMAP_ENTRY_INCONCLUSIVE, "%s: %s. To decide, %s",
                         lpmap_check_name(check), claim->reason, lpmap_need_text(claim->need));
    }
}

const char *subject_title(const lpmap_subject *subject) {
    if (subject->solver)
        return subject->solver->name;
    if (subject->plugin)
        return subject->plugin;
    return subject->command ? subject->command : "function";
}

lpmap_status contest_init(lpmap_contest *contest, const char *model, size_t entries,
                          lpmap_error *error) {
    *contest = (lpmap_contest){strdup(model), NULL, NAN,
                               NAN,           NAN,  allocate(entries, sizeof *contest->entries)};
    if (!contest->model || !contest->entries) {
        contest_free(contest, 0);
        return FAIL_MEMORY(error);
    }
    for (size_t k = 0; k < entries; k++)
        contest->entries[k].end = (lpmap_curve_point){0, 0, -INFINITY, INFINITY};
    return LPMAP_OK;
}

void contest_free(lpmap_contest *contest, size_t entries) {
    for (size_t k = 0; contest->entries && k < entries; k++)
        free(contest->entries[k].points);
    free(contest->entries);
    free(contest->model);
    *contest = (lpmap_contest){0};
}
