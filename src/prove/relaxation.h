/* A problem's LP dual in doubles, where messages are quick to find. Each term passes messages to
 * the pair terms within it, and to the variables that those do not cover. Nothing here needs to be
 * exact: the problem only takes the messages, rounded, and works out for itself what they prove. */
#ifndef PROVE_RELAXATION_H
#define PROVE_RELAXATION_H

#include "base/sum.h"
#include "prove/moves.h"

typedef struct channel {
    table *whole;
    double *whole_costs;
    double *message; /* the sum of what has moved to the part */
    projection view;
    bool has_earlier, has_later; /* parts of the same whole, in the order of a sweep */
} channel;

/* A term, with the channels from the terms that it is part of. */
typedef struct region {
    table *term;
    double *costs;
    channel *channels;
    size_t channel_count;
} region;

typedef struct relaxation {
    problem *exact;
    /* The problem's gap, or a stand-in if that is infinite. Costs far above it are cut down, which
     * keeps infinities out and leaves the digits for the costs that matter. */
    double scale;
    region *regions; /* a term's `mark` is its index here */
    size_t region_count;
    channel *channels;
    size_t channel_count;
    double *values; /* all costs, then all messages */
    size_t cost_count, message_count;
    size_t sweep_work;
    size_t most_channels, largest_region, most_gathered, most_received; /* for scratch */
    pool memory;
} relaxation;

/* False if memory ran out; it must be freed even so. */
bool relaxation_init(relaxation *self, problem *exact);
void relaxation_free(relaxation *self);

/* What the messages so far would add to the bound. */
double relaxation_gain(const relaxation *self);

/* Moves the messages in the problem, if they gain more than `least_gain`. */
void relaxation_commit(relaxation *self, double least_gain);

/* Adds `sign` times the numbers to the columns of the channel's whole. */
static inline void add_to_columns(const channel *link, const double *numbers, double sign) {
    const projection view = link->view;
    for (size_t c = 0; c < view.columns; c++) {
        double *column = link->whole_costs + view.column_offsets[c];
        const double number = sign * numbers[c];
        for (size_t r = 0; r < view.rows; r++)
            column[view.row_offsets[r]] += number;
        link->message[c] -= number;
    }
}

#endif
