/* Finds the model of a case: one of the kind and the class that are asked for. */
#ifndef LPMAP_VERIFY_CAMPAIGN_DRAW_H
#define LPMAP_VERIFY_CAMPAIGN_DRAW_H

#include <lpmap/campaign.h>

/* How far the search for a seeded case has got. It names the model that was drawn last. */
typedef struct case_draw {
    size_t number;
    size_t declined; /* models that the solver did not take */
    size_t misses;   /* models that were not of the kind, since the last of those */
} case_draw;

lpmap_status check_kind(const lpmap_campaign_options *options, lpmap_error *error);

lpmap_status draw_model(const lpmap_campaign_options *options, case_draw draw, lpmap_model **model,
                        lpmap_error *error);

/* The kind that this draw must have. */
lpmap_case_kind kind_of_draw(const lpmap_campaign_options *options, case_draw draw);

/* Counts a miss. Fails if the kind seems not to exist in the class. */
lpmap_status note_miss(const lpmap_campaign_options *options, case_draw *draw, lpmap_error *error);

bool is_loose(const lpmap_model *model, const lpmap_truth *truth);
lpmap_status is_of_kind(const lpmap_model *model, const lpmap_truth *truth, lpmap_case_kind kind,
                        bool *answer, lpmap_error *error);

#endif
