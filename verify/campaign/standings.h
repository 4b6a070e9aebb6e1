/* Sums up the scores of the trials. The order in which they come does not matter. */
#ifndef VERIFY_CAMPAIGN_STANDINGS_H
#define VERIFY_CAMPAIGN_STANDINGS_H

#include "verify/campaign/trial.h"

typedef struct sample {
    double *values;
    size_t count, capacity;
} sample;

typedef struct tally {
    char name[64];
    sample shortfalls, steps, updates;
    size_t labeled, optimal;
    bool hides_phi;
} tally;

/* A zeroed one is empty. */
typedef struct standings {
    tally tallies[LPMAP_MAX_STANDINGS];
    size_t count;
} standings;

/* False if memory ran out. */
bool standings_add(standings *table, const trial_result *result);

/* Fills in the campaign's standings if `compared`, and frees the table. */
void standings_finish(standings *table, bool compared, lpmap_campaign *campaign);

#endif
