/* One model's results as a file, from which a comparison resumes and its shards merge. */
#ifndef LPMAP_VERIFY_COMPARE_RESULTS_H
#define LPMAP_VERIFY_COMPARE_RESULTS_H

#include <lpmap/compare.h>

lpmap_status save_results(const lpmap_contest *contest, size_t entries, const char *path,
                          lpmap_error *error);

/* False if the file is missing or damaged, or memory ran out. The model is then simply run again.
 */
bool load_results(const char *path, const char *model, size_t entries, lpmap_contest *contest);

#endif
