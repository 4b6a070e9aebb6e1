/* The files of a comparison's folder. */
#ifndef LPMAP_VERIFY_COMPARE_REPORTS_H
#define LPMAP_VERIFY_COMPARE_REPORTS_H

#include <lpmap/compare.h>

lpmap_path path_in(const char *folder, const char *name);

/* Refuses, before any work, a folder in which one of them cannot be written. */
lpmap_status check_reports(const char *folder, lpmap_error *error);

/* Waits until no other process writes them. Without locks in the file system, it does not wait. */
int lock_reports(const char *folder);
void unlock_reports(int lock);

/* Sets `is_written`. */
lpmap_status write_reports(const lpmap_compare_options *options, lpmap_comparison *comparison,
                           lpmap_error *error);

#endif
