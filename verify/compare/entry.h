/* Filling in an entry, and freeing it. */
#ifndef LPMAP_VERIFY_COMPARE_ENTRY_H
#define LPMAP_VERIFY_COMPARE_ENTRY_H

#include <lpmap/compare.h>

#include "base/error.h"

/* The first reason stands, unless the new status is a failure and the old one is not. */
void entry_object(lpmap_entry *entry, lpmap_entry_status status, const char *format, ...)
    PRINTF_LIKE(3);

/* What the verdict has against it. That the judge or the run was out of time is nothing. */
void entry_heed(lpmap_entry *entry, const lpmap_verdict *verdict);

/* What to call it until it has said its name. */
const char *subject_title(const lpmap_subject *subject);

/* With entries that have shown nothing, and no truth. */
lpmap_status contest_init(lpmap_contest *contest, const char *model, size_t entries,
                          lpmap_error *error);
void contest_free(lpmap_contest *contest, size_t entries);

#endif
