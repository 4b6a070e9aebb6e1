/* Whether a record is about things that the model has. */
#ifndef SOLVERS_RECORDS_H
#define SOLVERS_RECORDS_H

#include <lpmap/solver.h>

/* Refuses a wrong scope, label or name. It reads no table. */
lpmap_status check_record(const lpmap_model *model, const lpmap_record *record, lpmap_error *error);

/* The link, if a cluster's phi is only that of a variable and one of its factors; else NULL. */
const lpmap_link *model_link_of(const lpmap_model *model, const lpmap_record *record);

#endif
