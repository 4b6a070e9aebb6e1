/* The writers of the reports. The context of each is a `report`. */
#ifndef LPMAP_VERIFY_COMPARE_WRITERS_H
#define LPMAP_VERIFY_COMPARE_WRITERS_H

#include <lpmap/compare.h>

#include "base/streams.h"

typedef struct report {
    const lpmap_compare_options *options;
    const lpmap_comparison *comparison;
} report;

file_writer write_runs_csv, write_curves_csv, write_table_tex, write_curves_tex, write_index_html;

#endif
