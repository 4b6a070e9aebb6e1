/* What a model's results depend on, as one number, so that stale ones are never taken for them. */
#ifndef LPMAP_VERIFY_COMPARE_FINGERPRINT_H
#define LPMAP_VERIFY_COMPARE_FINGERPRINT_H

#include <lpmap/compare.h>

/* Of lpmap's version, the limits, the subjects, and the files that those consist of. */
uint64_t fingerprint_of_settings(const lpmap_compare_options *options);

/* Adds the model's bytes and its file's name, but not its folder. */
uint64_t fingerprint_of_model(uint64_t settings, const char *path);

#endif
