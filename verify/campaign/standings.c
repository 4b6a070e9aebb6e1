#include "verify/campaign/standings.h"

#include "base/memory.h"
#include "base/sum.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool sample_add(sample *numbers, double value) {
    if (!RESERVE(numbers->values, numbers->capacity, numbers->count + 1))
        return false;
    numbers->values[numbers->count++] = value;
    return true;
}

static bool tally_add(tally *sums, const score *one, bool map_known) {
    sums->labeled += map_known && one->has_labeling;
    sums->optimal += map_known && one->optimal;
    sums->hides_phi |= one->hides_phi;
    return sample_add(&sums->shortfalls, one->shortfall) &&
           (one->steps_to_lp == LPMAP_NONE || sample_add(&sums->steps, (double)one->steps_to_lp)) &&
           (one->updates_to_lp == LPMAP_NONE ||
            sample_add(&sums->updates, (double)one->updates_to_lp));
}

bool standings_add(standings *table, const trial_result *result) {
    if (result->score_count < 2)
        return true;
    table->count = max_size(table->count, result->score_count);
    for (size_t k = 0; k < result->score_count; k++) {
        memcpy(table->tallies[k].name, result->scores[k].name, sizeof table->tallies[k].name);
        if (!tally_add(&table->tallies[k], &result->scores[k], result->map_known))
            return false;
    }
    return true;
}

static void sort(sample *numbers) {
    if (numbers->count > 0)
        qsort(numbers->values, numbers->count, sizeof *numbers->values, ascending);
}

/* The cases without a number never got there. Leaving them out would flatter a solver that gets
 * there only on easy ones. */
static double median(sample *numbers, size_t cases) {
    sort(numbers);
    return cases / 2 < numbers->count ? numbers->values[cases / 2] : INFINITY;
}

static double ratio(double part, size_t whole) {
    return whole > 0 && isfinite(part) ? part / (double)whole : NAN;
}

/* Sorted first, so that the rounding does not depend on which trial ended first. */
static double mean(sample *numbers) {
    double total = 0;
    sort(numbers);
    for (size_t k = 0; k < numbers->count; k++)
        total += numbers->values[k];
    return ratio(total, numbers->count);
}

void standings_finish(standings *table, bool compared, lpmap_campaign *campaign) {
    campaign->standing_count = compared ? table->count : 0;
    for (size_t k = 0; k < table->count; k++) {
        tally *sums = &table->tallies[k];
        campaign->standings[k] = (lpmap_standing){
            .cases = sums->shortfalls.count,
            .reached = ratio((double)sums->steps.count, sums->shortfalls.count),
            .mean_shortfall = mean(&sums->shortfalls),
            .median_steps = median(&sums->steps, sums->shortfalls.count),
            .median_updates =
                sums->hides_phi ? NAN : median(&sums->updates, sums->shortfalls.count),
            .optimal = ratio((double)sums->optimal, sums->labeled)};
        memcpy(campaign->standings[k].name, sums->name, sizeof sums->name);
        free(sums->shortfalls.values);
        free(sums->steps.values);
        free(sums->updates.values);
    }
}
