/* What `compare` prints. */
#ifndef LPMAP_CLI_COMPARE_REPORT_H
#define LPMAP_CLI_COMPARE_REPORT_H

#include "base/json.h"
#include "cli/cli.h"

exit_code comparison_exit_code(const lpmap_comparison *comparison);
json_t *comparison_as_json(const lpmap_comparison *comparison);
void print_comparison(const lpmap_comparison *comparison, const char *folder);

#endif
