#ifndef VERIFY_EXPLAIN_TABLES_H
#define VERIFY_EXPLAIN_TABLES_H

#include <lpmap/history.h>

/* 0 if the value is only the rounding of a sum of this magnitude, and far under the fine costs. */
double without_rounding(const lpmap_model *model, double value, double magnitude);

#endif
