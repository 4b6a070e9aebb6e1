/* The data of a page, as JSON for the scripts in page/. A value that could not be made is NULL. */
#ifndef VERIFY_EXPLAIN_DATA_H
#define VERIFY_EXPLAIN_DATA_H

#include <lpmap/history.h>

#include "base/json.h"

/* Names are cut to this many bytes, so that no model's names fill a page. */
enum { LONGEST_NAME = 48 };

/* JSON has no infinity and no NaN, so those are the strings that JavaScript's Number reads. */
json_t *data_number(double number);

/* A page's numbers have 15 digits, and this one is a string with all of them. */
json_t *data_exact_number(double number);

/* Each is null for NULL. */
json_t *data_numbers(const double *numbers, size_t count);
json_t *data_text(const char *text, size_t most_bytes);

/* A variable's or a label's name, or else its number. */
json_t *data_name(const char *name, size_t number);
json_t *data_term_name(const lpmap_model *model, size_t term);

/* picture.c: the graph or, of a large model, a heat map. */
json_t *picture_data(const lpmap_explanation *whole);

/* A solver's clusters and parts, and the LP that they give; null if it has none. */
json_t *relaxation_data(const lpmap_model *model, const lpmap_own_lp *own);

/* data.c. `brief[k]` leaves the moves and the tables out of solver k's frames. */
json_t *page_data(const lpmap_explanation *whole, const char *title, const bool *brief);

#endif
